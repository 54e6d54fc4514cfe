package cloud

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"os"
	"os/exec"
	"slices"
	"strings"
	"time"

	"github.com/windlass-dev/windlass/internal/rules/cluster"
)

// onlineChecks each run unless a field that they need has an error, so that no placeholder is ever dialled.
var onlineChecks = []struct {
	path  string
	needs []string
	check func(context.Context, *cluster.Config, *cluster.Report)
}{
	{cluster.PathInfrastructure + "provider", []string{cluster.PathInfrastructure + "cloud", cluster.PathInfrastructure + "compute", "secrets.vsphere_csi"}, checkCloud},
	{pathRepository, []string{cluster.PathGitOps}, checkRemote},
}

const pathRepository = cluster.PathGitOps + "repository.url"

// Check is the online layer of validation. It takes the findings of the others.
func Check(ctx context.Context, config *cluster.Config, offline cluster.Findings) cluster.Findings {
	r := cluster.Report{Category: cluster.CategoryConnectivity}
	for _, online := range onlineChecks {
		if slices.ContainsFunc(offline.Of(cluster.Error), func(f cluster.Finding) bool {
			return slices.ContainsFunc(online.needs, func(block string) bool { return strings.HasPrefix(f.Path, block) })
		}) {
			r.Warn(online.path, "was not checked online, because its settings have errors", "")
		} else {
			online.check(ctx, config, &r)
		}
	}
	return r.Findings
}

func checkCloud(ctx context.Context, config *cluster.Config, r *cluster.Report) {
	if providers[config.Infrastructure.Provider] == nil {
		r.Note(cluster.PathInfrastructure+"provider", "has no online check", "")
		return
	}
	cloud, err := Connect(ctx, config)
	if field, ok := errors.AsType[*FieldError](err); ok {
		r.Fail(field.Path, field.Err.Error(), "")
	} else if err != nil {
		r.Fail(cluster.PathInfrastructure+"cloud", err.Error(), "")
	} else {
		defer cloud.Close(ctx)
		checkChoices(ctx, cloud, r)
	}
}

// checkRemote asks with git itself, which is what deploying uses.
func checkRemote(ctx context.Context, config *cluster.Config, r *cluster.Report) {
	ctx, cancel := context.WithTimeout(ctx, anyAnswer)
	defer cancel()
	repository := config.GitOps.Repository
	var complaint bytes.Buffer
	git := exec.CommandContext(ctx, "git", "ls-remote", "--heads", "--", repository.URL)
	git.Env, git.Stderr, git.WaitDelay = append(os.Environ(), config.GitOps.Auth.Environment()...), &complaint, time.Second
	heads, err := git.Output()
	switch {
	case err != nil:
		reason, _, _ := strings.Cut(complaint.String(), "\n")
		r.Fail(pathRepository, "cannot be read: "+cmp.Or(strings.TrimSpace(reason), err.Error()), "check that the repository exists and that gitops.auth opens it")
	case len(heads) == 0:
		r.Note(pathRepository, "is empty; deploying makes the branch", "")
	case !strings.Contains(string(heads), "\trefs/heads/"+repository.Branch+"\n"):
		r.Fail(cluster.PathGitOps+"repository.branch", "the repository has no branch "+repository.Branch, "")
	}
}
