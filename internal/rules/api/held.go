package api

import (
	"slices"

	"k8s.io/apimachinery/pkg/api/equality"

	gatewayv1 "github.com/windlass-dev/windlass/api/gateway/v1"
	pubsubv1 "github.com/windlass-dev/windlass/api/pubsub/v1"
	"github.com/windlass-dev/windlass/internal/rules/object"
)

// StillGrants reports whether a planned record gives all that a recorded ConsumeRoute or Subscriber does.
func StillGrants(planned, recorded object.Object) bool {
	switch recorded := recorded.(type) {
	case *gatewayv1.ConsumeRoute:
		grant, same := planned.(*gatewayv1.ConsumeRoute)
		return same && holdsAll(grant.Spec.Scopes, recorded.Spec.Scopes)
	case *pubsubv1.Subscriber:
		grant, same := planned.(*pubsubv1.Subscriber)
		if !same || !grant.Spec.Active {
			return false
		}
		// Without scopes, a subscriber sees everything.
		now, before := grant.Spec.AppliedScopes, recorded.Spec.AppliedScopes
		return len(now) == 0 || len(before) > 0 && holdsAll(now, before)
	}
	return false
}

func holdsAll[T any](set, items []T) bool {
	return !slices.ContainsFunc(items, func(item T) bool {
		return !slices.ContainsFunc(set, func(held T) bool { return equality.Semantic.DeepEqual(held, item) })
	})
}
