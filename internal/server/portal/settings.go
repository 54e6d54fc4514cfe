package portal

import (
	"errors"
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/spf13/pflag"
)

const minSessionKey = 32

// Settings say where the portal is, and how people sign in.
type Settings struct {
	url, issuer, clientID, secretDir string
	usernameClaim, usernamePrefix    string
	groupsClaim, groupsPrefix        string
	sessionLifetime                  time.Duration
}

// Declare adds the portal's flags.
func Declare(flags *pflag.FlagSet) *Settings {
	s := &Settings{}
	flags.StringVar(&s.url, "portal-url", "", "where people reach this server, such as https://windlass.example.com (default: no portal)")
	flags.StringVar(&s.issuer, "portal-issuer", "", "URL of the Keycloak realm that people sign in to")
	flags.StringVar(&s.clientID, "portal-client-id", "windlass-portal", "the portal's client in that realm")
	flags.StringVar(&s.secretDir, "portal-secret-dir", "/etc/windlass/portal", "folder with the files client-secret and session-key")
	flags.StringVar(&s.usernameClaim, "portal-username-claim", "email", "claim with a person's Kubernetes user name")
	flags.StringVar(&s.usernamePrefix, "portal-username-prefix", "", "text to put before that name")
	flags.StringVar(&s.groupsClaim, "portal-groups-claim", "groups", "claim with a person's Kubernetes groups")
	flags.StringVar(&s.groupsPrefix, "portal-groups-prefix", "", "text to put before each group")
	flags.DurationVar(&s.sessionLifetime, "portal-session-lifetime", time.Hour, "time after which Keycloak is asked about a person again")
	return s
}

// On reports whether a portal is wanted.
func (s *Settings) On() bool { return s.url != "" || s.issuer != "" }

func (s *Settings) check() error {
	s.url = strings.TrimSuffix(s.url, "/")
	switch {
	case s.url == "" || origin(s.url) != s.url:
		return errors.New("--portal-url must be a scheme and a host without a path, such as https://windlass.example.com")
	case origin(s.issuer) == "":
		return errors.New("--portal-issuer must be a URL such as https://login.example.com/realms/people")
	case s.sessionLifetime < time.Minute || s.sessionLifetime > 24*time.Hour:
		return errors.New("--portal-session-lifetime must be between 1m and 24h")
	}
	return nil
}

// origin returns the scheme and host of a web address, and nothing for any other text.
func origin(address string) string {
	parsed, err := url.Parse(address)
	if err != nil || parsed.Host == "" || parsed.Scheme != "http" && parsed.Scheme != "https" {
		return ""
	}
	return parsed.Scheme + "://" + parsed.Host
}

func (s *Settings) secret(name string, minLength int) (string, error) {
	file := filepath.Join(s.secretDir, name)
	data, err := os.ReadFile(file)
	if err != nil {
		return "", fmt.Errorf("reading the portal's %s: %w", name, err)
	}
	text := strings.TrimSpace(string(data))
	if len(text) < minLength {
		return "", fmt.Errorf("%s has %d characters, and needs at least %d", file, len(text), minLength)
	}
	return text, nil
}
