package rehearsal

import (
	"strconv"
	"testing"

	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"

	planv1 "github.com/windlass-dev/windlass/api/plan/v1"
	"github.com/windlass-dev/windlass/internal/rules/object"
)

func TestStandInsCostInProportionToTheirKeys(t *testing.T) {
	const keys = 1000
	ref := object.Ref{Kind: "Secret", Namespace: "prod--shop--web", Name: "many"}
	var declared []planv1.SecretKeys
	for i := range keys {
		declared = append(declared, planv1.SecretKeys{Namespace: ref.Namespace, Name: ref.Name, Keys: []string{strconv.Itoa(i)}})
	}
	var secrets standIns
	allocations := testing.AllocsPerRun(1, func() {
		secrets = standIns{newMemory(nil), refSet{}}
		secrets.declare(declared)
	})
	require.Len(t, secrets.memory.objects[ref].(*corev1.Secret).Data, keys)
	require.Less(t, int(allocations), 50*keys)
}
