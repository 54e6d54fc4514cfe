package chart

import (
	"strings"

	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	"sigs.k8s.io/yaml"

	"github.com/windlass-dev/windlass/deploy"
)

// FluxHealthCheck is an entry of a Kustomization's spec.healthCheckExprs.
type FluxHealthCheck struct {
	APIVersion string `json:"apiVersion"`
	Kind       string `json:"kind"`
	Failed     string `json:"failed"`
	Current    string `json:"current"`
}

// FluxHealthChecks returns a check for each kind that Windlass reports on. Flux has no state for waiting on
// a person, and would time out, so a pending approval counts as current.
func FluxHealthChecks() (checks []FluxHealthCheck, _ error) {
	for _, d := range Domains() {
		for _, kind := range d.Reconciled {
			plural, group, _ := strings.Cut(kind, ".")
			var definition apiextensionsv1.CustomResourceDefinition
			data, err := deploy.Files.ReadFile("crds/" + group + ".windlass.dev_" + plural + ".yaml")
			if err == nil {
				err = yaml.Unmarshal(data, &definition)
			}
			if err != nil {
				return nil, err
			}
			checks = append(checks, FluxHealthCheck{
				APIVersion: definition.Spec.Group + "/v1", Kind: definition.Spec.Names.Kind,
				Failed:  "status.conditions.exists(c, c.type == 'Ready' && c.reason in ['ValidationFailed', 'AccessDenied'])",
				Current: "status.conditions.exists(c, c.type == 'Ready' && c.reason in ['Provisioned', 'ApprovalPending'])",
			})
		}
	}
	return checks, nil
}
