package roverapi

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"

	"github.com/windlass-dev/windlass/api/common"
	roverv1 "github.com/windlass-dev/windlass/api/rover/v1"
	"github.com/windlass-dev/windlass/internal/rules/object"
)

func TestAPauseThatHasEndedIsNoLongerTheStatus(t *testing.T) {
	paused := metav1.ObjectMeta{Name: "shop", Annotations: map[string]string{common.PausedAnnotation: "true"}}
	unpaused := metav1.ObjectMeta{Name: "shop"}
	for name, c := range map[string]struct {
		now      metav1.ObjectMeta
		heldBy   string
		expected Overall
	}{
		"still paused":         {paused, "Rover", Blocked},
		"no longer paused":     {unpaused, "Rover", Pending},
		"in a Zone that waits": {unpaused, "Zone", Blocked},
	} {
		rover := &roverv1.Rover{TypeMeta: metav1.TypeMeta{Kind: "Rover"}, ObjectMeta: c.now}
		object.PauseOn(c.heldBy, &paused).Apply(rover)
		fields, err := runtime.DefaultUnstructuredConverter.ToUnstructured(rover)
		require.NoError(t, err)
		assert.Equal(t, c.expected, StatusOf(&unstructured.Unstructured{Object: fields}).OverallStatus, name)
	}
}
