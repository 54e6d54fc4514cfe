package worker

import (
	"errors"
	"fmt"

	"github.com/Masterminds/semver/v3"
	"github.com/spf13/pflag"
	"go.temporal.io/sdk/worker"
	"k8s.io/apimachinery/pkg/util/validation"

	"github.com/windlass-dev/windlass/activities/helm"
	"github.com/windlass-dev/windlass/activities/kube"
	"github.com/windlass-dev/windlass/activities/stores"
	rules "github.com/windlass-dev/windlass/internal/rules/code"
	"github.com/windlass-dev/windlass/workflows/code"
)

var codeDomain = domain{workflows: code.Register, activities: func(r worker.ActivityRegistry, d dependencies) {
	r.RegisterActivity(&kube.Code{Store: d.store})
	r.RegisterActivity(&stores.Activities{Store: d.store, Transport: d.tenants})
	r.RegisterActivity(&helm.Instances{Store: d.store, Cluster: d.cluster, Settings: *d.code})
}}

func codeFlags(flags *pflag.FlagSet) *helm.InstanceSettings {
	settings := &helm.InstanceSettings{}
	chart := func(source *helm.Source, name, location, version string) {
		source.Name = name
		flags.StringVar(&source.Location, name+"-chart", location, "Helm repository, oci:// reference or path of the chart "+name)
		flags.StringVar(&source.Version, name+"-chart-version", version, "exact version of that chart")
	}
	chart(&settings.GitLab, "gitlab", "https://charts.gitlab.io", rules.GitLabChartVersion)
	chart(&settings.OpenSearch, "opensearch", "https://opensearch-project.github.io/helm-charts", rules.OpenSearchChartVersion)
	flags.StringVar(&settings.Domain, "code-domain", "", "a CodeInstance without a host name gets <name>.<namespace>.<this>")
	return settings
}

func checkCodeFlags(settings *helm.InstanceSettings) error {
	for _, source := range []helm.Source{settings.GitLab, settings.OpenSearch} {
		if _, err := semver.StrictNewVersion(source.Version); err != nil {
			return fmt.Errorf("--%s-chart-version must be an exact version, such as 1.2.3", source.Name)
		}
	}
	if settings.Domain != "" && len(validation.IsDNS1123Subdomain(settings.Domain)) > 0 {
		return errors.New("--code-domain must be a DNS name")
	}
	return nil
}
