package cli

import (
	"bytes"
	"fmt"
	"io/fs"
	"slices"
	"strings"
	"sync"

	"github.com/spf13/cobra"
	"k8s.io/apimachinery/pkg/runtime/schema"
	utilruntime "k8s.io/apimachinery/pkg/util/runtime"
	"k8s.io/apimachinery/pkg/util/validation"
	"sigs.k8s.io/yaml"

	"github.com/windlass-dev/windlass/deploy"
	"github.com/windlass-dev/windlass/internal/cmdline"
	"github.com/windlass-dev/windlass/internal/rules/object"
)

// knownKind is how kubectl knows one of Windlass's kinds.
type knownKind struct {
	Group, Scope string
	Names        struct {
		Kind, Singular, Plural string
		ShortNames             []string
	}
}

// knownKinds reads the heads of the built-in CRDs, so that a name that another project uses too always means Windlass's kind.
var knownKinds = sync.OnceValue(func() (all []knownKind) {
	files, err := fs.Glob(deploy.Files, "crds/*.yaml")
	utilruntime.Must(err)
	for _, file := range files {
		var definition struct{ Spec knownKind }
		text, err := deploy.Files.ReadFile(file)
		utilruntime.Must(err)
		head, _, _ := bytes.Cut(text, []byte("\n  versions:"))
		utilruntime.Must(yaml.Unmarshal(head, &definition))
		all = append(all, definition.Spec)
	}
	return all
})

// kindNamed takes the singular, plural or short name, with or without the group.
func kindNamed(text string) (knownKind, error) {
	name, group, _ := strings.Cut(strings.ToLower(text), ".")
	group = strings.TrimPrefix(group, "v1.")
	for _, k := range knownKinds() {
		if (name == k.Names.Singular || name == k.Names.Plural || slices.Contains(k.Names.ShortNames, name)) && strings.HasPrefix(k.Group, group) {
			return k, nil
		}
	}
	return knownKind{}, cmdline.UsageError(fmt.Sprintf("%q is none of Windlass's kinds; list them with: kubectl api-resources --categories windlass", text))
}

// parseObject takes KIND/NAME, or KIND NAME.
func parseObject(args []string) (knownKind, string, error) {
	parts := strings.Split(strings.Join(args, "/"), "/")
	if len(parts) != 2 || parts[1] == "" {
		return knownKind{}, "", cmdline.UsageError("name one object as KIND/NAME, such as rover/storefront")
	}
	kind, err := kindNamed(parts[0])
	if err == nil && len(validation.IsDNS1123Subdomain(parts[1])) > 0 {
		err = cmdline.UsageError(fmt.Sprintf("%q cannot be the name of an object", parts[1]))
	}
	return kind, parts[1], err
}

// locate knows that an Environment is in the namespace of its own name.
func (k knownKind) locate(name, namespace string, given bool) object.Ref {
	switch {
	case k.Scope == "Cluster":
		namespace = ""
	case k.Names.Kind == "Environment" && !given:
		namespace = name
	}
	return object.Ref{Kind: k.Names.Kind, Namespace: namespace, Name: name}
}

// completeObjects completes what parseObject takes.
func completeObjects(to *cluster) cobra.CompletionFunc {
	return func(command *cobra.Command, args []string, typed string) ([]string, cobra.ShellCompDirective) {
		written, _, slashed := strings.Cut(typed, "/")
		prefix := written + "/"
		if len(args) == 1 {
			written, prefix = args[0], ""
		} else if len(args) == 0 && !slashed {
			var all []string
			for _, k := range knownKinds() {
				all = append(all, k.Names.Singular+"/")
			}
			return all, cobra.ShellCompDirectiveNoFileComp | cobra.ShellCompDirectiveNoSpace
		}
		kind, err := kindNamed(written)
		if err != nil || len(args) > 1 {
			return nil, cobra.ShellCompDirectiveNoFileComp
		}
		names, directive := completeNames(to, schema.GroupVersionKind{Group: kind.Group, Version: "v1", Kind: kind.Names.Kind})(command, nil, "")
		for i, name := range names {
			names[i] = prefix + name
		}
		return names, directive
	}
}
