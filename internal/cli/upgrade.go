package cli

import (
	"errors"
	"fmt"
	"os"
	"slices"
	"syscall"

	"github.com/spf13/cobra"

	"github.com/windlass-dev/windlass/internal/cmdline"
)

// upgradeCommand hands over to the worker's program, since the check is of that program's code.
func upgradeCommand() *cobra.Command {
	return cmdline.Group("upgrade", "Prepare an upgrade of Windlass", &cobra.Command{
		Use: "check", Short: "Replay the open workflows with this version, and preview its writes to outside systems", DisableFlagParsing: true,
		RunE: func(_ *cobra.Command, args []string) error {
			path, err := sibling("windlass-worker")
			if err != nil {
				return errors.New("this needs the program windlass-worker of the new version, beside windlass or on PATH; make build and make install provide it")
			}
			return fmt.Errorf("running %s: %w", path, syscall.Exec(path, slices.Concat([]string{path, "check"}, args), os.Environ()))
		},
	})
}
