package cli

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/client/fake"

	organizationv1 "github.com/windlass-dev/windlass/api/organization/v1"
	"github.com/windlass-dev/windlass/internal/convert"
	"github.com/windlass-dev/windlass/internal/importer"
	"github.com/windlass-dev/windlass/internal/scheme"
)

func TestDraftsLeaveOutWhatTheClusterHas(t *testing.T) {
	kong, err := importer.ReadKongDump(convert.Input{Paths: []string{"-"}, Stdin: strings.NewReader(
		`{_format_version: "3.0", services: [{name: stock, url: "https://stock.example.com", routes: [{name: stock, paths: [/stock/v1]}]}]}`)})
	require.NoError(t, err)
	i := importing{drafts: filepath.Join(t.TempDir(), "drafts.yaml")}
	save := func(stored ...client.Object) error {
		plan, err := importer.FromKong(t.Context(), kong, fake.NewClientBuilder().WithScheme(scheme.Scheme).WithObjects(stored...).Build(),
			importer.KongOptions{Namespace: "prod--shop--billing", Zone: "main", Email: "billing@example.com"})
		require.NoError(t, err)
		return i.saveDrafts(plan)
	}
	group := &organizationv1.Group{ObjectMeta: metav1.ObjectMeta{Namespace: "prod", Name: "shop"}}
	team := &organizationv1.Team{ObjectMeta: metav1.ObjectMeta{Namespace: "prod", Name: "shop--billing"}}

	require.NoError(t, save(group))
	drafts, err := os.ReadFile(i.drafts)
	require.NoError(t, err)
	assert.Equal(t, []string{"kind: Team", "kind: ApiSpecification", "kind: Rover"}, regexp.MustCompile(`(?m)^kind: \w+`).FindAllString(string(drafts), -1))

	require.NoError(t, save(group), "the same run again")
	require.NoError(t, save(group, team), "a run after an interrupted one")
	require.ErrorContains(t, save(), "exists and differs", "the file lacks the Group")

	require.NoError(t, os.WriteFile(i.drafts, append(drafts, "# edited\n"...), 0o600))
	require.ErrorContains(t, save(group), "exists and differs")
}
