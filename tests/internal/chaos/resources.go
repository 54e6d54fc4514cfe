package chaos

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"

	approvalv1 "github.com/windlass-dev/windlass/api/approval/v1"
	clusterv1 "github.com/windlass-dev/windlass/api/cluster/v1"
	codev1 "github.com/windlass-dev/windlass/api/code/v1"
	configv1 "github.com/windlass-dev/windlass/api/config/v1"
	roverv1 "github.com/windlass-dev/windlass/api/rover/v1"
	"github.com/windlass-dev/windlass/internal/rules/names"
	"github.com/windlass-dev/windlass/tests/internal/fixture"
)

const (
	homeZone, otherZone = "main", "edge"
	providerTeam        = "orders"
	clusterName         = "edge-1"
	// clusterService is switched on and off in the Cluster.
	clusterService = "kube-prometheus-stack"
)

// offer is an API or a type of event. Its strategy never changes, and only under Auto do the scopes
// that are asked of it. So an Approval's state depends on its Decisions alone, not on which edits Windlass saw.
type offer struct {
	// resource is the base path or the type.
	resource, provider string
	strategy           approvalv1.Strategy
}

var (
	stock   = offer{"/stock/v1", "warehouse", approvalv1.StrategyAuto}
	cart    = offer{"/cart/v1", "checkout", approvalv1.StrategySimple}
	vault   = offer{"/vault/v1", "checkout", approvalv1.StrategyFourEyes}
	shipped = offer{"shop.shipped.v1", "warehouse", approvalv1.StrategyAuto}
	priced  = offer{"shop.priced.v1", "checkout", approvalv1.StrategySimple}
	offers  = []offer{stock, cart, vault, shipped, priced}
)

func (o offer) isAPI() bool { return strings.HasPrefix(o.resource, "/") }

func (o offer) askedBy(rover *roverv1.Rover) bool {
	return slices.ContainsFunc(rover.Spec.Subscriptions, func(s roverv1.Subscription) bool {
		return s.API != nil && s.API.BasePath == o.resource || s.Event != nil && s.Event.EventType == o.resource
	})
}

// consumer is the only application of its team, since a Decision on one may bind its team's others.
type consumer struct {
	name, team string
	// roams is true for one that moves between the zones. It takes no events.
	roams bool
}

var (
	storefront = consumer{name: "storefront", team: "web"}
	billing    = consumer{name: "billing", team: "finance"}
	consumers  = []consumer{storefront, billing, {name: "app", team: "mobile", roams: true}}
)

// wish is one version of a resource. Versions are few, so that edits often go back to an earlier one.
type wish struct {
	says  string
	build func(*side) client.Object
}

// resource is an object that the run edits.
type resource struct {
	name string
	// weight is its share of the moves, and deletePercent the share of those that delete it.
	weight, deletePercent int
	draw                  func(*rand.Rand) wish
}

func unchanging(build func(*side) client.Object) func(*rand.Rand) wish {
	return func(*rand.Rand) wish { return wish{build: build} }
}

// resources returns all that a run edits.
func resources() (all []resource) {
	for _, o := range offers {
		all = append(all, resource{"specification " + o.resource, 1, 60, unchanging(o.specification)})
	}
	for _, name := range []string{"warehouse", "checkout"} {
		all = append(all, resource{"Rover " + name, 8, 12, func(random *rand.Rand) wish { return drawProvider(random, name) }})
	}
	for _, c := range consumers {
		all = append(all, resource{"Rover " + c.name, 10, 15, c.draw})
	}
	for _, name := range releases {
		all = append(all, resource{"Release " + name, 5, 0, func(random *rand.Rand) wish { return drawRelease(random, name) }})
	}
	for _, name := range targets {
		all = append(all,
			resource{"Target " + name, 5, 20, func(random *rand.Rand) wish { return drawTarget(random, name) }},
			resource{"ReleaseBinding " + name, 1, 100, unchanging(func(s *side) client.Object {
				return fixture.Binding(fixture.ChartRelease(s.fleet(), releases[0]), fixture.PullTarget(s.fleet(), name))
			})})
	}
	return append(all,
		resource{"Profile", 2, 40, drawProfile}, resource{"ConfigBundle", 6, 20, drawBundle},
		resource{"CodeInstance", 4, 20, drawInstance}, resource{"Cluster", 3, 25, drawCluster})
}

func (o offer) specification(s *side) client.Object {
	if o.isAPI() {
		return fixture.Specification(s.team(providerTeam), o.resource, "read", "write")
	}
	return fixture.EventSpecification(s.team(providerTeam), o.resource, "")
}

func drawProvider(random *rand.Rand, name string) wish {
	exposed := slices.DeleteFunc(slices.Clone(offers), func(o offer) bool { return o.provider != name || random.IntN(8) == 0 })
	return providing(name, among(random, "/red", "/green", "/blue"), random.IntN(3) == 0, random.IntN(3) == 0, exposed...)
}

func providing(name, path string, balanced, signsIn bool, exposed ...offer) wish {
	says := fmt.Sprintf("%s at %s, balanced: %t, password: %t", resourcesOf(exposed), path, balanced, signsIn)
	return wish{says, func(s *side) client.Object {
		rover := fixture.Rover(s.team(providerTeam), name, homeZone)
		for _, o := range exposed {
			if !o.isAPI() {
				rover.Spec.Exposures = append(rover.Spec.Exposures, fixture.EventExposure(o.resource, o.strategy))
				continue
			}
			exposure := fixture.Exposure(o.resource, s.upstream+path, o.strategy)
			if balanced {
				exposure.API.Upstreams = append(exposure.API.Upstreams, roverv1.Upstream{URL: strings.Replace(s.upstream, "127.0.0.1", "localhost", 1) + path})
			}
			if signsIn {
				exposure.API.Security = &roverv1.ExposureSecurity{M2M: &roverv1.ExposureM2M{
					Basic: &roverv1.BasicCredentials{Username: "gateway", Password: "secret/given/upstream"},
				}}
			}
			rover.Spec.Exposures = append(rover.Spec.Exposures, exposure)
		}
		return rover
	}}
}

func resourcesOf(chosen []offer) (all []string) {
	for _, o := range chosen {
		all = append(all, o.resource)
	}
	return all
}

func (c consumer) draw(random *rand.Rand) wish {
	zone := homeZone
	if c.roams {
		zone = among(random, homeZone, otherZone)
	}
	asked := slices.DeleteFunc(slices.Clone(offers), func(o offer) bool { return c.roams && !o.isAPI() || random.IntN(3) == 0 })
	// Without the subscriptions that wait for people, the Rover is more often Ready.
	if random.IntN(3) == 0 {
		asked = slices.DeleteFunc(asked, func(o offer) bool { return o.strategy != approvalv1.StrategyAuto })
	}
	return c.asking(zone, among(random, nil, []string{"read"}, []string{"read", "write"}), asked...)
}

func (c consumer) asking(zone string, scopes []string, asked ...offer) wish {
	return wish{fmt.Sprintf("%s in %s, scopes %s", resourcesOf(asked), zone, scopes), func(s *side) client.Object {
		rover := fixture.Rover(s.team(c.team), c.name, zone)
		for _, o := range asked {
			subscription := fixture.Subscription(o.resource, "read")
			if !o.isAPI() {
				subscription = fixture.EventSubscription(o.resource, "")
			} else if o.strategy == approvalv1.StrategyAuto {
				subscription = fixture.Subscription(o.resource, scopes...)
			}
			rover.Spec.Subscriptions = append(rover.Spec.Subscriptions, subscription)
		}
		return rover
	}}
}

func (c consumer) clientID() string { return names.Join(fixture.GroupName, c.team, c.name) }

// Bindings name the first Release, and the Profile the second.
var releases, targets = []string{"web", "agent"}, []string{"north", "south", "west"}

func raw(format string, args ...any) *runtime.RawExtension {
	return &runtime.RawExtension{Raw: fmt.Appendf(nil, format, args...)}
}

func drawRelease(random *rand.Rand, name string) wish {
	replicas := 1 + random.IntN(5)
	return wish{fmt.Sprint(replicas, " replicas"), func(s *side) client.Object {
		release := fixture.ChartRelease(s.fleet(), name)
		release.Spec.Values = raw(`{"replicas":%d}`, replicas)
		return release
	}}
}

func drawTarget(random *rand.Rand, name string) wish {
	ring, region := among(random, "canary", "stable"), among(random, "eu", "us")
	return wish{ring + " in " + region, func(s *side) client.Object {
		target := fixture.PullTarget(s.fleet(), name)
		target.Labels, target.Spec.Userdata = map[string]string{"ring": ring}, raw(`{"region":%q}`, region)
		return target
	}}
}

func drawProfile(random *rand.Rand) wish {
	ring := among(random, "canary", "stable")
	return wish{ring, func(s *side) client.Object {
		profile := fixture.ProfileOf(fixture.ChartRelease(s.fleet(), releases[1]))
		profile.Spec.TargetSelector.MatchLabels = map[string]string{"ring": ring}
		return profile
	}}
}

func drawBundle(random *rand.Rand) wish {
	name, level, immutable, copied := among(random, "settings", "options"), among(random, "debug", "info", "warn"), random.IntN(3) == 0, random.IntN(2) == 0
	return wish{fmt.Sprintf("%s in %s, immutable: %t, copied: %t", level, name, immutable, copied), func(s *side) client.Object {
		bundle := &configv1.ConfigBundle{ObjectMeta: s.inFleet("settings"), Spec: configv1.ConfigBundleSpec{
			ConfigMapName: name, Data: map[string]string{"level": level}, Immutable: immutable,
		}}
		if copied {
			bundle.Spec.NamespaceSelector = &metav1.LabelSelector{MatchLabels: map[string]string{copiesLabel: s.name}}
		}
		return bundle
	}}
}

func drawInstance(random *rand.Rand) wish {
	backups := among(random, "", "0 2 * * *", "0 4 * * *")
	return wish{fmt.Sprintf("backups at %q", backups), func(s *side) client.Object {
		instance := &codev1.CodeInstance{ObjectMeta: s.inFleet("code")}
		spec := &instance.Spec
		spec.DeletionPolicy, spec.Backup.Enabled, spec.Backup.CronSchedule = codev1.DeleteData, backups != "", backups
		spec.Scaling.TargetUserCount, spec.GitData.StorageClass, spec.GitData.StoragePerReplicaGb = 100, "standard", 50
		postgres, redis, s3 := &spec.Storages.Postgres.External, &spec.Storages.Redis.External, &spec.Storages.S3.External
		postgres.Host, postgres.Port, postgres.Password = "127.0.0.1", s.postgres, "secret/given/postgres"
		postgres.Database, postgres.Username, postgres.PraefectDatabase = "gitlab", "gitlab", "praefect"
		redis.Host, redis.Port, redis.Auth.Enabled, redis.Auth.Password = "127.0.0.1", s.redis, true, "secret/given/redis"
		s3.Provider, s3.Endpoint, s3.AccessKey, s3.SecretKey = "Generic", s.upstream, "secret/given/s3-id", "secret/given/s3-key"
		return instance
	}}
}

const clusterFile = `{"schema_version": "2.0", "secrets": {"grafana": {"admin_password": "secret/given/grafana"}}, "opencenter": {
	"meta": {"name": %[1]q, "organization": "acme", "env": "dev", "region": "dfw3"},
	"cluster": {"cluster_name": %[1]q, "base_domain": "example.com", "cluster_fqdn": "edge.example.com", "admin_email": "platform@example.com"},
	"infrastructure": {"provider": "existing", "existing": {"kubeconfig_data": "secret/given/kubeconfig"}},
	"gitops": {"repository": {"url": %q}, "auth": {"token": {"provider": "gitea", "token": "secret/given/git-token"}}},
	"services": {%q: {"enabled": %t}}}}`

func drawCluster(random *rand.Rand) wish {
	monitored := random.IntN(2) == 0
	return wish{fmt.Sprint("monitored: ", monitored), func(s *side) client.Object {
		cluster := &clusterv1.Cluster{ObjectMeta: s.inFleet(clusterName)}
		cluster.Spec.Config = *raw(clusterFile, clusterName, s.git.URL+"/"+s.name+".git", clusterService, monitored)
		cluster.Spec.Keys.Age, cluster.Spec.RepositoryCABundle = "secret/given/age", s.git.Authority()
		return cluster
	}}
}
