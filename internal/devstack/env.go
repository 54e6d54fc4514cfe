package devstack

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/windlass-dev/windlass/examples"
	"github.com/windlass-dev/windlass/internal/devstack/tools"
)

// Env returns, as NAME=value, the variables that point a shell at the stack.
func (s *Stack) Env() []string {
	own := []string{s.path("bin"), filepath.Dir(s.Self)}
	inherited := slices.DeleteFunc(filepath.SplitList(os.Getenv("PATH")), func(dir string) bool { return slices.Contains(own, dir) })
	return []string{
		"WINDLASS_DEV_DIR=" + s.Dir,
		"KUBECONFIG=" + s.Kubeconfig(),
		"PATH=" + strings.Join(append(own, inherited...), string(filepath.ListSeparator)),
		"TEMPORAL_ADDRESS=" + s.TemporalAddress(),
		"TEMPORAL_NAMESPACE=" + temporalNamespace,
		"WINDLASS_TEMPORAL_UI=" + s.temporalUI(),
		"WINDLASS_KONG_ADMIN_URL=" + s.KongAdminURL(),
		"WINDLASS_GATEWAY_URL=" + s.GatewayURL(),
		"WINDLASS_KEYCLOAK_URL=" + s.KeycloakURL(),
		"WINDLASS_ECHO_URL=" + s.URL("echo"),
		"WINDLASS_REGISTRY=" + s.RegistryAddress(),
		"WINDLASS_NATS_URL=" + s.NATSURL(),
		"WINDLASS_SERVER_URL=" + s.URL("server"),
		"WINDLASS_AUDIT_LOG=" + s.AuditLog(),
		"WINDLASS_AUDIT_KEY_FILE=" + s.AuditKeyFile(),
		"WINDLASS_EXAMPLES=" + s.path("examples"),
	}
}

// temporalUI is empty unless the stack runs the dev server.
func (s *Stack) temporalUI() string {
	if s.Options.TemporalAddress != "" || s.Options.Postgres {
		return ""
	}
	return s.URL("temporal-ui") + "/namespaces/" + temporalNamespace
}

func shellQuote(text string) string { return "'" + strings.ReplaceAll(text, "'", `'\''`) + "'" }

// linkPrograms fills the folder that Env puts first on PATH.
func (s *Stack) linkPrograms() error {
	links := map[string]string{}
	for _, program := range []tools.Program{tools.Kubectl, tools.Temporal, tools.Helm} {
		links[program.Name] = s.Programs[program.Name]
	}
	if windlass := filepath.Join(filepath.Dir(s.Self), "windlass"); fileExists(windlass) {
		links["kubectl-windlass"] = windlass
	}
	if err := os.MkdirAll(s.path("bin"), 0o700); err != nil {
		return err
	}
	for name, target := range links {
		// In a shell that has the stack's PATH, the program that was found is the link itself.
		link := s.path("bin", name)
		if target == link {
			continue
		}
		if err := os.Remove(link); err != nil && !errors.Is(err, fs.ErrNotExist) {
			return err
		}
		if err := os.Symlink(target, link); err != nil {
			return err
		}
	}
	return nil
}

// writeExamples copies the examples into the stack's folder, with its addresses filled in.
// One that is there already may hold the user's edits, and stays.
func (s *Stack) writeExamples() error {
	var replacements []string
	for _, variable := range s.Env() {
		name, value, _ := strings.Cut(variable, "=")
		replacements = append(replacements, "${"+name+"}", value)
	}
	return fs.WalkDir(examples.Files, ".", func(path string, entry fs.DirEntry, err error) error {
		target := s.path("examples", path)
		if err != nil || fileExists(target) {
			return err
		}
		if entry.IsDir() {
			return os.Mkdir(target, 0o700)
		}
		data, err := examples.Files.ReadFile(path)
		if err != nil {
			return err
		}
		return os.WriteFile(target, []byte(strings.NewReplacer(replacements...).Replace(string(data))), 0o600)
	})
}

func fileExists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}
