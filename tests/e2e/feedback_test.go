package e2e

import (
	"crypto/hmac"
	"crypto/sha256"
	"fmt"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"

	deliveryv1 "github.com/windlass-dev/windlass/api/delivery/v1"
)

func TestSignedNotificationsShowWhatIsDeployed(t *testing.T) {
	t.Parallel()
	w := fleetWorld(t)
	target := w.fleetTarget("edge", deliveryv1.Feedback{NotificationSecretRef: &deliveryv1.LocalRef{Name: "flux"}})
	release, profile := w.fleetRelease("shop")
	w.create(&corev1.Secret{ObjectMeta: w.fleetMeta("flux"), StringData: map[string]string{"token": "right"}}, target, release, profile)
	w.showsDeployed(target, 1, "False Progressing")

	at := time.Now().Add(-time.Minute).UTC()
	notify := func(key, reason string) int {
		at = at.Add(time.Second)
		body := fmt.Sprintf(`{"involvedObject":{"apiVersion":"helm.toolkit.fluxcd.io/v2","kind":"HelmRelease","namespace":"flux-system","name":"shop"},
			"severity":"info","timestamp":%q,"reason":%q,"message":"Flux says so","reportingController":"helm-controller",
			"metadata":{"revision":"1.0.0","windlass-release":"shop","windlass-revision":%q}}`, at.Format(time.RFC3339), reason, target.Status.Releases[0].Revision)
		request, err := http.NewRequestWithContext(t.Context(), http.MethodPost, stack.URL("server")+"/flux/"+w.name+"/edge", strings.NewReader(body))
		require.NoError(t, err)
		signature := hmac.New(sha256.New, []byte(key))
		signature.Write([]byte(body))
		request.Header.Set("X-Signature", fmt.Sprintf("sha256=%x", signature.Sum(nil)))
		response, err := http.DefaultClient.Do(request)
		require.NoError(t, err)
		defer response.Body.Close()
		return response.StatusCode
	}
	assert.Equal(t, http.StatusUnauthorized, notify("wrong", "TestSucceeded"))
	assert.Equal(t, http.StatusNoContent, notify("right", "TestSucceeded"))
	w.showsDeployed(target, 1, "True Healthy")

	// What the cluster said of one revision does not count for the next.
	next := w.fleetVersion("shop", "2.0.0")
	w.edit(release, func() { release.Spec.ComponentVersionRef = next })
	w.showsDeployed(target, 1, "False Progressing")
	assert.Equal(t, http.StatusNoContent, notify("right", "UpgradeFailed"))
	w.showsDeployed(target, 1, "False Failed")
	assert.Equal(t, "Flux says so", target.Status.Releases[0].Message)

	w.remove(target)
	w.gone(target, &deliveryv1.DeploymentReport{ObjectMeta: w.fleetMeta("edge")})
}
