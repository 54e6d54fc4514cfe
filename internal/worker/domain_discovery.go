package worker

import (
	"go.temporal.io/sdk/worker"

	"github.com/windlass-dev/windlass/activities/kube"
	"github.com/windlass-dev/windlass/activities/registry"
	"github.com/windlass-dev/windlass/workflows/discovery"
)

var discoveryDomain = domain{discovery.Register, func(r worker.ActivityRegistry, d dependencies) {
	r.RegisterActivity(&kube.Delivery{Store: d.store})
	r.RegisterActivity(&registry.Scanner{Store: d.store, Connections: d.registries, Temporal: d.temporal})
}}
