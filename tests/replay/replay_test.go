// Package replay holds real histories of every workflow. A released history stays for ever: a change
// that breaks its replay would break the open workflows of everyone who upgrades, and needs workflow.GetVersion.
package replay

import (
	"maps"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"go.temporal.io/api/history/v1"
	"go.temporal.io/sdk/client"
	"go.temporal.io/sdk/worker"
	"go.temporal.io/sdk/workflow"

	windlassworker "github.com/windlass-dev/windlass/internal/worker"
	"github.com/windlass-dev/windlass/tests/internal/fixture"
)

func load(t *testing.T, path string) *history.History {
	file, err := os.Open(path)
	require.NoError(t, err)
	defer file.Close()
	recorded, err := client.HistoryFromJSON(file, client.HistoryJSONOptions{})
	require.NoError(t, err)
	return recorded
}

// workflowNames is a registry that only notes names.
type workflowNames struct {
	worker.WorkflowRegistry
	names []string
}

func (w *workflowNames) RegisterWorkflowWithOptions(_ any, options workflow.RegisterOptions) {
	w.names = append(w.names, options.Name)
}

func TestHistoriesReplay(t *testing.T) {
	paths, err := filepath.Glob("histories/*.json")
	require.NoError(t, err)
	replayed := map[string]bool{}
	for _, path := range paths {
		t.Run(filepath.Base(path), func(t *testing.T) {
			recorded := load(t, path)
			require.NoError(t, fixture.Replay(recorded))
			replayed[recorded.GetEvents()[0].GetWorkflowExecutionStartedEventAttributes().GetWorkflowType().GetName()] = true
		})
	}
	var registered workflowNames
	windlassworker.RegisterWorkflows(&registered)
	assert.ElementsMatch(t, registered.names, slices.Collect(maps.Keys(replayed)), "every workflow needs a history: run make fixtures")
}

func TestReplayNoticesOtherCode(t *testing.T) {
	recorded := load(t, "histories/rover-client.json")
	recorded.GetEvents()[0].GetWorkflowExecutionStartedEventAttributes().WorkflowType.Name = "Team"
	assert.Error(t, fixture.Replay(recorded))
}
