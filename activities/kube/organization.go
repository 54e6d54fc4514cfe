package kube

import (
	"cmp"
	"context"
	"slices"

	rbacv1 "k8s.io/api/rbac/v1"

	"github.com/windlass-dev/windlass/activities/internal/records"
	adminv1 "github.com/windlass-dev/windlass/api/admin/v1"
	"github.com/windlass-dev/windlass/api/common"
	notificationv1 "github.com/windlass-dev/windlass/api/notification/v1"
	organizationv1 "github.com/windlass-dev/windlass/api/organization/v1"
	"github.com/windlass-dev/windlass/internal/rules/credentials"
	"github.com/windlass-dev/windlass/internal/rules/object"
	"github.com/windlass-dev/windlass/internal/rules/organization"
	"github.com/windlass-dev/windlass/internal/scheme"
	"github.com/windlass-dev/windlass/internal/store"
)

// Organization holds the activities for Environments, Groups and Teams. Apart from a Team's token
// these touch nothing but Kubernetes, so one activity makes a whole pass.
type Organization struct{ Store *store.Store }

// SettleEnvironment reports on an Environment, or takes it down with all it holds.
func (o *Organization) SettleEnvironment(ctx context.Context, request object.Request) error {
	return o.Store.With(ctx, request, func(view *store.View) error {
		environment := store.Get[adminv1.Environment](view, request.Namespace, request.Name)
		switch {
		case environment == nil:
			return nil
		case object.Deleting(environment):
			return cascade(view, environment, slices.Concat(
				object.Objects(store.All[organizationv1.Team](view)),
				object.Objects(store.All[organizationv1.Group](view)),
				object.Objects(store.All[adminv1.Zone](view))))
		}
		return view.Conclude(environment, object.Provisioned("ready for Zones, Groups and Teams"))
	})
}

// SettleGroup reports on a Group, or takes it down with its Teams.
func (o *Organization) SettleGroup(ctx context.Context, request object.Request) error {
	return o.Store.With(ctx, request, func(view *store.View) error {
		group := store.Get[organizationv1.Group](view, request.Namespace, request.Name)
		switch {
		case group == nil:
			return nil
		case object.Deleting(group):
			teams := slices.DeleteFunc(store.All[organizationv1.Team](view), func(team *organizationv1.Team) bool { return team.Spec.Group != group.Name })
			return cascade(view, group, object.Objects(teams))
		}
		if err := requireEnvironment(view, request.Ref); err != nil {
			return err
		}
		return view.Conclude(group, object.Provisioned("ready for Teams"))
	})
}

// SettleTeam gives a Team its namespace, rights and token, or takes them away. If the plan lists zones,
// their Keycloaks must follow first, and ReportTeam ends the pass.
func (o *Organization) SettleTeam(ctx context.Context, request object.Request) (plan credentials.TeamPlan, _ error) {
	err := o.Store.With(ctx, request, func(view *store.View) (err error) {
		team := store.Get[organizationv1.Team](view, request.Namespace, request.Name)
		if !object.Present(team) {
			if plan, err = planToken(view, request.Ref, nil); err != nil || len(plan.Zones) > 0 {
				plan.BestEffort = team != nil && object.Abandoned(team)
				return err
			}
			return removeTeam(view, request.Ref, team)
		}
		if err := requireEnvironment(view, request.Ref); err != nil {
			return err
		}
		if !object.Present(store.Get[organizationv1.Group](view, team.Namespace, team.Spec.Group)) {
			return object.Blocked("waiting for Group %s; create it in namespace %s", team.Spec.Group, team.Namespace).Halt()
		}
		namespace := organization.Namespace(team)
		if err := ensureNamespace(view, request.Ref, namespace, map[string]string{common.TeamLabel: team.Name}); err != nil {
			return err
		}
		if err := view.Sync(request.Ref, object.Objects(organization.RoleBindings(team))); err != nil {
			return err
		}
		if err := informTeam(view, request.Ref, team); err != nil {
			return err
		}
		if plan, err = planToken(view, request.Ref, team); err != nil || len(plan.Zones) > 0 {
			plan.Generation = team.Generation
			return err
		}
		return concludeTeam(view, team, plan.Obstacle)
	})
	return plan, err
}

func concludeTeam(view *store.View, team *organizationv1.Team, obstacle *object.Verdict) error {
	return view.SetStatus(team, func() {
		team.Status.Namespace, team.Status.MembersDigest = organization.Namespace(team), organization.MembersDigest(team)
		cmp.Or(obstacle, new(object.Provisioned("the team works in namespace %s", team.Status.Namespace))).Apply(team)
	})
}

// informTeam keeps a team's mail channel, if the Environment has a mail server, and tells the team what is new.
func informTeam(view *store.View, ref object.Ref, team *organizationv1.Team) error {
	var channels []object.Object
	stored := store.Get[notificationv1.NotificationChannel](view, organization.Namespace(team), organization.MailChannelName(team))
	environment := store.Get[adminv1.Environment](view, team.Namespace, team.Namespace)
	// A team that has made a channel of that name itself keeps it.
	if environment != nil && environment.Spec.Notifications.SMTP != nil && (stored == nil || ref.Owns(stored)) {
		channels = append(channels, organization.MailChannel(team, stored))
	}
	if err := view.Sync(ref, channels, &notificationv1.NotificationChannel{}); err != nil {
		return err
	}
	return records.Notify(view, organization.News(team)...)
}

// removeTeam leaves the namespace alone if the Team is gone already: somebody took off the finalizer to keep it.
func removeTeam(view *store.View, ref object.Ref, team *organizationv1.Team) error {
	if err := view.Sync(ref, nil, &rbacv1.RoleBinding{}); err != nil || team == nil {
		return err
	}
	namespace := organization.Namespace(team)
	gone, err := removeNamespace(view, ref, namespace)
	switch {
	case err != nil:
		return err
	case gone:
		return view.Release(team)
	}
	return view.Conclude(team, object.Because(common.ReasonSubResourceNotReady,
		"waiting for the namespace %s to go away; see what holds it with: kubectl get windlass -n %s", namespace, namespace))
}

// cascade deletes children, and lets parent go once they are gone.
func cascade(view *store.View, parent object.Reconciled, children []object.Object) error {
	if len(children) == 0 {
		return view.Release(parent)
	}
	verdict := object.Because(common.ReasonSubResourceNotReady, "waiting for %s %s to be deleted", scheme.Kind(children[0]), children[0].GetName())
	if err := view.Delete(slices.DeleteFunc(children, func(child object.Object) bool { return object.Deleting(child) })...); err != nil {
		return err
	}
	return view.Conclude(parent, verdict)
}

// requireEnvironment halts until an object's Environment exists.
func requireEnvironment(view *store.View, ref object.Ref) error {
	name := ref.Environment()
	if object.Present(store.Get[adminv1.Environment](view, name, name)) {
		return nil
	}
	return object.Blocked("waiting for Environment %s; create it in namespace %s", name, name).Halt()
}
