package convert

import (
	"fmt"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/runtime/schema"

	deliveryv1 "github.com/windlass-dev/windlass/api/delivery/v1"
)

const ownRecords = "Windlass keeps its own record of what it renders"

var solar = origin{
	project:  "SolAr",
	from:     schema.GroupVersion{Group: "solar.opendefense.cloud", Version: "v1alpha1"},
	to:       deliveryv1.GroupVersion,
	prefixes: []string{"solar.opendefense.cloud", "solar.bwi.io"},
	retired:  []string{"renderartifacts", "renderbindings"},
	kinds: map[string]kind{
		"Component":        {},
		"ComponentVersion": {adjust: adjustVersion},
		"Release":          {adjust: adjustRelease, selectors: []string{"antiAffinity"}, idle: map[string]string{"failedJobTTL": "a render leaves no Job behind"}},
		"Target":           {},
		"Profile":          {selectors: []string{"targetSelector"}, idle: map[string]string{"userdata": "only a Target's userdata is read"}},
		"ReleaseBinding":   {adjust: adjustBinding},
		"Registry":         {adjust: adjustRegistry},
		"RegistryBinding":  {},
		"ReferenceGrant":   {adjust: adjustGrant},
		"RenderTask":       {omit: ownRecords},
		"RenderArtifact":   {omit: ownRecords},
		"RenderBinding":    {omit: ownRecords},
	},
}

func adjustVersion(m *Manifest, _ origin) {
	switch entrypoint := child(child(m.Object.Object, "spec"), "entrypoint"); entrypoint["type"] {
	case "kro":
		m.notice("spec.entrypoint.type kro is dropped: as in SolAr, the entrypoint is installed as a Helm chart")
		fallthrough
	case "":
		delete(entrypoint, "type")
	}
}

func adjustRelease(m *Manifest, _ origin) {
	if strings.Contains(fmt.Sprint(child(m.Object.Object, "spec")["values"]), "{{") {
		m.notice("{{ }} in spec.values stays text; to use a Target's userdata, add spec.userdataValues")
	}
}

func adjustBinding(m *Manifest, from origin) {
	for _, owner := range m.Object.GetOwnerReferences() {
		if owner.Kind == "Profile" && owner.APIVersion == from.from.String() {
			m.omit("the Profile " + owner.Name + " makes its own bindings")
			return
		}
	}
}

func adjustRegistry(m *Manifest, _ origin) {
	spec := child(m.Object.Object, "spec")
	if path, _ := spec["webhookPath"].(string); path != "" && spec["webhookSecretRef"] == nil {
		m.notice("the webhook has a new address, and takes calls only once spec.webhookSecretRef is set")
	}
}

func adjustGrant(m *Manifest, from origin) {
	spec := child(m.Object.Object, "spec")
	for _, side := range slices.Concat(children(spec, "from"), children(spec, "to")) {
		if side["group"] == from.from.Group {
			side["group"] = from.to.Group
		}
	}
	const why = "a Target's own grant covers deleting its charts"
	if !filter(spec, "from", func(side any) bool {
		needed := asMap(side)["kind"] != "RenderArtifact"
		if !needed {
			m.notice("the grant to RenderArtifacts is dropped: " + why)
		}
		return needed
	}) {
		m.omit(why)
	}
}
