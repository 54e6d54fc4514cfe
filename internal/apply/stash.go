package apply

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/client-go/util/retry"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/windlass-dev/windlass/internal/rules/object"
	"github.com/windlass-dev/windlass/internal/scheme"
)

// stashAnnotation names the object whose literal secrets a Secret holds.
const stashAnnotation = "windlass.dev/secrets-of"

// stash is that Secret. A key never changes its value: a new secret gets a new key, and the old key goes once the
// object is stored. So an object switches all its secrets and addresses at once, and a refused one switches none.
type stash struct {
	kube   Client
	secret corev1.Secret
	// inherited are the keys that it had before.
	inherited []string
}

// openStash reads an object's stash, unless neither of its versions has any use for one. before may be nil.
func openStash(ctx context.Context, kube Client, wanted, before *unstructured.Unstructured) (*stash, error) {
	kind := strings.ToLower(wanted.GetKind())
	s, of := &stash{kube: kube}, kind+"/"+wanted.GetName()
	s.secret.Namespace, s.secret.Name = wanted.GetNamespace(), wanted.GetName()+"-"+kind+"-secrets"
	literal := slices.ContainsFunc(scheme.SecretFields(wanted), scheme.SecretField.IsLiteral)
	if !literal && len(s.keysUsedBy(wanted))+len(s.keysUsedBy(before)) == 0 {
		return s, nil
	}
	switch err := kube.Get(ctx, client.ObjectKeyFromObject(&s.secret), &s.secret); {
	case apierrors.IsNotFound(err):
		s.secret.Annotations = map[string]string{stashAnnotation: of}
	case err != nil:
		return nil, fmt.Errorf("reading the Secret for the literal secrets: %w", err)
	case s.secret.Annotations[stashAnnotation] != of && literal:
		return nil, Conflict("the literal secrets belong in the Secret %s, but somebody else made that; write secret/<name>/<key> instead", s.secret.Name)
	case s.secret.DeletionTimestamp != nil && literal:
		return nil, Conflict("the Secret %s is being deleted; apply this again once it is gone", s.secret.Name)
	case s.secret.Annotations[stashAnnotation] == of:
		s.inherited = slices.Sorted(maps.Keys(s.secret.Data))
	}
	return s, nil
}

func (s *stash) keysUsedBy(o *unstructured.Unstructured) (keys []string) {
	if o == nil {
		return nil
	}
	for _, field := range scheme.SecretFields(o) {
		if name, key, _ := object.SecretReference(field.Value); name == s.secret.Name {
			keys = append(keys, key)
		}
	}
	return keys
}

// take replaces o's literals by references, and reports whether the Secret must be saved for them.
func (s *stash) take(o *unstructured.Unstructured) (grown bool) {
	keys, last := map[string]string{}, 0
	for _, key := range s.inherited {
		serial, _ := strconv.Atoi(key[strings.LastIndex(key, "-")+1:])
		keys[string(s.secret.Data[key])], last = key, max(last, serial)
	}
	for _, field := range scheme.SecretFields(o) {
		if !field.IsLiteral() {
			continue
		}
		value := string(field.Value)
		if keys[value] == "" {
			if s.secret.Data == nil {
				s.secret.Data = map[string][]byte{}
			}
			last, grown = last+1, true
			keys[value] = fmt.Sprintf("%s-%d", field.Name, last)
			s.secret.Data[keys[value]] = []byte(value)
		}
		field.Set("secret/" + s.secret.Name + "/" + keys[value])
	}
	return grown
}

func (s *stash) save(ctx context.Context) (err error) {
	if s.secret.ResourceVersion == "" {
		err = s.kube.Create(ctx, &s.secret)
	} else {
		err = s.kube.Update(ctx, &s.secret)
	}
	if err != nil {
		return fmt.Errorf("moving the literal secrets into the Secret %s: %w", s.secret.Name, err)
	}
	return nil
}

// prune removes the old keys that the object has no more use for. It asks the stored one, as somebody may have applied another since.
func (s *stash) prune(ctx context.Context, wanted *unstructured.Unstructured) error {
	unusedBy := func(o *unstructured.Unstructured) []string {
		used := s.keysUsedBy(o)
		return slices.DeleteFunc(slices.Clone(s.inherited), func(key string) bool { return slices.Contains(used, key) })
	}
	if len(unusedBy(wanted)) == 0 {
		return nil
	}
	return client.IgnoreNotFound(retry.RetryOnConflict(retry.DefaultBackoff, func() error {
		var secret corev1.Secret
		if err := s.kube.Get(ctx, client.ObjectKeyFromObject(&s.secret), &secret); err != nil {
			return err
		}
		stored, err := load(ctx, s.kube, wanted)
		if err != nil {
			return err
		}
		for _, key := range unusedBy(stored) {
			delete(secret.Data, key)
		}
		if len(secret.Data) == 0 {
			return s.kube.Delete(ctx, &secret, client.Preconditions{ResourceVersion: &secret.ResourceVersion})
		}
		return s.kube.Update(ctx, &secret)
	}))
}

func (s *stash) remove(ctx context.Context) error {
	if len(s.inherited) == 0 {
		return nil
	}
	return client.IgnoreNotFound(s.kube.Delete(ctx, &s.secret))
}
