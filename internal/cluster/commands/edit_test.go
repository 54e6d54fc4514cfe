package commands

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/windlass-dev/windlass/internal/rules/cluster"
)

func TestInitFollowsFlagsThenSettings(t *testing.T) {
	d := newDesk(t)
	d.write("config.yaml", "cluster_defaults: {organization: old, base_domain: acme.test}\n")
	d.write("settings.yaml", "\ufeffcluster_defaults:\r\n  organization: acme\r\n  provider: vmware\r\n  cni: cilium\r\n")
	assert.Contains(t, d.ok("init", "demo", "--type", "kind", cluster.PathMeta+"env=staging"), "to do: line")
	d.ok("use", "demo")
	config := d.config()
	assert.Equal(t, cluster.Meta{Name: "demo", Organization: "acme", Env: "staging", Region: "local"}, config.Meta)
	assert.Equal(t, "demo.local.acme.test", config.Cluster.ClusterFQDN)
	assert.Equal(t, "kind", config.Infrastructure.Provider)
	assert.True(t, config.Cluster.Kubernetes.NetworkPlugin.Cilium.Enabled)
	info, err := os.Stat(d.place().File)
	require.NoError(t, err)
	assert.EqualValues(t, 0o600, info.Mode().Perm())

	d.refused("repository.url: is still to be filled in", "validate")
	d.ok("set", cluster.PathGitOps+"repository.url=https://git.example.com/a/b.git", cluster.PathGitOps+"auth.token.token=${env:GIT_TOKEN}")
	assert.Contains(t, d.ok("validate"), "is valid: 0 errors, 0 warnings")

	before := d.text()
	d.refused("exists already", "init", "demo")
	d.refused("cannot name a cluster", "init", "acme/../x")
	d.refused("still to be filled in", "init", "other", "--strict")
	d.ok("init", "demo", "--force")
	kept, err := filepath.Glob(d.place().File + ".*")
	require.NoError(t, err)
	require.Len(t, kept, 1)
	data, err := os.ReadFile(kept[0])
	require.NoError(t, err)
	assert.Equal(t, before, string(data))
}

func TestClustersAreFoundByName(t *testing.T) {
	d := newDesk(t).withExample()
	d.write("clusters/other/.shop-config.yaml", "broken: [")
	var all []listed
	d.decode(&all, "list")
	require.Len(t, all, 2)
	assert.Equal(t, listed{"acme/shop", true, "openstack", "production", "dfw3", false, 0, d.place().File}, all[0])
	assert.Equal(t, listed{Name: "other/shop", Errors: 1, File: filepath.Join(d.dir, "clusters/other/.shop-config.yaml")}, all[1])
	d.refused("several organizations", "validate", "shop")
	d.refused("did you mean acme/shop?", "validate", "acme/shp")
	t.Setenv("WINDLASS_CLUSTER", "other/shop")
	d.refused("line 1: did not find", "validate")
}

func TestEditsKeepTheFileAsItIs(t *testing.T) {
	d := newDesk(t).withExample()
	original := "\ufeff" + strings.ReplaceAll(d.text(), "\n", "\r\n")
	require.NoError(t, os.WriteFile(d.place().File, []byte(original), 0o600))

	d.refused("outside subnet_nodes", "set", cluster.PathMeta+"env=dev", cluster.PathNetworking+"vrrp_ip=10.9.9.9")
	assert.Contains(t, d.ok("set", "--dry-run", cluster.PathMeta+"env=dev"), "would be changed")
	assert.Contains(t, d.ok("set", cluster.PathMeta+"env=production"), "is unchanged")
	assert.Equal(t, original, d.text())

	d.ok("lock", "--reason", "sale: week 1")
	d.refused("shop is locked (sale: week 1)", "pool", "remove", "web")
	d.refused("shop is locked", "init", "acme/shop", "--force")
	d.ok("unlock")
	d.ok("set", cluster.PathCompute+"worker_count=4")
	assert.Equal(t, strings.Replace(original[len("\ufeff"):], "worker_count: 0 #", "worker_count: 4 #", 1), d.text())
}

func TestEditsAtTheSameTimeAreAllKept(t *testing.T) {
	d := newDesk(t).withExample()
	var editors sync.WaitGroup
	for i := range 6 {
		editors.Go(func() {
			code, _, stderr := (&desk{T: t}).run("set", fmt.Sprintf("metadata.labels.l%d=x", i))
			assert.Zero(t, code, stderr)
		})
	}
	editors.Wait()
	assert.Len(t, d.config().Metadata.Labels, 6)
}

func TestServiceCommands(t *testing.T) {
	d := newDesk(t).withExample()
	d.refused("keycloak needs olm and postgres-operator", "service", "enable", "keycloak")
	d.refused("did you mean kyverno?", "service", "enable", "kyvrno")
	d.refused("did you mean storage_type?", "service", "enable", "loki", "--param", "storagetype=s3")
	d.ok("service", "enable", "olm")
	d.ok("service", "enable", "shop", "postgres-operator")
	d.ok("service", "enable", "keycloak", "--param", "instances=1", "--secret", "admin_password=${env:GIT_TOKEN}")
	d.refused("olm is needed by keycloak", "service", "disable", "olm")
	d.ok("service", "disable", "keycloak")
	d.ok("service", "enable", "alert-proxy")

	config := d.config()
	assert.False(t, config.Services["keycloak"].Enabled)
	assert.Equal(t, 1, config.Services["keycloak"].Instances)
	assert.EqualValues(t, "the-token", config.Secrets.Keycloak.AdminPassword)
	assert.NotContains(t, d.text(), "the-token")
	assert.True(t, config.ManagedServices["alert-proxy"].Enabled)
	assert.Regexp(t, `(?m)^olm +yes +olm +managed`, d.ok("service", "status"))
	assert.Regexp(t, `--secret +s3_access_key_id`, d.ok("service", "options", "loki"))
}

func TestPoolCommands(t *testing.T) {
	d := newDesk(t).withExample()
	d.ok("pool", "add", "gpu", "--flavor", "g1", "--label", "example.com/gpu=true", "--label", "old=x", "--taint", "gpu=yes:NoSchedule")
	d.ok("pool", "update", "gpu", "--label", "old-")
	d.ok("pool", "scale", "gpu", "--count", "0")
	d.ok("pool", "update", "web", "--boot-volume-size", "200")
	d.refused("there is a pool web already", "pool", "add", "web", "--flavor", "f", "--os", "windows")
	d.refused("a Windows pool needs an image", "pool", "add", "win2", "--flavor", "f", "--os", "windows")
	d.refused("did you mean NoSchedule?", "pool", "update", "gpu", "--taint", "a:noschedule")

	pools := d.config().Infrastructure.Compute.Pools
	assert.Equal(t, cluster.Pool{
		Name: "gpu", Flavor: "g1", Labels: map[string]string{"example.com/gpu": "true"}, Taints: []cluster.Taint{{Key: "gpu", Value: "yes", Effect: "NoSchedule"}},
	}, pools[2])
	assert.Equal(t, []int{200, 80}, []int{pools[0].BootVolume.Size, pools[1].BootVolume.Size}, "the two shared an anchor")
	d.ok("pool", "remove", "web")
	assert.Regexp(t, `^POOL.*\nbatch +linux +1 +gp.5.4.16\ngpu +linux +0 +g1\n$`, d.ok("pool", "list"))
}

func TestDoctorNamesWhatIsMissing(t *testing.T) {
	d := newDesk(t).withExample("secrets.grafana.admin_password=literal")
	require.NoError(t, os.Chmod(d.place().File, 0o644))
	require.NoError(t, os.Chmod(d.write("bin/git", ""), 0o700))
	t.Setenv("PATH", filepath.Join(d.dir, "bin"))
	var all []checkup
	d.decode(&all, "doctor")
	assert.Contains(t, all, checkup{"git", true, filepath.Join(d.dir, "bin/git")})
	assert.Contains(t, all, checkup{"tofu", false, "not on PATH"})
	assert.Contains(t, all, checkup{"cluster file's mode", false, "others can read it; run chmod 600 " + d.place().File})
	d.refused("checks failed", "doctor")

	chosen := d.write("opt/tofu", "")
	require.NoError(t, os.Chmod(chosen, 0o700))
	d.write("sources.yaml", "tofu: "+chosen)
	d.decode(&all, "doctor")
	assert.Contains(t, all, checkup{chosen, true, chosen})
}

func TestACopiedFileDoesNotWorkOnTheOriginal(t *testing.T) {
	d := newDesk(t).withExample()
	d.ok("generate")
	d.refused("must be shop, the name under which", "set", cluster.PathMeta+"name=other")
	d.write("clusters/blueprints/acme/copy/copy-config.yaml", d.text())
	d.refused("must be copy, the name under which", "validate", "copy")
	d.refused("must be copy", "destroy", "copy", "--remove-files", "--skip-infrastructure", "--yes")
	assert.DirExists(t, filepath.Join(d.dir, "clusters/gitops/acme/infrastructure/clusters/shop"))
	d.ok("set", "copy", cluster.PathMeta+"name=copy")
}
