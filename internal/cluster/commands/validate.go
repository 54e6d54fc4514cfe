package commands

import (
	"cmp"
	"fmt"
	"io"
	"os"
	"strings"

	"github.com/spf13/cobra"

	"github.com/windlass-dev/windlass/internal/cluster/cloud"
	"github.com/windlass-dev/windlass/internal/cmdline"
	"github.com/windlass-dev/windlass/internal/rules/cluster"
	"github.com/windlass-dev/windlass/internal/rules/cluster/tree"
)

func validateCommand(a *app) *cobra.Command {
	var output format
	var depth string
	command := &cobra.Command{
		Use:   "validate [CLUSTER]",
		Short: "Report all that is wrong with a cluster file",
		RunE: func(command *cobra.Command, args []string) error {
			depth = cmp.Or(depth, a.workspace.Settings.Behavior.Validation, "offline")
			if depth != "offline" && depth != "online" {
				return cmdline.UsageError("the validation must be offline or online")
			}
			c, err := a.read(args)
			if err != nil {
				return err
			}
			c.checkRendering()
			if err := c.checkTree(command); err != nil {
				return err
			}
			if depth == "online" && c.config != nil {
				c.findings = c.config.Locate(append(c.findings, cloud.Check(command.Context(), c.config, c.findings)...))
			}
			return report(command, output, c)
		},
	}
	output.bind(command)
	command.Flags().StringVar(&depth, "validation", "", "offline (default), or online to also ask the cloud and the Git server")
	return a.withOverrides(a.onCluster(command))
}

// checkRendering adds what generating would say, which only a file without errors can be asked.
func (c *loaded) checkRendering() {
	if c.findings.Err() != nil {
		return
	}
	r := cluster.Report{Category: cluster.CategoryGitOps}
	if rendered, err := tree.Render(c.config, tree.Options{Existing: os.DirFS(c.Tree(c.config))}); err != nil {
		for line := range strings.SplitSeq(err.Error(), "\n") {
			r.Fail("", line, "")
		}
	} else {
		for _, note := range rendered.Notes {
			r.Note("", note, "")
		}
	}
	c.findings = append(c.findings, r.Findings...)
}

// report prints the findings, and fails if any is an error.
func report(command *cobra.Command, output format, c loaded) error {
	failures, warnings := c.findings.Of(cluster.Error), c.findings.Of(cluster.Warning)
	result := struct {
		File     string           `json:"file"`
		Valid    bool             `json:"valid"`
		Findings cluster.Findings `json:"findings"`
	}{c.File, len(failures) == 0, append(cluster.Findings{}, c.findings...)}
	summary := plural(len(failures), "error") + ", " + plural(len(warnings), "warning")
	err := output.print(command, result, func(out io.Writer) {
		for _, severity := range []cluster.Severity{cluster.Note, cluster.Warning, cluster.Error} {
			for _, finding := range c.findings.Of(severity) {
				fmt.Fprintf(out, "%s: %s\n", severity, finding)
			}
		}
		if result.Valid {
			fmt.Fprintf(out, "%s is valid: %s\n", c.File, summary)
		}
	})
	if !result.Valid {
		return cmp.Or(err, fmt.Errorf("%s is not valid: %s", c.File, summary))
	}
	return err
}
