package protection

import (
	"cmp"

	apiv1 "github.com/windlass-dev/windlass/api/api/v1"
	applicationv1 "github.com/windlass-dev/windlass/api/application/v1"
	"github.com/windlass-dev/windlass/api/common"
	eventv1 "github.com/windlass-dev/windlass/api/event/v1"
	gatewayv1 "github.com/windlass-dev/windlass/api/gateway/v1"
	organizationv1 "github.com/windlass-dev/windlass/api/organization/v1"
	pubsubv1 "github.com/windlass-dev/windlass/api/pubsub/v1"
	"github.com/windlass-dev/windlass/internal/rules/names"
	"github.com/windlass-dev/windlass/internal/rules/object"
)

// Stock is what an environment has to lose.
type Stock struct {
	Teams        organizationv1.TeamList
	Applications applicationv1.ApplicationList

	APIs          apiv1.ApiList
	APIExposures  apiv1.ApiExposureList
	ConsumeRoutes gatewayv1.ConsumeRouteList

	EventStores    pubsubv1.EventStoreList
	EventTypes     eventv1.EventTypeList
	EventExposures eventv1.EventExposureList
	Subscribers    pubsubv1.SubscriberList
}

// grant is one application's access to a base path or a type of event, through one zone.
type grant struct {
	holder, provider, specification object.Ref
	resource                        string
	zone, providerZone              string
	isEvent                         bool
}

func (s Stock) grants() (all []grant) {
	paths, specifications, exposures := map[string]string{}, map[string]object.Ref{}, map[string]object.Object{}
	for _, claim := range s.APIs.Items {
		paths[names.Join(claim.Spec.Team, claim.Name)], specifications[claim.Spec.BasePath] = claim.Spec.BasePath, ownerOf(&claim)
	}
	for _, claim := range s.EventTypes.Items {
		specifications[claim.Spec.Type] = ownerOf(&claim)
	}
	for _, exposure := range s.APIExposures.Items {
		exposures[exposure.Spec.APIBasePath] = &exposure
	}
	for _, exposure := range s.EventExposures.Items {
		exposures[exposure.Spec.EventType] = &exposure
	}
	add := func(record object.Object, resource string) {
		g := grant{holder: ownerOf(record), specification: specifications[resource], resource: resource, zone: record.GetLabels()[common.ZoneLabel]}
		if subscriber, isEvent := record.(*pubsubv1.Subscriber); isEvent {
			// Its label names the broker's zone, which may be another.
			g.zone, g.isEvent = subscriber.Spec.EventStore.Name, true
		}
		if exposure := exposures[resource]; exposure != nil {
			g.provider, g.providerZone = ownerOf(exposure), exposure.GetLabels()[common.ZoneLabel]
		}
		all = append(all, g)
	}
	for _, record := range s.ConsumeRoutes.Items {
		if id := record.Spec.Organization; id != "" {
			add(&record, remoteAPIs(id))
		} else {
			add(&record, cmp.Or(paths[record.Spec.Route.Name], record.Spec.Route.Name))
		}
	}
	for _, record := range s.Subscribers.Items {
		if record.Spec.Active {
			add(&record, record.Spec.Stream.EventType)
		}
	}
	return all
}

// remoteAPIs stands for all the APIs of another installation, which have no claim here.
func remoteAPIs(organization string) string { return "the APIs of organization " + organization }

func ownerOf(record object.Object) object.Ref {
	owner, _ := object.OwnerOf(record)
	return owner
}
