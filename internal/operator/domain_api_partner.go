package operator

import (
	"context"

	"sigs.k8s.io/controller-runtime/pkg/client"

	adminv1 "github.com/windlass-dev/windlass/api/admin/v1"
	"github.com/windlass-dev/windlass/internal/rules/api"
	"github.com/windlass-dev/windlass/internal/rules/object"
)

// partnersTopic is the set of an environment's RemoteOrganizations.
func partnersTopic(environment string) topic { return topicOf("partners", environment, "") }

func partnerTriggers(before, after *adminv1.RemoteOrganization) []trigger {
	return when(specChanged(before, after), early, partnersTopic(either(before, after).Namespace))
}

func validateRemoteOrganization(ctx context.Context, r review[*adminv1.RemoteOrganization]) (object.Findings, error) {
	var all adminv1.RemoteOrganizationList
	err := r.live.List(ctx, &all, client.InNamespace(r.object.Namespace))
	return api.ValidateRemoteOrganization(r.object, pointers(all.Items)), err
}
