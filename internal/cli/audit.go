package cli

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"text/tabwriter"
	"time"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/windlass-dev/windlass/internal/audit"
	"github.com/windlass-dev/windlass/internal/cmdline"
	"github.com/windlass-dev/windlass/internal/insight"
	"github.com/windlass-dev/windlass/internal/rules/names"
	"github.com/windlass-dev/windlass/internal/trail"
)

// past holds the flags with which "windlass access" answers from the audit log.
type past struct {
	// at is nil without --at. An empty value is a mistake, and must not pass for the present.
	at       *time.Time
	location trail.Location
}

func (p *past) bind(flags *pflag.FlagSet) {
	flags.Func("at", "answer from the audit log, for a `time` such as 2026-03-01T14:00:00+01:00, or the start of a day in UTC", func(text string) error {
		at, err := parseMoment(text)
		p.at = &at
		return err
	})
	p.location.Bind(flags)
}

func parseMoment(text string) (time.Time, error) {
	for _, layout := range []string{time.RFC3339, "2006-01-02T15:04Z07:00", "2006-01-02T15:04:05", "2006-01-02T15:04", time.DateOnly} {
		if at, err := time.Parse(layout, strings.Replace(strings.ToUpper(strings.TrimSpace(text)), " ", "T", 1)); err == nil {
			if at.After(time.Now()) {
				return at, errors.New("that is in the future; a time without an offset is in UTC")
			}
			return at, nil
		}
	}
	return time.Time{}, errors.New("give a day such as 2026-03-01, or a time such as 2026-03-01T14:00:00+01:00")
}

// answer prints the grants that were in force. It needs no cluster.
func (p *past) answer(command *cobra.Command, namespace string, filter insight.Filter, output string) error {
	log, err := p.location.Open()
	if err != nil {
		return err
	}
	access, err := trail.Access(command.Context(), log, names.Environment(namespace), *p.at)
	if err != nil {
		return err
	}
	access.Grants = filter.Apply(insight.Filter{Team: names.Team(namespace)}.Apply(access.Grants))
	return printAccess(command, access, output)
}

// auditor holds the flags of "windlass audit".
type auditor struct {
	to             *cluster
	location       trail.Location
	output         format
	sort, contains string
}

var recordTypes = []string{trail.TypeGrant, trail.TypeDecision, trail.TypeRevocation, trail.TypeRollout, trail.TypeCluster}

func auditCommand(to *cluster) *cobra.Command {
	a := &auditor{to: to}
	list := &cobra.Command{Use: "list", Short: "Show the records, up to the first file that fails the check", Args: cobra.NoArgs, RunE: a.list}
	list.Flags().StringVar(&a.sort, "type", "", "only one of "+strings.Join(recordTypes, ", "))
	a.output.bind(list)
	verify := &cobra.Command{Use: "verify", Short: "Check that no record was changed, moved or removed", Args: cobra.NoArgs, RunE: a.verify}
	verify.Flags().StringVar(&a.contains, "contains", "", "a `signature` from an earlier check, which the log must still have")
	group := cmdline.Group("audit", "Read and check the log of grants, Decisions, revocations and rollouts", list, verify)
	a.location.Bind(group.PersistentFlags())
	return group
}

func (a *auditor) read(ctx context.Context, visit func(audit.Record)) (audit.Head, error) {
	log, err := a.location.Open()
	if err != nil {
		return audit.Head{}, err
	}
	if err = log.Follow(ctx, visit); err == nil && log.Head().ID == 0 {
		err = trail.ErrEmpty
	}
	return log.Head(), err
}

func (a *auditor) list(command *cobra.Command, _ []string) error {
	if a.sort != "" && !slices.Contains(recordTypes, a.sort) {
		return cmdline.UsageError("--type must be one of " + strings.Join(recordTypes, ", "))
	}
	records, wanted := []audit.Record{}, a.to.overrides.Context.Namespace
	head, err := a.read(command.Context(), func(r audit.Record) {
		namespace, _, _ := strings.Cut(r.Resource, "/")
		environment := names.Environment(namespace)
		if (a.sort == "" || r.Type == a.sort) && slices.Contains([]string{"", namespace, environment, names.Join(environment, r.Details["team"])}, wanted) {
			records = append(records, r)
		}
	})
	if head.ID == 0 {
		return err
	}
	if a.output != "" {
		return errors.Join(err, a.output.print(command.OutOrStdout(), records))
	}
	table := tabwriter.NewWriter(command.OutOrStdout(), 0, 0, 2, ' ', 0)
	fmt.Fprintln(table, "ID\tTIME\tTYPE\tACTION\tRESULT\tACTOR\tRESOURCE\tDETAILS")
	for _, r := range records {
		var details []string
		for _, name := range slices.Sorted(maps.Keys(r.Details)) {
			details = append(details, fmt.Sprintf("%s=%q", name, r.Details[name]))
		}
		fmt.Fprintf(table, "%d\t%s\t%s\t%s\t%s\t%s\t%s\t%s\n",
			r.ID, r.Time.Format(time.RFC3339), r.Type, r.Action, r.Result, insight.Printable(r.Actor), r.Resource, strings.Join(details, " "))
	}
	return errors.Join(err, table.Flush())
}

func (a *auditor) verify(command *cobra.Command, _ []string) error {
	// An empty signature, from a file that was lost, must fail too.
	found := !command.Flags().Changed("contains")
	head, err := a.read(command.Context(), func(r audit.Record) { found = found || r.Signature == strings.TrimSpace(a.contains) })
	if err != nil {
		return err
	}
	if !found {
		return errors.New("no record has that signature: the log was replaced, or cut back")
	}
	command.PrintErrf("The audit log is intact up to record %d, whose signature is:\n", head.ID)
	_, err = fmt.Fprintln(command.OutOrStdout(), head.Signature)
	return err
}
