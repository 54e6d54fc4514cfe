package portal

import (
	"cmp"
	"html/template"
	"maps"
	"net/http"
	"slices"
	"strings"

	deliveryv1 "github.com/windlass-dev/windlass/api/delivery/v1"
	"github.com/windlass-dev/windlass/internal/rules/delivery"
	"github.com/windlass-dev/windlass/internal/rules/names"
	"github.com/windlass-dev/windlass/internal/rules/object"
)

const (
	maxColumns = 24
	// versionHeader names the version of the fleet that a browser shows, which need not be sent again.
	versionHeader = "Windlass-Shown"
)

// rollout is where a Rollout stands.
type rollout struct {
	object.Ref
	deliveryv1.Progress
	// From is the stable version, and To the candidate's.
	From, To       string
	Stages         []stage
	Arrived, Total int
	// version changes whenever the rest does.
	version string
}

type stage struct{ Name, State string }

func (v *visit) rollouts() (found []rollout) {
	for _, stored := range list[deliveryv1.Rollout](v, nil) {
		found = append(found, v.rolloutOf(stored))
	}
	return found
}

func (v *visit) rolloutOf(stored *deliveryv1.Rollout) rollout {
	r := rollout{Ref: object.RefTo("Rollout", stored), Progress: stored.Spec.Progress, version: stored.ResourceVersion}
	if i := slices.IndexFunc(r.Revisions, func(revision deliveryv1.RolloutRevision) bool { return revision.ID == r.Candidate }); i >= 0 {
		r.To = r.Revisions[i].Version
	}
	if stable := delivery.Stable(stored); stable != nil {
		// New values make a new revision of the same version.
		if r.From = stable.Version; r.From == r.To {
			r.To += " (" + r.Candidate + ")"
		}
	}
	for _, assignment := range r.Assigned {
		if assignment.Arrived && assignment.Revision == r.Candidate {
			r.Arrived++
		}
	}
	if profile := get[deliveryv1.Profile](v, v.cached, r.Namespace, r.Name); profile != nil && profile.Spec.Rollout != nil {
		r.Total, r.version = int(profile.Status.MatchedTargets), r.version+" "+profile.ResourceVersion
		r.Stages = stagesOf(r.Progress, profile.Spec.Rollout.Stages)
	}
	return r
}

func stagesOf(progress deliveryv1.Progress, planned []deliveryv1.Stage) (stages []stage) {
	for _, s := range planned {
		state := "Ahead"
		if slices.Contains(progress.Passed, s.Name) {
			state = "Passed"
		} else if s.Name == progress.Stage {
			state = string(progress.Phase)
		}
		stages = append(stages, stage{s.Name, state})
	}
	return stages
}

// cell is a Release on a Target.
type cell struct {
	Version, Tone string
	// Note is what the tone says, for those who cannot see it.
	Note string
}

type fleetRow struct {
	standing
	Frozen bool
	// Cells has one for each column.
	Cells []template.HTML
}

type fleetPage struct {
	Version         string
	Moving, Settled []rollout
	Columns         []string
	// MoreColumns counts the Releases that are left out.
	MoreColumns int
	Targets     page[row[*deliveryv1.Target]]
	Rows        []fleetRow
}

func (v *visit) fleet() error {
	f := fleetPage{Targets: paged(v, rows(v, func(target *deliveryv1.Target) (texts []string) {
		for key, value := range target.Labels {
			texts = append(texts, key+"="+value)
		}
		for _, release := range target.Status.Releases {
			texts = append(texts, release.UniqueName+"@"+release.Version, string(release.Health))
		}
		return texts
	}))}
	versions, candidates := []string{count(f.Targets.Total, "")}, map[string]bool{}
	for _, r := range v.rollouts() {
		if versions, candidates[r.Candidate] = append(versions, r.version), true; r.Phase == deliveryv1.PhaseComplete {
			f.Settled = append(f.Settled, r)
		} else {
			f.Moving = append(f.Moving, r)
		}
	}
	for _, target := range f.Targets.Rows {
		versions = append(versions, target.Object.ResourceVersion)
	}
	if f.Version = names.Digest(versions...); v.failure == nil && v.r.Header.Get(versionHeader) == f.Version {
		v.w.WriteHeader(http.StatusNoContent)
		return nil
	}
	f.Columns, f.MoreColumns = v.columns(f.Targets.Rows)
	drawn := map[cell]template.HTML{}
	for _, target := range f.Targets.Rows {
		line := fleetRow{target.standing, target.Object.Spec.Frozen, slices.Repeat([]template.HTML{"<td></td>"}, len(f.Columns))}
		for _, release := range target.Object.Status.Releases {
			if i, shown := slices.BinarySearch(f.Columns, release.UniqueName); shown {
				line.Cells[i] = v.drawOnce(drawn, cellOf(release, candidates[release.Revision]))
			}
		}
		f.Rows = append(f.Rows, line)
	}
	return v.show("fleet", "Fleet", f)
}

// columns returns, in order, the Releases that are searched for and then those on the most Targets, and counts the others.
func (v *visit) columns(targets []row[*deliveryv1.Target]) (shown []string, others int) {
	weight := map[string]int{}
	for _, target := range targets {
		for _, release := range target.Object.Status.Releases {
			if weight[release.UniqueName]++; slices.Contains(v.words, release.UniqueName) {
				weight[release.UniqueName] += pageSize
			}
		}
	}
	shown = slices.SortedFunc(maps.Keys(weight), func(a, b string) int { return cmp.Or(weight[b]-weight[a], cmp.Compare(a, b)) })
	shown = shown[:min(len(shown), maxColumns)]
	slices.Sort(shown)
	return shown, len(weight) - len(shown)
}

func cellOf(release deliveryv1.TargetRelease, isCandidate bool) cell {
	c := cell{Version: release.Version, Tone: tone(release.Health), Note: cmp.Or(string(release.Health), "Published")}
	if isCandidate {
		c.Tone, c.Note = c.Tone+" new", c.Note+", being rolled out"
	}
	return c
}

// drawOnce spares the template most of a fleet's cells, of which few differ.
func (v *visit) drawOnce(drawn map[cell]template.HTML, c cell) template.HTML {
	if drawn[c] == "" {
		var html strings.Builder
		v.succeeded(pages()["fleet"].ExecuteTemplate(&html, "cell", c))
		drawn[c] = template.HTML(html.String()) //nolint:gosec // A template has escaped it.
	}
	return drawn[c]
}
