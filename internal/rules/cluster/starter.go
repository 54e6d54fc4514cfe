package cluster

import (
	"bytes"
	"cmp"
	_ "embed"
	"fmt"
	"slices"
	"strings"
	"text/template"
)

// Seed is what a new cluster file is made from. Only Name and Organization must be set.
type Seed struct {
	Name, Organization string
	Provider           string
	Region             string
	Environment        string
	BaseDomain         string
	AdminEmail         string
	KubernetesVersion  string
	NetworkPlugin      string
	SSHUser            string
	AuthorizedKeys     []string
	// GitAuth is "token" or "ssh". GitKey is the path of the private key for the latter.
	GitAuth, GitKey string
	// Schema is the path of the JSON Schema, for editors.
	Schema string
	// Password makes one for a service's administrator.
	Password func() string
}

//go:embed starter.yaml.tmpl
var starter string

// Starter returns a commented cluster file, in which CHANGEME marks what only its owner knows.
func Starter(seed Seed) ([]byte, error) {
	seed.Provider = canonicalProvider(cmp.Or(seed.Provider, ProviderOpenStack))
	seed.NetworkPlugin = cmp.Or(strings.ToLower(seed.NetworkPlugin), "calico")
	seed.GitAuth = cmp.Or(seed.GitAuth, "token")
	for _, choice := range []struct {
		what, value string
		allowed     []string
	}{
		{"provider", seed.Provider, Providers()},
		{"network plugin", seed.NetworkPlugin, []string{"calico", "cilium", "kube-ovn"}},
		{"Git authentication", seed.GitAuth, []string{"token", "ssh"}},
	} {
		if !slices.Contains(choice.allowed, choice.value) {
			return nil, fmt.Errorf("the %s must be %s, not %q", choice.what, oneOf(choice.allowed), choice.value)
		}
	}
	if seed.Provider == ProviderOpenStack {
		seed.Region = cmp.Or(seed.Region, "dfw3")
	}

	parsed, err := template.New("starter").Funcs(template.FuncMap{
		"q":        quote,
		"password": func() string { return quote(seed.Password()) },
		"regional": func() bool { return providers[seed.Provider].regions[seed.Region] != nil },
		"services": func(on bool) []string {
			return slices.DeleteFunc(CatalogNames(), func(name string) bool { return seed.enables(name) != on })
		},
	}).Parse(starter)
	if err != nil {
		return nil, err
	}
	var out bytes.Buffer
	err = parsed.Execute(&out, seed)
	return out.Bytes(), err
}

func (s Seed) enables(service string) bool {
	if service == "calico" {
		return s.NetworkPlugin == service && s.Provider != ProviderExisting
	}
	return catalog[service].On == everywhere || catalog[service].On == s.Provider
}

// quote writes text as a YAML scalar on one line.
func quote(value string) string {
	data, err := encode(text(value), 2)
	if line := strings.TrimSuffix(string(data), "\n"); err == nil && !strings.Contains(line, "\n") {
		return line
	}
	return fmt.Sprintf("%q", value)
}
