// Package cmdline holds what the command-line programs share: exit codes and groups of commands.
package cmdline

import (
	"context"
	"errors"
	"os"
	"os/signal"
	"slices"
	"strings"
	"syscall"

	"github.com/spf13/cobra"
)

// The exit codes, other than 0.
const (
	ExitFailed = 1
	ExitUsage  = 2
)

// DetailedFlag is the flag with which a command's exit code says whether there are changes, as OpenTofu's
// plan does. That takes the code for usage, so with the flag every error is ExitFailed.
const DetailedFlag = "detailed-exitcode"

// ErrChanges is how such a command says that there are.
var ErrChanges = errors.New("there are changes")

const exitChanges = 2

// Group returns a command that only holds others. It is runnable, as cobra otherwise takes a mistyped one for success.
func Group(name, short string, commands ...*cobra.Command) *cobra.Command {
	parent := &cobra.Command{Use: name, Short: short, Args: cobra.NoArgs, RunE: func(command *cobra.Command, _ []string) error { return command.Help() }}
	parent.AddCommand(commands...)
	return parent
}

// UsageError is a mistake on the command line that only a running command can see.
type UsageError string

func (e UsageError) Error() string { return string(e) }

// failedError marks an error as a command's own. All others come from parsing the command line.
type failedError struct{ error }

// Execute runs a command tree until it ends or is interrupted, and returns the exit code.
func Execute(root *cobra.Command, args []string) int {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	markFailures(root)
	root.SilenceErrors, root.SilenceUsage = true, true
	root.SetArgs(args)
	command, err := root.ExecuteContextC(ctx)
	if err == nil {
		return 0
	}
	if errors.Is(err, ErrChanges) {
		return exitChanges
	}
	root.PrintErrln("error:", err)
	if _, failed := errors.AsType[failedError](err); failed {
		return ExitFailed
	}
	root.PrintErrf("See '%s --help'.\n", command.CommandPath())
	if slices.ContainsFunc(args, func(arg string) bool { return strings.HasPrefix(arg, "--"+DetailedFlag) }) {
		return ExitFailed
	}
	return ExitUsage
}

func markFailures(command *cobra.Command) {
	if run := command.RunE; run != nil {
		command.RunE = func(command *cobra.Command, args []string) error {
			err := run(command, args)
			if _, usage := errors.AsType[UsageError](err); usage || err == nil || errors.Is(err, ErrChanges) {
				return err
			}
			return failedError{err}
		}
	}
	for _, child := range command.Commands() {
		markFailures(child)
	}
}
