package operator

import (
	"context"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/validation/field"
	"sigs.k8s.io/controller-runtime/pkg/client"

	adminv1 "github.com/windlass-dev/windlass/api/admin/v1"
	gatewayv1 "github.com/windlass-dev/windlass/api/gateway/v1"
	identityv1 "github.com/windlass-dev/windlass/api/identity/v1"
	organizationv1 "github.com/windlass-dev/windlass/api/organization/v1"
	"github.com/windlass-dev/windlass/internal/rules/credentials"
	"github.com/windlass-dev/windlass/internal/rules/names"
	"github.com/windlass-dev/windlass/internal/rules/object"
	"github.com/windlass-dev/windlass/internal/rules/organization"
)

// issuerTopic is the zone that issues an environment's team tokens.
func issuerTopic(environment string) topic { return topicOf("issuer", environment, "") }

// recordsTopic is a zone's Gateway and Realm.
const recordsTopic = "zone-records"

// issuerRelay spares the Teams of an environment without tokens every change to a Zone.
var issuerRelay = relaying(func(environment *adminv1.Environment) []topic {
	if environment.Spec.TeamTokens == nil {
		return nil
	}
	return []topic{topicOf(recordsTopic, environment.Name, environment.Spec.TeamTokens.Zone)}
}, func(environment *adminv1.Environment) topic { return issuerTopic(environment.Name) })

var tokenWatches = []watch{
	watchingMetadata(&corev1.Secret{}, func(before, after *metav1.PartialObjectMetadata) []trigger {
		secret := either(before, after)
		return when(before != nil || secret.Name != credentials.TeamSecret, early, tokenSecretTopic(secret.Namespace, secret.Name))
	}),
	watchingMetadata(&gatewayv1.Gateway{}, issuerTriggers),
	watchingMetadata(&identityv1.Realm{}, issuerTriggers),
	watchingMetadata(&identityv1.Client{}, func(before, after *metav1.PartialObjectMetadata) []trigger {
		if owner, _ := object.OwnerOf(either(before, after)); after != nil || owner.Kind != "Team" {
			return nil
		}
		return ownerOf(before)
	}),
}

func issuerTriggers(before, after *metav1.PartialObjectMetadata) []trigger {
	changed := either(before, after)
	return when(true, normal, topicOf(recordsTopic, names.Environment(changed.Namespace), changed.Name))
}

func tokenSecretTopic(namespace, name string) topic { return topicOf("token-secret", namespace, name) }

func tokenTopics(team *organizationv1.Team) []topic {
	supplied, _, _ := object.SecretReference(team.Spec.Secret)
	return []topic{issuerTopic(team.Namespace), tokenSecretTopic(team.Namespace, supplied), tokenSecretTopic(organization.Namespace(team), credentials.TeamSecret)}
}

func carryTokenRevision(_ context.Context, r review[*organizationv1.Team]) (object.Findings, error) {
	return credentials.CarryTokenRevision(r.object, r.previous), nil
}

func validateTeam(ctx context.Context, r review[*organizationv1.Team]) (object.Findings, error) {
	findings, spec := organization.ValidateTeam(r.object), r.object.Spec
	if spec.Secret == "" && spec.TokenRevision == 0 {
		return findings, nil
	}
	var environment adminv1.Environment
	err := r.live.Get(ctx, client.ObjectKey{Namespace: r.object.Namespace, Name: r.object.Namespace}, &environment)
	if environment.Spec.TeamTokens == nil {
		findings.Warn(field.NewPath("spec"), "secret and tokenRevision have no effect until the Environment has spec.teamTokens")
	}
	return findings, client.IgnoreNotFound(err)
}
