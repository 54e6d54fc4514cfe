package deployer

import (
	"context"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/windlass-dev/windlass/activities/git"
	"github.com/windlass-dev/windlass/activities/kind"
	"github.com/windlass-dev/windlass/activities/tofu"
	"github.com/windlass-dev/windlass/internal/cluster/keystore"
	"github.com/windlass-dev/windlass/internal/cluster/workspace"
	"github.com/windlass-dev/windlass/internal/rules/cluster"
	"github.com/windlass-dev/windlass/internal/rules/deploy"
	"github.com/windlass-dev/windlass/internal/rules/object"
)

const clusterFile = `schema_version: "2.0"
opencenter:
  meta: {name: edge, organization: acme, env: dev, region: local}
  cluster:
    {cluster_name: edge, base_domain: example.com, cluster_fqdn: edge.example.com, admin_email: ops@example.com,
     kubernetes: {version: 1.35.4, api_port: 6443, subnet_pods: 10.42.0.0/16, subnet_services: 10.43.0.0/16, network_plugin: {calico: {enabled: true}}}}
  infrastructure:
    provider: existing
    existing:
      context: b
      kubeconfig_data: '{contexts: [{name: a, context: {cluster: a}}, {name: b, context: {cluster: b}}], current-context: a,
        clusters: [{name: a, cluster: {server: "https://a.example.com"}}, {name: b, cluster: {server: "https://b.example.com"}}]}'
  gitops: {repository: {url: "file://DIR/remote.git"}}
`

// bench calls a Deployment's activities without Temporal, beside an empty remote repository.
type bench struct {
	*testing.T
	*Deployment
	dir string
}

func newBench(t *testing.T) *bench {
	b := &bench{T: t, dir: t.TempDir()}
	t.Setenv("WINDLASS_KEYRING", "off")
	t.Setenv("GIT_CONFIG_GLOBAL", os.DevNull)
	t.Setenv("PATH", filepath.Join(b.dir, "bin")+":"+os.Getenv("PATH"))
	w, err := workspace.Open(filepath.Join(b.dir, "config"))
	require.NoError(t, err)
	place, err := w.At("acme", "edge")
	require.NoError(t, err)
	b.write(place.File, strings.ReplaceAll(clusterFile, "DIR", b.dir))
	config, findings, err := workspace.Load(place.File)
	require.NoError(t, errors.Join(err, findings.Err()))
	_, err = keystore.For(place, config).EnsureAge()
	require.NoError(t, err)
	b.Deployment, err = Open(t.Context(), place, config)
	require.NoError(t, err)
	b.Deployment.Log = func(_ deploy.Step, line string) { t.Log(line) }
	b.shell("git init -q --bare -b main remote.git")
	return b
}

func (b *bench) write(path, text string) {
	require.NoError(b, os.MkdirAll(filepath.Dir(path), 0o700))
	require.NoError(b, os.WriteFile(path, []byte(text), 0o700))
}

func (b *bench) shell(script string) string {
	b.Helper()
	command := exec.CommandContext(b.Context(), "sh", "-ec", script)
	command.Dir, command.Env = b.dir, append(os.Environ(), "TREE="+b.Checkout, "GIT_AUTHOR_NAME=a", "GIT_COMMITTER_NAME=a", "EMAIL=a@example.com")
	output, err := command.CombinedOutput()
	require.NoError(b, err, "%s", output)
	return string(output)
}

func (b *bench) do(step deploy.Step, activity func(context.Context, object.Ref) error) error {
	b.Steps = []deploy.Step{step}
	delete(b.Record.Steps, step)
	return activity(b.Context(), object.Ref{})
}

// standIn puts a script in a program's place, which notes its arguments.
func (b *bench) standIn(program, script string) {
	b.write(filepath.Join(b.dir, "bin", program), "#!/bin/sh\necho \"$1 $2\" >>"+b.dir+"/calls\n"+script)
	require.NoError(b, os.MkdirAll(b.Root, 0o700))
}

func (b *bench) calls() string {
	return strings.Join(strings.Fields(b.shell("cat calls; rm calls")), " ")
}

func TestAnExistingClusterIsItsContext(t *testing.T) {
	kubeconfig := string(newBench(t).Kubeconfig)
	assert.Contains(t, kubeconfig, "b.example.com")
	assert.NotContains(t, kubeconfig, "a.example.com")
}

func TestTheRepositoryStepLosesNobodysWork(t *testing.T) {
	b := newBench(t)
	publish := func() error { return b.do(deploy.Repository, (&git.Activities{Home: b.Deployment}).PublishRepository) }
	colleague := func(script string) {
		b.shell("rm -rf theirs; git clone -q remote.git theirs; cd theirs; " + script + "; git add -A; git commit -qm theirs; git push -q origin HEAD:main")
	}
	const added = "applications/overlays/edge/notes.txt"
	colleague("echo theirs >README.md")
	b.write(filepath.Join(b.Checkout, "README.md"), "mine\n")
	b.write(filepath.Join(b.Root, "ca.key"), "left by a module\n")
	require.NoError(t, publish())
	assert.Equal(t, "theirs\nmine\n", b.shell("git -C remote.git show main:README.md; cat $TREE/README.md.local"))
	assert.NotContains(t, b.shell("git -C remote.git ls-tree -r main"), "ca.key")

	require.NoError(t, publish())
	assert.Equal(t, "2\n", b.shell("git -C remote.git rev-list --count main"), "no change, no commit")

	colleague("echo more >other.txt")
	b.write(filepath.Join(b.Checkout, added), "by hand\n")
	require.NoError(t, publish())
	assert.Equal(t, "more\nby hand\n", b.shell("git -C remote.git show main:other.txt main:"+added))

	b.write(filepath.Join(b.Checkout, added), b.AgeKeys)
	assert.ErrorContains(t, publish(), "an age private key")

	colleague("echo theirs >" + added)
	b.write(filepath.Join(b.Checkout, added), "mine\n")
	assert.ErrorContains(t, publish(), "changes that conflict")
	assert.Equal(t, "theirs\nmine\n", b.shell("git -C remote.git show main:"+added+"; cat $TREE/"+added))

	b.shell("git -C $TREE switch -qc experiment")
	assert.ErrorContains(t, publish(), "is not on the branch main")
	b.shell("git -C $TREE remote set-url origin https://git.example.com/other.git")
	assert.ErrorContains(t, publish(), "but gitops.repository.url is")
}

func TestALockIsBrokenOnlyOnRequestAndAnUnsavedStateIsPushed(t *testing.T) {
	b := newBench(t)
	b.standIn("tofu", `case $1 in
plan) [ -e unlocked ] || { printf 'Error: Error acquiring the state lock\nLock Info:\n  ID:        01234567-89ab-cdef-0123-456789abcdef\n' >&2; exit 1; } ;;
force-unlock) touch unlocked ;;
show) echo '{"format_version":"1.2"}' ;;
apply) touch errored.tfstate; exit 1 ;;
esac`)
	machines := (&tofu.Activities{Home: b.Deployment}).MakeMachines
	assert.ErrorContains(t, b.do(deploy.Machines, machines), "add --break-lock")
	assert.NotContains(t, b.calls(), "force-unlock")

	b.BreakLock = true
	assert.ErrorContains(t, b.do(deploy.Machines, machines), "tofu apply: exit status 1")
	assert.Regexp(t, "force-unlock -force plan .* apply .* state push$", b.calls())
	assert.NoFileExists(t, filepath.Join(b.Root, deploy.UnsavedState))
}

func TestKindReplacesAClusterOnlyIfAllowed(t *testing.T) {
	b := newBench(t)
	b.Config.Infrastructure.Kind = &cluster.Kind{}
	b.standIn("kind", `case $1 in
get) cat made 2>/dev/null || true ;;
create) echo edge >made; echo new >"$KUBECONFIG" ;;
esac`)
	create, answer := (&kind.Activities{Home: b.Deployment}).InstallKubernetes, errors.New("no")
	b.Confirm = func(context.Context, []string) error { return answer }
	require.NoError(t, b.do(deploy.Kubernetes, create))
	assert.Equal(t, "new\n", b.shell("cat "+b.place.Kubeconfig()))
	assert.EqualError(t, b.do(deploy.Kubernetes, create), "no")
	assert.Equal(t, "get clusters create cluster get clusters", b.calls())

	answer = nil
	require.NoError(t, b.do(deploy.Kubernetes, create))
	assert.Equal(t, "get clusters delete cluster create cluster", b.calls())
}
