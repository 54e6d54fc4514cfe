package e2e

import (
	"fmt"
	"maps"
	"strings"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/intstr"
	"sigs.k8s.io/controller-runtime/pkg/client"

	approvalv1 "github.com/windlass-dev/windlass/api/approval/v1"
	deliveryv1 "github.com/windlass-dev/windlass/api/delivery/v1"
)

// stagedFleet is a fleet whose clusters install only while the test plays. Its maps are by Target.
type stagedFleet struct {
	fluxPlayer
	rollout *deliveryv1.Rollout
	// unhealthy is the Target on which version 2.0.0 fails.
	unhealthy string
	installed map[string]string
	// published counts bootstrap charts, which shows a change that was taken back before anybody looked.
	published map[string]int64
}

// until waits for a phase, and for the number of each stage's Targets that have a version, as in "canary 2.0.0".
func (f *stagedFleet) until(playing bool, phase deliveryv1.Phase, want map[string]int) {
	f.Helper()
	f.eventually(func(c *assert.CollectT) {
		var targets deliveryv1.TargetList
		require.NoError(c, kube.List(f.Context(), &targets, client.InNamespace(f.name)))
		counts := map[string]int{}
		for _, target := range targets.Items {
			f.published[target.Name] = target.Status.BootstrapVersion
			for _, release := range target.Status.Releases {
				counts[target.Labels["stage"]+" "+release.Version]++
				if playing {
					require.NoError(c, f.play(target.Name, release))
				}
			}
		}
		assert.Equal(c, want, counts)
		rollout := &deliveryv1.Rollout{}
		require.NoError(c, client.IgnoreNotFound(kube.Get(f.Context(), client.ObjectKey{Namespace: f.name, Name: "shop"}, rollout)))
		f.rollout = rollout
		assert.Equal(c, phase, rollout.Spec.Progress.Phase, rollout.Spec.Progress.Message)
	})
}

func (f *stagedFleet) play(target string, release deliveryv1.TargetRelease) error {
	if f.installed[target] == release.Revision {
		return nil
	}
	ready, reason := metav1.ConditionTrue, "TestSucceeded"
	if target == f.unhealthy && release.Version == "2.0.0" {
		ready, reason = metav1.ConditionFalse, "UpgradeFailed"
	}
	if err := f.pretend(target, release, ready, reason); err != nil {
		return err
	}
	f.installed[target] = release.Revision
	return nil
}

func aRolloutHaltsSurvivesAndRollsBack(player fluxPlayer) {
	f := &stagedFleet{fluxPlayer: player, unhealthy: "early-7", installed: map[string]string{}, published: map[string]int64{}}
	for stage, size := range map[string]int{"canary": 2, "early": 8, "rest": 20} {
		for i := range size {
			target := f.observedTarget(fmt.Sprint(stage, "-", i))
			target.Labels = map[string]string{"stage": stage}
			f.create(target)
		}
	}
	release, profile := f.fleetRelease("shop")
	f.create(release, profile)
	allOld := map[string]int{"canary 1.0.0": 2, "early 1.0.0": 8, "rest 1.0.0": 20}
	f.until(true, "", allOld)
	before := maps.Clone(f.published)

	inStage := func(stage string) metav1.LabelSelector {
		return metav1.LabelSelector{MatchLabels: map[string]string{"stage": stage}}
	}
	f.edit(profile, func() {
		profile.Spec.Rollout = &deliveryv1.RolloutPolicy{Stages: []deliveryv1.Stage{
			{Name: "canary", Selector: inStage("canary")},
			{Name: "early", Selector: inStage("early"), Approval: approvalv1.StrategySimple, MaxUnavailable: new(intstr.FromString("50%"))},
			{Name: "rest"},
		}}
	})
	f.until(true, deliveryv1.PhaseComplete, allOld)

	next := f.fleetVersion("shop", "2.0.0")
	f.edit(release, func() { release.Spec.ComponentVersionRef = next })
	f.until(true, deliveryv1.PhaseAwaitingApproval, map[string]int{"canary 2.0.0": 2, "early 1.0.0": 8, "rest 1.0.0": 20})
	assert.Contains(f, f.rollout.Spec.Progress.Message, "windlass approve rollout--shop--early")
	assert.Len(f, f.rollout.Spec.Progress.Assigned, 2)
	candidate, attempt := f.rollout.Spec.Progress.Candidate, f.rollout.Spec.Progress.Attempt

	// No cluster installs, so the crash finds half of the stage in flight.
	f.succeeds("windlass", "approve", "rollout--shop--early", "-n", f.name)
	f.until(false, deliveryv1.PhaseProgressing, map[string]int{"canary 2.0.0": 2, "early 2.0.0": 4, "early 1.0.0": 4, "rest 1.0.0": 20})
	require.NoError(f, stack.Stop(f.Context(), "worker", true))
	require.NoError(f, stack.Start(f.Context(), "worker"))

	f.until(true, deliveryv1.PhaseRolledBack, allOld)
	require.Len(f, f.rollout.Spec.Rejected, 1)
	assert.Equal(f, candidate, f.rollout.Spec.Rejected[0].Revision)
	assert.Contains(f, f.rollout.Spec.Rejected[0].Reason, f.unhealthy+" in stage early: Flux says UpgradeFailed")
	assert.Equal(f, before[f.unhealthy]+2, f.published[f.unhealthy], "one chart forwards, and one back")
	rolledBack := maps.Clone(f.published)

	// The same Release again, with a new generation so that the test can tell when it has been seen.
	f.edit(release, func() { release.Spec = deliveryv1.ReleaseSpec{ComponentVersionRef: next, FailedJobTTL: new(int32(1))} })
	f.edit(profile, func() { profile.Spec.MaxUnbind = new(int32(11)) })
	f.ready(release)
	f.eventually(func(c *assert.CollectT) {
		require.NoError(c, kube.Get(f.Context(), client.ObjectKeyFromObject(profile), profile))
		assert.Equal(c, profile.Generation, profile.Status.ObservedGeneration)
	})
	f.eventually(func(c *assert.CollectT) {
		run, err := temporal.DescribeWorkflow(f.Context(), "rollout/"+f.name+"/shop", "")
		require.NoError(c, err)
		assert.NotNil(c, run.RawResponse.GetWorkflowExecutionInfo().GetCloseTime())
	})
	f.until(true, deliveryv1.PhaseRolledBack, allOld)
	assert.Equal(f, candidate, release.Status.Revision)
	assert.Equal(f, attempt, f.rollout.Spec.Progress.Attempt)
	assert.Equal(f, rolledBack, f.published)
	for target := range before {
		if strings.HasPrefix(target, "rest-") {
			assert.Equal(f, before[target], f.published[target], "%s was touched", target)
		}
	}
}
