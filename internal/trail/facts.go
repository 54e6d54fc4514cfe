package trail

import (
	"cmp"
	"maps"
	"strconv"
	"strings"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	approvalv1 "github.com/windlass-dev/windlass/api/approval/v1"
	deliveryv1 "github.com/windlass-dev/windlass/api/delivery/v1"
	roverv1 "github.com/windlass-dev/windlass/api/rover/v1"
	"github.com/windlass-dev/windlass/internal/audit"
	"github.com/windlass-dev/windlass/internal/insight"
	"github.com/windlass-dev/windlass/internal/rules/delivery"
)

// The types of record.
const (
	TypeCluster    = "cluster"
	TypeGrant      = "grant"
	TypeDecision   = "decision"
	TypeRevocation = "revocation"
	TypeRollout    = "rollout"
)

const (
	// ended is the action that closes a grant, a Revocation or a Rollout. The record's result says why.
	ended = "ended"
	// itself is the actor where no person is.
	itself = "windlass"
	// separator joins a list in one detail. A user's name may hold commas and spaces.
	separator = "\n"
)

// fact returns an event without its time, as the log would hold it.
func fact(sort, resource, action, actor string, details map[string]string) audit.Event {
	maps.DeleteFunc(details, func(_, value string) bool { return value == "" })
	return audit.Event{Type: sort, Resource: resource, Action: action, Actor: cmp.Or(actor, itself), Result: "success", Details: audit.Masked(details)}
}

func nameOf(o metav1.Object) string { return o.GetNamespace() + "/" + o.GetName() }

func formatTime(at time.Time) string {
	if at.IsZero() {
		return ""
	}
	return at.UTC().Format(time.RFC3339Nano)
}

// parseTime reads what formatTime wrote. The signature vouches for that.
func parseTime(text string) time.Time {
	at, _ := time.Parse(time.RFC3339Nano, text)
	return at
}

func split(text string) []string {
	if text == "" {
		return nil
	}
	return strings.Split(text, separator)
}

func flag(set bool) string {
	if set {
		return "true"
	}
	return ""
}

func grantFact(g insight.Grant) audit.Event {
	return fact(TypeGrant, g.Approval, "granted", strings.Join(g.DecidedBy, ", "), map[string]string{
		"environment": g.Environment, "team": g.Team, "application": g.Application, "type": g.Type, "resource": g.Resource,
		"scopes": strings.Join(g.Scopes, separator), "providerTeam": g.ProviderTeam, "providerApplication": g.ProviderApplication,
		"since": formatTime(g.Since), "expiresAt": formatTime(g.ExpiresAt), "strategy": g.Strategy,
		"decidedBy": strings.Join(g.DecidedBy, separator), "unverified": flag(g.Unverified),
	})
}

func grantOf(e audit.Event) insight.Grant {
	d := e.Details
	return insight.Grant{
		Environment: d["environment"], Team: d["team"], Application: d["application"], Type: d["type"], Resource: d["resource"],
		Scopes: split(d["scopes"]), ProviderTeam: d["providerTeam"], ProviderApplication: d["providerApplication"],
		Since: parseTime(d["since"]), ExpiresAt: parseTime(d["expiresAt"]), Strategy: d["strategy"],
		DecidedBy: split(d["decidedBy"]), Unverified: d["unverified"] != "", Approval: e.Resource,
	}
}

func decisionFact(a *approvalv1.Approval, d approvalv1.AcceptedDecision, comment string) audit.Event {
	return fact(TypeDecision, nameOf(a), string(d.Action), d.By, map[string]string{
		"decision": d.Name, "at": formatTime(d.At.Time), "revision": strconv.FormatInt(d.Revision, 10), "state": string(d.ResultingState),
		"unverified": flag(d.Unverified), "comment": comment, "about": a.Spec.Action, "resource": a.Spec.Requested.Terms.Resource,
		"team": a.Spec.Requester.TeamName, "application": a.Spec.Requester.Application,
	})
}

func decisionOf(e audit.Event) *approvalv1.Decision {
	namespace, approval, _ := strings.Cut(e.Resource, "/")
	return &approvalv1.Decision{
		ObjectMeta: metav1.ObjectMeta{Namespace: namespace, Name: e.Details["decision"]},
		Spec: approvalv1.DecisionSpec{
			Approval: approval, Action: approvalv1.Action(e.Action), By: e.Actor, Unverified: e.Details["unverified"] != "",
			At: metav1.NewMicroTime(parseTime(e.Details["at"])),
		},
	}
}

func revocationFact(r *roverv1.Revocation) audit.Event {
	spec := r.Spec
	details := map[string]string{"team": spec.Team, "application": spec.Application, "by": spec.By, "at": formatTime(spec.At.Time), "reason": spec.Reason}
	if spec.Lifted == nil {
		return fact(TypeRevocation, nameOf(r), "revoked", spec.By, details)
	}
	details["liftedAt"], details["liftReason"] = formatTime(spec.Lifted.At.Time), spec.Lifted.Reason
	return fact(TypeRevocation, nameOf(r), "lifted", spec.Lifted.By, details)
}

func revocationOf(e audit.Event) *roverv1.Revocation {
	d, r := e.Details, &roverv1.Revocation{}
	r.Namespace, r.Name, _ = strings.Cut(e.Resource, "/")
	r.Spec.Team, r.Spec.Application = d["team"], d["application"]
	r.Spec.Order = roverv1.Order{By: d["by"], At: metav1.NewMicroTime(parseTime(d["at"])), Reason: d["reason"]}
	if d["liftedAt"] != "" {
		r.Spec.Lifted = &roverv1.Order{By: e.Actor, At: metav1.NewMicroTime(parseTime(d["liftedAt"])), Reason: d["liftReason"]}
	}
	return r
}

func rolloutFact(r *deliveryv1.Rollout) audit.Event {
	progress := r.Spec.Progress
	var rejected []string
	for _, rejection := range r.Spec.Rejected {
		rejected = append(rejected, strings.TrimSuffix(rejection.Revision+": "+rejection.Reason, ": "))
	}
	details := map[string]string{"stage": progress.Stage, "paused": flag(r.Spec.Paused), "rejected": strings.Join(rejected, separator)}
	if stable := delivery.Stable(r); stable != nil {
		details["stable"], details["stableVersion"] = stable.ID, stable.Version
	}
	for _, revision := range progress.Revisions {
		if revision.ID == progress.Candidate {
			details["candidate"], details["candidateVersion"] = revision.ID, revision.Version
		}
	}
	return fact(TypeRollout, nameOf(r), cmp.Or(string(progress.Phase), "created"), "", details)
}
