// Package cli is the windlass command.
package cli

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"os/signal"
	"path/filepath"
	"strings"
	"syscall"

	"github.com/spf13/cobra"
)

// The exit codes, other than 0.
const (
	exitFailed = 1
	exitUsage  = 2
)

// Main runs the command line, and returns the exit code.
func Main(args []string) int {
	root := &cobra.Command{
		Use:   "windlass",
		Short: "Work with a Windlass control plane",
		Long:  "Work with a Windlass control plane.\n\nA program windlass-NAME on PATH runs as \"windlass NAME\". The local stack, \"windlass dev\", is one.",
	}
	var to cluster
	to.bind(root.PersistentFlags())
	root.AddCommand(approvalsCommand(&to), applyCommand(&to), deleteCommand(&to), convertCommand(&to), targetCommand(&to), rolloutCommand(&to))
	root.AddCommand(decisionCommands(&to)...)

	if len(args) > 0 && !strings.HasPrefix(args[0], "-") {
		if _, _, unknown := root.Find(args[:1]); unknown != nil {
			if plugin, err := Sibling("windlass-" + args[0]); err == nil {
				err = syscall.Exec(plugin, append([]string{plugin}, args[1:]...), os.Environ())
				fmt.Fprintf(os.Stderr, "error: running %s: %v\n", plugin, err)
				return exitFailed
			}
		}
	}
	return Execute(root, args)
}

// group returns a command that only holds others. It is runnable, as cobra otherwise takes a mistyped one for success.
func group(name, short string, commands ...*cobra.Command) *cobra.Command {
	parent := &cobra.Command{Use: name, Short: short, Args: cobra.NoArgs, RunE: func(command *cobra.Command, _ []string) error { return command.Help() }}
	parent.AddCommand(commands...)
	return parent
}

// Sibling finds a program beside the running one, or else on PATH.
func Sibling(name string) (string, error) {
	if strings.ContainsRune(name, filepath.Separator) {
		return "", exec.ErrNotFound
	}
	if self, err := os.Executable(); err == nil {
		if path, err := exec.LookPath(filepath.Join(filepath.Dir(self), name)); err == nil {
			return path, nil
		}
	}
	return exec.LookPath(name)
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
	root.PrintErrln("error:", err)
	if _, failed := errors.AsType[failedError](err); failed {
		return exitFailed
	}
	root.PrintErrf("See '%s --help'.\n", command.CommandPath())
	return exitUsage
}

func markFailures(command *cobra.Command) {
	if run := command.RunE; run != nil {
		command.RunE = func(command *cobra.Command, args []string) error {
			err := run(command, args)
			if _, usage := errors.AsType[UsageError](err); usage || err == nil {
				return err
			}
			return failedError{err}
		}
	}
	for _, child := range command.Commands() {
		markFailures(child)
	}
}
