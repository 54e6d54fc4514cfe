package kong

import (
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
)

// entity is any Kong entity, with only the fields that Windlass answers for. Two entities are in line if
// these are equal, so Kong's defaults and timestamps cause no writes.
type entity struct {
	kind kind

	ID        string   `json:"id"`
	Name      string   `json:"name,omitempty"`
	Tags      []string `json:"tags,omitempty"`
	Enabled   *bool    `json:"enabled,omitempty"`
	CreatedAt int64    `json:"created_at,omitempty"`

	Service  *foreignKey `json:"service,omitempty"`
	Route    *foreignKey `json:"route,omitempty"`
	Consumer *foreignKey `json:"consumer,omitempty"`

	// Of a service.
	Protocol string `json:"protocol,omitempty"`
	Host     string `json:"host,omitempty"`
	Port     int    `json:"port,omitempty"`
	Path     string `json:"path,omitempty"`

	// Of a route; a plugin has protocols too.
	Protocols    []string            `json:"protocols,omitempty"`
	Hosts        []string            `json:"hosts,omitempty"`
	Paths        []string            `json:"paths,omitempty"`
	Methods      []string            `json:"methods,omitempty"`
	Headers      map[string][]string `json:"headers,omitempty"`
	StripPath    bool                `json:"strip_path,omitempty"`
	PreserveHost bool                `json:"preserve_host,omitempty"`

	// Of a consumer, its credential and its grants.
	Username  string `json:"username,omitempty"`
	Key       string `json:"key,omitempty"`
	Algorithm string `json:"algorithm,omitempty"`
	PublicKey string `json:"rsa_public_key,omitempty"`
	Group     string `json:"group,omitempty"`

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
func (e entity) matches(wanted entity) bool { return e.essence() == wanted.essence() }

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
	default:
		return "/" + string(e.kind) + "/" + e.ID
	}
}

func encode[T any](value T) json.RawMessage {
	data, err := json.Marshal(value)
	if err != nil {
		panic(err) // Only plain structs of this package come here.
	}
	return data
}
