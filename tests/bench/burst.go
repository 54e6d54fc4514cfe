package main

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"os/exec"
	"strconv"
	"strings"
	"time"

	"go.temporal.io/api/workflowservice/v1"

	"github.com/windlass-dev/windlass/api/common"
	"github.com/windlass-dev/windlass/internal/devstack/kongstandin"
	"github.com/windlass-dev/windlass/internal/rules/object"
	"github.com/windlass-dev/windlass/tests/internal/fixture"
)

// burst applies providers and consumers at once, interleaved.
func (b *bench) burst(ctx context.Context) error {
	var rovers []object.Reconciled
	for i := range b.pairs {
		rovers = append(rovers, b.provider(i), b.consumer(i))
	}
	before, err := b.count(ctx)
	if err != nil {
		return err
	}
	took, err := b.timeUntil(ctx, len(rovers), common.ReasonProvisioned, func() error { return b.createAll(ctx, rovers) })
	if err != nil {
		return err
	}
	if grants, err := b.grants(ctx); err != nil || len(grants) != b.pairs*subscriptions {
		return errors.Join(fmt.Errorf("every Rover is Ready, but Kong holds %d grants of %d", len(grants), b.pairs*subscriptions), err)
	}
	// Work that trails behind the last Ready belongs to the burst too.
	time.Sleep(3 * time.Second)
	after, err := b.count(ctx)
	if err != nil {
		return err
	}

	perRover := func(count int) float64 { return float64(count) / float64(len(rovers)) }
	report(fmt.Sprintf("Burst of %d Rovers", len(rovers)), "%.1f s", took.Seconds())
	report("API server writes per Rover", "%.1f", perRover(after.apiWrites-before.apiWrites))
	report("Kong calls per Rover", "%.1f", perRover(after.kongCalls-before.kongCalls))
	report("Workflow runs per Rover", "%.2f", perRover(after.runs-before.runs))
	b.reportUsage(before, after)
	return nil
}

func (b *bench) reportUsage(before, after counters) {
	for _, part := range b.stack.PartNames() {
		report("  "+part, "%3d CPU s, then %4d MiB", after.usage[part].cpuSeconds-before.usage[part].cpuSeconds, after.usage[part].kibibytes/1024)
	}
}

type counters struct {
	apiWrites, kongCalls, runs int
	usage                      map[string]usage
}

type usage struct{ cpuSeconds, kibibytes int }

func (b *bench) count(ctx context.Context) (counters, error) {
	apiWrites, apiErr := b.stack.APIWrites(ctx)
	calls, kongErr := fixture.Decode[kongstandin.Calls](fixture.Send(ctx, http.MethodGet, b.stack.KongAdminURL()+kongstandin.CallsPath, "", ""))
	runs, runsErr := b.temporal.CountWorkflow(ctx, &workflowservice.CountWorkflowExecutionsRequest{})
	used, usageErr := b.usage(ctx)
	return counters{apiWrites, calls.Reads + calls.Writes, int(runs.GetCount()), used}, errors.Join(apiErr, kongErr, runsErr, usageErr)
}

// usage adds up each part's process group.
func (b *bench) usage(ctx context.Context) (map[string]usage, error) {
	table, err := exec.CommandContext(ctx, "ps", "-A", "-o", "pgid=,rss=,time=").Output()
	if err != nil {
		return nil, fmt.Errorf("running ps: %w", err)
	}
	byGroup := map[int]usage{}
	for line := range strings.SplitSeq(string(table), "\n") {
		var group, kibibytes, seconds int
		var clock string
		if _, err := fmt.Sscan(line, &group, &kibibytes, &clock); err != nil {
			continue
		}
		for digits := range strings.SplitSeq(clock, ":") {
			value, _ := strconv.ParseFloat(digits, 64)
			seconds = seconds*60 + int(value)
		}
		byGroup[group] = usage{byGroup[group].cpuSeconds + seconds, byGroup[group].kibibytes + kibibytes}
	}
	byPart := map[string]usage{}
	for _, part := range b.stack.PartNames() {
		byPart[part] = byGroup[b.stack.PID(part)]
	}
	return byPart, nil
}
