package cli

import (
	"fmt"
	"io"
	"strings"
	"text/tabwriter"

	planv1 "github.com/windlass-dev/windlass/api/plan/v1"
	"github.com/windlass-dev/windlass/internal/apply"
	"github.com/windlass-dev/windlass/internal/insight"
)

var (
	signs = map[string]string{
		string(planv1.Add): "+", string(planv1.Change): "~", string(planv1.Remove): "-",
		string(apply.Created): "+", string(apply.Configured): "~", "deleted": "-",
	}
	// headings are in the order of printing. A type that only a newer installation knows comes under its own name.
	headings = [][2]string{
		{string(planv1.Route), "Routes"},
		{string(planv1.Client), "Clients"},
		{string(planv1.Grant), "Grants"},
		{string(planv1.EventStream), "Event streams"},
		{string(planv1.EventSubscription), "Event subscriptions"},
		{string(planv1.Release), "Releases"},
		{string(planv1.Approval), "Approvals that wait for somebody"},
	}
)

// sections is text under headings, with its columns lined up.
type sections struct {
	order []string
	rows  map[string][][]string
}

func (s *sections) add(heading string, cells ...string) {
	if _, known := s.rows[heading]; !known {
		s.order = append(s.order, heading)
	}
	s.rows[heading] = append(s.rows[heading], cells)
}

func (s *sections) String() string {
	var text strings.Builder
	for _, heading := range s.order {
		var block strings.Builder
		columns := tabwriter.NewWriter(&block, 0, 0, 2, ' ', 0)
		for _, cells := range s.rows[heading] {
			for _, cell := range cells {
				fmt.Fprint(columns, "\t", insight.Printable(cell))
			}
			fmt.Fprintln(columns)
		}
		if columns.Flush() == nil && block.Len() > 0 {
			text.WriteString(insight.Printable(heading) + ":\n")
			for line := range strings.Lines(block.String()) {
				text.WriteString(strings.TrimRight(line, " \n") + "\n")
			}
			text.WriteString("\n")
		}
	}
	return text.String()
}

func (p planned) print(to io.Writer) error {
	if !p.Changes {
		_, err := fmt.Fprintln(to, "No changes.")
		return err
	}
	s, headingOf, counts := sections{rows: map[string][][]string{}}, map[planv1.EffectType]string{}, map[planv1.Action]int{}
	for _, o := range p.Objects {
		note := ""
		if o.Unplanned {
			note = "(not all that follows from this can be planned)"
		}
		if sign := signs[o.Result]; sign != "" {
			s.add("Objects", sign+" "+o.Kind, strings.TrimPrefix(o.Namespace+"/"+o.Name, "/"), note)
		}
	}
	for _, heading := range headings {
		s.order, s.rows[heading[1]], headingOf[planv1.EffectType(heading[0])] = append(s.order, heading[1]), nil, heading[1]
	}
	for _, effect := range p.Effects {
		if counts[effect.Action]++; headingOf[effect.Type] == "" {
			headingOf[effect.Type] = string(effect.Type)
		}
		s.add(headingOf[effect.Type], signs[string(effect.Action)]+" "+effect.Name, spoken(effect.Owner), details(effect))
	}
	for _, loss := range p.LosingAccess {
		s.add("Would lose access", "! "+loss.Resource, spoken(loss.Subscriber))
	}
	for _, verdict := range p.NotReady {
		s.add("Would not be Ready", spoken(verdict.Object), verdict.Reason+": "+verdict.Message)
	}
	for _, zone := range p.Resumed {
		s.add("Would make the writes that a pause has held", spoken(zone), "they are not in this plan; windlass upgrade check lists them")
	}
	for _, verdict := range p.Protected {
		s.add("Would be refused until somebody consents", spoken(verdict.Object), verdict.Message)
	}
	summary := fmt.Sprintf("Plan: %d to add, %d to change, %d to remove.", counts[planv1.Add], counts[planv1.Change], counts[planv1.Remove])
	if p.Hidden > 0 {
		summary += fmt.Sprintf(" %d more in objects that you may not read.", p.Hidden)
	}
	_, err := fmt.Fprintln(to, s.String()+summary)
	return err
}

func spoken(ref string) string { return strings.Replace(ref, "/", " ", 1) }

func details(effect planv1.Effect) string {
	var parts []string
	note := func(lead, text string) {
		if text != "" {
			parts = append(parts, lead+text)
		}
	}
	note("zone ", effect.Zone)
	value := effect.From + effect.To
	if effect.From == effect.To {
		value = effect.To
	} else if effect.Action == planv1.Change {
		value = fmt.Sprintf("%q -> %q", effect.From, effect.To)
	}
	if effect.Type == planv1.Grant || effect.Type == planv1.EventSubscription {
		note("scopes ", value)
	} else {
		note("", value)
	}
	note("strategy ", effect.Strategy)
	note("in stage ", effect.Stage)
	note("changes ", strings.Join(effect.Fields, ", "))
	return strings.Join(parts, "; ")
}
