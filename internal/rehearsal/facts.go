package rehearsal

import (
	"cmp"
	"context"
	"encoding/json"
	"slices"
	"strconv"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	utilruntime "k8s.io/apimachinery/pkg/util/runtime"

	adminv1 "github.com/windlass-dev/windlass/api/admin/v1"
	apiv1 "github.com/windlass-dev/windlass/api/api/v1"
	approvalv1 "github.com/windlass-dev/windlass/api/approval/v1"
	"github.com/windlass-dev/windlass/api/common"
	deliveryv1 "github.com/windlass-dev/windlass/api/delivery/v1"
	gatewayv1 "github.com/windlass-dev/windlass/api/gateway/v1"
	identityv1 "github.com/windlass-dev/windlass/api/identity/v1"
	planv1 "github.com/windlass-dev/windlass/api/plan/v1"
	roverv1 "github.com/windlass-dev/windlass/api/rover/v1"
	"github.com/windlass-dev/windlass/internal/rules/api"
	"github.com/windlass-dev/windlass/internal/rules/approval"
	"github.com/windlass-dev/windlass/internal/rules/credentials"
	"github.com/windlass-dev/windlass/internal/rules/delivery"
	"github.com/windlass-dev/windlass/internal/rules/names"
	"github.com/windlass-dev/windlass/internal/rules/object"
	"github.com/windlass-dev/windlass/internal/rules/revocation"
	"github.com/windlass-dev/windlass/internal/scheme"
)

// fact is something that exists for an object, in the words of a plan.
type fact struct {
	// Effect lacks the action, and has the fact's value in To.
	planv1.Effect
	// fields say how it is set up. Their values are only compared, and never shown.
	fields map[string]json.RawMessage
	// shownBy are the objects of which reading any one would tell of it.
	shownBy []object.Ref
}

// picture is all that a plan tells of, at one moment.
type picture struct {
	facts map[string]fact
	// access holds, for each, the objects that would tell of it.
	access   map[planv1.Loss][]object.Ref
	notReady map[object.Ref]planv1.Verdict
	// paused are the Zones whose writes are held.
	paused refSet
}

// unknown is the value of a field that no pass has worked out, because its owner is paused. It differs from nothing.
var unknown = json.RawMessage("?")

func (p picture) note(effect planv1.Effect, fields map[string]json.RawMessage, owner object.Ref, alsoShownBy ...object.Ref) {
	effect.Owner = owner.String()
	p.facts[strings.Join([]string{string(effect.Type), effect.Owner, effect.Name, effect.Zone}, " ")] = fact{effect, fields, append(alsoShownBy, owner)}
}

// fieldsOf adds the top-level fields of a struct to others, which may be nil.
func fieldsOf[T any](spec T, others map[string]json.RawMessage) map[string]json.RawMessage {
	data, err := json.Marshal(spec)
	utilruntime.Must(cmp.Or(err, json.Unmarshal(data, &others)))
	return others
}

func ownerOf(record object.Object) object.Ref {
	owner, _ := object.OwnerOf(record)
	return owner
}

func find[T any, P object.Pointer[T]](r *Rehearsal, namespace, name string) P {
	found, _ := r.memory.objects[object.Ref{Kind: scheme.Kind(P(new(T))), Namespace: namespace, Name: name}].(P)
	return found
}

func (r *Rehearsal) picture(ctx context.Context, rollouts map[object.Ref]underWay) picture {
	p := picture{map[string]fact{}, map[planv1.Loss][]object.Ref{}, map[object.Ref]planv1.Verdict{}, r.pausedZones(ctx)}
	r = r.standing(p.paused)
	revoked := refSet{}
	for _, record := range All[roverv1.Revocation](r) {
		if record.Spec.Lifted == nil {
			revoked[revocation.Subject(record)] = true
		}
	}
	r.noteRoutes(p)
	r.noteGrants(p, r.noteClients(ctx, p, revoked))
	r.noteEvents(p, revoked)
	r.noteApprovals(p)
	r.noteReleases(p, rollouts)
	for ref, o := range r.memory.objects {
		reconciled, hasConditions := o.(object.Reconciled)
		if !hasConditions || !slices.ContainsFunc(r.passes, func(p pass) bool { return p.kind == ref.Kind }) {
			continue
		}
		if ready := readiness(reconciled); ready.Reason != "" && ready.Reason != string(common.ReasonProvisioned) {
			p.notReady[ref] = planv1.Verdict{Object: ref.String(), Reason: ready.Reason, Message: ready.Message}
		}
	}
	return p
}

// readiness returns an object's Ready condition, which is empty if it has none.
func readiness(o object.Reconciled) *metav1.Condition {
	return cmp.Or(meta.FindStatusCondition(o.CommonStatus().Conditions, common.Ready), &metav1.Condition{})
}

// basePath returns the path that a Route serves. A Route to another installation has only its name.
func (r *Rehearsal) basePath(route common.ObjectRef) string {
	if team, name, named := api.SplitRouteName(route.Name); named {
		if exposure := find[apiv1.ApiExposure](r, names.Join(names.Environment(route.Namespace), team), name); exposure != nil {
			return exposure.Spec.APIBasePath
		}
	}
	return route.Name
}

func (r *Rehearsal) noteRoutes(p picture) {
	for _, route := range All[gatewayv1.Route](r) {
		fields := fieldsOf(route.Spec, nil)
		if backend := route.Spec.Backend; backend != nil {
			delete(fields, "backend")
			fieldsOf(backend, fields)["credentials"] = r.authorization(backend.Authorization)
		}
		name := r.basePath(common.ObjectRef{Namespace: route.Namespace, Name: route.Name})
		p.note(planv1.Effect{Type: planv1.Route, Name: name, Zone: route.Labels[common.ZoneLabel]}, fields, ownerOf(route))
	}
	for _, zone := range All[adminv1.Zone](r) {
		for _, route := range api.ManagedRoutes(zone) {
			p.note(planv1.Effect{Type: planv1.Route, Name: route.Path, Zone: zone.Name}, fieldsOf(route, nil), refOf(zone))
		}
	}
}

// authorization returns the header that a record has the gateway send, so that a change of it shows.
func (r *Rehearsal) authorization(at *common.ObjectRef) []byte {
	if at == nil {
		return nil
	}
	if secret := find[corev1.Secret](r, at.Namespace, at.Name); secret != nil {
		return secret.Data[api.AuthorizationKey]
	}
	return unknown
}

// noteClients returns the owners whose clients can get a token that counts.
func (r *Rehearsal) noteClients(ctx context.Context, p picture, revoked refSet) refSet {
	working, consumers := refSet{}, map[object.Ref]*gatewayv1.Consumer{}
	for _, consumer := range All[gatewayv1.Consumer](r) {
		if consumer.Labels[common.ZoneLabel] == consumer.Spec.HomeZone {
			consumers[ownerOf(consumer)] = consumer
		}
	}
	for _, client := range All[identityv1.Client](r) {
		owner := ownerOf(client)
		namespace, _ := credentials.Holder(owner)
		fields := map[string]json.RawMessage{"secret": unknown, "revoked": strconv.AppendBool(nil, revoked[owner])}
		if r.hold(ctx, owner, client.Labels[common.ZoneLabel]) == nil {
			secret := find[corev1.Secret](r, namespace, client.Spec.SecretName)
			if secret == nil || !owner.Owns(secret) {
				continue
			}
			fields["secret"] = []byte(credentials.Read(secret).Current)
		}
		working[owner] = !revoked[owner]
		if consumer := consumers[owner]; consumer != nil {
			fields = fieldsOf(struct {
				IPRestrictions roverv1.IPRestrictions `json:"ipRestrictions"`
			}{consumer.Spec.IPRestrictions}, fields)
		}
		p.note(planv1.Effect{Type: planv1.Client, Name: client.Spec.ClientID, Zone: client.Labels[common.ZoneLabel]}, fields, owner)
	}
	return working
}

// noteGrants shows a grant to its provider too, who has its Approval.
func (r *Rehearsal) noteGrants(p picture, working refSet) {
	for _, grant := range All[gatewayv1.ConsumeRoute](r) {
		spec, owner := grant.Spec, ownerOf(grant)
		name, basis := r.basePath(spec.Route), object.Ref{Kind: approval.Kind, Namespace: spec.Approval.Namespace, Name: spec.Approval.Name}
		if find[gatewayv1.Route](r, spec.Route.Namespace, spec.Route.Name) == nil || r.forbidden(spec.Approval) {
			continue
		}
		fields := fieldsOf(spec, nil)
		fields["credentials"] = r.authorization(spec.Authorization)
		p.note(planv1.Effect{Type: planv1.Grant, Name: name, Zone: grant.Labels[common.ZoneLabel], To: strings.Join(spec.Scopes, " ")}, fields, owner, basis)
		if spec.Entry && working[owner] {
			p.access[planv1.Loss{Subscriber: owner.String(), Resource: name}] = []object.Ref{owner, basis}
		}
	}
}

func (r *Rehearsal) noteApprovals(p picture) {
	for _, a := range All[approvalv1.Approval](r) {
		// Those of stages are noted with the releases that wait for them.
		if owner := ownerOf(a); approval.Waiting(a) && owner.Kind != "Rollout" {
			p.note(planv1.Effect{
				Type: planv1.Approval, Name: a.Namespace + "/" + a.Name, Strategy: string(a.Spec.Strategy), To: a.Spec.Action + " " + approval.DescribeTerms(a.Spec.Requested.Terms),
			}, nil, owner, refOf(a))
		}
	}
}

// noteReleases shows a Target's release to whoever has bound it, too.
func (r *Rehearsal) noteReleases(p picture, rollouts map[object.Ref]underWay) {
	for _, record := range All[deliveryv1.RenderTask](r) {
		owner := ownerOf(record)
		target := find[deliveryv1.Target](r, owner.Namespace, owner.Name)
		if record.Spec.Type != deliveryv1.RenderBootstrap || target == nil {
			continue
		}
		for _, release := range record.Spec.Releases {
			namespace, name, _ := strings.Cut(release.Binding, "/")
			effect := planv1.Effect{Type: planv1.Release, Name: release.UniqueName, To: release.Version}
			rollout := rollouts[ownerOf(cmp.Or(find[deliveryv1.ReleaseBinding](r, namespace, name), &deliveryv1.ReleaseBinding{}))]
			if stage, toCome := rollout.stageOf(target, release.Revision); toCome {
				effect.Stage = stage.Name
				r.noteGate(p, rollout.rollout, stage, release)
			}
			p.note(effect, fieldsOf(struct {
				Revision  string `json:"revision"`
				Chart     string `json:"chart"`
				Overrides string `json:"userdata"`
			}{release.Revision, release.Tag, release.Overrides}, nil), owner, object.Ref{Kind: "ReleaseBinding", Namespace: namespace, Name: name})
		}
	}
}

func (r *Rehearsal) noteGate(p picture, rollout *deliveryv1.Rollout, stage deliveryv1.Stage, release deliveryv1.PublishedRelease) {
	if stage.Approval == "" || stage.Approval == approvalv1.StrategyAuto {
		return
	}
	var own approval.Case
	if a := find[approvalv1.Approval](r, rollout.Namespace, names.Join("rollout", rollout.Name, stage.Name)); a != nil && refOf(rollout).Owns(a) {
		own = append(own, a)
	}
	p.note(planv1.Effect{
		Type: planv1.Approval, Name: rollout.Namespace + "/" + delivery.GateName(rollout.Name, stage.Name, own), Strategy: string(stage.Approval), Stage: stage.Name,
		To: "roll out " + release.UniqueName + " " + release.Version + " (revision " + release.Revision + ")",
	}, nil, refOf(rollout))
}
