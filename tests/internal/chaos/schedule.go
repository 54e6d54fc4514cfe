package chaos

import (
	"fmt"
	"math/rand/v2"
	"net/http"
	"slices"
	"time"
)

// sort is a way of going wrong.
type sort string

const (
	kill      sort = "kill"
	wipe      sort = "wipe"
	hang      sort = "hang"
	failure   sort = "failure"
	lostReply sort = "lost reply"
)

// The parts that the faults name. The first four have a proxy.
const (
	kong      = "kong"
	keycloak  = "keycloak"
	registry  = "registry"
	apiServer = "apiserver"
	temporal  = "temporal"
	worker    = "worker"
	operator  = "operator"
)

// killPercent of the faults end a process. With many more, Windlass would get nothing done that could be checked.
const killPercent = 12

// spareFaults bounds how long a run goes on for the faults that have found no request.
const spareFaults = 300

// fault is one thing that goes wrong with one part.
type fault struct {
	number int
	part   string
	sort   sort
	// lasts is how long a process stays down, or a request hangs.
	lasts time.Duration
	// requests is how many are hit.
	requests   int
	writesOnly bool
	// status is a failure's answer. Without one, the connection is cut.
	status int
}

func (f fault) String() string {
	text := fmt.Sprintf("fault %d: %s of %s", f.number, f.sort, f.part)
	if f.lasts > 0 {
		text += fmt.Sprintf(" for %s", f.lasts)
	}
	if f.status != 0 {
		text += fmt.Sprintf(" with %d", f.status)
	}
	switch {
	case f.writesOnly:
		text += fmt.Sprintf(", on %d writes", f.requests)
	case f.requests > 0:
		text += fmt.Sprintf(", on %d requests", f.requests)
	}
	return text
}

func (f fault) endsProcess() bool { return f.sort == kill || f.sort == wipe }

// The streams of random numbers that a seed gives.
const (
	faultStream = iota
	moveStream
)

func among[T any](random *rand.Rand, choices ...T) T { return choices[random.IntN(len(choices))] }

func between(random *rand.Rand, least, most time.Duration) time.Duration {
	return (least + time.Duration(random.Int64N(int64(most-least)))).Round(100 * time.Millisecond)
}

// schedule returns a seed's faults. All kills are among the first count.
func schedule(seed uint64, count int, parts []string) []fault {
	random := rand.New(rand.NewPCG(seed, faultStream))
	faults := make([]fault, count+spareFaults)
	for i := range faults {
		faults[i] = networkFault(random)
	}
	victims := kills(random, min(count, max(3, count*killPercent/100)), parts)
	for i, at := range slices.Sorted(slices.Values(random.Perm(count)[:len(victims)])) {
		faults[at] = victims[i]
	}
	for i := range faults {
		faults[i].number = i + 1
	}
	return faults
}

func networkFault(random *rand.Rand) fault {
	f := fault{
		part: among(random, apiServer, apiServer, apiServer, kong, kong, registry, registry, keycloak),
		sort: among(random, hang, failure, lostReply), requests: 1 + random.IntN(3), writesOnly: random.IntN(2) == 0,
	}
	switch f.sort {
	case hang:
		f.lasts, f.requests = between(random, 1200*time.Millisecond, 3*time.Second), min(f.requests, 2)
	case failure:
		f.status = among(random, 0, http.StatusInternalServerError, http.StatusServiceUnavailable)
	default:
		f.writesOnly = true
	}
	return f
}

// kills hits what holds work in progress first, then every part once, and then the former again.
func kills(random *rand.Rand, count int, parts []string) []fault {
	busy := []fault{{part: worker, sort: kill}, {part: temporal, sort: wipe}, {part: operator, sort: kill}}
	deck := slices.Clone(busy)
	for _, i := range random.Perm(len(parts)) {
		deck = append(deck, fault{part: parts[i], sort: kill})
	}
	for len(deck) < count {
		deck = append(deck, busy...)
	}
	deck = deck[:count]
	random.Shuffle(count, func(i, j int) { deck[i], deck[j] = deck[j], deck[i] })
	// Keycloak is slow to start, and the run would wait for it.
	if i := slices.IndexFunc(deck, func(f fault) bool { return f.part == keycloak }); i > count/2 {
		deck[i], deck[count/2] = deck[count/2], deck[i]
	}
	for i := range deck {
		deck[i].lasts = between(random, 100*time.Millisecond, 2*time.Second)
	}
	return deck
}
