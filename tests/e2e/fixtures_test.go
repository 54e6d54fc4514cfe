package e2e

import (
	"context"
	"errors"
	"time"

	"k8s.io/apimachinery/pkg/util/wait"

	"github.com/windlass-dev/windlass/internal/trail"
	"github.com/windlass-dev/windlass/tests/compat"
)

const compatDir, historiesDir = "../compat", "../replay/histories"

// sampleStorage looks at what the tests store, until the function that it returns adds that to the fixtures.
func sampleStorage(ctx context.Context) (record func() error) {
	const interval = 2 * time.Second
	samples, stopped := compat.Samples{}, make(chan struct{})
	sampling, stop := context.WithCancel(ctx)
	go func() {
		defer close(stopped)
		// Some tests take the API server away. The tests of the fixtures notice a kind that was missed.
		wait.UntilWithContext(sampling, func(ctx context.Context) { _ = samples.Collect(ctx, kube) }, interval)
	}()
	return func() error {
		stop()
		<-stopped
		return errors.Join(samples.Record(compatDir), compat.RecordAudit(ctx, compatDir, trail.Location{Log: stack.AuditLog(), KeyFile: stack.AuditKeyFile()}))
	}
}
