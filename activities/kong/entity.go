package kong

import (
	"cmp"
	"encoding/json"
	"slices"
	"strings"
)

// kind is a kind of Kong entity, by its place in the Admin API.
type kind string

const (
	services    kind = "services"
	consumers   kind = "consumers"
	credentials kind = "jwts"
	plugins     kind = "plugins"
	grants      kind = "acls"
	routes      kind = "routes"
	pools       kind = "upstreams"
	targets     kind = "targets"
)

// entity is any Kong entity, with only the fields that Windlass answers for. Two entities are in line if
// these are equal, so Kong's defaults and timestamps cause no writes.
type entity struct {
	kind kind
	// confidential marks an entity that holds a secret, which Kong's complaints might repeat.
	confidential bool
	// after is the id of a plugin without which a grant must not work.
	after string

	ID        string   `json:"id"`
	Name      string   `json:"name,omitempty"`
	Tags      []string `json:"tags,omitempty"`
	Enabled   *bool    `json:"enabled,omitempty"`
	CreatedAt float64  `json:"created_at,omitempty"`

	Service  *foreignKey `json:"service,omitempty"`
	Route    *foreignKey `json:"route,omitempty"`
	Consumer *foreignKey `json:"consumer,omitempty"`

	// Of a service.
	Protocol string `json:"protocol,omitempty"`
	Host     string `json:"host,omitempty"`
	Port     int    `json:"port,omitempty"`
	Path     string `json:"path,omitempty"`
	// Retries is compared only where Windlass sets it.
	Retries *int `json:"retries,omitempty"`

	// Of a route; a plugin has protocols too.
	Protocols    []string            `json:"protocols,omitempty"`
	Hosts        []string            `json:"hosts,omitempty"`
	Paths        []string            `json:"paths,omitempty"`
	Methods      []string            `json:"methods,omitempty"`
	Headers      map[string][]string `json:"headers,omitempty"`
	StripPath    bool                `json:"strip_path,omitempty"`
	PreserveHost bool                `json:"preserve_host,omitempty"`
	// ResponseBuffering is compared only where Windlass sets it.
	ResponseBuffering *bool `json:"response_buffering,omitempty"`

	// Of a consumer, its credential and its grants.
	Username  string `json:"username,omitempty"`
	Key       string `json:"key,omitempty"`
	Algorithm string `json:"algorithm,omitempty"`
	PublicKey string `json:"rsa_public_key,omitempty"`
	Group     string `json:"group,omitempty"`

	// Of a pool, which has an Algorithm too, and its targets.
	Checks *healthChecks `json:"healthchecks,omitempty"`
	Pool   *foreignKey   `json:"upstream,omitempty"`
	Target string        `json:"target,omitempty"`
	Weight int           `json:"weight,omitempty"`

	// Of a plugin. It stays raw until it is known to be one of ours: other plugins use the same keys differently.
	Config json.RawMessage `json:"config,omitempty"`
}

type foreignKey struct {
	ID string `json:"id"`
}

func (k *foreignKey) id() string {
	if k == nil {
		return ""
	}
	return k.ID
}

// matches reports whether what Kong holds is what is wanted.
func (e entity) matches(wanted entity) bool {
	if wanted.Retries == nil {
		e.Retries = nil
	}
	if wanted.ResponseBuffering == nil {
		e.ResponseBuffering = nil
	}
	return e.essence() == wanted.essence()
}

func (e entity) essence() string {
	e.CreatedAt = 0
	e.Tags = slices.Sorted(slices.Values(e.Tags))
	e.PublicKey = strings.TrimSpace(e.PublicKey)
	if e.kind == plugins {
		e.Config = knownSettings(e.Name, e.Config)
	}
	return string(encode(e))
}

// path is where the entity is written and deleted.
func (e entity) path() string {
	switch e.kind {
	case credentials:
		return "/consumers/" + e.Consumer.id() + "/jwt/" + e.ID
	case grants:
		return "/consumers/" + e.Consumer.id() + "/acls/" + e.ID
	case targets:
		return targetsOf(e.Pool.id()) + "/" + e.ID
	default:
		return "/" + string(e.kind) + "/" + e.ID
	}
}

func targetsOf(pool string) string { return "/upstreams/" + pool + "/targets" }

// subject is what an entity stands or falls with.
func (e entity) subject() string {
	if e.kind == services || e.kind == consumers || e.kind == pools {
		return e.ID
	}
	return cmp.Or(e.Service.id(), e.Route.id(), e.Pool.id()) + e.Consumer.id()
}

func encode[T any](value T) json.RawMessage {
	data, err := json.Marshal(value)
	if err != nil {
		panic(err) // Only plain structs of this package come here.
	}
	return data
}
