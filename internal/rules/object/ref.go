// Package object holds what all domains share: references, ownership and conditions.
package object

import (
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"

	"github.com/windlass-dev/windlass/api/common"
	"github.com/windlass-dev/windlass/internal/rules/names"
)

// Object is any Kubernetes object.
type Object interface {
	metav1.Object
	runtime.Object
}

// Pointer constrains a type parameter to the pointer type of an Object.
type Pointer[T any] interface {
	*T
	Object
}

// Reconciled is an object with conditions.
type Reconciled interface {
	Object
	CommonStatus() *common.Status
}

// Ref names an object. It is the whole input of that object's workflow.
type Ref struct {
	Kind      string `json:"kind"`
	Namespace string `json:"namespace"`
	Name      string `json:"name"`
}

// RefTo names an object of the given kind.
func RefTo(kind string, o metav1.Object) Ref {
	return Ref{Kind: kind, Namespace: o.GetNamespace(), Name: o.GetName()}
}

// ParseRef is the inverse of Ref.String.
func ParseRef(text string) (Ref, bool) {
	parts := strings.Split(text, "/")
	if len(parts) != 3 || parts[0] == "" || parts[1] == "" || parts[2] == "" {
		return Ref{}, false
	}
	return Ref{Kind: parts[0], Namespace: parts[1], Name: parts[2]}, true
}

func (r Ref) String() string { return r.Kind + "/" + r.Namespace + "/" + r.Name }

// WorkflowID is the id of the object's workflow, whose type is the object's kind.
func (r Ref) WorkflowID() string { return strings.ToLower(r.String()) }

// Environment is the environment that the object belongs to.
func (r Ref) Environment() string { return names.Environment(r.Namespace) }

// Digest is the value of the owner label on everything derived from the object.
func (r Ref) Digest() string { return names.Digest(r.String()) }

// Derive returns the metadata of an object that belongs to r.
func (r Ref) Derive(namespace, name string) metav1.ObjectMeta {
	return metav1.ObjectMeta{
		Namespace:   namespace,
		Name:        name,
		Labels:      map[string]string{common.EnvironmentLabel: r.Environment(), common.OwnerLabel: r.Digest()},
		Annotations: map[string]string{common.OwnerAnnotation: r.String()},
	}
}

// Owns reports whether o is derived from r.
func (r Ref) Owns(o metav1.Object) bool {
	return o.GetAnnotations()[common.OwnerAnnotation] == r.String()
}

// OwnerOf returns the object that o is derived from.
func OwnerOf(o metav1.Object) (Ref, bool) {
	return ParseRef(o.GetAnnotations()[common.OwnerAnnotation])
}

// Deleting reports whether o only waits for its finalizers.
func Deleting(o metav1.Object) bool { return o.GetDeletionTimestamp() != nil }

// Present reports whether o exists and is not being deleted.
func Present[T any, P Pointer[T]](o P) bool { return o != nil && !Deleting(o) }

// Abandoned reports whether o's deletion may leave things behind in outside systems.
func Abandoned(o metav1.Object) bool {
	return Deleting(o) && o.GetAnnotations()[common.OrphanAnnotation] == "true"
}

// Objects widens a slice of one kind.
func Objects[P Object](typed []P) []Object {
	objects := make([]Object, len(typed))
	for i, o := range typed {
		objects[i] = o
	}
	return objects
}
