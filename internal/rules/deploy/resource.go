package deploy

import (
	"crypto/x509"
	"encoding/json"
	"maps"
	"regexp"
	"slices"
	"strings"

	metav1validation "k8s.io/apimachinery/pkg/apis/meta/v1/validation"
	"k8s.io/apimachinery/pkg/util/validation/field"

	clusterv1 "github.com/windlass-dev/windlass/api/cluster/v1"
	"github.com/windlass-dev/windlass/api/common"
	deliveryv1 "github.com/windlass-dev/windlass/api/delivery/v1"
	"github.com/windlass-dev/windlass/internal/rules/cluster"
	"github.com/windlass-dev/windlass/internal/rules/cluster/tree"
	"github.com/windlass-dev/windlass/internal/rules/delivery"
	"github.com/windlass-dev/windlass/internal/rules/object"
)

const (
	maxConfig = 128 << 10
	// ownLabels starts the labels that Windlass sets.
	ownLabels = "windlass.dev/"
)

var (
	specPath   = field.NewPath("spec")
	configPath = specPath.Child("config")
)

// LoadResource loads a Cluster's file. secret returns the value of a reference.
func LoadResource(subject *clusterv1.Cluster, secret func(name, key string) (string, error)) (*cluster.Config, cluster.Findings) {
	// The worker replaces the backend, but a file must have one.
	return cluster.Load(subject.Spec.Config.Raw, cluster.Options{
		Secret: secret, Overrides: []string{"opentofu.backend.type=local", "opentofu.backend.local.path=terraform.tfstate"},
	})
}

// loadUnrevealed leaves each credential as its reference.
func loadUnrevealed(subject *clusterv1.Cluster) (*cluster.Config, cluster.Findings) {
	return LoadResource(subject, func(name, key string) (string, error) { return "secret/" + name + "/" + key, nil })
}

var reference = regexp.MustCompile(`"secret/([a-z0-9.-]+)/`)

// SecretNames returns the Secrets that a Cluster reads or writes.
func SecretNames(subject *clusterv1.Cluster) []string {
	secrets := []string{KubeconfigSecret(subject.Name)}
	for _, match := range reference.FindAllStringSubmatch(canonical(subject.Spec), -1) {
		secrets = append(secrets, match[1])
	}
	return slices.Compact(slices.Sorted(slices.Values(secrets)))
}

// KubeconfigSecret names the Secret that holds a deployed Cluster's kubeconfig.
func KubeconfigSecret(name string) string { return name + "-kubeconfig" }

// Validate checks a Cluster without reading its Secrets. previous is nil for a new one.
func Validate(subject, previous *clusterv1.Cluster) (f object.Findings) {
	spec := subject.Spec
	if size := len(spec.Config.Raw); size > maxConfig {
		f.Refuse(configPath, "it has %d bytes, and the limit is %d", size, maxConfig)
		return f
	}
	config, findings := loadUnrevealed(subject)
	for _, finding := range findings {
		path := configPath.Child(finding.Path)
		finding.Path, finding.Line = "", 0
		switch finding.Severity {
		case cluster.Error:
			f.Refuse(path, "%s", finding)
		case cluster.Warning:
			f.Warn(path, "%s", finding)
		}
	}
	if config == nil {
		return f
	}
	checkConfig(&f, subject, config)
	confine(&f, config)
	if previous != nil {
		if before, _ := loadUnrevealed(previous); before != nil && before.Infrastructure.Provider != config.Infrastructure.Provider {
			f.Refuse(configPath.Child(cluster.PathInfrastructure+"provider"), "it cannot change; delete the Cluster and create another")
		}
	}
	checkKey(&f, "age", spec.Keys.Age, true)
	checkKey(&f, "ssh", spec.Keys.SSH, UsesTofu(config))
	if spec.RepositoryCABundle != "" && !x509.NewCertPool().AppendCertsFromPEM([]byte(spec.RepositoryCABundle)) {
		f.Refuse(specPath.Child("repositoryCABundle"), "it holds no PEM certificate")
	}
	if spec.Target != nil {
		checkTarget(&f, subject, config)
	}
	// Rendering refuses text that a module would pass to a shell or to Ansible's templates.
	if len(f.Errors) == 0 {
		_, err := tree.Render(config, Sources{}.Pinned().Tree())
		f.Check(configPath, err)
	}
	return f
}

func checkKey(f *object.Findings, name string, key common.SecretValue, needed bool) {
	switch _, _, isReference := object.SecretReference(key); {
	case needed && !isReference:
		f.Refuse(specPath.Child("keys", name), "put the key in a Secret, and write secret/<name>/<key>")
	case !needed && key != "":
		f.Refuse(specPath.Child("keys", name), "this provider has no use for it; remove it")
	}
}

func checkConfig(f *object.Findings, subject *clusterv1.Cluster, config *cluster.Config) {
	if config.Meta.Name != subject.Name {
		f.Refuse(configPath.Child(cluster.PathMeta+"name"), "it must be the Cluster's name, %s", subject.Name)
	}
	if config.Infrastructure.Provider == cluster.ProviderKind {
		f.Refuse(configPath.Child(cluster.PathInfrastructure+"provider"), "Kind would run on the worker's machine; deploy it with: windlass cluster deploy")
	}
	if !strings.HasPrefix(config.GitOps.Repository.URL, "https://") {
		f.Refuse(configPath.Child(cluster.PathGitOps+"repository.url"), "a Cluster resource needs an https:// repository")
	}
	var written struct {
		OpenTofu struct{ Backend json.RawMessage }
	}
	if json.Unmarshal(subject.Spec.Config.Raw, &written) == nil && written.OpenTofu.Backend != nil {
		f.Refuse(configPath.Child("opentofu.backend"), "Windlass keeps and locks the state of a Cluster resource; remove it")
	}
	refuseModule := func(path string, module cluster.Module) {
		if module.Source+module.Version != "" || len(module.Config) > 0 {
			f.Refuse(configPath.Child(path), "the modules of a Cluster resource are an administrator's setting; remove it")
		}
	}
	refuseModules := func(path string, modules map[string]cluster.Module) {
		for _, name := range slices.Sorted(maps.Keys(modules)) {
			refuseModule(cluster.Join(path, name), modules[name])
		}
	}
	plugin, settings := config.Cluster.Kubernetes.NetworkPlugin.Enabled()
	refuseModules(cluster.PathKubernetes+"network_plugin."+plugin+".modules", settings.Modules)
	refuseModules("deployment.kubespray.modules", config.Deployment.Kubespray.Modules)
	refuseModule("deployment.kubespray.kubespray_cluster", config.Deployment.Kubespray.KubesprayCluster)
	if cloud := config.Infrastructure.Cloud.OpenStack; cloud != nil {
		refuseModules(cluster.PathOpenStack+"modules", cloud.Modules)
		if cloud.CA != "" {
			f.Refuse(configPath.Child(cluster.PathOpenStack+"ca"), "it names a file on the worker; have an administrator add the authority to the worker's")
		}
	}
}

func checkTarget(f *object.Findings, subject *clusterv1.Cluster, config *cluster.Config) {
	path := specPath.Child("target")
	if !slices.Contains(StepsOf(config), Flux) {
		f.Refuse(path, "without deployment.auto_deploy there is no Kubernetes to deliver to")
	}
	f.Errors = append(f.Errors, metav1validation.ValidateLabels(subject.Spec.Target.Labels, path.Child("labels"))...)
	for _, key := range slices.Sorted(maps.Keys(subject.Spec.Target.Labels)) {
		if strings.HasPrefix(key, ownLabels) {
			f.Refuse(path.Child("labels").Key(key), "Windlass sets the labels that start with %s", ownLabels)
		}
	}
	for _, refusal := range delivery.ValidateTarget(TargetOf(subject, nil)).Errors {
		f.Refuse(path, "%s: %s", refusal.Field, refusal.Detail)
	}
}

// TargetOf returns the Target that a Cluster becomes. Of the current one, which may be nil, it keeps what the Cluster does not say.
func TargetOf(subject *clusterv1.Cluster, current *deliveryv1.Target) *deliveryv1.Target {
	target, wanted := current.DeepCopy(), subject.Spec.Target
	if target == nil {
		target = &deliveryv1.Target{ObjectMeta: object.RefTo(Kind, subject).Derive(subject.Namespace, subject.Name)}
	}
	labels := maps.Collect(maps.All(target.Labels))
	maps.DeleteFunc(labels, func(key, _ string) bool { return !strings.HasPrefix(key, ownLabels) })
	maps.Copy(labels, wanted.Labels)
	target.Labels, target.Spec.RenderRegistryRef, target.Spec.Userdata = labels, wanted.RenderRegistryRef, wanted.Userdata
	target.Spec.Feedback = &deliveryv1.Feedback{KubeconfigSecretRef: &deliveryv1.LocalRef{Name: KubeconfigSecret(subject.Name)}}
	return target
}
