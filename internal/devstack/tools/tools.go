// Package tools finds or installs the programs that the local stack runs.
package tools

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"syscall"
)

// The pinned versions. A program that is on PATH already is taken as it is.
const (
	kubernetesVersion = "1.34.3"
	temporalVersion   = "1.7.0"
	helmVersion       = "4.2.0"
	javaVersion       = "21"
	keycloakVersion   = "26.4.7"

	temporalServerVersion = "v1.31.2"
)

// Program is a program and where to get it.
type Program struct {
	Name string
	// condaPackage is name=version on conda-forge.
	condaPackage string
	// download is the makers' own, if they have one.
	download download
	// goPackage is path@version, for a program that is built from source.
	goPackage string
}

// The programs, other than Keycloak.
var (
	APIServer         = kubernetesProgram("kube-apiserver", "kubernetes-server")
	ControllerManager = kubernetesProgram("kube-controller-manager", "kubernetes-server")
	Kubectl           = kubernetesProgram("kubectl", "kubernetes-client")
	Temporal          = Program{Name: "temporal", condaPackage: "temporalio-cli=" + temporalVersion, download: download{
		url:       temporalRelease + "temporal_cli_" + temporalVersion + "_" + runtime.GOOS + "_" + runtime.GOARCH + ".tar.gz",
		checksums: temporalRelease + "checksums.txt", inArchive: "temporal",
	}}
	Helm = Program{Name: "helm", condaPackage: "kubernetes-helm=" + helmVersion, download: download{
		url: helmArchive, checksums: helmArchive + ".sha256sum", inArchive: runtime.GOOS + "-" + runtime.GOARCH + "/helm",
	}}
	Java = Program{Name: "java", condaPackage: "openjdk=" + javaVersion}
)

// The programs that work on a cluster's repository. The stack needs none, so only the tests that run them install them.
var (
	Tofu             = Program{Name: "tofu", condaPackage: "opentofu=1.11.5"}
	Kustomize        = Program{Name: "kustomize", condaPackage: "kustomize=5.8.1"}
	SOPS             = Program{Name: "sops", condaPackage: "go-sops=3.13.1"}
	MinIO            = Program{Name: "minio", condaPackage: "minio-server=2025.01.20.14.49.07"}
	AnsibleInventory = Program{Name: "ansible-inventory", condaPackage: "ansible-core=2.20.3"}
)

// The programs behind Temporal on PostgreSQL. That one's others, such as initdb, lie beside it.
var (
	Postgres       = Program{Name: "postgres", condaPackage: "postgresql=17"}
	TemporalServer = Program{Name: "temporal-server", goPackage: "go.temporal.io/server/cmd/server@" + temporalServerVersion}
	TemporalSQL    = Program{Name: "temporal-sql-tool", goPackage: "go.temporal.io/server/cmd/tools/sql@" + temporalServerVersion}
)

const (
	temporalRelease = "https://github.com/temporalio/cli/releases/download/v" + temporalVersion + "/"
	helmArchive     = "https://get.helm.sh/helm-v" + helmVersion + "-" + runtime.GOOS + "-" + runtime.GOARCH + ".tar.gz"
)

func kubernetesProgram(name, condaPackage string) Program {
	url := "https://dl.k8s.io/release/v" + kubernetesVersion + "/bin/" + runtime.GOOS + "/" + runtime.GOARCH + "/" + name
	return Program{Name: name, condaPackage: condaPackage + "=" + kubernetesVersion, download: download{url: url, checksums: url + ".sha256"}}
}

// Cache is a folder of installed programs, which several stacks can share.
type Cache struct {
	Dir      string
	Progress io.Writer
}

// DefaultCache is $WINDLASS_CACHE_DIR, or windlass in the user's cache folder.
func DefaultCache(progress io.Writer) (Cache, error) {
	dir := os.Getenv("WINDLASS_CACHE_DIR")
	if dir == "" {
		base, err := os.UserCacheDir()
		if err != nil {
			return Cache{}, fmt.Errorf("set WINDLASS_CACHE_DIR: %w", err)
		}
		dir = filepath.Join(base, "windlass")
	}
	dir, err := filepath.Abs(dir)
	return Cache{dir, progress}, err
}

// Find returns the path of each program by name, and of Keycloak's start script under KeycloakScript if
// withKeycloak. It installs what is missing, and names in one error all that it could not get.
func (c Cache) Find(ctx context.Context, programs []Program, withKeycloak bool) (map[string]string, error) {
	unlock, err := c.lock()
	if err != nil {
		return nil, err
	}
	defer unlock()

	paths, missing := map[string]string{}, []string{}
	for _, program := range programs {
		if paths[program.Name], err = c.find(ctx, program); err != nil {
			missing = append(missing, fmt.Sprintf("%s (%s)\n%s", program.Name, cmp.Or(program.goPackage, "conda-forge's "+program.condaPackage), indent(err.Error())))
		}
	}
	if withKeycloak {
		if paths[KeycloakScript], err = c.keycloak(ctx, paths[Java.Name]); err != nil {
			missing = append(missing, fmt.Sprintf("%s (Keycloak %s)\n%s", KeycloakScript, keycloakVersion, indent(err.Error())))
		}
	}
	if len(missing) > 0 {
		return nil, fmt.Errorf("these programs could not be installed; put them on PATH, or install micromamba and mvn, and try again:\n%s",
			indent(strings.Join(missing, "\n")))
	}
	return paths, nil
}

func (c Cache) find(ctx context.Context, program Program) (string, error) {
	if path, err := exec.LookPath(program.Name); err == nil {
		return filepath.Abs(path)
	}
	if program.goPackage != "" {
		return c.build(ctx, program)
	}
	home := filepath.Join(c.Dir, strings.ReplaceAll(program.condaPackage, "=", "-"))
	fromConda, fromMakers := filepath.Join(home, "bin", program.Name), filepath.Join(home+"-download", program.Name)
	switch {
	case exists(fromConda) && exists(filepath.Join(home, completeMark)):
		return fromConda, nil
	case exists(fromMakers):
		return fromMakers, nil
	}
	condaErr := c.conda(ctx, program.condaPackage, home)
	if condaErr == nil {
		return fromConda, nil
	}
	if program.download.url == "" {
		return "", condaErr
	}
	if err := c.fetch(ctx, program.download, fromMakers); err != nil {
		return "", errors.Join(condaErr, err)
	}
	return fromMakers, nil
}

func (c Cache) build(ctx context.Context, program Program) (string, error) {
	source, version, _ := strings.Cut(program.goPackage, "@")
	home := filepath.Join(c.Dir, program.Name+"-"+version)
	built := filepath.Join(home, filepath.Base(source))
	if exists(built) {
		return built, nil
	}
	c.say("Building %s, which takes minutes", program.goPackage)
	install := exec.CommandContext(ctx, "go", "install", program.goPackage)
	install.Env = append(os.Environ(), "GOBIN="+home)
	return built, run(install)
}

// completeMark tells a finished installation from an interrupted one. Conda environments cannot be moved into place.
const completeMark = ".complete"

func (c Cache) conda(ctx context.Context, spec, home string) error {
	for _, name := range []string{"micromamba", "mamba", "conda"} {
		if manager, err := exec.LookPath(name); err == nil {
			c.say("Installing %s with %s", spec, name)
			if err := os.RemoveAll(home); err != nil {
				return err
			}
			if err := run(exec.CommandContext(ctx, manager, "create", "--yes", "--quiet", "--override-channels", "--channel", "conda-forge", "--prefix", home, spec)); err != nil {
				return err
			}
			return os.WriteFile(filepath.Join(home, completeMark), nil, 0o600)
		}
	}
	return errors.New("neither micromamba nor conda is on PATH")
}

func (c Cache) lock() (func(), error) {
	if err := os.MkdirAll(c.Dir, 0o750); err != nil {
		return nil, err
	}
	file, err := os.Create(filepath.Join(c.Dir, "lock"))
	if err != nil {
		return nil, err
	}
	return func() { _ = file.Close() }, syscall.Flock(int(file.Fd()), syscall.LOCK_EX)
}

func (c Cache) say(format string, args ...any) { fmt.Fprintf(c.Progress, format+" ...\n", args...) }

// run keeps a program's output for the error.
func run(command *exec.Cmd) error {
	const maxShown = 600
	output, err := command.CombinedOutput()
	if err != nil {
		return fmt.Errorf("%s: %w: %s", filepath.Base(command.Path), err, strings.TrimSpace(string(output[max(0, len(output)-maxShown):])))
	}
	return nil
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}

func indent(text string) string { return "  " + strings.ReplaceAll(text, "\n", "\n  ") }
