package cli

import (
	"errors"
	"fmt"
	"os"
	"time"

	"github.com/go-logr/logr"
	"github.com/spf13/pflag"
	"k8s.io/client-go/rest"
	"k8s.io/client-go/tools/clientcmd"
	"k8s.io/client-go/transport"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/log"

	"github.com/windlass-dev/windlass/internal/apply"
	"github.com/windlass-dev/windlass/internal/scheme"
)

// pollInterval is the time between two looks at an object that is awaited.
const pollInterval = 200 * time.Millisecond

// cluster holds kubectl's flags for reaching a cluster.
type cluster struct {
	kubeconfig string
	overrides  clientcmd.ConfigOverrides
	// asRoverctl gives -n and -o the meanings that they have in roverctl.
	asRoverctl bool
	// wrap and warn, if set, see each request and each warning.
	wrap transport.WrapperFunc
	warn apply.WarningHandler
}

var errNoCluster = errors.New(`no cluster is configured; set KUBECONFIG, or for the local stack run: eval "$(windlass dev env)"`)

// named reports whether a flag chooses a cluster or a user.
func (c *cluster) named() bool {
	return c.kubeconfig != "" || c.overrides.CurrentContext != "" || c.overrides.AuthInfo.Impersonate != "" || len(c.overrides.AuthInfo.ImpersonateGroups) > 0
}

func (c *cluster) bind(flags *pflag.FlagSet) {
	flags.StringVar(&c.kubeconfig, "kubeconfig", "", "kubeconfig file")
	flags.StringVar(&c.overrides.CurrentContext, "context", "", "kubeconfig context")
	shorthand := "n"
	if c.asRoverctl {
		shorthand = ""
	}
	flags.StringVarP(&c.overrides.Context.Namespace, "namespace", shorthand, "", "namespace")
	flags.StringVar(&c.overrides.AuthInfo.Impersonate, "as", "", "user to act as")
	flags.StringArrayVar(&c.overrides.AuthInfo.ImpersonateGroups, "as-group", nil, "group to act as; may be repeated")
	flags.StringVar(&c.overrides.Timeout, "request-timeout", "30s", "time to wait for each answer of the API server")
}

// connect returns a client, and the namespace from -n or else the kubeconfig.
func (c *cluster) connect() (client.Client, string, error) {
	rules := clientcmd.NewDefaultClientConfigLoadingRules()
	rules.ExplicitPath = c.kubeconfig
	loader := clientcmd.NewNonInteractiveDeferredLoadingClientConfig(rules, &c.overrides)
	config, err := loader.ClientConfig()
	if clientcmd.IsEmptyConfig(err) {
		return nil, "", errNoCluster
	}
	if err != nil {
		return nil, "", fmt.Errorf("reading the kubeconfig: %w", err)
	}
	namespace, _, err := loader.Namespace()
	if err != nil {
		return nil, "", err
	}
	config.QPS, config.WarningHandler = -1, rest.NewWarningWriter(os.Stderr, rest.WarningWriterOptions{})
	if config.Wrap(c.wrap); c.warn != nil {
		config.WarningHandlerWithContext = c.warn
	}
	log.SetLogger(logr.Discard())
	kube, err := client.New(config, client.Options{Scheme: scheme.Scheme})
	return kube, namespace, err
}
