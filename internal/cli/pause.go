package cli

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"strings"
	"time"

	"github.com/spf13/cobra"
	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/wait"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/windlass-dev/windlass/api/common"
	"github.com/windlass-dev/windlass/internal/cmdline"
	"github.com/windlass-dev/windlass/internal/rules/object"
	"github.com/windlass-dev/windlass/internal/scheme"
)

func pauseCommand(to *cluster, pausing bool) *cobra.Command {
	var (
		reason  string
		timeout time.Duration
	)
	command := &cobra.Command{
		Use: "unpause KIND NAME", Short: "Let Windlass write again after a pause", Args: cobra.RangeArgs(1, 2),
		RunE: func(command *cobra.Command, args []string) error {
			kind, name, _ := strings.Cut(strings.Join(args, "/"), "/")
			o, err := pausable(kind)
			if err != nil || name == "" {
				return cmp.Or(err, error(cmdline.UsageError("give a kind and a name, such as: zone main")))
			}
			kube, namespace, err := to.connect()
			if err != nil {
				return err
			}
			o.SetNamespace(namespace)
			o.SetName(name)
			if err := setPause(command.Context(), kube, o, pausing, reason); err != nil {
				return err
			}
			_, err = fmt.Fprintln(command.OutOrStdout(), awaitPause(command.Context(), kube, o, timeout))
			return err
		},
	}
	if pausing {
		command.Use, command.Short = "pause KIND NAME", "Stop all writes for an object, in a Zone or in an Environment, except revocations"
		command.Flags().StringVarP(&reason, "reason", "m", "", "why")
	}
	command.Flags().DurationVar(&timeout, "timeout", 10*time.Second, "time to wait for the object's conditions to follow")
	return command
}

// pausable returns an empty object of a kind that has a workflow, and conditions in which to show a pause.
func pausable(word string) (object.Reconciled, error) {
	singular, _, _ := strings.Cut(strings.ToLower(word), ".")
	for kind := range scheme.Scheme.AllKnownTypes() {
		plural, _ := meta.UnsafeGuessKindToResource(kind)
		if !strings.EqualFold(kind.Kind, singular) && plural.Resource != singular || kind.Kind == "Revocation" || kind.Kind == "Notification" {
			continue
		}
		empty, _ := scheme.Scheme.New(kind) // The scheme has just named the kind.
		if o, hasConditions := empty.(object.Reconciled); hasConditions {
			return o, nil
		}
	}
	return nil, cmdline.UsageError(fmt.Sprintf("%q is no kind that can be paused, such as environment, zone, rover or target", word))
}

func setPause(ctx context.Context, kube client.Client, o object.Reconciled, pausing bool, reason string) error {
	if reason == "" || reason == "false" {
		reason = "true"
	}
	value := []byte("null")
	if pausing {
		value, _ = json.Marshal(reason) // A string always encodes.
	}
	return kube.Patch(ctx, o, client.RawPatch(types.MergePatchType, fmt.Appendf(nil, `{"metadata":{"annotations":{%q:%s}}}`, common.PausedAnnotation, value)))
}

// awaitPause says how the object stands. The annotation counts from the moment that it is stored, so
// conditions that are late are no failure.
func awaitPause(ctx context.Context, kube client.Client, o object.Reconciled, timeout time.Duration) string {
	title, state := strings.ToLower(scheme.Kind(o))+" "+o.GetName(), "is no longer paused"
	if object.Paused(o) {
		state = "is paused"
	}
	var other string
	err := wait.PollUntilContextTimeout(ctx, pollInterval, timeout, true, func(ctx context.Context) (bool, error) {
		if err := kube.Get(ctx, client.ObjectKeyFromObject(o), o); err != nil {
			return true, client.IgnoreNotFound(err)
		}
		ready := meta.FindStatusCondition(o.CommonStatus().Conditions, common.Ready)
		held := ready != nil && ready.Reason == string(common.ReasonPaused)
		if held && !object.SaysPaused(scheme.Kind(o), o, ready) {
			other = "; " + ready.Message
			return true, nil
		}
		return held == object.Paused(o), nil
	})
	if err != nil {
		other = "; its conditions do not say so yet"
	}
	return title + " " + state + other
}
