package rehearsal

import (
	"bytes"
	"slices"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"

	planv1 "github.com/windlass-dev/windlass/api/plan/v1"
	"github.com/windlass-dev/windlass/internal/rules/api"
	"github.com/windlass-dev/windlass/internal/rules/object"
	"github.com/windlass-dev/windlass/internal/scheme"
)

// SameSecret reports whether two versions of a credentials Secret hand out the same client secret.
func SameSecret(a, b *corev1.Secret) bool {
	return bytes.Equal(a.Data[api.ClientSecretKey], b.Data[api.ClientSecretKey])
}

// standIns makes up the Secrets that specs refer to, so that a plan reads none.
type standIns struct {
	memory *memory
	// known are those whose keys the asker has named.
	known refSet
}

func (s standIns) declare(secrets []planv1.SecretKeys) {
	wanted := map[object.Ref][]string{}
	for _, secret := range secrets {
		ref := object.Ref{Kind: "Secret", Namespace: secret.Namespace, Name: secret.Name}
		s.known[ref] = true
		wanted[ref] = append(wanted[ref], secret.Keys...)
	}
	s.add(wanted)
}

// supply adds the keys that o refers to.
func (s standIns) supply(o object.Object) error {
	if _, derived := object.OwnerOf(o); derived && refOf(o).Kind != "Rover" {
		return nil
	}
	fields, err := runtime.DefaultUnstructuredConverter.ToUnstructured(o)
	generic := &unstructured.Unstructured{Object: fields}
	generic.SetGroupVersionKind(scheme.GroupVersionKind(o))
	wanted := map[object.Ref][]string{}
	for _, field := range scheme.SecretFields(generic) {
		name, key, isReference := object.SecretReference(field.Value)
		if ref := (object.Ref{Kind: "Secret", Namespace: o.GetNamespace(), Name: name}); isReference && !s.known[ref] {
			wanted[ref] = append(wanted[ref], key)
		}
	}
	s.add(wanted)
	return err
}

// add writes each Secret once, as a write copies it and the asker chooses how many keys there are.
func (s standIns) add(wanted map[object.Ref][]string) {
	for ref, keys := range wanted {
		secret := &corev1.Secret{}
		if stored, exists := s.memory.objects[ref].(*corev1.Secret); exists {
			secret = stored.DeepCopy()
		}
		if keys = slices.DeleteFunc(keys, func(key string) bool { return secret.Data[key] != nil }); len(keys) == 0 {
			continue
		}
		if secret.Data == nil {
			secret.Data = map[string][]byte{}
		}
		for _, key := range keys {
			secret.Data[key] = []byte(planv1.StandIn(ref.Name, key))
		}
		secret.Namespace, secret.Name = ref.Namespace, ref.Name
		s.memory.write(secret)
	}
}
