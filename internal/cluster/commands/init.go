package commands

import (
	"cmp"
	"crypto/rand"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/windlass-dev/windlass/internal/atomicfile"
	"github.com/windlass-dev/windlass/internal/cluster/workspace"
	"github.com/windlass-dev/windlass/internal/cmdline"
	"github.com/windlass-dev/windlass/internal/rules/cluster"
)

type initializer struct {
	*app
	org, provider, region, from string
	force, strict, dryRun       bool
	noKeygen                    bool
}

func initCommand(a *app) *cobra.Command {
	in := initializer{app: a}
	command := &cobra.Command{
		Use:   "init [ORG/]NAME [PATH=VALUE...]",
		Short: "Start a cluster: write its file, and make its keys and Git tree",
		Example: `  windlass cluster init demo --org acme --type kind
  windlass cluster init acme/prod opencenter.meta.env=production
  windlass cluster init --config-file demo-config.yaml`,
		RunE: func(command *cobra.Command, args []string) error {
			names, assignments := splitAssignments(args)
			if len(names) > 1 || (len(names) == 1) == (in.from != "") {
				return cmdline.UsageError("give one name, or --config-file")
			}
			return in.run(command, strings.Join(names, ""), assignments)
		},
	}
	flags := command.Flags()
	flags.StringVar(&in.org, "org", "", "the organization, whose clusters share a Git repository")
	flags.StringVar(&in.provider, "type", "", "the provider: "+strings.Join(cluster.Providers(), ", ")+" (default openstack)")
	flags.StringVar(&in.region, "region", "", "the region")
	flags.StringVarP(&in.from, "config-file", "f", "", "copy this cluster file into the workspace, under the names in it")
	flags.BoolVar(&in.force, "force", false, "replace the cluster's file if it has one, keeping a copy; its keys stay")
	flags.BoolVar(&in.strict, "strict", false, "fail if anything is still to be filled in")
	flags.BoolVar(&in.noKeygen, "no-keygen", false, "make no keys, because you will bring your own")
	flags.BoolVar(&in.dryRun, "dry-run", false, "print the file, and write nothing")
	for _, other := range []string{"org", "type", "region"} {
		command.MarkFlagsMutuallyExclusive("config-file", other)
	}
	cobra.CheckErr(command.RegisterFlagCompletionFunc("type", cobra.FixedCompletions(cluster.Providers(), cobra.ShellCompDirectiveNoFileComp)))
	return command
}

func (in *initializer) run(command *cobra.Command, name string, assignments []string) error {
	file, err := in.draft(name)
	if err != nil {
		return err
	}
	if err := assign(&file, "", assignments); err != nil {
		return err
	}
	config, findings := cluster.Load(file.Text, workspace.Options())
	wrong := slices.DeleteFunc(findings, func(f cluster.Finding) bool {
		return f.Pending && (!in.strict || f.Path == pathAuthorizedKeys)
	})
	if err := wrong.Err(); err != nil {
		return fmt.Errorf("nothing was written, because the file would not be valid:\n%w", err)
	}
	place, err := in.workspace.At(config.Meta.Organization, config.Meta.Name)
	if err != nil {
		return err
	}
	if in.dryRun {
		_, err := command.OutOrStdout().Write(file.Text)
		return err
	}
	if err := in.write(command, place, file.Text); err != nil {
		return err
	}

	c, err := in.equip(command, place)
	if err != nil {
		return err
	}
	for _, finding := range c.findings.Of(cluster.Error) {
		say(command, "to do: line %d: %s", finding.Line, finding.Path)
	}
	say(command, "Next: windlass cluster validate %s", place)
	return nil
}

// equip makes the cluster's keys and Git tree, and returns the cluster as it is then.
func (in *initializer) equip(command *cobra.Command, place workspace.Cluster) (loaded, error) {
	name := []string{place.String()}
	c, err := in.placed(name)
	if err == nil && !in.noKeygen {
		err = c.locked(func() error { return c.ensureKeys(command) })
	}
	if err == nil {
		err = c.prepareTree(command)
	}
	if err != nil {
		return c, fmt.Errorf("the file is written, but not all of its keys and tree: %w", err)
	}
	return in.open(name)
}

const pathAuthorizedKeys = cluster.PathInfrastructure + "ssh.authorized_keys"

func (in *initializer) schemaFile() string {
	return filepath.Join(in.workspace.ConfigDir, "cluster.schema.json")
}

// draft returns the file to start from.
func (in *initializer) draft(name string) (file cluster.File, err error) {
	if in.from != "" {
		file.Text, err = workspace.ReadText(in.from)
		return file, err
	}
	defaults := in.workspace.Settings.ClusterDefaults
	org := cmp.Or(in.org, defaults.Organization, "default")
	if before, after, qualified := strings.Cut(name, "/"); qualified {
		if in.org != "" && in.org != before {
			return file, cmdline.UsageError("the name and --org give different organizations")
		}
		org, name = before, after
	}
	place, err := in.workspace.At(org, name)
	if err != nil {
		return file, err
	}
	file.Text, err = cluster.Starter(cluster.Seed{
		Name: name, Organization: org, Provider: cmp.Or(in.provider, defaults.Provider), Region: cmp.Or(in.region, defaults.Region),
		Environment: defaults.Environment, BaseDomain: defaults.BaseDomain, AdminEmail: defaults.AdminEmail,
		KubernetesVersion: defaults.KubernetesVersion, NetworkPlugin: defaults.CNI,
		SSHUser: defaults.SSHUser, AuthorizedKeys: defaults.SSHAuthorizedKeys,
		GitAuth: defaults.GitOpsAuthMethod, GitKey: place.SSHKey(&cluster.Config{}),
		Schema: in.schemaFile(), Password: rand.Text,
	})
	return file, err
}

func (in *initializer) write(command *cobra.Command, place workspace.Cluster, text []byte) error {
	unlock, err := place.Lock()
	if err != nil {
		return err
	}
	defer unlock()
	if place.Exists() {
		if err := in.setAside(command, place); err != nil {
			return err
		}
	}
	schema, err := cluster.JSONSchema()
	if err != nil {
		return err
	}
	if err := atomicfile.Write(in.schemaFile(), schema, 0o600); err != nil {
		return err
	}
	if err := atomicfile.Write(place.File, text, 0o600); err != nil {
		return err
	}
	say(command, "Wrote %s", place.File)
	return nil
}

// setAside keeps a copy of the file that --force replaces, as it may hold the only copy of a credential.
func (in *initializer) setAside(command *cobra.Command, place workspace.Cluster) error {
	if !in.force {
		return fmt.Errorf("%s exists already, in %s; --force replaces it", place, place.File)
	}
	old, err := workspace.ReadText(place.File)
	if err != nil {
		return err
	}
	if config, _ := cluster.Load(old, workspace.Options()); config != nil {
		if err := workspace.CheckUnlocked(config); err != nil {
			return err
		}
	}
	kept := place.File + time.Now().UTC().Format(".20060102-150405.000")
	if err := atomicfile.Write(kept, old, 0o600); err != nil {
		return err
	}
	say(command, "Kept the old file as %s", kept)
	return nil
}
