package code

import (
	"cmp"
	"encoding/json"
	"os"
	"reflect"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"sigs.k8s.io/yaml"

	codev1 "github.com/windlass-dev/windlass/api/code/v1"
	"github.com/windlass-dev/windlass/api/common"
)

// everything returns the instance that sets every field, with some YAML laid over its spec.
func everything(t *testing.T, change string) *codev1.CodeInstance {
	t.Helper()
	text, err := os.ReadFile("testdata/everything.yaml")
	require.NoError(t, err)
	var instance codev1.CodeInstance
	require.NoError(t, yaml.UnmarshalStrict(text, &instance))
	require.NoError(t, yaml.UnmarshalStrict([]byte(change), &instance.Spec))
	return &instance
}

// nest turns "a.b: c" into "a: {b: c}".
func nest(line string) string {
	path, value, _ := strings.Cut(line, ": ")
	return "{" + strings.ReplaceAll(path, ".", ": {") + ": " + value + strings.Repeat("}", strings.Count(path, ".")+1)
}

func literally(value common.SecretValue) (string, error) { return string(value), nil }

func encode(t *testing.T, value any) string {
	text, err := json.Marshal(value)
	require.NoError(t, err)
	return string(text)
}

func valuesOf(t *testing.T, instance *codev1.CodeInstance) Values {
	values, err := GitLabValues(instance, Setting{Domain: "apps.example.com", Volume: WantedVolume(&instance.Spec)})
	require.NoError(t, err)
	return values
}

func TestValidate(t *testing.T) {
	assert.Empty(t, Validate(everything(t, "{}"), everything(t, "{}")).Errors)
	for change, saying := range map[string]string{
		"scaling.highAvailability: false":                           "is required from 3000 users",
		"scaling: {highAvailability: false, targetUserCount: 100}":  "would drop Gitaly nodes",
		"gitData.storagePerReplicaGb: 200":                          "volumes cannot change",
		"storages.postgres.external.praefectDatabase: ''":           "would start on empty volumes",
		"storages.postgres.external.praefectDatabase: main_db":      "another database",
		"storages.postgres.external.clientKey: ''":                  "only together",
		"storages.postgres.external.sslmode: verify-full":           "uses verify-ca",
		"storages.postgres.external.password: secret/only":          "secret/<name>/<key>",
		"storages.postgres.external.password: rotate":               "spec.storages.postgres.external.password",
		"storages.redis.external.host: redis":                       "either host or sentinels",
		"storages.redis.external.auth.enabled: false":               "both enabled and password",
		"storages.redis.internal: {}":                               "runs no store",
		"storages.s3.external.provider: AzureRM":                    "Azure is not supported",
		"storages.s3.external.endpoint: ''":                         "required for the provider Generic",
		"backup.s3.external.endpoint: elsewhere":                    "over one connection",
		"backup.cronSchedule: 0 25 * * *":                           "must be a schedule",
		"backup.persistentVolumeClaim.size: 20":                     "give it a unit",
		"network.useOwnLoadBalancer: true":                          "rights over the whole cluster",
		"network.gitSsh.service.type: LoadBalancer":                 "goes with the type NodePort",
		"network.web.https.mode: CustomCertificate":                 "the block that the mode names",
		"network.web.hostname: 192.0.2.1":                           "must be a DNS name",
		"network.web.annotations: {'a b': c}":                       "spec.network.web.annotations",
		`network.gitSsh.service.annotations: {a: "b\u2028c"}`:       "line separator",
		"appConfig.signinEnabled: false":                            "Admin area",
		"appConfig.omniauth.allowSingleSignOn: ['<%= 1 %>']":        "letters, digits and underscores",
		"appConfig.rackAttack.gitlabBasicAuth.ipWhitelist: [local]": "address or a CIDR range",
		"edition: ce": "cannot use OpenSearch",
		"features.runnerController.enabled: true":            "runner chart",
		"features.mail.incomingEmail.enabled: false":         "needs incomingEmail",
		"features.mail.outgoingEmail.smtp.starttlsAuto: yes": "excludes tls",
	} {
		findings := Validate(everything(t, nest(change)), everything(t, "{}"))
		assert.ErrorContains(t, findings.Errors.ToAggregate(), saying, change)
		assert.NotContains(t, encode(t, findings), "hush")
	}
}

func TestDefaultsDoNotGoBack(t *testing.T) {
	large := everything(t, "{edition: '', scaling: {highAvailability: null}}")
	Default(large, nil)
	small := everything(t, "{edition: '', scaling: {highAvailability: null, targetUserCount: 100}, features: {globalSearch: {enabled: false}}}")
	fresh := small.DeepCopy()
	Default(fresh, nil)
	assert.Equal(t, small, fresh)
	Default(small, large)
	assert.Equal(t, "ee", small.Spec.Edition)
	assert.Equal(t, new(true), small.Spec.Scaling.HighAvailability)
}

func TestValues(t *testing.T) {
	for _, c := range []struct{ change, path, want string }{
		{"edition: ee", "global.redis.host", `"primary"`},
		{"edition: ee", "global.praefect.virtualStorages", `[{"gitalyReplicas":3,"maxUnavailable":1,"name":"default"}]`},
		{"edition: ee", "gitlab.toolbox.persistence", `{"enabled":true,"size":"60Gi","storageClass":"slow"}`},
		{"edition: ee", "gitlab.webservice.ingress.tls", `{"enabled":true,"secretName":"code-web-tls"}`},
		{"edition: ee", "global.appConfig.omniauth.externalProviders", `"[\"github\", \"google_oauth2\"]"`},
		{"edition: ee", "global.hosts.pages.name", `"git-pages.example.com"`},
		{"network.web.hostname: example.com", "global.hosts.pages.name", `"pages.example.com"`},
		{"network.web.hostname: ''", "global.hosts.gitlab.name", `"code.tools.apps.example.com"`},
		{"scaling.targetUserCount: 1000", "gitlab.webservice.resources.requests", `{"cpu":"4000m","memory":"11000M"}`},
		{"scaling.targetUserCount: 10", "gitlab.sidekiq.minReplicas", `2`},
		{"backup.persistentVolumeClaim.enabled: false", "gitlab.toolbox.backups.cron.resources.requests", `{"ephemeral-storage":"60Gi"}`},
		{"backup.restoreFromBackupMode: true", "gitlab.sidekiq.enabled", `false`},
		{"backup.restoreFromBackupMode: true", "gitlab.toolbox.backups.cron", `null`},
		{"features.registry.maintenance.readOnly: true", "registry.maintenance.uploadpurging.enabled", `false`},
	} {
		dot := strings.LastIndex(c.path, ".")
		assert.JSONEq(t, c.want, encode(t, valuesOf(t, everything(t, nest(c.change))).at(c.path[:dot])[c.path[dot+1:]]), "%s with %s", c.path, c.change)
	}
	_, err := GitLabValues(everything(t, nest("network.web.hostname: ''")), Setting{})
	assert.ErrorContains(t, err, "set spec.network.web.hostname")
}

func TestSecretsAreOnlyInTheConnections(t *testing.T) {
	instance := everything(t, "{}")
	assert.NotContains(t, encode(t, []Values{valuesOf(t, instance), SearchValues(instance)}), "hush")
	data, err := Connections(&instance.Spec, literally)
	require.NoError(t, err)
	assert.JSONEq(t, `{"provider": "AWS", "region": "here-1", "endpoint": "https://s3.example.com:9000", "path_style": true,
		"aws_access_key_id": "hush-id", "aws_secret_access_key": "hush-s3"}`, string(data[objectsKey]))
	assert.Contains(t, string(data[backupsKey]), "secret_key = hush-backup\n")
	assert.YAMLEq(t, "s3: {bucket: b-images, region: eu-west-1, accesskey: hush-images-id, secretkey: hush-images, v4auth: true, encrypt: true}", string(data[registryKey]))

	for change, saying := range map[string]string{
		`backup.s3.external.secretKey: "hush\nhost_base = x"`: "white space",
		"appConfig.omniauth.providers: [hush]":                "one provider's YAML",
	} {
		_, err := Connections(&everything(t, nest(change)).Spec, literally)
		assert.ErrorContains(t, err, saying)
		assert.NotContains(t, err.Error(), "hush")
	}
}

// Each field is changed in turn. That must be refused, or change what the charts get.
func TestNoFieldIsIgnored(t *testing.T) {
	instance := everything(t, "{}")
	effect := func() string {
		data, err := Connections(&instance.Spec, literally)
		return encode(t, []any{valuesOf(t, instance), data, err, Validate(instance, nil).Errors})
	}
	// The workflow reads the first two, and the schema allows the third one value.
	exempt, before := map[string]bool{"DeletionPolicy": true, "GlobalSearch": true, "Placement.Mode": true}, effect()
	otherChoice := map[string]string{"Generic": "AzureRM", "AES256": "aws:kms"}
	var visit func(value reflect.Value, path string)
	visit = func(value reflect.Value, path string) {
		original := reflect.ValueOf(value.Interface())
		switch value.Kind() {
		case reflect.Struct:
			for declared, member := range value.Fields() {
				if !exempt[declared.Name] && !exempt[value.Type().Name()+"."+declared.Name] {
					visit(member, path+"."+declared.Name)
				}
			}
			return
		case reflect.Pointer:
			switch flag, isFlag := value.Interface().(*bool); {
			case isFlag:
				value.Set(reflect.ValueOf(new(!or(flag, false))))
			case value.IsNil():
				value.Set(reflect.New(value.Type().Elem()))
			case value.Type() == reflect.TypeFor[*codev1.Choice]():
				value.SetZero()
			default:
				visit(value.Elem(), path)
				return
			}
		case reflect.String:
			value.SetString(cmp.Or(otherChoice[value.String()], value.String()+"x"))
		case reflect.Bool:
			value.SetBool(!value.Bool())
		case reflect.Int32:
			value.SetInt(value.Int() + 1)
		case reflect.Map:
			value.Set(reflect.ValueOf(map[string]string{"changed": "yes"}))
		default:
			value.SetZero()
		}
		if effect() == before {
			t.Errorf("%s changes nothing", path)
		}
		value.Set(original)
	}
	visit(reflect.ValueOf(&instance.Spec).Elem(), "spec")
}

func TestShortHostsAreInTheInstancesNamespace(t *testing.T) {
	stores := StoresOf(everything(t, nest("storages.s3.external.endpoint: 'http://minio:9000/'")))
	assert.Equal(t, []string{"s1.example.com:26379", "s2.tools.svc:26380"}, stores.Redis)
	assert.Equal(t, "http://minio.tools.svc:9000", stores.S3[0].String())
	assert.Equal(t, "https://s3.eu-west-1.amazonaws.com", stores.S3[1].String())
}
