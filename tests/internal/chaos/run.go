package chaos

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/windlass-dev/windlass/internal/process"
)

// Options describe one run.
type Options struct {
	Seed uint64
	// Faults is how many must strike, and Pace the time between two.
	Faults int
	Pace   time.Duration
	// Patience is how long the difference from the twin may last once that is at rest.
	Patience time.Duration
	// Logs, if set, is a folder for a journal of all writes and, after a failure, the parts' logs and the resources.
	Logs string
}

// run is one seed on a Rig.
type run struct {
	*Rig
	journal
	options       Options
	subject, twin *side

	script  *script
	ledger  *ledger
	keyring keyring
	tokens  map[consumer]*atomic.Pointer[token]

	keepers       keepers
	lostHistories []string
	background    sync.WaitGroup
}

// Run makes a seed's moves under its faults, in an Environment of its own, and deletes that again.
func (r *Rig) Run(ctx context.Context, options Options) Result {
	n := r.newRun(options)
	return n.play(ctx, n.weather)
}

func (r *Rig) newRun(options Options) *run {
	n := &run{
		Rig: r, options: options, subject: r.newSide(), twin: r.newSide(), script: newScript(options.Seed), ledger: newLedger(),
		tokens: map[consumer]*atomic.Pointer[token]{},
		journal: journal{
			began: time.Now(), out: io.Discard,
			result: Result{Seed: options.Seed, Tally: Tally{Faults: map[string]int{}, Verdicts: map[string]int{}}},
		},
	}
	for _, c := range consumers {
		n.tokens[c] = &atomic.Pointer[token]{}
		n.tokens[c].Store(&token{})
	}
	n.keyring.add("Keycloak's password", r.stack.KeycloakPassword)
	for key, value := range r.secrets {
		n.keyring.add(key, value)
	}
	return n
}

// play sets the scene, has something happen, and judges the outcome.
func (r *run) play(ctx context.Context, happening func(context.Context) error) Result {
	if r.options.Logs != "" {
		file, err := r.logFile("journal.log")
		if err != nil {
			r.find(Harness, "%v", err)
			return r.soFar()
		}
		defer file.Close()
		r.out = file
	}
	logged := r.logSizes()
	ctx, stop := context.WithCancel(ctx)
	defer func() {
		stop()
		r.background.Wait()
		for _, p := range r.proxies {
			p.disarm()
			p.listen(listener{})
		}
	}()
	r.listen(nil)
	r.startKeepers(ctx)

	err := r.setUp(ctx)
	if err == nil {
		// What has gone wrong on the way may show in the outcome too.
		err = errors.Join(happening(ctx), r.conclude(ctx))
	}
	if err != nil {
		r.find(Harness, "%v", err)
	}
	r.listen(nil)
	before := len(r.soFar().Findings)
	if before > 0 {
		r.keepEvidence(context.WithoutCancel(ctx), "outcome")
	}
	if ctx.Err() == nil {
		r.tearDown(ctx)
	}
	// Deleting may leak or panic too, so these come last.
	r.findAll(r.keyring.search(r.subject.name, append(r.lostHistories, r.stack.TemporalDir())...))
	for part, size := range logged {
		log, err := os.ReadFile(r.stack.LogFile(part))
		if err != nil {
			r.find(Harness, "%v", err)
		}
		r.findAll(crashes(part, log[min(size, int64(len(log))):]))
	}
	if len(r.soFar().Findings) > before {
		r.keepEvidence(context.WithoutCancel(ctx), "deleting")
	}
	return r.soFar()
}

// listen has the proxies report to this run. bugs may answer in a system's place.
func (r *run) listen(bugs map[string]func(*http.Request, []byte) *http.Response) {
	for part, p := range r.proxies {
		p.listen(listener{struck: r.struck, bug: bugs[part], wrote: func(request *http.Request, sent, answer []byte) {
			switch {
			case part == apiServer && strings.HasSuffix(request.URL.Path, "/status"):
				r.statusWritten(request.Context(), answer)
				return
			case part == keycloak:
				r.keyring.addClient(sent)
			}
			r.trace("%s takes %s %s", part, request.Method, request.URL.Path)
		}})
	}
}

// repeat calls work in the background until ctx ends.
func (r *run) repeat(ctx context.Context, pause time.Duration, work func(context.Context)) {
	r.background.Go(func() {
		for ; ctx.Err() == nil; process.Sleep(ctx, pause) {
			work(ctx)
		}
	})
}

func (r *run) setUp(ctx context.Context) error {
	r.note("setting up %s, with the twin %s", r.subject.name, r.twin.name)
	if err := r.subject.found(ctx); err != nil {
		return err
	}
	r.repeat(ctx, time.Second, func(ctx context.Context) {
		for _, s := range []*side{r.subject, r.twin} {
			s.runPods(ctx)
			s.allowDeletions(ctx)
		}
	})
	r.repeat(ctx, time.Second, r.renewTokens)
	r.repeat(ctx, tick, r.callAll)
	for _, res := range resources() {
		r.note("start with %s %s", res.name, r.script.wishes[res.name].says)
		if err := r.write(ctx, res.name); err != nil {
			return err
		}
	}
	return nil
}

// weather makes moves for as long as there are faults.
func (r *run) weather(ctx context.Context) (err error) {
	if err := r.decideFirst(ctx); err != nil {
		return err
	}
	began, calm := time.Now(), make(chan struct{})
	go func() {
		defer close(calm)
		r.storm(ctx)
	}()
	for stormy := true; stormy; {
		select {
		case <-calm:
			stormy = false
		case <-time.After(r.options.Pace * 2 / 3):
			if err == nil {
				err = r.move(ctx)
			}
		}
	}
	r.note("the faults are over")
	r.count(func(t *Tally) { t.Storm = time.Since(began) })
	if struck := r.tally().Struck(); struck < r.options.Faults {
		return cmp.Or(err, fmt.Errorf("only %d faults found something to strike", struck))
	}
	return err
}

func (r *run) logSizes() map[string]int64 {
	sizes := map[string]int64{}
	for part := range r.stack.ProgramKubeconfigs() {
		if info, err := os.Stat(r.stack.LogFile(part)); err == nil {
			sizes[part] = info.Size()
		}
	}
	return sizes
}

func (r *run) logFile(name ...string) (*os.File, error) {
	path := filepath.Join(slices.Concat([]string{r.options.Logs, fmt.Sprint("seed-", r.options.Seed)}, name)...)
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return nil, err
	}
	return os.Create(path)
}

// keepEvidence saves what it can of the parts' logs, the resources, and the workflows that should have ended.
func (r *run) keepEvidence(ctx context.Context, stage string) {
	const script = `cp "$WINDLASS_DEV_DIR"/logs/*.log "$0"
		kubectl get windlass -A -o yaml > "$0/resources.yaml"
		temporal workflow list --limit 20 -o json --query 'ExecutionStatus="Running" AND WorkflowType!="Approval"' |
			sed -n 's/.*"workflowId": "\([^"]*\)".*/\1/p' | sort -u |
			while read -r id; do temporal workflow describe -w "$id"; temporal workflow show -w "$id" | tail -n 20; done`
	if r.options.Logs == "" {
		return
	}
	file, err := r.logFile(stage, "workflows.txt")
	if err != nil {
		r.note("cannot keep the logs: %v", err)
		return
	}
	defer file.Close()
	ctx, cancel := context.WithTimeout(ctx, 15*time.Second)
	defer cancel()
	command := r.stack.Command(ctx, "sh", "-c", script, filepath.Dir(file.Name()))
	command.Stdout, command.Stderr = file, file
	_ = command.Run() // What went wrong is in the file.
	r.note("the logs are in %s", filepath.Dir(file.Name()))
}
