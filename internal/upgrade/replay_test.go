package upgrade

import (
	"context"
	"errors"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	commonapi "go.temporal.io/api/common/v1"
	"go.temporal.io/api/enums/v1"
	"go.temporal.io/api/history/v1"
	"go.temporal.io/api/serviceerror"
	workflowapi "go.temporal.io/api/workflow/v1"
	"go.temporal.io/api/workflowservice/v1"
	"go.temporal.io/sdk/client"
	"go.temporal.io/sdk/worker"
	"go.temporal.io/sdk/workflow"
)

// listing is a Temporal with open workflows, by id and type. Each but "unreadable" has ended when its history is read.
type listing struct {
	client.Client
	types map[string]string
}

func (l listing) ListWorkflow(context.Context, *workflowservice.ListWorkflowExecutionsRequest) (*workflowservice.ListWorkflowExecutionsResponse, error) {
	page := &workflowservice.ListWorkflowExecutionsResponse{}
	for id, kind := range l.types {
		page.Executions = append(page.Executions, &workflowapi.WorkflowExecutionInfo{
			Execution: &commonapi.WorkflowExecution{WorkflowId: id}, Type: &commonapi.WorkflowType{Name: kind},
		})
	}
	return page, nil
}

func (listing) GetWorkflowHistory(_ context.Context, id, _ string, _ bool, _ enums.HistoryEventFilterType) client.HistoryEventIterator {
	if id == "unreadable" {
		return noHistory{errors.New("the shard is lost")}
	}
	return noHistory{serviceerror.NewNotFound("it has ended")}
}

type noHistory struct{ cause error }

func (noHistory) HasNext() bool { return true }

func (h noHistory) Next() (*history.HistoryEvent, error) { return nil, h.cause }

func TestAnUnreadableHistoryDoesNotCountAsReplayed(t *testing.T) {
	temporal := listing{types: map[string]string{"fine": "Known", "unreadable": "Known", "obsolete": "Unknown"}}
	replay, err := ReplayOpen(t.Context(), temporal, func(registry worker.WorkflowRegistry) {
		registry.RegisterWorkflowWithOptions(func(workflow.Context) error { return nil }, workflow.RegisterOptions{Name: "Known"})
	}, func(string, string) bool { return true })
	require.ErrorContains(t, err, "reading the history of unreadable: the shard is lost")
	assert.Equal(t, []Failure{{"obsolete", "Unknown", "this version has no such workflow"}}, replay.Failures)
	assert.Contains(t, Report{Workflows: replay}.String(), "Open workflows that replay: 1 of 3\n")
}
