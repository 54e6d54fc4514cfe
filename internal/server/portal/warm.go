package portal

import (
	"context"
	"log/slog"

	"sigs.k8s.io/controller-runtime/pkg/cache"

	"github.com/windlass-dev/windlass/internal/scheme"
)

// watched are the kinds that pages read from the cache.
var watched = []string{
	"Environment", "Zone", "Group", "Team", "Approval", "Revocation",
	"Rover", "ApiSpecification", "Api", "ApiExposure", "ApiSubscription", "ConsumeRoute",
	"EventConfig", "EventSpecification", "EventType", "EventExposure", "EventSubscription", "Subscriber",
	"Target", "Release", "Profile", "Registry", "Rollout",
	"Cluster", "CodeInstance", "ConfigBundle",
}

// Warm starts the watches side by side, which the first page would otherwise wait for one after the other.
// It does not wait for them, and a page tries again to start one that failed.
func Warm(ctx context.Context, informers cache.Informers) {
	for _, kind := range watched {
		o, err := scheme.New(kind)
		if err == nil {
			_, err = informers.GetInformer(ctx, o, cache.BlockUntilSynced(false))
		}
		if err != nil {
			slog.Warn("cannot start a watch for the portal", "kind", kind, "error", err)
		}
	}
	pages()
}
