// Package devstack runs all of Windlass on one machine, on loopback, as processes that outlive the command.
package devstack

import (
	"cmp"
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	mathrand "math/rand/v2"
	"net"
	"os"
	"path/filepath"
	"strconv"
	"time"
)

const (
	stateFile   = "stack.json"
	stateFormat = 1
	loopback    = "127.0.0.1"
)

// Options say which services the stack leaves to others. They last until the stack is wiped.
type Options struct {
	KongAdminURL    string        `json:"kongAdminUrl,omitempty"`
	GatewayURL      string        `json:"gatewayUrl,omitempty"`
	KongDedicated   bool          `json:"kongDedicated,omitempty"`
	KeycloakURL     string        `json:"keycloakUrl,omitempty"`
	TemporalAddress string        `json:"temporalAddress,omitempty"`
	DriftInterval   time.Duration `json:"driftInterval,omitempty"`
	IsolatedStorage bool          `json:"isolatedStorage,omitempty"`
	// Measured runs the operator and the workers as the programs that ship, which lie beside windlass-dev, and lets them be profiled.
	Measured bool `json:"measured,omitempty"`
	// Postgres runs Temporal's server on PostgreSQL in place of its dev server. There is then no Temporal UI.
	Postgres bool `json:"postgres,omitempty"`
	// ExtraWorkers is how many more replicas the shared worker has.
	ExtraWorkers int `json:"extraWorkers,omitempty"`
	// ManyRealms has Keycloak make a realm in a third of the time, and a client in half as long again.
	ManyRealms bool `json:"manyRealms,omitempty"`
}

// state is what a stack remembers between commands.
type state struct {
	Format  int     `json:"format"`
	Options Options `json:"options"`
	// Ports stay the same from one start to the next, since stored objects name them.
	Ports            map[string]int `json:"ports"`
	KeycloakUser     string         `json:"keycloakUser"`
	KeycloakPassword string         `json:"keycloakPassword"`
	// Programs holds the path of each outside program by name.
	Programs map[string]string `json:"programs"`
}

// Stack is a local stack, running or not.
type Stack struct {
	Dir string
	// Self is the windlass-dev program, which is several of the parts.
	Self     string
	Progress io.Writer
	state
}

// DefaultDir is $WINDLASS_DEV_DIR, or windlass/dev in the user's state folder.
func DefaultDir() (string, error) {
	if dir := os.Getenv("WINDLASS_DEV_DIR"); dir != "" {
		return filepath.Abs(dir)
	}
	home, err := os.UserHomeDir()
	if err != nil {
		return "", fmt.Errorf("set WINDLASS_DEV_DIR: %w", err)
	}
	return filepath.Join(cmp.Or(os.Getenv("XDG_STATE_HOME"), filepath.Join(home, ".local", "state")), "windlass", "dev"), nil
}

// Open returns the stack in dir, which need not exist.
func Open(dir, self string, progress io.Writer) (*Stack, error) {
	s := &Stack{Dir: dir, Self: self, Progress: progress}
	data, err := os.ReadFile(s.path(stateFile))
	if errors.Is(err, fs.ErrNotExist) {
		return s, nil
	}
	if err == nil {
		err = json.Unmarshal(data, &s.state)
	}
	if err == nil && s.Format != stateFormat {
		err = fmt.Errorf("its format is %d, and this windlass-dev reads %d", s.Format, stateFormat)
	}
	if err != nil {
		return nil, fmt.Errorf("reading %s: %w", s.path(stateFile), err)
	}
	return s, nil
}

func (s *Stack) exists() bool { return s.Format != 0 }

func (s *Stack) mustExist() error {
	if !s.exists() {
		return fmt.Errorf("there is no stack in %s; run: windlass dev up", s.Dir)
	}
	return nil
}

func (s *Stack) path(elements ...string) string {
	return filepath.Join(append([]string{s.Dir}, elements...)...)
}

// create claims the folder. It must be empty, because wiping the stack deletes it.
func (s *Stack) create(options Options) error {
	if entries, _ := os.ReadDir(s.Dir); len(entries) > 0 {
		return fmt.Errorf("%s holds other files; set WINDLASS_DEV_DIR to an empty or new folder", s.Dir)
	}
	s.state = state{Format: stateFormat, Options: options, Ports: map[string]int{}, KeycloakUser: "admin", KeycloakPassword: rand.Text()}
	if options.KeycloakURL != "" {
		s.KeycloakUser, s.KeycloakPassword = cmp.Or(os.Getenv("KEYCLOAK_ADMIN"), "admin"), cmp.Or(os.Getenv("KEYCLOAK_ADMIN_PASSWORD"), "admin")
	}
	if err := os.MkdirAll(s.Dir, 0o700); err != nil {
		return err
	}
	return s.save()
}

func (s *Stack) save() error {
	data, err := json.MarshalIndent(s.state, "", "  ")
	if err == nil {
		err = os.WriteFile(s.path(stateFile+".new"), data, 0o600)
	}
	if err != nil {
		return err
	}
	return os.Rename(s.path(stateFile+".new"), s.path(stateFile))
}

// reservePorts picks from below the range that the kernel hands to outgoing connections, so that the
// ports are still free after a restart.
func (s *Stack) reservePorts(ctx context.Context, names []string) error {
	const lowest, count, attempts = 20000, 12000, 1000
	for _, name := range names {
		for attempt := 0; s.Ports[name] == 0; attempt++ {
			port := lowest + mathrand.IntN(count) //nolint:gosec // Any free port will do.
			listener, err := new(net.ListenConfig).Listen(ctx, "tcp", net.JoinHostPort(loopback, strconv.Itoa(port)))
			if err != nil && attempt == attempts {
				return fmt.Errorf("finding a free port: %w", err)
			}
			if err == nil && !s.holdsPort(port) {
				s.Ports[name] = port
			}
			if err == nil {
				_ = listener.Close()
			}
		}
	}
	return nil
}

func (s *Stack) holdsPort(port int) bool {
	for _, held := range s.Ports {
		if held == port {
			return true
		}
	}
	return false
}

func (s *Stack) port(name string) string    { return strconv.Itoa(s.Ports[name]) }
func (s *Stack) address(name string) string { return net.JoinHostPort(loopback, s.port(name)) }

// URL returns the address of one of the stack's own HTTP ports.
func (s *Stack) URL(port string) string { return "http://" + s.address(port) }

// KongAdminURL is the Admin API of the stack's Kong, or of the one that it was given.
func (s *Stack) KongAdminURL() string { return cmp.Or(s.Options.KongAdminURL, s.URL("kong-admin")) }

// GatewayURL is where that Kong takes calls.
func (s *Stack) GatewayURL() string { return cmp.Or(s.Options.GatewayURL, s.URL("kong-proxy")) }

// KeycloakURL is the stack's Keycloak, or the one that it was given.
func (s *Stack) KeycloakURL() string { return cmp.Or(s.Options.KeycloakURL, s.URL("keycloak")) }

// TemporalAddress is the stack's Temporal, or the one that it was given.
func (s *Stack) TemporalAddress() string {
	return cmp.Or(s.Options.TemporalAddress, s.address("temporal"))
}

// RegistryAddress is host:port of the stack's OCI registry, which speaks plain HTTP and asks for no login.
func (s *Stack) RegistryAddress() string { return s.address("registry") }

// Kubeconfig is the administrator's kubeconfig file.
func (s *Stack) Kubeconfig() string { return s.kubeconfig("admin") }

// LogFile is where a part's output goes.
func (s *Stack) LogFile(part string) string { return s.path("logs", part+".log") }

// TemporalDir holds Temporal's database.
func (s *Stack) TemporalDir() string { return s.path("data", "temporal") }

func (s *Stack) say(format string, args ...any) { fmt.Fprintf(s.Progress, format+"\n", args...) }
