package helm

import (
	"context"
	"strings"
	"time"

	"github.com/windlass-dev/windlass/activities/internal/kubeconfig"
	"github.com/windlass-dev/windlass/internal/rules/deploy"
	"github.com/windlass-dev/windlass/internal/rules/object"
	"github.com/windlass-dev/windlass/internal/site"
)

const networkTimeout = 10 * time.Minute

// Network installs a new cluster's network plugin, without which Flux's pods cannot run.
type Network struct{ Home site.Home }

// InstallNetwork installs or upgrades the plugin's chart, and waits for it.
func (n *Network) InstallNetwork(ctx context.Context, cluster object.Ref) error {
	return site.Work(ctx, n.Home, cluster, deploy.Network, func(ctx context.Context, s *site.Site) error {
		wanted := s.NetworkChart()
		if installed := s.Record.NetworkPlugin; installed != "" && installed != wanted.Release {
			return object.Invalid("the cluster runs %s, and cannot be moved to %s; enable %[1]s again", installed, wanted.Release).Halt()
		}
		source := Source{Location: wanted.Source, Name: wanted.Release, Version: wanted.Version}
		if last := strings.LastIndex(source.Location, "/"); strings.HasPrefix(source.Location, "http") {
			source.Location, source.Name = source.Location[:last], source.Location[last+1:]
		}
		chart, err := new(Charts).Load(ctx, source)
		if err != nil {
			return err
		}
		config, err := kubeconfig.Of(s)
		if err != nil {
			return err
		}
		// It would also cut short Helm's watches.
		config.Timeout = 0
		session, err := Connect(ctx, config, wanted.Namespace)
		if err != nil {
			return err
		}
		s.Say("installing %s %s in namespace %s", chart.Name(), chart.Metadata.Version, wanted.Namespace)
		err = session.Apply(ctx, Release{Name: wanted.Release, Chart: chart, Values: wanted.Values, CreateNamespace: true, Wait: networkTimeout})
		if err == nil {
			s.Record.NetworkPlugin = wanted.Release
		}
		return err
	})
}
