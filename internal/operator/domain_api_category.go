package operator

import (
	"context"

	"sigs.k8s.io/controller-runtime/pkg/client"

	apiv1 "github.com/windlass-dev/windlass/api/api/v1"
	"github.com/windlass-dev/windlass/internal/rules/api"
	"github.com/windlass-dev/windlass/internal/rules/object"
)

// categoriesTopic is the set of an environment's ApiCategories. The first and the last change the rules for every API.
func categoriesTopic(environment string) topic { return topicOf("categories", environment, "") }

func categoryTriggers(before, after *apiv1.ApiCategory) []trigger {
	return when(specChanged(before, after), normal, categoriesTopic(either(before, after).Namespace))
}

func validateCategory(ctx context.Context, r review[*apiv1.ApiCategory]) (object.Findings, error) {
	var all apiv1.ApiCategoryList
	err := r.live.List(ctx, &all, client.InNamespace(r.object.Namespace))
	return api.ValidateCategory(r.object, pointers(all.Items)), err
}
