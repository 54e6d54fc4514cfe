package chart

import (
	"io/fs"
	"path"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/windlass-dev/windlass/deploy"
	"github.com/windlass-dev/windlass/internal/rules/protection"
	"github.com/windlass-dev/windlass/internal/scheme"
)

func TestEveryKindBelongsToOneDomain(t *testing.T) {
	files, err := fs.Glob(deploy.Files, "crds/*.yaml")
	require.NoError(t, err)
	var defined []string
	owned := []string{"planreviews.plan", "restoremodes.admin"} // These serve all domains.
	for _, file := range files {
		group, plural, _ := strings.Cut(strings.TrimSuffix(path.Base(file), ".yaml"), ".windlass.dev_")
		defined = append(defined, plural+"."+group)
	}
	for _, d := range Domains() {
		owned = slices.Concat(owned, d.Reconciled, d.Plain, d.Records)
		assert.Subset(t, defined, slices.Concat(d.Team, d.Mutate, d.Validate), d.Name)
	}
	assert.ElementsMatch(t, defined, owned, "list each kind under reconciled, plain or records in deploy/chart/domains")
}

func TestPlansKnowWhichKindsAreProtected(t *testing.T) {
	var inChart, inRules []string
	for _, d := range Domains() {
		inChart = append(inChart, d.Protect...)
	}
	for kind := range scheme.Scheme.AllKnownTypes() {
		if group, ours := strings.CutSuffix(kind.Group, ".windlass.dev"); ours && protection.Covers(kind.Kind) {
			inRules = append(inRules, strings.ToLower(kind.Kind)+"s."+group)
		}
	}
	assert.ElementsMatch(t, inChart, inRules)
}
