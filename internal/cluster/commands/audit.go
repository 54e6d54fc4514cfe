package commands

import (
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"maps"
	"os"
	"os/user"
	"path/filepath"
	"slices"
	"strconv"
	"time"

	"github.com/spf13/cobra"

	"github.com/windlass-dev/windlass/internal/audit"
	"github.com/windlass-dev/windlass/internal/cluster/workspace"
	"github.com/windlass-dev/windlass/internal/cmdline"
)

// correlation ties together the records of one command.
var correlation = rand.Text()

func auditLog(w *workspace.Workspace) audit.File {
	return audit.File{Path: filepath.Join(w.StateDir, "audit", "audit.log"), AnchorPath: filepath.Join(w.ConfigDir, "audit", "anchor.json")}
}

func actor() string {
	if current, err := user.Current(); err == nil {
		return current.Username
	}
	return "uid " + strconv.Itoa(os.Getuid())
}

// record adds an event to the audit log, with details as names and values. It returns the outcome, or else its own failure.
func (c loaded) record(event string, command *cobra.Command, outcome error, details ...string) error {
	e := audit.Event{
		Time: time.Now(), Type: event, Actor: actor(), Resource: c.String(), Action: command.CommandPath(), Result: "success",
		Details: map[string]string{}, Correlation: correlation,
	}
	for pair := range slices.Chunk(details, 2) {
		if pair[1] != "" {
			e.Details[pair[0]] = pair[1]
		}
	}
	if outcome != nil {
		e.Result, e.Details["error"] = "failure", fmt.Sprintf("%.1000s", outcome)
	}
	if err := auditLog(c.Workspace).Append(e); err != nil {
		return errors.Join(outcome, fmt.Errorf("writing the audit log: %w", err))
	}
	return outcome
}

func auditCommand(a *app) *cobra.Command {
	var output format
	list := &cobra.Command{
		Use: "list", Short: "Show the records, up to the first that fails the check", Args: cobra.NoArgs,
		RunE: func(command *cobra.Command, _ []string) error {
			records := []audit.Record{}
			_, err := auditLog(a.workspace).Verify(func(r audit.Record) { records = append(records, r) })
			return errors.Join(err, output.print(command, records, func(out io.Writer) {
				row(out, "ID", "TIME", "EVENT", "ACTOR", "CLUSTER", "RESULT", "DETAILS")
				for _, r := range records {
					details := ""
					for _, name := range slices.Sorted(maps.Keys(r.Details)) {
						details += fmt.Sprintf("%s=%q ", name, r.Details[name])
					}
					row(out, strconv.FormatUint(r.ID, 10), r.Time.Format(time.RFC3339), r.Type, r.Actor, r.Resource, r.Result, details)
				}
			}))
		},
	}
	output.bind(list)

	var expected string
	verify := &cobra.Command{
		Use: "verify", Short: "Check that no record was changed, moved or removed", Args: cobra.NoArgs,
		RunE: func(command *cobra.Command, _ []string) error {
			count, found := 0, expected == ""
			head, err := auditLog(a.workspace).Verify(func(r audit.Record) { count, found = count+1, found || r.Signature == expected })
			if err != nil {
				return err
			}
			if !found {
				return errors.New("no record has that signature: the log was replaced or cut back, or the record has expired")
			}
			say(command, "The audit log is intact: %s, the last signed %s", plural(count, "record"), head.Signature)
			return nil
		},
	}
	verify.Flags().StringVar(&expected, "contains", "", "a SIGNATURE from an earlier check, which the log must still have")
	return cmdline.Group("audit", "Read and check the log of what was done with keys and secrets", list, verify)
}
