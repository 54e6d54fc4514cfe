package operator

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client/fake"

	adminv1 "github.com/windlass-dev/windlass/api/admin/v1"
	clusterv1 "github.com/windlass-dev/windlass/api/cluster/v1"
	codev1 "github.com/windlass-dev/windlass/api/code/v1"
	"github.com/windlass-dev/windlass/api/common"
	configv1 "github.com/windlass-dev/windlass/api/config/v1"
	"github.com/windlass-dev/windlass/internal/rules/object"
	"github.com/windlass-dev/windlass/internal/scheme"
)

func TestRestoredClustersAndCodeInstancesArePaused(t *testing.T) {
	const restored = "restored from a backup; check that nothing is newer"
	withPause := func(value string) object.Object {
		return &clusterv1.Cluster{ObjectMeta: metav1.ObjectMeta{Annotations: map[string]string{common.PausedAnnotation: value}}}
	}
	for name, c := range map[string]struct {
		created object.Object
		endedAt *metav1.Time
		want    string
	}{
		"a Cluster":           {created: &clusterv1.Cluster{}, want: restored},
		"a CodeInstance":      {created: &codev1.CodeInstance{}, want: restored},
		"one that says false": {created: withPause("false"), want: restored},
		"one that is paused":  {created: withPause("moving racks"), want: "moving racks"},
		"a ConfigBundle":      {created: &configv1.ConfigBundle{}},
		"after the restore":   {created: &clusterv1.Cluster{}, endedAt: new(metav1.Now())},
	} {
		mode := &adminv1.RestoreMode{ObjectMeta: metav1.ObjectMeta{Name: adminv1.RestoreModeName}, Status: adminv1.RestoreModeStatus{EndedAt: c.endedAt}}
		live := fake.NewClientBuilder().WithScheme(scheme.Scheme).WithObjects(mode).Build()
		require.NoError(t, stampRestored(t.Context(), cluster{live: live}, c.created))
		assert.Equal(t, c.want, c.created.GetAnnotations()[common.PausedAnnotation], name)
	}
}
