package api

import (
	"cmp"
	"slices"
	"strings"

	apiv1 "github.com/windlass-dev/windlass/api/api/v1"
	approvalv1 "github.com/windlass-dev/windlass/api/approval/v1"
	"github.com/windlass-dev/windlass/api/common"
	organizationv1 "github.com/windlass-dev/windlass/api/organization/v1"
	roverv1 "github.com/windlass-dev/windlass/api/rover/v1"
	"github.com/windlass-dev/windlass/internal/rules/approval"
	"github.com/windlass-dev/windlass/internal/rules/names"
	"github.com/windlass-dev/windlass/internal/rules/object"
)

// petition is what a subscription, to an API or to a type of event, asks of a provider.
type petition struct {
	// name is that of the claim on resource, and noun what declares the scopes.
	name, resource, noun string
	scopes               []string
	// unknown returns, as text, those of some scopes that are not on offer.
	unknown func([]string) string

	provider               *organizationv1.Team
	namespace, application string
	policy                 apiv1.ExposureApproval
	standing               approval.Case
}

// approvalFor returns an exposure's policy as subscribers read it. The owner trusts itself.
func approvalFor(policy roverv1.ApprovalPolicy, owner string) apiv1.ExposureApproval {
	trusted := []string{owner}
	for _, team := range policy.TrustedTeams {
		trusted = append(trusted, strings.ToLower(names.Join(team.Group, team.Team)))
	}
	return apiv1.ExposureApproval{Strategy: cmp.Or(policy.Strategy, approvalv1.StrategySimple), TrustedTeams: sortedSet(trusted)}
}

// negotiate asks for a petition's terms. It returns those in force, which may be older, or nil, and the Approval if there is one.
func (p *roverPlanner) negotiate(asked petition) (terms *approvalv1.Terms, at *common.ObjectRef, verdict object.Verdict) {
	question := p.question(asked)
	standing := asked.standing.Find(question.Approval.Name)
	if missing := asked.unknown(question.Terms.Scopes); missing != "" {
		verdict = object.Blocked("the %s does not declare the scopes %s; remove them, or ask team %s to add them", asked.noun, missing, asked.provider.Name)
	} else {
		standing = asked.standing.Ask(question)
		p.plan.Claims = append(p.plan.Claims, standing)
		verdict = asked.standing.Judge(standing)
	}
	if standing != nil {
		at = &question.Approval
	}

	terms = asked.standing.Permits(standing)
	if terms == nil || terms.Resource != asked.resource || asked.unknown(terms.Scopes) != "" {
		return nil, at, verdict
	}
	return terms, at, verdict
}

func (p *roverPlanner) question(asked petition) approval.Question {
	strategy := asked.policy.Strategy
	if slices.Contains(asked.policy.TrustedTeams, p.Team.Name) {
		strategy = approvalv1.StrategyAuto
	}
	return approval.Question{
		Asker:    p.Ref,
		Approval: common.ObjectRef{Namespace: asked.namespace, Name: ApprovalName(p.Ref, asked.name)},
		CaseID:   approval.CaseID(p.Team.Name, asked.name),
		Action:   approval.Subscribe,
		Target: common.TypedObjectRef{
			APIVersion: roverv1.GroupVersion.String(), Kind: p.Ref.Kind,
			ObjectRef: common.ObjectRef{Namespace: p.Ref.Namespace, Name: p.Ref.Name},
		},
		Requester: approvalv1.Party{TeamName: p.Team.Name, TeamEmail: p.Team.Spec.Email, Application: p.Ref.Name},
		Decider:   approvalv1.Party{TeamName: asked.provider.Name, TeamEmail: asked.provider.Spec.Email, Application: asked.application},
		Strategy:  strategy,
		Terms:     approvalv1.Terms{Resource: asked.resource, Scopes: sortedSet(asked.scopes)},
	}
}

// withdrawIf takes the Approval of a subscription that has ended off its decider's list.
func (p *roverPlanner) withdrawIf(asked *approvalv1.Approval, ended bool) {
	if ended && asked.Spec.Action == approval.Subscribe && !asked.Spec.Withdrawn {
		p.plan.Claims = append(p.plan.Claims, approval.Withdraw(asked))
	}
}
