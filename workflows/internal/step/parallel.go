package step

import "go.temporal.io/sdk/workflow"

// Parallel runs branches side by side, so that none waits for another's retries, and returns the
// first branch's error among those that failed.
func Parallel(ctx workflow.Context, branches ...func(workflow.Context) error) error {
	failures := make([]error, len(branches))
	group := workflow.NewWaitGroup(ctx)
	for i, branch := range branches {
		group.Add(1)
		workflow.Go(ctx, func(ctx workflow.Context) {
			defer group.Done()
			failures[i] = branch(ctx)
		})
	}
	group.Wait(ctx)
	for _, err := range failures {
		if err != nil {
			return err
		}
	}
	return nil
}
