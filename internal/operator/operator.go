// Package operator is the program that watches resources, admits them, and wakes their workflows.
// It calls nothing but Kubernetes and Temporal.
package operator

import (
	"context"
	"errors"
	"fmt"
	"net"
	"strconv"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/cache"
	"sigs.k8s.io/controller-runtime/pkg/healthz"
	"sigs.k8s.io/controller-runtime/pkg/manager"
	"sigs.k8s.io/controller-runtime/pkg/webhook"

	configv1 "github.com/windlass-dev/windlass/api/config/v1"
	roverv1 "github.com/windlass-dev/windlass/api/rover/v1"
	"github.com/windlass-dev/windlass/internal/process"
)

var domains = map[string]domain{
	"organization": organizationDomain,
	"approval":     approvalDomain,
	"api":          apiDomain,
	"cluster":      clusterDomain,
	"code":         codeDomain,
	"config":       configDomain,
	"delivery":     deliveryDomain,
	"discovery":    discoveryDomain,
	"notification": notificationDomain,
}

const nowhere = "0"

// Run runs the operator until ctx ends.
func Run(ctx context.Context, args []string) error {
	settings := process.NewSettings("windlass-operator")
	var (
		flags          = settings.Flags
		chooseDomains  = process.Domains(settings, domains)
		admissionOnly  = flags.Bool("admission-only", false, "serve admission, and leave waking workflows to other operators")
		webhookAddress = flags.String("webhook-address", "127.0.0.1:9443", "where to serve admission; 0 for nowhere")
		certDir        = flags.String("webhook-cert-dir", "/etc/windlass/webhook", "folder with tls.crt and tls.key")
		workerUser     = flags.String("worker-user", "system:serviceaccount:windlass-system:windlass-worker", "Kubernetes user of the worker, which stores signals as Decisions")
		serverUser     = flags.String("server-user", "system:serviceaccount:windlass-system:windlass-server", "Kubernetes user of the server, which makes Decisions for people in the portal")
		concurrency    = flags.Int("concurrent-runs", 8, "workflow runs to keep going at once; revocations have two more")
		driftInterval  = flags.Duration("drift-interval", 30*time.Second, "time between drift sweeps")
		leaderElect    = flags.Bool("leader-elect", false, "wake workflows only while holding a lease")
		leaseNamespace = flags.String("leader-elect-namespace", "windlass-system", "namespace of that lease")
		leaseDuration  = flags.Duration("leader-elect-lease-duration", 15*time.Second, "how long the others wait for a silent leader")
	)
	if err := settings.Parse(args); err != nil {
		return err
	}
	if *concurrency < 1 || *driftInterval < time.Second {
		return errors.New("--concurrent-runs must be at least 1, and --drift-interval at least 1s")
	}
	if *admissionOnly && (*leaderElect || *webhookAddress == nowhere) {
		return errors.New("--admission-only goes neither with --leader-elect nor with --webhook-address=0")
	}
	if *leaseDuration < 3*time.Second {
		return errors.New("--leader-elect-lease-duration must be at least 3s")
	}
	host, port, err := splitAddress(*webhookAddress)
	if err != nil && *webhookAddress != nowhere {
		return fmt.Errorf("--webhook-address: %w", err)
	}
	chosen, err := chooseDomains()
	if err != nil {
		return err
	}
	mgr, err := settings.Manager(manager.Options{
		WebhookServer:  webhook.NewServer(webhook.Options{Host: host, Port: port, CertDir: *certDir}),
		Cache:          cache.Options{DefaultTransform: slim},
		LeaderElection: *leaderElect, LeaderElectionNamespace: *leaseNamespace, LeaderElectionID: leaseName(chosen),
		LeaseDuration: leaseDuration, RenewDeadline: new(*leaseDuration * 2 / 3), RetryPeriod: new(*leaseDuration * 2 / 15),
		LeaderElectionReleaseOnCancel: true,
	})
	if err != nil {
		return err
	}
	ready := healthz.Ping
	if *webhookAddress != nowhere {
		consulted := cluster{cached: mgr.GetCache(), live: mgr.GetAPIReader(), rights: mgr.GetClient(), workerUser: *workerUser, serverUser: *serverUser}
		serveAdmission(mgr.GetWebhookServer(), chosen, consulted)
		servePlans(mgr.GetWebhookServer(), domains, consulted)
		ready = mgr.GetWebhookServer().StartedChecker()
	}
	if err := mgr.AddReadyzCheck("admission", ready); err != nil {
		return err
	}
	if *admissionOnly {
		return mgr.Start(ctx)
	}
	temporal, err := settings.Temporal()
	if err != nil {
		return err
	}
	defer temporal.Close()
	halfOfAll := (*concurrency + urgentDispatchers) / 2
	if err := mgr.Add(&waker{
		watcher:  newWatcher(mgr.GetCache(), chosen, newQueue(halfOfAll)),
		temporal: temporal, namespace: settings.TemporalNamespace(), concurrency: *concurrency, driftInterval: *driftInterval,
	}); err != nil {
		return err
	}
	return mgr.Start(ctx)
}

func splitAddress(address string) (string, int, error) {
	host, portText, err := net.SplitHostPort(address)
	if err != nil {
		return "", 0, err
	}
	port, err := strconv.Atoi(portText)
	return host, port, err
}

// slim keeps out of the cache what the operator never reads: documents, and the copy that kubectl
// keeps of each object, which for a Secret holds the data.
func slim(item any) (any, error) {
	if o, ok := item.(metav1.Object); ok {
		o.SetManagedFields(nil)
		delete(o.GetAnnotations(), corev1.LastAppliedConfigAnnotation)
	}
	if specification, ok := item.(*roverv1.ApiSpecification); ok {
		specification.Spec.Specification = ""
	}
	if bundle, ok := item.(*configv1.ConfigBundle); ok {
		bundle.Spec.Data, bundle.Spec.BinaryData = nil, nil
	}
	return item, nil
}
