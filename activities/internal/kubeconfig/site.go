package kubeconfig

import (
	"errors"
	"time"

	"k8s.io/client-go/rest"
	"k8s.io/client-go/tools/clientcmd"

	"github.com/windlass-dev/windlass/internal/rules/object"
	"github.com/windlass-dev/windlass/internal/site"
)

const requestTimeout = time.Minute

// Of returns the way to a Site's cluster. A user's own kubeconfig may do anything, and a tenant's is restricted.
func Of(s *site.Site) (config *rest.Config, err error) {
	switch {
	case len(s.Kubeconfig) == 0:
		err = errors.New("the cluster has no kubeconfig; the step kubernetes must run first")
	case s.Tenant == nil:
		config, err = clientcmd.RESTConfigFromKubeConfig(s.Kubeconfig)
	default:
		if config, _, err = Restricted(s.Kubeconfig); err == nil {
			config.Dial = s.Tenant.DialContext
		}
	}
	if err != nil {
		return nil, object.Blocked("%v", err).Halt()
	}
	config.QPS, config.Timeout, config.WarningHandler = -1, requestTimeout, rest.NoWarnings{}
	return config, nil
}
