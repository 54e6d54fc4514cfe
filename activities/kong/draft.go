package kong

import (
	"crypto/hmac"
	"crypto/rand"
	"crypto/sha256"
	"encoding/hex"
	"sync"
	"time"

	corev1 "k8s.io/api/core/v1"

	"github.com/windlass-dev/windlass/activities/internal/records"
	"github.com/windlass-dev/windlass/api/common"
	gatewayv1 "github.com/windlass-dev/windlass/api/gateway/v1"
	"github.com/windlass-dev/windlass/internal/rules/api"
	"github.com/windlass-dev/windlass/internal/rules/object"
	"github.com/windlass-dev/windlass/internal/store"
)

// draft is a blueprint that can read the Secrets that records name. A Secret that is missing never fails
// it, since that would hold up revocations; what depends on the Secret is closed or left out instead.
type draft struct {
	blueprint
	site    api.Site
	view    *store.View
	secrets map[common.ObjectRef]*corev1.Secret
	// redisPassword may be called only if the Zone has a Redis.
	redisPassword func() (string, error)
}

func (g *gateway) draft(view *store.View) *draft {
	zone := g.site.Zone
	return &draft{
		blueprint: g.blueprint, site: g.site, view: view, secrets: map[common.ObjectRef]*corev1.Secret{},
		redisPassword: sync.OnceValues(func() (string, error) { return view.Reveal(zone.Namespace, zone.Spec.Redis.Password) }),
	}
}

// intent is what the records say that Kong should hold.
type intent struct {
	entities []entity
	// overtaken is true if a recorded grant was left out for lack of an Approval or a Route.
	overtaken bool
}

// intent reads the records of owner, which is a Rover or the Zone itself.
func (d *draft) intent(owner object.Ref, allowed func(*gatewayv1.ConsumeRoute) bool) (intent, error) {
	var wanted intent
	for _, record := range records.InZone[gatewayv1.Route](d.view, owner, d.zone) {
		entities, err := d.route(record)
		if err != nil {
			return wanted, err
		}
		wanted.entities = append(wanted.entities, entities...)
	}
	for _, record := range records.InZone[gatewayv1.Consumer](d.view, owner, d.zone) {
		wanted.entities = append(wanted.entities, d.consumer(d.trusted(record), d.tags(record))...)
	}
	for _, record := range records.InZone[gatewayv1.ConsumeRoute](d.view, owner, d.zone) {
		at := record.Spec.Route
		route := store.Get[gatewayv1.Route](d.view, at.Namespace, at.Name)
		if route == nil {
			route = store.Get[gatewayv1.Route](d.view.Live(), at.Namespace, at.Name)
		}
		if route != nil && allowed(record) {
			wanted.entities = append(wanted.entities, d.grant(record, route)...)
		} else {
			wanted.overtaken = true
		}
	}
	return wanted, nil
}

func (d *draft) secret(ref *common.ObjectRef, key string) []byte {
	if ref == nil {
		return nil
	}
	if _, read := d.secrets[*ref]; !read {
		d.secrets[*ref] = store.Get[corev1.Secret](d.view, ref.Namespace, ref.Name)
	}
	if secret := d.secrets[*ref]; secret != nil {
		return secret.Data[key]
	}
	return nil
}

// hopPassword is the same in all zones, and differs for each API.
func (d *draft) hopPassword(record *gatewayv1.Route) string {
	key := d.secret(record.Spec.HopKey, api.HopKeyKey)
	if len(key) == 0 {
		key = []byte(rand.Text()) // It shows as drift, and the next plan makes a new key.
	}
	mac := hmac.New(sha256.New, key)
	mac.Write([]byte(record.Name))
	return hex.EncodeToString(mac.Sum(nil)[:16])
}

// overdue returns the Rovers whose tokens for upstreams should have been replaced by now, as after the loss of Temporal's timers.
func (d *draft) overdue() []object.Ref {
	const grace = 10 * time.Second
	var owners []object.Ref
	for _, secret := range d.secrets {
		if secret == nil {
			continue
		}
		due, err := time.Parse(time.RFC3339, string(secret.Data[api.RefreshAtKey]))
		if owner, owned := object.OwnerOf(secret); err == nil && owned && time.Since(due) > grace {
			owners = append(owners, owner)
		}
	}
	return owners
}
