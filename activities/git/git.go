// Package git commits a cluster's files, and pushes them to where Flux reads them.
package git

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/windlass-dev/windlass/internal/cluster/repository"
	"github.com/windlass-dev/windlass/internal/cluster/sopsfile"
	"github.com/windlass-dev/windlass/internal/rules/cluster/tree"
	"github.com/windlass-dev/windlass/internal/rules/deploy"
	"github.com/windlass-dev/windlass/internal/rules/object"
	"github.com/windlass-dev/windlass/internal/site"
)

// sharedFiles are those that a new repository starts with, beside its hook.
var sharedFiles = []string{".gitignore", "README.md", ".github/workflows/secret-scan.yml"}

// Activities run git. Unlike a library it can rebase, and it follows the user's settings.
type Activities struct{ Home site.Home }

// PublishRepository commits the cluster's files, and no other's, on top of the remote branch.
func (a *Activities) PublishRepository(ctx context.Context, cluster object.Ref) error {
	return site.Work(ctx, a.Home, cluster, deploy.Repository, publish)
}

// Generate brings the cluster's files in the working tree up to date.
func Generate(s *site.Site) error {
	keys, err := sopsfile.NewKeys(s.AgeKeys)
	if err != nil {
		return err
	}
	keys.Recipients, keys.Retired = s.Recipients, s.Retired
	_, err = repository.Generate(s.Checkout, s.Config, keys, repository.Options{Tree: s.Sources.Tree()})
	return err
}

// checkout is a working tree and its remote branch.
type checkout struct {
	site.Program
	site        *site.Site
	url, branch string
}

func publish(ctx context.Context, s *site.Site) error {
	if err := os.MkdirAll(s.Checkout, 0o750); err != nil {
		return err
	}
	env, err := environment(ctx, s)
	if err != nil {
		return err
	}
	remote := s.Config.GitOps.Repository
	c := checkout{s.Program("git", s.Checkout, env...), s, remote.URL, "refs/heads/" + remote.Branch}
	if c.ask(ctx, "config", "user.email") == "" {
		name, address := "Windlass", s.Config.Cluster.AdminEmail
		c.Program = s.Program("git", s.Checkout, append(env, "GIT_AUTHOR_NAME="+name, "GIT_COMMITTER_NAME="+name, "EMAIL="+address)...)
	}
	theirs, err := c.open(ctx)
	if err != nil {
		return err
	}
	if err := Generate(s); err != nil {
		return err
	}
	if err := c.commit(ctx); err != nil {
		return err
	}
	if theirs != "" && c.ask(ctx, "merge-base", "HEAD", theirs) != theirs {
		if err := c.Run(ctx, "rebase", "--quiet", "--autostash", theirs); err != nil {
			_ = c.Run(context.WithoutCancel(ctx), "rebase", "--abort")
			return fmt.Errorf("the remote branch has changes that conflict; pull them into %s and deploy again: %w", s.Checkout, err)
		}
	}
	if c.ask(ctx, "rev-parse", "HEAD") != theirs {
		err = c.Run(ctx, "push", "--", c.url, "HEAD:"+c.branch)
	}
	if err == nil {
		s.Record.Recipients = s.Recipients
	}
	return err
}

// ask returns the answer to a question that git answers with a failure when there is none.
func (c checkout) ask(ctx context.Context, args ...string) string {
	answer, _ := c.Output(ctx, args...)
	return strings.TrimSpace(answer)
}

// open makes sure that the working tree belongs to the remote branch, and returns that branch's commit if it has one.
func (c checkout) open(ctx context.Context) (theirs string, err error) {
	if err := c.Run(ctx, "init", "--quiet"); err != nil {
		return "", err
	}
	if origin := c.ask(ctx, "config", "remote.origin.url"); origin == "" {
		err = c.Run(ctx, "config", "remote.origin.url", c.url)
	} else if bare := func(url string) string { return strings.TrimSuffix(strings.TrimRight(url, "/"), ".git") }; bare(origin) != bare(c.url) {
		err = object.Blocked("the origin of %s is %s, but gitops.repository.url is %s; change one of them", c.site.Checkout, origin, c.url).Halt()
	}
	unborn := c.ask(ctx, "rev-parse", "--quiet", "--verify", "HEAD") == ""
	switch {
	case err != nil:
	case unborn:
		err = c.Run(ctx, "symbolic-ref", "HEAD", c.branch)
	case c.ask(ctx, "symbolic-ref", "--quiet", "HEAD") != c.branch:
		err = object.Blocked("%s is not on the branch %s; switch to it", c.site.Checkout, c.site.Config.GitOps.Repository.Branch).Halt()
	}
	if err != nil {
		return "", err
	}
	if listed, err := c.Output(ctx, "ls-remote", "--", c.url, c.branch); err != nil || listed == "" {
		return "", err
	}
	fetch := []string{"fetch", "--quiet", "--no-tags"}
	if c.site.Tenant != nil {
		fetch = append(fetch, "--depth=1")
	}
	if err := c.Run(ctx, append(fetch, "--", c.url, c.branch)...); err != nil {
		return "", err
	}
	if theirs = c.ask(ctx, "rev-parse", "FETCH_HEAD"); unborn {
		err = c.adopt(ctx, theirs)
	}
	return theirs, err
}

// adopt puts a working tree without commits on the remote's. Outside this cluster's folders the remote's files
// win, as they may serve other clusters, and a local one that differs is kept beside it.
func (c checkout) adopt(ctx context.Context, theirs string) error {
	if err := c.Run(ctx, "reset", "--quiet", theirs, "--"); err != nil {
		return err
	}
	differing, err := c.Output(ctx, "diff", "--name-only", "-z", "--diff-filter=M")
	for path := range strings.SplitSeq(differing, "\x00") {
		if path != "" && !c.owns(path) {
			c.site.Say("the remote has another %s; the local one is now %[1]s.local", path)
			path = filepath.Join(c.site.Checkout, path)
			err = errors.Join(err, os.Rename(path, path+".local"))
		}
	}
	// This writes the missing files, and fails if it has left any alone.
	_ = c.Run(ctx, "checkout-index", "--all", "--quiet")
	return cmp.Or(err, ctx.Err())
}

func (c checkout) owns(path string) bool {
	return slices.ContainsFunc(tree.Dirs(c.site.Config), func(folder string) bool { return strings.HasPrefix(path, folder+"/") })
}

// takes reports whether a changed file belongs in the commit. Modules leave keys where OpenTofu runs, so a new file there must be a known one.
func (c checkout) takes(path string, untracked bool) bool {
	if _, known := c.site.Files[path]; known || path == ".sops.yaml" {
		return true
	}
	if untracked && (slices.Contains(sharedFiles, path) || strings.HasPrefix(path, ".windlass/")) {
		return true
	}
	below, inRoot := strings.CutPrefix(path, tree.InfrastructureDir(c.site.Config.Meta.Name)+"/")
	return c.owns(path) && (!untracked || !inRoot || below == ".terraform.lock.hcl")
}

func (c checkout) commit(ctx context.Context) error {
	status, err := c.Output(ctx, "status", "--porcelain", "-z", "--untracked-files=all", "--no-renames")
	if err != nil {
		return err
	}
	var paths []string
	for entry := range strings.SplitSeq(status, "\x00") {
		if len(entry) < len("XY p") || !c.takes(entry[3:], entry[:2] == "??") {
			continue
		}
		path := entry[3:]
		data, _ := os.ReadFile(filepath.Join(c.site.Checkout, path)) // A deleted file has nothing to find.
		if findings := repository.ScanFile(path, data); len(findings) > 0 {
			return object.Blocked("nothing was committed, because of %s", findings[0]).Halt()
		}
		paths = append(paths, path)
	}
	if len(paths) == 0 {
		return nil
	}
	if err := c.Run(ctx, append([]string{"update-index", "--add", "--remove", "--"}, paths...)...); err != nil {
		return err
	}
	c.site.Say("committing %d files", len(paths))
	return c.Run(ctx, append([]string{"commit", "--quiet", "--no-verify", "--message=Deploy " + c.site.Config.Meta.Name, "--only", "--"}, paths...)...)
}
