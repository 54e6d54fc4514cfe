package api

import (
	"slices"
	"time"

	"go.temporal.io/sdk/workflow"

	"github.com/windlass-dev/windlass/internal/rules/api"
	"github.com/windlass-dev/windlass/internal/rules/object"
	"github.com/windlass-dev/windlass/workflows/internal/step"
)

// Each attempt costs a whole pass, so the Rovers of an identity provider that stays down ask less and less often.
const firstSignInPause, longestSignInPause = 10 * time.Second, time.Minute

// fetchTokens runs beside the writes to Kong, so that a slow identity provider holds up no revocation.
// Another pass then brings the new tokens to Kong.
func (f *roverFlow) fetchTokens(ctx workflow.Context, request object.Request) (err error) {
	f.signIns, err = step.Run(ctx, step.Step{Doing: "getting tokens for upstreams", Long: true}, upstreams.FetchTokens, request)
	f.overtaken = f.overtaken || f.signIns.Renewed
	if f.signIns.Retry {
		f.signInPause = min(max(2*f.signInPause, firstSignInPause), longestSignInPause)
		f.polls = append(f.polls, workflow.Now(ctx).Add(f.signInPause))
	} else if err == nil {
		f.signInPause = 0
	}
	return err
}

// askPartner brings the Rover's twin at another installation in line. News from there takes another pass.
func (f *roverFlow) askPartner(ctx workflow.Context, task api.PartnerTask) error {
	asking := step.Step{Doing: "asking organization " + task.Organization, Long: true, BestEffort: task.BestEffort}
	outcome, err := step.Run(ctx, asking, upstreams.SyncPartner, task)
	f.overtaken, f.polls = f.overtaken || outcome.Renewed, append(f.polls, outcome.Next)
	return err
}

// nextDue returns when a token must be replaced or a partner asked again. The run stays open until then.
func (f *roverFlow) nextDue() time.Time {
	times := slices.DeleteFunc(append([]time.Time{f.signIns.Next}, f.polls...), time.Time.IsZero)
	if len(times) == 0 {
		return time.Time{}
	}
	return slices.MinFunc(times, time.Time.Compare)
}
