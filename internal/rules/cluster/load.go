package cluster

import (
	"fmt"
	"net/url"
	"reflect"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/windlass-dev/windlass/api/common"
	"github.com/windlass-dev/windlass/internal/rules/object"
)

// Options are a file's ways to the outside. A reference whose function is nil is an error.
type Options struct {
	// Env serves ${env:NAME}.
	Env func(name string) string
	// File serves ${file:path}, and token_file.
	File func(path string) ([]byte, error)
	// Secret makes the file that of a Cluster resource. Each credential must then be secret/<name>/<key>,
	// and the fields that name a file or a program on the machine are refused.
	Secret func(name, key string) (string, error)
	// Overrides are path=value pairs that win over the file.
	Overrides []string
}

// Load parses, normalizes, resolves, defaults and validates a cluster file, and reports all that it finds.
// The configuration is nil if the file does not parse. Otherwise it is usable as far as the findings allow.
func Load(data []byte, options Options) (*Config, Findings) {
	document, err := read(data, options.Overrides)
	if err != nil {
		return nil, Findings{unparsable(data, err)}
	}
	config, r := &Config{document: document, resource: options.Secret != nil}, &Report{Category: CategorySchema}
	if checkShape(document, configType, "", r); r.Findings.Err() != nil {
		return nil, config.Locate(r.Findings)
	}

	pairs := complete(document, options, r)
	resolved := newResolver(document, options).resolveAll(document, "", r)
	for _, pair := range pairs {
		pair.settle(resolved, r)
	}
	if err := config.decode(resolved, options, r); err != nil {
		return nil, Findings{syntaxFinding(err)}
	}
	for _, v := range validators {
		r.Category = v.category
		v.check(config, r)
	}
	return config, config.Locate(r.Findings)
}

func read(data []byte, overrides []string) (*yaml.Node, error) {
	written, err := parse(data)
	if err != nil {
		return nil, err
	}
	document, err := flatten(written.Content[0])
	if err != nil {
		return nil, err
	}
	for _, override := range overrides {
		path, value, err := parseAssignment(override)
		if err != nil {
			return nil, err
		}
		value.LineComment = "set on the command line"
		if err := put(document, steps(path), value); err != nil {
			return nil, err
		}
	}
	return document, nil
}

// complete fills the empty fields, from the most specific table to the least. It returns the twins that apply.
func complete(document *yaml.Node, options Options, r *Report) []twins {
	// A reference that fails here is reported when all are resolved.
	early := newResolver(document, options)
	name, _ := early.at(PathInfrastructure + "provider")
	region, _ := early.at(PathMeta + "region")
	p := providers[canonicalProvider(name)]

	pairs := spellings
	if p.block == "" || p.blockOptional || lookup(document, p.block) != nil {
		pairs = slices.Concat(pairs, p.twins)
	}
	fillTwins := func() {
		for _, pair := range pairs {
			pair.fill(document)
		}
	}
	adoptManagedServices(document, r)
	fillTwins()
	p.regions[strings.ToLower(region)].apply(document, "", "the "+region)
	p.defaults.apply(document, "", "the "+canonicalProvider(name))
	fillServices(document)
	builtIn.apply(document, "", "the built-in")
	if isEmpty(lookup(document, PathGitOps+"base_repo.branch")) {
		defaults{"base_repo.release": BaseRepoRelease}.apply(document, PathGitOps, "the built-in")
	}
	fillTwins()
	return pairs
}

// decode fills c from the resolved document, and reads the credentials that are kept elsewhere.
func (c *Config) decode(resolved *yaml.Node, options Options, r *Report) error {
	if err := resolved.Decode(c); err != nil {
		return err
	}
	if options.Secret != nil {
		c.confine(resolved, options.Secret, r)
		if err := resolved.Decode(c); err != nil {
			return err
		}
	}
	c.Infrastructure.Provider = canonicalProvider(c.Infrastructure.Provider)
	token := c.GitOps.Auth.Token
	if remote, err := url.Parse(c.GitOps.Repository.URL); token != nil && token.Provider == "" && err == nil {
		token.Provider = tokenProvider(remote.Hostname())
	}
	if token != nil && token.TokenFile != "" && options.File != nil {
		data, err := options.File(token.TokenFile)
		if err != nil {
			r.Fail(PathGitOps+"auth.token.token_file", err.Error(), "")
		}
		token.Token = Secret(strings.TrimSpace(string(data)))
	}
	return nil
}

// confine applies the rules of a Cluster resource, and puts its credentials into the resolved document.
func (c *Config) confine(resolved *yaml.Node, secret func(name, key string) (string, error), r *Report) {
	c.walk(func(path string, tag reflect.StructTag, value reflect.Value) {
		if has(tag, "local") && !value.IsZero() {
			r.Fail(path, "a Cluster resource cannot name a file or a program on the worker", "remove it")
		}
	})
	if strings.HasPrefix(strings.ToLower(c.GitOps.Repository.URL), "file:") {
		r.Fail(PathGitOps+"repository.url", "a Cluster resource cannot name a folder on the worker", "use https:// or ssh://")
	}
	for _, credential := range c.Credentials() {
		name, key, ok := object.SecretReference(common.SecretValue(credential.Value))
		if !ok {
			r.Fail(credential.Path, "a Cluster resource takes credentials only by reference", "put it in a Secret and write secret/<name>/<key>")
			continue
		}
		value, err := secret(name, key)
		if err != nil {
			r.Fail(credential.Path, fmt.Sprintf("reading %s: %v", credential.Value, err), "")
		}
		if n := lookup(resolved, credential.Path); n != nil {
			n.Value = value
		}
	}
}

// Effective returns the file with its defaults and their origins. References stay as written, and credentials are masked.
func (c *Config) Effective() ([]byte, error) {
	document := clone(c.document)
	for _, credential := range c.Credentials() {
		if n := lookup(document, credential.Path); n != nil {
			n.Value, _ = c.Shown(credential.Path)
		}
	}
	hideUntyped(document, "", false)
	return encode(document, 2)
}

// hideUntyped masks what may be a credential where no type says so: in Helm values, and in blocks whose keys are free.
func hideUntyped(n *yaml.Node, path string, free bool) {
	if t, err := typeAt(path); err == nil && t == reflect.TypeFor[Opaque]() {
		free = true
	}
	for path, child := range children(n, path) {
		parts := steps(path)
		switch key := parts[len(parts)-1]; {
		case child.Kind != yaml.ScalarNode:
			hideUntyped(child, path, free)
		case child.Value == "" || onlyReference.MatchString(child.Value):
		case free && NamesCredential(key), key == "override_values" && NamesCredential(child.Value):
			child.Tag, child.Value = tagString, Hidden
		}
	}
}

// Hidden is shown in place of a credential.
const Hidden = "(hidden)"

// Shown returns a field's text as written or defaulted, unless that is a placeholder or a credential itself.
func (c *Config) Shown(path string) (value string, isCredential bool) {
	isCredential = IsCredential(path)
	switch n := lookup(c.document, path); {
	case n == nil || Secret(n.Value).Missing():
		return "", isCredential
	case isCredential && !onlyReference.MatchString(n.Value):
		return Hidden, true
	default:
		return n.Value, isCredential
	}
}

// written returns the value at path if the file itself sets it, and otherwise nil.
func (c *Config) written(path string) *yaml.Node {
	if n := lookup(c.document, path); !isEmpty(n) && !isFilled(n) {
		return n
	}
	return nil
}
