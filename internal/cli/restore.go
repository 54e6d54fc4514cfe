package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"text/tabwriter"
	"time"

	"github.com/spf13/cobra"
	"k8s.io/apimachinery/pkg/util/wait"
	"k8s.io/client-go/util/retry"
	"sigs.k8s.io/controller-runtime/pkg/client"

	adminv1 "github.com/windlass-dev/windlass/api/admin/v1"
	"github.com/windlass-dev/windlass/internal/atomicfile"
	"github.com/windlass-dev/windlass/internal/cmdline"
	"github.com/windlass-dev/windlass/internal/insight"
	"github.com/windlass-dev/windlass/internal/restore"
)

// restorer holds what the commands of a restore share.
type restorer struct {
	to      *cluster
	kube    client.Client
	timeout time.Duration
	output  format
}

// connected gives a command a client. A backup is of a whole cluster, so -n would be ignored.
func (r *restorer) connected(command *cobra.Command, run func(*cobra.Command, []string) error) *cobra.Command {
	command.RunE = func(command *cobra.Command, args []string) (err error) {
		if r.to.overrides.Context.Namespace != "" {
			return cmdline.UsageError("this is for the whole cluster; leave out -n")
		}
		if r.kube, _, err = r.to.connect(); err != nil {
			return err
		}
		return run(command, args)
	}
	return command
}

func backupCommand(to *cluster) *cobra.Command {
	r := &restorer{to: to}
	return r.connected(&cobra.Command{
		Use: "backup FILE", Short: "Write every resource and its Secrets to a file, or - for standard output", Args: cobra.ExactArgs(1),
	}, r.backUp)
}

func restoreCommand(to *cluster) *cobra.Command {
	var wish adminv1.RestoreModeSpec
	r := &restorer{to: to}
	begin := r.connected(&cobra.Command{Use: "begin", Short: "Hold all workflows, and admit a backup's objects as they are", Args: cobra.NoArgs}, r.begin)
	load := r.connected(&cobra.Command{Use: "load FILE", Short: "Create the objects of a backup that the cluster lacks; - reads standard input", Args: cobra.ExactArgs(1)}, r.load)
	diff := r.connected(&cobra.Command{Use: "diff", Short: "Show what ending restore mode would do", Args: cobra.NoArgs}, func(command *cobra.Command, _ []string) error {
		return r.compare(command, func(spec *adminv1.RestoreModeSpec) {
			spec.Accept, spec.Regrant, spec.WithoutAuditLog = "", wish.Regrant, wish.WithoutAuditLog
		})
	})
	diff.Flags().BoolVar(&wish.Regrant, "regrant", false, "let grants come back that ended after the backup, unless somebody decided against them")
	diff.Flags().BoolVar(&wish.WithoutAuditLog, "without-audit-log", false, "go by the backup alone")
	accept := r.connected(&cobra.Command{Use: "accept DIGEST", Short: "End restore mode, if the difference still has this digest", Args: cobra.ExactArgs(1)}, func(command *cobra.Command, args []string) error {
		if args[0] == "" {
			return cmdline.UsageError(`give the digest that "windlass restore diff" prints`)
		}
		return r.compare(command, func(spec *adminv1.RestoreModeSpec) { spec.Accept = args[0] })
	})
	for _, command := range []*cobra.Command{begin, diff, accept} {
		command.Flags().DurationVar(&r.timeout, "timeout", 10*time.Minute, "time to wait for a worker's answer")
	}
	r.output.bind(diff)
	return cmdline.Group("restore", "Put a backup back, with all outside writes held until you accept them", begin, load, diff, accept)
}

func (r *restorer) backUp(command *cobra.Command, args []string) error {
	if open, err := restore.Open(command.Context(), r.kube); err != nil {
		return err
	} else if open {
		return errors.New("restore mode is on, so the cluster may be incomplete; no backup was written")
	}
	objects, err := restore.Export(command.Context(), r.kube)
	if err != nil {
		return err
	}
	if len(objects) == 0 {
		return errors.New("the cluster has no resource of Windlass's; no backup was written")
	}
	content, err := restore.Encode(objects)
	if err != nil {
		return err
	}
	if args[0] == "-" {
		_, err = command.OutOrStdout().Write(content)
	} else if err = atomicfile.Write(args[0], content, 0o600); err == nil {
		err = os.Chmod(args[0], 0o600) // An equal file is left as it was.
	}
	if err == nil {
		command.PrintErrf("The backup has %d objects. It holds secrets, and is not encrypted.\n", len(objects))
	}
	return err
}

func (r *restorer) begin(command *cobra.Command, _ []string) error {
	ctx := command.Context()
	mode, err := restore.Mode(ctx, r.kube)
	if err == nil && mode != nil && mode.Status.EndedAt != nil {
		mode, err = nil, r.kube.Delete(ctx, mode, client.Preconditions{UID: &mode.UID})
	}
	if err == nil && mode == nil {
		mode = &adminv1.RestoreMode{}
		mode.Name = adminv1.RestoreModeName
		err = r.kube.Create(ctx, mode)
	}
	if err != nil {
		return err
	}
	if err := r.await(ctx, mode, 1); err != nil {
		return err
	}
	_, err = fmt.Fprintln(command.OutOrStdout(), "Restore mode is on. Next: windlass restore load FILE")
	return err
}

func (r *restorer) load(command *cobra.Command, args []string) error {
	read := func() ([]byte, error) { return os.ReadFile(args[0]) }
	if args[0] == "-" {
		read = func() ([]byte, error) { return io.ReadAll(command.InOrStdin()) }
	}
	data, err := read()
	if err != nil {
		return err
	}
	objects, err := restore.Parse(data)
	if err != nil {
		return fmt.Errorf("%s: %w", args[0], err)
	}
	loaded, err := restore.Load(command.Context(), r.kube, objects)
	if err != nil {
		return err
	}
	fmt.Fprintf(command.OutOrStdout(), "Created %d objects, and kept %d that existed.\n", loaded.Created, loaded.Kept)
	for _, refusal := range loaded.Refused {
		command.PrintErrln(insight.Printable(refusal.Error()))
	}
	if len(loaded.Refused) > 0 {
		return fmt.Errorf("%d were refused; mend that and load again", len(loaded.Refused))
	}
	_, err = fmt.Fprintln(command.OutOrStdout(), "Next: windlass restore diff")
	return err
}

// compare has a worker work out the difference anew, for an edited spec.
func (r *restorer) compare(command *cobra.Command, edit func(*adminv1.RestoreModeSpec)) error {
	var mode *adminv1.RestoreMode
	ctx := command.Context()
	err := retry.RetryOnConflict(retry.DefaultBackoff, func() (err error) {
		if mode, err = restore.Mode(ctx, r.kube); err != nil {
			return err
		}
		if mode == nil || mode.Status.EndedAt != nil {
			return restore.ErrClosed
		}
		mode.Spec.Comparison++
		edit(&mode.Spec)
		return r.kube.Update(ctx, mode)
	})
	if err != nil {
		return err
	}
	accepting, out := mode.Spec.Accept != "", command.OutOrStdout()
	switch err := r.await(ctx, mode, mode.Generation); {
	case err != nil:
		return err
	case mode.Status.Failure != "":
		return errors.New(insight.Printable(mode.Status.Failure))
	case mode.Status.EndedAt != nil:
		_, err = fmt.Fprintln(out, "Restore mode has ended, and the workflows run again.")
		return err
	case accepting:
		return errors.New("that is not the digest of the difference as it is now, so restore mode stays on; look again with: windlass restore diff")
	case r.output != "":
		return r.output.print(out, mode.Status)
	}
	return printDifference(out, mode.Status)
}

func (r *restorer) await(ctx context.Context, mode *adminv1.RestoreMode, generation int64) error {
	err := wait.PollUntilContextTimeout(ctx, pollInterval, r.timeout, true, func(context.Context) (bool, error) {
		var now adminv1.RestoreMode
		err := r.kube.Get(ctx, client.ObjectKeyFromObject(mode), &now)
		*mode = now
		return mode.Status.ObservedGeneration >= generation, err
	})
	if wait.Interrupted(err) {
		return errors.New("no worker has answered; see that windlass-worker runs, and run this again")
	}
	return err
}

func printDifference(to io.Writer, status adminv1.RestoreModeStatus) error {
	table := tabwriter.NewWriter(to, 0, 0, 2, ' ', 0)
	for _, step := range status.Difference {
		fmt.Fprintf(table, "%s\t%s: %s\n", step.Action, insight.Printable(step.Subject), insight.Printable(step.Reason))
	}
	if status.Unlisted > 0 {
		fmt.Fprintf(table, "... and %d more\n", status.Unlisted)
	}
	if len(status.Difference) == 0 {
		fmt.Fprintln(table, "There is no difference.")
	}
	fmt.Fprintln(table)
	for _, note := range status.Notes {
		fmt.Fprintln(table, note)
	}
	fmt.Fprintln(table, "To go on: windlass restore accept", status.Digest)
	return table.Flush()
}
