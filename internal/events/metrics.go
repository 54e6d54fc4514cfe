package events

import (
	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/promauto"
	"sigs.k8s.io/controller-runtime/pkg/metrics"
)

var (
	published = promauto.With(metrics.Registry).NewCounterVec(prometheus.CounterOpts{
		Name: "windlass_events_published_total", Help: "Events that the broker has stored.",
	}, []string{"environment", "type"})
	refusals = promauto.With(metrics.Registry).NewCounterVec(prometheus.CounterOpts{
		Name: "windlass_event_refusals_total", Help: "Requests that got an error.",
	}, []string{"status"})
	deliveries = promauto.With(metrics.Registry).NewCounterVec(prometheus.CounterOpts{
		Name: "windlass_event_deliveries_total", Help: "Outcomes for a subscription's events: delivered, filtered, expired, failed (to be tried again) or dead.",
	}, []string{"environment", "type", "subscriber", "outcome"})
	openCircuits = promauto.With(metrics.Registry).NewGaugeVec(prometheus.GaugeOpts{
		Name: "windlass_event_circuit_open", Help: "1 while a callback is only probed.",
	}, []string{"environment", "type", "subscriber"})
)

// outcomes are one subscription's counters.
type outcomes struct{ delivered, filtered, expired, failed, dead prometheus.Counter }

func (k subscriptionKey) labels() prometheus.Labels {
	return prometheus.Labels{"environment": k.environment, "type": k.eventType, "subscriber": k.clientID}
}

func outcomesOf(key subscriptionKey) outcomes {
	counter := deliveries.MustCurryWith(key.labels()).WithLabelValues
	return outcomes{counter("delivered"), counter("filtered"), counter("expired"), counter("failed"), counter("dead")}
}

func forgetMetrics(key subscriptionKey) {
	deliveries.DeletePartialMatch(key.labels())
	openCircuits.Delete(key.labels())
}
