package tools

import (
	"context"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
)

// KeycloakScript is the name of Keycloak's start script.
const KeycloakScript = "kc.sh"

const (
	keycloakFolder  = "keycloak-" + keycloakVersion
	keycloakArchive = "https://github.com/keycloak/keycloak/releases/download/" + keycloakVersion + "/" + keycloakFolder + ".tar.gz"
)

// keycloak returns the start script of a Keycloak that has been built, and so starts quickly.
func (c Cache) keycloak(ctx context.Context, java string) (string, error) {
	home := filepath.Join(c.Dir, keycloakFolder)
	script := filepath.Join(home, "bin", KeycloakScript)
	if exists(filepath.Join(home, completeMark)) {
		return script, nil
	}
	if java == "" {
		return "", errors.New("it needs java")
	}
	if !exists(script) {
		if err := c.unpackKeycloak(ctx, home); err != nil {
			return "", err
		}
	}
	c.say("Building Keycloak")
	build := exec.CommandContext(ctx, script, "build", "--db=dev-file", "--features=client-secret-rotation")
	build.Env = append(os.Environ(), "JAVA="+java)
	if err := run(build); err != nil {
		return "", err
	}
	return script, os.WriteFile(filepath.Join(home, completeMark), nil, 0o600)
}

func (c Cache) unpackKeycloak(ctx context.Context, home string) error {
	// Building rewrites an installation, so one on PATH is copied.
	if script, err := exec.LookPath(KeycloakScript); err == nil {
		return c.stage(home, func(scratch string) (string, error) {
			script, err := filepath.EvalSymlinks(script)
			copied := filepath.Join(scratch, keycloakFolder)
			if err == nil {
				err = os.CopyFS(copied, os.DirFS(filepath.Dir(filepath.Dir(script))))
			}
			return copied, err
		})
	}
	mavenErr := c.stage(home, func(scratch string) (string, error) {
		maven, err := exec.LookPath("mvn")
		if err != nil {
			return "", errors.New("mvn is not on PATH")
		}
		c.say("Installing Keycloak %s with mvn", keycloakVersion)
		command := exec.CommandContext(ctx, maven, "--batch-mode", "--quiet", "dependency:copy", "-DoutputDirectory="+scratch,
			"-Dartifact=org.keycloak:keycloak-quarkus-dist:"+keycloakVersion+":tar.gz")
		command.Dir = scratch
		if err := run(command); err != nil {
			return "", err
		}
		return filepath.Join(scratch, keycloakFolder), unpack(ctx, filepath.Join(scratch, "keycloak-quarkus-dist-"+keycloakVersion+".tar.gz"), scratch)
	})
	if mavenErr == nil {
		return nil
	}
	if err := c.fetch(ctx, download{keycloakArchive, keycloakArchive + ".sha1", keycloakFolder}, home); err != nil {
		return errors.Join(mavenErr, err)
	}
	return nil
}
