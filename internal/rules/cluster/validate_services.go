package cluster

import (
	"cmp"
	"maps"
	"slices"
	"strings"
)

// ServiceNames returns the services of both blocks, enabled or not, sorted.
func (c *Config) ServiceNames() []string {
	names := slices.AppendSeq(slices.Collect(maps.Keys(c.Services)), maps.Keys(c.ManagedServices))
	slices.Sort(names)
	return slices.Compact(names)
}

// Lacks returns the services that the named one needs and that are not enabled.
func (c *Config) Lacks(name string) []string {
	return slices.DeleteFunc(c.needs(name), func(need string) bool {
		service, _ := c.Service(need)
		return service.Enabled
	})
}

// NeededBy returns the enabled services that need the named one.
func (c *Config) NeededBy(name string) []string {
	return slices.DeleteFunc(c.ServiceNames(), func(other string) bool {
		service, _ := c.Service(other)
		return !service.Enabled || !slices.Contains(c.needs(other), name)
	})
}

// needs leaves Keycloak out where people sign in elsewhere.
func (c *Config) needs(name string) []string {
	return slices.DeleteFunc(slices.Clone(catalog[name].Needs), func(need string) bool { return need == "keycloak" && !c.Identity.OIDC.Internal() })
}

func checkServices(c *Config, r *Report) {
	for _, name := range c.ServiceNames() {
		service, path := c.Service(name)
		entry, known := catalog[name]
		ownSource := service.Source.Repo != ""
		switch guess := DidYouMean(name, CatalogNames()); {
		case !known && !ownSource && guess != "":
			r.Fail(path, "is not a known service", guess+" A service of your own needs source.repo")
		case !formats["label"].valid(name):
			r.Fail(path, "a service's name must be "+formats["label"].want, "")
		case !known && !ownSource && service.Enabled:
			r.Note(path, "is not a known service, so the base repository must hold applications/base/services/"+name, "")
		case service.Enabled && c.ManagedServices[name].Enabled && c.Services[name].Enabled:
			r.Fail(path, "is also enabled in managed_services", "keep one of the two")
		case c.written(path+".enabled") == nil:
			r.Warn(path, "is not installed, because it does not say enabled: true", "set enabled to true or false")
		}
		if !service.Enabled || service.AdoptionMode == "external" {
			continue
		}
		if service.BaseOnly && service.SingleStage {
			r.Fail(path+".single_stage", "with base_only as well, nothing would be installed", "set one of the two to false")
		}
		if lacking := c.Lacks(name); len(lacking) > 0 {
			r.Warn(path, "needs "+strings.Join(lacking, " and "), "enable what it needs, with adoption_mode: external if you install that yourself")
		}
		if entry.check != nil {
			entry.check(c, r)
		}
	}
	if vsphere := c.Secrets.VSphereCSI; c.usesVSphereCSI() {
		r.require("secrets.vsphere_csi.vcenter_host", Secret(vsphere.VCenterHost), "vSphere CSI")
		r.require("secrets.vsphere_csi.username", Secret(vsphere.Username), "vSphere CSI")
		r.require("secrets.vsphere_csi.password", vsphere.Password, "vSphere CSI")
	}
}

func checkKeycloak(c *Config, r *Report) {
	r.require("secrets.keycloak.admin_password", c.Secrets.Keycloak.AdminPassword, "keycloak")
	if !c.Identity.OIDC.Internal() {
		r.require("secrets.keycloak.client_secret", c.Secrets.Keycloak.ClientSecret, "keycloak with an outside identity provider")
	}
	if keycloak, path := c.Service("keycloak"); keycloak.MinReplicas > keycloak.MaxReplicas {
		r.Fail(path+".min_replicas", "is above max_replicas", "")
	}
}

func checkHeadlamp(c *Config, r *Report) {
	if oidc := c.Identity.OIDC; oidc.Enabled && !oidc.Internal() {
		r.require("secrets.headlamp.oidc_client_secret", c.Secrets.Headlamp.OIDCClientSecret, "headlamp with an outside identity provider")
	}
}

func checkGrafana(c *Config, r *Report) {
	r.require("secrets.grafana.admin_password", c.Secrets.Grafana.AdminPassword, "kube-prometheus-stack")
}

func checkCertManager(c *Config, r *Report) {
	const path = "secrets.cert_manager"
	secrets := c.Secrets.CertManager
	accounts := map[string]bool{}
	for _, name := range slices.Sorted(maps.Keys(secrets.AWS)) {
		if account := secrets.AWS[name]; account.Enabled {
			accounts["route53"] = true
			r.require(Join(path+".aws", name)+".aws_access_key", account.AWSAccessKey, "Route 53")
			r.require(Join(path+".aws", name)+".aws_secret_access_key", account.AWSSecretAccessKey, "Route 53")
		}
	}
	for _, name := range slices.Sorted(maps.Keys(secrets.Cloudflare)) {
		if account := secrets.Cloudflare[name]; account.Enabled {
			accounts["cloudflare"] = true
			r.require(Join(path+".cloudflare", name)+".api_token", account.APIToken, "Cloudflare")
		}
	}
	switch service, _ := c.Service("cert-manager"); {
	case accounts[service.DNSProvider]:
	case service.DNSProvider == "route53":
		r.require(path+".aws_access_key", secrets.AWSAccessKey, "Route 53")
		r.require(path+".aws_secret_access_key", secrets.AWSSecretAccessKey, "Route 53")
	case service.DNSProvider == "cloudflare":
		r.require(path+".cloudflare_api_token", secrets.CloudflareAPIToken, "Cloudflare")
	}
}

func checkLoki(c *Config, r *Report) {
	storageTypes("loki", "s3", "swift")(c, r)
	switch loki, _ := c.Service("loki"); loki.StorageType {
	case "swift":
		r.require("secrets.loki.swift_application_credential_secret", c.Secrets.Loki.SwiftApplicationCredentialSecret, "loki on Swift")
	case "s3":
		r.require("secrets.loki.s3_access_key_id", c.Secrets.Loki.S3AccessKeyID, "loki on S3")
		r.require("secrets.loki.s3_secret_access_key", c.Secrets.Loki.S3SecretAccessKey, "loki on S3")
	}
}

func checkTempo(c *Config, r *Report) {
	storageTypes("tempo", "s3", "swift")(c, r)
	switch tempo, _ := c.Service("tempo"); tempo.StorageType {
	case "swift":
		r.require("secrets.tempo.swift_application_credential_secret", c.Secrets.Tempo.SwiftApplicationCredentialSecret, "tempo on Swift")
	case "s3":
		r.require("secrets.tempo.access_key", c.Secrets.Tempo.AccessKey, "tempo on S3")
		r.require("secrets.tempo.secret_key", c.Secrets.Tempo.SecretKey, "tempo on S3")
	}
}

func checkWeave(c *Config, r *Report) {
	if weave := c.Secrets.WeaveGitOps; weave.PasswordHash.Missing() {
		r.require("secrets.weave_gitops.password", weave.Password, "weave-gitops without password_hash")
	}
}

func checkAlertProxy(c *Config, r *Report) {
	r.require("secrets.alert_proxy.core_device_id", c.Secrets.AlertProxy.CoreDeviceID, "alert-proxy")
	r.require("secrets.alert_proxy.account_service_token", c.Secrets.AlertProxy.AccountServiceToken, "alert-proxy")
	r.require("secrets.alert_proxy.core_account_number", c.Secrets.AlertProxy.CoreAccountNumber, "alert-proxy")
}

func checkMetalLB(c *Config, r *Report) {
	metallb, path := c.Service("metallb")
	for i, pool := range metallb.IPAddressPools {
		for j, addresses := range pool.Addresses {
			from, to, _ := strings.Cut(addresses, "-")
			first, last := address(strings.TrimSpace(from)), address(strings.TrimSpace(to))
			if !prefix(addresses).IsValid() && (!first.IsValid() || last.Less(first)) {
				r.Fail(Index(Index(path+".ip_address_pools", i)+".addresses", j), "must be a range, such as 192.0.2.0/28 or 192.0.2.10-192.0.2.20", "")
			}
		}
	}
}

func storageTypes(name string, allowed ...string) func(*Config, *Report) {
	return func(c *Config, r *Report) {
		if service, path := c.Service(name); !slices.Contains(allowed, cmp.Or(service.StorageType, allowed[0])) {
			r.Fail(path+".storage_type", "must be "+oneOf(allowed), DidYouMean(service.StorageType, allowed))
		}
	}
}

func onOpenStack(name string) func(*Config, *Report) {
	return func(c *Config, r *Report) {
		if _, path := c.Service(name); c.Infrastructure.Provider != ProviderOpenStack {
			r.Fail(path+".enabled", "this service needs the provider openstack", "set it to false")
		}
	}
}
