package delivery

import (
	"cmp"
	"slices"

	"github.com/windlass-dev/windlass/api/common"
	deliveryv1 "github.com/windlass-dev/windlass/api/delivery/v1"
	"github.com/windlass-dev/windlass/internal/rules/names"
)

// Grants says which references may cross namespaces.
type Grants struct {
	All []*deliveryv1.ReferenceGrant
	// Environments names all that exist. No grant reaches into or out of one.
	Environments []string
}

// Allow reports whether objects of one kind and namespace may refer to those of another.
func (g Grants) Allow(fromKind, fromNamespace, toKind, toNamespace string) bool {
	if fromNamespace == toNamespace {
		return true
	}
	return g.EnvironmentOf(fromNamespace) == g.EnvironmentOf(toNamespace) && slices.ContainsFunc(g.All, func(grant *deliveryv1.ReferenceGrant) bool {
		return grant.Namespace == toNamespace &&
			slices.ContainsFunc(grant.Spec.From, func(from deliveryv1.GrantFrom) bool { return from.Kind == fromKind && from.Namespace == fromNamespace }) &&
			slices.ContainsFunc(grant.Spec.To, func(to deliveryv1.GrantTo) bool { return to.Kind == toKind })
	})
}

// EnvironmentOf returns a namespace's Environment, or nothing if it has none.
func (g Grants) EnvironmentOf(namespace string) string {
	if environment := names.Environment(namespace); slices.Contains(g.Environments, environment) {
		return environment
	}
	return ""
}

// TargetNamespaces returns where a Profile looks for Targets.
func (g Grants) TargetNamespaces(profileNamespace string) []string {
	namespaces := []string{profileNamespace}
	for _, grant := range g.All {
		if !slices.Contains(namespaces, grant.Namespace) && g.Allow("Profile", profileNamespace, "Target", grant.Namespace) {
			namespaces = append(namespaces, grant.Namespace)
		}
	}
	return namespaces
}

// Absolute fills in the namespace of a reference.
func Absolute(ref deliveryv1.Ref, referrerNamespace string) common.ObjectRef {
	return common.ObjectRef{Namespace: cmp.Or(ref.Namespace, referrerNamespace), Name: ref.Name}
}

// Key is <namespace>/<name>.
func Key(namespace, name string) string { return namespace + "/" + name }
