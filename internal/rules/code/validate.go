package code

import (
	"fmt"
	"maps"
	"net/netip"
	"regexp"
	"slices"
	"strings"

	"github.com/robfig/cron/v3"
	"k8s.io/apimachinery/pkg/api/resource"
	apivalidation "k8s.io/apimachinery/pkg/api/validation"
	"k8s.io/apimachinery/pkg/util/validation"
	"k8s.io/apimachinery/pkg/util/validation/field"

	codev1 "github.com/windlass-dev/windlass/api/code/v1"
	"github.com/windlass-dev/windlass/internal/rules/names"
	"github.com/windlass-dev/windlass/internal/rules/object"
)

// maxName leaves room for what the chart appends, within a CronJob's 52 characters.
const maxName = 30

// Default writes down the two settings that follow from others, and must not go back when those do.
func Default(instance, previous *codev1.CodeInstance) {
	spec, before := &instance.Spec, or(previous, codev1.CodeInstance{}).Spec
	if spec.Scaling.HighAvailability == nil && (highlyAvailable(spec) || highlyAvailable(&before)) {
		spec.Scaling.HighAvailability = new(true)
	}
	if spec.Edition == "" && (spec.Features.GlobalSearch.Enabled || before.Edition == "ee") {
		spec.Edition = "ee"
	}
}

// checker collects findings by dotted paths below the spec.
type checker struct {
	object.Findings
	spec *codev1.CodeInstanceSpec
}

func specPath(path string) *field.Path { return field.NewPath("spec." + path) }

func (c *checker) refuseIf(wrong bool, path, why string) {
	if wrong {
		c.Refuse(specPath(path), "%s", why)
	}
}

// Validate refuses what the charts cannot do. previous is nil on creation.
func Validate(instance, previous *codev1.CodeInstance) object.Findings {
	c := &checker{spec: &instance.Spec}
	if name := instance.Name; !names.IsSlug(name) || name[0] < 'a' || len(name) > maxName {
		c.Refuse(field.NewPath("metadata", "name"), "must start with a letter, and be at most %d lower-case letters, digits and single dashes", maxName)
	}
	for _, secret := range SecretFields(c.spec) {
		c.Secret(secret.Path, secret.Value)
	}
	c.scaling()
	c.postgres()
	c.redis()
	c.objects()
	c.network()
	c.backup()
	c.application()
	c.mail()
	if previous != nil {
		c.transition(&previous.Spec)
	}
	return c.Findings
}

func (c *checker) transition(before *codev1.CodeInstanceSpec) {
	hasPraefect := func(spec *codev1.CodeInstanceSpec) bool {
		return spec.Storages.Postgres.External.PraefectDatabase != ""
	}
	c.refuseIf(c.spec.GitData != before.GitData, "gitData", "a StatefulSet's volumes cannot change; grow Gitaly's claims with kubectl, and leave this as it was")
	c.refuseIf(hasPraefect(c.spec) != hasPraefect(before), "storages.postgres.external.praefectDatabase",
		"adding or removing Praefect would start on empty volumes; restore a backup into a new instance")
	c.refuseIf(highlyAvailable(before) && !highlyAvailable(c.spec), "scaling.highAvailability", "turning it off would drop Gitaly nodes that may hold the only current copy of a repository")
}

func (c *checker) scaling() {
	available := highlyAvailable(c.spec)
	c.refuseIf(!available && c.spec.Scaling.TargetUserCount >= usersNeedingHA, "scaling.highAvailability", fmt.Sprint("is required from ", usersNeedingHA, " users"))
	c.refuseIf(available && c.spec.Storages.Postgres.External.PraefectDatabase == "", "storages.postgres.external.praefectDatabase", "is required for high availability")
}

func (c *checker) postgres() {
	const at = "storages.postgres.external."
	p := c.spec.Storages.Postgres.External
	c.refuseIf(p.Password == "", at+"password", "is required")
	c.refuseIf(p.PraefectDatabase == "" && (p.PraefectUsername != "" || p.PraefectPassword != ""), at+"praefectDatabase", "is required with Praefect's user or password")
	c.refuseIf(p.PraefectDatabase == p.Database, at+"praefectDatabase", "must be another database than the main one")
	mutual, anyCertificate := p.ServerCA != "" && p.ClientCert != "" && p.ClientKey != "", p.ServerCA != "" || p.ClientCert != "" || p.ClientKey != ""
	c.refuseIf(anyCertificate && !mutual, at+"clientCert", "GitLab's chart takes serverCA, clientCert and clientKey only together; without them, use sslmode require")
	c.refuseIf(p.SSLMode == "verify-full" || p.SSLMode != "" && (p.SSLMode == "verify-ca") != anyCertificate, at+"sslmode",
		"GitLab's chart uses verify-ca with the three certificates, and verifies nothing without them")
}

func (c *checker) redis() {
	const at = "storages.redis.external."
	r := c.spec.Storages.Redis.External
	watched := len(r.Sentinels) > 0
	c.refuseIf(watched == (r.Host != ""), at+"host", "set either host or sentinels")
	c.refuseIf(watched && r.Port != 0, at+"port", "goes with host; each sentinel has its own")
	c.refuseIf(watched != (r.MasterName != ""), at+"masterName", "is required with sentinels, and only with them")
	c.refuseIf(r.Auth.Enabled != (r.Auth.Password != ""), at+"auth", "set both enabled and password, or neither")
}

func (c *checker) objects() {
	spec := c.spec
	placements := map[string]codev1.Placement{
		"storages.postgres": spec.Storages.Postgres.Placement, "storages.redis": spec.Storages.Redis.Placement, "storages.s3": spec.Storages.S3.Placement,
		"backup.s3": spec.Backup.S3.Placement, "features.pages.s3": spec.Features.Pages.S3.Placement, "features.registry.s3": spec.Features.Registry.S3.Placement,
	}
	for _, path := range slices.Sorted(maps.Keys(placements)) {
		c.refuseIf(placements[path].Internal != nil, path+".internal", "Windlass runs no store; describe yours under external")
	}
	for _, s := range s3Settings(spec) {
		at, options := s.path+".external", s.StorageOptions
		if s.Provider == providerAzure || s.AzureAccountName != "" || s.AzureAccessKey != "" {
			c.Refuse(specPath(at+".provider"), "Azure is not supported; use a service with S3's API")
			continue
		}
		c.refuseIf(s.AccessKey == "" || s.SecretKey == "", at, "accessKey and secretKey are required")
		c.refuseIf(s.Provider == providerGeneric && s.Endpoint == "", at+".endpoint", "is required for the provider Generic")
		c.refuseIf(s.Provider == providerAWS && s.Region == "", at+".region", "is required for the provider AWS")
		c.refuseIf((options.ServerSideEncryption == "aws:kms") != (options.ServerSideEncryptionKmsKeyID != ""),
			at+".storageOptions.serverSideEncryptionKmsKeyId", "is required with aws:kms, and only with it")
		c.refuseIf(s.path != "features.registry.s3" && serviceOf(s.S3) != serviceOf(spec.Storages.S3.External), at,
			"must have the endpoint and region of spec.storages.s3.external: GitLab reaches both over one connection")
		c.refuseIf(s.path == "features.pages.s3" && options != codev1.StorageOptions{}, at+".storageOptions", "those of spec.storages.s3.external apply to Pages")
	}
}

func (c *checker) network() {
	network := c.spec.Network
	c.refuseIf(network.UseOwnLoadBalancer, "network.useOwnLoadBalancer",
		"an ingress controller of its own would need rights over the whole cluster; use ingressClass, and gitSsh.service.type LoadBalancer")
	c.refuseIf(network.GitSSH.Service.NodePort != 0 && network.GitSSH.Service.Type != "NodePort", "network.gitSsh.service.nodePort", "goes with the type NodePort")
	c.annotations("network.gitSsh.service", network.GitSSH.Service.Annotations)
	for i, ca := range network.Certificates.CustomCAs {
		c.refuseIf((ca.Secret == "") == (ca.ConfigMap == ""), fmt.Sprintf("network.certificates.customCAs[%d]", i), "set either secret or configMap")
	}
	c.ingress("network.web", network.Web)
	c.ingress("features.pages.ingress", c.spec.Features.Pages.Ingress)
	c.ingress("features.registry.ingress", c.spec.Features.Registry.Ingress)
}

func (c *checker) annotations(path string, annotations map[string]string) {
	c.Errors = append(c.Errors, apivalidation.ValidateAnnotations(annotations, specPath(path+".annotations"))...)
	for _, key := range slices.Sorted(maps.Keys(annotations)) {
		// YAML breaks a line at these and Helm's indent does not, so the text after one would become a field of the object.
		if strings.ContainsAny(annotations[key], "\u0085\u2028\u2029") {
			c.Refuse(specPath(path+".annotations").Key(object.Shorten(key, 80)), "has a Unicode line separator; use a plain line break")
		}
	}
}

func (c *checker) ingress(path string, ingress codev1.Ingress) {
	c.annotations(path, ingress.Annotations)
	host := string(ingress.Hostname)
	_, notAddress := netip.ParseAddr(host)
	c.refuseIf(host != "" && (notAddress == nil || len(validation.IsDNS1123Subdomain(host)) > 0), path+".hostname", "must be a DNS name")
	https := ingress.HTTPS
	custom, managed := https.CustomCertificate.SecretName != "", https.CertManager.ClusterIssuerName != ""
	fits := map[string]bool{"": !custom || !managed, "Global": !custom && !managed, "CustomCertificate": custom && !managed, "CertManager": managed && !custom}
	c.refuseIf(!fits[https.Mode], path+".https", "set the block that the mode names, and no other")
}

func (c *checker) backup() {
	backup := c.spec.Backup
	if backup.Enabled || backup.CronSchedule != "" {
		if _, err := cron.ParseStandard(backup.CronSchedule); err != nil {
			c.Refuse(specPath("backup.cronSchedule"), "must be a schedule such as \"0 2 * * *\": %v", err)
		}
	}
	if size := backup.PersistentVolumeClaim.Size; size != nil {
		const path = "backup.persistentVolumeClaim.size"
		c.refuseIf(size.Cmp(resource.MustParse("1Mi")) < 0, path, "must be at least 1Mi; give it a unit, as in 20Gi")
		if needed := gibibytes(2 * backup.BackupStorageGb); size.Cmp(resource.MustParse(needed)) < 0 {
			c.Warn(specPath(path), "a backup needs about %s, for its files and their archive", needed)
		}
	}
}

var settingName = regexp.MustCompile(`^[A-Za-z0-9_]{1,64}$`)

func (c *checker) application() {
	app, features := c.spec.AppConfig, c.spec.Features
	c.refuseIf(!or(app.SigninEnabled, true), "appConfig.signinEnabled", "GitLab's chart has no such setting; turn password sign-in off in the Admin area")
	c.refuseIf(features.RunnerController.Enabled, "features.runnerController.enabled", "there is no public runner controller; install GitLab's runner chart")
	c.refuseIf(features.GlobalSearch.Enabled && c.spec.Edition == "ce", "edition", "the edition ce cannot use OpenSearch; set ee, or turn features.globalSearch off")
	for i, entry := range or(app.RackAttack.GitLabBasicAuth, codev1.BasicAuthBan{}).IPWhitelist {
		_, notAddress := netip.ParseAddr(entry)
		_, notRange := netip.ParsePrefix(entry)
		c.refuseIf(notAddress != nil && notRange != nil || strings.Contains(entry, "%"),
			fmt.Sprintf("appConfig.rackAttack.gitlabBasicAuth.ipWhitelist[%d]", i), "must be an address or a CIDR range")
	}
	auth := app.OmniAuth
	c.refuseIf(slices.Contains(auth.Providers, ""), "appConfig.omniauth.providers", "has an empty entry")
	for _, choice := range []*codev1.Choice{auth.AllowBypassTwoFactor, auth.AllowSingleSignOn, auth.AutoLinkUser, auth.SyncProfileAttributes, auth.SyncProfileFromProvider} {
		for _, name := range or(choice, codev1.Choice{}).Names {
			c.refuseIf(!settingName.MatchString(name), "appConfig.omniauth", fmt.Sprintf("%q must be letters, digits and underscores", object.Shorten(name, 80)))
		}
	}
}

func (c *checker) mail() {
	mail := c.spec.Features.Mail
	if smtp := mail.OutgoingEmail.SMTP; smtp.Enabled {
		const at = "features.mail.outgoingEmail.smtp"
		signsIn := smtpAuthentication(smtp) != "none"
		c.refuseIf(smtp.Address == "", at+".address", "is required")
		c.refuseIf(signsIn != (smtp.Username != "") || signsIn != (smtp.Password != ""), at, "set both username and password, unless authentication is none")
		c.refuseIf(smtp.TLS && or(smtp.StartTLSAuto, false), at+".starttlsAuto", "excludes tls")
	}
	mailbox := func(at string, box codev1.Mailbox) {
		c.refuseIf(box.Enabled && (box.Host == "" || box.User == "" || box.Password == "" || box.Address == ""), at, "address, host, user and password are required")
		c.refuseIf(box.StartTLS && or(box.SSL, false), at+".startTls", "excludes ssl")
	}
	mailbox("features.mail.incomingEmail", mail.IncomingEmail)
	mailbox("features.mail.serviceDeskEmail", mail.ServiceDeskEmail)
	addressable := func(box codev1.Mailbox) bool { return box.Enabled && strings.Contains(box.Address, "+%{key}@") }
	c.refuseIf(mail.ServiceDeskEmail.Enabled && (!addressable(mail.IncomingEmail) || !addressable(mail.ServiceDeskEmail)),
		"features.mail.serviceDeskEmail", "needs incomingEmail, and +%{key} before the @ of both addresses")
}
