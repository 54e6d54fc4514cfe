// Package insight says why an object is stuck, what has happened to it, and who may call what.
// The CLI and the portal share it. It writes nothing, and shows only what its reader may read.
package insight

import (
	"context"
	"time"

	"go.temporal.io/api/enums/v1"
	"go.temporal.io/api/workflowservice/v1"
	temporal "go.temporal.io/sdk/client"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/windlass-dev/windlass/internal/rules/object"
)

// Inspector answers questions for one user.
type Inspector struct {
	// Kube reads typed objects with the user's rights, by namespace and label but never by field.
	// It refuses with a Forbidden status error.
	Kube client.Reader
	// Temporal may be nil. It is asked only about objects that Kube has shown.
	Temporal Temporal
	// TemporalUI is the address of Temporal's web UI. Without one, the Environment's is used.
	TemporalUI string
	// TemporalNamespace completes an address that does not end in /namespaces/<name>.
	TemporalNamespace string
}

// Temporal is the part of Temporal's client that an Inspector uses.
type Temporal interface {
	DescribeWorkflowExecution(ctx context.Context, workflowID, runID string) (*workflowservice.DescribeWorkflowExecutionResponse, error)
	GetWorkflowHistory(ctx context.Context, workflowID, runID string, wait bool, filter enums.HistoryEventFilterType) temporal.HistoryEventIterator
	ListWorkflow(ctx context.Context, request *workflowservice.ListWorkflowExecutionsRequest) (*workflowservice.ListWorkflowExecutionsResponse, error)
}

// State is how a Node stands.
type State string

// The states.
const (
	Ready    State = "Ready"
	Working  State = "Working"
	Waiting  State = "Waiting"
	Blocked  State = "Blocked"
	Denied   State = "Denied"
	Failing  State = "Failing"
	Invalid  State = "Invalid"
	Missing  State = "Missing"
	Paused   State = "Paused"
	Deleting State = "Deleting"
	// Withdrawn is the state of an Approval that nobody asks for any more.
	Withdrawn State = "Withdrawn"
	// Hidden is the state of an object that the user may not read, or that could not be read.
	Hidden State = "Hidden"
)

// Explanation is the answer of Why.
type Explanation struct {
	// Tree starts at the object asked about. Its leaves are the root causes.
	Tree *Node `json:"tree"`
	// Fixes are those of the whole tree, each once.
	Fixes []Fix `json:"fixes,omitempty"`
	// TemporalURL leads to the workflow nearest to the first root cause.
	TemporalURL string `json:"temporalUrl,omitempty"`
	// Notes say what could not be looked at.
	Notes []string `json:"notes,omitempty"`
}

// Node is an object, or a call to an outside system, and what holds it up.
type Node struct {
	// Object is zero for a call, and for a part of an object, such as one subscription.
	Object object.Ref `json:"object,omitzero"`
	// Title names the node for people, as in "Rover shop".
	Title   string    `json:"title"`
	State   State     `json:"state"`
	Message string    `json:"message,omitempty"`
	Since   time.Time `json:"since,omitzero"`
	// Details are further facts, a sentence each, such as who may decide.
	Details []string `json:"details,omitempty"`
	// Retry is set for a call that fails.
	Retry       *Retry  `json:"retry,omitempty"`
	Fixes       []Fix   `json:"fixes,omitempty"`
	TemporalURL string  `json:"temporalUrl,omitempty"`
	Causes      []*Node `json:"causes,omitempty"`

	// subject is the object that the node is, or is a part of.
	subject object.Ref
	// only, if set, is the title of the one part of the object that matters here.
	only string
}

// Retry is how far the attempts at a call have come.
type Retry struct {
	// Attempts counts those that have failed.
	Attempts int `json:"attempts"`
	// AtLeast is true if there may have been more since.
	AtLeast bool `json:"atLeast,omitempty"`
	// Next is zero while an attempt runs, or if only Temporal knows.
	Next time.Time `json:"next,omitzero"`
	// WithinSeconds is then the longest that the pause can be, if that is known.
	WithinSeconds int `json:"withinSeconds,omitempty"`
}

// Fix is something that a person can do about a root cause.
type Fix struct {
	// Advice says who should do what.
	Advice string `json:"advice"`
	// Command is ready for a shell.
	Command string `json:"command,omitempty"`
}

// Timeline is the answer of History.
type Timeline struct {
	Object object.Ref `json:"object"`
	// Entries are in order, oldest first.
	Entries     []Entry `json:"entries"`
	TemporalURL string  `json:"temporalUrl,omitempty"`
	// Notes say what could not be looked at.
	Notes []string `json:"notes,omitempty"`
}

// EntryType sorts the entries of a Timeline.
type EntryType string

// The types of entry.
const (
	Change   EntryType = "Change"
	Decision EntryType = "Decision"
	Retried  EntryType = "Retry"
	Outcome  EntryType = "Outcome"
	Event    EntryType = "Event"
)

// Entry is one thing that happened.
type Entry struct {
	At   time.Time `json:"at"`
	Type EntryType `json:"type"`
	// By is the person or program that did it, where that is recorded.
	By      string `json:"by,omitempty"`
	Message string `json:"message"`

	// late says that At is cut to the second, and that the entry follows whatever else happened in that second.
	late bool
}
