package commands

import (
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/windlass-dev/windlass/internal/cluster/deployer"
	"github.com/windlass-dev/windlass/internal/cluster/workspace"
	"github.com/windlass-dev/windlass/internal/rules/cluster"
)

// checkup is one of the doctor's findings.
type checkup struct {
	Check  string `json:"check"`
	OK     bool   `json:"ok"`
	Detail string `json:"detail"`
}

func doctorCommand(a *app) *cobra.Command {
	var output format
	command := &cobra.Command{
		Use:   "doctor [CLUSTER]",
		Short: "Check that this machine has what deploying a cluster needs",
		RunE: func(command *cobra.Command, args []string) error {
			all := []checkup{program("git")}
			if os.Getenv("TEMPORAL_ADDRESS") == "" {
				all = append(all, program("temporal"))
			}
			if len(args) > 0 || a.configFile != "" || a.workspace.Active() != "" {
				c, err := a.open(args)
				if err != nil {
					return err
				}
				sources, err := deployer.Sources(a.workspace)
				if err != nil {
					return err
				}
				all = append(all, c.examine(sources.TofuProgram(c.config))...)
			}
			failed := 0
			for _, c := range all {
				if !c.OK {
					failed++
				}
			}
			err := output.print(command, all, func(out io.Writer) {
				row(out, "CHECK", "OK", "DETAIL")
				for _, c := range all {
					row(out, c.Check, yesNo(c.OK), c.Detail)
				}
			})
			if failed > 0 {
				return errors.Join(err, fmt.Errorf("%s failed", plural(failed, "check")))
			}
			return err
		},
	}
	output.bind(command)
	return a.onCluster(command)
}

func (c loaded) examine(tofu string) []checkup {
	failures := len(c.findings.Of(cluster.Error))
	all := []checkup{{"cluster file", failures == 0, plural(failures, "error") + " in " + c.File}}
	if slices.ContainsFunc(c.config.Credentials(), func(credential cluster.Credential) bool {
		shown, _ := c.config.Shown(credential.Path)
		return shown == cluster.Hidden
	}) {
		all = append(all, private("cluster file's mode", c.File))
	}
	switch infra := c.config.Infrastructure; {
	case infra.Kind != nil && infra.Provider == cluster.ProviderKind:
		runtimes := []string{"docker", "podman"}
		if infra.Kind.Runtime != "" {
			runtimes = []string{infra.Kind.Runtime}
		}
		all = append(all, program("kind"), program(runtimes...))
	case infra.Existing != nil && infra.Provider == cluster.ProviderExisting:
		if infra.Existing.Kubeconfig != "" {
			all = append(all, private("kubeconfig", infra.Existing.Kubeconfig))
		}
	default:
		all = append(all, program(tofu), program("bash"), program("ssh"), program("python3"), private("SSH key", c.SSHKey(c.config)))
	}
	if ssh := c.config.GitOps.Auth.SSH; ssh != nil {
		all = append(all, private("Git key", ssh.PrivateKey))
	}
	return all
}

// program looks for the first of some programs that do the same.
func program(names ...string) checkup {
	for _, name := range names {
		if path, err := exec.LookPath(name); err == nil {
			return checkup{name, true, path}
		}
	}
	return checkup{strings.Join(names, " or "), false, "not on PATH"}
}

// private checks that a file is there, and that only its owner can read it.
func private(check, path string) checkup {
	switch info, err := os.Stat(workspace.Path(path)); {
	case err != nil:
		return checkup{check, false, err.Error()}
	case info.Mode().Perm()&0o077 != 0:
		return checkup{check, false, "others can read it; run chmod 600 " + path}
	}
	return checkup{check, true, path}
}
