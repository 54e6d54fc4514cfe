package commands

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/spf13/cobra"
	"golang.org/x/term"

	"github.com/windlass-dev/windlass/internal/cluster/backup"
	"github.com/windlass-dev/windlass/internal/cluster/workspace"
	"github.com/windlass-dev/windlass/internal/cmdline"
)

const passphraseVariable = "WINDLASS_BACKUP_PASSPHRASE" //nolint:gosec // The name of a variable.

// backups is what the backup commands share.
type backups struct {
	*app
	passphraseFile string
}

func backupCommand(a *app) *cobra.Command {
	b := &backups{app: a}
	return cmdline.Group("backup", "Save and restore a cluster's file, keys, state and tree", b.create(), b.restore(), b.list(), b.delete(), b.schedule())
}

func (b *backups) withPassphrase(command *cobra.Command) *cobra.Command {
	command.Flags().StringVar(&b.passphraseFile, "passphrase-file", "", "read the passphrase from this file (default $"+passphraseVariable+", or ask)")
	return command
}

// passphrase asks twice for a new one, since a backup with a mistyped passphrase is worth nothing.
func (b *backups) passphrase(command *cobra.Command, isNew bool) (string, error) {
	if text := os.Getenv(passphraseVariable); text != "" && b.passphraseFile == "" {
		return text, nil
	}
	if b.passphraseFile == "" && !term.IsTerminal(int(os.Stdin.Fd())) {
		return "", cmdline.UsageError("backups are always encrypted: give --passphrase-file, or set " + passphraseVariable)
	}
	text, err := readCredential(command, b.passphraseFile, "Passphrase: ")
	if err == nil && isNew && b.passphraseFile == "" {
		if again, _ := readCredential(command, "", "Once more: "); again != text {
			err = errors.New("the two differ")
		}
	}
	if err != nil {
		return "", fmt.Errorf("the passphrase: %w", err)
	}
	return text, nil
}

func (c loaded) backUp(command *cobra.Command, passphrase string) error {
	return c.locked(func() error {
		archive, err := backup.Collect(c.Cluster, c.config)
		path := ""
		if err == nil {
			path, err = archive.Save(c.Cluster, passphrase)
		}
		if err == nil {
			say(command, "Saved %s in %s", plural(len(archive.Members()), "file"), path)
		}
		return c.record("backup.created", command, err, "file", path)
	})
}

func (b *backups) create() *cobra.Command {
	return b.onCluster(b.withPassphrase(&cobra.Command{
		Use:   "create [CLUSTER]",
		Short: "Make an encrypted backup",
		RunE: func(command *cobra.Command, args []string) error {
			c, err := b.placed(args)
			if err != nil {
				return err
			}
			passphrase, err := b.passphrase(command, true)
			if err != nil {
				return err
			}
			return c.backUp(command, passphrase)
		},
	}))
}

func (b *backups) restore() *cobra.Command {
	var into string
	var dryRun bool
	var consent backup.Consent
	command := &cobra.Command{
		Use:   "restore FILE",
		Short: "Check a backup, and put its files back",
		Args:  cobra.ExactArgs(1),
		RunE: func(command *cobra.Command, args []string) error {
			archive, err := b.openArchive(command, args[0])
			if err != nil {
				return err
			}
			place, err := b.workspace.At(archive.Organization, archive.Cluster)
			if err != nil {
				return err
			}
			say(command, "The backup of %s from %s is whole: %s", place, archive.CreatedAt.Format(time.RFC3339), plural(len(archive.Members()), "file"))
			if dryRun {
				say(command, "%s", strings.Join(archive.Members(), "\n"))
				return nil
			}
			c, kept := loaded{Cluster: place}, ""
			if into != "" {
				err = archive.Unpack(into)
			} else {
				err = c.locked(func() (err error) { kept, err = archive.Restore(place, consent); return err })
			}
			if kept != "" {
				say(command, "Kept the files that differed in %s", kept)
			}
			if err == nil {
				say(command, "Restored %s", cmp.Or(into, place.String()))
			}
			return c.record("backup.restored", command, err, "file", args[0], "into", into)
		},
	}
	command.Flags().StringVar(&into, "into", "", "unpack into this new folder, and leave the workspace alone")
	command.Flags().BoolVar(&consent.Replace, "force", false, "replace files that differ, keeping copies")
	command.Flags().BoolVar(&consent.Outside, "allow-outside", false, "also write files that the backup's cluster file places outside the workspace")
	command.Flags().BoolVar(&dryRun, "dry-run", false, "check the backup and list its files")
	return b.withPassphrase(command)
}

func (b *backups) openArchive(command *cobra.Command, path string) (*backup.Archive, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	passphrase, err := b.passphrase(command, false)
	if err != nil {
		return nil, err
	}
	archive, err := backup.Open(file, passphrase)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return archive, nil
}

// saved also finds the backups of a cluster whose file is gone, if its organization is given.
func (b *backups) saved(name string) (loaded, []backup.Saved, error) {
	place, err := b.workspace.Find(name)
	if org, short, qualified := strings.Cut(name, "/"); err != nil && qualified {
		place, err = b.workspace.At(org, short)
	}
	if err != nil {
		return loaded{}, nil, err
	}
	saved, err := backup.List(place)
	return loaded{Cluster: place}, saved, err
}

func (b *backups) list() *cobra.Command {
	var output format
	command := &cobra.Command{
		Use: "list [CLUSTER]", Short: "List a cluster's backups", Args: cobra.MaximumNArgs(1), ValidArgsFunction: b.completeCluster,
		RunE: func(command *cobra.Command, args []string) error {
			_, saved, err := b.saved(cmp.Or(args...))
			if err != nil {
				return err
			}
			return output.print(command, saved, func(out io.Writer) {
				row(out, "CREATED", "BYTES", "FILE")
				for _, s := range saved {
					row(out, s.CreatedAt.Format(time.RFC3339), strconv.FormatInt(s.Size, 10), s.Path)
				}
			})
		},
	}
	output.bind(command)
	return command
}

func (b *backups) delete() *cobra.Command {
	return &cobra.Command{
		Use: "delete CLUSTER FILE", Short: "Delete one of a cluster's backups", Args: cobra.ExactArgs(2), ValidArgsFunction: b.completeCluster,
		RunE: func(command *cobra.Command, args []string) error {
			c, saved, err := b.saved(args[0])
			if err != nil {
				return err
			}
			index := slices.IndexFunc(saved, func(s backup.Saved) bool {
				return s.Path == workspace.Path(args[1]) || filepath.Base(s.Path) == args[1]
			})
			if index < 0 {
				return fmt.Errorf("%s is not a backup of %s; windlass cluster backup list shows them", args[1], c.Cluster)
			}
			if err = os.Remove(saved[index].Path); err == nil {
				say(command, "Deleted %s", saved[index].Path)
			}
			return c.record("backup.deleted", command, err, "file", saved[index].Path)
		},
	}
}

// days is a duration that may also be written as 30d.
type days time.Duration

func (d *days) String() string { return time.Duration(*d).String() }
func (*days) Type() string     { return "duration" }

func (d *days) Set(text string) error {
	unit := time.Duration(1)
	if count, inDays := strings.CutSuffix(text, "d"); inDays {
		text, unit = count+"h", 24
	}
	parsed, err := time.ParseDuration(text)
	if *d = days(parsed * unit); err != nil || *d <= 0 {
		return errors.New("must be a time such as 12h or 30d")
	}
	return nil
}

func (b *backups) schedule() *cobra.Command {
	interval, retention := days(24*time.Hour), days(30*24*time.Hour)
	command := &cobra.Command{
		Use:   "schedule [CLUSTER]",
		Short: "Make a backup now and at each interval, and delete old ones, until interrupted",
		RunE: func(command *cobra.Command, args []string) error {
			passphrase, err := b.passphrase(command, true)
			if err != nil {
				return err
			}
			for first := true; ; first = false {
				// A deploy may hold the lock at any time, so only the first failure ends the schedule.
				if err := b.backUpAndPrune(command, args, passphrase, time.Duration(retention)); err != nil && first {
					return err
				} else if err != nil {
					command.PrintErrln("error:", err)
				}
				select {
				case <-command.Context().Done():
					return nil
				case <-time.After(time.Duration(interval)):
				}
			}
		},
	}
	command.Flags().Var(&interval, "interval", "the time between backups")
	command.Flags().Var(&retention, "retention", "how long a backup is kept")
	return b.onCluster(b.withPassphrase(command))
}

func (b *backups) backUpAndPrune(command *cobra.Command, args []string, passphrase string, retention time.Duration) error {
	c, err := b.placed(args)
	if err == nil {
		err = c.backUp(command, passphrase)
	}
	if err != nil {
		return err
	}
	deleted, err := backup.Prune(c.Cluster, time.Now().Add(-retention))
	for _, path := range deleted {
		say(command, "Deleted %s", path)
		err = c.record("backup.deleted", command, err, "file", path)
	}
	return err
}
