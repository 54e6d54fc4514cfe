package worker

import (
	"context"
	"os"
	"path/filepath"
	"time"

	"github.com/spf13/pflag"
	"go.temporal.io/sdk/worker"

	"github.com/windlass-dev/windlass/activities/clusters"
	"github.com/windlass-dev/windlass/activities/flux"
	"github.com/windlass-dev/windlass/activities/git"
	"github.com/windlass-dev/windlass/activities/helm"
	"github.com/windlass-dev/windlass/activities/tofu"
	"github.com/windlass-dev/windlass/workflows/cluster"
)

var clusterDomain = domain{cluster.Register, func(r worker.ActivityRegistry, d dependencies) {
	home := &clusters.Home{Settings: *d.clusters, Store: d.store, Management: d.cluster, Tenants: d.tenants}
	r.RegisterActivity(home.AdvanceCluster)
	r.RegisterActivity(&tofu.Activities{Home: home})
	r.RegisterActivity(&helm.Network{Home: home})
	r.RegisterActivity(&git.Activities{Home: home})
	r.RegisterActivity(&flux.Bootstrap{Home: home})
}}

// tuning changes the options of the domains that do not take the usual ones. running ends when the worker is told to stop.
var tuning = map[string]func(running context.Context, options *worker.Options){
	// A pod's programs die with the worker. So OpenTofu is interrupted at once, and has most of the manager's 30 s to save its state.
	"cluster": func(running context.Context, options *worker.Options) {
		options.BackgroundActivityContext, options.WorkerStopTimeout, options.MaxConcurrentActivityExecutionSize = running, 25*time.Second, 8
	},
}

func clusterFlags(flags *pflag.FlagSet) *clusters.Settings {
	s := &clusters.Settings{}
	flags.StringVar(&s.Namespace, "cluster-namespace", "windlass-system", "namespace for the state of Clusters; no tenant may read or write there")
	flags.StringVar(&s.SourcesFile, "cluster-sources", "", "YAML file that says where Clusters' modules, charts and Flux come from")
	flags.StringVar(&s.WorkDir, "cluster-work-dir", filepath.Join(os.TempDir(), "windlass-clusters"), "absolute path of a folder for running steps, the same on every worker")
	return s
}
