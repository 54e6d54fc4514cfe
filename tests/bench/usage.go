package main

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"net/http"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/prometheus/procfs"
	"go.temporal.io/api/workflowservice/v1"

	"github.com/windlass-dev/windlass/internal/devstack/kongstandin"
	"github.com/windlass-dev/windlass/tests/internal/fixture"
)

// counters are what the stack has done since it started.
type counters struct {
	apiWrites, runs int
	kong            kongstandin.Calls
	usage           map[string]usage
}

// usage is a part's CPU time and memory. Of its resident bytes, those that are not anonymous are its program's file, which the kernel can drop.
type usage struct {
	cpuSeconds          float64
	resident, anonymous uint64
}

func (u usage) plus(other usage) usage {
	return usage{u.cpuSeconds + other.cpuSeconds, u.resident + other.resident, u.anonymous + other.anonymous}
}

// since returns the CPU time used after an earlier reading, with the memory of this one.
func (u usage) since(earlier usage) usage {
	u.cpuSeconds -= earlier.cpuSeconds
	return u
}

func (u usage) memory() []quantity {
	const mebibyte = 1 << 20
	return []quantity{number(float64(u.resident)/mebibyte, "MiB").as("resident"), number(float64(u.anonymous)/mebibyte, "MiB").as("anonymous")}
}

func (b *bench) count(ctx context.Context) (counters, error) {
	used, usageErr := b.usage()
	apiWrites, apiErr := b.stack.APIWrites(ctx)
	calls, kongErr := fixture.Decode[kongstandin.Calls](fixture.Send(ctx, http.MethodGet, b.stack.KongAdminURL()+kongstandin.CallsPath, "", ""))
	runs, runsErr := b.runs(ctx)
	return counters{apiWrites, runs, calls, used}, errors.Join(apiErr, kongErr, runsErr, usageErr)
}

func (b *bench) runs(ctx context.Context) (int, error) {
	runs, err := b.temporal.CountWorkflow(ctx, &workflowservice.CountWorkflowExecutionsRequest{})
	return int(runs.GetCount()), err
}

// usage adds up each part's process and that one's children.
func (b *bench) usage() (map[string]usage, error) {
	parts := map[int]string{}
	for _, part := range b.stack.PartNames() {
		parts[b.stack.PID(part)] = part
	}
	delete(parts, 0)
	processes, err := procfs.AllProcs()
	if err != nil {
		return nil, fmt.Errorf("the benchmark needs Linux's /proc: %w", err)
	}
	const ticksPerSecond = 100
	used := map[string]usage{}
	for _, process := range processes {
		stat, err := process.Stat()
		part, known := parts[stat.PID]
		if !known {
			part, known = parts[stat.PPID]
		}
		if err != nil || !known {
			continue
		}
		if status, err := process.NewStatus(); err == nil {
			endedChildren := float64(stat.CUTime+stat.CSTime) / ticksPerSecond
			used[part] = used[part].plus(usage{stat.CPUTime() + endedChildren, status.VmRSS, status.RssAnon})
		}
	}
	return used, nil
}

// reportUsage leaves out the parts that did next to nothing.
func (b *bench) reportUsage(before, after counters) {
	for _, part := range slices.Sorted(maps.Keys(after.usage)) {
		if used := after.usage[part].since(before.usage[part]); used.cpuSeconds >= 0.1 {
			b.report("  "+part, append([]quantity{number(used.cpuSeconds, "CPU s")}, used.memory()...)...)
		}
	}
}

// quiet returns once the operator has had nobody to wake for a second.
func (b *bench) quiet(ctx context.Context) error {
	wasEmpty := false
	return until(ctx, time.Second, func() (bool, error) {
		waiting, err := b.metric(ctx, "windlass_wakeups_waiting", "operator")
		done := wasEmpty && waiting == 0
		wasEmpty = waiting == 0
		return done, err
	})
}

// metric adds up a series over the parts that have it, of which there must be one.
func (b *bench) metric(ctx context.Context, series string, parts ...string) (sum int, _ error) {
	missing := fmt.Errorf("there is no metric %s in %s", series, strings.Join(parts, ", "))
	for _, part := range parts {
		metrics, err := b.stack.Scrape(ctx, b.stack.MetricsURL(part), b.scraper)
		if err != nil {
			return 0, err
		}
		if found := regexp.MustCompile(`(?m)^` + regexp.QuoteMeta(series) + ` (\d+)$`).FindSubmatch(metrics.Body); found != nil {
			value, err := strconv.Atoi(string(found[1]))
			if err != nil {
				return 0, err
			}
			sum, missing = sum+value, nil
		}
	}
	return sum, missing
}

// workers returns the replicas of the shared worker, which has the APIs and delivery.
func (b *bench) workers() []string {
	replica := regexp.MustCompile(`^worker(-\d+)?$`)
	return slices.DeleteFunc(b.stack.PartNames(), func(part string) bool { return !replica.MatchString(part) })
}
