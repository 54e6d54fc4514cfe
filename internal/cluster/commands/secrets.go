package commands

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"github.com/windlass-dev/windlass/internal/cluster/repository"
	"github.com/windlass-dev/windlass/internal/cluster/sopsfile"
	"github.com/windlass-dev/windlass/internal/cluster/workspace"
	"github.com/windlass-dev/windlass/internal/cmdline"
	"github.com/windlass-dev/windlass/internal/rules/cluster"
	"github.com/windlass-dev/windlass/internal/rules/cluster/tree"
)

// selection is the clusters that a command works on: one, all, or an organization's.
type selection struct {
	*app
	name, org string
	all       bool
}

// one binds a command that takes a single cluster, which --cluster may name.
func (s *selection) one(command *cobra.Command) *cobra.Command {
	command.Flags().StringVar(&s.name, "cluster", "", "the cluster (default the active one)")
	return s.onCluster(command)
}

func (s *selection) several(command *cobra.Command) *cobra.Command {
	command.Flags().BoolVar(&s.all, "all", false, "every cluster")
	command.Flags().StringVar(&s.org, "org", "", "every cluster of this organization")
	s.one(command).MarkFlagsMutuallyExclusive("all", "org", "cluster", "config-file")
	return command
}

// each runs work for each selected cluster, with the arguments that name it. One failure does not stop the others.
func (s *selection) each(args []string, work func(name []string) error) (err error) {
	if len(args) > 0 && (s.name != "" || s.all || s.org != "") {
		return cmdline.UsageError("name a cluster, or give one of --cluster, --org and --all")
	}
	if s.name != "" {
		args = []string{s.name}
	}
	if !s.all && s.org == "" {
		return work(args)
	}
	clusters := slices.DeleteFunc(s.workspace.List(), func(c workspace.Cluster) bool { return !s.all && c.Org != s.org })
	if len(clusters) == 0 {
		return errors.New("there is no such cluster; windlass cluster list shows those there are")
	}
	for _, c := range clusters {
		if failure := work([]string{c.String()}); failure != nil {
			err = errors.Join(err, fmt.Errorf("%s: %w", c, failure))
		}
	}
	return err
}

// opened is like each, for work that needs the cluster's file to parse but not to be valid.
func (s *selection) opened(args []string, work func(loaded) error) error {
	return s.each(args, func(name []string) error {
		c, err := s.placed(name)
		if err != nil {
			return err
		}
		return work(c)
	})
}

func syncCommand(a *app) *cobra.Command {
	s, options := selection{app: a}, repository.Options{SecretsOnly: true}
	var output format
	command := &cobra.Command{
		Use:   "sync [CLUSTER]",
		Short: "Bring the encrypted files in line with the cluster's file",
		RunE: func(command *cobra.Command, args []string) error {
			return s.each(args, func(name []string) error {
				c, err := a.valid(command, name)
				if err != nil {
					return err
				}
				for _, service := range options.Services {
					if known := c.config.ServiceNames(); !slices.Contains(known, service) {
						return fmt.Errorf("the cluster has no service %s; %s", service, cmp.Or(cluster.DidYouMean(service, known), "see windlass cluster service status"))
					}
				}
				result, err := c.generate(command, options)
				if err != nil {
					return err
				}
				return c.printChanges(command, output, result.Changes, options.DryRun)
			})
		},
	}
	command.Flags().StringSliceVar(&options.Services, "services", nil, "only these services")
	bindWriting(command, &options)
	output.bind(command)
	return s.several(command)
}

func secretDriftCommand(a *app) *cobra.Command {
	s := selection{app: a}
	var fix bool
	var output format
	command := &cobra.Command{
		Use:   "validate [CLUSTER]",
		Short: "Compare the encrypted files with the cluster's file, and look for secrets in clear",
		RunE: func(command *cobra.Command, args []string) error {
			return s.each(args, func(name []string) error {
				c, err := a.valid(command, name)
				if err == nil && fix {
					_, err = c.generate(command, repository.Options{SecretsOnly: true})
				}
				if err != nil {
					return err
				}
				findings, err := c.secretDrift(command)
				if err != nil {
					return err
				}
				event := "secrets.validated"
				if len(findings) > 0 {
					event = "secrets.drift_detected"
				}
				return errors.Join(c.record(event, command, nil, "findings", strconv.Itoa(len(findings))),
					printFindings(command, output, findings, "The secrets of "+c.String()+" match its file"))
			})
		},
	}
	command.Flags().BoolVar(&fix, "fix", false, "sync first, and report what remains")
	output.bind(command)
	return s.several(command)
}

func (c loaded) secretDrift(command *cobra.Command) ([]repository.Finding, error) {
	if _, err := c.keys().Keys(); err != nil {
		return nil, err
	}
	result, err := c.generate(command, repository.Options{SecretsOnly: true, DryRun: true})
	if err != nil {
		return nil, err
	}
	findings, err := c.scanOwnFiles(command)
	for _, change := range result.Changes {
		message := map[repository.Action]string{
			repository.Create: "missing",
			repository.Delete: "orphaned: the cluster's file no longer has it",
			repository.Update: "differs: " + strings.ReplaceAll(strings.TrimSpace(change.Diff), "\n", ", "),
		}[change.Action]
		if change.Encrypted {
			findings = append(findings, repository.Finding{Path: change.Path, Message: message})
		}
	}
	return findings, err
}

// scanOwnFiles scans the cluster's folders, if it has any.
func (c loaded) scanOwnFiles(command *cobra.Command) ([]repository.Finding, error) {
	if _, err := os.Stat(c.checkout()); errors.Is(err, os.ErrNotExist) {
		return nil, nil
	}
	return repository.ScanCheckout(command.Context(), c.checkout(), tree.Dirs(c.config)...)
}

func printFindings(command *cobra.Command, output format, findings []repository.Finding, clean string) error {
	err := output.print(command, append([]repository.Finding{}, findings...), func(out io.Writer) {
		for _, finding := range findings {
			fmt.Fprintln(out, finding)
		}
		if len(findings) == 0 {
			fmt.Fprintln(out, clean)
		}
	})
	if len(findings) > 0 {
		return cmp.Or(err, errors.New(plural(len(findings), "finding")))
	}
	return err
}

func scanCommand(*app) *cobra.Command {
	var staged bool
	var output format
	command := &cobra.Command{
		Use:   "scan [DIR]",
		Short: "Look for keys, tokens, placeholders and unencrypted Secrets in a repository",
		Args:  cobra.MaximumNArgs(1),
		RunE: func(command *cobra.Command, args []string) (err error) {
			var findings []repository.Finding
			if dir := cmp.Or(cmp.Or(args...), "."); staged {
				findings, err = repository.ScanStaged(command.Context(), dir)
			} else {
				findings, err = repository.ScanCheckout(command.Context(), dir, ".")
			}
			if err != nil {
				return err
			}
			return printFindings(command, output, findings, "No credential was found in clear")
		},
	}
	command.Flags().BoolVar(&staged, "staged", false, "scan what the next commit would hold")
	output.bind(command)
	return command
}

func secretsStatusCommand(a *app) *cobra.Command {
	s := selection{app: a}
	var output format
	command := &cobra.Command{
		Use:   "status [CLUSTER]",
		Short: "List the encrypted files, for whom they are, and whether they open",
		RunE: func(command *cobra.Command, args []string) error {
			return s.opened(args, func(c loaded) error {
				keys, err := c.keys().AllKeys()
				if err != nil {
					return err
				}
				files, err := repository.EncryptedFiles(c.checkout(), c.config)
				if err != nil {
					return err
				}
				return printEncrypted(command, output, files, keys)
			})
		},
	}
	output.bind(command)
	return s.one(command)
}

func printEncrypted(command *cobra.Command, output format, files []repository.Encrypted, keys sopsfile.Keys) error {
	type status struct {
		Path       string   `json:"path"`
		Recipients []string `json:"recipients"`
		Problem    string   `json:"problem,omitempty"`
	}
	all, failed := []status{}, 0
	for _, file := range files {
		s := status{Path: file.Path, Recipients: file.Recipients()}
		if err := file.Decrypt(keys); err != nil {
			s.Problem, failed = err.Error(), failed+1
		}
		all = append(all, s)
	}
	err := output.print(command, all, func(out io.Writer) {
		row(out, "FILE", "KEYS", "OPENS")
		for _, s := range all {
			row(out, s.Path, strconv.Itoa(len(s.Recipients)), cmp.Or(s.Problem, "yes"))
		}
	})
	if failed > 0 {
		return cmp.Or(err, fmt.Errorf("%s cannot be decrypted", plural(failed, "file")))
	}
	return err
}

// checkTree adds what the scanner finds in the cluster's folders to its findings.
func (c *loaded) checkTree(command *cobra.Command) error {
	if c.config == nil || c.Name == "" || !fs.ValidPath(tree.EntryDir(c.config)) {
		return nil
	}
	found, err := c.scanOwnFiles(command)
	for _, finding := range found {
		c.findings = append(c.findings, cluster.Finding{Severity: cluster.Error, Category: cluster.CategoryGitOps, Message: "in the repository, " + finding.String()})
	}
	return err
}
