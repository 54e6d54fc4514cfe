package registry

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/windlass-dev/windlass/internal/rules/delivery"
	"github.com/windlass-dev/windlass/internal/rules/names"
)

func TestEqualContentGivesEqualBytes(t *testing.T) {
	units := []delivery.Unit{{Suffix: "app", Labels: map[string]string{"a": "1", "b": "2"}, Values: []byte("{}")}}
	first, err := packUnits("fleet/release-app", "v0.0.0-r1", units)
	require.NoError(t, err)
	second, err := packUnits("fleet/release-app", "v0.0.0-r1", units)
	require.NoError(t, err)
	assert.Equal(t, first.archive, second.archive)
}

func TestTheTemplateChangesOnlyWithTheChartFormat(t *testing.T) {
	assert.Equal(t, "17c3200e9cc60e1ec5aae7131c365020", names.Digest(string(chartTemplate)), "raise chartFormat in the rules, so that no tag changes content")
}
