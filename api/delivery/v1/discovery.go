package v1

import "github.com/windlass-dev/windlass/api/common"

// Discovery says what a scan of a Registry looks for.
type Discovery struct {
	// Repositories replaces the registry's catalog call.
	// +optional
	Repositories []string `json:"repositories,omitempty"`
}

// Archive says where a chart's archive is.
type Archive struct {
	// RegistryRef is the Registry, in the ComponentVersion's namespace, whose credentials fetch it.
	RegistryRef LocalRef `json:"registryRef"`
}

// RegistryStatus says what the last scan found.
type RegistryStatus struct {
	common.Status `json:",inline"`
}
