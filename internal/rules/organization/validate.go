// Package organization holds the rules for Environments, Groups and Teams.
package organization

import (
	"cmp"
	"net/mail"
	"strings"

	"k8s.io/apimachinery/pkg/util/validation"
	"k8s.io/apimachinery/pkg/util/validation/field"

	adminv1 "github.com/windlass-dev/windlass/api/admin/v1"
	organizationv1 "github.com/windlass-dev/windlass/api/organization/v1"
	"github.com/windlass-dev/windlass/internal/rules/names"
	"github.com/windlass-dev/windlass/internal/rules/object"
)

var (
	namePath = field.NewPath("metadata", "name")
	specPath = field.NewPath("spec")
)

// RealmName returns the Keycloak realm of an environment's applications.
func RealmName(environment *adminv1.Environment) string {
	return cmp.Or(environment.Spec.RealmName, environment.Name)
}

// ValidateEnvironment checks an Environment against all in the cluster.
func ValidateEnvironment(environment *adminv1.Environment, all []*adminv1.Environment) (f object.Findings) {
	f.Slug(namePath, environment.Name)
	if environment.Name != environment.Namespace {
		f.Refuse(namePath, "an Environment lives in the namespace of its own name; apply it with -n %s", environment.Name)
	}
	realm := RealmName(environment)
	if realm == "master" {
		f.Refuse(specPath.Child("realmName"), "master is Keycloak's own realm; choose another name")
	}
	for _, other := range all {
		if other.Namespace != environment.Namespace && RealmName(other) == realm {
			f.Refuse(specPath.Child("realmName"), "Environment %s already uses the realm %s; choose another name", other.Name, realm)
		}
	}
	return f
}

// ValidateGroup checks a Group.
func ValidateGroup(group *organizationv1.Group) (f object.Findings) {
	f.Slug(namePath, group.Name)
	return f
}

// ValidateTeam checks a Team.
func ValidateTeam(team *organizationv1.Team) (f object.Findings) {
	spec := team.Spec
	if name := names.Join(spec.Group, spec.Name); team.Name != name {
		f.Refuse(namePath, "a Team is named <spec.group>--<spec.name>; name this one %s", name)
	}
	f.Namespace(namePath, Namespace(team))
	checkAddress(&f, specPath.Child("email"), spec.Email)
	checkPeople(&f, specPath, spec.Members, spec.Principals)
	if approvers := spec.Approvers; approvers != nil {
		path := specPath.Child("approvers")
		checkPeople(&f, path, approvers.Members, approvers.Principals)
		if len(approvers.Members)+len(approvers.OIDCGroups)+len(approvers.ServiceAccounts) == 0 {
			f.Refuse(path, "nobody could decide; name an approver, or remove the field to let the whole team decide")
		}
	}
	f.Unsupported(specPath, map[string]bool{"secret": spec.Secret != "", "teamToken": spec.TeamToken != ""})
	return f
}

func checkPeople(f *object.Findings, parent *field.Path, members []organizationv1.Member, principals organizationv1.Principals) {
	listed := map[string]bool{}
	for i, member := range members {
		path, address := parent.Child("members").Index(i).Child("email"), strings.ToLower(member.Email)
		checkAddress(f, path, member.Email)
		if listed[address] {
			f.Refuse(path, "%s is listed twice; remove one entry", member.Email)
		}
		listed[address] = true
	}
	for i, account := range principals.ServiceAccounts {
		if problems := validation.IsDNS1123Subdomain(account.Name); len(problems) > 0 {
			f.Refuse(parent.Child("serviceAccounts").Index(i).Child("name"), "%s", problems[0])
		}
	}
}

func checkAddress(f *object.Findings, path *field.Path, text string) {
	if address, err := mail.ParseAddress(text); err != nil || address.Address != text {
		f.Refuse(path, "%q is not an e-mail address such as ann@example.com", text)
	}
}
