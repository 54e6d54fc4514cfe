// Package validate checks objects without a cluster, against the CRDs and against the rules that admission applies.
package validate

import (
	"errors"
	"net/http"
	"strings"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"

	adminv1 "github.com/windlass-dev/windlass/api/admin/v1"
	codev1 "github.com/windlass-dev/windlass/api/code/v1"
	configv1 "github.com/windlass-dev/windlass/api/config/v1"
	deliveryv1 "github.com/windlass-dev/windlass/api/delivery/v1"
	eventv1 "github.com/windlass-dev/windlass/api/event/v1"
	notificationv1 "github.com/windlass-dev/windlass/api/notification/v1"
	organizationv1 "github.com/windlass-dev/windlass/api/organization/v1"
	roverv1 "github.com/windlass-dev/windlass/api/rover/v1"
	"github.com/windlass-dev/windlass/internal/convert"
	"github.com/windlass-dev/windlass/internal/rules/api"
	"github.com/windlass-dev/windlass/internal/rules/code"
	"github.com/windlass-dev/windlass/internal/rules/config"
	"github.com/windlass-dev/windlass/internal/rules/delivery"
	"github.com/windlass-dev/windlass/internal/rules/discovery"
	"github.com/windlass-dev/windlass/internal/rules/notification"
	"github.com/windlass-dev/windlass/internal/rules/object"
	"github.com/windlass-dev/windlass/internal/rules/organization"
	"github.com/windlass-dev/windlass/internal/scheme"
	"github.com/windlass-dev/windlass/internal/source"
)

// maxProblems bounds what is said about one object.
const maxProblems = 100

// Known reports whether o is meant for Windlass, and so can be checked.
func Known(o *unstructured.Unstructured) bool {
	return strings.HasSuffix(o.GroupVersionKind().Group, "windlass.dev")
}

// Manifest returns all that is wrong with a manifest's object, as far as that shows without other objects.
func Manifest(m convert.Manifest) (problems, warnings source.Problems) {
	if m.Object == nil || !Known(m.Object) {
		return nil, nil
	}
	o := m.Object.DeepCopy()
	schema, err := schemaOf(o.GroupVersionKind())
	if err != nil {
		return source.Problems{m.Locate("kind", err.Error())}, nil
	}
	for _, field := range scheme.SecretFields(o) {
		if field.IsLiteral() {
			field.Set("secret/moved/there")
		}
	}
	checkSchema(schema, o.Object, func(path, detail string) {
		if len(problems) < maxProblems {
			problems = append(problems, m.Locate(path, detail))
		}
	})
	typed, err := scheme.Scheme.New(o.GroupVersionKind())
	if err != nil || len(problems) == maxProblems || runtime.DefaultUnstructuredConverter.FromUnstructured(o.Object, typed) != nil {
		return problems.With(nil), nil
	}
	findings := rules(typed)
	var broken source.Problems
	for _, refusal := range findings.Errors[:min(len(findings.Errors), maxProblems)] {
		broken = append(broken, m.Locate(refusal.Field, refusal.Detail))
	}
	for _, warning := range findings.Warnings {
		warnings = append(warnings, m.LocateWarning(warning))
	}
	return problems.With(broken).With(checkMetadata(m, o)), warnings
}

func rules(typed runtime.Object) (f object.Findings) {
	switch o := typed.(type) {
	case *roverv1.Rover:
		f = api.ValidateRover(o, nil, nil)
	case *roverv1.ApiSpecification:
		_, f = api.Describe(o)
	case *roverv1.EventSpecification:
		_, f = api.DescribeEvent(o)
	case *eventv1.EventConfig:
		f = api.ValidateEventConfig(o, nil)
	case *adminv1.Zone:
		f = api.ValidateZone(o, nil, nil)
	case *adminv1.RemoteOrganization:
		f = api.ValidateRemoteOrganization(o, nil)
	case *adminv1.Environment:
		if o.Namespace == "" {
			o.Namespace = o.Name
		}
		f = organization.ValidateEnvironment(o, nil)
	case *organizationv1.Group:
		f = organization.ValidateGroup(o)
	case *organizationv1.Team:
		f = organization.ValidateTeam(o)
	case *notificationv1.NotificationTemplate:
		f = notification.ValidateTemplate(o)
	case *deliveryv1.Release:
		f = delivery.ValidateRelease(o)
	case *deliveryv1.Target:
		f = delivery.ValidateTarget(o)
	case *deliveryv1.Profile:
		f = delivery.ValidateProfile(o)
	case *deliveryv1.Registry:
		f = discovery.Validate(o.Spec)
	case *configv1.ConfigBundle:
		f = config.Validate(o)
	case *codev1.CodeInstance:
		f = code.Validate(o, nil)
	}
	return f
}

// Explain turns the refusal of a manifest, by the reader or by the API server, into problems with fields and lines.
// Each of them stops at its first stage that fails, so the offline checks add the rest. It returns nil for other errors.
func Explain(m convert.Manifest, refusal error) source.Problems {
	read, isRead := errors.AsType[source.Problems](refusal)
	status, isStatus := errors.AsType[*apierrors.StatusError](refusal)
	// An object that does not fit its schema gets a 500 from a server-side apply.
	if !isRead && (!isStatus || !apierrors.IsInvalid(status) && !apierrors.IsBadRequest(status) && status.ErrStatus.Code != http.StatusInternalServerError) {
		return nil
	}
	offline, _ := Manifest(m)
	var online source.Problems
	if isStatus && status.ErrStatus.Details != nil {
		for _, cause := range status.ErrStatus.Details.Causes {
			if cause.Field != "" && cause.Field != "<nil>" {
				online = append(online, m.Locate(cause.Field, causePrefix.ReplaceAllString(cause.Message, "")))
			}
		}
	}
	return read.With(offline).With(online)
}
