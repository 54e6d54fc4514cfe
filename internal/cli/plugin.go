package cli

import (
	"cmp"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"syscall"

	"github.com/spf13/cobra"
)

// shipped lists the plugins that come with Windlass. They are programs of their own so that windlass stays small.
var shipped = map[string]struct{ program, short string }{
	"cluster": {"windlass-cluster", "Describe, build and run clusters"},
	"secrets": {"windlass-cluster", "Manage a cluster's keys and encrypted secrets"},
}

// pluginCommands puts the shipped plugins into the help. One runs only if runPlugin did not find its program.
func pluginCommands() (commands []*cobra.Command) {
	for name, plugin := range shipped {
		commands = append(commands, &cobra.Command{Use: name, Short: plugin.short, DisableFlagParsing: true, RunE: func(*cobra.Command, []string) error {
			if _, err := sibling(plugin.program); err == nil {
				return fmt.Errorf("put flags after %q, not before it", name)
			}
			return fmt.Errorf("%q needs the program %s, beside windlass or on PATH; make build and make install provide it", "windlass "+name, plugin.program)
		}})
	}
	return commands
}

// runPlugin turns this process into the plugin that args name. It returns nil if there is none.
func runPlugin(root *cobra.Command, args []string) error {
	var completing []string
	if len(args) > 2 && strings.HasPrefix(args[0], cobra.ShellCompRequestCmd) {
		completing, args = args[:1], args[1:]
	}
	if len(args) == 0 || strings.HasPrefix(args[0], "-") {
		return nil
	}
	plugin, isShipped := shipped[args[0]]
	if _, _, unknown := root.Find(args[:1]); unknown == nil && !isShipped {
		return nil
	}
	name := "windlass-" + args[0]
	if path, err := sibling(cmp.Or(plugin.program, name)); err == nil {
		return fmt.Errorf("running %s: %w", path, syscall.Exec(path, slices.Concat([]string{filepath.Join(filepath.Dir(path), name)}, completing, args[1:]), os.Environ()))
	}
	return nil
}

// sibling finds a program beside the running one, or else on PATH.
func sibling(name string) (string, error) {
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
