package worker

import (
	"go.temporal.io/sdk/worker"

	"github.com/windlass-dev/windlass/activities/kube"
	"github.com/windlass-dev/windlass/workflows/config"
)

var configDomain = domain{workflows: config.Register, activities: func(r worker.ActivityRegistry, d dependencies) {
	r.RegisterActivity(&kube.Config{Store: d.store})
}}
