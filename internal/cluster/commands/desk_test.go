package commands

import (
	"bytes"
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/windlass-dev/windlass/internal/cluster/workspace"
	"github.com/windlass-dev/windlass/internal/cmdline"
	"github.com/windlass-dev/windlass/internal/rules/cluster"
)

// desk is a user with a workspace of their own.
type desk struct {
	*testing.T
	dir string
	// typed is the standard input of the next command.
	typed string
}

func newDesk(t *testing.T) *desk {
	d := &desk{T: t, dir: t.TempDir()}
	for name, value := range map[string]string{
		"WINDLASS_CONFIG_DIR": d.dir, "WINDLASS_KEYRING": "off", "WINDLASS_CLUSTER": "",
		"OS_APPLICATION_CREDENTIAL_ID": "the-id", "OS_APPLICATION_CREDENTIAL_SECRET": "the-secret", "GIT_TOKEN": "the-token",
	} {
		t.Setenv(name, value)
	}
	return d
}

// withExample copies the example into the workspace, and makes it the active cluster.
func (d *desk) withExample(assignments ...string) *desk {
	d.ok(append([]string{"init", "-f", "../../../examples/cluster/openstack.yaml"}, assignments...)...)
	d.ok("use", "shop")
	return d
}

func (d *desk) run(args ...string) (code int, stdout, stderr string) {
	var out, errs bytes.Buffer
	root := Cluster()
	if args[0] == "secrets" {
		root, args = Secrets(), args[1:]
	}
	root.SetIn(strings.NewReader(d.typed))
	root.SetOut(&out)
	root.SetErr(&errs)
	d.typed, code = "", cmdline.Execute(root, args)
	for _, secret := range []string{"the-id", "the-secret", "the-token"} {
		assert.NotContains(d, out.String()+errs.String(), secret)
	}
	return code, out.String(), errs.String()
}

func (d *desk) ok(args ...string) string {
	d.Helper()
	code, stdout, stderr := d.run(args...)
	require.Zero(d, code, stdout+stderr)
	return stdout
}

// refused expects a failure that says want.
func (d *desk) refused(want string, args ...string) {
	d.Helper()
	code, stdout, stderr := d.run(args...)
	assert.Equal(d, cmdline.ExitFailed, code, stdout+stderr)
	assert.Contains(d, stdout+stderr, want)
}

func (d *desk) decode(into any, args ...string) {
	d.Helper()
	_, stdout, stderr := d.run(append(args, "-o", "json")...)
	require.NoError(d, json.Unmarshal([]byte(stdout), into), stderr)
}

// onlineErrors returns the messages of validate's errors, by path.
func (d *desk) onlineErrors(overrides ...string) map[string]string {
	d.Helper()
	args := []string{"validate", "--validation", "online"}
	for _, override := range overrides {
		args = append(args, "--set", override)
	}
	var result struct{ Findings cluster.Findings }
	d.decode(&result, args...)
	found := map[string]string{}
	for _, f := range result.Findings.Of(cluster.Error) {
		found[f.Path] = f.Message
	}
	return found
}

func (d *desk) place() workspace.Cluster {
	w, err := workspace.Open("")
	require.NoError(d, err)
	c, err := w.Find("")
	require.NoError(d, err)
	return c
}

func (d *desk) text() string {
	data, err := os.ReadFile(d.place().File)
	require.NoError(d, err)
	return string(data)
}

func (d *desk) config() *cluster.Config {
	config, findings, err := workspace.Load(d.place().File)
	require.NoError(d, err)
	require.NotNil(d, config, findings)
	return config
}

func (d *desk) write(name, content string) string {
	path := filepath.Join(d.dir, name)
	require.NoError(d, os.MkdirAll(filepath.Dir(path), 0o700))
	require.NoError(d, os.WriteFile(path, []byte(content), 0o600))
	return path
}
