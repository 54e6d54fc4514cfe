package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync/atomic"
	"time"

	"golang.org/x/sync/errgroup"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"

	approvalv1 "github.com/windlass-dev/windlass/api/approval/v1"
	"github.com/windlass-dev/windlass/api/common"
	notificationv1 "github.com/windlass-dev/windlass/api/notification/v1"
	roverv1 "github.com/windlass-dev/windlass/api/rover/v1"
	"github.com/windlass-dev/windlass/internal/devstack"
	"github.com/windlass-dev/windlass/internal/rules/names"
	"github.com/windlass-dev/windlass/internal/rules/object"
	"github.com/windlass-dev/windlass/tests/internal/fixture"
)

const (
	mostEntries, longestPath, longestName = 150, 200, 63
	manySubscribers, manyEdits            = 1000, 1000
	deadRovers, deadMessages              = 100, 300
	// starved is how long a bystander may wait for one object.
	starved = 20 * time.Second

	calmPath, popularPath = "/calm/v1", "/popular/v1"
	pingPurpose           = "ping"
)

// The noisy team strains the limits, and the calm team stands by.
var noisy, calm = names.Join(environment, fixture.GroupName, "noisy"), names.Join(environment, fixture.GroupName, "calm")

func (b *bench) exposing(namespace, name, basePath string) *roverv1.Rover {
	rover := fixture.Rover(namespace, name, zone)
	rover.Spec.Exposures = []roverv1.Exposure{fixture.Exposure(basePath, b.stack.URL("echo"), approvalv1.StrategyAuto)}
	return rover
}

func subscribing(namespace, name, basePath string) *roverv1.Rover {
	rover := fixture.Rover(namespace, name, zone)
	rover.Spec.Subscriptions = []roverv1.Subscription{fixture.Subscription(basePath)}
	return rover
}

func (b *bench) prepareNeighbours(ctx context.Context) error {
	if err := b.prepare(ctx, population{}); err != nil {
		return err
	}
	for _, objects := range [][]object.Reconciled{
		{fixture.Team(environment, "noisy", "ann@example.com"), fixture.Team(environment, "calm", "bob@example.com")},
		{fixture.Specification(calm, calmPath), b.exposing(calm, "provider", calmPath), subscribing(calm, "first", calmPath)},
	} {
		if err := b.provisionAll(ctx, objects); err != nil {
			return err
		}
	}
	return nil
}

// largestRover has the longest name and paths, and subscribes to all that it exposes.
func (b *bench) largestRover(ctx context.Context) error {
	rover := fixture.Rover(noisy, strings.Repeat("a", longestName), zone)
	var specifications []object.Reconciled
	for i := range mostEntries {
		path := fmt.Sprintf("/largest%0*d/v1", longestPath-len("/largest/v1"), i)
		specifications = append(specifications, fixture.Specification(noisy, path))
		rover.Spec.Exposures = append(rover.Spec.Exposures, fixture.Exposure(path, b.stack.URL("echo"), approvalv1.StrategyAuto))
		rover.Spec.Subscriptions = append(rover.Spec.Subscriptions, fixture.Subscription(path))
	}
	if err := b.provisionAll(ctx, specifications); err != nil {
		return err
	}
	return b.strain(ctx, "Largest Rover", b.newRover, func(ctx context.Context) error {
		if err := b.provisionAll(ctx, []object.Reconciled{rover}); err != nil {
			return err
		}
		return b.countGrants(ctx, "--largest", mostEntries)
	})
}

// deadEnds has a team's identity provider and channel take connections and never answer.
func (b *bench) deadEnds(ctx context.Context) error {
	var pings atomic.Int32
	server := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) {
		if _, _ = io.Copy(io.Discard, r.Body); r.URL.Path == "/"+calm {
			pings.Add(1)
			return
		}
		<-r.Context().Done()
	}))
	defer server.Close()
	defer server.CloseClientConnections()
	if err := b.addChannels(ctx, server.URL); err != nil {
		return err
	}
	var specifications, rovers, messages []object.Reconciled
	for i := range deadRovers {
		path := fmt.Sprintf("/dead%d/v1", i)
		rover := b.exposing(noisy, fmt.Sprint("dead", i), path)
		rover.Spec.Exposures[0].API.Security = &roverv1.ExposureSecurity{M2M: &roverv1.ExposureM2M{ExternalIDP: &roverv1.ExternalIDP{
			TokenEndpoint: server.URL + "/token", Client: &roverv1.OAuth2Client{ClientID: "dead", ClientSecret: "unheard"},
		}}}
		specifications, rovers = append(specifications, fixture.Specification(noisy, path)), append(rovers, rover)
	}
	for i := range deadMessages {
		messages = append(messages, ping(noisy, fmt.Sprint("dead", i)))
	}
	if err := b.provisionAll(ctx, specifications); err != nil {
		return err
	}

	roverAndMessage := func(name string) []object.Reconciled { return append(b.newRover(name), ping(calm, name)) }
	if err := b.strain(ctx, "Dead identity provider and channel", roverAndMessage, func(ctx context.Context) error {
		_, err := timeWatch(ctx, b.kube, &roverv1.RoverList{}, deadRovers,
			func() error { return b.createAll(ctx, slices.Concat(rovers, messages)) },
			func(rover *roverv1.Rover) bool { return rover.Namespace == noisy && reports(rover, common.ReasonError) })
		return err
	}); err != nil {
		return err
	}
	if pings.Load() == 0 {
		return errors.New("the bystander's Notifications are Ready, but its channel got none")
	}
	return errors.Join(inParallel(slices.Concat(rovers, messages), func(o object.Reconciled) error { return b.kube.Delete(ctx, o) }), b.quiet(ctx))
}

func (b *bench) addChannels(ctx context.Context, server string) error {
	err := b.kube.Create(ctx, &notificationv1.NotificationTemplate{
		ObjectMeta: metav1.ObjectMeta{Namespace: environment, Name: pingPurpose + "--callback"},
		Spec:       notificationv1.NotificationTemplateSpec{Purpose: pingPurpose, ChannelType: notificationv1.ChannelWebhook, Template: "{}"},
	})
	for _, team := range []string{noisy, calm} {
		err = errors.Join(err, b.kube.Create(ctx, &notificationv1.NotificationChannel{
			ObjectMeta: metav1.ObjectMeta{Namespace: team, Name: "hook"},
			Spec:       notificationv1.NotificationChannelSpec{Webhook: &notificationv1.Webhook{URL: server + "/" + team}},
		}))
	}
	return err
}

func ping(namespace, name string) *notificationv1.Notification {
	return &notificationv1.Notification{
		ObjectMeta: metav1.ObjectMeta{Namespace: namespace, Name: name},
		Spec: notificationv1.NotificationSpec{
			Purpose: pingPurpose, Sender: notificationv1.Sender{Type: "System", Name: "bench"}, Channels: []common.ObjectRef{{Namespace: namespace, Name: "hook"}},
		},
	}
}

// popularAPI gives an API its subscribers, and then edits it so that each edit wakes them all, ahead of other teams' edits.
func (b *bench) popularAPI(ctx context.Context) error {
	provider := b.exposing(noisy, "popular", popularPath)
	if err := b.provisionAll(ctx, []object.Reconciled{fixture.Specification(noisy, popularPath), provider}); err != nil {
		return err
	}
	var subscribers []object.Reconciled
	for i := range manySubscribers {
		subscribers = append(subscribers, subscribing(namespace(i), fmt.Sprint("fan", i), popularPath))
	}
	if err := b.strain(ctx, "1,000 subscribers", b.newRover, func(ctx context.Context) error {
		_, err := timeWatch(ctx, b.kube, &roverv1.RoverList{}, manySubscribers,
			func() error { return b.createAll(ctx, subscribers) },
			func(rover *roverv1.Rover) bool {
				return strings.HasPrefix(rover.Name, "fan") && reports(rover, common.ReasonProvisioned)
			})
		return errors.Join(err, b.countGrants(ctx, "--"+names.API(popularPath), manySubscribers))
	}); err != nil {
		return err
	}
	return b.strain(ctx, "1,000 edits of their API", b.newRover, func(ctx context.Context) error {
		for i := 1; i <= manyEdits; i++ {
			patch := fmt.Appendf(nil, `[{"op":"replace","path":"/spec/exposures/0/api/upstreams/0/url","value":"%[1]s/edit%[2]d"},
				{"op":"add","path":"/spec/exposures/0/api/approval/trustedTeams","value":[{"group":"edit","team":"n%[2]d"}]}]`, b.stack.URL("echo"), i)
			if err := b.kube.Patch(ctx, provider, client.RawPatch(types.JSONPatchType, patch)); err != nil {
				return err
			}
		}
		if err := b.untilReady(ctx, provider); err != nil {
			return err
		}
		services, err := fixture.KongList(ctx, b.stack.KongAdminURL(), "services", environment, zone)
		if !slices.ContainsFunc(services, func(service fixture.KongEntity) bool { return service.Path == fmt.Sprint("/edit", manyEdits) }) {
			return errors.Join(errors.New("the Rover is Ready, but Kong lacks its last edit"), err)
		}
		return b.countGrants(ctx, "--"+names.API(popularPath), manySubscribers)
	})
}

func (b *bench) countGrants(ctx context.Context, inGroup string, wanted int) error {
	grants, err := b.grants(ctx)
	grants = slices.DeleteFunc(grants, func(grant fixture.KongEntity) bool { return !strings.Contains(grant.Group, inGroup) })
	if err == nil && len(grants) != wanted {
		return fmt.Errorf("all is Ready, but Kong holds %d grants of %d", len(grants), wanted)
	}
	return err
}

func (b *bench) untilReady(ctx context.Context, o object.Reconciled) error {
	return until(ctx, 50*time.Millisecond, func() (bool, error) { return devstack.CheckReady(ctx, b.kube, o) == nil, nil })
}

// newRover is a bystander's errand that waits in the slowest lane of any edit.
func (*bench) newRover(name string) []object.Reconciled {
	return []object.Reconciled{subscribing(calm, name, calmPath)}
}

// strain times some work while the calm team runs errands. It fails if one of those starves, or if a history is over a limit.
func (b *bench) strain(ctx context.Context, title string, errand func(name string) []object.Reconciled, work func(context.Context) error) error {
	var took time.Duration
	var waits []time.Duration
	began, loaded := time.Now(), make(chan struct{})
	group, running := errgroup.WithContext(ctx)
	group.Go(func() error {
		defer func() { took = time.Since(began); close(loaded) }()
		return work(running)
	})
	group.Go(func() error {
		for {
			select {
			case <-loaded:
				return nil
			case <-time.After(time.Second):
			}
			patient, cancel := context.WithTimeout(running, starved)
			asked := time.Now()
			err := b.provisionAll(patient, errand(fmt.Sprint("errand", asked.UnixMilli())))
			if cancel(); err != nil {
				return fmt.Errorf("another team's objects must be Ready within %s: %w", starved, err)
			}
			waits = append(waits, time.Since(asked))
		}
	})
	if err := group.Wait(); err != nil {
		return fmt.Errorf("%s: %w", title, err)
	}
	b.report(title, seconds(took))
	if len(waits) > 0 {
		b.report("  Another team waits", spread(waits)...)
	}
	return b.checkFootprint(ctx, began)
}

func (b *bench) checkFootprint(ctx context.Context, since time.Time) error {
	histories, err := fixture.Histories(ctx, b.temporal, fmt.Sprintf(`ExecutionStatus="Running" OR CloseTime>%q`, since.UTC().Format(time.RFC3339Nano)))
	if err == nil && len(histories) == 0 {
		return errors.New("that load has left no run in Temporal")
	}
	var largest fixture.Footprint
	for _, history := range histories {
		err = errors.Join(err, largest.Add(ctx, history))
	}
	b.report("  Largest in Temporal", number(float64(largest.PayloadBytes)/1024, "KiB").as("payload"),
		number(largest.HistoryBytes>>10, "KiB").as("history"), number(largest.Events, "events"), number(len(histories), "runs").as("of"))
	return err
}
