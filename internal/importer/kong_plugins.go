package importer

import (
	"cmp"
	"encoding/json"
	"maps"
	"slices"

	roverv1 "github.com/windlass-dev/windlass/api/rover/v1"
	"github.com/windlass-dev/windlass/internal/rules/names"
)

// signIns are the plugins whose work a token does in Windlass.
var signIns = []string{"key-auth", "basic-auth", "jwt", "hmac-auth", "oauth2", "ldap-auth"}

// pluginSettings has the fields of those plugins that a Rover can stand for.
type pluginSettings struct {
	Allow, Deny []string

	Second, Minute, Hour, Day, Month, Year float64
	LimitBy                                string `json:"limit_by"`

	Remove, Add, Append, Replace, Rename transformation
	HTTPMethod                           string `json:"http_method"`
}

type transformation struct {
	Headers, Querystring, Body []string
	URI                        string
}

// settings returns a plugin's configuration. If that does not fit, it reports the loss and returns nil.
func (d *draft) settings(subject string, plugin *kongEntity) *pluginSettings {
	settings := &pluginSettings{}
	for _, config := range []json.RawMessage{plugin.SharedConfig, plugin.Config} {
		if len(config) > 0 && json.Unmarshal(config, settings) != nil {
			d.lose(subject, "the configuration of its plugin %s cannot be read", plugin.Name)
			return nil
		}
	}
	return settings
}

// pluginsOn returns, by name, the most specific plugins that a route has for one consumer or, with nil, for all.
func (d *draft) pluginsOn(route, consumer *kongEntity) map[string]*kongEntity {
	running := map[string]*kongEntity{}
	for _, plugin := range slices.Concat(d.plugins[nil], d.plugins[route.Service.to], d.plugins[route]) {
		if plugin.Consumer.to == consumer {
			running[plugin.Name] = plugin
		}
	}
	return running
}

// callers returns the chosen consumers that a route's ACL lets through.
func (d *draft) callers(notes *draft, subject string, plugins map[string]*kongEntity) (callers []*kongEntity) {
	if plugins["acl"] == nil {
		notes.change(subject, "it has no ACL, so no subscription is drafted; in Windlass only subscribers can call it")
		return nil
	}
	acl := notes.settings(subject, plugins["acl"])
	if acl == nil {
		return nil
	}
	for _, consumer := range d.kong.Consumers {
		member := func(group string) bool { return slices.Contains(d.groups[consumer], group) }
		if d.chosen(consumer) && !d.blocked[consumer] && (slices.ContainsFunc(acl.Allow, member) || len(acl.Deny) > 0 && !slices.ContainsFunc(acl.Deny, member)) {
			callers = append(callers, consumer)
		}
	}
	slices.SortStableFunc(callers, func(a, b *kongEntity) int { return cmp.Compare(a.label(), b.label()) })
	return callers
}

// shape gives an exposure what a route's plugins do, and names those that have no counterpart.
func (d *draft) shape(exposure *roverv1.APIExposure, route *kongEntity, callers []*kongEntity) {
	for _, consumer := range append([]*kongEntity{nil}, callers...) {
		subject, plugins := "route "+route.label(), d.pluginsOn(route, consumer)
		if consumer != nil {
			subject += ", consumer " + consumer.label()
		}
		for _, name := range slices.Sorted(maps.Keys(plugins)) {
			switch plugin := plugins[name]; {
			case name == "acl" || slices.Contains(signIns, name):
			case name == "ip-restriction" && consumer != nil && cmp.Or(plugin.Route.to, plugin.Service.to) == nil:
			case name == "rate-limiting":
				d.limit(subject, exposure, plugin)
			case name == "request-transformer" && consumer == nil:
				d.transform(subject, exposure, plugin)
			default:
				d.change(subject, "the plugin %s is dropped", name)
			}
		}
	}
}

func (d *draft) limit(subject string, exposure *roverv1.APIExposure, plugin *kongEntity) {
	settings := d.settings(subject, plugin)
	if settings == nil {
		return
	}
	limits := roverv1.Limits{Second: int32(settings.Second), Minute: int32(settings.Minute), Hour: int32(settings.Hour)}
	if settings.Day+settings.Month+settings.Year > 0 {
		d.change(subject, "its limits per day, month and year are dropped")
	}
	if by := cmp.Or(settings.LimitBy, "consumer"); !slices.Contains([]string{"consumer", "credential", "service"}, by) {
		d.change(subject, "its limit by %s becomes one for each consumer", by)
	}
	if limits == (roverv1.Limits{}) {
		return
	}
	exposure.Traffic = cmp.Or(exposure.Traffic, &roverv1.Traffic{})
	exposure.Traffic.RateLimit = cmp.Or(exposure.Traffic.RateLimit, &roverv1.RateLimit{})
	all := exposure.Traffic.RateLimit
	if settings.LimitBy == "service" && plugin.Consumer.to == nil {
		all.Provider = &roverv1.ProviderRateLimit{Limits: limits}
		return
	}
	all.Consumers = cmp.Or(all.Consumers, &roverv1.ConsumerRateLimits{})
	if consumer := plugin.Consumer.to; consumer != nil {
		override := roverv1.ConsumerOverride{Consumer: names.ClientID(d.Namespace, d.rover("consumer", consumer).Name), Limits: limits}
		all.Consumers.Overrides = append(all.Consumers.Overrides, override)
	} else {
		all.Consumers.Default = &roverv1.ConsumerDefault{Limits: limits}
	}
}

// transform carries only removals: an added header is often the upstream's password, which has no place in a draft.
func (d *draft) transform(subject string, exposure *roverv1.APIExposure, plugin *kongEntity) {
	settings := d.settings(subject, plugin)
	if settings == nil {
		return
	}
	if removed := settings.Remove.Headers; len(removed) > 0 {
		exposure.Transformation = &roverv1.Transformation{Request: roverv1.RequestTransformation{Headers: roverv1.HeaderChanges{Remove: removed}}}
	}
	others := len(settings.HTTPMethod) + len(settings.Remove.Querystring) + len(settings.Remove.Body)
	for _, change := range []transformation{settings.Add, settings.Append, settings.Replace, settings.Rename} {
		others += len(change.Headers) + len(change.Querystring) + len(change.Body) + len(change.URI)
	}
	if others > 0 {
		d.change(subject, "of its request-transformer only the removal of headers is kept; add other headers, and credentials for the upstream, to the draft")
	}
}

// restrictCallers gives the consumers that have become Rovers their addresses, and names the others.
func (d *draft) restrictCallers() {
	for _, consumer := range d.kong.Consumers {
		if !d.chosen(consumer) {
			continue
		}
		if !d.subscribers[consumer] {
			d.change("consumer "+consumer.label(), "left out: no drafted route lets it through")
			continue
		}
		for _, plugin := range d.plugins[nil] {
			if plugin.Name != "ip-restriction" || plugin.Consumer.to != consumer {
				continue
			}
			if settings := d.settings("consumer "+consumer.label(), plugin); settings != nil {
				d.rover("consumer", consumer).Spec.IPRestrictions = &roverv1.IPRestrictions{Allow: settings.Allow, Deny: settings.Deny}
			}
		}
	}
}
