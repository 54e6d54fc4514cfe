package importer

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"net/http"
	"net/url"
	"reflect"
	"slices"
	"strings"

	"github.com/windlass-dev/windlass/internal/convert"
	"github.com/windlass-dev/windlass/internal/rules/api"
)

const (
	maxKongEntities  = 100_000
	maxKongPageBytes = 64 << 20
)

// Kong is a gateway's configuration, in the shape of a decK file. It holds no credentials of consumers.
type Kong struct {
	Services, Routes, Plugins, Consumers, ACLs, Upstreams, Targets []*kongEntity
}

// kongEntity has the fields of all kinds that matter here.
type kongEntity struct {
	// Kong holds what a decK file nests in the entity.
	Kong

	ID, Name, Username, Group, Target, Algorithm, Expression string
	CustomID                                                 string `json:"custom_id"`
	Tags, Paths, Hosts, Methods, SNIs                        []string
	Headers                                                  map[string][]string
	URL, Protocol, Host, Path                                string
	Port                                                     int
	Weight                                                   *int32
	Enabled                                                  *bool
	StripPath                                                *bool `json:"strip_path"`
	Config                                                   json.RawMessage
	PreserveHost                                             *bool   `json:"preserve_host"`
	ClientCertificate                                        kongRef `json:"client_certificate"`
	// ConfigName names one of a decK file's _plugin_configs, and SharedConfig is that one. Config goes on top of it.
	ConfigName   string          `json:"_config"`
	SharedConfig json.RawMessage `json:"-"`

	Service, Route, Consumer, Upstream kongRef
	ConsumerGroup                      kongRef `json:"consumer_group"`
}

func (e *kongEntity) label() string { return cmp.Or(e.Name, e.Username, e.CustomID, e.ID) }

func (e *kongEntity) off() bool { return e.Enabled != nil && !*e.Enabled }

// kongRef names another entity: as text in a decK file, and as an object in the Admin API.
type kongRef struct {
	key string
	to  *kongEntity
}

func (r *kongRef) UnmarshalJSON(data []byte) error {
	if json.Unmarshal(data, &r.key) == nil {
		return nil
	}
	var named struct{ ID, Name, Username string }
	err := json.Unmarshal(data, &named)
	r.key = cmp.Or(named.ID, named.Name, named.Username)
	return err
}

// deckFile is one document of a dump. As in decK, its defaults and shared configurations hold for all documents.
type deckFile struct {
	Kong
	Info struct {
		Defaults struct{ Service, Route, Upstream, Target *kongEntity }
	} `json:"_info"`
	PluginConfigs  map[string]json.RawMessage `json:"_plugin_configs"`
	ConsumerGroups []kongEntity               `json:"consumer_groups"`
}

// ReadKongDump reads decK files, or JSON with the Admin API's lists under their names.
func ReadKongDump(input convert.Input) (*Kong, error) {
	kong, defaults, configs := &Kong{}, map[string]*kongEntity{}, map[string]json.RawMessage{}
	input.Verbatim, input.Recursive = true, true
	for _, m := range input.Read() {
		var part deckFile
		if m.Err == nil && m.Object != nil {
			m.Err = decode(m.Object, &part)
		}
		given := part.Info.Defaults
		if err := cmp.Or(m.Err, share(configs, "_plugin_configs", part.PluginConfigs), share(defaults, "_info.defaults", map[string]*kongEntity{
			"service": given.Service, "route": given.Route, "upstream": given.Upstream, "target": given.Target,
		})); err != nil {
			return nil, errors.New(printable(m.Place + ": " + err.Error()))
		}
		kong.absorb(&part.Kong, func(*kongEntity) {})
		for _, group := range part.ConsumerGroups {
			kong.absorb(&Kong{Plugins: group.Plugins}, func(plugin *kongEntity) { plugin.ConsumerGroup.key = cmp.Or(group.label(), "without a name") })
		}
	}
	for kind, entities := range map[string][]*kongEntity{"service": kong.Services, "route": kong.Routes, "upstream": kong.Upstreams, "target": kong.Targets} {
		for _, e := range entities {
			e.inherit(cmp.Or(defaults[kind], &kongEntity{}))
		}
	}
	for _, plugin := range kong.Plugins {
		if plugin.SharedConfig = configs[plugin.ConfigName]; plugin.ConfigName != "" && plugin.SharedConfig == nil {
			return nil, fmt.Errorf("the plugin %q refers to %q in _plugin_configs, which the source lacks", plugin.Name, plugin.ConfigName)
		}
	}
	return kong, kong.link()
}

// share adds what one document says for all, unless another has said something else.
func share[T any](all map[string]T, field string, given map[string]T) error {
	for _, name := range slices.Sorted(maps.Keys(given)) {
		switch earlier, said := all[name]; {
		case reflect.ValueOf(given[name]).IsZero():
		case said && !reflect.DeepEqual(earlier, given[name]):
			return fmt.Errorf("%s.%s differs from that of an earlier document; make them the same, or import the files one by one", field, name)
		default:
			all[name] = given[name]
		}
	}
	return nil
}

// inherit gives each field that is not set its default.
func (e *kongEntity) inherit(defaults *kongEntity) {
	own, fallback := reflect.ValueOf(e).Elem(), reflect.ValueOf(defaults).Elem()
	for i := range own.NumField() {
		if own.Field(i).IsZero() {
			own.Field(i).Set(fallback.Field(i))
		}
	}
}

// absorb moves in the entities of other, and then those that are nested in them.
func (k *Kong) absorb(other *Kong, place func(*kongEntity)) {
	take := func(into *[]*kongEntity, from []*kongEntity, asParent func(child *kongEntity) *kongRef) {
		for _, e := range slices.DeleteFunc(from, func(e *kongEntity) bool { return e == nil }) {
			place(e)
			*into = append(*into, e)
			if asParent != nil {
				k.absorb(&e.Kong, func(child *kongEntity) { *asParent(child) = kongRef{to: e} })
			}
		}
	}
	take(&k.Services, other.Services, func(child *kongEntity) *kongRef { return &child.Service })
	take(&k.Routes, other.Routes, func(child *kongEntity) *kongRef { return &child.Route })
	take(&k.Consumers, other.Consumers, func(child *kongEntity) *kongRef { return &child.Consumer })
	take(&k.Upstreams, other.Upstreams, func(child *kongEntity) *kongRef { return &child.Upstream })
	take(&k.Plugins, other.Plugins, nil)
	take(&k.ACLs, other.ACLs, nil)
	take(&k.Targets, other.Targets, nil)
}

// link follows the references. One that leads nowhere is an error, as its plugin would otherwise count as global.
func (k *Kong) link() error {
	if len(k.Services)+len(k.Consumers) == 0 {
		return errors.New("the source has no services and no consumers")
	}
	var failure error
	follow := func(kind string, candidates []*kongEntity, pick func(*kongEntity) *kongRef) {
		index := map[string]*kongEntity{}
		for _, e := range candidates {
			index[e.ID], index[e.Name], index[e.Username] = e, e, e
		}
		for _, e := range slices.Concat(k.Routes, k.Plugins, k.ACLs, k.Targets) {
			if ref := pick(e); ref.key != "" {
				if ref.to = index[ref.key]; ref.to == nil {
					failure = fmt.Errorf("%q refers to the %s %q, which the source lacks", e.label(), kind, ref.key)
				}
			}
		}
	}
	follow("service", k.Services, func(e *kongEntity) *kongRef { return &e.Service })
	follow("route", k.Routes, func(e *kongEntity) *kongRef { return &e.Route })
	follow("consumer", k.Consumers, func(e *kongEntity) *kongRef { return &e.Consumer })
	follow("upstream", k.Upstreams, func(e *kongEntity) *kongRef { return &e.Upstream })
	return failure
}

// KongAdmin is an Admin API, which is only read.
type KongAdmin struct {
	URL    string
	Header http.Header
	HTTP   http.Client
}

// Read lists the whole configuration.
func (a KongAdmin) Read(ctx context.Context) (kong *Kong, err error) {
	if _, err := api.ParseEndpoint(a.URL); err != nil {
		return nil, fmt.Errorf("the Admin API's address: %w", err)
	}
	// A redirect would take the header to wherever it leads.
	a.HTTP.CheckRedirect = func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }
	kong = &Kong{}
	// What refers to others comes first, so that an entity which is added meanwhile leaves no reference dangling.
	for _, list := range []struct {
		path string
		into *[]*kongEntity
	}{{"plugins", &kong.Plugins}, {"acls", &kong.ACLs}, {"routes", &kong.Routes}, {"services", &kong.Services}, {"consumers", &kong.Consumers}, {"upstreams", &kong.Upstreams}} {
		if *list.into, err = a.list(ctx, list.path); err != nil {
			return nil, err
		}
	}
	for _, upstream := range kong.Upstreams {
		targets, err := a.list(ctx, "upstreams/"+url.PathEscape(upstream.ID)+"/targets")
		if err != nil {
			return nil, err
		}
		kong.Targets = append(kong.Targets, targets...)
	}
	return kong, kong.link()
}

// list pages by offset. The link in next lacks any prefix under which a proxy serves the Admin API.
func (a KongAdmin) list(ctx context.Context, path string) (all []*kongEntity, _ error) {
	query := url.Values{"size": {"1000"}}
	for {
		page, err := a.page(ctx, strings.TrimRight(a.URL, "/")+"/"+path+"?"+query.Encode())
		if err != nil {
			return nil, fmt.Errorf("listing Kong's %s: %w", path, err)
		}
		switch all = append(all, page.Data...); {
		case len(all) > maxKongEntities:
			return nil, fmt.Errorf("the Kong has more %s than the limit of %d", path, maxKongEntities)
		case page.Offset == "" || len(page.Data) == 0:
			return slices.DeleteFunc(all, func(e *kongEntity) bool { return e == nil }), nil
		}
		query.Set("offset", page.Offset)
	}
}

type kongPage struct {
	Data   []*kongEntity
	Offset string
}

func (a KongAdmin) page(ctx context.Context, address string) (page kongPage, _ error) {
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, address, nil)
	if err != nil {
		return page, err
	}
	if a.Header != nil {
		request.Header = a.Header
	}
	response, err := a.HTTP.Do(request)
	if err != nil {
		return page, err
	}
	defer response.Body.Close()
	if response.StatusCode != http.StatusOK {
		return page, fmt.Errorf("the answer was %d %s; check the Admin API's address and its header", response.StatusCode, http.StatusText(response.StatusCode))
	}
	if err := json.NewDecoder(io.LimitReader(response.Body, maxKongPageBytes)).Decode(&page); err != nil || page.Data == nil {
		return page, errors.New("the answer is no list of Kong's; give the address of the Admin API, not of the proxy")
	}
	return page, nil
}
