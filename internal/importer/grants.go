package importer

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	adminv1 "github.com/windlass-dev/windlass/api/admin/v1"
	approvalv1 "github.com/windlass-dev/windlass/api/approval/v1"
	"github.com/windlass-dev/windlass/api/common"
	roverv1 "github.com/windlass-dev/windlass/api/rover/v1"
	"github.com/windlass-dev/windlass/internal/convert"
	"github.com/windlass-dev/windlass/internal/rules/api"
	"github.com/windlass-dev/windlass/internal/rules/approval"
	"github.com/windlass-dev/windlass/internal/rules/names"
	"github.com/windlass-dev/windlass/internal/rules/object"
)

const (
	pending     = approvalv1.StatePending
	semigranted = approvalv1.StateSemigranted
	granted     = approvalv1.StateGranted
	rejected    = approvalv1.StateRejected
	suspended   = approvalv1.StateSuspended
	expired     = approvalv1.StateExpired

	// Origin marks the Approvals and Decisions of an import.
	Origin = "controlplane"
)

// oldApproval is an Approval or an ApprovalRequest of the Control Plane's.
type oldApproval struct {
	Metadata metav1.ObjectMeta
	Spec     struct {
		Target             struct{ Kind, Name string }
		Requester, Decider oldParty
		Strategy           approvalv1.Strategy
		State              approvalv1.State
		Decisions          []oldDecision
	}
	Status struct {
		LastState approvalv1.State
		ExpiresAt *metav1.Time
	}
}

type oldParty struct {
	TeamName, TeamEmail string
	ApplicationRef      struct{ Name string }
	Properties          struct {
		BasePath, EventType string
		Scopes              []string
	}
}

type oldDecision struct {
	Name, Email, Comment string
	Timestamp            time.Time
	ResultingState       approvalv1.State
}

func (o *oldApproval) terms() approvalv1.Terms {
	asked := o.Spec.Requester.Properties
	return approvalv1.Terms{Resource: cmp.Or(asked.BasePath, asked.EventType), Scopes: slices.Compact(slices.Sorted(slices.Values(asked.Scopes)))}
}

// dossier is all that the Control Plane has on one subscription. One of standing and request may be nil.
type dossier struct {
	subscription
	subject           string
	standing, request *oldApproval

	approval *approvalv1.Approval
	// comments has one for each of the Approval's decisions.
	comments []string
}

func (v *move) grants() error {
	dossiers, err := v.dossiers()
	if err != nil {
		return err
	}
	for _, name := range slices.Sorted(maps.Keys(v.subscriptions)) {
		wish := v.subscriptions[name]
		if _, served := v.providers[claimOf(wish.resource)]; served && dossiers[name] == nil {
			v.lose("Rover "+wish.rover.Namespace+"/"+wish.rover.Name,
				"the source has no Approval for %s, so Windlass would ask anew; if the dump is incomplete, that loses a grant or a suspension", wish.resource)
		}
	}

	var carried []*dossier
	// working has the cases in which an application has access.
	working, routed := map[string]bool{}, v.routedSubscriptions()
	for _, name := range slices.Sorted(maps.Keys(dossiers)) {
		if d := dossiers[name]; v.open(d) {
			v.decide(d, routed)
			carried = append(carried, d)
			if d.approval.Spec.State == granted {
				working[d.approval.Labels[approval.CaseLabel]] = true
			}
		}
	}
	for _, d := range carried {
		if spec := &d.approval.Spec; spec.State == suspended && working[d.approval.Labels[approval.CaseLabel]] {
			v.change(d.subject, "the suspension becomes a denial: in Windlass it would cover the team's other applications, which have access")
			spec.State, spec.ExpiresAt = rejected, nil
			if last := lastSuspension(spec.Decisions); last != nil {
				last.Action, last.ResultingState = approvalv1.ActionDeny, rejected
			}
		}
		v.addGrant(d)
	}
	return nil
}

func lastSuspension(decisions []approvalv1.AcceptedDecision) *approvalv1.AcceptedDecision {
	for i := range slices.Backward(decisions) {
		if decisions[i].Action == approvalv1.ActionSuspend {
			return &decisions[i]
		}
	}
	return nil
}

// dossiers returns what is known of each subscription, by the name of its Approval in Windlass.
// What cannot be read is an error rather than a loss: without its suspension, an Auto subscription would be granted.
func (v *move) dossiers() (map[string]*dossier, error) {
	dossiers := map[string]*dossier{}
	for _, m := range slices.Concat(v.all("Approval"), v.all("ApprovalRequest")) {
		old := &oldApproval{}
		if err := decodeInto(m, old); err != nil {
			return nil, err
		}
		if !slices.Contains([]string{"ApiSubscription", "EventSubscription", ""}, old.Spec.Target.Kind) {
			continue
		}
		named, _, _ := strings.Cut(old.Spec.Target.Name, names.Separator)
		wish := subscription{object.Ref{Kind: "Rover", Namespace: old.Metadata.Namespace, Name: cmp.Or(old.Spec.Requester.ApplicationRef.Name, named)}, old.terms().Resource}
		old.Spec.State, old.Spec.Strategy = cmp.Or(old.Spec.State, pending), cmp.Or(old.Spec.Strategy, approvalv1.StrategyAuto)
		if problem := checkOld(old, wish, m.Object.GetKind()); problem != "" {
			return nil, fmt.Errorf("%s %s", printable(about(m)), problem)
		}
		d := cmp.Or(dossiers[wish.approvalName()], &dossier{subscription: wish, subject: about(m)})
		if dossiers[wish.approvalName()] = d; m.Object.GetKind() == "ApprovalRequest" {
			d.request = old // The newest comes last.
			continue
		}
		if err := v.findExpiry(m, old); err != nil {
			return nil, err
		}
		d.standing = old
	}
	return dossiers, nil
}

func checkOld(old *oldApproval, wish subscription, kind string) string {
	states := []approvalv1.State{pending, semigranted, granted, rejected}
	if kind == "Approval" {
		states = append(states, suspended, expired)
	}
	switch {
	case wish.resource == "" || !names.IsSlug(wish.rover.Name):
		return "does not say which application asks for what, in spec.requester"
	case !slices.Contains(states, old.Spec.State):
		return fmt.Sprintf("has the state %.40q, which is none of %v", old.Spec.State, states)
	case !slices.Contains([]approvalv1.Strategy{approvalv1.StrategyAuto, approvalv1.StrategySimple, approvalv1.StrategyFourEyes}, old.Spec.Strategy):
		return fmt.Sprintf("has the strategy %.40q, which is none of Auto, Simple and FourEyes", old.Spec.Strategy)
	}
	return ""
}

// findExpiry prefers the timer to the status, which a backup may have dropped.
func (v *move) findExpiry(m convert.Manifest, old *oldApproval) error {
	timer, found := v.source.objects[object.RefTo("ApprovalExpiration", m.Object)]
	if !found {
		return nil
	}
	var fields struct {
		Spec struct{ Expiration *metav1.Time }
	}
	err := decodeInto(timer, &fields)
	old.Status.ExpiresAt = cmp.Or(fields.Spec.Expiration, old.Status.ExpiresAt)
	return err
}

// routedSubscriptions returns the subscriptions, as <namespace>/<name>, that the old gateway lets through.
func (v *move) routedSubscriptions() map[string]bool {
	routed := map[string]bool{}
	for _, m := range v.all("ConsumeRoute") {
		_, name, _ := strings.Cut(m.Object.GetName(), names.Separator)
		routed[m.Object.GetNamespace()+"/"+name] = true
	}
	return routed
}

// open gives a dossier its Approval, as the Rover would ask for it. It reports false if that has no place.
func (v *move) open(d *dossier) bool {
	latest, name := cmp.Or(d.request, d.standing), claimOf(d.resource)
	requester := approvalv1.Party{TeamName: names.Team(d.rover.Namespace), TeamEmail: latest.Spec.Requester.TeamEmail, Application: d.rover.Name}
	decider := approvalv1.Party{TeamName: latest.Spec.Decider.TeamName, TeamEmail: latest.Spec.Decider.TeamEmail, Application: latest.Spec.Decider.ApplicationRef.Name}
	if provider, served := v.providers[name]; served {
		if former := cmp.Or(d.standing, d.request).Spec.Decider.TeamName; former != names.Team(provider.Namespace) {
			v.change(d.subject, "team %s decided it, and it passes to team %s, which serves %s now", former, names.Team(provider.Namespace), d.resource)
			decider.TeamEmail = ""
		}
		decider.TeamName, decider.Application = names.Team(provider.Namespace), provider.Name
	}
	home := names.Join(v.Environment, decider.TeamName)
	if !v.homes[home] {
		v.lose(d.subject, "its decider, team %s, does not move", decider.TeamName)
		return false
	}
	// A Rover that subscribes later finds the decision waiting.
	_, asked := v.subscriptions[d.approvalName()]
	d.approval = &approvalv1.Approval{ObjectMeta: d.rover.Derive(home, d.approvalName()), Spec: approvalv1.ApprovalSpec{
		Action: approval.Subscribe, Requester: requester, Decider: decider, Withdrawn: !asked,
		Target: common.TypedObjectRef{
			APIVersion: roverv1.GroupVersion.String(), Kind: d.rover.Kind, ObjectRef: common.ObjectRef{Namespace: d.rover.Namespace, Name: d.rover.Name},
		},
	}}
	d.approval.Labels[approval.CaseLabel] = approval.CaseID(requester.TeamName, name)
	d.approval.Annotations[adminv1.CarriedOverAnnotation] = Origin
	return true
}

// decide folds the standing grant and the latest request into the one Approval.
func (v *move) decide(d *dossier, routed map[string]bool) {
	spec, first := &d.approval.Spec, cmp.Or(d.standing, d.request)
	state := first.Spec.State
	if state == expired {
		state = stateBeforeExpiry(first, routed)
	}
	spec.State, spec.Strategy = state, first.Spec.Strategy
	spec.Requested = approvalv1.Request{Revision: approvalv1.Revision{Number: 1, Terms: first.terms()}, State: state}
	if state == granted || d.standing != nil && state != pending {
		spec.Requested.State, spec.InForce = granted, spec.Requested.Revision.DeepCopy()
	}
	d.record(first, state, v.Now)
	if state == granted || state == suspended {
		spec.ExpiresAt = first.Status.ExpiresAt
	}
	// There an expiry takes no access away, and here it does.
	if lapsed := first.Spec.State == expired || spec.ExpiresAt != nil && !spec.ExpiresAt.After(v.Now); lapsed && state == granted {
		spec.ExpiresAt = new(metav1.NewTime(v.Now.Add(v.Grace).Truncate(time.Second)))
		if stored[approvalv1.Approval](&v.planner, d.approval.Namespace, d.approval.Name) == nil {
			v.change(d.subject, "the grant has expired and still works; in Windlass it ends on %s unless it is renewed", day(spec.ExpiresAt.Time))
		}
	}

	if request := d.request; request != nil && request != first && !slices.Equal(request.terms().Scopes, first.terms().Scopes) {
		spec.Strategy = request.Spec.Strategy
		spec.Requested = approvalv1.Request{Revision: approvalv1.Revision{Number: 2, Terms: request.terms()}, State: request.Spec.State}
		if request.Spec.State == granted {
			spec.InForce = spec.Requested.Revision.DeepCopy()
		}
		if spec.InForce == nil || spec.State == pending {
			spec.State = request.Spec.State
		}
		since := len(spec.Decisions)
		d.record(request, request.Spec.State, v.Now)
		for i := range spec.Decisions[since:] {
			spec.Decisions[since+i].ResultingState = spec.State
		}
	}
}

// stateBeforeExpiry returns Granted only if nothing says that an expired Approval was suspended.
func stateBeforeExpiry(old *oldApproval, routed map[string]bool) approvalv1.State {
	last := old.Status.LastState
	for _, decision := range old.Spec.Decisions {
		if decision.ResultingState != expired && old.Status.LastState != suspended {
			last = decision.ResultingState
		}
	}
	if last == suspended || len(routed) > 0 && api.IsBasePath(old.terms().Resource) && !routed[old.Metadata.Namespace+"/"+old.Spec.Target.Name] {
		return suspended
	}
	return granted
}

// record adds what people decided on the latest revision, which has ended in the given state.
func (d *dossier) record(old *oldApproval, end approvalv1.State, now time.Time) {
	spec, state := &d.approval.Spec, pending
	add := func(decision oldDecision) {
		action, known := map[approvalv1.State]approvalv1.Action{
			granted: approvalv1.ActionAllow, semigranted: approvalv1.ActionAllow, rejected: approvalv1.ActionDeny, suspended: approvalv1.ActionSuspend,
		}[decision.ResultingState]
		if !known {
			return
		}
		if state == suspended && decision.ResultingState == granted {
			action = approvalv1.ActionResume
		}
		if state = decision.ResultingState; decision.Name == "System" && decision.Email == "" && state == granted {
			return
		}
		// The Control Plane takes any name that an update gives, so none is verified.
		spec.Decisions = append(spec.Decisions, approvalv1.AcceptedDecision{
			Name: names.Join(d.approval.Name, "imported", strconv.Itoa(len(spec.Decisions)+1)), Action: action, Revision: spec.Requested.Number,
			By: printable(object.Shorten(cmp.Or(decision.Email, decision.Name, "unknown"), 254)), Unverified: true, ResultingState: state,
			At: metav1.NewMicroTime(cmp.Or(decision.Timestamp, old.Metadata.CreationTimestamp.Time, now)),
		})
		d.comments = append(d.comments, object.Shorten(decision.Comment, 1000))
	}
	for _, decision := range old.Spec.Decisions {
		add(decision)
	}
	// Under Auto a move needs no decision there. Here a refusal holds against new terms only with one.
	if state != end && (end == rejected || end == suspended) {
		add(oldDecision{ResultingState: end, Timestamp: now})
	}
}

// addGrant plans an Approval, and after it the Decisions that it lists, which hold the comments.
func (v *move) addGrant(d *dossier) {
	a := d.approval
	spec := &a.Spec
	// Both parties have heard all this from the Control Plane.
	spec.Announced = approvalv1.Announcement{State: spec.State, RequestState: spec.Requested.State, Revision: spec.Requested.Number, Decisions: len(spec.Decisions)}
	v.add(untyped(a), describe(spec))
	existing := stored[approvalv1.Approval](&v.planner, a.Namespace, a.Name)
	if existing != nil && existing.Annotations[adminv1.CarriedOverAnnotation] == "" {
		v.lose(d.subject, "it is %s, but Windlass has made the Approval %s/%s itself; delete that and its Rover, or decide there", spec.State, a.Namespace, a.Name)
	}
	for i, accepted := range spec.Decisions {
		// An Approval would act on a Decision that it does not list.
		if existing != nil && !approval.HasSeen(existing, accepted.Name) {
			continue
		}
		v.add(untyped(&approvalv1.Decision{
			ObjectMeta: metav1.ObjectMeta{Namespace: a.Namespace, Name: accepted.Name, Annotations: map[string]string{adminv1.CarriedOverAnnotation: Origin}},
			Spec: approvalv1.DecisionSpec{
				Approval: a.Name, Action: accepted.Action, Revision: accepted.Revision, By: accepted.By, At: accepted.At, Unverified: true, Comment: d.comments[i],
			},
		}), fmt.Sprintf("%s by %s on %s", accepted.Action, accepted.By, day(accepted.At.Time)))
	}
}

func describe(spec *approvalv1.ApprovalSpec) string {
	detail := string(spec.State)
	if spec.ExpiresAt != nil {
		detail += ", expires on " + day(spec.ExpiresAt.Time)
	}
	if spec.InForce != nil && spec.InForce.Number != spec.Requested.Number {
		detail += "; other scopes are " + string(spec.Requested.State)
	}
	return detail
}
