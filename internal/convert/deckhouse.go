package convert

import (
	"encoding/json"
	"maps"
	"strconv"
	"strings"

	"k8s.io/apimachinery/pkg/runtime/schema"

	codev1 "github.com/windlass-dev/windlass/api/code/v1"
)

var deckhouse = origin{
	project: "Deckhouse Code",
	from:    schema.GroupVersion{Group: "deckhouse.io", Version: "v1"},
	to:      codev1.GroupVersion,
	kinds:   map[string]kind{"CodeInstance": {adjust: adjustInstance}},
}

// convertDeckhouse converts a CodeInstance, or the ModuleConfig that once held its spec.
// The group's other objects are the platform's, and pass unchanged.
func convertDeckhouse(m *Manifest) error {
	o := m.Object
	if o.GetKind() == "ModuleConfig" && o.GetName() == "code" {
		module := child(o.Object, "spec")
		spec := child(module, "settings")
		if nested := child(spec, "instanceSpec"); nested != nil {
			spec = nested
		}
		if delete(spec, "logLevel"); len(spec) == 0 || module["enabled"] == false {
			m.omit("it describes no instance; domains.code in Windlass's chart takes the module's place")
			return nil
		}
		o.SetGroupVersionKind(deckhouse.from.WithKind("CodeInstance"))
		o.SetFinalizers(nil)
		o.Object["spec"] = spec
	}
	if o.GetKind() != "CodeInstance" {
		return nil
	}
	return deckhouse.convert(m)
}

// adjustInstance moves the fields that Deckhouse has had in several places to the one that Windlass has.
func adjustInstance(m *Manifest, _ origin) {
	// Only Deckhouse's operator would take its finalizers off.
	m.Object.SetFinalizers(nil)
	if m.Object.GetNamespace() == "" {
		m.notice("a CodeInstance has a namespace here, which also holds its Secrets; Deckhouse's was d8-code")
	}
	spec := child(m.Object.Object, "spec")
	dropBlanks(spec)
	moves := [][2]string{
		{"targetUserCount", "scaling.targetUserCount"},
		{"features.pages.objectStorage", "features.pages.s3"},
		{"features.mail.incomingEmail.serviceDeskEmail", "features.mail.serviceDeskEmail"},
	}
	for _, field := range []string{"provider", "region", "endpoint", "accessKey", "secretKey"} {
		moves = append(moves, [2]string{"backup.s3." + field, "backup.s3.external." + field})
	}
	for _, move := range moves {
		moveField(spec, move[0], move[1])
	}
	providers, _ := child(child(spec, "appConfig"), "omniauth")["providers"].([]any)
	for i, provider := range providers {
		if asMap(provider) != nil {
			text, _ := json.Marshal(provider)
			providers[i] = string(text)
		}
	}
}

// dropBlanks removes empty texts and nulls, by which Deckhouse's examples mean the default.
// It also takes a port in quotes for the number.
func dropBlanks(fields map[string]any) {
	maps.DeleteFunc(fields, func(_ string, value any) bool { return value == nil || value == "" })
	for name, value := range fields {
		if text, isText := value.(string); isText && (name == "port" || name == "nodePort") {
			if number, err := strconv.ParseInt(text, 10, 32); err == nil {
				fields[name] = number
			}
		}
		if name != "annotations" && name != "providers" {
			dropBlanks(asMap(value))
			for _, item := range children(fields, name) {
				dropBlanks(item)
			}
		}
	}
}

// moveField moves a value between dotted paths. If both are set it does nothing, and the API server names the old one.
func moveField(root map[string]any, from, to string) {
	locate := func(path string, create bool) (parent map[string]any, name string) {
		steps := strings.Split(path, ".")
		parent, name = root, steps[len(steps)-1]
		for _, step := range steps[:len(steps)-1] {
			if create && parent != nil && parent[step] == nil {
				parent[step] = map[string]any{}
			}
			parent = child(parent, step)
		}
		return parent, name
	}
	source, old := locate(from, false)
	if source[old] == nil {
		return
	}
	if target, name := locate(to, true); target != nil && target[name] == nil {
		target[name] = source[old]
		delete(source, old)
	}
}
