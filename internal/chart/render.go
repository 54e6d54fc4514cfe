// Package chart reads and renders the Helm chart in deploy/.
package chart

import (
	"io/fs"
	"maps"
	"path"
	"slices"
	"strings"

	"helm.sh/helm/v4/pkg/chart/common"
	"helm.sh/helm/v4/pkg/chart/common/util"
	"helm.sh/helm/v4/pkg/chart/loader/archive"
	helmchart "helm.sh/helm/v4/pkg/chart/v2"
	"helm.sh/helm/v4/pkg/chart/v2/loader"
	"helm.sh/helm/v4/pkg/engine"

	"github.com/windlass-dev/windlass/deploy"
)

// Namespace is where the local stack and the plain manifests install the chart.
const Namespace = "windlass-system"

const namespaceManifest = `apiVersion: v1
kind: Namespace
metadata:
  name: ` + Namespace + `
  labels:
    pod-security.kubernetes.io/enforce: restricted
`

// Render returns as YAML the Namespace, and what Helm would install there with the given values.
func Render(values map[string]any) ([]byte, error) {
	loaded, err := Load()
	if err != nil {
		return nil, err
	}
	release := common.ReleaseOptions{Name: loaded.Name(), Namespace: Namespace, IsInstall: true}
	input, err := util.ToRenderValues(loaded, values, release, common.DefaultCapabilities)
	if err != nil {
		return nil, err
	}
	rendered, err := engine.Render(loaded, input)
	if err != nil {
		return nil, err
	}
	documents := []byte(namespaceManifest)
	for _, name := range slices.Sorted(maps.Keys(rendered)) {
		if text := strings.TrimPrefix(strings.TrimSpace(rendered[name]), "---\n"); text != "" && path.Ext(name) == ".yaml" {
			documents = append(documents, "---\n"+text+"\n"...)
		}
	}
	return documents, nil
}

// Load returns the chart. It follows the link to the CRDs, which embedding leaves out.
func Load() (*helmchart.Chart, error) {
	var files []*archive.BufferedFile
	err := fs.WalkDir(deploy.Files, ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		data, err := deploy.Files.ReadFile(name)
		if definition, linked := strings.CutPrefix(name, "crds/"); linked {
			name = "definitions/" + definition
		}
		files = append(files, &archive.BufferedFile{Name: strings.TrimPrefix(name, "chart/"), Data: data})
		return err
	})
	if err != nil {
		return nil, err
	}
	return loader.LoadFiles(files)
}
