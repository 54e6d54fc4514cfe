package cli

import (
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/spf13/cobra"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/util/wait"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/windlass-dev/windlass/internal/convert"
)

// deleter is one run of delete.
type deleter struct {
	batch
	ignoreNotFound bool
}

func deleteCommand(to *cluster) *cobra.Command {
	d := deleter{batch: batch{files: newFiles(to)}}
	command := d.onFiles("delete", "Delete the objects that Rover files, OpenAPI documents and manifests name", d.run)
	d.bindWaiting(command, "the objects are gone")
	command.Flags().BoolVar(&d.ignoreNotFound, "ignore-not-found", to.asRoverctl, "an object that does not exist is no error")
	return command
}

func (d *deleter) run(ctx context.Context) error {
	manifests, err := d.begin(ctx)
	if err != nil {
		return err
	}
	// All are deleted before any is awaited, since one can hold another.
	var going []convert.Manifest
	for _, m := range slices.Backward(manifests) {
		if d.stopped() {
			break
		}
		err := d.locate(m.Object)
		if err == nil {
			err = d.plane.Delete(ctx, m.Object)
		}
		if apierrors.IsNotFound(err) && d.ignoreNotFound {
			continue
		}
		if err == nil && d.wait {
			going = append(going, m)
		}
		if err := d.report(m, "deleted", err); err != nil {
			return err
		}
	}
	deadline := time.Now().Add(d.timeout)
	for _, m := range going {
		if err := d.awaitGone(ctx, m.Object, deadline); ctx.Err() != nil {
			return ctx.Err()
		} else if err != nil {
			d.fail(m, err)
		}
	}
	return d.outcome("deleted")
}

func (d *deleter) awaitGone(ctx context.Context, o *unstructured.Unstructured, deadline time.Time) error {
	return wait.PollUntilContextCancel(ctx, d.interval, true, func(ctx context.Context) (bool, error) {
		// One that is not being deleted has been made anew.
		status, err := d.plane.Status(ctx, o)
		if err != nil || !status.Deleting {
			return true, client.IgnoreNotFound(err)
		}
		if time.Now().After(deadline) {
			return false, fmt.Errorf("still there after %s; it goes once nothing uses it and its cleanup is done", d.timeout)
		}
		return false, nil
	})
}
