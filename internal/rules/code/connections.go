package code

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/util/validation/field"
	"sigs.k8s.io/yaml"

	codev1 "github.com/windlass-dev/windlass/api/code/v1"
	"github.com/windlass-dev/windlass/api/common"
	"github.com/windlass-dev/windlass/internal/rules/names"
	"github.com/windlass-dev/windlass/internal/rules/object"
)

// The keys of the connections Secret.
const (
	postgresKey    = "postgres-password"
	praefectKey    = "praefect-password"
	serverCAKey    = "postgres-server-ca"
	clientCertKey  = "postgres-client-cert"
	clientKeyKey   = "postgres-client-key"
	redisKey       = "redis-password"
	smtpKey        = "smtp-password"
	incomingKey    = "incoming-email-password"
	serviceDeskKey = "service-desk-password"
	objectsKey     = "objects"
	pagesKey       = "pages"
	registryKey    = "registry"
	backupsKey     = "backups"
	// SaltKey holds random text, so that the Fingerprint is no help in guessing a password.
	SaltKey = "salt"
)

func providerKey(index int) string { return fmt.Sprint("omniauth-", index) }

// SecretField is a field of the spec that stands for a secret.
type SecretField struct {
	Path  *field.Path
	Value common.SecretValue
	// key is where the connections Secret holds it as it is, if it does.
	key string
}

// SecretFields returns the fields that are set, of the features that are on.
func SecretFields(spec *codev1.CodeInstanceSpec) (fields []SecretField) {
	add := func(used bool, path, key string, value common.SecretValue) {
		if used && value != "" {
			fields = append(fields, SecretField{field.NewPath("spec." + path), value, key})
		}
	}
	postgres, redis, mail := spec.Storages.Postgres.External, spec.Storages.Redis.External, spec.Features.Mail
	add(true, "storages.postgres.external.password", postgresKey, postgres.Password)
	add(true, "storages.postgres.external.praefectPassword", praefectKey, postgres.PraefectPassword)
	add(true, "storages.postgres.external.serverCA", serverCAKey, postgres.ServerCA)
	add(true, "storages.postgres.external.clientCert", clientCertKey, postgres.ClientCert)
	add(true, "storages.postgres.external.clientKey", clientKeyKey, postgres.ClientKey)
	add(redis.Auth.Enabled, "storages.redis.external.auth.password", redisKey, redis.Auth.Password)
	add(mail.OutgoingEmail.SMTP.Enabled, "features.mail.outgoingEmail.smtp.password", smtpKey, mail.OutgoingEmail.SMTP.Password)
	add(mail.IncomingEmail.Enabled, "features.mail.incomingEmail.password", incomingKey, mail.IncomingEmail.Password)
	add(mail.ServiceDeskEmail.Enabled, "features.mail.serviceDeskEmail.password", serviceDeskKey, mail.ServiceDeskEmail.Password)
	for i, provider := range spec.AppConfig.OmniAuth.Providers {
		add(spec.AppConfig.OmniAuth.Enabled, fmt.Sprintf("appConfig.omniauth.providers[%d]", i), providerKey(i), provider)
	}
	for _, setting := range s3Settings(spec) {
		add(setting.used, setting.path+".external.accessKey", "", setting.AccessKey)
		add(setting.used, setting.path+".external.secretKey", "", setting.SecretKey)
	}
	return fields
}

// s3Setting is an "external" block of the spec.
type s3Setting struct {
	codev1.S3
	path string
	used bool
}

func s3Settings(spec *codev1.CodeInstanceSpec) []s3Setting {
	settings := []s3Setting{{spec.Storages.S3.External, "storages.s3", true}}
	add := func(own codev1.OwnAccess, path string, used bool) {
		if own.External != nil {
			settings = append(settings, s3Setting{*own.External, path, used})
		}
	}
	add(spec.Backup.S3.OwnAccess, "backup.s3", true)
	add(spec.Features.Pages.S3.OwnAccess, "features.pages.s3", spec.Features.Pages.Enabled)
	add(spec.Features.Registry.S3.OwnAccess, "features.registry.s3", spec.Features.Registry.Enabled)
	return settings
}

// revealed holds the secret behind each field's value.
type revealed map[common.SecretValue]string

// Connections returns the data of the connections Secret, in the formats that GitLab's programs read.
func Connections(spec *codev1.CodeInstanceSpec, reveal func(common.SecretValue) (string, error)) (map[string][]byte, error) {
	data, secrets := map[string][]byte{}, revealed{}
	for _, f := range SecretFields(spec) {
		secret, err := reveal(f.Value)
		if err != nil {
			return nil, err
		}
		var provider struct{ Name string }
		switch secrets[f.Value] = secret; {
		case f.key == "" && strings.ContainsAny(secret, " \t\r\n"):
			return nil, object.Blocked("the secret of %s has white space in it; an S3 key has none", f.Path).Halt()
		case strings.HasPrefix(f.key, "omniauth-") && (yaml.Unmarshal([]byte(secret), &provider) != nil || provider.Name == ""):
			return nil, object.Blocked("the secret of %s must be one provider's YAML, with a name", f.Path).Halt()
		case f.key != "":
			data[f.key] = []byte(secret)
		}
	}
	data[objectsKey] = secrets.fog(spec.Storages.S3.External)
	data[backupsKey] = secrets.s3cmd(access(spec, spec.Backup.S3.OwnAccess))
	if pages := spec.Features.Pages; pages.Enabled {
		data[pagesKey] = secrets.fog(access(spec, pages.S3.OwnAccess))
	}
	if registry := spec.Features.Registry; registry.Enabled {
		data[registryKey] = secrets.distribution(access(spec, registry.S3.OwnAccess), registryBucket(spec))
	}
	return data, nil
}

func registryBucket(spec *codev1.CodeInstanceSpec) codev1.Bucket {
	return cmp.Or(spec.Features.Registry.S3.BucketName, "d8-code-registry")
}

// fog is how Rails and Pages read a connection.
func (r revealed) fog(s3 codev1.S3) []byte {
	service := serviceOf(s3)
	connection := Values{"provider": "AWS", "region": service.region, "aws_access_key_id": r[s3.AccessKey], "aws_secret_access_key": r[s3.SecretKey]}
	if s3.Provider != providerAWS || s3.Endpoint != "" {
		connection["endpoint"], connection["path_style"] = service.url(), true
	}
	// JSON keeps a key that looks like a number or a date a string, in every parser of YAML.
	encoded, _ := json.Marshal(connection)
	return encoded
}

// distribution is how the registry reads one. The chart indents the text and adds it to a YAML file.
func (r revealed) distribution(s3 codev1.S3, bucket codev1.Bucket) []byte {
	service := serviceOf(s3)
	driver := Values{"bucket": bucket, "region": service.region, "accesskey": r[s3.AccessKey], "secretkey": r[s3.SecretKey], "v4auth": true}
	if s3.Provider != providerAWS || s3.Endpoint != "" {
		driver["regionendpoint"], driver["pathstyle"], driver["secure"] = service.url(), true, service.scheme == "https"
	}
	driver.setGiven("encrypt", s3.StorageOptions.ServerSideEncryption != "")
	driver.setGiven("keyid", s3.StorageOptions.ServerSideEncryptionKmsKeyID)
	encoded, _ := yaml.Marshal(Values{"s3": driver})
	return encoded
}

// s3cmd is how the backup tool reads one.
func (r revealed) s3cmd(s3 codev1.S3) []byte {
	service := serviceOf(s3)
	text := fmt.Appendf(nil, "[default]\naccess_key = %s\nsecret_key = %s\nbucket_location = %s\nmultipart_chunk_size_mb = 128\n",
		r[s3.AccessKey], r[s3.SecretKey], service.region)
	if s3.Provider != providerAWS || s3.Endpoint != "" {
		text = fmt.Appendf(text, "host_base = %[1]s\nhost_bucket = %[1]s\nuse_https = %t\n", service.host, service.scheme == "https")
	}
	if options := s3.StorageOptions; options.ServerSideEncryptionKmsKeyID != "" {
		text = fmt.Appendf(text, "kms_key = %s\n", options.ServerSideEncryptionKmsKeyID)
	} else if options.ServerSideEncryption != "" {
		text = append(text, "server_side_encryption = True\n"...)
	}
	return text
}

// Fingerprint changes with the data of the connections Secret. As a label on the pods, it restarts them.
func Fingerprint(data map[string][]byte) string {
	var parts []string
	for _, key := range slices.Sorted(maps.Keys(data)) {
		parts = append(parts, key, string(data[key]))
	}
	return names.Digest(parts...)
}
