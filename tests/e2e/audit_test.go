package e2e

import (
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	approvalv1 "github.com/windlass-dev/windlass/api/approval/v1"
	"github.com/windlass-dev/windlass/api/common"
	roverv1 "github.com/windlass-dev/windlass/api/rover/v1"
	"github.com/windlass-dev/windlass/internal/audit"
	"github.com/windlass-dev/windlass/internal/insight"
	"github.com/windlass-dev/windlass/internal/trail"
	"github.com/windlass-dev/windlass/tests/internal/fixture"
)

// audited waits until the audit log's last word on each consumer's grant is an action, and returns a time after that.
func (w *world) audited(action string, consumers ...*roverv1.Rover) time.Time {
	w.Helper()
	log, err := trail.Location{Log: stack.AuditLog(), KeyFile: stack.AuditKeyFile()}.Open()
	require.NoError(w, err)
	last := map[string]string{}
	w.eventually(func(c *assert.CollectT) {
		require.NoError(c, log.Follow(w.Context(), func(r audit.Record) {
			if r.Type == trail.TypeGrant {
				last[r.Resource] = r.Action
			}
		}))
		for _, consumer := range consumers {
			assert.Equal(c, action, last[w.orders+"/"+approvalOf(consumer)], "%s; the worker's log may say why", consumer.Name)
		}
	})
	return time.Now()
}

// approved creates consumers, and has Ann allow them.
func (w *world) approved(consumers ...*roverv1.Rover) {
	w.Helper()
	for _, consumer := range consumers {
		w.create(consumer)
	}
	for _, consumer := range consumers {
		w.reports(consumer, common.ReasonApprovalPending, "windlass approve")
		w.decide("approve", ann, consumer)
		w.ready(consumer)
	}
}

func (w *world) accessAt(at time.Time) (lines []string) {
	w.Helper()
	var access insight.Access
	output := w.succeeds("windlass", "access", "-n", w.name, "--at", at.Format(time.RFC3339Nano), "-o", "json", "--kubeconfig", os.DevNull)
	require.NoError(w, json.Unmarshal([]byte(output), &access), output)
	for _, g := range access.Grants {
		lines = append(lines, strings.Join([]string{g.Caller(), g.Resource, strings.Join(g.Scopes, ","), g.Decider()}, " "))
	}
	return lines
}

// This test wipes Temporal, so it is not parallel.
func TestAccessAtOutlastsTheTeamAndTemporal(t *testing.T) {
	w := newWorld(t)
	specification, provider := w.provider(approvalv1.StrategySimple)
	w.create(specification, provider)
	storefront, kiosk, before := w.consumer("storefront", "read"), w.consumer("kiosk", "write"), time.Now()
	w.approved(storefront, kiosk)
	both := w.audited("granted", storefront, kiosk)
	w.decide("deny", bob, kiosk, "-m", "no longer needed")
	one := w.audited("ended", kiosk)

	team := fixture.Team(w.name, "web")
	w.remove(team)
	w.gone(team)
	none := w.audited("ended", storefront)
	require.NoError(t, stack.Stop(t.Context(), "temporal", true))
	require.NoError(t, os.RemoveAll(stack.TemporalDir()))
	require.NoError(t, stack.Start(t.Context(), "temporal"))

	reading, writing := "shop--web--storefront "+ordersPath+" read "+ann, "shop--web--kiosk "+ordersPath+" write "+ann
	assert.Empty(t, w.accessAt(before))
	assert.Equal(t, []string{writing, reading}, w.accessAt(both))
	assert.Equal(t, []string{reading}, w.accessAt(one))
	assert.Empty(t, w.accessAt(none))
	w.refuses("the audit log begins at", "windlass", "access", "--at", "2001-01-01")

	page := w.runbook("audit.md", "2026-03-01T14:00:00Z", one.Format(time.RFC3339Nano), "create secret", "create --dry-run=server secret")
	page.run("Turn it on")
	assert.Regexp(t, `shop--web--storefront +API +`+ordersPath, page.run("Who had access"))
	assert.Regexp(t, `decision +Deny +success +`+bob+` .*comment="no longer needed"`, page.run("Read it"))
	assert.Contains(t, page.run("Verify it"), "intact")
	w.refuses("written with another key", "windlass", "audit", "verify", "--audit-key-file", filepath.Join(page.dir, "audit.key"))
	w.refuses("no record has that signature", "windlass", "audit", "verify", "--contains", "")
}
