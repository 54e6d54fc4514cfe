package kong

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/windlass-dev/windlass/internal/rules/names"
)

func TestDistinctRoutesShareNothingInKong(t *testing.T) {
	slugs := []string{"a", "a-a", "hop"}
	var zones []blueprint
	for _, installation := range slugs {
		for _, environment := range slugs {
			for _, zone := range slugs {
				zones = append(zones, blueprint{installation, environment, zone})
			}
		}
	}
	inputs := map[string]string{}
	enter := func(name, input string) {
		require.Empty(t, inputs[name], "%s gives %s too", input, name)
		inputs[name] = input
	}
	for _, b := range zones {
		enter(b.zoneTag(), fmt.Sprint(b))
		for _, team := range []string{"a--a", "a-a--a", "a--a-a"} {
			enter(b.consumerKey(b.zone, names.Join(team, "a")).ID, fmt.Sprint(b, team))
			for _, path := range []string{"/a", "/a/a", "/a-a", "/a.a", "/a/hop", "/a" + hopSuffix, "/a" + relaySuffix} {
				for _, suffix := range []string{"", hopSuffix, relaySuffix, healthSuffix} {
					name, input := b.name(names.Join(team, names.API(path)))+suffix, fmt.Sprint(b, team, path, " ", suffix)
					enter(name, input)
					enter(b.serviceKey(name).ID, input)
					enter(b.routeKey(name).ID, input)
				}
			}
		}
	}
}

// Kong holds these for installations that are running, and a grant is a membership of the name.
func TestNamesAndIDsInKongStay(t *testing.T) {
	b := blueprint{"default", "dev", "main"}
	name := b.name("shop--orders--orders-v1")
	require.Equal(t, "windlass.default.dev.main.shop--orders--orders-v1", name)
	require.Equal(t, "windlass-zone:default:dev:main", b.zoneTag())
	require.Equal(t, "3a570604-b022-525f-bd67-b47d45722aa5", b.serviceKey(name).ID)
	require.Equal(t, "36ed3f64-3a9b-567e-a6d9-f5e74238a96e", b.routeKey(name).ID)
	require.Equal(t, "2c34710d-ac0b-58b2-a91f-3903fdb9adfd", b.consumerKey("main", "shop--web--till").ID)
	require.Equal(t, "908d8871-6b51-53cc-b5a2-65c2aa6215ba", b.plugin("acl", nil, nil, scope{service: b.serviceKey(name)}).ID)
}
