package roverapi

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	utilruntime "k8s.io/apimachinery/pkg/util/runtime"
	"k8s.io/client-go/util/retry"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/windlass-dev/windlass/api/common"
	roverv1 "github.com/windlass-dev/windlass/api/rover/v1"
	"github.com/windlass-dev/windlass/internal/apply"
	"github.com/windlass-dev/windlass/internal/convert"
	"github.com/windlass-dev/windlass/internal/roverfile"
	"github.com/windlass-dev/windlass/internal/rules/api"
	"github.com/windlass-dev/windlass/internal/rules/credentials"
	"github.com/windlass-dev/windlass/internal/rules/names"
	"github.com/windlass-dev/windlass/internal/scheme"
)

// Mask stands for a secret that the caller may not see.
const Mask = "**********"

// Direct answers from Kubernetes.
type Direct struct {
	Kube apply.Client
	// Namespace is the team's, for the methods that take a name.
	Namespace string
	Masked    bool
}

// Put applies an object of any kind.
func (d Direct) Put(ctx context.Context, o *unstructured.Unstructured, dryRun bool) (apply.Outcome, error) {
	return apply.Put(ctx, d.Kube, o, dryRun)
}

// Delete deletes an object of any kind.
func (d Direct) Delete(ctx context.Context, o *unstructured.Unstructured) error {
	return apply.Delete(ctx, d.Kube, o)
}

// Status returns that of an object of any kind.
func (d Direct) Status(ctx context.Context, o *unstructured.Unstructured) (Status, error) {
	o = o.DeepCopy()
	err := d.Kube.Get(ctx, client.ObjectKeyFromObject(o), o)
	return StatusOf(o), err
}

func (d Direct) load(ctx context.Context, kind, name string) (*unstructured.Unstructured, error) {
	o := Named(kind, d.Namespace, name)
	return o, d.Kube.Get(ctx, client.ObjectKeyFromObject(o), o)
}

func (d Direct) loadAll(ctx context.Context, kind string) ([]unstructured.Unstructured, error) {
	var list unstructured.UnstructuredList
	list.SetGroupVersionKind(roverv1.GroupVersion.WithKind(kind + "List"))
	err := d.Kube.List(ctx, &list, client.InNamespace(d.Namespace))
	return list.Items, err
}

// Get returns a Rover or a specification.
func (d Direct) Get(ctx context.Context, kind, name string) (Resource, error) {
	o, err := d.load(ctx, kind, name)
	if err != nil {
		return nil, err
	}
	return d.Show(o, Head{}), nil
}

// List returns all of the team's objects of one kind.
func (d Direct) List(ctx context.Context, kind string) ([]Resource, error) {
	all, err := d.loadAll(ctx, kind)
	resources := []Resource{}
	for _, o := range all {
		resources = append(resources, d.Show(&o, Head{}))
	}
	return resources, err
}

// Show returns the body of a stored object. It completes the head.
func (d Direct) Show(o *unstructured.Unstructured, head Head) Resource {
	head.ID, head.Name, head.Status = ID(o.GetNamespace(), o.GetName()), o.GetName(), StatusOf(o)
	resource := Resource{"id": head.ID, "name": head.Name, "status": head.Status}
	if head.Change != "" {
		resource["change"] = head.Change
	}
	if len(head.Warnings) > 0 {
		resource["warnings"] = head.Warnings
	}
	if o.GetKind() == Rover {
		maps.Copy(resource, d.flatten(o))
		return resource
	}
	if o.GetKind() == EventSpecification {
		maps.Copy(resource, specOf(o))
		if text, hasSchema := resource["specification"].(string); hasSchema {
			resource["specification"] = convert.DocumentValue(text)
		}
		return resource
	}
	specification := typed[roverv1.ApiSpecification](o)
	maps.Copy(resource, convert.WriteSpecification(o))
	resource["specification"] = convert.DocumentValue(specification.Spec.Specification)
	if claim, _ := api.Describe(specification); claim != nil {
		resource["category"], resource["vendorApi"] = claim.Spec.Category, claim.Spec.XVendor
	}
	return resource
}

func specOf(o *unstructured.Unstructured) map[string]any {
	spec, _ := o.Object["spec"].(map[string]any)
	return spec
}

func (d Direct) flatten(rover *unstructured.Unstructured) Resource {
	rover = rover.DeepCopy()
	for _, field := range scheme.SecretFields(rover) {
		if field.IsLiteral() {
			field.Set(d.veil(string(field.Value)))
		}
	}
	return roverfile.WriteSpec(rover)
}

func (d Direct) veil(secret string) string {
	if d.Masked && secret != "" {
		return Mask
	}
	return secret
}

// typed converts an object that the API server has checked against its schema.
func typed[T any](o *unstructured.Unstructured) *T {
	into := new(T)
	utilruntime.Must(runtime.DefaultUnstructuredConverter.FromUnstructured(o.Object, into))
	return into
}

// Info describes the named applications, or all of the team's. If shallow, it leaves their entries out.
func (d Direct) Info(ctx context.Context, applications []string, shallow bool) (Info, error) {
	info := Info{Environment: names.Environment(d.Namespace), Applications: []Application{}}
	info.Hub, info.Team, _ = strings.Cut(names.Team(d.Namespace), names.Separator)
	var rovers []unstructured.Unstructured
	if len(applications) == 0 {
		var err error
		if rovers, err = d.loadAll(ctx, Rover); err != nil {
			return info, err
		}
	}
	for _, name := range slices.Compact(slices.Sorted(slices.Values(applications))) {
		rover, err := d.load(ctx, Rover, name)
		if err != nil {
			return info, err
		}
		rovers = append(rovers, *rover)
	}
	for _, rover := range rovers {
		application, err := d.describe(ctx, &rover)
		if err != nil {
			return info, err
		}
		if shallow {
			application.Exposures, application.Subscriptions = []Resource{}, []Resource{}
		}
		info.Applications = append(info.Applications, application)
	}
	return info, nil
}

func (d Direct) describe(ctx context.Context, o *unstructured.Unstructured) (Application, error) {
	rover, status, flat := typed[roverv1.Rover](o), StatusOf(o), d.flatten(o)
	secret, err := d.credentials(ctx, rover)
	application := Application{
		Name: rover.Name, Zone: rover.Spec.Zone, Status: status.OverallStatus, Notes: status.Notes,
		ClientID: string(secret.Data[api.ClientIDKey]), TokenURL: string(secret.Data[api.TokenURLKey]), GatewayURL: string(secret.Data[api.GatewayURLKey]),
		Secrets:       d.secrets(secret),
		Exposures:     withURLs(flat["exposures"], rover.Status.APIExposures, rover.Status.EventExposures),
		Subscriptions: withURLs(flat["subscriptions"], rover.Status.APISubscriptions, rover.Status.EventSubscriptions),
	}
	application.ClientSecret, application.IssuerURL = application.Secrets.Current, strings.TrimSuffix(application.TokenURL, "/protocol/openid-connect/token")
	for _, exposure := range rover.Status.APIExposures {
		if application.GatewayURL == "" {
			application.GatewayURL = strings.TrimSuffix(exposure.URL, exposure.BasePath)
		}
	}
	for _, exposure := range rover.Status.EventExposures {
		application.PublishURL = cmp.Or(application.PublishURL, exposure.URL)
	}
	return application, err
}

// withURLs adds to each entry where it can be called.
func withURLs(flat any, reports []roverv1.EntryStatus, events []roverv1.EventStatus) []Resource {
	entries := []Resource{}
	items, _ := flat.([]any)
	for _, item := range items {
		entry, _ := item.(map[string]any)
		if i := slices.IndexFunc(reports, func(report roverv1.EntryStatus) bool { return report.BasePath == entry["basePath"] && report.URL != "" }); i >= 0 {
			entry["url"] = reports[i].URL
		}
		if i := slices.IndexFunc(events, func(report roverv1.EventStatus) bool {
			return report.EventType == entry["eventType"] && report.URL != ""
		}); i >= 0 {
			entry["url"] = events[i].URL
		}
		entries = append(entries, entry)
	}
	return entries
}

// credentials returns an empty Secret for an application that has none.
func (d Direct) credentials(ctx context.Context, rover *roverv1.Rover) (*corev1.Secret, error) {
	secret := &corev1.Secret{}
	if rover.Status.Credentials == "" {
		return secret, nil
	}
	return secret, client.IgnoreNotFound(d.Kube.Get(ctx, client.ObjectKey{Namespace: rover.Namespace, Name: names.Credentials(rover.Name)}, secret))
}

func (d Direct) secrets(secret *corev1.Secret) Secrets {
	keyring := credentials.Read(secret)
	if keyring.Next != "" {
		// Until Keycloak has the new secret, the old one is still the current one.
		keyring.Previous = ""
	}
	return Secrets{Current: d.veil(keyring.Current), ExpiresAt: keyring.ExpiresAt, Previous: d.veil(keyring.Previous), PreviousExpiresAt: keyring.PreviousExpiresAt}
}

// Rotate asks for a new secret. With now, the old one gets no grace period.
func (d Direct) Rotate(ctx context.Context, name string, now bool) error {
	err := retry.RetryOnConflict(retry.DefaultBackoff, func() error {
		var rover roverv1.Rover
		if err := d.Kube.Get(ctx, client.ObjectKey{Namespace: d.Namespace, Name: name}, &rover); err != nil {
			return err
		}
		// A patch leaves alone the fields that a newer server may have.
		patch := client.MergeFromWithOptions(rover.DeepCopy(), client.MergeFromWithOptimisticLock{})
		if err := credentials.RequestRotation(&rover, now); errors.Is(err, credentials.ErrRotating) {
			return err
		} else if err != nil {
			return apierrors.NewBadRequest(err.Error())
		}
		return d.Kube.Patch(ctx, &rover, patch)
	})
	if errors.Is(err, credentials.ErrRotating) {
		return apply.Conflict("%v", err)
	}
	return err
}

// Secret returns an application's secrets, or says that they are being rotated.
func (d Direct) Secret(ctx context.Context, name string) (SecretStatus, error) {
	o, err := d.load(ctx, Rover, name)
	if err != nil {
		return SecretStatus{}, err
	}
	rover, status := typed[roverv1.Rover](o), StatusOf(o)
	if rover.Status.Credentials == "" && !status.Working() {
		return SecretStatus{}, apierrors.NewBadRequest(credentials.ErrNoCredentials.Error())
	}
	secret, err := d.credentials(ctx, rover)
	answer := SecretStatus{ClientID: names.ClientID(rover.Namespace, rover.Name), ProcessingState: "processing", OverallStatus: Processing}
	if keyring := credentials.Read(secret); !credentials.Rotating(rover) && keyring.Current != "" && keyring.Next == "" && status.OverallStatus != Pending {
		answer.ProcessingState, answer.OverallStatus, answer.Secrets = "done", Complete, d.secrets(secret)
	} else if status.OverallStatus != Pending && status.OverallStatus != Complete && !status.AwaitsOnlyApproval() {
		// What holds up the secret comes first in this message. The notes start with the APIs.
		answer.Message = meta.FindStatusCondition(rover.Status.Conditions, common.Ready).Message
	}
	return answer, err
}
