package approval

import (
	"fmt"
	"math"
	"strings"

	approvalv1 "github.com/windlass-dev/windlass/api/approval/v1"
	notificationv1 "github.com/windlass-dev/windlass/api/notification/v1"
	"github.com/windlass-dev/windlass/internal/rules/names"
	"github.com/windlass-dev/windlass/internal/rules/notice"
	"github.com/windlass-dev/windlass/internal/rules/object"
)

// news holds the properties of a message on an Approval.
type news struct {
	Environment  string `json:"environment"`
	Action       string `json:"action"`
	ResourceType string `json:"resource_type"`
	ResourceName string `json:"resource_name"`
	Scopes       string `json:"scopes"`

	OldState approvalv1.State `json:"state_old"`
	NewState approvalv1.State `json:"state_new"`
	TimedOut bool             `json:"timed_out"`
	// DecidedBy is empty unless a Decision is the news.
	DecidedBy string   `json:"decided_by"`
	Commands  []string `json:"commands"`

	RequesterGroup       string `json:"requester_group"`
	RequesterTeam        string `json:"requester_team"`
	RequesterApplication string `json:"requester_application"`
	DeciderGroup         string `json:"decider_group"`
	DeciderTeam          string `json:"decider_team"`
	DeciderApplication   string `json:"decider_application"`

	AnswerBy       string `json:"answer_by"`
	ExpirationDate string `json:"expiration_date"`
	DaysRemaining  int    `json:"days_remaining"`
	IsExpired      bool   `json:"is_expired"`
}

// Announce returns the messages that a's parties have not had, and notes in a that they have.
func (c Clock) Announce(a *approvalv1.Approval) []*notificationv1.Notification {
	spec, told := &a.Spec, a.Spec.Announced
	current := approvalv1.Announcement{
		State: spec.State, RequestState: spec.Requested.State, Revision: spec.Requested.Number, Decisions: len(spec.Decisions), RemindedAt: told.RemindedAt,
	}
	message, occasion := c.news(a), fmt.Sprint(a.UID, current.State, current.RequestState, current.Revision, current.Decisions)
	if current.Decisions > told.Decisions {
		message.DecidedBy = spec.Decisions[current.Decisions-1].By
	}
	var messages []*notificationv1.Notification
	switch {
	case current == told || spec.Withdrawn || !NeedsWorkflow(a) && spec.State != expired:
	case Waiting(a) && current.Revision != told.Revision && message.DecidedBy == "":
		message.NewState = spec.Requested.State
		messages = tell(a, "approvalrequest", "created", occasion, message)
	case current.RequestState != told.RequestState && told.Revision == current.Revision || spec.InForce == nil:
		message.OldState, message.NewState = told.RequestState, spec.Requested.State
		messages = tell(a, "approvalrequest", "updated", occasion, message)
	case current.State != told.State || message.DecidedBy != "":
		message.OldState = told.State
		messages = tell(a, "approval", "updated", occasion, message.onGrant(a))
	}
	// An Auto grant costs no write here: nobody needs to hear of it, now or later.
	if NeedsWorkflow(a) || spec.State == expired || told.State == expired {
		spec.Announced = current
	}
	if moment := c.dueReminder(a); !moment.IsZero() {
		messages = append(messages, tell(a, "approvalexpiration", "reminder", fmt.Sprint(moment.Unix()), c.news(a).onGrant(a))...)
		spec.Announced.RemindedAt = c.in(0)
	}
	return messages
}

func (c Clock) news(a *approvalv1.Approval) news {
	spec, summary := a.Spec, Summarize(a)
	message := news{
		Environment: names.Environment(a.Namespace), Action: spec.Action, ResourceType: spec.Target.Kind,
		ResourceName: spec.Requested.Terms.Resource, Scopes: strings.Join(spec.Requested.Terms.Scopes, ", "),
		NewState: spec.State, TimedOut: spec.TimedOut, Commands: summary.Commands,
		RequesterApplication: spec.Requester.Application, DeciderApplication: spec.Decider.Application,
		AnswerBy: summary.AnswerBy, ExpirationDate: summary.ExpiresAt, IsExpired: passed(spec.ExpiresAt, c.now),
	}
	if spec.Action == Subscribe {
		message.ResourceType = "API"
	}
	message.RequesterGroup, message.RequesterTeam = splitTeam(spec.Requester.TeamName)
	message.DeciderGroup, message.DeciderTeam = splitTeam(spec.Decider.TeamName)
	if spec.ExpiresAt != nil && !message.IsExpired {
		message.DaysRemaining = int(math.Ceil(spec.ExpiresAt.Sub(c.now).Hours() / 24))
	}
	return message
}

// onGrant makes a message speak of the terms in force, so that whoever renews them does not allow newer ones instead.
func (n news) onGrant(a *approvalv1.Approval) news {
	if !hasOlderGrant(&a.Spec) {
		return n
	}
	inForce := a.Spec.InForce
	n.ResourceName, n.Scopes, n.Commands = inForce.Terms.Resource, strings.Join(inForce.Terms.Scopes, ", "), nil
	for _, action := range []approvalv1.Action{allow, deny, suspend} {
		if _, legal := grantMachine(&a.Spec).next(a.Spec.State, action); legal {
			n.Commands = append(n.Commands, commandOn(a, action, inForce.Number))
		}
	}
	return n
}

func splitTeam(name string) (group, team string) {
	if group, team, found := strings.Cut(name, names.Separator); found {
		return group, team
	}
	return "", name
}

// tell addresses the decider, and the requester unless the request is merely waiting.
func tell(a *approvalv1.Approval, topic, event, occasion string, message news) []*notificationv1.Notification {
	action := strings.ReplaceAll(a.Spec.Action, " ", "-")
	to := func(party, namespace string) *notificationv1.Notification {
		return notice.New(object.RefTo(Kind, a), namespace, notificationv1.Purpose(names.Join(topic, action, event, party)), occasion, message)
	}
	messages, requester := []*notificationv1.Notification{to("decider", a.Namespace)}, a.Spec.Target.Namespace
	if message.NewState != pending && message.NewState != semigranted && requester != a.Namespace && names.Environment(requester) == message.Environment {
		messages = append(messages, to("requester", requester))
	}
	return messages
}
