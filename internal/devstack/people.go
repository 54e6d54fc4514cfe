package devstack

import (
	"bytes"
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"os"
	"strings"

	"golang.org/x/oauth2"
	rbacv1 "k8s.io/api/rbac/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/windlass-dev/windlass/internal/server/portal"
)

const (
	// people is the stage of starting at which they can sign in.
	people      = "people"
	peopleRealm = "windlass-people"
	adminGroup  = "windlass-admins"
)

// demoUsers are the members of the quickstart's teams, and an administrator. Each has an address at example.com.
var demoUsers = []struct{ name, group, role string }{
	{"ann", "", "team shop--orders"},
	{"bob", "", "team shop--orders"},
	{"cleo", "", "team shop--web"},
	{"admin", adminGroup, "everything"},
}

// PortalURL is the portal's first page.
func (s *Stack) PortalURL() string { return s.URL("server") + portal.Root }

// PortalPassword is that of every demo user.
func (s *Stack) PortalPassword() string { return s.portalSecret("password") }

func (s *Stack) portalSecret(name string) string {
	data, _ := os.ReadFile(s.path("portal", name)) // Up makes it.
	return string(data)
}

func (s *Stack) portalFlags() []string {
	return []string{
		"--portal-url=" + s.URL("server"), "--portal-secret-dir=" + s.path("portal"),
		"--portal-issuer=" + strings.TrimSuffix(s.KeycloakURL(), "/") + "/realms/" + peopleRealm,
	}
}

func (s *Stack) writePortalSecrets() error {
	err := os.MkdirAll(s.path("portal"), 0o700)
	for name, value := range map[string]string{"client-secret": rand.Text(), "session-key": rand.Text() + rand.Text(), "password": strings.ToLower(rand.Text()[:12])} {
		if file := s.path("portal", name); !fileExists(file) {
			err = errors.Join(err, os.WriteFile(file, []byte(value), 0o600))
		}
	}
	return err
}

func (s *Stack) printPortal(out io.Writer) {
	if s.PortalPassword() == "" {
		return
	}
	fmt.Fprintf(out, "\nThe portal is at %s\nSign in with the password %s as one of:\n", s.PortalURL(), s.PortalPassword())
	for _, user := range demoUsers {
		fmt.Fprintf(out, "  %-20s %s\n", user.name+"@example.com", user.role)
	}
}

func (s *Stack) beforePeople() []string {
	if s.Options.KeycloakURL != "" {
		return []string{"apiserver"}
	}
	return []string{"apiserver", "keycloak"}
}

// createPeople makes the realm that people sign in to, once in a stack's life. A Keycloak that the stack
// was given may have it from an earlier stack, whose client and users then give way.
func (s *Stack) createPeople(ctx context.Context) error {
	kube, err := s.Client()
	if err != nil {
		return err
	}
	if err := client.IgnoreAlreadyExists(kube.Create(ctx, &rbacv1.ClusterRoleBinding{
		ObjectMeta: metav1.ObjectMeta{Name: adminGroup},
		RoleRef:    rbacv1.RoleRef{APIGroup: rbacv1.GroupName, Kind: "ClusterRole", Name: "windlass-admin"},
		Subjects:   []rbacv1.Subject{{APIGroup: rbacv1.GroupName, Kind: rbacv1.GroupKind, Name: adminGroup}},
	})); err != nil {
		return err
	}
	// Keycloak keeps the realm when the cluster, and that binding, are lost.
	done := s.path("portal", "realm-created")
	if fileExists(done) {
		return nil
	}
	realm := document{"realm": peopleRealm, "displayName": "Windlass", "enabled": true, "sslRequired": "none", "groups": []document{{"name": adminGroup}}}
	if err := s.postToKeycloak(ctx, "", realm); err != nil {
		return err
	}
	if err := s.postToKeycloak(ctx, "/"+peopleRealm+"/partialImport", s.clientAndUsers()); err != nil {
		return err
	}
	return os.WriteFile(done, nil, 0o600)
}

type document = map[string]any

func (s *Stack) clientAndUsers() document {
	var users []document
	for _, user := range demoUsers {
		users = append(users, document{
			"username": user.name, "email": user.name + "@example.com", "emailVerified": true, "enabled": true,
			"firstName": user.name, "lastName": "Example", "groups": strings.Fields(user.group),
			"credentials": []document{{"type": "password", "value": s.PortalPassword()}},
		})
	}
	return document{"ifResourceExists": "OVERWRITE", "users": users, "clients": []document{{
		"clientId": "windlass-portal", "protocol": "openid-connect", "enabled": true, "secret": s.portalSecret("client-secret"),
		"standardFlowEnabled": true, "redirectUris": []string{s.PortalURL() + "signed-in"}, "defaultClientScopes": []string{"basic", "email", "profile"},
		"attributes": document{"pkce.code.challenge.method": "S256", "post.logout.redirect.uris": s.PortalURL() + "signed-out"},
		"protocolMappers": []document{{
			"name": "groups", "protocol": "openid-connect", "protocolMapper": "oidc-group-membership-mapper",
			"config": document{"claim.name": "groups", "full.path": "false", "id.token.claim": "true"},
		}},
	}}}
}

// postToKeycloak creates something below /admin/realms, unless it exists.
func (s *Stack) postToKeycloak(ctx context.Context, path string, body document) error {
	keycloak := strings.TrimSuffix(s.KeycloakURL(), "/")
	login := oauth2.Config{ClientID: "admin-cli", Endpoint: oauth2.Endpoint{
		TokenURL: keycloak + "/realms/master/protocol/openid-connect/token", AuthStyle: oauth2.AuthStyleInParams,
	}}
	ctx, cancel := context.WithTimeout(ctx, seedTimeout)
	defer cancel()
	token, err := login.PasswordCredentialsToken(ctx, s.KeycloakUser, s.KeycloakPassword)
	if err != nil {
		return fmt.Errorf("signing in to Keycloak as %s: %w", s.KeycloakUser, err)
	}
	data, err := json.Marshal(body)
	if err != nil {
		return err
	}
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, keycloak+"/admin/realms"+path, bytes.NewReader(data))
	if err != nil {
		return err
	}
	request.Header.Set("Content-Type", "application/json")
	response, err := login.Client(ctx, token).Do(request)
	if err != nil {
		return err
	}
	defer response.Body.Close()
	if answer, _ := io.ReadAll(response.Body); response.StatusCode >= http.StatusMultipleChoices && response.StatusCode != http.StatusConflict {
		return fmt.Errorf("creating the realm %s: Keycloak answers %s: %s", peopleRealm, response.Status, answer)
	}
	return nil
}
