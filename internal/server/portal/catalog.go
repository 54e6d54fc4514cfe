package portal

import (
	"bytes"
	"cmp"
	"encoding/json"
	"io"
	"slices"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/yaml"

	adminv1 "github.com/windlass-dev/windlass/api/admin/v1"
	apiv1 "github.com/windlass-dev/windlass/api/api/v1"
	approvalv1 "github.com/windlass-dev/windlass/api/approval/v1"
	"github.com/windlass-dev/windlass/api/common"
	eventv1 "github.com/windlass-dev/windlass/api/event/v1"
	organizationv1 "github.com/windlass-dev/windlass/api/organization/v1"
	roverv1 "github.com/windlass-dev/windlass/api/rover/v1"
	"github.com/windlass-dev/windlass/internal/rules/api"
	"github.com/windlass-dev/windlass/internal/rules/names"
	"github.com/windlass-dev/windlass/internal/rules/object"
	"github.com/windlass-dev/windlass/internal/rules/organization"
)

// offer is an entry of the catalog. To expose something is to publish these facts, and its specification, to those
// who may read the entry and whom its visibility admits. So they are read with the server's rights.
type offer struct {
	object.Ref
	Type, Resource, Version, Category, Team, Description string
	Specification                                        common.ObjectRef
	Scopes                                               []string
	// The rest is empty until a Rover exposes it.
	Zone          string
	Visibility    roverv1.Visibility
	Strategy      approvalv1.Strategy
	DefaultScopes []string
	// callFrom is a zone of the person's that the visibility admits.
	callFrom string
}

func (v *visit) apiOffer(a *apiv1.Api) offer {
	o := offer{
		Ref: object.RefTo("Api", a), Type: "API", Resource: a.Spec.BasePath, Version: a.Spec.Version, Category: a.Spec.Category,
		Team: a.Spec.Team, Specification: a.Spec.Specification, Scopes: a.Spec.OAuth2Scopes,
	}
	if e := get[apiv1.ApiExposure](v, v.unchecked.Cached, o.Specification.Namespace, a.Name); e != nil && a.Spec.Active {
		o.Zone, o.Visibility, o.Strategy, o.DefaultScopes = e.Spec.Zone, e.Spec.Visibility, e.Spec.Approval.Strategy, e.Spec.Scopes
	}
	return o
}

func (v *visit) eventOffer(t *eventv1.EventType) offer {
	o := offer{
		Ref: object.RefTo("EventType", t), Type: "Event", Resource: t.Spec.Type, Version: t.Spec.Version, Category: t.Spec.Category,
		Team: t.Spec.Team, Description: t.Spec.Description, Specification: t.Spec.Specification,
	}
	if e := get[eventv1.EventExposure](v, v.unchecked.Cached, o.Specification.Namespace, t.Name); e != nil {
		o.Zone, o.Visibility, o.Strategy = e.Spec.Zone, e.Spec.Visibility, e.Spec.Approval.Strategy
		for _, scope := range e.Spec.Scopes {
			o.Scopes = append(o.Scopes, scope.Name)
		}
	}
	return o
}

// shown keeps the offers that are the person's own, and those that an application of theirs could subscribe to.
func (v *visit) shown(offers ...offer) (kept []offer) {
	zones, seen := map[string][]*adminv1.Zone{}, map[client.ObjectKey]bool{}
	for _, rover := range list[roverv1.Rover](v, nil) {
		key := client.ObjectKey{Namespace: names.Environment(rover.Namespace), Name: rover.Spec.Zone}
		if seen[key] {
			continue
		}
		if seen[key] = true; isKey(key) {
			if zone := get[adminv1.Zone](v, v.unchecked.Cached, key.Namespace, key.Name); zone != nil {
				zones[key.Namespace] = append(zones[key.Namespace], zone)
			}
		}
	}
	for _, o := range offers {
		var admitted bool
		o.callFrom, admitted = api.ZoneToCallFrom(zones[o.Namespace], o.Visibility, o.Zone)
		if admitted && o.Zone != "" || v.mayList(&roverv1.Rover{}, o.Specification.Namespace) {
			kept = append(kept, o)
		}
	}
	return kept
}

func (v *visit) offers() (all []offer) {
	for _, a := range list[apiv1.Api](v, nil) {
		all = append(all, v.apiOffer(a))
	}
	for _, t := range list[eventv1.EventType](v, nil) {
		all = append(all, v.eventOffer(t))
	}
	return v.shown(all...)
}

func (v *visit) catalog() error {
	return v.show("catalog", "Catalog", paged(v, slices.DeleteFunc(v.offers(), func(o offer) bool {
		return !v.matches(o.Type, o.Resource, o.Category, o.Team, o.Description)
	})))
}

type offerPage struct {
	offer
	Outline  outline
	Document string
	Snippet  string
	Contact  string
}

// readOffer reads the catalog's entry that the path names. One that the visibility leaves out does not exist.
func readOffer[T any, P object.Pointer[T]](v *visit, describe func(P) offer) (P, offerPage, error) {
	key, err := v.named()
	entry := P(new(T))
	if err == nil {
		err = v.cached.Get(v.ctx, key, entry)
	}
	if err != nil {
		return nil, offerPage{}, err
	}
	wide := v.everywhere()
	kept := wide.shown(describe(entry))
	if err := cmp.Or(wide.failure, v.failure); err != nil || len(kept) == 0 {
		return nil, offerPage{}, cmp.Or(err, error(errNoObject))
	}
	return entry, offerPage{offer: kept[0]}, nil
}

func (v *visit) api() error {
	_, shown, err := readOffer(v, v.apiOffer)
	if err != nil {
		return err
	}
	if stored := get[roverv1.ApiSpecification](v, v.unchecked.Live, shown.Specification.Namespace, shown.Specification.Name); stored != nil {
		shown.Document, shown.Outline = stored.Spec.Specification, outlineOf(stored.Spec.Specification)
		shown.Description = shown.Outline.Description
	}
	subscription := &roverv1.APISubscription{BasePath: shown.Resource}
	if len(shown.DefaultScopes) > 0 {
		subscription.Security = &roverv1.SubscriptionSecurity{M2M: &roverv1.SubscriptionM2M{Scopes: shown.DefaultScopes}}
	}
	return v.showOffer(shown, roverv1.Subscription{API: subscription})
}

// unescapeMarkup undoes what turning YAML into JSON does to three characters. An escaped backslash starts no escape.
var unescapeMarkup = strings.NewReplacer(`\\`, `\\`, `\u003c`, "<", `\u003e`, ">", `\u0026`, "&")

func (v *visit) eventType() error {
	entry, shown, err := readOffer(v, v.eventOffer)
	if err != nil {
		return err
	}
	// Indenting deep nesting multiplies its size.
	const maxIndented = 8 << 10
	var indented bytes.Buffer
	shown.Document = unescapeMarkup.Replace(entry.Spec.JSONSchema)
	if len(shown.Document) <= maxIndented && json.Indent(&indented, []byte(shown.Document), "", "  ") == nil {
		shown.Document = indented.String()
	}
	return v.showOffer(shown, roverv1.Subscription{Event: &roverv1.EventSubscription{
		EventType: shown.Resource,
		Delivery:  roverv1.EventDelivery{Type: roverv1.DeliveryServerSentEvent, Payload: roverv1.PayloadData},
	}})
}

func (v *visit) showOffer(shown offerPage, subscription roverv1.Subscription) error {
	if v.query.Has("download") && v.failure == nil {
		extension := ".yaml"
		if strings.HasPrefix(strings.TrimSpace(shown.Document), "{") {
			extension = ".json"
		}
		v.download(shown.Name+extension, "text/plain")
		_, _ = io.WriteString(v.w, shown.Document) // An error means that the browser has gone.
		return nil
	}
	if team := get[organizationv1.Team](v, v.cached, shown.Namespace, shown.Team); team != nil {
		shown.Contact = team.Spec.Email
	}
	snippet, err := yaml.Marshal(roverv1.Rover{
		TypeMeta:   metav1.TypeMeta{APIVersion: roverv1.GroupVersion.String(), Kind: "Rover"},
		ObjectMeta: metav1.ObjectMeta{Namespace: v.homeIn(shown.Namespace), Name: "my-application"},
		Spec:       roverv1.RoverSpec{Zone: shown.callFrom, Subscriptions: []roverv1.Subscription{subscription}},
	})
	if err != nil {
		return err
	}
	shown.Snippet = string(snippet)
	return v.showWithin("Catalog", "offer", shown.Resource, shown)
}

// homeIn returns the namespace of the person's team, if they have exactly one in an environment.
func (v *visit) homeIn(environment string) string {
	own := slices.DeleteFunc(list(v, func(team *organizationv1.Team) bool { return team.Namespace == environment }), func(team *organizationv1.Team) bool {
		return !v.mayList(&roverv1.Rover{}, organization.Namespace(team))
	})
	if len(own) != 1 {
		return ""
	}
	return organization.Namespace(own[0])
}
