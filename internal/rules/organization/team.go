package organization

import (
	"cmp"
	"slices"

	rbacv1 "k8s.io/api/rbac/v1"

	organizationv1 "github.com/windlass-dev/windlass/api/organization/v1"
	"github.com/windlass-dev/windlass/internal/rules/names"
	"github.com/windlass-dev/windlass/internal/rules/object"
)

// The ClusterRoles that teams are bound to.
const (
	memberRole   = "windlass-team-member"
	approverRole = "windlass-team-approver"
	catalogRole  = "windlass-catalog"
)

// Namespace returns the name of a team's namespace.
func Namespace(team *organizationv1.Team) string { return names.Join(team.Namespace, team.Name) }

// RoleBindings returns the rights of a team: to work and decide in its namespace, and to read the catalog.
func RoleBindings(team *organizationv1.Team) []*rbacv1.RoleBinding {
	namespace := Namespace(team)
	members := subjects(namespace, team.Spec.Members, team.Spec.Principals)
	approvers, everyone := members, members
	if separate := team.Spec.Approvers; separate != nil {
		approvers = subjects(namespace, separate.Members, separate.Principals)
		everyone = slices.Concat(members, approvers)
	}
	bind := func(namespace, name, role string, holders []rbacv1.Subject) *rbacv1.RoleBinding {
		return &rbacv1.RoleBinding{
			ObjectMeta: object.RefTo("Team", team).Derive(namespace, name),
			RoleRef:    rbacv1.RoleRef{APIGroup: rbacv1.GroupName, Kind: "ClusterRole", Name: role},
			Subjects:   holders,
		}
	}
	return []*rbacv1.RoleBinding{
		bind(namespace, memberRole, memberRole, members),
		bind(namespace, approverRole, approverRole, approvers),
		bind(team.Namespace, names.Join(catalogRole, team.Name), catalogRole, everyone),
	}
}

func subjects(namespace string, members []organizationv1.Member, principals organizationv1.Principals) []rbacv1.Subject {
	var all []rbacv1.Subject
	for _, member := range members {
		all = append(all, rbacv1.Subject{APIGroup: rbacv1.GroupName, Kind: rbacv1.UserKind, Name: cmp.Or(member.UserName, member.Email)})
	}
	for _, group := range principals.OIDCGroups {
		all = append(all, rbacv1.Subject{APIGroup: rbacv1.GroupName, Kind: rbacv1.GroupKind, Name: group})
	}
	for _, account := range principals.ServiceAccounts {
		all = append(all, rbacv1.Subject{Kind: rbacv1.ServiceAccountKind, Name: account.Name, Namespace: cmp.Or(account.Namespace, namespace)})
	}
	return all
}
