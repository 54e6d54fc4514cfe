package tree

import (
	"cmp"
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/windlass-dev/windlass/internal/rules/cluster"
)

// The modules of the OpenTofu root. State is keyed by these names, so they are the ones that openCenter uses.
const (
	MachinesModule   = "openstack-nova"
	KubernetesModule = "kubespray-cluster"

	DefaultMachinesSource   = baseRepository + ".git//iac/cloud/openstack/openstack-nova?ref=" + BaseCommit
	DefaultKubernetesSource = baseRepository + ".git//iac/provider/kubespray?ref=" + BaseCommit
)

// TofuFiles are the generated ones among the .tf files of the root.
var TofuFiles = []string{"main.tf", "provider.tf", "variables.tf"}

// Module is a call of an OpenTofu module.
type Module struct {
	Name, Source string
	// Inputs are the names of the variables that it is given.
	Inputs []string
}

var (
	identifier = regexp.MustCompile(`^[a-zA-Z_][a-zA-Z0-9_-]*$`)
	// The modules paste their inputs into shell commands and YAML without quoting them, so only these get through.
	wordInput = regexp.MustCompile(`^(\w[\w.:/@+=-]*)?$`)
	textInput = regexp.MustCompile(`^[\pL\pN\w .,:/@+=()~-]*$`)

	pinnedSource  = regexp.MustCompile(`^[./]|[?&]ref=([0-9a-f]{40}|v?\d[\w.-]*)(&|$)`)
	metaArguments = []string{"source", "version", "providers", "count", "for_each", "depends_on"}
)

// moduleCall is a module with its inputs.
type moduleCall struct {
	name string
	// override is the administrator's source, and pinned the default one.
	override, pinned string
	settings         cluster.Module
	inputs           fields
	allowed          *regexp.Regexp
}

func (r *renderer) module(call moduleCall) string {
	own := plainFields(call.settings.Config)
	for _, name := range sortedKeys(own) {
		if !identifier.MatchString(name) || slices.Contains(metaArguments, name) || cluster.NamesCredential(name) || holdsCredential(name, own[name]) {
			r.fail("module %s: config cannot set %q, which is a credential or not an input", call.name, name)
		}
	}
	inputs, _ := withoutBlanks(merge(call.inputs, own)).(fields)
	for _, name := range sortedKeys(inputs) {
		r.checkInput(call, name, inputs[name])
	}
	source := cmp.Or(call.override, r.source(call))
	r.tree.Modules = append(r.tree.Modules, Module{call.name, source, sortedKeys(inputs)})
	return hclBlock("module "+hclString(call.name), fields{"source": source}, inputs)
}

// plainFields undoes the type that YAML gives to the mappings within an Opaque.
func plainFields(opaque map[string]any) fields {
	var plain func(value any) any
	plain = func(value any) any {
		switch value := value.(type) {
		case cluster.Opaque:
			return plainFields(value)
		case fields:
			return plainFields(value)
		case []any:
			return list(value, plain)
		}
		return value
	}
	converted := fields{}
	for key, value := range opaque {
		converted[key] = plain(value)
	}
	return converted
}

// holdsCredential reports whether there is text under a credential's name, at any depth.
func holdsCredential(name string, value any) bool {
	switch value := value.(type) {
	case string:
		return cluster.NamesCredential(name)
	case []any:
		return slices.ContainsFunc(value, func(item any) bool { return holdsCredential(name, item) })
	case fields:
		return slices.ContainsFunc(sortedKeys(value), func(key string) bool { return holdsCredential(key, value[key]) })
	}
	return false
}

// checkInput quotes no value, as any may have come from a variable or a file.
func (r *renderer) checkInput(call moduleCall, name string, value any) {
	switch value := value.(type) {
	case nil, expression, bool, int, float64:
	case []string:
		r.checkInput(call, name, list(value, func(text string) any { return text }))
	case []any:
		for i, item := range value {
			r.checkInput(call, cluster.Index(name, i), item)
		}
	case fields:
		for _, key := range sortedKeys(value) {
			r.checkInput(call, name+"."+key, value[key])
		}
	default:
		if !call.allowed.MatchString(fmt.Sprint(value)) {
			r.fail("this text cannot be the input %s of module %s, which would not treat it as text; it must match %s", name, call.name, call.allowed)
		}
	}
}

// source pins the base repository's module, which a new file names at its main branch.
func (r *renderer) source(call moduleCall) string {
	unpinned, _, _ := strings.Cut(call.pinned, "?")
	switch source := call.settings.Source; {
	case source == "" || source == unpinned || source == unpinned+"?ref=main":
		return unpinned + "?ref=" + cmp.Or(call.settings.Version, BaseCommit)
	case call.override == "" && !pinnedSource.MatchString(source):
		r.note("module %s: its source names no commit or version, so two runs may differ; add ?ref=COMMIT", call.name)
	case call.settings.Version != "":
		r.note("module %s: version has no effect beside a source of your own; put it into the source as ?ref=", call.name)
	}
	return call.settings.Source
}

// tofuRoot writes the root module around its calls.
func (r *renderer) tofuRoot(apiAddress any, calls []string, secretVariables ...string) {
	dir := InfrastructureDir(r.Meta.Name) + "/"
	calls = append(calls, hclBlock(`output "k8s_api_ip"`, fields{"value": apiAddress}))
	r.add(dir+"main.tf", []byte(strings.Join(calls, "\n")), Clear)

	// The path differs from one computer to the next, so it stays out of the repository.
	variables := []string{hclBlock(`variable "ssh_key_path"`, fields{
		"description": "The private key that opens the machines. By default, id_rsa in this folder.", "type": expression("string"), "default": emptyString,
	})}
	for _, name := range secretVariables {
		variables = append(variables, hclBlock("variable "+hclString(name), fields{
			"description": "Set TF_VAR_" + name + ".", "type": expression("string"), "sensitive": true,
		}))
	}
	r.add(dir+"variables.tf", []byte(strings.Join(variables, "\n")), Clear)
	r.add(dir+"provider.tf", []byte(r.backend()), Clear)
	r.add(dir+".gitignore", r.embedded("infrastructure.gitignore", r.ignoredState()), Clear)
	r.add(dir+"Makefile", r.embedded("infrastructure.mk", ""), Clear)
}

// StateFile returns the path of a cluster's local state, from its OpenTofu root, or "" if the state is remote.
func StateFile(cfg *cluster.Config) string {
	if backend := cfg.OpenTofu.Backend; backend.Type == "local" || backend.Type == "" {
		return cmp.Or(backend.Local.Path, "terraform.tfstate")
	}
	return ""
}

// ignoredState keeps the state, which holds credentials, out of Git whatever its name.
func (r *renderer) ignoredState() string {
	state := strings.TrimPrefix(StateFile(r.Config), "./")
	if state != "" && !filepath.IsAbs(state) && !filepath.IsLocal(state) {
		r.fail("opentofu.backend.local.path: it leaves the cluster's folder, where Git is told to ignore it; remove the .., or give an absolute path")
	}
	if state == "" || strings.HasSuffix(state, ".tfstate") {
		return ""
	}
	if !textInput.MatchString(state) || strings.Contains(state, "..") {
		r.fail("opentofu.backend.local.path: end it in .tfstate, so that Git can be told to ignore it")
	}
	return "/" + state + "*\n"
}

func (r *renderer) backend() string {
	backend := r.OpenTofu.Backend
	version, settings := "1.6.0", fields{"path": StateFile(r.Config)}
	if backend.Type == "s3" && backend.S3 != nil {
		version, settings = "1.10.0", fields{"bucket": backend.S3.Bucket, "key": backend.S3.Key, "region": backend.S3.Region, "use_lockfile": true, "encrypt": true}
		if key := r.Secrets.Global.AWS.Infrastructure; !key.AccessKey.Missing() {
			r.tree.Variables = append(r.tree.Variables, "AWS_ACCESS_KEY_ID="+string(key.AccessKey), "AWS_SECRET_ACCESS_KEY="+string(key.SecretAccessKey))
		}
	}
	settings = merge(settings, plainFields(backend.Config))
	for _, name := range sortedKeys(backend.Config) {
		if !identifier.MatchString(name) || holdsCredential(name, settings[name]) {
			r.fail("opentofu.backend.config: %q is a credential or not a setting; give OpenTofu credentials through its environment", name)
		}
	}
	workspaces, _ := settings["workspaces"].(fields)
	delete(settings, "workspaces")
	block := hclBlock("backend "+hclString(cmp.Or(backend.Type, "local")), settings)
	if workspaces != nil {
		block = strings.TrimSuffix(block, "}\n") + "\n" + indent(hclBlock("workspaces", fields{"name": workspaces["name"], "prefix": workspaces["prefix"]})) + "}\n"
	}
	return fmt.Sprintf("terraform {\n  required_version = \">= %s\"\n\n%s}\n", version, indent(block))
}

func indent(text string) string { return regexp.MustCompile(`(?m)^.`).ReplaceAllString(text, "  $0") }
