package commands

import (
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"golang.org/x/term"

	"github.com/windlass-dev/windlass/internal/atomicfile"
	"github.com/windlass-dev/windlass/internal/cluster/repository"
	"github.com/windlass-dev/windlass/internal/cluster/sopsfile"
	"github.com/windlass-dev/windlass/internal/cluster/workspace"
	"github.com/windlass-dev/windlass/internal/rules/cluster"
	"github.com/windlass-dev/windlass/internal/textfile"
)

func encryptCommand(a *app) *cobra.Command {
	s := selection{app: a}
	return s.one(&cobra.Command{
		Use:   "encrypt FILE...",
		Short: "Encrypt files of your own in place, for a cluster's keys",
		Args:  cobra.MinimumNArgs(1),
		RunE: func(command *cobra.Command, files []string) error {
			return s.opened(nil, func(c loaded) (err error) {
				keys, err := c.keys().Keys()
				if err != nil {
					return err
				}
				for _, file := range files {
					if failure := c.encrypt(command, keys, file); failure != nil {
						err = errors.Join(err, fmt.Errorf("%s: %w", file, failure))
					}
				}
				return err
			})
		},
	})
}

func (c loaded) encrypt(command *cobra.Command, keys sopsfile.Keys, file string) error {
	data, err := repository.ReadFile(file)
	if err != nil {
		return err
	}
	if _, err := sopsfile.Parse(file, data); err == nil {
		say(command, "%s is encrypted already", file)
		return nil
	}
	if data, err = repository.Encrypt(c.checkout(), c.config, keys, file, data); err != nil {
		return err
	}
	if err := atomicfile.Write(file, data, 0o644); err != nil {
		return err
	}
	say(command, "encrypted %s", file)
	return c.record("secret.encrypted", command, nil, "file", file)
}

func decryptCommand(a *app) *cobra.Command {
	s := selection{app: a}
	return s.one(&cobra.Command{
		Use:   "decrypt FILE",
		Short: "Print an encrypted file in clear, and leave it as it is",
		Args:  cobra.ExactArgs(1),
		RunE: func(command *cobra.Command, args []string) error {
			return s.opened(nil, func(c loaded) error {
				keys, err := c.keys().AllKeys()
				if err != nil {
					return err
				}
				data, err := repository.ReadFile(args[0])
				if err != nil {
					return err
				}
				file, err := sopsfile.Open(args[0], data, keys)
				if err == nil {
					data, err = file.Text()
				}
				if err := c.record("secret.decrypted", command, err, "file", args[0]); err != nil {
					return fmt.Errorf("%s: %w", args[0], err)
				}
				_, err = command.OutOrStdout().Write(data)
				return err
			})
		},
	})
}

func listCredentialsCommand(a *app) *cobra.Command {
	s := selection{app: a}
	return s.one(&cobra.Command{
		Use:   "list [CLUSTER]",
		Short: "List the credentials that a cluster's file has, without their values",
		RunE: func(command *cobra.Command, args []string) error {
			return s.opened(args, func(c loaded) error {
				for _, credential := range c.config.Credentials() {
					say(command, "%s", credential.Path)
				}
				return nil
			})
		},
	})
}

func getCredentialCommand(a *app) *cobra.Command {
	s := selection{app: a}
	return s.one(&cobra.Command{
		Use:   "get PATH",
		Short: "Print one credential of a cluster's file",
		Args:  cobra.ExactArgs(1),
		RunE: func(command *cobra.Command, args []string) error {
			return s.opened(nil, func(c loaded) error {
				all := c.config.Credentials()
				index := slices.IndexFunc(all, func(credential cluster.Credential) bool { return credential.Path == args[0] })
				if index < 0 {
					return fmt.Errorf("%s is not filled in; windlass secrets list shows the credentials that are", args[0])
				}
				if err := c.record("secret.accessed", command, nil, "path", args[0]); err != nil {
					return err
				}
				say(command, "%s", string(all[index].Value))
				return nil
			})
		},
	})
}

func setCredentialCommand(a *app) *cobra.Command {
	var from string
	command := changeCredential(a, "set", "Set one credential from standard input, which keeps it out of the shell's history", "secret.set",
		func(command *cobra.Command, file *cluster.File, path string) error {
			value, err := readCredential(command, from, "Value: ")
			if err != nil {
				return err
			}
			return file.Set(path, value)
		})
	command.Flags().StringVar(&from, "from-file", "", "read the value from this file")
	return command
}

func deleteCredentialCommand(a *app) *cobra.Command {
	return changeCredential(a, "delete", "Remove one credential from a cluster's file", "secret.deleted",
		func(_ *cobra.Command, file *cluster.File, path string) error { return file.Unset(path) })
}

func changeCredential(a *app, name, short, event string, apply func(*cobra.Command, *cluster.File, string) error) *cobra.Command {
	s, e := selection{app: a}, editor{app: a}
	return s.one(&cobra.Command{
		Use: name + " PATH", Short: short, Args: cobra.ExactArgs(1),
		RunE: func(command *cobra.Command, args []string) error {
			if !cluster.IsCredential(args[0]) {
				return fmt.Errorf("%s is not a credential; windlass cluster set changes the other fields", args[0])
			}
			return s.each(nil, func(name []string) error {
				c, err := a.open(name)
				if err != nil {
					return err
				}
				err = e.edit(command, name, func(_ *cluster.Config, file *cluster.File) error { return apply(command, file, args[0]) })
				return c.record(event, command, err, "path", args[0])
			})
		},
	})
}

// readCredential reads from a file, or from standard input, which does not echo if it is a terminal.
func readCredential(command *cobra.Command, file, prompt string) (string, error) {
	var data []byte
	var err error
	if terminal, ok := command.InOrStdin().(*os.File); file != "" {
		data, err = workspace.ReadText(file)
	} else if ok && term.IsTerminal(int(terminal.Fd())) {
		command.PrintErr(prompt)
		data, err = term.ReadPassword(int(terminal.Fd()))
		command.PrintErrln()
	} else if data, err = io.ReadAll(io.LimitReader(command.InOrStdin(), cluster.MaxFileSize+1)); len(data) > cluster.MaxFileSize {
		err = errors.New("standard input is larger than 1 MiB")
	} else if err == nil {
		data, err = textfile.Plain(data)
	}
	// One line loses the line end that an editor or echo added. Several, such as a key, keep it.
	value := string(data)
	if line := strings.TrimRight(value, "\n"); !strings.Contains(line, "\n") {
		value = line
	}
	if err == nil && value == "" {
		err = errEmpty
	}
	return value, err
}

var errEmpty = errors.New("the value is empty")
