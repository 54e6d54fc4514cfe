package config

import (
	"fmt"
	"strings"

	configv1 "github.com/windlass-dev/windlass/api/config/v1"
	"github.com/windlass-dev/windlass/internal/rules/object"
)

// Tally is what a pass over a bundle's namespaces came to.
type Tally struct {
	// Copies counts the other namespaces that are in line.
	Copies int32
	// Taken lists the namespaces in which a ConfigMap of that name is somebody else's.
	Taken []string
	// Forbidden lists those in which the author may not write it.
	Forbidden []string
	// NotRemoved lists those with a copy that is no longer wanted, and that the author may not delete.
	NotRemoved []string
	// NotRestarted lists the workloads that the author may not patch.
	NotRestarted []string
}

// Refused counts what the author has no right to.
func (t Tally) Refused() int32 {
	return int32(len(t.Forbidden) + len(t.NotRemoved) + len(t.NotRestarted)) //nolint:gosec // All are short.
}

// Verdict says how the bundle stands. Unless named is set, it tells nobody which other namespaces exist.
func (t Tally) Verdict(bundle *configv1.ConfigBundle, named bool) object.Verdict {
	var problems []string
	author := bundle.Spec.Author.Username
	if len(t.Taken) > 0 {
		problems = append(problems, fmt.Sprintf("a ConfigMap %s that does not belong to this bundle exists in %s; delete it, or set spec.configMapName",
			Name(bundle), some(t.Taken)))
	}
	where := func(namespaces []string, sort string) string {
		if named {
			return some(namespaces)
		}
		return fmt.Sprintf("%d of the %s namespaces", len(namespaces), sort)
	}
	if len(t.Forbidden) > 0 {
		problems = append(problems, fmt.Sprintf("the author, %s, may not write the ConfigMap in %s; grant that, or narrow spec.namespaceSelector",
			author, where(t.Forbidden, "selected")))
	}
	if len(t.NotRemoved) > 0 {
		problems = append(problems, fmt.Sprintf("the author, %s, may not delete the old copy in %s; grant that, or have it deleted",
			author, where(t.NotRemoved, "other")))
	}
	if len(t.NotRestarted) > 0 {
		problems = append(problems, fmt.Sprintf("the author, %s, may not restart %s; grant the right to patch", author, some(t.NotRestarted)))
	}
	if len(problems) > 0 {
		return object.Blocked("%s", strings.Join(problems, ". Also, "))
	}
	return object.Provisioned("ConfigMap %s is current", Name(bundle))
}

func some(items []string) string {
	const shown = 5
	if len(items) <= shown {
		return strings.Join(items, ", ")
	}
	return fmt.Sprintf("%s and %d more", strings.Join(items[:shown], ", "), len(items)-shown)
}
