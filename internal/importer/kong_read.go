package importer

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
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

// ReadKongDump reads decK files, or JSON with the Admin API's lists under their names.
func ReadKongDump(input convert.Input) (*Kong, error) {
	kong := &Kong{}
	input.Verbatim, input.Recursive = true, true
	for _, m := range input.Read() {
		var part Kong
		if m.Err == nil && m.Object != nil {
			m.Err = decode(m.Object, &part)
		}
		if m.Err != nil {
			return nil, errors.New(printable(m.Place + ": " + m.Err.Error()))
		}
		kong.absorb(&part, func(*kongEntity) {})
	}
	return kong, kong.link()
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
