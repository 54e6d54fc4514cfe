package portal

import (
	"mime"
	"slices"

	roverv1 "github.com/windlass-dev/windlass/api/rover/v1"
	"github.com/windlass-dev/windlass/internal/insight"
)

// focus is a filter that a click on the graph has set.
type focus struct{ Name, Value, Clear string }

type accessPage struct {
	Grants      page[insight.Grant]
	Graph       *graph
	Focus       []focus
	Notes       []string
	Download    string
	Revocations []*roverv1.Revocation
}

func (v *visit) grants() (*insight.Access, error) {
	access, err := v.inspector(v.cached).Access(v.ctx, v.environment)
	if err != nil {
		return nil, err
	}
	filter := insight.Filter{Caller: v.query.Get("caller"), Resource: v.query.Get("resource"), Team: v.query.Get("team")}
	access.Grants = slices.DeleteFunc(filter.Apply(access.Grants), func(g insight.Grant) bool {
		return !v.covers(g.Environment) || !v.matches(g.Caller(), g.Type, g.Resource, g.ProviderTeam, g.Decider())
	})
	return access, nil
}

func (v *visit) access() error {
	access, err := v.grants()
	if err != nil {
		return err
	}
	shown := accessPage{
		Grants: paged(v, access.Grants), Graph: v.draw(access.Grants), Notes: access.Notes, Download: Root + "access.csv" + v.with(),
		Revocations: list(v, func(r *roverv1.Revocation) bool {
			return r.Spec.Lifted == nil && v.matches(r.Spec.Team, r.Spec.Application)
		}),
	}
	for _, name := range []string{"team", "caller", "resource"} {
		if value := v.query.Get(name); value != "" {
			shown.Focus = append(shown.Focus, focus{name, value, v.with(name, "")})
		}
	}
	return v.show("access", "Access", shown)
}

func (v *visit) accessCSV() error {
	access, err := v.grants()
	if err != nil {
		return err
	}
	v.download("access.csv", "text/csv")
	_ = insight.WriteCSV(v.w, access.Grants) // An error means that the browser has gone.
	return nil
}

// download has the browser save the answer rather than show it.
func (v *visit) download(file, contentType string) {
	v.w.Header().Set("Content-Type", contentType+"; charset=utf-8")
	v.w.Header().Set("Content-Disposition", mime.FormatMediaType("attachment", map[string]string{"filename": file}))
}
