package insight

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"time"

	"go.temporal.io/api/enums/v1"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	adminv1 "github.com/windlass-dev/windlass/api/admin/v1"
	"github.com/windlass-dev/windlass/api/common"
	"github.com/windlass-dev/windlass/internal/rules/api"
	"github.com/windlass-dev/windlass/internal/rules/attempts"
	"github.com/windlass-dev/windlass/internal/rules/object"
)

var awaitedSecret = regexp.MustCompile(`waiting for the key ([-.\w]+) of Secret ([a-z0-9][-.a-z0-9]*) in namespace ([a-z0-9][-a-z0-9]*); create it`)

// findSecret adds the Secret that n waits for. It never reads what a Secret holds.
func (s *survey) findSecret(n *Node) {
	found := awaitedSecret.FindStringSubmatch(n.Message)
	if found == nil || len(n.Causes) > 0 {
		return
	}
	key, ref := found[1], object.Ref{Kind: "Secret", Namespace: found[3], Name: found[2]}
	secret, metadata := about(ref, Missing), &metav1.PartialObjectMetadata{}
	metadata.SetGroupVersionKind(corev1.SchemeGroupVersion.WithKind(ref.Kind))
	addKey := kubectl("patch", ref, "-p", fmt.Sprintf(`{"stringData":{%q:"VALUE"}}`, key))
	if err := s.Kube.Get(s.ctx, client.ObjectKey{Namespace: ref.Namespace, Name: ref.Name}, metadata); err == nil {
		secret.Message = "it lacks the key " + key
		secret.fix(addKey, "Add the key")
	} else {
		secret.Message = "the key " + key + " is needed from it"
		secret.fix(shell("kubectl", "create", "secret", "generic", ref.Name, "-n", ref.Namespace, "--from-file="+key+"=FILE"), "Create the Secret")
		if !apierrors.IsNotFound(err) {
			secret.fix(addKey, "Or, if it exists, add the key")
		}
	}
	n.add(secret)
}

// The anchor keeps an outside system's words, which only ever follow Windlass's own, from suggesting a deletion.
var takenName = regexp.MustCompile(`^([A-Za-z]+) ([-a-z0-9]+)/([-.a-z0-9]+) exists and does not belong to this`)

// findStranger adds the object that has a name which n needs.
func findStranger(n *Node) {
	if found := takenName.FindStringSubmatch(n.Message); found != nil {
		n.add(stranger(object.Ref{Kind: found[1], Namespace: found[2], Name: found[3]}))
	}
}

func stranger(ref object.Ref) *Node {
	n := about(ref, Blocked)
	n.Message = "it has a name that Windlass needs, and is somebody else's"
	n.fix(kubectl("delete", ref), "Delete it, if nobody needs what it holds")
	return n
}

var (
	zoneCalled   = regexp.MustCompile(` in Zone ([-a-z0-9]+)$`)
	brokerCalled = regexp.MustCompile(` the broker of Zone ([-a-z0-9]+)$`)
)

// findCalls adds the calls that keep failing. The object names one; Temporal knows all, and their counts.
func (s *survey) findCalls(n *Node, o object.Object) {
	failure, named := attempts.Parse(n.Message)
	doing, unanswered := strings.CutSuffix(n.Message, ": no answer yet; still trying")
	if !hasWorkflow(o) || n.State != Failing && !named && !unanswered && (n.State != Deleting || len(n.Causes) > 0) {
		return
	}
	known := slices.Clone(n.Causes)
	for _, c := range s.failingCalls(n.Object) {
		call := n.callTitled(c.doing)
		call.Retry = &c.Retry
		if !slices.Contains(known, call) {
			call.Message = c.cause
		}
		if named && c.doing == failure.Doing {
			call.Retry.Attempts, n.Message = max(c.Attempts, failure.Count), ""
		}
	}
	switch {
	case len(n.Causes) > 0:
	case named:
		call := n.callTitled(failure.Doing)
		call.Message, call.Retry = failure.Cause, &Retry{Attempts: failure.Count, AtLeast: true}
		if n.Object.Kind != "Registry" && n.Object.Kind != "CodeInstance" { // These pause for longer.
			call.Retry.WithinSeconds = int(attempts.MaxBackoff.Seconds())
		}
	case unanswered:
		n.callTitled(doing).Message = "no answer yet"
	}
	for _, call := range n.Causes {
		if !slices.Contains(known, call) {
			s.findCalled(call, o)
		}
	}
}

// callTitled returns n's cause of that title, and adds it if need be.
func (n *Node) callTitled(title string) *Node {
	if i := slices.IndexFunc(n.Causes, func(cause *Node) bool { return cause.Title == title }); i >= 0 {
		return n.Causes[i]
	}
	call := n.part(title, Failing, "")
	n.add(call)
	return call
}

// findCalled leads from a failing call to the object that says where it goes.
func (s *survey) findCalled(call *Node, caller object.Object) {
	s.findSecret(call)
	if settings, known := s.settingsOf(call); known && len(call.Causes) == 0 {
		call.subject = settings
		switch cause := s.explain(call.subject); {
		case cause == nil, cause.State == Deleting: // Such a Zone waits for its callers, and not they for it.
		case cause.State == Hidden:
			call.Fixes = cause.Fixes
		default:
			call.add(cause)
		}
	}
	if len(call.Causes)+len(call.Fixes) == 0 {
		call.Fixes = lastResort(call)
	}
	if object.Deleting(caller) && !object.Abandoned(caller) {
		call.fix(kubectl("annotate", refOf(caller), common.OrphanAnnotation+"=true"), "If that system is gone for good, let go, and leave behind what it holds")
	}
}

// settingsOf returns the object that has the address of what is called, unless that is the caller.
func (s *survey) settingsOf(call *Node) (_ object.Ref, known bool) {
	if zone := zoneCalled.FindStringSubmatch(call.Title); zone != nil {
		return inEnvironment(call.subject, "Zone", zone[1]), true
	}
	if zone := brokerCalled.FindStringSubmatch(call.Title); zone != nil {
		return api.EventConfigOf(call.subject.Environment(), zone[1]), true
	}
	if id, asked := strings.CutPrefix(call.Title, "asking organization "); asked {
		partners, _ := list[adminv1.RemoteOrganization](s, call.subject.Environment(), nil)
		if i := slices.IndexFunc(partners, func(partner *adminv1.RemoteOrganization) bool { return partner.Spec.ID == id }); i >= 0 {
			return refOf(partners[i]), true
		}
	}
	return object.Ref{}, false
}

// findFinalizers adds the other programs that hold up a deletion.
func findFinalizers(n *Node, o object.Object) {
	for i, finalizer := range o.GetFinalizers() {
		if domain, _, _ := strings.Cut(finalizer, "/"); strings.HasSuffix("."+domain, groupSuffix) {
			continue
		}
		held := n.part("finalizer "+finalizer, Blocked, "another program has put it there, and must take it off")
		held.fix(kubectl("patch", n.Object, "--type=json", "-p",
			fmt.Sprintf(`[{"op":"test","path":"/metadata/finalizers/%d","value":%q},{"op":"remove","path":"/metadata/finalizers/%[1]d"}]`, i, finalizer)),
			"If that program is gone for good, take it off yourself")
		n.add(held)
	}
}

// usualDelay is how long a change may go unreported before that means anything.
const usualDelay = 10 * time.Second

// findIdleness says which part of Windlass has not acted on a change.
func (s *survey) findIdleness(n *Node, changed time.Time) {
	if n.add(s.restoring()); len(n.Causes) > 0 {
		return
	}
	if n.Since = changed.UTC(); time.Since(changed) < usualDelay {
		return
	}
	idle := n.part("Windlass", Failing, "the operator, Temporal or the worker of this domain is down, or busy")
	switch run, known := s.latestRun(n.subject); {
	case n.subject.Kind == "Revocation":
		idle.Title, idle.Message = "the worker", "none has enforced it, so the application is not blocked"
	case !known:
	case !isOpen(run):
		idle.Title, idle.Message = "the operator", "it has not started the workflow; it is down or busy, or cannot reach Temporal"
	case run.GetPendingWorkflowTask().GetAttempt() > 1:
		idle.Title, idle.Message = "the workflow", "its code keeps failing; the Temporal UI shows how"
	case run.GetPendingWorkflowTask().GetState() == enums.PENDING_WORKFLOW_TASK_STATE_SCHEDULED:
		idle.Title, idle.Message = "the worker", "none has taken the work from the task queue "+run.GetExecutionConfig().GetTaskQueue().GetName()
	default:
		n.detail("Its workflow is running.")
		return
	}
	idle.fix(shell("kubectl", "get", "pods", "-A", "-l", "app.kubernetes.io/name=windlass"), "An administrator checks that Windlass runs")
	n.add(idle)
}

// lastEdit returns when an object's spec was last written, or its deletion asked for.
func lastEdit(o object.Object) time.Time {
	if object.Deleting(o) {
		return o.GetDeletionTimestamp().Time
	}
	latest := o.GetCreationTimestamp().Time
	for _, write := range editsOf(o) {
		if write.Time.After(latest) {
			latest = write.Time.Time
		}
	}
	return latest
}

// editsOf returns the writes that may have changed the spec. A write's time also moves when its program sets
// only a label, so the generation must show that there has been a change.
func editsOf(o object.Object) []metav1.ManagedFieldsEntry {
	if o.GetGeneration() == 1 {
		return nil
	}
	return writesOf(o, "spec")
}

// writesOf returns the latest write of each program that has set a field, or a part of it.
func writesOf(o object.Object, field string) []metav1.ManagedFieldsEntry {
	return slices.DeleteFunc(slices.Clone(o.GetManagedFields()), func(write metav1.ManagedFieldsEntry) bool {
		return write.Time == nil || write.FieldsV1 == nil || !strings.Contains(write.FieldsV1.GetRawString(), `"f:`+field+`"`)
	})
}
