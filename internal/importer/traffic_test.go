package importer

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	adminv1 "github.com/windlass-dev/windlass/api/admin/v1"
	"github.com/windlass-dev/windlass/api/common"
	roverv1 "github.com/windlass-dev/windlass/api/rover/v1"
)

// zoneAt returns the sample's Zone as Windlass has it, with its routes on a host.
func zoneAt(t *testing.T, host string) *adminv1.Zone {
	zone := planned[adminv1.Zone](t, planMove(t), "Zone", "main")
	zone.Spec.Gateway.Presets[0].URLs[0].Hostname = host
	return zone
}

func TestTheSwitchWaitsForTheRovers(t *testing.T) {
	plan := planMove(t)
	rover := func(name string, reason common.Reason, entries ...roverv1.EntryStatus) *roverv1.Rover {
		r := planned[roverv1.Rover](t, plan, "Rover", name)
		r.Status.Conditions, r.Status.APISubscriptions = []metav1.Condition{{Type: common.Ready, Reason: string(reason), Message: "as a whole"}}, entries
		return r
	}
	switched, err := tryMove(t, sample(t, "controlplane.yaml"), Options{Traffic: New}, zoneAt(t, "next.example.com"),
		rover("orders", common.ReasonProvisioned), rover("storefront", common.ReasonApprovalPending), rover("kiosk", common.ReasonPreconditionNotMet),
		rover("banner", common.ReasonAccessDenied, roverv1.EntryStatus{BasePath: "/a/v1", Reason: common.ReasonError, Message: "Kong is down"}))
	require.NoError(t, err)
	assert.Equal(t, []Note{
		{"Rover prod--shop--ads/banner", "it is not ready for the traffic: /a/v1: Kong is down"},
		{"Rover prod--shop--web/kiosk", "it is not ready for the traffic: as a whole"},
		{"Rover prod--shop--web/scraper", "it is not ready for the traffic: it is not in Windlass"},
	}, switched.Losses)
	require.Len(t, switched.Steps, 1)
	assert.Equal(t, "update routes at https://api.example.com", fmt.Sprint(switched.Steps[0].Action, " ", switched.Steps[0].Detail))
}

func TestGoingBackNeedsNoSecretAndRevivesNoRover(t *testing.T) {
	dump, back := sample(t, "controlplane.yaml", "kind: Secret", "kind: Other"), Options{Traffic: Old, Staging: usual.Staging}
	for host, action := range map[string]Action{"api.example.com": Update, "next.example.com": Keep} {
		plan, err := tryMove(t, dump, back, zoneAt(t, host))
		require.NoError(t, err)
		assert.Empty(t, plan.Losses)
		require.Len(t, plan.Steps, 1)
		assert.Equal(t, action, plan.Steps[0].Action)
		assert.Equal(t, "routes at https://next.example.com", plan.Steps[0].Detail)
	}

	_, err := tryMove(t, dump, back)
	require.ErrorContains(t, err, "import it first")
	for saying, staging := range map[string]map[string]string{
		"needs --staging main=URL": nil, "callers use that address now": {"main": "https://api.example.com/"}, `has no Zone "mian"`: {"mian": "https://a.example.com"},
	} {
		_, err := tryMove(t, dump, Options{Traffic: Old, Staging: staging}, zoneAt(t, "api.example.com"))
		assert.ErrorContains(t, err, saying)
	}
}

func TestAZoneMovesToAnotherKong(t *testing.T) {
	dump := sample(t, "controlplane.yaml", `{url: "https://kong.example.com"}`, `{url: "https://kong.example.com", clientSecret: hush-old-kong}`)
	moveTo := func(admin string, existing ...client.Object) *Plan {
		options := usual
		options.Kongs = map[string]string{"main": admin}
		plan, err := tryMove(t, dump, options, existing...)
		require.NoError(t, err)
		return plan
	}
	plan := moveTo("https://new-kong.example.com")
	require.Empty(t, plan.Losses)
	zone := planned[adminv1.Zone](t, plan, "Zone", "main")
	assert.Equal(t, "https://new-kong.example.com", zone.Spec.Gateway.Admin.URL)
	assert.Empty(t, zone.Spec.Gateway.Admin.ClientSecret, "the old Kong's login does not go to another")
	assert.Equal(t, "https://next.example.com:443", zone.Spec.Gateway.HopURL)

	assert.Empty(t, moveTo("https://new-kong.example.com", zone.DeepCopy()).Losses)
	assert.Contains(t, fmt.Sprint(moveTo("https://third.example.com", zone.DeepCopy()).Losses), "exists with another Kong")
	refused := fmt.Sprint(moveTo("https://admin:hush@new-kong.example.com").Losses)
	assert.Contains(t, refused, "spec.gateway.admin.url")
	assert.NotContains(t, refused, "hush")
}
