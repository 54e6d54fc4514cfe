// Package importer plans and makes the move into Windlass, from Telekom's Control Plane or from a hand-managed Kong.
//
// It only adds. What exists in Windlass stays as it is, apart from the two things that a Zone is told on the way,
// so an import can be repeated, and picked up wherever it was interrupted.
package importer

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"time"
	"unicode"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/util/wait"
	"sigs.k8s.io/controller-runtime/pkg/client"

	adminv1 "github.com/windlass-dev/windlass/api/admin/v1"
	roverv1 "github.com/windlass-dev/windlass/api/rover/v1"
	"github.com/windlass-dev/windlass/internal/apply"
	"github.com/windlass-dev/windlass/internal/convert"
	"github.com/windlass-dev/windlass/internal/rules/api"
	"github.com/windlass-dev/windlass/internal/rules/names"
	"github.com/windlass-dev/windlass/internal/rules/object"
	"github.com/windlass-dev/windlass/internal/scheme"
	"github.com/windlass-dev/windlass/internal/validate"
)

// Action is what a Step does.
type Action string

// The actions.
const (
	Create Action = "create"
	Update Action = "update"
	Keep   Action = "keep"
)

// Plan is what an import would do. Nothing in it that can be printed or encoded is a secret.
type Plan struct {
	Steps []Step `json:"steps"`
	// Changes say what is dropped from an object, or works differently afterwards.
	Changes []Note `json:"changes,omitempty"`
	// Losses say what is left out, or is unsafe, until somebody mends it.
	Losses []Note `json:"losses,omitempty"`
}

// Step is one write, or an object that needs none.
type Step struct {
	Action    Action `json:"action"`
	Kind      string `json:"kind"`
	Namespace string `json:"namespace,omitempty"`
	Name      string `json:"name"`
	Detail    string `json:"detail,omitempty"`

	// object is the whole object or, for an Update, a merge patch.
	object *unstructured.Unstructured
}

// Object returns what the step writes, which may hold secrets.
func (s Step) Object() *unstructured.Unstructured { return s.object }

// Note is a remark on one thing in the source.
type Note struct {
	About string `json:"about"`
	Text  string `json:"text"`
}

// order puts secrets and decisions before the Rovers, which would otherwise generate the one and ask for the other.
var order = []string{
	"Namespace", "Environment", "Group", "Zone", "ApiCategory", "NotificationTemplate", "Team", "NotificationChannel", "EventConfig",
	"Secret", "Approval", "Decision", "ApiSpecification", "EventSpecification", "Rover",
}

// planner collects a Plan.
type planner struct {
	Plan
	ctx context.Context
	// target is Windlass's cluster. Without one, everything counts as new.
	target client.Reader
	// failure is the first read that failed.
	failure error
}

// printable keeps the source's text from steering a terminal.
func printable(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsPrint(r) {
			return r
		}
		return unicode.ReplacementChar
	}, object.Shorten(text, 2000))
}

func noted(notes []Note, about, text string) []Note {
	if note := (Note{printable(about), printable(text)}); !slices.Contains(notes[max(0, len(notes)-50):], note) {
		return append(notes, note)
	}
	return notes // Each path of a route says the same.
}

func (p *planner) change(about, format string, args ...any) {
	p.Changes = noted(p.Changes, about, fmt.Sprintf(format, args...))
}

func (p *planner) lose(about, format string, args ...any) {
	p.Losses = noted(p.Losses, about, fmt.Sprintf(format, args...))
}

// stored returns an object of Windlass's cluster, or nil.
func stored[T any, P object.Pointer[T]](p *planner, namespace, name string) P {
	if o := P(new(T)); p.get(client.ObjectKey{Namespace: namespace, Name: name}, o) {
		return o
	}
	return nil
}

func (p *planner) get(key client.ObjectKey, into client.Object) bool {
	if p.target == nil || p.failure != nil {
		return false
	}
	err := p.target.Get(p.ctx, key, into)
	if client.IgnoreNotFound(err) != nil {
		p.failure = fmt.Errorf("reading Windlass's cluster: %w", err)
	}
	return err == nil
}

func (p *planner) step(action Action, o *unstructured.Unstructured, detail string) {
	p.Steps = append(p.Steps, Step{action, o.GetKind(), printable(o.GetNamespace()), printable(o.GetName()), printable(detail), o})
}

// add plans to create an object unless it exists.
func (p *planner) add(o *unstructured.Unstructured, detail string) {
	if p.get(client.ObjectKeyFromObject(o), o.DeepCopy()) {
		p.step(Keep, o, "")
	} else {
		p.step(Create, o, detail)
	}
}

// admits reports whether admission would take an object, and otherwise records why not. zones are those of its environment.
func (p *planner) admits(about string, m convert.Manifest, zones ...*adminv1.Zone) bool {
	problems, _ := validate.Manifest(m)
	if len(problems) == 0 && m.Object.GetKind() == "Rover" {
		rover := typed[roverv1.Rover](m.Object)
		if i := slices.IndexFunc(zones, func(zone *adminv1.Zone) bool { return zone.Name == rover.Spec.Zone }); i >= 0 {
			for _, refusal := range api.ValidateRover(rover, zones[i], zones).Errors {
				problems = append(problems, m.Locate(refusal.Field, refusal.Detail))
			}
		}
	}
	if len(problems) > 0 {
		p.lose(about, "%v", problems)
	}
	return len(problems) == 0
}

func (p *planner) finish() (*Plan, error) {
	rank := func(s Step) int {
		if exposures, _, _ := unstructured.NestedSlice(s.object.Object, "spec", "exposures"); s.Kind == "Rover" && len(exposures) == 0 {
			return len(order)
		}
		return slices.Index(order, s.Kind)
	}
	slices.SortStableFunc(p.Steps, func(a, b Step) int {
		return cmp.Or(rank(a)-rank(b), cmp.Compare(a.Namespace, b.Namespace), cmp.Compare(a.Name, b.Name))
	})
	return &p.Plan, p.failure
}

// typed reads an object that has passed its schema.
func typed[T any](o *unstructured.Unstructured) *T {
	result := new(T)
	_ = runtime.DefaultUnstructuredConverter.FromUnstructured(o.Object, result)
	return result
}

func untyped(o object.Object) *unstructured.Unstructured {
	fields, _ := runtime.DefaultUnstructuredConverter.ToUnstructured(o) // Windlass's own types always convert.
	result := &unstructured.Unstructured{Object: fields}
	result.SetGroupVersionKind(scheme.GroupVersionKind(o))
	delete(fields, "status")
	return result
}

// Write takes the steps in order, and tells done of each. It stops at the first that fails, so that no Rover
// is stored without its secret and its suspensions. patience is how long a Team or a Zone may take to make its namespace.
func (p *Plan) Write(ctx context.Context, kube client.Client, patience time.Duration, done func(Step) error) error {
	awaited := map[string]bool{}
	for _, step := range p.Steps {
		if step.Action == Keep {
			continue
		}
		var err error
		if namespace := step.object.GetNamespace(); strings.Contains(namespace, names.Separator) && !awaited[namespace] {
			awaited[namespace], err = true, awaitNamespace(ctx, kube, namespace, patience)
		}
		if err == nil {
			err = step.write(ctx, kube)
		}
		if err != nil {
			return fmt.Errorf("stopped at %s %s/%s: %w; once that is mended, run the same command again", step.Kind, step.Namespace, step.Name, err)
		}
		if err := done(step); err != nil {
			return err
		}
	}
	return nil
}

func (s Step) write(ctx context.Context, kube client.Client) error {
	o := s.object.DeepCopy()
	switch {
	case s.Action == Update:
		patch, err := o.MarshalJSON()
		if err != nil {
			return err
		}
		// Under a manager of its own, the take-over outlasts applying a file that lacks it.
		return kube.Patch(ctx, o, client.RawPatch(client.Merge.Type(), patch), client.FieldOwner("windlass-import"))
	case slices.Contains([]string{"Namespace", "Secret", "Approval", "Decision"}, s.Kind):
		return kube.Create(ctx, o)
	}
	_, err := apply.Put(ctx, kube, o, false)
	return err
}

func awaitNamespace(ctx context.Context, kube client.Reader, name string, patience time.Duration) error {
	err := wait.PollUntilContextTimeout(ctx, 100*time.Millisecond, patience, true, func(ctx context.Context) (bool, error) {
		err := kube.Get(ctx, client.ObjectKey{Name: name}, namespace(name))
		return err == nil, client.IgnoreNotFound(err)
	})
	if wait.Interrupted(err) && ctx.Err() == nil {
		return fmt.Errorf("its namespace has not been made; see why with: kubectl get teams,zones -n %s", names.Environment(name))
	}
	return err
}

func namespace(name string) *unstructured.Unstructured {
	return &unstructured.Unstructured{Object: map[string]any{"apiVersion": "v1", "kind": "Namespace", "metadata": map[string]any{"name": name}}}
}
