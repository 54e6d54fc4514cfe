package tree

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/windlass-dev/windlass/internal/rules/cluster"
)

// service is an enabled service. Its exported fields and methods are what its template sees.
type service struct {
	cluster.Service
	registration
	Name   string
	Config *cluster.Config

	r *renderer
	// group is its folder in the overlay, and path its place in the cluster's file.
	group, path string
	template    string
	known       bool
}

// enabledServices returns the services for which something is rendered.
func (r *renderer) enabledServices() (enabled []*service) {
	add := func(group, block string, services map[string]cluster.Service) {
		for _, name := range sortedKeys(services) {
			s := &service{Service: services[name], Name: name, Config: r.Config, r: r, group: group, path: block + "." + name}
			s.registration, s.known = catalog[name]
			if s.Enabled && s.AdoptionMode != "external" && !s.noOverlay {
				s.fillIn()
				enabled = append(enabled, s)
			}
		}
	}
	add("services", "services", r.Services)
	add("managed-services", "managed_services", r.ManagedServices)
	return enabled
}

func (s *service) fillIn() {
	if s.known {
		s.template = s.Name
	}
	for _, renderer := range []string{s.OverlayFilesRenderer, s.OverrideValuesRenderer} {
		if _, known := catalog[renderer]; known {
			s.template = renderer
		} else if renderer != "" {
			s.r.fail("%s: there is no renderer %q; renderers are named after the built-in services", s.path, renderer)
		}
	}
	s.stem, s.values = cmp.Or(s.KustomizationName, s.stem, s.Name), cmp.Or(s.values, s.Name)
	if s.base == "" {
		s.base = s.Name
		if group, shared := strings.CutPrefix(s.SourceName, "opencenter-"); shared && group != s.Name && !s.known {
			s.base = group + "/" + s.Name
		}
	}
	s.SourceName = cmp.Or(s.SourceName, "opencenter-"+s.Name)
	entry, _ := cluster.Catalog(s.Name)
	used := cmp.Or(s.GatewayNamespace, s.namespace, s.Namespace)
	if s.Namespace != used && s.Namespace != cmp.Or(entry.Namespace, s.Name) {
		s.Note("namespace", "the base repository, or gateway_namespace, puts this service into "+used)
	}
	s.Namespace = used
	if s.EnterpriseRegistry {
		s.Note("enterprise_registry", "add the registry's pull secret with custom_resources")
	}
}

// Note says that a field has no effect, and why.
func (s *service) Note(field, reason string) any {
	s.r.note("%s.%s has no effect: %s", s.path, field, reason)
	return nil
}

// Lacks says what is left out for want of a field.
func (s *service) Lacks(field, consequence string) any {
	s.r.note("%s: without %s, %s", s.path, field, consequence)
	return nil
}

// Other returns another service if the cluster has it, whoever installs it.
func (s *service) Other(name string) *cluster.Service {
	if other, _ := s.Config.Service(name); other.Enabled {
		return &other
	}
	return nil
}

// Host returns the name under which a service is published, if it is.
func (s *service) Host() string {
	if s.unguarded {
		return ""
	}
	return cmp.Or(s.Hostname, s.HTTPRouteFQDN)
}

// Routed reports whether the gateway leads to the service.
func (s *service) Routed() bool { return s.Host() != "" && s.Other("gateway") != nil }

// Issuer is the ClusterIssuer of the cluster's certificates.
func (s *service) Issuer() string {
	return cmp.Or(s.Config.Services["gateway"].DefaultIssuer, "letsencrypt-"+s.Config.Meta.Name)
}

// Published returns the services that have a host name.
func (s *service) Published() []*service {
	return slices.DeleteFunc(s.r.enabledServices(), func(other *service) bool { return other.Host() == "" })
}

// SecretName is the name of the Secret that holds the service's credentials.
func (s *service) SecretName() string { return cmp.Or(s.secretName, "opencenter-"+s.Name+"-secret") }

// Key is the key in that Secret of a field that is nested in the service's block of secrets.
func (*service) Key(path ...string) string {
	return strings.ReplaceAll(strings.Join(path, "-"), "_", "-")
}

// Required returns one of the service's service_secrets, which must be filled in.
func (s *service) Required(key string) cluster.Secret {
	secret := s.Config.Secrets.ServiceSecrets[s.Name][key]
	if secret.Missing() {
		s.r.fail("%s needs secrets.service_secrets.%s.%s", s.path, s.Name, key)
	}
	return secret
}

// Filled returns text that is not the placeholder.
func (s *service) Filled(text string) string { return string(s.First(cluster.Secret(text))) }

// First returns the first credential that is filled in.
func (*service) First(credentials ...cluster.Secret) cluster.Secret {
	return cmp.Or(slices.DeleteFunc(credentials, cluster.Secret.Missing)...)
}

// AWS returns the access key that services share.
func (s *service) AWS() cluster.AWSKey {
	global := s.Config.Secrets.Global
	key := global.AWS.Application
	key.AccessKey, key.SecretAccessKey = s.First(key.AccessKey, global.AWSAccessKey), s.First(key.SecretAccessKey, global.AWSSecretKey)
	return key
}

// OpenStack returns the cloud's settings, which are empty elsewhere.
func (s *service) OpenStack() *cluster.OpenStack {
	return cmp.Or(s.Config.Infrastructure.Cloud.OpenStack, &cluster.OpenStack{})
}

// OctaviaProvider is the driver of OpenStack's load balancers.
func (s *service) OctaviaProvider() string { return octaviaProvider(s.Config) }

// Store returns the storage type. On OpenStack it is Swift unless the file says otherwise.
func (s *service) Store() string {
	if s.StorageType == "" && s.Config.Infrastructure.Provider == cluster.ProviderOpenStack {
		return "swift"
	}
	return s.StorageType
}

// Class returns a storage class, or the cluster's default.
func (s *service) Class(own string) string {
	return cmp.Or(own, s.Config.Infrastructure.Storage.DefaultStorageClass)
}

// INI returns a section of a configuration file from names and values. It is a credential, since some of those are.
func (*service) INI(section string, quoted bool, pairs ...any) cluster.Secret {
	text := "[" + section + "]\n"
	for pair := range slices.Chunk(pairs, 2) {
		value := fmt.Sprint(pair[1])
		if value == "" {
			continue
		}
		if quoted || strings.ContainsAny(value, "\r\n") {
			value = strconv.Quote(value)
		}
		text += fmt.Sprintf("%s = %s\n", pair[0], value)
	}
	return cluster.Secret(text)
}

// Split splits a list that is written with commas.
func (*service) Split(text string) []string {
	return strings.FieldsFunc(strings.ReplaceAll(text, ", ", ","), func(char rune) bool { return char == ',' })
}

// URL adds https:// to a bare host.
func (*service) URL(address string) string {
	if address == "" || strings.Contains(address, "://") {
		return address
	}
	return "https://" + address
}

// Bare takes the scheme off a URL.
func (*service) Bare(address string) string {
	return strings.TrimSuffix(strings.TrimPrefix(strings.TrimPrefix(address, "https://"), "http://"), "/")
}
