// Package deploy holds the manifests that install Windlass's resource types, rights and admission.
package deploy

import "embed"

// Manifests are the YAML files of this folder.
//
//go:embed crds/*.yaml *.yaml
var Manifests embed.FS
