package operator

import (
	"cmp"
	"context"
	"slices"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/equality"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	adminv1 "github.com/windlass-dev/windlass/api/admin/v1"
	apiv1 "github.com/windlass-dev/windlass/api/api/v1"
	applicationv1 "github.com/windlass-dev/windlass/api/application/v1"
	approvalv1 "github.com/windlass-dev/windlass/api/approval/v1"
	"github.com/windlass-dev/windlass/api/common"
	gatewayv1 "github.com/windlass-dev/windlass/api/gateway/v1"
	identityv1 "github.com/windlass-dev/windlass/api/identity/v1"
	organizationv1 "github.com/windlass-dev/windlass/api/organization/v1"
	roverv1 "github.com/windlass-dev/windlass/api/rover/v1"
	"github.com/windlass-dev/windlass/internal/rules/api"
	"github.com/windlass-dev/windlass/internal/rules/approval"
	"github.com/windlass-dev/windlass/internal/rules/credentials"
	"github.com/windlass-dev/windlass/internal/rules/names"
	"github.com/windlass-dev/windlass/internal/rules/object"
)

var apiDomain = withEvents(domain{
	kinds: []kind{
		reconciled(habits[*adminv1.Zone]{dependsOn: zoneTopics}),
		reconciled(habits[*roverv1.ApiSpecification]{dependsOn: specificationTopics}),
		reconciled(habits[*roverv1.Rover]{dependsOn: roverTopics, lane: roverLane}),
	},
	watches: []watch{
		environmentWatch,
		namespaceWatch,
		watching(zoneTriggers),
		watching(teamTriggers),
		watching(categoryTriggers),
		watching(partnerTriggers),
		watching(claimTriggers),
		watching(exposureTriggers),
		watching(approvalTriggers),
		revocationWatch,
		watching(applicationTriggers),
		watchingMetadata(&corev1.Secret{}, secretTriggers),
		watchingMetadata(&gatewayv1.Gateway{}, siteTriggers),
		watchingMetadata(&identityv1.Realm{}, siteTriggers),
		watchingMetadata(&identityv1.IdentityProvider{}, siteTriggers),
		watching(demandTriggers),
		watchingMetadata(&gatewayv1.Route{}, routeTriggers),
		record(&gatewayv1.Consumer{}),
		record(&gatewayv1.ConsumeRoute{}),
		record(&identityv1.Client{}),
	},
	gates: []gate{
		admitting(checks[*adminv1.Zone]{validate: validateZone}),
		admitting(checks[*apiv1.ApiCategory]{validate: validateCategory}),
		admitting(checks[*adminv1.RemoteOrganization]{validate: validateRemoteOrganization}),
		admitting(checks[*roverv1.ApiSpecification]{home: teamHome, stamp: stampSpecification, validate: validateSpecification}),
		admitting(checks[*roverv1.Rover]{home: teamHome, stamp: stampRover, validate: validateRover}),
		revocationGate,
	},
	sweeps: map[string]string{api.DriftSchedule: api.DriftWorkflow},
})

// The topics of this domain. All but the last two are per environment.
const (
	siteTopic      = "site"      // A Zone or its records.
	demandTopic    = "demand"    // The zones in which an API's subscribers need a route.
	leaversTopic   = "leavers"   // An application has left a zone.
	teamTopic      = "team"      // A Team's spec.
	pathsTopic     = "paths"     // A claim with this first segment is gone.
	claimTopic     = "claim"     // An Api.
	offerTopic     = "offer"     // What an exposure offers subscribers.
	vacancyTopic   = "vacancy"   // An exposure is gone.
	decisionsTopic = "decisions" // The Decisions in one approval.Case.
	secretTopic    = "secret"
	// zonesTopic is the set of all Zones, whose addresses and prefixes are out of bounds for every route.
	zonesTopic topic = "zones"
)

func zoneTopics(zone *adminv1.Zone) []topic {
	topics := append(whileDeleting(zone, topicOf(leaversTopic, zone.Namespace, zone.Name)),
		environmentTopic(zone.Namespace), namespaceTopic(api.ZoneNamespace(zone)))
	for _, secret := range append(api.LoginSecrets(zone), api.RedisSecret(zone)) {
		topics = append(topics, topicOf(secretTopic, zone.Namespace, secret))
	}
	return topics
}

func specificationTopics(specification *roverv1.ApiSpecification) []topic {
	environment := names.Environment(specification.Namespace)
	return []topic{
		topicOf(pathsTopic, environment, specification.Labels[api.PathRootLabel]),
		categoriesTopic(environment), topicOf(teamTopic, environment, names.Team(specification.Namespace)),
	}
}

func roverTopics(rover *roverv1.Rover) []topic {
	environment, team := names.Environment(rover.Namespace), names.Team(rover.Namespace)
	topics := []topic{
		topicOf(siteTopic, environment, rover.Spec.Zone), topicOf(teamTopic, environment, team), categoriesTopic(environment),
		topicOf(secretTopic, rover.Namespace, names.Credentials(rover.Name)), sitesTopic(environment),
	}
	if len(api.Organizations(rover)) > 0 {
		topics = append(topics, partnersTopic(environment))
	}
	for _, secret := range api.UpstreamSecrets(rover) {
		topics = append(topics, topicOf(secretTopic, rover.Namespace, secret))
	}
	if secret, _, isReference := object.SecretReference(rover.Spec.ClientSecret); isReference {
		topics = append(topics, topicOf(secretTopic, rover.Namespace, secret))
	}
	exposed, subscribed := api.BasePaths(rover)
	for _, basePath := range exposed {
		name := names.API(basePath)
		topics = append(topics, zonesTopic, topicOf(claimTopic, environment, name), topicOf(vacancyTopic, environment, name),
			topicOf(demandTopic, environment, name))
	}
	for _, basePath := range subscribed {
		name := names.API(basePath)
		topics = append(topics, topicOf(claimTopic, environment, name), topicOf(offerTopic, environment, name),
			topicOf(decisionsTopic, environment, approval.CaseID(team, name)))
	}
	return append(topics, roverEventTopics(rover)...)
}

// roverLane lets providers go before consumers, which would otherwise run once to wait and once more to finish.
func roverLane(before, after *roverv1.Rover) lane {
	if before == nil {
		if len(after.Spec.Exposures) > 0 {
			return early
		}
		return normal
	}
	_, wasSubscribed := api.BasePaths(before)
	_, isSubscribed := api.BasePaths(after)
	revoking := after.Spec.SecretRotation.Now && after.Spec.SecretRotation != before.Spec.SecretRotation
	revoking = revoking || !equality.Semantic.DeepEqual(before.Spec.IPRestrictions, after.Spec.IPRestrictions)
	revoking = revoking || leavesEvent(before, after)
	if revoking || object.Deleting(after) || !equality.Semantic.DeepEqual(before.Spec.Exposures, after.Spec.Exposures) ||
		slices.ContainsFunc(wasSubscribed, func(basePath string) bool { return !slices.Contains(isSubscribed, basePath) }) {
		return urgent
	}
	return early
}

func zoneTriggers(before, after *adminv1.Zone) []trigger {
	zone, changed := either(before, after), specChanged(before, after) || steered(before, after)
	return append(when(changed, normal, topicOf(siteTopic, zone.Namespace, zone.Name)),
		when(changed, background, zonesTopic, sitesTopic(zone.Namespace))...)
}

// siteTriggers leaves Rovers alone when a Zone's record is deleted, as the Zone is about to write it again.
func siteTriggers(before, after *metav1.PartialObjectMetadata) []trigger {
	if after == nil {
		return ownerOf(before)
	}
	environment := names.Environment(after.Namespace)
	return []trigger{{topicOf(siteTopic, environment, after.Name), normal}, {sitesTopic(environment), background}}
}

func teamTriggers(before, after *organizationv1.Team) []trigger {
	team := either(before, after)
	return when(specChanged(before, after), normal, topicOf(teamTopic, team.Namespace, team.Name))
}

func claimTriggers(before, after *apiv1.Api) []trigger {
	claim, l := either(before, after), normal
	wasActive := before != nil && before.Spec.Active
	if wasActive {
		l = broad
	}
	return append(when(wasActive || claim.Spec.Active, l, topicOf(claimTopic, claim.Namespace, claim.Name)),
		when(after == nil, early, topicOf(pathsTopic, claim.Namespace, claim.Labels[api.PathRootLabel]))...)
}

func exposureTriggers(before, after *apiv1.ApiExposure) []trigger {
	exposure, l := either(before, after), normal
	environment, wasRouted := names.Environment(exposure.Namespace), before != nil && before.Spec.Routed
	if wasRouted {
		l = broad
	}
	return append(when(wasRouted || exposure.Spec.Routed, l, topicOf(offerTopic, environment, exposure.Name)),
		when(after == nil, early, topicOf(vacancyTopic, environment, exposure.Name))...)
}

// approvalTriggers ignores what a Rover writes into its own Approvals.
func approvalTriggers(before, after *approvalv1.Approval) []trigger {
	subject, l := either(before, after), early
	if after == nil || after.Spec.State != approvalv1.StateGranted {
		l = urgent
	}
	return when(after == nil || approval.Moved(cmp.Or(before, &approvalv1.Approval{}), after), l,
		topicOf(decisionsTopic, names.Environment(subject.Namespace), subject.Labels[approval.CaseLabel]))
}

func applicationTriggers(before, after *applicationv1.Application) []trigger {
	if before == nil {
		return nil
	}
	var triggers []trigger
	if after == nil {
		triggers = ownerOf(before)
	}
	for _, presence := range before.Spec.Zones {
		triggers = append(triggers, trigger{topicOf(leaversTopic, names.Environment(before.Namespace), presence.Name), normal})
	}
	return triggers
}

// secretTriggers ignores the making of credentials, which is a Rover's own doing.
func secretTriggers(before, after *metav1.PartialObjectMetadata) []trigger {
	secret := either(before, after)
	if secret.Labels[api.SignInLabel] != "" || secret.Labels[api.PartnerLabel] != "" {
		return signInTriggers(secret)
	}
	return when(before != nil || secret.Labels[common.OwnerLabel] == "", early, topicOf(secretTopic, secret.Namespace, secret.Name))
}

func validateZone(ctx context.Context, r review[*adminv1.Zone]) (object.Findings, error) {
	var all adminv1.ZoneList
	err := r.live.List(ctx, &all)
	return api.ValidateZone(r.object, r.previous, pointers(all.Items)), err
}

// stampSpecification lets a blocked ApiSpecification be found when a path near its own comes free.
func stampSpecification(_ context.Context, r review[*roverv1.ApiSpecification]) (object.Findings, error) {
	if claim, _ := api.Describe(r.object); claim != nil {
		setLabel(r.object, api.PathRootLabel, claim.Labels[api.PathRootLabel])
	}
	return object.Findings{}, nil
}

func validateSpecification(_ context.Context, r review[*roverv1.ApiSpecification]) (object.Findings, error) {
	_, findings := api.Describe(r.object)
	return findings, nil
}

func stampRover(_ context.Context, r review[*roverv1.Rover]) (object.Findings, error) {
	return credentials.CarryRotation(r.object, r.previous), nil
}

// validateRover may see a Zone late. Planning checks the same things again.
func validateRover(ctx context.Context, r review[*roverv1.Rover]) (object.Findings, error) {
	var all adminv1.ZoneList
	err := r.cached.List(ctx, &all)
	zones := pointers(all.Items)
	var own *adminv1.Zone
	for _, zone := range zones {
		if zone.Namespace == names.Environment(r.object.Namespace) && zone.Name == r.object.Spec.Zone {
			own = zone
		}
	}
	return api.ValidateRover(r.object, own, zones), err
}
