// Package tofu makes and destroys machines with OpenTofu, which also runs the installer of Kubernetes.
package tofu

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"time"

	"k8s.io/apimachinery/pkg/util/wait"

	"github.com/windlass-dev/windlass/internal/rules/cluster/tree"
	"github.com/windlass-dev/windlass/internal/rules/deploy"
	"github.com/windlass-dev/windlass/internal/rules/object"
	"github.com/windlass-dev/windlass/internal/site"
	"github.com/windlass-dev/windlass/internal/tether"
)

const (
	// planFile holds credentials. Git ignores its folder.
	planFile = ".terraform/windlass.plan"
	// kubeconfigFile is what the Kubernetes module leaves behind.
	kubeconfigFile = "kubeconfig.yaml"

	// lockPatience is longer than any interrupted OpenTofu lives, so a lock that outlasts it has no holder.
	lockPatience   = tether.Grace + 30*time.Second
	rescueInterval = 10 * time.Second
	rescuePatience = 10 * time.Minute
)

// Activities run OpenTofu. Each plans, asks and applies in one go, as a saved plan would be on one worker's disk only.
type Activities struct{ Home site.Home }

// MakeMachines applies the module that makes machines.
func (a *Activities) MakeMachines(ctx context.Context, cluster object.Ref) error {
	return site.Work(ctx, a.Home, cluster, deploy.Machines, func(ctx context.Context, s *site.Site) error {
		t, err := initialize(ctx, s)
		if err != nil {
			return err
		}
		return t.apply(ctx, "-target=module."+tree.MachinesModule)
	})
}

// InstallKubernetes applies all the rest, runs the installer, and keeps the kubeconfig.
func (a *Activities) InstallKubernetes(ctx context.Context, cluster object.Ref) error {
	return site.Work(ctx, a.Home, cluster, deploy.Kubernetes, func(ctx context.Context, s *site.Site) error {
		t, err := initialize(ctx, s)
		if err != nil {
			return err
		}
		// This fails if there is no state yet. Any other cause fails the plan too.
		state, _ := t.Output(ctx, "state", "list")
		var again []string
		for _, address := range deploy.InstallerScripts(state) {
			again = append(again, "-replace="+address)
		}
		if err := t.apply(ctx, again...); err != nil {
			return err
		}
		path := filepath.Join(s.Root, kubeconfigFile)
		kubeconfig, err := os.ReadFile(path)
		if err != nil {
			return fmt.Errorf("the module %s has left no kubeconfig: %w", tree.KubernetesModule, err)
		}
		s.Kubeconfig = kubeconfig
		return os.Remove(path)
	})
}

// DestroyMachines destroys all that OpenTofu has made. Of a cluster that it did not make, nothing is destroyed.
func (a *Activities) DestroyMachines(ctx context.Context, cluster object.Ref) error {
	return site.Work(ctx, a.Home, cluster, deploy.Destroy, func(ctx context.Context, s *site.Site) error {
		if !deploy.UsesTofu(s.Config) {
			return s.Proceed(ctx, deploy.Plan{})
		}
		t, err := initialize(ctx, s)
		if err != nil {
			return err
		}
		return t.apply(ctx, "-destroy")
	})
}

type tofu struct {
	site.Program
	site *site.Site
}

func initialize(ctx context.Context, s *site.Site) (tofu, error) {
	env := append([]string{"TF_IN_AUTOMATION=1", "TF_INPUT=0", "TF_CLI_ARGS=-no-color"}, s.Variables...)
	t := tofu{s.Program(s.Sources.TofuProgram(s.Config), s.Root, env...), s}
	if err := t.Run(ctx, "init"); err != nil {
		return t, err
	}
	return t, t.rescueState(ctx)
}

// rescueState keeps offering the backend a state that it did not take. Without it, the next plan would make machines twice.
func (t tofu) rescueState(ctx context.Context) error {
	path := filepath.Join(t.site.Root, deploy.UnsavedState)
	if _, err := os.Stat(path); errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	var err error
	if wait.PollUntilContextTimeout(ctx, rescueInterval, rescuePatience, true, func(context.Context) (bool, error) {
		// The lock is this cluster's own, which OpenTofu could not give back either. An older state is still refused.
		err = t.Run(ctx, "state", "push", "-lock=false", deploy.UnsavedState)
		return err == nil, nil
	}) != nil {
		return fmt.Errorf("OpenTofu's latest state is only in %s: %w", path, err)
	}
	return os.Remove(path)
}

func (t tofu) apply(ctx context.Context, options ...string) error {
	defer os.Remove(filepath.Join(t.site.Root, planFile))
	if err := t.plan(ctx, options); err != nil {
		return err
	}
	shown, err := t.Output(ctx, "show", "-json", planFile)
	if err != nil {
		return err
	}
	plan, err := deploy.ReadPlan([]byte(shown))
	if err != nil {
		return err
	}
	if err := t.site.Proceed(ctx, plan); err != nil {
		return err
	}
	return errors.Join(t.Run(ctx, "apply", planFile), t.rescueState(ctx))
}

var lockID = regexp.MustCompile(`^\s*ID:\s+([0-9a-f-]{36})$`)

// plan waits for an interrupted OpenTofu to give up the state's lock. One that died with its machine never does.
func (t tofu) plan(ctx context.Context, options []string) error {
	if err := os.MkdirAll(filepath.Join(t.site.Root, filepath.Dir(planFile)), 0o700); err != nil {
		return err
	}
	args := append([]string{"plan", "-out=" + planFile, "-lock-timeout=" + lockPatience.String()}, options...)
	err := t.Run(ctx, args...)
	failure, failed := errors.AsType[*site.ProgramError](err)
	if !failed {
		return err
	}
	for _, line := range failure.Tail {
		held := lockID.FindStringSubmatch(line)
		switch {
		case held == nil:
			continue
		case !t.site.BreakLock:
			return fmt.Errorf("OpenTofu's state has the lock %s; if nobody else is at work on this cluster, add --break-lock", held[1])
		}
		if err := t.Run(ctx, "force-unlock", "-force", held[1]); err != nil {
			return err
		}
		return t.Run(ctx, args...)
	}
	return err
}
