// Package restore takes backups of Windlass's resources, puts them back, and knows whether restore mode is on.
package restore

import (
	"context"

	"sigs.k8s.io/controller-runtime/pkg/client"

	adminv1 "github.com/windlass-dev/windlass/api/admin/v1"
)

// Mode returns the cluster's RestoreMode, or nil if it has none.
func Mode(ctx context.Context, cluster client.Reader) (*adminv1.RestoreMode, error) {
	var mode adminv1.RestoreMode
	if err := cluster.Get(ctx, client.ObjectKey{Name: adminv1.RestoreModeName}, &mode); err != nil {
		return nil, client.IgnoreNotFound(err)
	}
	return &mode, nil
}

// Open reports whether restore mode is on. While it is, the absence of an object means nothing.
func Open(ctx context.Context, cluster client.Reader) (bool, error) {
	mode, err := Mode(ctx, cluster)
	return mode != nil && mode.Status.EndedAt == nil, err
}
