package worker

import (
	"context"
	"errors"
	"io/fs"
	"log/slog"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/promauto"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/manager"
	"sigs.k8s.io/controller-runtime/pkg/metrics"

	adminv1 "github.com/windlass-dev/windlass/api/admin/v1"
	approvalv1 "github.com/windlass-dev/windlass/api/approval/v1"
	deliveryv1 "github.com/windlass-dev/windlass/api/delivery/v1"
	gatewayv1 "github.com/windlass-dev/windlass/api/gateway/v1"
	pubsubv1 "github.com/windlass-dev/windlass/api/pubsub/v1"
	roverv1 "github.com/windlass-dev/windlass/api/rover/v1"
	"github.com/windlass-dev/windlass/internal/process"
	"github.com/windlass-dev/windlass/internal/trail"
)

const (
	// A pass compares every grant, so the rest after it is at least auditRest, and grows with its length.
	auditRest, maxAuditRest = time.Second, 10 * time.Second
	auditRestFactor         = 9
	// auditInterval is for what no watch tells: a grant's expiry, and the return of the log's store.
	auditInterval = time.Minute
	auditTimeout  = 5 * time.Minute
)

var (
	auditFailing = promauto.With(metrics.Registry).NewGauge(prometheus.GaugeOpts{
		Name: "windlass_audit_failing", Help: "1 while the audit log cannot be brought up to date.",
	})
	auditRecords = promauto.With(metrics.Registry).NewGauge(prometheus.GaugeOpts{
		Name: "windlass_audit_records", Help: "Records of the audit log that this worker has checked.",
	})
)

// addRecorder keeps the audit log. That is no workflow, so that it goes on while Temporal is down.
func addRecorder(mgr manager.Manager, location trail.Location) error {
	log, err := location.Open()
	if err != nil {
		return err
	}
	recorder := trail.NewRecorder(log, mgr.GetAPIReader(), uncopied{mgr.GetCache()})
	return mgr.Add(manager.RunnableFunc(func(ctx context.Context) error {
		changed, err := changesTo(ctx, mgr.GetCache(),
			&approvalv1.Approval{}, &gatewayv1.ConsumeRoute{}, &pubsubv1.Subscriber{}, &roverv1.Revocation{}, &deliveryv1.Rollout{}, &adminv1.RestoreMode{})
		for err == nil && ctx.Err() == nil {
			began := time.Now()
			upToDate := record(ctx, recorder)
			auditRecords.Set(float64(log.Head().ID))
			process.Sleep(ctx, min(max(auditRest, auditRestFactor*time.Since(began)), maxAuditRest))
			if upToDate {
				select {
				case <-changed:
				case <-time.After(auditInterval):
				case <-ctx.Done():
				}
			}
		}
		return err
	}))
}

// record makes one pass, and reports whether the log is up to date.
func record(ctx context.Context, recorder *trail.Recorder) bool {
	pass, cancel := context.WithTimeout(ctx, auditTimeout)
	defer cancel()
	switch err := recorder.Record(pass); {
	case err == nil:
		auditFailing.Set(0)
		return true
	case !errors.Is(err, fs.ErrExist) && ctx.Err() == nil:
		auditFailing.Set(1)
		slog.Error("cannot write the audit log; retrying", "error", err)
	}
	return false
}

// uncopied lists a cache's own objects, for a reader that changes none of them.
type uncopied struct{ client.Reader }

func (u uncopied) List(ctx context.Context, list client.ObjectList, options ...client.ListOption) error {
	return u.Reader.List(ctx, list, append(options, client.UnsafeDisableDeepCopy)...)
}
