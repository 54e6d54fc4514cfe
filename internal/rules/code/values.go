package code

import (
	"cmp"
	"reflect"
	"strings"

	codev1 "github.com/windlass-dev/windlass/api/code/v1"
	"github.com/windlass-dev/windlass/api/common"
	"github.com/windlass-dev/windlass/internal/rules/object"
)

// The chart versions that these values are written for.
const (
	GitLabChartVersion     = "9.9.1"
	OpenSearchChartVersion = "3.6.0"
)

// Values are a chart's values. They name Secrets, and hold none.
type Values map[string]any

// at returns the table at a dotted path, and makes it if need be.
func (v Values) at(path string) Values {
	for key := range strings.SplitSeq(path, ".") {
		if v[key] == nil {
			v[key] = Values{}
		}
		v = v[key].(Values)
	}
	return v
}

func (v Values) set(path string, value any) {
	if dot := strings.LastIndex(path, "."); dot >= 0 {
		v, path = v.at(path[:dot]), path[dot+1:]
	}
	v[path] = value
}

// setGiven leaves the chart's default in place of a zero value.
func (v Values) setGiven(path string, value any) {
	if !reflect.ValueOf(value).IsZero() {
		v.set(path, value)
	}
}

// Setting is what the values depend on besides the instance.
type Setting struct {
	// Domain is the administrator's, for instances without a host name.
	Domain      string
	Fingerprint string
	Volume      Volume
}

// gitlab builds the values of GitLab's chart.
type gitlab struct {
	Values
	Setting
	instance *codev1.CodeInstance
	spec     *codev1.CodeInstanceSpec
}

// GitLabValues returns the values of GitLab's chart.
func GitLabValues(instance *codev1.CodeInstance, setting Setting) (Values, error) {
	host := Hostname(instance, setting.Domain)
	if host == "" {
		return nil, object.Blocked("set spec.network.web.hostname, or have an administrator give the worker a --code-domain").Halt()
	}
	g := gitlab{Values{}, setting, instance, &instance.Spec}
	g.set("global.edition", cmp.Or(g.spec.Edition, "ce"))
	g.set("global.pod.labels", map[string]string{"windlass.dev/connections": setting.Fingerprint})
	// With these off, the chart needs no right outside its namespace, and grants none.
	for _, bundled := range []string{
		"installCertmanager", "nginx-ingress.enabled", "nginx-ingress-geo.enabled", "prometheus.install", "postgresql.install", "redis.install",
		"gitlab-runner.install", "shared-secrets.enabled", "global.minio.enabled", "global.kas.enabled", "global.ingress.configureCertmanager",
	} {
		g.set(bundled, false)
	}
	g.postgres()
	g.redis()
	g.objects()
	g.gitData()
	g.backup()
	g.size()
	g.network(host)
	g.appConfig()
	g.mail()
	g.pages(host)
	g.registry(host)
	if g.spec.Backup.RestoreFromBackupMode {
		for _, user := range []string{"webservice", "sidekiq", "gitlab-shell", "migrations", "mailroom", "gitlab-exporter"} {
			g.set("gitlab."+user+".enabled", false)
		}
	}
	return g.Values, nil
}

// secret names a key of the connections Secret.
func (g gitlab) secret(key string) Values {
	return Values{"secret": ConnectionsSecret(g.instance.Name), "key": key}
}

// ownerLabel marks the claims that go when an instance's data is deleted.
func ownerLabel(instance *codev1.CodeInstance) map[string]string {
	return map[string]string{common.OwnerLabel: object.RefTo(Kind, instance).Digest()}
}
