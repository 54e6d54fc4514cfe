package rehearsal

import (
	"cmp"
	"context"
	"reflect"
	"strconv"
	"sync"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/equality"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/selection"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/windlass-dev/windlass/internal/rules/object"
	"github.com/windlass-dev/windlass/internal/scheme"
)

type refSet map[object.Ref]bool

// memory stands for the API server: generations, finalizers and the emptying of namespaces. It also
// stands for the operator, as it notes what each object's pass reads and wakes that object when it changes.
type memory struct {
	// Client is nil. Only the methods that the store calls are here, so nothing can reach a real cluster.
	client.Client
	// secrets, if set, is asked once for each Secret that is not here.
	secrets client.Reader

	mu sync.Mutex
	// objects are replaced, and never edited.
	objects map[object.Ref]object.Object
	asked   refSet
	// filed and readers hold, by topic, the objects that are listed under it and those whose passes have read it.
	filed, readers map[string]refSet
	running        object.Ref
	awake          refSet
	version        int
}

func newMemory(secrets client.Reader) *memory {
	return &memory{secrets: secrets, objects: map[object.Ref]object.Object{}, asked: refSet{}, filed: map[string]refSet{}, readers: map[string]refSet{}, awake: refSet{}}
}

func refOf(o object.Object) object.Ref { return object.RefTo(scheme.Kind(o), o) }

func clone(o object.Object) object.Object { return o.DeepCopyObject().(object.Object) }

func topics(o object.Object) []string {
	ref := refOf(o)
	all := []string{ref.String(), ref.Kind, ref.Kind + "@" + ref.Namespace, "@" + ref.Namespace}
	for key, value := range o.GetLabels() {
		all = append(all, labelTopic(ref.Kind, key, value))
	}
	return all
}

func labelTopic(kind, key, value string) string { return kind + "#" + key + "=" + value }

func add(sets map[string]refSet, topic string, ref object.Ref) {
	if sets[topic] == nil {
		sets[topic] = refSet{}
	}
	sets[topic][ref] = true
}

// set stores an object, or removes it if next is nil.
func (m *memory) set(ref object.Ref, next object.Object) {
	for _, version := range []object.Object{m.objects[ref], next} {
		if version == nil {
			continue
		}
		for _, topic := range topics(version) {
			if delete(m.filed[topic], ref); version == next {
				add(m.filed, topic, ref)
			}
			for reader := range m.readers[topic] {
				m.awake[reader] = true
			}
		}
	}
	if m.asked[ref] = true; next != nil {
		m.objects[ref] = next
		return
	}
	delete(m.objects, ref)
	home := object.Ref{Kind: "Namespace", Name: ref.Namespace}
	if namespace := m.objects[home]; namespace != nil && object.Deleting(namespace) && len(m.filed["@"+home.Name]) == 0 {
		m.set(home, nil)
	}
}

// write stores a copy of o as its next version.
func (m *memory) write(o object.Object) {
	ref := refOf(o)
	m.version++
	o.SetResourceVersion(strconv.Itoa(m.version))
	if m.awake[ref] = true; object.Deleting(o) && len(o.GetFinalizers()) == 0 && (ref.Kind != "Namespace" || len(m.filed["@"+ref.Name]) == 0) {
		m.set(ref, nil)
	} else {
		m.set(ref, clone(o))
	}
}

func field(o object.Object, name string) reflect.Value {
	return reflect.ValueOf(o).Elem().FieldByName(name)
}

// succeed gives next what the API server keeps of the version before it, which may be nil.
func succeed(next, previous object.Object) {
	if previous == nil {
		next.SetGeneration(1)
		next.SetUID(types.UID(refOf(next).Digest()))
		next.SetCreationTimestamp(metav1.Now())
		next.SetDeletionTimestamp(nil)
		return
	}
	next.SetGeneration(previous.GetGeneration())
	next.SetUID(previous.GetUID())
	next.SetCreationTimestamp(previous.GetCreationTimestamp())
	next.SetDeletionTimestamp(previous.GetDeletionTimestamp())
	if spec := field(next, "Spec"); spec.IsValid() && !equality.Semantic.DeepEqual(spec.Interface(), field(previous, "Spec").Interface()) {
		next.SetGeneration(previous.GetGeneration() + 1)
	}
}

func notFound(ref object.Ref) error {
	return apierrors.NewNotFound(schema.GroupResource{Resource: ref.Kind}, ref.Name)
}

func (m *memory) Get(ctx context.Context, key client.ObjectKey, into client.Object, _ ...client.GetOption) error {
	m.mu.Lock()
	defer m.mu.Unlock()
	ref := object.Ref{Kind: scheme.Kind(into), Namespace: key.Namespace, Name: key.Name}
	partial, isPartial := into.(*metav1.PartialObjectMetadata)
	if isPartial {
		ref.Kind = partial.Kind
	}
	if ref.Kind == "Secret" && m.secrets != nil && !m.asked[ref] {
		secret := &corev1.Secret{}
		if err := m.secrets.Get(ctx, key, secret); err == nil {
			m.set(ref, secret)
		} else if !apierrors.IsNotFound(err) {
			return err
		}
		m.asked[ref] = true
	}
	add(m.readers, ref.String(), m.running)
	switch found := m.objects[ref]; {
	case found == nil:
		return notFound(ref)
	case isPartial:
		partial.ObjectMeta = meta.AsPartialObjectMetadata(clone(found)).ObjectMeta
	default:
		reflect.ValueOf(into).Elem().Set(reflect.ValueOf(clone(found)).Elem())
	}
	return nil
}

func (m *memory) List(_ context.Context, into client.ObjectList, options ...client.ListOption) error {
	m.mu.Lock()
	defer m.mu.Unlock()
	asked, kind := new(client.ListOptions).ApplyOptions(options), itemKind(into)
	selector, topic := cmp.Or(asked.LabelSelector, labels.Everything()), kind
	if asked.Namespace != "" {
		topic += "@" + asked.Namespace
	}
	if wanted, _ := selector.Requirements(); len(wanted) > 0 && wanted[0].Operator() == selection.Equals {
		topic = labelTopic(kind, wanted[0].Key(), wanted[0].ValuesUnsorted()[0])
	}
	add(m.readers, topic, m.running)
	var items []runtime.Object
	for ref := range m.filed[topic] {
		if o := m.objects[ref]; (asked.Namespace == "" || ref.Namespace == asked.Namespace) && selector.Matches(labels.Set(o.GetLabels())) {
			if asked.UnsafeDisableDeepCopy == nil {
				o = clone(o)
			}
			items = append(items, o)
		}
	}
	return meta.SetList(into, items)
}

// uncopied is the memory for the store, which copies whatever it lists itself.
type uncopied struct{ *memory }

func (u uncopied) List(ctx context.Context, into client.ObjectList, options ...client.ListOption) error {
	return u.memory.List(ctx, into, append(options, client.UnsafeDisableDeepCopy)...)
}

func (m *memory) Create(_ context.Context, o client.Object, _ ...client.CreateOption) error {
	m.mu.Lock()
	defer m.mu.Unlock()
	switch ref := refOf(o); {
	case ref.Kind == "Event" || ref.Kind == "Notification": // Nothing follows from these.
	case m.objects[ref] != nil:
		return apierrors.NewAlreadyExists(schema.GroupResource{Resource: ref.Kind}, ref.Name)
	default:
		succeed(o, nil)
		m.write(o)
	}
	return nil
}

func (m *memory) Update(_ context.Context, o client.Object, _ ...client.UpdateOption) error {
	m.mu.Lock()
	defer m.mu.Unlock()
	previous := m.objects[refOf(o)]
	if previous == nil {
		return notFound(refOf(o))
	}
	succeed(o, previous)
	m.write(o)
	return nil
}

// Patch takes the object for the patch: the store has made the change in both, and one pass runs at a time.
func (m *memory) Patch(ctx context.Context, o client.Object, _ client.Patch, _ ...client.PatchOption) error {
	return m.Update(ctx, o)
}

func (m *memory) Status() client.SubResourceWriter { return statuses{memory: m} }

type statuses struct {
	client.SubResourceWriter
	memory *memory
}

func (s statuses) Patch(ctx context.Context, o client.Object, _ client.Patch, _ ...client.SubResourcePatchOption) error {
	return s.memory.Update(ctx, o)
}

func (m *memory) Delete(_ context.Context, o client.Object, _ ...client.DeleteOption) error {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.delete(refOf(o))
	return nil
}

func (m *memory) delete(ref object.Ref) {
	stored := m.objects[ref]
	if stored == nil || object.Deleting(stored) {
		return
	}
	if ref.Kind == "Namespace" {
		for inside := range m.filed["@"+ref.Name] {
			m.delete(inside)
		}
	}
	leaving := clone(stored)
	leaving.SetDeletionTimestamp(new(metav1.Now()))
	leaving.SetGeneration(stored.GetGeneration() + 1)
	m.write(leaving)
}
