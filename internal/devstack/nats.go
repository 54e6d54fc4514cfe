package devstack

import (
	"context"
	"strconv"

	natsserver "github.com/nats-io/nats-server/v2/server"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	eventv1 "github.com/windlass-dev/windlass/api/event/v1"
	"github.com/windlass-dev/windlass/internal/rules/api"
)

func (s *Stack) nats() part {
	return part{
		name: "nats", ports: []string{"nats", "nats-monitor"}, probe: s.URL("nats-monitor") + "/healthz", shown: s.NATSURL(),
		command: []string{s.Self, "run", "nats", s.path("data", "nats"), s.port("nats"), s.port("nats-monitor")},
	}
}

// NATSURL is the stack's broker, which asks for no login.
func (s *Stack) NATSURL() string { return "nats://" + s.address("nats") }

// EventConfig returns what switches events on in a zone, with the stack's broker and event service.
func (s *Stack) EventConfig(environment, zone string) *eventv1.EventConfig {
	at := api.EventConfigOf(environment, zone)
	return &eventv1.EventConfig{
		ObjectMeta: metav1.ObjectMeta{Namespace: at.Namespace, Name: at.Name},
		Spec: eventv1.EventConfigSpec{
			Zone:  eventv1.ZoneRef{Name: zone},
			Local: &eventv1.LocalBroker{Admin: eventv1.BrokerAdmin{URL: s.NATSURL()}, PublishEventURL: s.URL("events")},
		},
	}
}

func runNATS(ctx context.Context, dir, port, monitorPort string) (err error) {
	options := &natsserver.Options{ServerName: "windlass-dev", Host: loopback, HTTPHost: loopback, JetStream: true, StoreDir: dir, NoSigs: true}
	if options.Port, err = strconv.Atoi(port); err != nil {
		return err
	}
	if options.HTTPPort, err = strconv.Atoi(monitorPort); err != nil {
		return err
	}
	broker, err := natsserver.NewServer(options)
	if err != nil {
		return err
	}
	broker.ConfigureLogger()
	broker.Start()
	defer context.AfterFunc(ctx, broker.Shutdown)()
	broker.WaitForShutdown()
	return nil
}
