package deploy

import (
	"cmp"
	"net/url"
	"regexp"
	"slices"
	"strings"

	"github.com/windlass-dev/windlass/internal/rules/cluster/tree"

	"github.com/windlass-dev/windlass/internal/rules/cluster"
)

const (
	// FluxNamespace holds Flux and its Secrets.
	FluxNamespace = "flux-system"
)

// FluxSecrets returns the contents of the Secrets that Flux needs, by name.
func (b *Blueprint) FluxSecrets() map[string]map[string]string {
	gitops := b.Config.GitOps
	access := map[string]string{"identity": b.Git.Identity, "identity.pub": b.Git.PublicKey, "known_hosts": b.Git.KnownHosts}
	if token := gitops.Auth.Token; token != nil {
		access = map[string]string{"username": cluster.GitUser, "password": string(token.Token)}
	}
	if b.Git.CABundle != "" {
		access["ca.crt"] = b.Git.CABundle
	}
	secrets := map[string]map[string]string{
		tree.KeySecret: {tree.KeySecretField: b.AgeKeys},
		cmp.Or(gitops.Repository.SecretName, FluxNamespace): access,
	}
	// The credential goes to no other server than its own.
	if server(gitops.BaseRepo.URL) == server(gitops.Repository.URL) {
		secrets[tree.BaseSecret] = access
	}
	return secrets
}

func server(address string) string {
	parsed, err := url.Parse(address)
	if err != nil {
		return address
	}
	return parsed.Scheme + "://" + parsed.Host
}

var (
	// keyLike matches the lines of a PEM block, an age key, and the credentials in a kubeconfig.
	keyLike = regexp.MustCompile(`[A-Za-z0-9+/]{64,}={0,2}|AGE-SECRET-KEY-\w+|\b(?:token|password|client-key-data)"?: \S{8,}`)
	// minSecret keeps a trivial password from blotting out every word that has it inside.
	minSecret = 4
)

// Redactor returns a function that blots out the Blueprint's credentials, and what looks like a key.
func (b *Blueprint) Redactor() func(string) string {
	const blot = "[redacted]"
	secrets := []string{b.Config.GitOps.Auth.BasicCredential(), b.SSHKey, b.Git.Identity}
	for _, credential := range b.Config.Credentials() {
		secrets = append(secrets, string(credential.Value))
	}
	// Output comes line by line. The longest go first, as one secret may hold another.
	lines := strings.Split(strings.Join(secrets, "\n"), "\n")
	slices.SortFunc(lines, func(a, b string) int { return len(b) - len(a) })
	var pairs []string
	for _, line := range lines {
		if line = strings.TrimSpace(line); len(line) >= minSecret {
			pairs = append(pairs, line, blot)
		}
	}
	known := strings.NewReplacer(pairs...)
	return func(text string) string { return keyLike.ReplaceAllString(known.Replace(text), blot) }
}
