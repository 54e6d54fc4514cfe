package e2e

import (
	"context"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	approvalv1 "github.com/windlass-dev/windlass/api/approval/v1"
	"github.com/windlass-dev/windlass/api/common"
	roverv1 "github.com/windlass-dev/windlass/api/rover/v1"
	"github.com/windlass-dev/windlass/deploy"
	"github.com/windlass-dev/windlass/internal/rules/api"
	"github.com/windlass-dev/windlass/tests/internal/fixture"
)

const temporalNamespace = "production"

// production is the chart's pods as processes, in place of the stack's operator and worker.
type production struct {
	temporal           *guardedTemporal
	webhook            *fixture.Pod
	operators, workers []*fixture.Pod
}

func startProduction(t *testing.T) *production {
	for _, part := range []string{"operator", "worker"} {
		require.NoError(t, stack.Stop(t.Context(), part, false))
		t.Cleanup(func() { assert.NoError(t, stack.Start(context.Background(), part)) })
	}
	mounts := t.TempDir()
	for _, folder := range []string{"webhook", "metrics"} {
		require.NoError(t, os.Symlink(filepath.Join(stack.Dir, "pki"), filepath.Join(mounts, folder)))
	}
	p := &production{temporal: guardTemporal(t, mounts)}
	pods := chartPods(t, map[string]any{
		"crds": false, "driftInterval": "10s", "temporal": p.temporal.values(temporalNamespace),
		"webhook": map[string]any{"separate": true}, "domains": map[string]any{"delivery": false, "discovery": false},
	})
	start := func(process string, flags ...string) *fixture.Pod {
		pod, err := stack.StartPod(t.Context(), pods[process], t.TempDir(), mounts, flags...)
		require.NoError(t, err)
		t.Cleanup(func() {
			if pod.Kill(); t.Failed() {
				log := pod.Log()
				t.Logf("%s: %s", process, log[max(0, len(log)-2000):])
			}
		})
		return pod
	}
	// The stack's own install has no separate webhook, and so no account for one.
	_, err := stack.AccountToken(t.Context(), "windlass-webhook", "windlass-webhook", "windlass-metrics-guard")
	require.NoError(t, err)
	p.webhook = start("webhook")
	for range 2 {
		p.operators = append(p.operators, start("operator", "--leader-elect-lease-duration=9s"))
	}
	for range 3 {
		p.workers = append(p.workers, start("worker"))
	}
	return p
}

// leader waits until exactly one operator leads.
func (p *production) leader(w *world) (leader *fixture.Pod) {
	w.eventually(func(c *assert.CollectT) {
		var leaders []*fixture.Pod
		for _, operator := range p.operators {
			metrics, err := stack.Metrics(w.Context(), operator.MetricsURL)
			require.NoError(c, err)
			if regexp.MustCompile(`(?m)^leader_election_master_status\{.*\} 1$`).MatchString(metrics) {
				leaders = append(leaders, operator)
			}
		}
		require.Len(c, leaders, 1)
		leader = leaders[0]
	})
	return leader
}

// This test takes the stack's operator and worker away, so it is not parallel.
func TestTwoOperatorsAndThreeWorkersOverMutualTLS(t *testing.T) {
	p, shell := startProduction(t), &world{T: t}
	leader := p.leader(shell)

	// The namespace is missing, and the door keeps Windlass from adding search attributes. The log's commands mend both.
	for _, noun := range []string{"namespace", "search-attribute"} {
		var command []string
		shell.eventually(func(c *assert.CollectT) {
			command = strings.Fields(regexp.MustCompile(`temporal operator ` + noun + ` create [^"(]+`).FindString(leader.Log()))
			assert.NotEmpty(c, command)
		})
		shell.succeeds(command[0], command[1:]...)
	}
	for _, pod := range slices.Concat(p.operators, p.workers, []*fixture.Pod{p.webhook}) {
		shell.eventually(func(c *assert.CollectT) {
			response, err := fixture.Send(t.Context(), http.MethodGet, pod.ReadyURL, "", "")
			assert.Equal(c, http.StatusOK, response.Status, "%s %v", response.Body, err)
		})
	}
	shell.succeeds("temporal", "schedule", "describe", "--namespace", temporalNamespace, "--schedule-id", api.DriftSchedule)

	w := newWorld(t)
	_, waiting := w.pair(approvalv1.StrategySimple)
	p.temporal.mount(t, "temporal-api-key/api-key", []byte("second"))
	var rovers []*roverv1.Rover
	for i := range 6 {
		if i == 3 {
			leader.Kill()
			p.operators = slices.DeleteFunc(p.operators, func(pod *fixture.Pod) bool { return pod == leader })
		}
		rover := w.consumer(fmt.Sprint("own", i))
		rover.Namespace, rovers = w.orders, append(rovers, rover)
		w.create(rover)
	}
	w.remove(rovers[0])
	w.gone(rovers[0])
	for _, rover := range rovers[1:] {
		w.ready(rover)
		w.answers(http.StatusOK, ordersPath, w.token(rover))
	}
	assert.Len(t, w.inKong("acls"), len(rovers)-1)
	w.reports(waiting, common.ReasonApprovalPending, "")
	w.decide("approve", ann, waiting)
	w.ready(waiting)
	assert.Equal(t, "second", p.temporal.lastKey.Load(), "the API key is read again")

	t.Run("the alerts and the dashboard name only what is served", func(t *testing.T) {
		(&world{T: t}).eventually(func(c *assert.CollectT) {
			var served string
			for _, pod := range append(p.workers, p.webhook, p.leader(w)) {
				metrics, err := stack.Metrics(t.Context(), pod.MetricsURL)
				require.NoError(c, err)
				served += metrics
			}
			assert.Equal(c, "windlass_temporal_ready 1", regexp.MustCompile(`(?m)^windlass_temporal_ready .*`).FindString(served))
			checkQueries(c, served)
		})
	})
}

var (
	query      = regexp.MustCompile(`(?m)expr: (.*)$|"expr": "((?:[^"\\]|\\.)*)"`)
	metricName = regexp.MustCompile(`\b([a-z]+(?:_[a-z]+)+)(?:[^a-z_(]|$)`)
	labelNames = regexp.MustCompile(`by \(([a-z, ]+)\)|[{,]([a-z]+)[=!]`)
)

// checkQueries looks for each query's metric, with the labels that it uses, among those served.
func checkQueries(t *assert.CollectT, served string) {
	for _, file := range []string{"alerts.yaml", "dashboard.json"} {
		data, err := deploy.Files.ReadFile("chart/monitoring/" + file)
		require.NoError(t, err)
		queries := query.FindAllStringSubmatch(string(data), -1)
		require.NotEmpty(t, queries, file)
		for _, found := range queries {
			text := found[1] + found[2]
			if strings.HasPrefix(text, "up{") { // Prometheus's own.
				continue
			}
			names := metricName.FindAllStringSubmatch(text, -1)
			require.Len(t, names, 1, text)
			sample := regexp.MustCompile(`(?m)^` + names[0][1] + `[{ ].*`).FindString(served)
			assert.NotEmpty(t, sample, text)
			for _, labels := range labelNames.FindAllStringSubmatch(text, -1) {
				for label := range strings.SplitSeq(labels[1]+labels[2], ", ") {
					assert.True(t, label == "job" || strings.Contains(sample, label+`="`), "no label %s for %s", label, text)
				}
			}
		}
	}
}

func TestMetricsNeedATokenWithTheRight(t *testing.T) {
	t.Parallel()
	stranger, err := stack.AccountToken(t.Context(), "stranger")
	require.NoError(t, err)
	reader, err := stack.AccountToken(t.Context(), "prometheus", "windlass-metrics-reader")
	require.NoError(t, err)
	for _, part := range []string{"operator", "worker", "server"} {
		for token, status := range map[string]int{"": http.StatusUnauthorized, "expired": http.StatusUnauthorized, stranger: http.StatusForbidden, reader: http.StatusOK} {
			(&world{T: t}).eventually(func(c *assert.CollectT) {
				response, err := stack.Scrape(t.Context(), stack.MetricsURL(part), token)
				require.NoError(c, err)
				assert.Equal(c, status, response.Status, part)
				assert.Equal(c, status == http.StatusOK, strings.Contains(string(response.Body), "go_goroutines"), part)
			})
		}
	}
}
