package keycloak

import (
	"testing"

	"github.com/stretchr/testify/assert"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client/fake"

	adminv1 "github.com/windlass-dev/windlass/api/admin/v1"
	"github.com/windlass-dev/windlass/api/common"
	identityv1 "github.com/windlass-dev/windlass/api/identity/v1"
	"github.com/windlass-dev/windlass/internal/rules/api"
	"github.com/windlass-dev/windlass/internal/rules/credentials"
	"github.com/windlass-dev/windlass/internal/rules/object"
	"github.com/windlass-dev/windlass/internal/scheme"
	"github.com/windlass-dev/windlass/internal/store"
)

func TestARealmWithoutKeysIsWaitedFor(t *testing.T) {
	rover := object.Ref{Kind: "Rover", Namespace: "dev--shop--web", Name: "app"}
	ofZone := metav1.ObjectMeta{Namespace: "dev--main", Name: "main"}
	record := &identityv1.Client{ObjectMeta: rover.Derive(rover.Namespace, "app"), Spec: identityv1.ClientSpec{SecretName: "app-credentials"}}
	record.Labels[common.ZoneLabel] = "main"
	keyless := &identityv1.Realm{ObjectMeta: ofZone}
	kube := fake.NewClientBuilder().WithScheme(scheme.Scheme).WithObjects(
		&adminv1.Zone{ObjectMeta: metav1.ObjectMeta{Namespace: "dev", Name: "main"}},
		&identityv1.IdentityProvider{ObjectMeta: ofZone, Spec: identityv1.IdentityProviderSpec{AdminURL: "https://login.example.com"}},
		&corev1.Secret{ObjectMeta: rover.Derive(rover.Namespace, "app-credentials"), Data: map[string][]byte{credentials.CurrentKey: []byte("x")}},
		keyless, record,
	).Build()

	a := &Activities{Store: store.New(kube, nil)}
	assert.ErrorContains(t, a.SyncClient(t.Context(), api.ZoneTask{Request: object.Request{Ref: rover}, Zone: "main"}), "signing keys")
	found := []identityv1.SigningKey{{Algorithm: "RS256", PublicKey: "key"}}
	assert.Equal(t, found, api.NameKeys(found, keyless), "the first key has no suffix, so earlier tokens keep working")
}
