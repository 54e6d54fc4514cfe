package commands

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"time"

	"github.com/spf13/cobra"

	"github.com/windlass-dev/windlass/internal/cluster/keystore"
	"github.com/windlass-dev/windlass/internal/cmdline"
	"github.com/windlass-dev/windlass/internal/rules/cluster"
)

func keysCommand(a *app) *cobra.Command {
	return cmdline.Group("keys", "Make, check, rotate and revoke a cluster's keys",
		generateKeysCommand(a), checkKeysCommand(a), exportKeysCommand(a), rotateCommand(a), grantCommand(a), revokeCommand(a))
}

func (c loaded) ensureAgeKey(command *cobra.Command) error {
	created, err := c.keys().EnsureAge()
	if !created || err != nil {
		return err
	}
	command.PrintErrf("Made the age key, in %s. Nothing can be decrypted without it: windlass cluster backup create saves it.\n", c.keys().Place())
	return c.record("key.generated", command, nil, "type", string(keystore.Age))
}

// ensureKeys makes the keys that a cluster lacks, and lets a new SSH key open its machines.
func (c loaded) ensureKeys(command *cobra.Command) error {
	provider := c.config.Infrastructure.Provider
	hasMachines := provider != cluster.ProviderKind && provider != cluster.ProviderExisting
	if err := c.ensureAgeKey(command); err != nil || !hasMachines && c.config.GitOps.Auth.SSH == nil {
		return err
	}
	public, created, err := c.keys().EnsureSSH()
	if err == nil && created {
		command.PrintErrln("Made the SSH key", c.SSHKey(c.config))
		err = c.record("key.generated", command, nil, "type", string(keystore.SSH))
	}
	if err != nil || !hasMachines || !created && len(c.config.Infrastructure.SSH.AuthorizedKeys) > 0 {
		return err
	}
	return c.keys().Authorize(command.Context(), public)
}

func generateKeysCommand(a *app) *cobra.Command {
	s := selection{app: a}
	return s.one(&cobra.Command{
		Use:   "generate [CLUSTER]",
		Short: "Make the keys that a cluster lacks, and register those that it has",
		RunE: func(command *cobra.Command, args []string) error {
			return s.opened(args, func(c loaded) error {
				if err := c.locked(func() error { return c.ensureKeys(command) }); err != nil {
					return err
				}
				say(command, "The age key of %s is in %s", c.Cluster, c.keys().Place())
				return nil
			})
		},
	})
}

func exportKeysCommand(a *app) *cobra.Command {
	s := selection{app: a}
	return s.one(&cobra.Command{
		Use:     "export [CLUSTER]",
		Short:   "Print the private age keys, as the sops program and Flux read them",
		Example: `  SOPS_AGE_KEY_CMD='windlass secrets keys export demo' sops edit secret.yaml`,
		RunE: func(command *cobra.Command, args []string) error {
			return s.opened(args, func(c loaded) error {
				keys, err := c.keys().Keys()
				if err := c.record("key.accessed", command, err); err != nil {
					return err
				}
				_, err = io.WriteString(command.OutOrStdout(), keys.Text())
				return err
			})
		},
	})
}

type checkedKey struct {
	Cluster   string `json:"cluster"`
	Condition string `json:"condition"`
	keystore.Entry
}

func checkKeysCommand(a *app) *cobra.Command {
	s := selection{app: a}
	var warnDays int
	var output format
	command := &cobra.Command{
		Use:     "check [CLUSTER]",
		Aliases: []string{"list"},
		Short:   "List the keys with their expiry, and fail if one has expired",
		RunE: func(command *cobra.Command, args []string) error {
			keys := []checkedKey{}
			err := s.opened(args, func(c loaded) error {
				entries, err := c.keys().Entries()
				for _, entry := range entries {
					key := checkedKey{c.String(), entry.Condition(time.Now(), warnDays), entry}
					if keys = append(keys, key); key.Condition == keystore.Expired {
						err = errors.Join(err, c.record("key.expired", command, nil, "key", entry.PublicKey),
							fmt.Errorf("the %s key of %s has expired; rotate or revoke it", entry.Type, cmp.Or(entry.User, c.String())))
					}
				}
				return err
			})
			if len(keys) == 0 && err != nil {
				return err
			}
			return cmp.Or(output.print(command, keys, func(out io.Writer) {
				row(out, "CLUSTER", "TYPE", "CONDITION", "EXPIRES", "USER", "PUBLIC KEY")
				for _, key := range keys {
					row(out, key.Cluster, string(key.Type), key.Condition, key.ExpiresAt.Format(time.DateOnly), cmp.Or(key.User, "-"), key.PublicKey)
				}
			}), err)
		},
	}
	command.Flags().IntVar(&warnDays, "warn-days", 14, "how many days ahead a key counts as expiring")
	output.bind(command)
	return s.several(command)
}
