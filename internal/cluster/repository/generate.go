package repository

import (
	"bytes"
	"errors"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/windlass-dev/windlass/internal/cluster/sopsfile"
	"github.com/windlass-dev/windlass/internal/rules/cluster"
	"github.com/windlass-dev/windlass/internal/rules/cluster/tree"
)

// Options change what Generate does.
type Options struct {
	Tree tree.Options
	// Force overwrites files that were changed by hand, or are encrypted for keys that are not at hand.
	Force  bool
	DryRun bool
	// SecretsOnly limits the changes to encrypted files, and to the rest of a service's folder where one comes or goes.
	SecretsOnly bool
	// Services, if any, limit SecretsOnly further.
	Services []string
}

// Action is what happens to a file.
type Action string

// The actions.
const (
	Create Action = "created"
	Update Action = "updated"
	Delete Action = "deleted"
)

// Change is a difference between the checkout and the cluster's file. It holds no credential of that file.
type Change struct {
	Path      string `json:"path"`
	Action    Action `json:"action"`
	Encrypted bool   `json:"encrypted"`
	// Diff is a unified diff. For an encrypted file it only says what differs.
	Diff string `json:"diff"`
	// Conflict says what would be lost. Only Force makes such a change.
	Conflict string `json:"conflict,omitempty"`

	data []byte
}

// Result is what Generate rendered, and what it changed or would change.
type Result struct {
	Tree    *tree.Tree
	Changes []Change
}

// Generate renders a cluster's tree into a checkout. It writes only what differs, and nothing in clear that is secret.
// It deletes only files that it once generated, and changes nothing at all if that would lose someone's work.
func Generate(dir string, cfg *cluster.Config, keys sopsfile.Keys, options Options) (Result, error) {
	g := generator{checkout: checkout(dir), keys: keys}
	if !options.DryRun {
		unlock, err := g.lock()
		if err != nil {
			return Result{}, err
		}
		defer unlock()
	}
	options.Tree.Existing = g.checkout
	rendered, err := tree.Render(cfg, options.Tree)
	if err != nil {
		return Result{}, err
	}
	changes, err := g.plan(cfg, rendered)
	if err != nil {
		return Result{}, err
	}
	if options.SecretsOnly {
		changes = secretsOnly(changes, options.Services)
	}
	result := Result{rendered, changes}
	if options.DryRun {
		return result, nil
	}
	var conflicts []string
	for _, change := range changes {
		if change.Conflict != "" && !options.Force {
			conflicts = append(conflicts, change.Path+": "+change.Conflict)
		}
	}
	if len(conflicts) > 0 {
		return Result{}, fmt.Errorf("nothing was written, because this would be lost; --dry-run shows it, and --force overwrites it:\n%s", strings.Join(conflicts, "\n"))
	}
	return result, g.apply(cfg, result, options.SecretsOnly)
}

type generator struct {
	checkout
	keys       sopsfile.Keys
	recipients []string
	generated  manifest
}

func (g *generator) plan(cfg *cluster.Config, rendered *tree.Tree) (changes []Change, err error) {
	if g.generated, err = g.readManifest(cfg); err != nil {
		return nil, err
	}
	rules, err := g.sopsConfig(cfg, g.keys)
	if err != nil {
		return nil, err
	}
	g.recipients = rules.recipients
	stale := slices.DeleteFunc(slices.Sorted(maps.Keys(g.generated)), func(name string) bool { _, wanted := rendered.Files[name]; return wanted })
	for _, name := range slices.Concat(rendered.Paths(), stale) {
		old, err := g.read(name)
		if err != nil {
			return nil, err
		}
		change := Change{Path: name, Action: Update, Conflict: g.generated.conflict(name, old)}
		switch file, wanted := rendered.Files[name]; {
		case !wanted && old == nil:
		case !wanted:
			change.Action, change.Encrypted, change.Diff = Delete, g.generated[name] == encryptedMark, "it is no longer in the cluster's file\n"
		case file.Encryption == tree.Clear:
			if findings := ScanFile(name, file.Data); len(findings) > 0 {
				return nil, fmt.Errorf("the cluster's file would put this into the repository: %s", findings[0])
			}
			change.data, change.Diff = file.Data, unifiedDiff(name, old, file.Data)
			if change.Conflict != "" {
				change.Diff = hideRemoved(change.Diff, cfg.Credentials(), len(ScanFile(name, old)) > 0)
			}
		default:
			if err := g.planEncrypted(&change, old, file); err != nil {
				return nil, fmt.Errorf("%s: %w", name, err)
			}
		}
		if old == nil {
			change.Action = Create
		}
		if change.Diff != "" {
			changes = append(changes, change)
		}
	}
	if rules.change != nil {
		changes = append(changes, *rules.change)
	}
	return changes, nil
}

// planEncrypted compares content, not bytes, since no two encryptions are alike.
func (g *generator) planEncrypted(change *Change, old []byte, file tree.File) error {
	fields := ""
	if file.Encryption == tree.SecretData {
		fields = sopsfile.SecretFields
	}
	wanted, err := sopsfile.Plain(change.Path, file.Data, fields)
	if err != nil {
		return err
	}
	wantedText, err := wanted.Text()
	if err != nil {
		return err
	}
	change.Encrypted = true
	switch stored, err := sopsfile.Open(change.Path, old, g.keys); {
	case old == nil:
		change.Diff = fieldDiff(nil, wantedText)
	case err != nil:
		if change.Diff = err.Error() + "\n"; errors.Is(err, sopsfile.ErrNoKey) {
			change.Conflict = err.Error()
		}
	default:
		storedText, err := stored.Text()
		if err != nil {
			return err
		}
		if change.Diff = fieldDiff(storedText, wantedText); change.Diff == "" {
			change.Conflict = ""
		}
		if !slices.Equal(stored.Recipients(), g.recipients) {
			change.Diff += "it is encrypted for other keys than the cluster's\n"
		}
		if len(ScanFile(change.Path, old)) > 0 {
			change.Diff += "it is encrypted only in part\n"
		}
	}
	if change.Diff != "" {
		change.data, err = wanted.Encrypt(g.recipients)
	}
	return err
}

// serviceFolder returns applications/overlays/<cluster>/<group>/<service> for a file within.
func serviceFolder(name string) string {
	parts := strings.Split(path.Dir(name), "/")
	return path.Join(parts[:min(len(parts), 5)]...)
}

func secretsOnly(changes []Change, services []string) []Change {
	whole := map[string]bool{}
	for _, change := range changes {
		whole[serviceFolder(change.Path)] = whole[serviceFolder(change.Path)] || change.Encrypted && change.Action != Update
	}
	return slices.DeleteFunc(changes, func(change Change) bool {
		folder := serviceFolder(change.Path)
		chosen := len(services) == 0 || slices.Contains(services, path.Base(folder))
		return change.Path != sopsConfigFile && (!chosen || !change.Encrypted && !whole[folder])
	})
}

func (g *generator) apply(cfg *cluster.Config, result Result, partial bool) error {
	if !partial {
		g.generated = manifest{}
		for name, file := range result.Tree.Files {
			g.generated.record(name, file)
		}
	}
	for _, change := range result.Changes {
		delete(g.generated, change.Path)
		if file, wanted := result.Tree.Files[change.Path]; wanted {
			g.generated.record(change.Path, file)
		}
		if err := g.make(change); err != nil {
			return err
		}
	}
	return g.writeManifest(cfg, g.generated)
}

func (c checkout) make(change Change) error {
	if change.Action == Delete {
		return c.remove(change.Path)
	}
	return c.write(change.Path, change.data)
}

// unixLines undoes what Git does to line ends on Windows.
func unixLines(data []byte) []byte { return bytes.ReplaceAll(data, []byte("\r\n"), []byte("\n")) }
