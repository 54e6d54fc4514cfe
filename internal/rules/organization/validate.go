// Package organization holds the rules for Environments, Groups and Teams.
package organization

import (
	"cmp"
	"crypto/x509"
	"strings"

	"k8s.io/apimachinery/pkg/util/validation"
	"k8s.io/apimachinery/pkg/util/validation/field"

	adminv1 "github.com/windlass-dev/windlass/api/admin/v1"
	"github.com/windlass-dev/windlass/api/common"
	organizationv1 "github.com/windlass-dev/windlass/api/organization/v1"
	"github.com/windlass-dev/windlass/internal/rules/credentials"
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
	if smtp, path := environment.Spec.Notifications.SMTP, specPath.Child("notifications", "smtp"); smtp != nil {
		f.Address(path.Child("from"), smtp.From)
		checkShared(&f, path.Child("password"), smtp.Password, "every user of the cluster")
		if smtp.CA != "" && !x509.NewCertPool().AppendCertsFromPEM([]byte(smtp.CA)) {
			f.Refuse(path.Child("ca"), "holds no certificate in PEM form")
		}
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
	f.Address(specPath.Child("email"), spec.Email)
	checkPeople(&f, specPath, spec.Members, spec.Principals)
	if approvers := spec.Approvers; approvers != nil {
		path := specPath.Child("approvers")
		checkPeople(&f, path, approvers.Members, approvers.Principals)
		if len(approvers.Members)+len(approvers.OIDCGroups)+len(approvers.ServiceAccounts) == 0 {
			f.Refuse(path, "nobody could decide; name an approver, or remove the field to let the whole team decide")
		}
	}
	if !credentials.IsRotate(spec.Secret) {
		checkShared(&f, specPath.Child("secret"), spec.Secret, "every other team")
	}
	if spec.TeamToken != "" {
		f.Refuse(specPath.Child("teamToken"), "Windlass writes the token, into the Secret %s in namespace %s; remove the field", credentials.TeamSecret, Namespace(team))
	}
	return f
}

// checkShared checks a secret in an object that strangers may read. There a warning about a literal is not enough.
func checkShared(f *object.Findings, path *field.Path, value common.SecretValue, readers string) {
	if _, _, isReference := object.SecretReference(value); value != "" && !isReference {
		f.Refuse(path, "%s can read this object; put the secret in a Secret and write secret/<name>/<key>", readers)
	}
}

func checkPeople(f *object.Findings, parent *field.Path, members []organizationv1.Member, principals organizationv1.Principals) {
	listed := map[string]bool{}
	for i, member := range members {
		path, address := parent.Child("members").Index(i).Child("email"), strings.ToLower(member.Email)
		f.Address(path, member.Email)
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
