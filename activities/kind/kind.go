// Package kind makes and deletes clusters in containers, on the machine that runs the command line.
package kind

import (
	"cmp"
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/windlass-dev/windlass/internal/rules/deploy"
	"github.com/windlass-dev/windlass/internal/rules/object"
	"github.com/windlass-dev/windlass/internal/site"
)

const configFile = "kind-config.yaml"

// Activities run Kind. They have the names of OpenTofu's, and a worker registers them in their place.
type Activities struct{ Home site.Home }

// InstallKubernetes makes the cluster. Kind cannot change one, so one that exists is replaced, if somebody agrees.
func (a *Activities) InstallKubernetes(ctx context.Context, cluster object.Ref) error {
	return site.Work(ctx, a.Home, cluster, deploy.Kubernetes, func(ctx context.Context, s *site.Site) error {
		if err := remove(ctx, s); err != nil {
			return err
		}
		kind, name := program(s)
		defer os.Remove(kubeconfigPath(s))
		err := kind.Run(ctx, "create", "cluster", name, "--config="+configFile)
		if err == nil {
			s.Kubeconfig, err = os.ReadFile(kubeconfigPath(s))
		}
		return err
	})
}

// DestroyMachines deletes the cluster.
func (a *Activities) DestroyMachines(ctx context.Context, cluster object.Ref) error {
	return site.Work(ctx, a.Home, cluster, deploy.Destroy, remove)
}

func remove(ctx context.Context, s *site.Site) error {
	kind, name := program(s)
	existing, err := kind.Output(ctx, "get", "clusters")
	if err != nil {
		return err
	}
	if !slices.Contains(strings.Fields(existing), nameOf(s)) {
		return s.Proceed(ctx, deploy.Plan{})
	}
	if err := s.Proceed(ctx, deploy.Plan{Losses: []string{"the Kind cluster " + nameOf(s)}}); err != nil {
		return err
	}
	return kind.Run(ctx, "delete", "cluster", name)
}

// program returns Kind, kept away from the user's own kubeconfig, and the flag that names the cluster.
func program(s *site.Site) (kind site.Program, nameFlag string) {
	env := []string{"KUBECONFIG=" + kubeconfigPath(s)}
	if runtime := s.Config.Infrastructure.Kind.Runtime; runtime != "" {
		env = append(env, "KIND_EXPERIMENTAL_PROVIDER="+runtime)
	}
	return s.Program("kind", s.Root, env...), "--name=" + nameOf(s)
}

func nameOf(s *site.Site) string {
	return cmp.Or(s.Config.Infrastructure.Kind.ClusterName, s.Config.Meta.Name)
}

func kubeconfigPath(s *site.Site) string { return filepath.Join(s.Root, "kubeconfig.yaml") }
