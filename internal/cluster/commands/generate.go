package commands

import (
	"errors"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"

	"filippo.io/age"
	"github.com/spf13/cobra"

	"github.com/windlass-dev/windlass/internal/cluster/deployer"
	"github.com/windlass-dev/windlass/internal/cluster/keystore"
	"github.com/windlass-dev/windlass/internal/cluster/repository"
	"github.com/windlass-dev/windlass/internal/cluster/sopsfile"
)

func generateCommand(a *app) *cobra.Command {
	var options repository.Options
	var output format
	command := &cobra.Command{
		Use:   "generate [CLUSTER]",
		Short: "Write a cluster's part of the GitOps repository, with its secrets encrypted",
		RunE: func(command *cobra.Command, args []string) error {
			c, err := a.valid(command, args)
			if err != nil {
				return err
			}
			result, err := c.generate(command, options)
			if err != nil {
				return err
			}
			for _, note := range result.Tree.Notes {
				command.PrintErrln("note:", note)
			}
			return c.printChanges(command, output, result.Changes, options.DryRun)
		},
	}
	bindWriting(command, &options)
	output.bind(command)
	return a.withOverrides(a.onCluster(command))
}

func bindWriting(command *cobra.Command, options *repository.Options) {
	command.Flags().BoolVar(&options.DryRun, "dry-run", false, "show what would change, and write nothing")
	command.Flags().BoolVar(&options.Force, "force", false, "overwrite files that were changed by hand, or are encrypted for other keys")
}

func (c loaded) keys() keystore.Store { return keystore.For(c.Cluster, c.config) }

func (c loaded) checkout() string { return c.Tree(c.config) }

// locked runs work while no other command works on the cluster.
func (c loaded) locked(work func() error) error {
	unlock, err := c.Lock()
	if err != nil {
		return err
	}
	defer unlock()
	return work()
}

func (c loaded) generate(command *cobra.Command, options repository.Options) (result repository.Result, err error) {
	sources, err := deployer.Sources(c.Workspace)
	if err != nil {
		return result, err
	}
	if options.Tree = sources.Tree(); options.DryRun {
		keys, err := c.keys().AllKeys()
		if errors.Is(err, keystore.ErrNoKey) {
			keys, err = throwawayKeys()
		}
		if err != nil {
			return result, err
		}
		return repository.Generate(c.checkout(), c.config, keys, options)
	}
	err = c.locked(func() error {
		if err := errors.Join(c.ensureAgeKey(command), c.prepareTree(command)); err != nil {
			return err
		}
		keys, err := c.keys().AllKeys()
		if err != nil {
			return err
		}
		result, err = repository.Generate(c.checkout(), c.config, keys, options)
		changed := len(slices.DeleteFunc(slices.Clone(result.Changes), func(change repository.Change) bool { return !change.Encrypted }))
		if changed == 0 {
			return err
		}
		return c.record("secrets.sync", command, err, "files", strconv.Itoa(changed))
	})
	return result, err
}

// throwawayKeys let a dry run go ahead for a cluster that has no key.
func throwawayKeys() (sopsfile.Keys, error) {
	identity, err := age.GenerateX25519Identity()
	if err != nil {
		return sopsfile.Keys{}, err
	}
	return sopsfile.NewKeys(identity.String())
}

func (c loaded) prepareTree(command *cobra.Command) error {
	note, err := repository.Prepare(command.Context(), c.checkout(), c.config.GitOps.Repository.Branch)
	if note != "" {
		command.PrintErrln("warning:", note)
	}
	return err
}

func (c loaded) printChanges(command *cobra.Command, output format, changes []repository.Change, dryRun bool) error {
	result := struct {
		Repository string              `json:"repository"`
		DryRun     bool                `json:"dry_run"`
		Changes    []repository.Change `json:"changes"`
	}{c.checkout(), dryRun, append([]repository.Change{}, changes...)}
	return output.print(command, result, func(out io.Writer) {
		for _, change := range changes {
			if !dryRun {
				fmt.Fprintln(out, change.Action, change.Path)
				continue
			}
			if change.Conflict != "" {
				fmt.Fprintf(out, "# needs --force, since %s: %s\n", change.Conflict, change.Path)
			}
			if !strings.HasPrefix(change.Diff, "--- ") {
				fmt.Fprintf(out, "=== %s would be %s\n", change.Path, change.Action)
			}
			fmt.Fprint(out, change.Diff)
		}
		switch {
		case len(changes) == 0:
			fmt.Fprintf(out, "%s is up to date in %s\n", c.Cluster, c.checkout())
		case dryRun:
			fmt.Fprintf(out, "%s would change in %s\n", plural(len(changes), "file"), c.checkout())
		default:
			fmt.Fprintf(out, "%s changed in %s; nothing is committed\n", plural(len(changes), "file"), c.checkout())
		}
	})
}
