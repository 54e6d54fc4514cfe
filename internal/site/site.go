// Package site is where a step of a cluster's deploy does its work. It hides whether the cluster comes from a file
// on this machine or from a resource, so that both run the same activities.
package site

import (
	"context"
	"crypto/rand"
	"errors"
	"net/http"
	"os"
	"strings"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	clusterv1 "github.com/windlass-dev/windlass/api/cluster/v1"
	"github.com/windlass-dev/windlass/internal/rules/deploy"
	"github.com/windlass-dev/windlass/internal/rules/object"
)

const (
	maxMessage  = 1500
	saveTimeout = 30 * time.Second
)

// Home is where clusters are kept.
type Home interface {
	// Enter reads a cluster, and returns its Site until leave is called.
	Enter(ctx context.Context, cluster object.Ref) (s *Site, leave func(), err error)
}

// Keeper is what a Site needs of its Home while a step runs.
type Keeper interface {
	// Save keeps a Site's Record and kubeconfig.
	Save(ctx context.Context, s *Site) error
	// Permit returns an error unless somebody agrees to the loss of these resources.
	Permit(ctx context.Context, s *Site, losses []string) error
}

// Site is a cluster's Blueprint, and a place to work on it.
type Site struct {
	deploy.Blueprint
	Ref    object.Ref
	Keeper Keeper
	// Root is the folder that OpenTofu and Kind run in, and Checkout the repository's working tree.
	Root, Checkout string
	// Env is the environment of programs.
	Env []string
	// Hold is a locked file, which programs keep locked if this process dies.
	Hold *os.File
	// Log takes each line of output, without secrets.
	Log func(step deploy.Step, line string)
	// Tenant is set if the cluster is a tenant's. Its dialer decides which addresses the cluster may name.
	Tenant *http.Transport
	// BreakLock says that a lock on OpenTofu's state is a dead process's, if it lasts.
	BreakLock bool

	step   deploy.Step
	redact func(string) string
}

// Work does a step if it is still the one that is due, and records how that went. Its error holds no secret.
func Work(ctx context.Context, home Home, cluster object.Ref, step deploy.Step, work func(context.Context, *Site) error) error {
	s, leave, err := home.Enter(ctx, cluster)
	if err != nil {
		return err
	}
	defer leave()
	if s.Due() != step {
		return nil
	}
	s.Ref, s.step, s.redact = cluster, step, s.Redactor()
	if s.Record.ID == "" {
		s.Record.ID = rand.Text()
	}
	progress := deploy.Progress{State: clusterv1.StepStarted, Input: s.Input(step)}
	if err := s.note(ctx, progress); err != nil {
		return err
	}
	err = work(ctx, s)
	switch halt, halted := errors.AsType[*object.HaltError](err); {
	case err == nil:
		progress.State = clusterv1.StepDone
	case ctx.Err() != nil:
		// The next attempt may be under way, and the Record is now its own.
		return ctx.Err()
	case halted:
		err = object.Because(halt.Reason, "%s", s.clean(halt.Message)).Halt()
		progress.State, progress.Message = clusterv1.StepPending, err.Error()
	default:
		err = errors.New(s.clean(err.Error()))
		progress.State, progress.Message = clusterv1.StepFailed, err.Error()
	}
	saving, cancel := context.WithTimeout(context.WithoutCancel(ctx), saveTimeout)
	defer cancel()
	if saveErr := s.note(saving, progress); saveErr != nil {
		return saveErr
	}
	return err
}

// Proceed comes before a plan is carried out. Destroying needs consent even if nothing is lost.
func (s *Site) Proceed(ctx context.Context, plan deploy.Plan) error {
	if len(plan.Losses) > 0 || s.step == deploy.Destroy {
		if err := s.Keeper.Permit(ctx, s, plan.Losses); err != nil {
			return err
		}
	} else if !plan.Changes {
		return nil
	}
	s.Record.Disturb(s.step)
	return s.Keeper.Save(ctx, s)
}

func (s *Site) note(ctx context.Context, progress deploy.Progress) error {
	progress.Since = metav1.NewTime(time.Now().Truncate(time.Second))
	s.Record.Note(s.step, progress)
	return s.Keeper.Save(ctx, s)
}

// clean keeps both ends of a long message: the first says what failed, and the last why.
func (s *Site) clean(message string) string {
	if message = s.redact(message); len(message) > maxMessage {
		message = object.Shorten(message, maxMessage/3) + strings.ToValidUTF8(message[len(message)-2*maxMessage/3:], "")
	}
	return message
}
