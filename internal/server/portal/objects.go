package portal

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"k8s.io/apimachinery/pkg/api/meta"
	"sigs.k8s.io/controller-runtime/pkg/client"

	adminv1 "github.com/windlass-dev/windlass/api/admin/v1"
	approvalv1 "github.com/windlass-dev/windlass/api/approval/v1"
	clusterv1 "github.com/windlass-dev/windlass/api/cluster/v1"
	codev1 "github.com/windlass-dev/windlass/api/code/v1"
	"github.com/windlass-dev/windlass/api/common"
	configv1 "github.com/windlass-dev/windlass/api/config/v1"
	deliveryv1 "github.com/windlass-dev/windlass/api/delivery/v1"
	roverv1 "github.com/windlass-dev/windlass/api/rover/v1"
	"github.com/windlass-dev/windlass/internal/insight"
	"github.com/windlass-dev/windlass/internal/rules/delivery"
	"github.com/windlass-dev/windlass/internal/rules/names"
	"github.com/windlass-dev/windlass/internal/rules/object"
	"github.com/windlass-dev/windlass/internal/scheme"
)

// standing is an object's line in a list.
type standing struct {
	object.Ref
	State   insight.State
	Message string
	Since   time.Time
}

func standingOf(o object.Reconciled) standing {
	s := standing{Ref: object.RefTo(scheme.Kind(o), o), State: insight.Working}
	if ready := object.Reported(s.Kind, o, o.CommonStatus().Conditions); ready != nil {
		s.State, s.Message, s.Since = insight.StateOf(common.Reason(ready.Reason)), ready.Message, ready.LastTransitionTime.Time
	}
	// A Target is Ready once its charts are published, whatever its cluster makes of them.
	if target, isTarget := o.(*deliveryv1.Target); isTarget && s.State == insight.Ready {
		if delivery.Unreachable(target) {
			silence := meta.FindStatusCondition(target.Status.Conditions, deliveryv1.Deployed)
			s.State, s.Message, s.Since = insight.Failing, silence.Message, silence.LastTransitionTime.Time
		} else if i := slices.IndexFunc(target.Status.Releases, func(r deliveryv1.TargetRelease) bool { return r.Health == deliveryv1.Failed }); i >= 0 {
			failed := target.Status.Releases[i]
			s.State, s.Since = insight.Failing, time.Time{}
			s.Message = strings.TrimSuffix(fmt.Sprintf("%s %s has failed on its cluster: %s", failed.UniqueName, failed.Version, failed.Message), ": ")
		}
	}
	if object.Deleting(o) {
		s.State = insight.Deleting
	}
	return s
}

// row is an object with how it stands.
type row[P any] struct {
	standing
	Object P
}

type reconciled[T any] interface {
	*T
	object.Reconciled
}

// rows returns the objects of a kind that match the search. more, which may be nil, gives further texts to search in.
func rows[T any, P reconciled[T]](v *visit, more func(P) []string) (found []row[P]) {
	for _, o := range list[T, P](v, nil) {
		s := standingOf(o)
		texts := []string{s.Namespace, s.Name, string(s.State)}
		if more != nil && len(v.words) > 0 {
			texts = append(texts, more(o)...)
		}
		if v.matches(texts...) {
			found = append(found, row[P]{s, o})
		}
	}
	return found
}

func (v *visit) applications() error {
	found := rows(v, func(rover *roverv1.Rover) []string {
		texts := []string{rover.Spec.Zone}
		for _, entry := range entriesOf(rover) {
			texts = append(texts, entry.Resource)
		}
		return texts
	})
	troubleFirst(found)
	return v.show("applications", "Applications", paged(v, found))
}

func troubleFirst[P any](found []row[P]) {
	rank := map[string]int{"bad": -3, "wait": -2, "busy": -1}
	slices.SortStableFunc(found, func(a, b row[P]) int { return rank[tone(a.State)] - rank[tone(b.State)] })
}

func (v *visit) infrastructure() error {
	return v.show("infrastructure", "Infrastructure", struct {
		Clusters  []row[*clusterv1.Cluster]
		Instances []row[*codev1.CodeInstance]
		Zones     []row[*adminv1.Zone]
		Bundles   page[row[*configv1.ConfigBundle]]
	}{rows[clusterv1.Cluster](v, nil), rows[codev1.CodeInstance](v, nil), rows[adminv1.Zone](v, nil), paged(v, rows[configv1.ConfigBundle](v, nil))})
}

// entry is one thing that an application offers or uses.
type entry struct {
	Role, Resource string
	// Catalog is its page there.
	Catalog      object.Ref
	State        insight.State
	Message, URL string
}

func entriesOf(rover *roverv1.Rover) (entries []entry) {
	environment := names.Environment(rover.Namespace)
	apis := func(role string, statuses []roverv1.EntryStatus) {
		for _, s := range statuses {
			entries = append(entries, entry{role, s.BasePath, refTo("Api", environment, names.API(s.BasePath)), insight.StateOf(s.Reason), s.Message, s.URL})
		}
	}
	events := func(role string, statuses []roverv1.EventStatus) {
		for _, s := range statuses {
			entries = append(entries, entry{role, s.EventType, refTo("EventType", environment, names.Event(s.EventType)), insight.StateOf(s.Reason), s.Message, s.URL})
		}
	}
	apis("Exposes", rover.Status.APIExposures)
	events("Publishes", rover.Status.EventExposures)
	apis("Calls", rover.Status.APISubscriptions)
	events("Receives", rover.Status.EventSubscriptions)
	return entries
}

// linkedEntries keeps only the links that lead somewhere.
func (v *visit) linkedEntries(rover *roverv1.Rover) []entry {
	wide, inCatalog := v.everywhere(), map[object.Ref]bool{}
	wide.environment = names.Environment(rover.Namespace)
	for _, offered := range wide.offers() {
		inCatalog[offered.Ref] = true
	}
	v.succeeded(wide.failure)
	entries := entriesOf(rover)
	for i := range entries {
		if !inCatalog[entries[i].Catalog] {
			entries[i].Catalog = object.Ref{}
		}
	}
	return entries
}

// objectPage shows any of Windlass's kinds. It shows no spec as a whole, which may hold a literal secret.
type objectPage struct {
	object.Ref
	Object  object.Object
	Why     *insight.Explanation
	History *insight.Timeline
	// Entries are set for a Rover, Request for an Approval, and Rollout for a Rollout.
	Entries []entry
	Request *request
	Rollout *rollout
	Outcome *outcome
}

var sectionOf = map[string]string{
	"Rover": "Applications", "ApiSpecification": "Catalog", "EventSpecification": "Catalog", "Approval": "Approvals", "Revocation": "Access",
	"Target": "Fleet", "Release": "Fleet", "Profile": "Fleet", "Rollout": "Fleet",
	"Cluster": "Infrastructure", "CodeInstance": "Infrastructure", "Zone": "Infrastructure", "ConfigBundle": "Infrastructure",
}

func (v *visit) object() error {
	key, err := v.named()
	o, unknown := scheme.New(v.r.PathValue("kind"))
	if err != nil || unknown != nil || scheme.Kind(o) == "Event" {
		return errNoPage
	}
	if err := v.fresh.Get(v.ctx, key, o); err != nil {
		return err
	}
	shown, inspector := objectPage{Ref: object.RefTo(scheme.Kind(o), o), Object: o, Outcome: v.outcome()}, v.inspector(v.fresh)
	if shown.Why, err = inspector.Why(v.ctx, shown.Ref); err != nil {
		return err
	}
	if shown.History, err = inspector.History(v.ctx, shown.Ref); err != nil {
		return err
	}
	v.unlink(shown.Why.Tree, shown.Ref)
	// Most of a timeline is wake-ups, which only somebody who debugs wants to see.
	shown.History.Entries = slices.DeleteFunc(shown.History.Entries, func(e insight.Entry) bool { return strings.HasPrefix(e.Message, "was woken") })
	slices.Reverse(shown.History.Entries)
	switch o := o.(type) {
	case *roverv1.Rover:
		shown.Entries = v.linkedEntries(o)
	case *approvalv1.Approval:
		shown.Request = new(v.requestOf(o))
	case *deliveryv1.Rollout:
		shown.Rollout = new(v.rolloutOf(o))
	}
	return v.showWithin(sectionOf[shown.Kind], "object", shown.Name, shown)
}

// unlink takes the object from each node whose page is this one, or one that the person could not open.
func (v *visit) unlink(n *insight.Node, here object.Ref) {
	o, err := scheme.New(n.Object.Kind)
	if err != nil || n.Object == here || n.State == insight.Missing ||
		!v.succeeded(v.require(v.ctx, "get", o, client.ObjectKey{Namespace: n.Object.Namespace, Name: n.Object.Name})) {
		n.Object = object.Ref{}
	}
	for _, cause := range n.Causes {
		v.unlink(cause, here)
	}
}
