package delivery

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/validation"

	deliveryv1 "github.com/windlass-dev/windlass/api/delivery/v1"
	"github.com/windlass-dev/windlass/internal/rules/api"
	"github.com/windlass-dev/windlass/internal/rules/names"
	"github.com/windlass-dev/windlass/internal/rules/object"
)

func TestDistinctInputsNeverShareAName(t *testing.T) {
	// Joined by dashes or cut short, many of these read the same.
	long := strings.Repeat("a", maxNameLength-1)
	words := []string{"a", "b", "a-a", "a-b", "a--a", "a.a", "a-a-a", long + "a", long + "b"}
	inputs := map[string]string{}
	enter := func(name string, input ...string) {
		if earlier, taken := inputs[name]; taken {
			require.Equal(t, earlier, fmt.Sprint(input), "both give %s", name)
		}
		inputs[name] = fmt.Sprint(input)
	}
	for _, x := range words {
		enter("task "+BootstrapRecordName(x), x)
		for _, y := range words {
			enter("reference "+RefValue(x, y), x, y)
			enter("label "+labelValue(x+y), x+y)
			require.Empty(t, validation.IsValidLabelValue(labelValue(x+y)))
			if names.IsSlug(y) {
				require.Empty(t, validation.IsDNS1123Subdomain(GateName(x, y, nil)))
				enter("approval "+GateName(x, y, nil), x, y)
			}
			for _, z := range words {
				if names.IsSlug(x) && names.IsSlug(y) {
					subscriber := object.Ref{Kind: "Rover", Namespace: names.Join("dev", "rollout", x), Name: y}
					enter("approval "+api.ApprovalName(subscriber, names.API("/"+z)), subscriber.String(), z)
				}
				binding := BindingName(x, &deliveryv1.Target{ObjectMeta: metav1.ObjectMeta{Namespace: y, Name: z}})
				require.Empty(t, validation.IsDNS1123Subdomain(binding))
				enter("binding "+binding, x, y, z)
				enter("task "+ReleaseRecordName(x, y, z), x, y, z)
			}
		}
	}
}
