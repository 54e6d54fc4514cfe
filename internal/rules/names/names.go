// Package names derives every name that Windlass gives, so that the same input always finds the same object.
package names

import (
	"crypto/sha256"
	"encoding/hex"
	"regexp"
	"strings"
)

// Separator joins the parts of a name. No part may contain it, so distinct parts never give one name.
const Separator = "--"

var slug = regexp.MustCompile(`^[a-z0-9]+(-[a-z0-9]+)*$`)

// IsSlug reports whether text may be a part of a name.
func IsSlug(text string) bool { return slug.MatchString(text) }

// Join makes one name of parts.
func Join(parts ...string) string { return strings.Join(parts, Separator) }

// Environment returns the environment that a namespace belongs to.
func Environment(namespace string) string {
	environment, _, _ := strings.Cut(namespace, Separator)
	return environment
}

// Team returns <group>--<team> for a team's namespace, and nothing for any other.
func Team(namespace string) string {
	_, team, _ := strings.Cut(namespace, Separator)
	if !strings.Contains(team, Separator) {
		return ""
	}
	return team
}

// ClientID returns an application's client id.
func ClientID(namespace, application string) string { return Join(Team(namespace), application) }

// Caller returns the name by which a gateway and its upstreams know an application.
func Caller(environment, zone, clientID string) string {
	return environment + ":" + zone + ":" + clientID
}

// Credentials returns the name of the Secret with an application's credentials.
func Credentials(application string) string { return application + "-credentials" }

// Digest returns a short fingerprint of parts that fits into a label.
func Digest(parts ...string) string {
	sum := sha256.Sum256([]byte(strings.Join(parts, "\x00")))
	return hex.EncodeToString(sum[:16])
}

// TofuState returns the name of the Secret in which OpenTofu's Kubernetes backend keeps the state with a suffix.
func TofuState(suffix string) string { return "tfstate-default-" + suffix }

var (
	plainPath    = regexp.MustCompile(`^(/[a-z0-9]+)+$`)
	nonAlphanums = regexp.MustCompile(`[^a-z0-9]+`)
)

// API returns the name of the objects that stand for a base path. Paths that differ only in case share
// a name, and so a claim. Where dashes alone would be ambiguous, a digest tells the paths apart.
func API(basePath string) string {
	const maxReadable = 80
	path := strings.ToLower(basePath)
	readable := strings.Trim(nonAlphanums.ReplaceAllString(path, "-"), "-")
	if plainPath.MatchString(path) && len(readable) <= maxReadable {
		return readable
	}
	readable = strings.TrimRight(readable[:min(len(readable), maxReadable)], "-")
	return strings.TrimPrefix(readable+"."+Digest(path)[:12], ".")
}
