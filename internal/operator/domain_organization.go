package operator

import (
	"context"

	corev1 "k8s.io/api/core/v1"
	rbacv1 "k8s.io/api/rbac/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	adminv1 "github.com/windlass-dev/windlass/api/admin/v1"
	notificationv1 "github.com/windlass-dev/windlass/api/notification/v1"
	organizationv1 "github.com/windlass-dev/windlass/api/organization/v1"
	"github.com/windlass-dev/windlass/internal/rules/object"
	"github.com/windlass-dev/windlass/internal/rules/organization"
)

var organizationDomain = domain{
	kinds: []kind{
		reconciled(habits[*adminv1.Environment]{dependsOn: func(environment *adminv1.Environment) []topic {
			return whileDeleting(environment, departures(environment.Name))
		}}),
		reconciled(habits[*organizationv1.Group]{dependsOn: func(group *organizationv1.Group) []topic {
			return append(whileDeleting(group, departures(group.Namespace)), environmentTopic(group.Namespace))
		}}),
		reconciled(habits[*organizationv1.Team]{dependsOn: func(team *organizationv1.Team) []topic {
			return append(tokenTopics(team),
				environmentTopic(team.Namespace), topicOf("group", team.Namespace, team.Spec.Group), namespaceTopic(organization.Namespace(team)))
		}}),
	},
	relays: []relay{issuerRelay},
	watches: append([]watch{
		environmentWatch,
		namespaceWatch,
		watching(func(before, after *organizationv1.Group) []trigger {
			group := either(before, after)
			return append(departure(before, after), when(specChanged(before, after), early, topicOf("group", group.Namespace, group.Name))...)
		}),
		watching(departure[organizationv1.Team]),
		watching(departure[adminv1.Zone]),
		watchingMetadata(&rbacv1.RoleBinding{}, ownerIfTouched),
		watchingMetadata(&notificationv1.NotificationChannel{}, ownerIfTouched),
	}, tokenWatches...),
	gates: []gate{
		admitting(checks[*adminv1.Environment]{stamp: defaultRealmName, validate: validateEnvironment}),
		admitting(checks[*organizationv1.Group]{validate: func(_ context.Context, r review[*organizationv1.Group]) (object.Findings, error) {
			return organization.ValidateGroup(r.object), nil
		}}),
		admitting(checks[*organizationv1.Team]{stamp: carryTokenRevision, validate: validateTeam}),
	},
}

// ownerIfTouched is for derived objects that others may write: an edit wakes the owner as a deletion does.
func ownerIfTouched(before, _ *metav1.PartialObjectMetadata) []trigger {
	if before == nil {
		return nil
	}
	return ownerOf(before)
}

func environmentTopic(name string) topic { return topicOf("environment", name, name) }
func namespaceTopic(name string) topic   { return topicOf("namespace", "", name) }

// departures is touched when a Zone, Group or Team of an environment is finally gone.
func departures(environment string) topic { return topicOf("departures", environment, "") }

var environmentWatch = watching(func(before, after *adminv1.Environment) []trigger {
	return when(specChanged(before, after), early, environmentTopic(either(before, after).Name))
})

var namespaceWatch = watchingMetadata(&corev1.Namespace{}, func(before, after *metav1.PartialObjectMetadata) []trigger {
	return when(before != nil, early, namespaceTopic(either(before, after).Name))
})

func departure[T any, P object.Pointer[T]](before, after P) []trigger {
	if after != nil {
		return nil
	}
	return []trigger{{departures(before.GetNamespace()), normal}}
}

// defaultRealmName writes the realm into the spec, where it can no longer change.
func defaultRealmName(_ context.Context, r review[*adminv1.Environment]) (object.Findings, error) {
	if r.object.Spec.RealmName == "" && r.previous != nil {
		r.object.Spec.RealmName = r.previous.Spec.RealmName
	}
	r.object.Spec.RealmName = organization.RealmName(r.object)
	return object.Findings{}, nil
}

func validateEnvironment(ctx context.Context, r review[*adminv1.Environment]) (object.Findings, error) {
	var all adminv1.EnvironmentList
	err := r.live.List(ctx, &all)
	return organization.ValidateEnvironment(r.object, pointers(all.Items)), err
}
