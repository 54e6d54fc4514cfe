package chart

import (
	"fmt"
	"os"
	"path"
	"slices"
	"testing"

	"github.com/google/cel-go/cel"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	lua "github.com/yuin/gopher-lua"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"sigs.k8s.io/yaml"

	approvalv1 "github.com/windlass-dev/windlass/api/approval/v1"
	"github.com/windlass-dev/windlass/api/common"
	roverv1 "github.com/windlass-dev/windlass/api/rover/v1"
	"github.com/windlass-dev/windlass/internal/rules/object"
)

func reported(reason common.Reason) *roverv1.Rover {
	rover := &roverv1.Rover{ObjectMeta: metav1.ObjectMeta{Generation: 1}}
	object.Because(reason, "the cause").Apply(rover)
	return rover
}

func TestHealthChecksUnderstandEveryState(t *testing.T) {
	unreported, edited := &roverv1.Rover{ObjectMeta: metav1.ObjectMeta{Generation: 1}}, reported(common.ReasonProvisioned)
	unreported.Status.ObservedGeneration, edited.Generation = -1, 2
	for name, test := range map[string]struct {
		rover               *roverv1.Rover
		argo, message, flux string
	}{
		"ready":            {reported(common.ReasonProvisioned), "Healthy", "the cause", "Current"},
		"pending approval": {reported(common.ReasonApprovalPending), "Suspended", "the cause", "Current"},
		"paused":           {reported(common.ReasonPaused), "Suspended", "the cause", "InProgress"},
		"denied":           {reported(common.ReasonAccessDenied), "Degraded", "the cause", "Failed"},
		"invalid":          {reported(common.ReasonValidationFailed), "Degraded", "the cause", "Failed"},
		"working":          {reported(common.ReasonProvisioning), "Progressing", "the cause", "InProgress"},
		"retrying":         {reported(common.ReasonError), "Progressing", "the cause", "InProgress"},
		"blocked":          {reported(common.ReasonPreconditionNotMet), "Progressing", "the cause", "InProgress"},
		"unreported":       {unreported, "Progressing", "waiting for Windlass", "InProgress"},
		"edited since":     {edited, "Progressing", "waiting for Windlass", "InProgress"},
	} {
		t.Run(name, func(t *testing.T) {
			status, message := argoHealth(t, test.rover)
			assert.Equal(t, []string{test.argo, test.message, test.flux}, []string{status, message, fluxHealth(t, test.rover)})
		})
	}

	leaving := reported(common.ReasonProvisioned)
	leaving.DeletionTimestamp = new(metav1.Now())
	status, _ := argoHealth(t, leaving)
	assert.Equal(t, "Progressing", status)
	status, _ = argoHealth(t, &approvalv1.Decision{})
	assert.Equal(t, "Healthy", status, "a kind without a status")
}

// argoHealth runs the script as Argo CD does: in the same interpreter, with the base library alone.
func argoHealth(t *testing.T, o runtime.Object) (status, message string) {
	data, err := os.ReadFile("../../deploy/health/argocd.yaml")
	require.NoError(t, err)
	var configMap struct{ Data map[string]string }
	require.NoError(t, yaml.Unmarshal(data, &configMap))
	var overrides map[string]map[string]string
	require.NoError(t, yaml.Unmarshal([]byte(configMap.Data["resource.customizations"]), &overrides))
	content, err := runtime.DefaultUnstructuredConverter.ToUnstructured(o)
	require.NoError(t, err)

	state := lua.NewState(lua.Options{SkipOpenLibs: true})
	defer state.Close()
	lua.OpenBase(state)
	state.SetGlobal("obj", toLua(state, content))
	for pattern, override := range overrides {
		if matches, _ := path.Match(pattern, roverv1.GroupVersion.Group+"/Rover"); matches {
			require.NoError(t, state.DoString(override["health.lua"]))
		}
	}
	return state.GetField(state.Get(-1), "status").String(), state.GetField(state.Get(-1), "message").String()
}

func toLua(state *lua.LState, value any) lua.LValue {
	table := state.NewTable()
	switch value := value.(type) {
	case nil:
		return lua.LNil
	case int64:
		return lua.LNumber(value)
	case []any:
		for _, item := range value {
			table.Append(toLua(state, item))
		}
	case map[string]any:
		for key, item := range value {
			table.RawSetString(key, toLua(state, item))
		}
	default:
		return lua.LString(fmt.Sprint(value))
	}
	return table
}

// fluxHealth evaluates the expressions in Flux's order, which starts with the generation.
func fluxHealth(t *testing.T, rover *roverv1.Rover) string {
	if rover.Status.ObservedGeneration != rover.Generation {
		return "InProgress"
	}
	checks, err := FluxHealthChecks()
	require.NoError(t, err)
	check := checks[slices.IndexFunc(checks, func(c FluxHealthCheck) bool {
		return c.Kind == "Rover" && c.APIVersion == roverv1.GroupVersion.String()
	})]
	content, err := runtime.DefaultUnstructuredConverter.ToUnstructured(rover)
	require.NoError(t, err)
	environment, err := cel.NewEnv(cel.Variable("status", cel.DynType))
	require.NoError(t, err)
	holds := func(expression string) bool {
		compiled, issues := environment.Compile(expression)
		require.NoError(t, issues.Err())
		program, err := environment.Program(compiled)
		require.NoError(t, err)
		result, _, err := program.Eval(content)
		require.NoError(t, err)
		return result.Value().(bool)
	}
	switch {
	case holds(check.Failed):
		return "Failed"
	case holds(check.Current):
		return "Current"
	}
	return "InProgress"
}
