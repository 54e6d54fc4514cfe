package worker

import (
	"go.temporal.io/sdk/worker"

	"github.com/windlass-dev/windlass/activities/notify"
	"github.com/windlass-dev/windlass/workflows/notification"
)

var notificationDomain = domain{notification.Register, func(r worker.ActivityRegistry, d dependencies) {
	r.RegisterActivity(&notify.Activities{Store: d.store})
}}
