// Package apiserver is the program that serves the delivery group from an etcd of its own, behind the host's
// aggregation layer. It is Kubernetes' own server for custom resources, given the CRDs that the host would have
// had. Authentication, authorization and admission stay the host's.
package apiserver

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"net/netip"
	"path/filepath"
	"slices"
	"time"

	"github.com/spf13/pflag"
	admissionregistrationv1 "k8s.io/api/admissionregistration/v1"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	extensions "k8s.io/apiextensions-apiserver/pkg/apiserver"
	"k8s.io/apiextensions-apiserver/pkg/cmd/server/options"
	generatedopenapi "k8s.io/apiextensions-apiserver/pkg/generated/openapi"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	mutatingpolicy "k8s.io/apiserver/pkg/admission/plugin/policy/mutating"
	openapinamer "k8s.io/apiserver/pkg/endpoints/openapi"
	genericserver "k8s.io/apiserver/pkg/server"
	"k8s.io/client-go/discovery"
	"k8s.io/client-go/tools/clientcmd"

	"github.com/windlass-dev/windlass/internal/process"
)

const watchGrace = time.Second

type settings struct {
	kubeconfig, address, certDir string
	dataDir, etcdCertDir         string
	etcdServers                  []string
}

// Run serves until ctx ends.
func Run(ctx context.Context, args []string) error {
	var s settings
	flags := pflag.NewFlagSet("windlass-apiserver", pflag.ExitOnError)
	flags.StringVar(&s.kubeconfig, "kubeconfig", "", "kubeconfig file of the host (default: the pod's service account)")
	flags.StringVar(&s.address, "address", "127.0.0.1:8443", "where to serve the API, probes and metrics")
	flags.StringVar(&s.certDir, "cert-dir", "/etc/windlass/webhook", "folder with tls.crt and tls.key")
	flags.StringVar(&s.dataDir, "data-dir", "", "folder for a built-in etcd")
	flags.StringSliceVar(&s.etcdServers, "etcd-servers", nil, "URLs of your own etcd, instead of --data-dir")
	flags.StringVar(&s.etcdCertDir, "etcd-cert-dir", "", "folder with ca.crt, tls.crt and tls.key for that etcd")
	if err := process.Parse(flags, args); err != nil {
		return err
	}
	if (s.dataDir == "") == (len(s.etcdServers) == 0) || s.dataDir != "" && s.etcdCertDir != "" {
		return errors.New("give either --data-dir, or --etcd-servers and perhaps --etcd-cert-dir")
	}
	if s.dataDir != "" {
		socket, stop, err := startEtcd(ctx, s.dataDir)
		if err != nil {
			return fmt.Errorf("starting etcd in %s: %w", s.dataDir, err)
		}
		defer stop()
		s.etcdServers = []string{socket}
	}
	config, err := s.config()
	if err != nil {
		return err
	}
	server, err := config.Complete().New(genericserver.NewEmptyDelegate())
	if err != nil {
		return err
	}
	server.GenericAPIServer.AddPostStartHookOrDie("install-definitions", installDefinitions)
	prepared := server.GenericAPIServer.PrepareRun()
	// The host would otherwise show this server's description of CRDs in place of its own.
	server.GenericAPIServer.OpenAPIV3VersionedService.DeleteGroupVersion("apis/" + apiextensionsv1.SchemeGroupVersion.String())
	return prepared.RunWithContext(ctx)
}

func (s settings) config() (*extensions.Config, error) {
	address, err := netip.ParseAddrPort(s.address)
	if err != nil {
		return nil, fmt.Errorf("--address must be an IP address and a port: %w", err)
	}
	all := options.NewCustomResourceDefinitionsServerOptions(io.Discard, io.Discard)
	// Without a grace period, stopping waits a minute for the host's watches.
	all.ServerRunOptions.ShutdownWatchTerminationGracePeriod = watchGrace
	o := all.RecommendedOptions
	o.SecureServing.BindAddress, o.SecureServing.BindPort = net.IP(address.Addr().AsSlice()), int(address.Port())
	o.SecureServing.ServerCert.CertKey.CertFile, o.SecureServing.ServerCert.CertKey.KeyFile = filepath.Join(s.certDir, "tls.crt"), filepath.Join(s.certDir, "tls.key")
	o.CoreAPI.CoreAPIKubeconfigPath, o.Authentication.RemoteKubeConfigFile, o.Authorization.RemoteKubeConfigFile = s.kubeconfig, s.kubeconfig, s.kubeconfig
	// The host has queued each request fairly before it gets here.
	o.Features.EnablePriorityAndFairness, o.Features.EnableProfiling = false, false
	o.Etcd.StorageConfig.Prefix = "/windlass"
	transport := &o.Etcd.StorageConfig.Transport
	if transport.ServerList = s.etcdServers; s.etcdCertDir != "" {
		transport.TrustedCAFile = filepath.Join(s.etcdCertDir, "ca.crt")
		transport.CertFile, transport.KeyFile = filepath.Join(s.etcdCertDir, "tls.crt"), filepath.Join(s.etcdCertDir, "tls.key")
	}
	if has, err := s.hostHasMutatingPolicies(); err != nil {
		return nil, fmt.Errorf("asking the host what it serves: %w", err)
	} else if !has {
		o.Admission.DisablePlugins = []string{mutatingpolicy.PluginName}
	}
	if err := errors.Join(all.Complete(), all.Validate()); err != nil {
		return nil, err
	}
	config, err := all.Config()
	if err != nil {
		return nil, err
	}
	// CRDs' schemas are published only by a server that has version 2 of OpenAPI too.
	config.GenericConfig.OpenAPIConfig = genericserver.DefaultOpenAPIConfig(generatedopenapi.GetOpenAPIDefinitions, openapinamer.NewDefinitionNamer(extensions.Scheme))
	config.GenericConfig.OpenAPIConfig.IgnorePrefixes = append(config.GenericConfig.OpenAPIConfig.IgnorePrefixes, "/apis/"+apiextensionsv1.GroupName)
	config.GenericConfig.Authorization.Authorizer = keepDefinitionsPrivate(config.GenericConfig.Authorization.Authorizer)
	return config, nil
}

// hostHasMutatingPolicies is false for an older host, for whose policies admission would wait for ever.
func (s settings) hostHasMutatingPolicies() (bool, error) {
	config, err := clientcmd.BuildConfigFromFlags("", s.kubeconfig)
	if err != nil {
		return false, err
	}
	host, err := discovery.NewDiscoveryClientForConfig(config)
	if err != nil {
		return false, err
	}
	served, err := host.ServerResourcesForGroupVersion(admissionregistrationv1.SchemeGroupVersion.String())
	return err == nil && slices.ContainsFunc(served.APIResources, func(r metav1.APIResource) bool { return r.Kind == mutatingpolicy.PluginName }), err
}
