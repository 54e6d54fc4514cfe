// Package gitops tests the generated repository and its secrets through the command line, with the real programs
// that read them. It needs no stack.
package gitops

import (
	"bytes"
	"context"
	"flag"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/windlass-dev/windlass/internal/cluster/commands"
	"github.com/windlass-dev/windlass/internal/devstack/tools"
	"github.com/windlass-dev/windlass/tests/internal/fixture"
)

// credential is what every placeholder is filled in with.
const credential = "s3cret-filled-in"

// bin has the programs under test: this binary as windlass, and the real tools.
var bin string

func TestMain(m *testing.M) {
	if filepath.Base(os.Args[0]) == "windlass" {
		os.Exit(commands.Main("windlass-"+os.Args[1], os.Args[2:]))
	}
	if flag.Parse(); testing.Short() {
		fmt.Println("skipping the tests that need outside programs in short mode")
		return
	}
	defer func() { _ = os.RemoveAll(bin) }()
	if err := install(); err != nil {
		fmt.Fprintln(os.Stderr, err)
		defer os.Exit(1)
		return
	}
	m.Run()
}

func install() error {
	programs, err := fixture.Programs(context.Background(), tools.Tofu, tools.Kustomize, tools.SOPS, tools.AnsibleInventory)
	if err != nil {
		return err
	}
	if programs["windlass"], err = os.Executable(); err != nil {
		return err
	}
	if bin, err = os.MkdirTemp("", "windlass-test-"); err != nil {
		return err
	}
	for name, path := range programs {
		if err := os.Symlink(path, filepath.Join(bin, name)); err != nil {
			return err
		}
	}
	return nil
}

// desk is a user's machine, with a home of its own and one cluster.
type desk struct {
	*testing.T
	home, name string
	env        []string
}

func newDesk(t *testing.T, name string) *desk {
	home := t.TempDir()
	return &desk{t, home, name, []string{
		"HOME=" + home, "PATH=" + bin + ":" + os.Getenv("PATH"), "LANG=C.UTF-8", "WINDLASS_KEYRING=off", "WINDLASS_CLUSTER=" + name, "EXAMPLE_SECRET=" + credential,
		"GIT_CONFIG_NOSYSTEM=1", "GIT_AUTHOR_NAME=test", "GIT_AUTHOR_EMAIL=test@example.com", "GIT_COMMITTER_NAME=test", "GIT_COMMITTER_EMAIL=test@example.com",
		"SOPS_DISABLE_VERSION_CHECK=true",
	}}
}

// small returns a desk with a generated Kind cluster, as init starts it.
func small(t *testing.T) *desk {
	d := newDesk(t, "demo")
	d.start("demo", "kind")
	return d
}

// start makes and generates a cluster.
func (d *desk) start(name, provider string, assignments ...string) {
	d.windlass(append([]string{
		"cluster", "init", "acme/" + name, "--type", provider, "secrets.keycloak.admin_password=" + credential,
		"opencenter.gitops.repository.url=https://git.example.com/acme/clusters.git", "opencenter.gitops.auth.token={provider: gitea, token: " + credential + "}",
	}, assignments...)...)
	d.windlass("cluster", "generate", name)
}

func (d *desk) config(path ...string) string {
	return filepath.Join(append([]string{d.home, ".config/windlass"}, path...)...)
}

func (d *desk) tree(path ...string) string {
	return d.config("clusters/gitops/acme", filepath.Join(path...))
}

func (d *desk) service(path string) string {
	return d.tree("applications/overlays", d.name, "services", path)
}

func (d *desk) keyFile() string {
	return d.config("clusters/secrets/acme", d.name, "age/keys", d.name+"-key.txt")
}

// command runs in the tree, once there is one.
func (d *desk) command(program string, args ...string) *exec.Cmd {
	if _, err := os.Stat(filepath.Join(bin, program)); err == nil {
		program = filepath.Join(bin, program)
	}
	command := exec.CommandContext(d.Context(), program, args...)
	command.Dir, command.Env = d.home, append([]string{"SOPS_AGE_KEY_FILE=" + d.keyFile()}, d.env...)
	if _, err := os.Stat(d.tree()); err == nil {
		command.Dir = d.tree()
	}
	return command
}

// run returns the standard output of a program that must succeed.
func (d *desk) run(program string, args ...string) string {
	d.Helper()
	command := d.command(program, args...)
	var complaints bytes.Buffer
	command.Stderr = &complaints
	output, err := command.Output()
	require.NoError(d, err, "%s %v\n%s%s", program, args, output, &complaints)
	return string(output)
}

func (d *desk) windlass(args ...string) string {
	d.Helper()
	return d.run("windlass", args...)
}

// fails returns all the output of a program that must fail.
func (d *desk) fails(program string, args ...string) string {
	d.Helper()
	output, err := d.command(program, args...).CombinedOutput()
	require.Error(d, err, "%s %v\n%s", program, args, output)
	return string(output)
}

func (d *desk) read(path string) string {
	d.Helper()
	data, err := os.ReadFile(path)
	require.NoError(d, err)
	return string(data)
}

func (d *desk) write(path, content string) {
	d.Helper()
	require.NoError(d, os.MkdirAll(filepath.Dir(path), 0o700))
	require.NoError(d, os.WriteFile(path, []byte(content), 0o600))
}

// files returns the content of the tree by path.
func (d *desk) files() map[string]string {
	found := map[string]string{}
	require.NoError(d, fs.WalkDir(os.DirFS(d.tree()), ".", func(path string, entry fs.DirEntry, err error) error {
		if err == nil && entry.Name() == ".git" {
			return fs.SkipDir
		} else if err == nil && entry.Type().IsRegular() && !strings.HasPrefix(entry.Name(), ".windlass-partial-") {
			found[path] = d.read(d.tree(path))
		}
		return err
	}))
	return found
}

func encrypted(content string) bool { return strings.Contains(content, "ENC[AES256_GCM,") }
