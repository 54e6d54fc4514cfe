// Package code holds the rules of CodeInstances: what is admitted, and which values and Secrets the charts get.
package code

import (
	codev1 "github.com/windlass-dev/windlass/api/code/v1"
	"github.com/windlass-dev/windlass/internal/rules/object"
)

const (
	// Kind is the kind of a CodeInstance, and the type of its workflow.
	Kind = "CodeInstance"
	// RailsSecretSuffix ends the name of the Secret with the keys that GitLab encrypts its data with.
	RailsSecretSuffix = "rails-secret"
	// ReleaseOwnerLabel on Helm's record of a release holds the digest of its instance.
	ReleaseOwnerLabel = "windlass.dev/instance"
)

// Task asks an activity to work on one generation of an instance. Once that is no longer the current
// one, activities do nothing, so no step acts on a spec that the steps before it have not checked.
type Task struct {
	Ref        object.Ref `json:"ref"`
	Generation int64      `json:"generation"`
	// Leaving is true if the instance is being deleted.
	Leaving bool `json:"leaving,omitempty"`
	// Volume is the backup claim that the chart may have now.
	Volume Volume `json:"volume,omitzero"`
}

// Survey is how an instance's releases stand.
type Survey struct {
	// Stale is true if Helm has something to do.
	Stale        bool                `json:"stale,omitempty"`
	Installation codev1.Installation `json:"installation,omitzero"`
}

// Outcome is what a pass came to.
type Outcome struct {
	Task
	Installation codev1.Installation `json:"installation"`
	// VolumeVerdict says whether the backup claim is as the spec asks.
	VolumeVerdict object.Verdict `json:"volumeVerdict"`
}

// SearchRelease returns the name of an instance's OpenSearch release, and of its Service.
func SearchRelease(instance string) string { return instance + "-search" }

// ConnectionsSecret returns the name of the Secret from which the chart takes the spec's secrets.
func ConnectionsSecret(instance string) string { return instance + "-connections" }

// BackupClaim returns the name that GitLab's chart gives the toolbox's scratch volume.
func BackupClaim(instance string) string { return instance + "-toolbox-tmp" }

// or returns what a pointer holds, or else a default.
func or[T any](set *T, fallback T) T {
	if set != nil {
		return *set
	}
	return fallback
}
