// Package deploy holds the rules for building a cluster: which steps it needs, which of them are due, and what each installs.
package deploy

import (
	"encoding/json"
	"maps"
	"slices"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	approvalv1 "github.com/windlass-dev/windlass/api/approval/v1"
	clusterv1 "github.com/windlass-dev/windlass/api/cluster/v1"
	"github.com/windlass-dev/windlass/internal/rules/cluster"
	"github.com/windlass-dev/windlass/internal/rules/cluster/tree"
	"github.com/windlass-dev/windlass/internal/rules/names"
	"github.com/windlass-dev/windlass/internal/rules/object"
)

// Kind is the kind of the resource, and the type of the workflow that it shares with the command line.
const Kind = "Cluster"

// Step is one part of a deploy.
type Step string

// The steps, in their order. Destroy runs alone.
const (
	Machines   Step = "machines"
	Kubernetes Step = "kubernetes"
	Network    Step = "network"
	Keys       Step = "keys"
	Repository Step = "repository"
	Flux       Step = "flux"
	Delivery   Step = "delivery"
	Destroy    Step = "destroy"
)

// Turn tells the workflow what to do next.
type Turn struct {
	// Step is empty when nothing is due.
	Step Step `json:"step,omitempty"`
	// Attended is true if somebody waits at a terminal, and would rather hear of a failure than have it retried.
	Attended bool `json:"attended,omitempty"`
}

// Record is what is kept of past steps. Its digests cover credentials, so it is kept like one.
type Record struct {
	// ID tells this cluster from an earlier one of the same name.
	ID    string            `json:"id,omitempty"`
	Steps map[Step]Progress `json:"steps,omitempty"`
	// NetworkPlugin is the one that was installed.
	NetworkPlugin string `json:"networkPlugin,omitempty"`
	// Recipients are those of the last push.
	Recipients []string `json:"recipients,omitempty"`
	// Provider and Approval are a resource's. They also bind one that takes the state over, which admission cannot compare with it.
	Provider string              `json:"provider,omitempty"`
	Approval approvalv1.Strategy `json:"approval,omitempty"`
}

// Strategy returns how many people must agree to a Cluster's losses.
func (r *Record) Strategy(subject *clusterv1.Cluster) approvalv1.Strategy {
	if r.Approval == approvalv1.StrategyFourEyes {
		return r.Approval
	}
	return subject.Spec.Approval
}

// Progress is how a step last went.
type Progress struct {
	State clusterv1.StepState `json:"state"`
	// Input is the digest of what the step was given.
	Input   string      `json:"input"`
	Since   metav1.Time `json:"since"`
	Message string      `json:"message,omitempty"`
}

// Blueprint is all that the steps are made from. It holds credentials, and never passes through Temporal.
type Blueprint struct {
	Config  *cluster.Config
	Sources Sources
	// Steps are those to run, in order.
	Steps []Step
	// Files are the cluster's files in the repository, by path.
	Files map[string][]byte
	// Variables are the part of OpenTofu's environment that holds credentials.
	Variables []string
	// Sync is the YAML that points Flux at the repository.
	Sync []byte
	// AgeKeys is the text of an age key file.
	AgeKeys string
	// Recipients are the public keys that the repository's secrets are encrypted to, and Retired those that they no longer may be.
	Recipients, Retired []string
	// SSHKey reaches the machines.
	SSHKey string
	Git    GitAccess
	// Follower are the objects with which Flux follows the cluster's Target.
	Follower []unstructured.Unstructured

	Kubeconfig []byte
	Record     Record
}

// GitAccess is what the cluster file does not itself say about reaching the repository.
type GitAccess struct{ CABundle, Identity, PublicKey, KnownHosts string }

// NewBlueprint starts a Blueprint from a rendered tree.
func NewBlueprint(config *cluster.Config, sources Sources, rendered *tree.Tree) Blueprint {
	b := Blueprint{Config: config, Sources: sources, Steps: StepsOf(config), Files: map[string][]byte{}, Variables: rendered.Variables, Sync: rendered.Sync}
	for path, file := range rendered.Files {
		b.Files[path] = file.Data
	}
	return b
}

// UsesTofu reports whether OpenTofu makes the cluster.
func UsesTofu(config *cluster.Config) bool {
	provider := config.Infrastructure.Provider
	return provider != cluster.ProviderKind && provider != cluster.ProviderExisting
}

// StepsOf returns the steps that deploy a cluster file.
func StepsOf(config *cluster.Config) []Step {
	var steps []Step
	provider := config.Infrastructure.Provider
	if provider == cluster.ProviderOpenStack {
		steps = append(steps, Machines)
	}
	if UsesTofu(config) && !config.Deployment.AutoDeploy {
		return steps
	}
	if provider != cluster.ProviderExisting {
		steps = append(steps, Kubernetes)
		_, plugin := config.Cluster.Kubernetes.NetworkPlugin.Enabled()
		if provider == cluster.ProviderKind && config.Infrastructure.Kind.DisableDefaultCNI || UsesTofu(config) && plugin.InstallMethod != "kubespray" {
			steps = append(steps, Network)
		}
	}
	// Flux gets a new key before the repository is encrypted to it.
	return append(steps, Keys, Repository, Flux)
}

// Obstacle says why no step may run, if there is a reason.
func (b *Blueprint) Obstacle() error {
	switch config := b.Config; {
	case config.Meta.Locked:
		return object.Blocked("%s", strings.TrimSuffix("the cluster is locked by opencenter.meta.locked: "+config.Meta.LockReason, ": ")).Halt()
	case b.Record.Provider != "" && b.Record.Provider != config.Infrastructure.Provider:
		return object.Blocked("an earlier Cluster of this name has left a state for the provider %s; "+
			"delete this one as an orphan, and create it with that provider or another name", b.Record.Provider).Halt()
	case UsesTofu(config) && !config.OpenTofu.Enabled:
		return object.Invalid("the provider %s needs OpenTofu; set opentofu.enabled", config.Infrastructure.Provider).Halt()
	case len(b.Steps) == 0:
		return object.Blocked("the provider %s makes no machines, so there is nothing to do without deployment.auto_deploy", config.Infrastructure.Provider).Halt()
	}
	return nil
}

// Infrastructure returns the files that OpenTofu or Kind read, by their path below its folder.
func (b *Blueprint) Infrastructure() map[string][]byte {
	files := map[string][]byte{}
	for path, data := range b.Files {
		if below, inside := strings.CutPrefix(path, tree.InfrastructureDir(b.Config.Meta.Name)+"/"); inside {
			files[below] = data
		}
	}
	return files
}

// Input returns the digest of all that a step's result depends on. The steps that work inside the cluster
// count the kubeconfig, so a rebuilt cluster gets them again.
func (b *Blueprint) Input(step Step) string {
	repository, kubeconfig := b.Config.GitOps.Repository, string(b.Kubeconfig)
	switch step {
	case Network:
		return names.Digest(kubeconfig, canonical(b.NetworkChart()))
	case Keys:
		return names.Digest(kubeconfig, canonical(b.FluxSecrets()))
	case Repository:
		return names.Digest(repository.URL, repository.Branch, canonical(b.Recipients), digestFiles(b.Files))
	case Flux:
		return names.Digest(kubeconfig, b.Sources.FluxManifests(), string(b.Sync))
	case Delivery:
		return names.Digest(kubeconfig, canonical(b.Follower))
	}
	return digestFiles(b.Infrastructure())
}

func digestFiles(files map[string][]byte) string {
	var parts []string
	for _, path := range slices.Sorted(maps.Keys(files)) {
		parts = append(parts, path, names.Digest(string(files[path])))
	}
	return names.Digest(parts...)
}

func canonical[T any](value T) string {
	data, _ := json.Marshal(value) // These are plain values, which cannot fail.
	return string(data)
}

// Status says how each step stands.
func (b *Blueprint) Status() []clusterv1.StepStatus {
	var all []clusterv1.StepStatus
	for _, step := range b.Steps {
		progress, begun := b.Record.Steps[step]
		switch {
		case !begun:
			progress.State = clusterv1.StepPending
		case progress.State == clusterv1.StepDone && progress.Input != b.Input(step):
			progress.State = clusterv1.StepOutdated
		}
		all = append(all, clusterv1.StepStatus{Name: string(step), State: progress.State, Since: progress.Since, Message: progress.Message})
	}
	return all
}

// Due returns the first step that is not done, or nothing.
func (b *Blueprint) Due() Step {
	for _, status := range b.Status() {
		if status.State != clusterv1.StepDone {
			return Step(status.Name)
		}
	}
	return ""
}

// Note records how a step stands.
func (r *Record) Note(step Step, progress Progress) {
	if r.Steps == nil {
		r.Steps = map[Step]Progress{}
	}
	delete(r.Steps, Destroy)
	r.Steps[step] = progress
}

// Disturb forgets the steps whose work is at stake when a step changes machines.
func (r *Record) Disturb(by Step) {
	switch by {
	case Machines:
		delete(r.Steps, Kubernetes)
	case Destroy:
		*r = Record{ID: r.ID, Provider: r.Provider, Approval: r.Approval, Steps: map[Step]Progress{Destroy: r.Steps[Destroy]}}
	}
}
