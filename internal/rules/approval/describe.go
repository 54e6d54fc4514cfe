package approval

import (
	"fmt"
	"strings"

	approvalv1 "github.com/windlass-dev/windlass/api/approval/v1"
)

// The names by which Temporal's clients reach an Approval's workflow.
const (
	DecideSignal = "decide"
	StateQuery   = "state"

	EnvironmentAttribute = "WindlassEnvironment"
	TeamAttribute        = "WindlassTeam"
	RequesterAttribute   = "WindlassRequester"
	StateAttribute       = "WindlassState"
)

// Verbs are the CLI's words for the actions.
var Verbs = map[approvalv1.Action]string{allow: "approve", deny: "deny", suspend: "suspend", resume: "resume"}

// Command returns the command line that takes an action on a.
func Command(a *approvalv1.Approval, action approvalv1.Action) string {
	return commandOn(a, action, a.Spec.Requested.Number)
}

func commandOn(a *approvalv1.Approval, action approvalv1.Action, revision int64) string {
	command := fmt.Sprintf("windlass %s %s -n %s", Verbs[action], a.Name, a.Namespace)
	if latest := a.Spec.Requested.Number; action == allow && latest > 1 || action == deny && revision < latest {
		command += fmt.Sprintf(" --revision %d", revision)
	}
	return command
}

// DescribeTerms puts terms into words.
func DescribeTerms(terms approvalv1.Terms) string {
	if len(terms.Scopes) == 0 {
		return terms.Resource
	}
	return terms.Resource + " with scopes " + strings.Join(terms.Scopes, ", ")
}

// Summary is an Approval as people see it, in the CLI and through StateQuery.
type Summary struct {
	// State is the state of the request while one waits, Withdrawn if that went unanswered, and else the Approval's.
	State       string              `json:"state"`
	Strategy    approvalv1.Strategy `json:"strategy"`
	Decider     string              `json:"decider"`
	Requester   string              `json:"requester"`
	Application string              `json:"application,omitempty"`
	Action      string              `json:"action"`
	Requested   approvalv1.Request  `json:"requested"`
	// InForce holds the terms last allowed.
	InForce      *approvalv1.Revision         `json:"inForce,omitempty"`
	LastDecision *approvalv1.AcceptedDecision `json:"lastDecision,omitempty"`
	// ExpiresAt and AnswerBy are the Approval's deadlines.
	ExpiresAt string `json:"expiresAt,omitempty"`
	AnswerBy  string `json:"answerBy,omitempty"`
	// Commands take each of the actions that are possible now.
	Commands []string `json:"commands"`
}

// Summarize describes a.
func Summarize(a *approvalv1.Approval) Summary {
	spec := a.Spec
	summary := Summary{
		State: string(spec.State), Strategy: spec.Strategy, Decider: spec.Decider.TeamName,
		Requester: spec.Requester.TeamName, Application: spec.Requester.Application,
		Action: spec.Action, Requested: spec.Requested, InForce: spec.InForce,
		ExpiresAt: formatTime(spec.ExpiresAt), AnswerBy: formatTime(spec.AnswerBy),
	}
	switch {
	case Waiting(a) && asksAnew(&spec):
		summary.State = string(spec.Requested.State)
	case spec.Withdrawn && (spec.State == pending || spec.State == semigranted):
		summary.State = "Withdrawn"
	}
	if count := len(spec.Decisions); count > 0 {
		summary.LastDecision = &spec.Decisions[count-1]
	}
	for _, action := range Possible(a) {
		summary.Commands = append(summary.Commands, Command(a, action))
	}
	return summary
}

// Request says who asks for what.
func (s Summary) Request() string {
	return fmt.Sprintf("%s of team %s asks to %s: %s", s.Application, s.Requester, s.Action, DescribeTerms(s.Requested.Terms))
}

// Markdown is the summary for the Temporal UI. Tenants' words stand in a code block, where they stay text.
func (s Summary) Markdown() string {
	return fmt.Sprintf("**%s** (%s). Team `%s` decides.\n\n    %s\n\nTo decide, run one of:\n\n    %s\n",
		s.State, s.Strategy, s.Decider, s.Request(), strings.Join(s.Commands, "\n    "))
}
