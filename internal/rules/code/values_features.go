package code

import (
	"cmp"
	"fmt"
	"strings"

	codev1 "github.com/windlass-dev/windlass/api/code/v1"
)

func (g gitlab) appConfig() {
	app, config := g.spec.AppConfig, g.at("global.appConfig")
	config.setGiven("initialDefaults.signupEnabled", app.SignupEnabled)
	config.setGiven("usernameChangingEnabled", app.UsernameChangeEnabled)
	config.setGiven("defaultColorMode", app.DefaultColorMode)
	if ban := app.RackAttack.GitLabBasicAuth; ban != nil {
		values := g.at("gitlab.webservice.rack_attack.git_basic_auth")
		values.set("enabled", true)
		values.setGiven("ip_whitelist", ban.IPWhitelist)
		values.setGiven("maxretry", ban.Maxretry)
		values.setGiven("findtime", ban.Findtime)
		values.setGiven("bantime", ban.Bantime)
	}
	auth := app.OmniAuth
	if !auth.Enabled {
		return
	}
	var providers []Values
	for i := range auth.Providers {
		providers = append(providers, g.secret(providerKey(i)))
	}
	for key, value := range (Values{
		"enabled": true, "providers": providers, "allowBypassTwoFactor": auth.AllowBypassTwoFactor, "allowSingleSignOn": auth.AllowSingleSignOn,
		"autoLinkUser": auth.AutoLinkUser, "autoLinkLdapUser": auth.AutoLinkLDAPUser, "autoLinkSamlUser": auth.AutoLinkSAMLUser,
		"autoSignInWithProvider": auth.AutoSignInWithProvider, "blockAutoCreatedUsers": auth.BlockAutoCreatedUsers,
		"syncProfileAttributes": auth.SyncProfileAttributes, "syncProfileFromProvider": auth.SyncProfileFromProvider,
	}) {
		config.setGiven("omniauth."+key, value)
	}
	if len(auth.ExternalProviders) > 0 {
		// The chart prints this value as Go does, so a list would lose its commas.
		config.set("omniauth.externalProviders", strings.ReplaceAll(fmt.Sprintf("%q", auth.ExternalProviders), " ", ", "))
	}
}

func (g gitlab) mail() {
	mail := g.spec.Features.Mail
	out, smtp := mail.OutgoingEmail, mail.OutgoingEmail.SMTP
	g.setGiven("global.email.display_name", out.DisplayName)
	g.setGiven("global.email.from", out.From)
	g.setGiven("global.email.reply_to", out.ReplyTo)
	g.setGiven("global.email.subject_suffix", out.SubjectSuffix)
	if smtp.Enabled {
		g.set("global.smtp", Values{
			"enabled": true, "address": smtp.Address, "port": port(smtp.Port, smtp.TLS, 465, 587), "authentication": smtpAuthentication(smtp),
			"tls": smtp.TLS, "starttls_auto": or(smtp.StartTLSAuto, !smtp.TLS), "openssl_verify_mode": strings.ToLower(cmp.Or(smtp.OpenSSLVerifyMode, "peer")),
			"user_name": smtp.Username, "password": g.secret(smtpKey),
		})
		g.setGiven("global.smtp.domain", smtp.Domain)
	}
	g.mailbox("incomingEmail", mail.IncomingEmail, incomingKey)
	g.mailbox("serviceDeskEmail", mail.ServiceDeskEmail, serviceDeskKey)
}

func smtpAuthentication(smtp codev1.SMTP) string {
	if smtp.Authentication == "" && smtp.Username == "" {
		return "none"
	}
	return strings.ToLower(cmp.Or(smtp.Authentication, "plain"))
}

func port(given codev1.Port, encrypted bool, withTLS, without codev1.Port) codev1.Port {
	if encrypted {
		return cmp.Or(given, withTLS)
	}
	return cmp.Or(given, without)
}

func (g gitlab) mailbox(name string, box codev1.Mailbox, passwordKey string) {
	if ssl := or(box.SSL, !box.StartTLS); box.Enabled {
		g.set("global.appConfig."+name, Values{
			"enabled": true, "address": box.Address, "host": box.Host, "port": port(box.Port, ssl, 993, 143),
			"ssl": ssl, "startTls": box.StartTLS, "user": box.User, "password": g.secret(passwordKey),
		})
	}
}

func (g gitlab) pages(host string) {
	pages := g.spec.Features.Pages
	if !pages.Enabled {
		return
	}
	g.set("global.pages", Values{"enabled": true, "objectStore": Values{
		"bucket": cmp.Or(pages.S3.BucketPrefix, "d8") + "-code-pages", "connection": g.secret(pagesKey),
	}})
	g.set("global.hosts.pages.name", cmp.Or(string(pages.Ingress.Hostname), sibling(host, "pages")))
	g.set("gitlab.gitlab-pages", Values{"ingress": g.ingress("pages", pages.Ingress), "hpa": Values{"minReplicas": g.fewestReplicas()}})
}

func (g gitlab) registry(host string) {
	registry := g.spec.Features.Registry
	g.set("registry.enabled", registry.Enabled)
	g.set("global.registry.enabled", registry.Enabled)
	if !registry.Enabled {
		return
	}
	g.set("global.registry.bucket", registryBucket(g.spec))
	g.set("global.hosts.registry.name", cmp.Or(string(registry.Ingress.Hostname), sibling(host, "registry")))
	g.set("registry.storage", g.secret(registryKey))
	g.set("registry.ingress", g.ingress("registry", registry.Ingress))
	g.set("registry.hpa.minReplicas", g.fewestReplicas())

	// A restore rewrites the registry's bucket, so nothing may be pushed meanwhile.
	readOnly, purging := registry.Maintenance.ReadOnly || g.spec.Backup.RestoreFromBackupMode, registry.Maintenance.UploadPurging
	g.set("registry.maintenance.readonly.enabled", readOnly)
	g.set("registry.maintenance.uploadpurging", Values{"enabled": or(purging.Enabled, true) && !readOnly, "dryrun": purging.DryRun})
	g.setGiven("registry.maintenance.uploadpurging.age", purging.Age)
	g.setGiven("registry.maintenance.uploadpurging.interval", purging.Interval)
}
