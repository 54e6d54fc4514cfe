package importer

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"reflect"
	"regexp"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/windlass-dev/windlass/internal/convert"
	"github.com/windlass-dev/windlass/internal/rules/names"
	"github.com/windlass-dev/windlass/internal/rules/object"
)

const oldDomain = "cp.ei.telekom.de"

// readKinds are the kinds, by domain, that an import uses or has something to say about.
var readKinds = map[string][]string{
	"admin":        {"Environment", "Zone", "RemoteOrganization"},
	"organization": {"Group", "Team"},
	"rover":        {"Rover", "ApiSpecification", "EventSpecification", "McpSpecification", "AgentSpecification", "Roadmap", "ApiChangelog"},
	"application":  {"Application"},
	"api":          {"ApiCategory", "ApiExposure"},
	"approval":     {"Approval", "ApprovalRequest", "ApprovalExpiration"},
	"gateway":      {"ConsumeRoute"},
	"notification": {"NotificationChannel", "NotificationTemplate"},
	"event":        {"EventConfig", "EventExposure"},
}

// Source holds a Control Plane's resources as they are there.
type Source struct {
	objects map[object.Ref]convert.Manifest
	// documents are the OpenAPI documents and the flat EventSpecification files that came with a dump.
	documents []convert.Manifest
	// cluster, if set, is asked for the Secrets that something refers to.
	cluster client.Reader
}

// ReadDump reads files. Any part that cannot be read is an error, as it may have held a suspension.
func ReadDump(input convert.Input) (*Source, error) {
	source := &Source{objects: map[object.Ref]convert.Manifest{}}
	input.Verbatim, input.Recursive = true, true
	var failures []error
	for _, m := range input.Read() {
		if err := source.take(m); err != nil && len(failures) < 20 {
			failures = append(failures, errors.New(printable(m.Place+": "+err.Error())))
		}
	}
	return source, errors.Join(failures...)
}

func (s *Source) take(m convert.Manifest) error {
	o := m.Object
	switch {
	case m.Err != nil || o == nil:
		return m.Err
	case m.Origin != "" && o.GetKind() != "Rover":
		s.documents = append(s.documents, m)
		return nil
	case m.Origin != "":
		return errors.New("a Rover file names no team; dump the cluster's Rovers, or give this to windlass apply")
	case o.GetKind() == "" || o.GetAPIVersion() == "":
		return convert.ErrNotManifest
	}
	domain, isOld := strings.CutSuffix(o.GroupVersionKind().Group, "."+oldDomain)
	ref := object.RefTo(o.GetKind(), o)
	switch first, twice := s.objects[ref]; {
	case isOld && o.GroupVersionKind().Version != "v1":
		return errors.New("of the Control Plane's versions, only v1 is read")
	case isOld && slices.ContainsFunc(readKinds[domain], func(kind string) bool { return kind != ref.Kind && strings.EqualFold(kind, ref.Kind) }):
		return fmt.Errorf("the kind %s is in the wrong case", ref.Kind)
	case isOld && domain == "approval" && !slices.Contains(readKinds[domain], ref.Kind):
		return fmt.Errorf("the kind %q is none of %v", ref.Kind, readKinds[domain])
	case !slices.Contains(readKinds[domain], ref.Kind) && (o.GetAPIVersion() != "v1" || ref.Kind != "Secret"):
	case ref.Namespace == "" || ref.Name == "":
		return errors.New("metadata.name and metadata.namespace must be there, as text; kubectl get -A -o yaml writes both")
	case twice && !reflect.DeepEqual(first.Object, o):
		return fmt.Errorf("%s has another version of %s; remove the older one", first.Place, about(m))
	default:
		s.objects[ref] = m
	}
	return nil
}

// ReadCluster lists a running Control Plane's resources. It writes nothing there.
func ReadCluster(ctx context.Context, cluster client.Reader) (*Source, error) {
	source := &Source{objects: map[object.Ref]convert.Manifest{}, cluster: cluster}
	for _, domain := range slices.Sorted(maps.Keys(readKinds)) {
		for _, kind := range readKinds[domain] {
			err := source.list(ctx, schema.GroupVersionKind{Group: domain + "." + oldDomain, Version: "v1", Kind: kind + "List"})
			// Several domains are optional.
			if err != nil && !meta.IsNoMatchError(err) {
				return nil, fmt.Errorf("reading the Control Plane's cluster: %w", err)
			}
		}
	}
	return source, nil
}

func (s *Source) list(ctx context.Context, kind schema.GroupVersionKind) error {
	for next := ""; ; {
		var page unstructured.UnstructuredList
		page.SetGroupVersionKind(kind)
		if err := s.cluster.List(ctx, &page, client.Limit(500), client.Continue(next)); err != nil {
			return err
		}
		for _, o := range page.Items {
			s.objects[object.RefTo(o.GetKind(), &o)] = convert.Manifest{Object: &o}
		}
		if next = page.GetContinue(); next == "" {
			return nil
		}
	}
}

// all returns an environment's objects of a kind, the oldest first, as that one wins a conflict in the Control Plane.
// The empty environment stands for all.
func (s *Source) all(kind, environment string) (found []convert.Manifest) {
	for ref, m := range s.objects {
		if ref.Kind == kind && (environment == "" || ref.Environment() == environment) && !object.Deleting(m.Object) {
			found = append(found, m)
		}
	}
	slices.SortFunc(found, func(a, b convert.Manifest) int {
		return cmp.Or(a.Object.GetCreationTimestamp().Compare(b.Object.GetCreationTimestamp().Time), cmp.Compare(about(a), about(b)))
	})
	return found
}

func about(m convert.Manifest) string {
	return m.Object.GetKind() + " " + m.Object.GetNamespace() + "/" + m.Object.GetName()
}

// decodeInto reads the fields that T has.
func decodeInto[T any](m convert.Manifest, into *T) error {
	if err := decode(m.Object, into); err != nil {
		return errors.New(printable(about(m) + " cannot be read: " + err.Error()))
	}
	return nil
}

// decode is decodeInto for any document. Its errors name the field as the file does.
func decode[T any](document *unstructured.Unstructured, into *T) error {
	data, err := json.Marshal(document.Object)
	if err == nil {
		err = json.Unmarshal(data, into)
	}
	mismatch, isMismatch := errors.AsType[*json.UnmarshalTypeError](err)
	if !isMismatch {
		return err
	}
	wanted := cmp.Or(map[reflect.Kind]string{
		reflect.String: "text", reflect.Bool: "true or false", reflect.Slice: "a list", reflect.Map: "a map", reflect.Struct: "a map",
	}[mismatch.Type.Kind()], "a whole number")
	return fmt.Errorf("%s must be %s, and is of the type %s", strings.ToLower(strings.ReplaceAll(mismatch.Field, "Kong.", "")), wanted, mismatch.Value)
}

// managedSecret is a reference to the Secret Manager: $<environment:team:application:path:checksum>.
var managedSecret = regexp.MustCompile(`^\$<([^:<>]+):([^:<>]*):([^:<>]*):([^:<>]+):[^:<>]*>$`)

// reveal returns the secret that a field in the given namespace stands for. It finds those of the Secret Manager
// where its Kubernetes backend keeps them.
func (s *Source) reveal(ctx context.Context, namespace, value string) (string, error) {
	parts := managedSecret.FindStringSubmatch(value)
	if parts == nil {
		if strings.HasPrefix(value, "$<") {
			return "", errors.New("this reference to the Secret Manager does not have five parts")
		}
		return value, nil
	}
	environment, team, application := parts[1], parts[2], parts[3]
	ref := object.Ref{Kind: "Secret", Namespace: environment, Name: cmp.Or(application, team, "secrets")}
	if application != "" {
		ref.Namespace = names.Join(environment, team)
	}
	// An administrator's import must not fetch for a team what the team cannot read.
	if ref.Namespace != namespace {
		return "", fmt.Errorf("it refers to a secret in another namespace, %s", ref.Namespace)
	}
	secret, err := s.secret(ctx, ref)
	if err != nil {
		return "", err
	}
	key, member, nested := strings.Cut(parts[4], "/")
	text := cmp.Or(secret.StringData[key], string(secret.Data[key]))
	if nested {
		var members map[string]any
		_ = json.Unmarshal([]byte(text), &members) // What is no JSON object has no members.
		if text, _ = members[member].(string); text == "" {
			text, _, _ = unstructured.NestedString(members, strings.Split(member, ".")...)
		}
	}
	if text == "" {
		return "", fmt.Errorf("the Secret %s/%s does not hold %s", ref.Namespace, ref.Name, parts[4])
	}
	return text, nil
}

func (s *Source) secret(ctx context.Context, ref object.Ref) (secret corev1.Secret, _ error) {
	if m, dumped := s.objects[ref]; dumped {
		err := decodeInto(m, &secret)
		return secret, err
	}
	if s.cluster != nil {
		if err := s.cluster.Get(ctx, client.ObjectKey{Namespace: ref.Namespace, Name: ref.Name}, &secret); !apierrors.IsNotFound(err) {
			return secret, err
		}
	}
	return secret, fmt.Errorf("the source has no Secret %s/%s; add it, also if Conjur holds the values", ref.Namespace, ref.Name)
}
