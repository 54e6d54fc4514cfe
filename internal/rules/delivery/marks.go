// Package delivery holds the rules for Releases, Targets, Profiles and Rollouts.
package delivery

import (
	"github.com/windlass-dev/windlass/internal/rules/names"
	"github.com/windlass-dev/windlass/internal/rules/object"
)

// Admission puts these labels on objects that refer to another, so that referrers can be listed.
// The value is RefValue of the object referred to.
const (
	ComponentLabel = "windlass.dev/component"
	VersionLabel   = "windlass.dev/component-version"
	ReleaseLabel   = "windlass.dev/release"
	TargetLabel    = "windlass.dev/target"
	RegistryLabel  = "windlass.dev/registry"
)

// RefValue is the value of a label that refers to an object.
func RefValue(namespace, name string) string { return names.Digest(namespace, name) }

// The marks on the Flux objects of an application. Flux copies annotations with this prefix into the
// metadata of its notifications, without the prefix.
const (
	// ApplicationLabel is "true" on the application's HelmRelease and OCIRepository, which share a name.
	ApplicationLabel      = "delivery.windlass.dev/application"
	EventAnnotationPrefix = "event.toolkit.fluxcd.io/"
	UniqueNameKey         = "windlass-release"
	RevisionKey           = "windlass-revision"
)

// BootstrapRepository is the path, below its render Registry's host, that a Target's cluster follows.
func BootstrapRepository(namespace, target string) string { return namespace + "/bootstrap-" + target }

// The workflows that run at each drift interval.
const (
	ObserveWorkflow = "Observe"
	CollectWorkflow = "Collect"
)

// Survey asks for the clusters of some Targets to be read. Without any, it means all that have a kubeconfig.
type Survey struct {
	Targets []object.Ref `json:"targets,omitempty"`
}
