package importer

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	adminv1 "github.com/windlass-dev/windlass/api/admin/v1"
	roverv1 "github.com/windlass-dev/windlass/api/rover/v1"
	"github.com/windlass-dev/windlass/internal/convert"
	"github.com/windlass-dev/windlass/internal/rules/api"
	"github.com/windlass-dev/windlass/internal/rules/credentials"
	"github.com/windlass-dev/windlass/internal/rules/names"
	"github.com/windlass-dev/windlass/internal/rules/object"
)

// subscription is one Rover's wish for one base path or type of event.
type subscription struct {
	rover    object.Ref
	resource string
}

func (s subscription) approvalName() string { return api.ApprovalName(s.rover, claimOf(s.resource)) }

// claimOf returns the name of the objects that stand for a base path or a type of event.
func claimOf(resource string) string {
	if api.IsBasePath(resource) {
		return names.API(resource)
	}
	return names.Event(resource)
}

// resourceOf returns the base path or the type of event in an entry of a Rover.
func resourceOf(entry map[string]any) string {
	return cmp.Or(text(entry, "api", "basePath"), text(entry, "event", "eventType"))
}

// findProviders works out who serves each resource. In Windlass the first to arrive would, so the others must stay behind.
func (v *move) findProviders(rovers []convert.Manifest) {
	active := map[subscription]bool{}
	for _, m := range slices.Concat(v.all("ApiExposure"), v.all("EventExposure")) {
		application, _, _ := strings.Cut(m.Object.GetName(), names.Separator)
		owner, fields := object.Ref{Kind: "Rover", Namespace: m.Object.GetNamespace(), Name: application}, m.Object.Object
		resource := cmp.Or(text(fields, "spec", "apiBasePath"), text(fields, "spec", "eventType"))
		active[subscription{owner, resource}], _, _ = unstructured.NestedBool(fields, "status", "active")
	}
	for _, m := range rovers {
		for _, entry := range entries(m.Object.Object, "spec", "exposures") {
			rover, resource := object.RefTo("Rover", m.Object), resourceOf(entry)
			if _, taken := v.providers[claimOf(resource)]; resource != "" && (!taken || active[subscription{rover, resource}]) {
				v.providers[claimOf(resource)] = rover
			}
		}
	}
}

func (v *move) rovers() error {
	rovers := v.all("Rover")
	v.findProviders(rovers)
	for _, m := range rovers {
		subject, ref := about(m), object.RefTo("Rover", m.Object)
		keys, err := v.keyring(m)
		if err != nil {
			v.lose(subject, "its client secret: %v", err)
			continue
		}
		v.trim(m)
		o := v.carry(m)
		if o == nil {
			continue
		}
		rover := typed[roverv1.Rover](o)
		if !slices.ContainsFunc(v.zones, func(zone *adminv1.Zone) bool { return zone.Name == rover.Spec.Zone }) {
			v.lose(subject, "its Zone %s does not move", rover.Spec.Zone)
			continue
		}
		_, apis := api.BasePaths(rover)
		_, events := api.EventTypes(rover)
		for _, resource := range slices.Concat(apis, events) {
			wish := subscription{ref, resource}
			v.subscriptions[wish.approvalName()] = wish
		}
		v.add(o, describeRover(rover))
		v.noteDefaultScopes(subject, rover)
		if keys.Current != "" {
			v.keepClient(subject, rover, keys)
		} else if needsClient(o) {
			v.change(subject, "the source has no secret for it, so Windlass generates one")
		}
	}
	if len(v.providers) > 0 {
		v.change("Upstreams", "they get the headers X-Consumer-Username and X-Scopes, and no token that the gateway signs; those that check one must change first")
	}
	return nil
}

func describeRover(rover *roverv1.Rover) string {
	return fmt.Sprintf("exposes %d, subscribes to %d", len(rover.Spec.Exposures), len(rover.Spec.Subscriptions))
}

// needsClient reports whether a Rover calls, listens or publishes.
func needsClient(rover *unstructured.Unstructured) bool {
	publishes := slices.ContainsFunc(entries(rover.Object, "spec", "exposures"), func(entry map[string]any) bool { return entry["event"] != nil })
	return publishes || len(entries(rover.Object, "spec", "subscriptions")) > 0
}

// trim takes out of a Rover what does not move.
func (v *move) trim(m convert.Manifest) {
	fields := m.Object.Object
	// The field held only the first secret. Here it would pin the secret, and so forbid rotating it.
	unstructured.RemoveNestedField(fields, "spec", "clientSecret")
	v.drop(m, fields, "Windlass connects to no authorization service", "spec", "permissions")
	for _, list := range []string{"exposures", "subscriptions"} {
		keepEntries(fields, func(entry map[string]any) bool {
			resource := resourceOf(entry)
			switch provider := v.providers[claimOf(resource)]; {
			case entry["agentic"] != nil:
				v.change(about(m), "%s is dropped from its %s: %s", text(entry, "agentic", "basePath"), list, noAgents)
			case list == "exposures" && resource != "" && provider != object.RefTo("Rover", m.Object):
				v.change(about(m), "%s is dropped from its exposures: Rover %s/%s serves it", resource, provider.Namespace, provider.Name)
			default:
				v.drop(m, entry, "stock Kong signs no token for the upstream of "+resource, "api", "security", "m2m", "claims")
				return true
			}
			return false
		}, "spec", list)
	}
}

// keyring returns the secrets that a Rover's client has now. Its Application knows them, as they may have been rotated.
func (v *move) keyring(rover convert.Manifest) (keys credentials.Keyring, err error) {
	var application struct {
		Spec struct {
			Secret, RotatedSecret string
			NeedsClient           bool
		}
		Status struct{ CurrentExpiresAt, RotatedExpiresAt time.Time }
	}
	if m, found := v.source.objects[object.RefTo("Application", rover.Object)]; found {
		if err := decodeInto(m, &application); err != nil {
			return keys, err
		}
	}
	spec, status, namespace := application.Spec, application.Status, rover.Object.GetNamespace()
	if !spec.NeedsClient && !needsClient(rover.Object) {
		return keys, nil
	}
	keys = credentials.Keyring{Source: credentials.Generated, ExpiresAt: status.CurrentExpiresAt}
	keys.Current, err = v.source.reveal(v.ctx, namespace, cmp.Or(spec.Secret, text(rover.Object.Object, "spec", "clientSecret")))
	if err == nil && status.RotatedExpiresAt.After(v.Now) {
		keys.PreviousExpiresAt = status.RotatedExpiresAt
		keys.Previous, err = v.source.reveal(v.ctx, namespace, spec.RotatedSecret)
	}
	return keys, cmp.Or(err, credentials.CheckSupplied(keys.Current, "the source"))
}

// keepClient plans the Secret in which Windlass finds the client's secrets, as if it had generated them.
func (v *move) keepClient(subject string, rover *roverv1.Rover, keys credentials.Keyring) {
	clientID, name := names.ClientID(rover.Namespace, rover.Name), names.Credentials(rover.Name)
	detail := "the secret of " + clientID
	if !keys.ExpiresAt.IsZero() {
		detail += " until " + day(keys.ExpiresAt)
	}
	if keys.Previous != "" {
		detail += ", and the one before until " + day(keys.PreviousExpiresAt)
	}
	if existing := stored[corev1.Secret](&v.planner, rover.Namespace, name); existing != nil && credentials.Read(existing).Current != keys.Current {
		v.change(subject, "its Secret %s exists with another secret than the source's, and stays", name)
	}
	v.add(untyped(keys.Secret(object.RefTo("Rover", rover).Derive(rover.Namespace, name), nil)), detail)

	failsOver := slices.ContainsFunc(rover.Spec.Subscriptions, func(entry roverv1.Subscription) bool { return entry.API != nil && entry.API.FailsOver() })
	for _, zone := range v.zones {
		if zone.Name == rover.Spec.Zone || failsOver {
			v.clients[zone.Name] = append(v.clients[zone.Name], clientID)
		}
	}
}
