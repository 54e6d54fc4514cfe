package delivery

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"strings"

	"k8s.io/apimachinery/pkg/runtime"

	"github.com/windlass-dev/windlass/api/common"
	deliveryv1 "github.com/windlass-dev/windlass/api/delivery/v1"
	"github.com/windlass-dev/windlass/internal/rules/names"
	"github.com/windlass-dev/windlass/internal/rules/object"
)

// Resolve returns what a Release installs now, or nil and why it installs nothing.
func Resolve(release *deliveryv1.Release, version *deliveryv1.ComponentVersion, grants Grants) (*deliveryv1.Revision, object.Verdict) {
	ref := Absolute(release.Spec.ComponentVersionRef, release.Namespace)
	if !grants.Allow("Release", release.Namespace, "ComponentVersion", ref.Namespace) {
		return nil, ungranted("Release", release.Namespace, "ComponentVersion", ref.Namespace)
	}
	if version == nil {
		return nil, object.Blocked("waiting for ComponentVersion %s in namespace %s", ref.Name, ref.Namespace)
	}
	chart := version.Spec.Resources[version.Spec.Entrypoint.ResourceName]
	if pullable, copyable := chart.Repository != "" && chart.Tag != "", chart.Archive != nil && chart.Helm != nil; !pullable && !copyable {
		return nil, object.Blocked("ComponentVersion %s has no chart to install: spec.entrypoint.resourceName must name a resource with a repository and a tag", ref.Name)
	}
	revision := &deliveryv1.Revision{
		Release: common.ObjectRef{Namespace: release.Namespace, Name: release.Name}, ComponentVersion: ref,
		Component: version.Spec.ComponentRef.Name, Version: version.Spec.Tag, Chart: chart,
		UniqueName:      cmp.Or(release.Spec.UniqueName, version.Spec.ComponentRef.Name),
		TargetNamespace: release.Spec.TargetNamespace, Values: canonical(release.Spec.Values), UserdataValues: release.Spec.UserdataValues,
	}
	revision.ID = names.Digest(string(Encode(revision)))[:12]
	return revision, object.Provisioned("revision %s installs %s %s", revision.ID, revision.Component, revision.Version)
}

func ungranted(fromKind, fromNamespace, toKind, toNamespace string) object.Verdict {
	return object.Because(common.ReasonAccessDenied, "namespace %s needs a ReferenceGrant from %s in %s to %s, and both must be in one Environment or in none",
		toNamespace, fromKind, fromNamespace, toKind)
}

// tree is free-form JSON.
type tree = map[string]any

func parseTree(raw *runtime.RawExtension) tree {
	parsed := tree{}
	if raw != nil {
		decoder := json.NewDecoder(bytes.NewReader(raw.Raw))
		decoder.UseNumber()
		_ = decoder.Decode(&parsed) // The schema admits only objects.
	}
	return parsed
}

// canonical returns the same text for the same content, and nothing for none.
func canonical(raw *runtime.RawExtension) string {
	if parsed := parseTree(raw); len(parsed) > 0 {
		return string(Encode(parsed))
	}
	return ""
}

// overrides returns, as JSON, the values that a revision takes from a Target's userdata.
func overrides(revision *deliveryv1.Revision, userdata *runtime.RawExtension) (string, error) {
	values := tree{}
	for _, copied := range revision.UserdataValues {
		var found any = parseTree(userdata)
		for key := range strings.SplitSeq(copied.From, ".") {
			parent, _ := found.(tree)
			found = parent[key]
		}
		if found == nil && copied.Optional {
			continue
		}
		if found == nil {
			return "", fmt.Errorf("the Release needs %s in this Target's spec.userdata", copied.From)
		}
		parent, keys := values, strings.Split(copied.To, ".")
		for _, key := range keys[:len(keys)-1] {
			if _, isTree := parent[key].(tree); !isTree {
				parent[key] = tree{}
			}
			parent = parent[key].(tree)
		}
		parent[keys[len(keys)-1]] = found
	}
	if len(values) == 0 {
		return "", nil
	}
	return string(Encode(values)), nil
}

// Encode returns the JSON of a value that is made of plain data.
func Encode[T any](value T) []byte {
	data, err := json.Marshal(value)
	if err != nil {
		panic(err)
	}
	return data
}
