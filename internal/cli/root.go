// Package cli is the windlass command.
package cli

import (
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"github.com/windlass-dev/windlass/internal/cmdline"
)

// Main runs the command line of a program, and returns the exit code. Called roverctl, it stands in for that.
func Main(program string, args []string) int {
	root := &cobra.Command{
		Use:   "windlass",
		Short: "Work with a Windlass control plane",
		Long:  "Work with a Windlass control plane.\n\nA program windlass-NAME on PATH runs as \"windlass NAME\". The local stack, \"windlass dev\", is one.",
	}
	to := cluster{asRoverctl: strings.TrimSuffix(filepath.Base(program), ".exe") == "roverctl"}
	to.bind(root.PersistentFlags())
	root.AddCommand(applyCommand(&to), deleteCommand(&to), convertCommand(&to), validateCommand(&to))
	root.AddCommand(infoCommand(&to), secretCommand(&to, false), secretCommand(&to, true), resourceCommand(&to))
	if to.asRoverctl {
		root.Use, root.Long = "roverctl", ""
		return cmdline.Execute(root, args)
	}
	root.AddCommand(approvalsCommand(&to), targetCommand(&to), rolloutCommand(&to), eventsCommand(&to))
	root.AddCommand(importCommand(&to))
	root.AddCommand(decisionCommands(&to)...)
	root.AddCommand(insightCommands(&to)...)
	root.AddCommand(planCommand(&to), upgradeCommand())
	root.AddCommand(revokeCommand(&to), pauseCommand(&to, true), pauseCommand(&to, false))
	root.AddCommand(pluginCommands()...)
	root.AddCommand(backupCommand(&to), restoreCommand(&to), auditCommand(&to))

	if err := runPlugin(root, args); err != nil {
		root.PrintErrln("error:", err)
		return cmdline.ExitFailed
	}
	return cmdline.Execute(root, args)
}
