package cli

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/windlass-dev/windlass/internal/cmdline"
	"github.com/windlass-dev/windlass/internal/insight"
)

func TestAnObjectIsNamedAsInKubectl(t *testing.T) {
	for want, args := range map[string][]string{
		"Rover/team/a": {"rover/a"}, "Rover/team/b": {"Rovers", "b"}, "Target/team/a.b": {"tgt/a.b"}, "Registry/team/a": {"registries.v1.delivery.windlass.dev/a"},
		"Cluster/team/a": {"cluster.cluster/a"}, "Environment/prod/prod": {"environment/prod"},
	} {
		kind, name, err := parseObject(args)
		require.NoError(t, err)
		assert.Equal(t, want, kind.locate(name, "team", false).String())
	}
	for _, args := range [][]string{{"rover"}, {"rover/"}, {"rover/a", "b"}, {"pod/a"}, {"gateway.networking.k8s.io/a"}, {`rover/a" OR "`}} {
		_, _, err := parseObject(args)
		assert.ErrorAs(t, err, new(cmdline.UsageError), "%q", args)
	}
	for _, kind := range insight.Kinds() {
		_, err := kindNamed(kind)
		assert.NoError(t, err)
	}
}
