// Package deploy holds the Helm chart that installs Windlass.
package deploy

import "embed"

// Files are the chart, and the CRDs that it links to as definitions/.
//
//go:embed all:chart crds
var Files embed.FS
