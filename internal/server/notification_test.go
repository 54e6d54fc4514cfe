package server

import (
	"crypto/hmac"
	"crypto/sha256"
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client/fake"

	deliveryv1 "github.com/windlass-dev/windlass/api/delivery/v1"
	"github.com/windlass-dev/windlass/internal/scheme"
	"github.com/windlass-dev/windlass/internal/store"
)

func TestNotificationsNeedASignatureAndNoTemporal(t *testing.T) {
	named := func(name string) metav1.ObjectMeta { return metav1.ObjectMeta{Namespace: "fleet", Name: name} }
	signedBy := func(secret string) deliveryv1.TargetSpec {
		return deliveryv1.TargetSpec{Feedback: &deliveryv1.Feedback{NotificationSecretRef: &deliveryv1.LocalRef{Name: secret}}}
	}
	kube := fake.NewClientBuilder().WithScheme(scheme.Scheme).WithObjects(
		&corev1.Secret{ObjectMeta: named("key"), Data: map[string][]byte{"token": []byte("right\n")}},
		&deliveryv1.Target{ObjectMeta: named("edge"), Spec: signedBy("key")},
		&deliveryv1.Target{ObjectMeta: named("keyless"), Spec: signedBy("absent")},
		&deliveryv1.Target{ObjectMeta: named("pull-only")},
	).Build()
	mux := http.NewServeMux()
	backend{store: store.New(kube, nil)}.routeNotifications(mux)
	post := func(target, key, body string) string {
		signature := hmac.New(sha256.New, []byte(key))
		signature.Write([]byte(body))
		request := httptest.NewRequestWithContext(t.Context(), http.MethodPost, "/flux/fleet/"+target, strings.NewReader(body))
		request.Header.Set("X-Signature", fmt.Sprintf("sha256=%x", signature.Sum(nil)))
		response := httptest.NewRecorder()
		http.MaxBytesHandler(mux, maxBodyBytes).ServeHTTP(response, request)
		return fmt.Sprint(response.Code, " ", response.Body)
	}
	event := func(reason string, second int) string {
		return fmt.Sprintf(`{"involvedObject":{"kind":"HelmRelease"},"timestamp":"2025-01-01T00:00:%02dZ","reason":%q,
			"metadata":{"windlass-release":"shop","windlass-revision":"a"}}`, second, reason)
	}
	reports := func() []deliveryv1.DeploymentReport {
		var list deliveryv1.DeploymentReportList
		require.NoError(t, kube.List(t.Context(), &list))
		return list.Items
	}

	installed := event("TestSucceeded", 10)
	refusal := post("edge", "wrong", installed)
	assert.Regexp(t, "^401 ", refusal)
	for _, target := range []string{"edge", "unknown", "keyless", "pull-only", "Not%2Fa-name"} {
		assert.Equal(t, refusal, post(target, "", installed), target)
	}
	assert.Regexp(t, "^400 ", post("edge", "right", "{}"))
	assert.Regexp(t, "^413 ", post("edge", "right", installed+strings.Repeat(" ", maxBodyBytes)))
	assert.Equal(t, "204 ", post("edge", "right", event("DriftDetected", 10)))
	assert.Empty(t, reports())

	assert.Equal(t, "204 ", post("edge", "right", installed))
	stored := reports()
	require.Len(t, stored, 1)
	assert.Equal(t, deliveryv1.Healthy, stored[0].Spec.Releases[0].Health)
	for _, stale := range []string{installed, event("InstallFailed", 9)} {
		assert.Equal(t, "204 ", post("edge", "right", stale))
		assert.Equal(t, stored, reports())
	}
}
