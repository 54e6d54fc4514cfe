package importer

import (
	"cmp"
	"encoding/json"
	"maps"
	"slices"
	"strings"

	"github.com/windlass-dev/windlass/internal/convert"
	"github.com/windlass-dev/windlass/internal/rules/api"
	"github.com/windlass-dev/windlass/internal/rules/names"
)

// specified returns the base path of an ApiSpecification, or the type of an EventSpecification.
func specified(m convert.Manifest) string {
	fields := m.Object.Object
	if m.Object.GetKind() == "EventSpecification" {
		return text(fields, "spec", "type")
	}
	if basePath := text(fields, "spec", "basepath"); basePath != "" {
		return basePath
	}
	described, _ := api.BasePathOf(text(fields, "spec", "specification"))
	return described
}

// specifications plans one specification for each base path and type of event, in the team that serves it.
func (v *move) specifications() error {
	rivals, documents := map[string][]convert.Manifest{}, map[string]string{}
	for _, m := range slices.Concat(v.all("ApiSpecification"), v.all("EventSpecification")) {
		claim := claimOf(cmp.Or(specified(m), about(m)))
		rivals[claim] = append(rivals[claim], m)
	}
	for _, m := range v.source.documents {
		documents[specified(m)] = text(m.Object.Object, "spec", "specification")
	}
	for _, claim := range slices.Sorted(maps.Keys(rivals)) {
		home := v.providers[claim].Namespace
		chosen := max(0, slices.IndexFunc(rivals[claim], func(m convert.Manifest) bool { return m.Object.GetNamespace() == home }))
		m := rivals[claim][chosen]
		resource := specified(m)
		for _, other := range slices.Delete(rivals[claim], chosen, chosen+1) {
			v.change(about(other), "left out: %s has %s", about(m), resource)
		}
		if home != "" && home != m.Object.GetNamespace() {
			v.change(about(m), "it goes to team %s, which exposes %s", names.Team(home), resource)
			m.Object.SetNamespace(home)
		}
		v.giveDocument(m, resource, documents)
		if o := v.carry(m); o != nil {
			v.add(o, resource)
		}
	}
	return nil
}

// giveDocument replaces the id of a file in the File Manager with the document, or with as much as the resource says of it.
func (v *move) giveDocument(m convert.Manifest, resource string, documents map[string]string) {
	spec, _ := m.Object.Object["spec"].(map[string]any)
	delete(spec, "hash")
	delete(spec, "lint")
	held := text(spec, "specification")
	switch document, given := documents[resource]; {
	case resource == "" || strings.ContainsAny(held, ":{"):
	case given:
		spec["specification"] = document
	case m.Object.GetKind() == "ApiSpecification":
		v.change(about(m), "its document is in the File Manager, so it gets one without operations; add the real one to the dump, or apply it later")
		spec["specification"] = outline(m.Object.GetName(), resource, text(spec, "version"))
	case held != "":
		v.change(about(m), "its schema is in the File Manager, so any data passes; add the team's EventSpecification file to the dump, or apply it later")
		delete(spec, "specification")
	}
}

// outline returns the least OpenAPI document that claims a base path.
func outline(title, basePath, version string) string {
	document, _ := json.Marshal(map[string]any{ // Text always encodes.
		"openapi": "3.0.3", "info": map[string]string{"title": title, "version": version},
		"servers": []map[string]string{{"url": basePath}}, "paths": struct{}{},
	})
	return string(document)
}
