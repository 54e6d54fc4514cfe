package e2e

import (
	"os"
	"os/exec"
	"slices"
	"strings"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"sigs.k8s.io/yaml"
)

const (
	clusterFile = "config/clusters/blueprints/acme/edge-1/edge-1-config.yaml"
	workingTree = "config/clusters/gitops/acme/"
)

// command returns "windlass cluster" in a workspace of the lab's. It runs its own Temporal unless a flag names one.
func (l *lab) command(input string, args ...string) *exec.Cmd {
	command := stack.Command(l.Context(), "windlass", slices.Concat([]string{"cluster"}, args, []string{"acme/edge-1"})...)
	command.Env = append(command.Env, "TEMPORAL_ADDRESS=", "WINDLASS_KEYRING=off", "WINDLASS_CONFIG_DIR="+l.path("config"), "GIT_SSL_CAINFO="+l.path("ca.crt"))
	command.Stdin = strings.NewReader(input)
	return command
}

func (l *lab) exits(code int, input string, args ...string) string {
	l.Helper()
	command := l.command(input, args...)
	output, _ := command.CombinedOutput()
	require.Equal(l, code, command.ProcessState.ExitCode(), "%s", output)
	l.checkNoSecretIn("the output", string(output))
	return string(output)
}

// makeWorkspace turns the example into a cluster file, as the two have the same fields.
func (l *lab) makeWorkspace() {
	require.NoError(l, stack.BuildClusterPlugin(l.Context()))
	file, err := yaml.JSONToYAML(l.example.Spec.Config.Raw)
	require.NoError(l, err)
	text := string(file) + "opentofu: {backend: {type: local, local: {path: terraform.tfstate}}}\n"
	for key, value := range l.secrets {
		text = strings.ReplaceAll(text, "secret/edge-1/"+key, value)
	}
	l.write(clusterFile, text)
	l.write("config/clusters/secrets/acme/edge-1/age/keys/edge-1-key.txt", l.secrets["age"]+"\n")
	l.write("config/clusters/secrets/acme/edge-1/ssh/edge-1", l.secrets["ssh"])
	l.write("ca.crt", l.example.Spec.RepositoryCABundle)
	l.writeSources(l.path("config/sources.yaml"))
}

func deployFromTheCommandLine(l *lab) {
	l.makeWorkspace()
	const others = workingTree + "applications/overlays/edge-10/notes.txt"
	l.write(others, "another cluster's\n")
	l.write("hold", "")
	first := l.command("", "deploy")
	first.Stderr = l.Output()
	require.NoError(l, first.Start())
	l.awaitJournal("made made started")
	assert.Contains(l, l.exits(1, "", "deploy"), "another windlass command is working on acme/edge-1")
	require.NoError(l, first.Process.Kill())
	assert.Error(l, first.Wait())
	l.awaitInstallersEnd()
	assert.Regexp(l, `machines +Done .*\nkubernetes +Started .*\nnetwork +Pending`, l.exits(0, "", "status"))

	require.NoError(l, os.Remove(l.path("hold")))
	var output strings.Builder
	second := l.command("", "deploy")
	second.Stdout, second.Stderr = &output, &output
	require.NoError(l, second.Start())
	ended := make(chan error, 1)
	go func() { ended <- second.Wait() }()
	l.awaitJournal("made made started started installed")
	l.startFluxController()
	require.NoError(l, <-ended, output.String())
	assert.NotContains(l, output.String(), "[machines]")
	assert.Contains(l, output.String(), "signing in with [redacted]")
	l.checkDeployed()
	assert.NotContains(l, l.git("ls-tree", "-r", "main"), "edge-10")
	assert.Contains(l, l.exits(0, "", "deploy"), "is up to date")

	shared := "--temporal-address=" + stack.TemporalAddress()
	changed := l.exits(0, "", "deploy", shared, "--set=opencenter.services.kyverno.enabled=true")
	assert.NotRegexp(l, `\[(machines|kubernetes|network|keys|flux)\]`, changed)
	assert.Contains(l, l.git("show", "--stat=200", "main"), "kyverno")

	require.NoError(l, os.Remove(l.path("journal")))
	assert.Contains(l, l.exits(1, "edge-1\n", "destroy", shared, "--set=opencenter.meta.locked=true"), "is locked")
	assert.Contains(l, l.exits(1, "yes\n", "destroy", shared), "nothing was destroyed")
	assert.Regexp(l, `machines +Done`, l.exits(0, "", "status"))
	assert.Empty(l, l.journal())
	l.exits(0, "edge-1\n", "destroy", shared, "--remove-files")
	assert.Equal(l, "destroyed destroyed", l.journal())
	assert.NoFileExists(l, l.path(clusterFile))
	assert.NoDirExists(l, l.path(workingTree+"applications/overlays/edge-1"))
	assert.FileExists(l, l.path(others))
}
