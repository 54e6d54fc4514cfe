// Package kongstandin stands in for Kong in the local stack and in tests. It has the part of the Admin API
// that Windlass uses, and a proxy that runs the plugins and balancers that Windlass sets up. All else it refuses with status 501.
package kongstandin

import (
	"encoding/json"
	"errors"
	"io"
	"net/http"
	"os"
	"slices"
	"sync"
	"time"
)

// The paths on the Admin API that a real Kong does not have.
const (
	// DelaysPath takes a PUT of Delays.
	DelaysPath = "/_standin/delays"
	// CallsPath answers a GET with Calls.
	CallsPath = "/_standin/calls"
)

// Delays say how long a change takes to reach the proxy. Kong's workers rebuild their router and
// their table of plugins on separate timers. Consumers and their grants take effect at once.
type Delays struct {
	RoutesMS  int `json:"routesMs"`
	PluginsMS int `json:"pluginsMs"`
}

// Calls counts the calls of the Admin API since the start.
type Calls struct {
	Reads  int `json:"reads"`
	Writes int `json:"writes"`
}

// Kong is the stand-in.
type Kong struct {
	mu      sync.Mutex
	tables  *tables
	journal io.Writer
	delays  Delays
	calls   Calls

	// serving is what the proxy has heard of services, routes and plugins so far.
	serving         *tables
	router, plugins []change
	routes          []route
	routesStale     bool
	upstreams       http.RoundTripper

	now      func() time.Time
	counters map[string]*counter
	peers    map[string]*peer
}

// change is one write, as the journal holds it and as it travels to the proxy.
type change struct {
	Kind string   `json:"kind"`
	ID   string   `json:"id"`
	Row  document `json:"row"`
	due  time.Time
}

// New returns an empty Kong that reaches its upstreams through transport.
func New(transport http.RoundTripper) *Kong {
	return &Kong{
		tables: newTables(), serving: newTables(), journal: io.Discard, upstreams: transport,
		now: time.Now, counters: map[string]*counter{}, peers: map[string]*peer{},
	}
}

// Persist loads what the file at path holds, and appends every later change to it.
func (k *Kong) Persist(path string) error {
	file, err := os.OpenFile(path, os.O_RDWR|os.O_CREATE|os.O_APPEND, 0o600)
	if err != nil {
		return err
	}
	for decoder := json.NewDecoder(file); ; {
		var c change
		whole := decoder.InputOffset()
		switch err := decoder.Decode(&c); {
		case err == nil:
			k.write(kindNamed(c.Kind), c.ID, c.Row)
		case errors.Is(err, io.EOF), errors.Is(err, io.ErrUnexpectedEOF):
			// A kill may have cut the last change short. Nobody was told that it was stored.
			k.journal = file
			return file.Truncate(whole)
		default:
			return err
		}
	}
}

func kindNamed(name string) *entityKind {
	if i := slices.IndexFunc(entityKinds, func(kind *entityKind) bool { return kind.name == name }); i >= 0 {
		return entityKinds[i]
	}
	return nil
}

// write stores a row, or removes it if row is nil, and sends the change on its way to the proxy.
func (k *Kong) write(kind *entityKind, id string, row document) {
	c := change{Kind: kind.name, ID: id, Row: row}
	if err := json.NewEncoder(k.journal).Encode(c); err != nil {
		panic(err) // The HTTP server fails the call, before anything has changed.
	}
	k.tables.set(kind, id, row)
	switch kind {
	case serviceKind, routeKind:
		c.due = time.Now().Add(time.Duration(k.delays.RoutesMS) * time.Millisecond)
		k.router = append(k.router, c)
	case pluginKind:
		c.due = time.Now().Add(time.Duration(k.delays.PluginsMS) * time.Millisecond)
		k.plugins = append(k.plugins, c)
	case targetKind:
		delete(k.peers, id)
	}
}

// propagate lets the proxy hear of the changes that are due.
func (k *Kong) propagate() {
	deliver := func(queue []change) []change {
		for ; len(queue) > 0 && !queue[0].due.After(time.Now()); queue = queue[1:] {
			k.serving.set(kindNamed(queue[0].Kind), queue[0].ID, queue[0].Row)
			k.routesStale = k.routesStale || queue[0].Kind != pluginKind.name
		}
		return queue
	}
	k.router, k.plugins = deliver(k.router), deliver(k.plugins)
}

// reply is an answer of Kong's own.
type reply struct {
	status    int
	body      document
	challenge string
}

func refusal(status int, message string) *reply {
	return &reply{status: status, body: document{"message": message}}
}

func (r *reply) send(w http.ResponseWriter) {
	if r.challenge != "" {
		w.Header().Set("WWW-Authenticate", r.challenge)
	}
	w.Header().Set("Content-Type", "application/json; charset=utf-8")
	w.WriteHeader(r.status)
	if r.body != nil {
		_ = json.NewEncoder(w).Encode(r.body) // The caller has gone.
	}
}
