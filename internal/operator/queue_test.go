package operator

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/windlass-dev/windlass/internal/rules/object"
)

func TestRevocationsGoFirstAndTeamsTakeTurns(t *testing.T) {
	q := newQueue()
	add := func(team, name string, l lane, change *object.Change) {
		q.add(wakeup{ref: object.Ref{Namespace: team, Name: name}, lane: l, change: change})
	}
	for _, name := range []string{"a1", "a2", "a3", "a4", "a1"} {
		add("a", name, normal, &object.Change{})
	}
	add("c", "c1", background, nil)
	add("b", "b1", normal, &object.Change{})
	add("a", "a3", urgent, &object.Change{})
	add("a", "a3", background, nil)

	var order []string
	for len(q.waiting) > 0 {
		next, _ := q.take(background)
		order = append(order, next.ref.Name)
		assert.Equal(t, next.ref.Name != "c1", next.change != nil, "a nudge must not swallow a signal")
	}
	assert.Equal(t, []string{"a3", "a1", "b1", "a2", "a4", "c1"}, order)

	q.close()
	_, open := q.take(background)
	assert.False(t, open)
}
