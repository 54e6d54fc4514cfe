package worker

import (
	"go.temporal.io/sdk/worker"

	"github.com/windlass-dev/windlass/activities/flux"
	"github.com/windlass-dev/windlass/activities/kube"
	"github.com/windlass-dev/windlass/activities/registry"
	"github.com/windlass-dev/windlass/workflows/delivery"
)

var deliveryDomain = domain{delivery.Register, func(r worker.ActivityRegistry, d dependencies) {
	r.RegisterActivity(&kube.Delivery{Store: d.store})
	r.RegisterActivity(&registry.Activities{Store: d.store, Connections: d.registries})
	r.RegisterActivity(&flux.Activities{Store: d.store, Transport: d.tenants})
}}
