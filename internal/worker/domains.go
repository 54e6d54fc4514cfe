package worker

import (
	"net/http"
	"time"

	"go.temporal.io/sdk/client"
	"go.temporal.io/sdk/worker"
	"k8s.io/client-go/rest"

	"github.com/windlass-dev/windlass/activities/broker"
	"github.com/windlass-dev/windlass/activities/clusters"
	"github.com/windlass-dev/windlass/activities/helm"
	"github.com/windlass-dev/windlass/activities/keycloak"
	"github.com/windlass-dev/windlass/activities/kong"
	"github.com/windlass-dev/windlass/activities/kube"
	"github.com/windlass-dev/windlass/activities/registry"
	"github.com/windlass-dev/windlass/activities/upstream"
	"github.com/windlass-dev/windlass/activities/wakeup"
	"github.com/windlass-dev/windlass/internal/store"
	"github.com/windlass-dev/windlass/workflows/api"
	"github.com/windlass-dev/windlass/workflows/approval"
	"github.com/windlass-dev/windlass/workflows/organization"
)

// domain is the worker's half of a domain. Its task queue is named after it.
type domain struct {
	workflows  func(worker.WorkflowRegistry)
	activities func(worker.ActivityRegistry, dependencies)
}

// dependencies are what activities are made of.
type dependencies struct {
	store        *store.Store
	temporal     client.Client
	http         *http.Client
	installation string
	// tenants is for addresses that tenants give, and registries are reached through it.
	tenants    *http.Transport
	registries *registry.Connections
	// cluster is the worker's own connection, for Helm.
	cluster  *rest.Config
	code     *helm.InstanceSettings
	clusters *clusters.Settings
}

var domains = map[string]domain{
	"cluster":      clusterDomain,
	"code":         codeDomain,
	"config":       configDomain,
	"delivery":     deliveryDomain,
	"discovery":    discoveryDomain,
	"notification": notificationDomain,
	"organization": {organization.Register, func(r worker.ActivityRegistry, d dependencies) {
		r.RegisterActivity(&kube.Organization{Store: d.store})
		r.RegisterActivity(&keycloak.Activities{Store: d.store, HTTP: d.http, Installation: d.installation})
	}},
	"approval": {approval.Register, func(r worker.ActivityRegistry, d dependencies) {
		r.RegisterActivity(&kube.Approvals{Store: d.store})
	}},
	"api": {api.Register, func(r worker.ActivityRegistry, d dependencies) {
		r.RegisterActivity(&kube.API{Store: d.store})
		r.RegisterActivity(&kube.Events{Store: d.store, Installation: d.installation})
		r.RegisterActivity(&broker.Activities{Store: d.store})
		r.RegisterActivity(&kube.Credentials{Store: d.store, Now: time.Now})
		r.RegisterActivity(&kong.Activities{Store: d.store, HTTP: d.http, Installation: d.installation})
		r.RegisterActivity(&keycloak.Activities{Store: d.store, HTTP: d.http, Installation: d.installation})
		r.RegisterActivity(&upstream.Activities{Store: d.store, HTTP: d.http, Installation: d.installation})
		r.RegisterActivity(&wakeup.Activities{Temporal: d.temporal})
	}},
}

// RegisterWorkflows registers the workflows of every domain, for replaying histories.
func RegisterWorkflows(r worker.WorkflowRegistry) {
	for _, d := range domains {
		d.workflows(r)
	}
}
