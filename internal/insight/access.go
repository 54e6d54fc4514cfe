package insight

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"strings"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"sigs.k8s.io/controller-runtime/pkg/client"

	adminv1 "github.com/windlass-dev/windlass/api/admin/v1"
	apiv1 "github.com/windlass-dev/windlass/api/api/v1"
	approvalv1 "github.com/windlass-dev/windlass/api/approval/v1"
	"github.com/windlass-dev/windlass/api/common"
	eventv1 "github.com/windlass-dev/windlass/api/event/v1"
	gatewayv1 "github.com/windlass-dev/windlass/api/gateway/v1"
	organizationv1 "github.com/windlass-dev/windlass/api/organization/v1"
	pubsubv1 "github.com/windlass-dev/windlass/api/pubsub/v1"
	roverv1 "github.com/windlass-dev/windlass/api/rover/v1"
	"github.com/windlass-dev/windlass/internal/rules/approval"
	"github.com/windlass-dev/windlass/internal/rules/names"
	"github.com/windlass-dev/windlass/internal/rules/object"
	"github.com/windlass-dev/windlass/internal/rules/organization"
	"github.com/windlass-dev/windlass/internal/rules/revocation"
)

// ledger is what a user can see of both sides of the grants. The provider has the Approval, and the caller the records
// that carry it out.
type ledger struct {
	approvals []*approvalv1.Approval
	// held are the grants as their callers' records show them.
	held []Grant
	// open lists the namespaces in which both could be read, and deciding those with the Approvals alone. The empty name stands for all.
	open, deciding []string
}

func (l *ledger) sees(namespace string) bool {
	return slices.Contains(l.open, "") || slices.Contains(l.open, namespace)
}

// Access returns the grants in force that the user may see. namespace, if not empty, is an environment's, or that of
// a team on either side. It fails rather than leave out what the user has a right to see.
func (i Inspector) Access(ctx context.Context, namespace string) (*Access, error) {
	s := i.survey(ctx)
	l, err := s.readLedger(names.Environment(namespace))
	if err != nil {
		return nil, err
	}
	grants := l.grants(time.Now())
	if team := names.Team(namespace); team != "" {
		grants = Filter{Team: team}.Apply(grants)
	}
	if grants, err = s.withoutRevoked(grants); err != nil {
		return nil, err
	}
	if !l.sees("") {
		s.note("This is only what these namespaces show: %s. An administrator sees all.", cmp.Or(strings.Join(slices.Concat(l.open, l.deciding), ", "), "none"))
	}
	if s.restoring() != nil {
		s.note("Restore mode is on, so Kong and the brokers may hold other grants. See: windlass restore diff")
	}
	if slices.ContainsFunc(grants, func(g Grant) bool { return g.Strategy == "" }) {
		s.note("Where no decision is given, it is on record with the provider alone, and the time is when the grant was carried out.")
	}
	return &Access{Grants: Filter{}.Apply(grants), Notes: s.notes}, nil
}

func (s *survey) readLedger(environment string) (*ledger, error) {
	l := &ledger{}
	if err := l.read(s, "", environment); !apierrors.IsForbidden(err) {
		return l, err
	}
	environments, err := list[adminv1.Environment](s, "", nil)
	if err != nil {
		return nil, err
	}
	for _, each := range environments {
		if environment != "" && each.Name != environment {
			continue
		}
		teams, err := list[organizationv1.Team](s, each.Namespace, nil)
		if err != nil && !apierrors.IsForbidden(err) {
			return nil, err
		}
		for _, team := range teams {
			if err := l.read(s, organization.Namespace(team), each.Name); err != nil && !apierrors.IsForbidden(err) {
				return nil, err
			}
		}
	}
	return l, nil
}

// read takes what it can from a namespace. Somebody who only decides there may read the Approvals, and nothing else.
func (l *ledger) read(s *survey, namespace, environment string) error {
	var only client.MatchingLabels
	if environment != "" {
		only = client.MatchingLabels{common.EnvironmentLabel: environment}
	}
	approvals, err := list[approvalv1.Approval](s, namespace, only)
	if err != nil {
		return err
	}
	held, err := s.heldIn(namespace, only)
	switch {
	case err == nil:
		l.approvals, l.held, l.open = append(l.approvals, approvals...), append(l.held, held...), append(l.open, namespace)
	case namespace != "":
		l.approvals, l.deciding = append(l.approvals, approvals...), append(l.deciding, namespace)
	}
	return err
}

func (s *survey) heldIn(namespace string, only client.MatchingLabels) ([]Grant, error) {
	routes, routesErr := list[gatewayv1.ConsumeRoute](s, namespace, only)
	calls, callsErr := list[apiv1.ApiSubscription](s, namespace, only)
	subscribers, subscribersErr := list[pubsubv1.Subscriber](s, namespace, only)
	streams, streamsErr := list[eventv1.EventSubscription](s, namespace, only)
	if err := cmp.Or(routesErr, callsErr, subscribersErr, streamsErr); err != nil {
		return nil, err
	}
	// A subscription says what an Approval is about. Only the other record says that the grant is carried out.
	resources := map[common.ObjectRef]string{}
	for _, call := range calls {
		if at := call.Status.Approval; at != nil {
			resources[*at] = call.Spec.APIBasePath
		}
	}
	for _, stream := range streams {
		if at := stream.Status.Approval; at != nil {
			resources[*at] = stream.Spec.EventType
		}
	}
	held := map[common.ObjectRef]Grant{}
	hold := func(record object.Object, sort string, at common.ObjectRef, scopes []string) {
		caller, _ := object.OwnerOf(record)
		held[at] = Grant{
			Environment: caller.Environment(), Team: names.Team(caller.Namespace), Application: caller.Name, Type: sort, Resource: resources[at], Scopes: scopes,
			ProviderTeam: names.Team(at.Namespace), Since: record.GetCreationTimestamp().UTC(), Approval: at.Namespace + "/" + at.Name,
		}
	}
	for _, route := range routes {
		// Another installation keeps its own account of who calls it.
		if route.Spec.Organization == "" {
			hold(route, APIGrant, route.Spec.Approval, route.Spec.Scopes)
		}
	}
	for _, subscriber := range subscribers {
		var scopes []string
		for _, scope := range subscriber.Spec.AppliedScopes {
			scopes = append(scopes, scope.Name)
		}
		if expiry := subscriber.Spec.ExpiresAt; subscriber.Spec.Active && (expiry == nil || expiry.After(time.Now())) {
			hold(subscriber, EventGrant, subscriber.Spec.Approval, scopes)
		}
	}
	return slices.Collect(maps.Values(held)), nil
}

// grants joins both sides. Where the user sees both, a grant counts only if both have it.
func (l *ledger) grants(now time.Time) []Grant {
	held, suspended := map[string]Grant{}, map[string]bool{}
	for _, g := range l.held {
		held[g.Approval] = g
	}
	caseOf := func(a *approvalv1.Approval) string { return a.Namespace + "/" + a.Labels[approval.CaseLabel] }
	for _, a := range l.approvals {
		suspended[caseOf(a)] = suspended[caseOf(a)] || a.Spec.State == approvalv1.StateSuspended
	}
	var grants []Grant
	for _, a := range l.approvals {
		record, carriedOut := held[a.Namespace+"/"+a.Name]
		delete(held, a.Namespace+"/"+a.Name)
		if g, permits := GrantOf(a, now); permits && !suspended[caseOf(a)] && (carriedOut || !l.sees(a.Spec.Target.Namespace)) {
			if carriedOut {
				g.Scopes = record.Scopes // These include the provider's defaults.
			}
			grants = append(grants, g)
		}
	}
	for _, g := range held {
		if provider, _, _ := strings.Cut(g.Approval, "/"); !l.sees(provider) && g.Resource != "" {
			grants = append(grants, g)
		}
	}
	return grants
}

func (s *survey) withoutRevoked(grants []Grant) ([]Grant, error) {
	revoked, read := map[object.Ref]bool{}, map[string]bool{}
	for _, g := range grants {
		if read[g.Environment] {
			continue
		}
		read[g.Environment] = true
		all, err := list[roverv1.Revocation](s, g.Environment, nil)
		if apierrors.IsForbidden(err) {
			s.note("You may not read the Revocations of %s, so an application that is listed may be blocked.", g.Environment)
		} else if err != nil {
			return nil, err
		}
		for _, r := range all {
			revoked[revocation.Subject(r)] = revoked[revocation.Subject(r)] || r.Spec.Lifted == nil
		}
	}
	return slices.DeleteFunc(grants, func(g Grant) bool {
		blocked := revoked[object.Ref{Kind: "Rover", Namespace: names.Join(g.Environment, g.Team), Name: g.Application}]
		if blocked {
			s.note("%s in %s is revoked, and left out. Its grants count again once that is lifted.", g.Caller(), g.Environment)
		}
		return blocked
	}), nil
}

// GrantOf returns the access that an Approval gives at a time, if any. The suspension of another of the same
// team's Approvals for the resource takes that away too, and is the caller's to check.
func GrantOf(a *approvalv1.Approval, at time.Time) (Grant, bool) {
	spec := a.Spec
	if spec.Action != approval.Subscribe || spec.State != approvalv1.StateGranted || spec.InForce == nil || spec.Withdrawn ||
		spec.ExpiresAt != nil && !spec.ExpiresAt.After(at) {
		return Grant{}, false
	}
	g := Grant{
		Environment: names.Environment(a.Namespace), Team: spec.Requester.TeamName, Application: spec.Requester.Application,
		Type: EventGrant, Resource: spec.InForce.Terms.Resource, Scopes: spec.InForce.Terms.Scopes,
		ProviderTeam: spec.Decider.TeamName, ProviderApplication: spec.Decider.Application,
		Since: a.CreationTimestamp.UTC(), Strategy: string(approvalv1.StrategyAuto), Approval: a.Namespace + "/" + a.Name,
	}
	if strings.HasPrefix(g.Resource, "/") {
		g.Type = APIGrant
	}
	if spec.ExpiresAt != nil {
		g.ExpiresAt = spec.ExpiresAt.UTC()
	}
	for _, decision := range groundsOf(spec) {
		if !slices.Contains(g.DecidedBy, decision.By) {
			g.DecidedBy = append(g.DecidedBy, decision.By)
		}
		if decision.Action == approvalv1.ActionAllow {
			g.Strategy = string(map[bool]approvalv1.Strategy{false: approvalv1.StrategySimple, true: approvalv1.StrategyFourEyes}[len(g.DecidedBy) > 1])
		}
		g.Since, g.Unverified = decision.At.UTC(), g.Unverified || decision.Unverified
	}
	return g, true
}

// groundsOf returns the Allows that put the terms in force, and the Resume, if any, that has last brought them back.
func groundsOf(spec approvalv1.ApprovalSpec) []approvalv1.AcceptedDecision {
	eyes := map[approvalv1.Strategy]int{approvalv1.StrategySimple: 1, approvalv1.StrategyFourEyes: 2}[spec.Strategy]
	allows, resumed := map[int64][]approvalv1.AcceptedDecision{}, approvalv1.AcceptedDecision{}
	for _, decision := range spec.Decisions {
		switch decision.Action {
		case approvalv1.ActionAllow:
			allows[decision.Revision] = append(allows[decision.Revision], decision)
		case approvalv1.ActionDeny:
			delete(allows, decision.Revision)
		case approvalv1.ActionResume:
			resumed = decision
		}
	}
	grounds := allows[spec.InForce.Number]
	// Going back to the terms in force gives them a new number, and needs no new answer.
	for revision := spec.InForce.Number - 1; len(grounds) == 0 && eyes > 0 && revision > 0; revision-- {
		if len(allows[revision]) >= eyes {
			grounds = allows[revision]
		}
	}
	grounds = grounds[max(0, len(grounds)-max(eyes, 1)):]
	if resumed.Name != "" && (len(grounds) == 0 || resumed.At.After(grounds[len(grounds)-1].At.Time)) {
		grounds = append(grounds, resumed)
	}
	return grounds
}
