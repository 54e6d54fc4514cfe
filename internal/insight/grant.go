package insight

import (
	"cmp"
	"encoding/csv"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"
	"text/tabwriter"
	"time"
	"unicode"

	"github.com/windlass-dev/windlass/internal/rules/names"
)

// Access is who may call what.
type Access struct {
	Grants []Grant `json:"grants"`
	// Notes say what could not be looked at.
	Notes []string `json:"notes,omitempty"`
}

// The types of Grant.
const (
	APIGrant   = "API"
	EventGrant = "Event"
)

// Grant says that one application may call an API, or receive the events of a type.
type Grant struct {
	Environment string `json:"environment"`
	// Team, as <group>--<team>, and Application are the caller.
	Team        string `json:"team"`
	Application string `json:"application"`
	// Type is APIGrant or EventGrant, and Resource the base path or event type.
	Type     string   `json:"type"`
	Resource string   `json:"resource"`
	Scopes   []string `json:"scopes,omitempty"`
	// ProviderTeam and ProviderApplication are who is called.
	ProviderTeam        string `json:"providerTeam,omitempty"`
	ProviderApplication string `json:"providerApplication,omitempty"`
	// Since is when the last decision that it rests on was made or, without one, when it was first asked for.
	Since     time.Time `json:"since,omitzero"`
	ExpiresAt time.Time `json:"expiresAt,omitzero"`
	// Strategy is Auto, Simple or FourEyes, or empty if the user may not read the Approval.
	Strategy string `json:"strategy,omitempty"`
	// DecidedBy is empty if nobody had to decide.
	DecidedBy []string `json:"decidedBy,omitempty"`
	// Unverified is true if nobody authenticated one of those names.
	Unverified bool `json:"unverified,omitempty"`
	// Approval is <namespace>/<name>.
	Approval string `json:"approval,omitempty"`
}

// Caller is the application's client id.
func (g Grant) Caller() string { return names.Join(g.Team, g.Application) }

// Filter chooses grants. An empty field matches all.
type Filter struct {
	// Caller is an application's name or client id.
	Caller string
	// Resource is a base path or event type, and matches those below it too.
	Resource string
	// Team is <group>--<team>, on either side.
	Team string
}

// Apply returns the grants that match, sorted by environment, resource and caller.
func (f Filter) Apply(grants []Grant) []Grant {
	chosen := slices.DeleteFunc(append([]Grant{}, grants...), func(g Grant) bool {
		return f.Caller != "" && f.Caller != g.Application && f.Caller != g.Caller() ||
			f.Team != "" && f.Team != g.Team && f.Team != g.ProviderTeam ||
			f.Resource != "" && !within(g, f.Resource)
	})
	slices.SortStableFunc(chosen, func(a, b Grant) int {
		return cmp.Or(cmp.Compare(a.Environment, b.Environment), cmp.Compare(a.Resource, b.Resource), cmp.Compare(a.Caller(), b.Caller()))
	})
	return chosen
}

func within(g Grant, resource string) bool {
	separator := "/"
	if g.Type == EventGrant {
		separator = "."
	}
	return strings.HasPrefix(strings.ToLower(g.Resource)+separator, strings.TrimSuffix(strings.ToLower(resource), separator)+separator)
}

// Decider says in a few words on whose decision the grant rests.
func (g Grant) Decider() string {
	switch people := strings.Join(g.DecidedBy, ", "); {
	case g.Unverified:
		return people + " (unverified)"
	case people == "" && g.Strategy != "":
		return "(automatic)"
	default:
		return people
	}
}

// WriteTable writes grants for a terminal.
func WriteTable(to io.Writer, grants []Grant) error {
	table := tabwriter.NewWriter(to, 0, 0, 3, ' ', 0)
	fmt.Fprintln(table, "ENVIRONMENT\tCALLER\tTYPE\tRESOURCE\tSCOPES\tPROVIDER\tSINCE\tDECIDED BY\tEXPIRES")
	for _, g := range grants {
		cells := []string{g.Environment, g.Caller(), g.Type, g.Resource, strings.Join(g.Scopes, ","), g.ProviderTeam, stamp(g.Since), g.Decider(), stamp(g.ExpiresAt)}
		for i, cell := range cells {
			cells[i] = cmp.Or(Printable(cell), "-")
		}
		fmt.Fprintln(table, strings.Join(cells, "\t"))
	}
	return table.Flush()
}

// WriteCSV writes grants for a spreadsheet, which takes no cell for a formula.
func WriteCSV(to io.Writer, grants []Grant) error {
	rows := [][]string{{
		"environment", "team", "application", "type", "resource", "scopes", "provider_team", "provider_application",
		"since", "expires_at", "strategy", "decided_by", "unverified", "approval",
	}}
	for _, g := range grants {
		row := []string{
			g.Environment, g.Team, g.Application, g.Type, g.Resource, strings.Join(g.Scopes, " "), g.ProviderTeam, g.ProviderApplication,
			stamp(g.Since), stamp(g.ExpiresAt), g.Strategy, strings.Join(g.DecidedBy, " "), strconv.FormatBool(g.Unverified), g.Approval,
		}
		for i, cell := range row {
			row[i] = inert(cell)
		}
		rows = append(rows, row)
	}
	return csv.NewWriter(to).WriteAll(rows)
}

// inert puts an apostrophe before whatever could start a formula: at the start of a cell, and after a
// semicolon, where spreadsheets of many countries start a cell.
func inert(cell string) string {
	parts := strings.Split(Printable(cell), ";")
	for i, part := range parts {
		if start := strings.TrimLeftFunc(part, func(r rune) bool { return r == '"' || unicode.IsSpace(r) }); strings.IndexAny(start, "=+-@＝＋－＠") == 0 {
			parts[i] = "'" + part
		}
	}
	return strings.Join(parts, ";")
}

// Printable spells out whatever would steer a terminal or break a line.
func Printable(text string) string {
	var plain strings.Builder
	for _, r := range text {
		if unicode.IsGraphic(r) {
			plain.WriteRune(r)
		} else {
			plain.WriteString(strings.Trim(strconv.QuoteRune(r), "'"))
		}
	}
	return plain.String()
}

func stamp(at time.Time) string {
	if at.IsZero() {
		return ""
	}
	return at.UTC().Format(time.RFC3339)
}
