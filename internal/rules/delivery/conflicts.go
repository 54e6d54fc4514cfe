package delivery

import (
	"cmp"
	"math"
	"slices"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"

	deliveryv1 "github.com/windlass-dev/windlass/api/delivery/v1"
)

// contender is a binding that has something to publish.
type contender struct {
	entry deliveryv1.PublishedRelease
	// chart is nil if the entry is an earlier one that stays, and release is nil if that is gone.
	chart   *ReleaseChart
	release *deliveryv1.Release
}

// priority lets what runs keep running while its Release is missing.
func (c contender) priority() int32 {
	if c.release == nil {
		return math.MaxInt32
	}
	return c.release.Spec.Priority
}

func (c contender) repels(other contender) bool {
	return c.release != nil && other.release != nil && selects(c.release.Spec.AntiAffinity, other.release.Labels)
}

// selects takes an absent or invalid selector to match nothing, and an empty one everything.
func selects(selector *metav1.LabelSelector, set map[string]string) bool {
	parsed, err := metav1.LabelSelectorAsSelector(selector)
	return err == nil && parsed.Matches(labels.Set(set))
}

// settleConflicts returns the winners by unique name, and tells lost of each loser.
// One that loses its slot stays out even if the slot's winner then falls to an anti-affinity.
func settleConflicts(contenders []contender, lost func(loser contender, why string)) []contender {
	slices.SortFunc(contenders, func(a, b contender) int {
		return cmp.Or(cmp.Compare(b.priority(), a.priority()), cmp.Compare(a.entry.Binding, b.entry.Binding))
	})
	var winners []contender
	holders := map[string]string{}
	for _, c := range contenders {
		if holder, taken := holders[c.entry.UniqueName]; taken {
			lost(c, "binding "+holder+" outranks it for the unique name "+c.entry.UniqueName)
			continue
		}
		holders[c.entry.UniqueName] = c.entry.Binding
		if i := slices.IndexFunc(winners, func(winner contender) bool { return c.repels(winner) || winner.repels(c) }); i >= 0 {
			lost(c, "an anti-affinity keeps it apart from binding "+winners[i].entry.Binding)
			continue
		}
		winners = append(winners, c)
	}
	slices.SortFunc(winners, func(a, b contender) int { return cmp.Compare(a.entry.UniqueName, b.entry.UniqueName) })
	return winners
}
