package operator

import (
	"net/http"
	"testing"

	"github.com/stretchr/testify/require"
	"sigs.k8s.io/controller-runtime/pkg/webhook/admission"
)

func TestAPlanIsRefusedWhileTheQueueIsFull(t *testing.T) {
	p := &planner{turn: make(chan struct{}, 1), places: make(chan struct{}, 1)}
	var request admission.Request
	request.DryRun, request.Object.Raw = new(true), []byte("{}")

	p.places <- struct{}{}
	require.EqualValues(t, http.StatusServiceUnavailable, p.Handle(t.Context(), request).Result.Code)

	<-p.places
	require.True(t, p.Handle(t.Context(), request).Allowed)
	require.Empty(t, p.places)
}
