package gitops

import (
	"os"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

const ownSecret = "apiVersion: v1\nkind: Secret\nmetadata:\n  name: own\nstringData:\n  password: own-value\n"

func TestSecretDriftIsFoundAndFixed(t *testing.T) {
	t.Parallel()
	d := small(t)
	d.windlass("cluster", "set", "secrets.service_secrets.olm.token=extra")
	d.windlass("secrets", "sync")
	assert.Contains(t, d.read(d.service("olm/kustomization.yaml")), "secret.yaml")
	d.windlass("secrets", "validate")

	set := d.command("windlass", "secrets", "set", "secrets.keycloak.admin_password")
	set.Stdin = strings.NewReader("12345\r\n")
	require.NoError(t, set.Run())
	assert.Equal(t, "12345\n", d.windlass("secrets", "get", "secrets.keycloak.admin_password"))
	d.windlass("secrets", "delete", "secrets.service_secrets.olm.token")
	d.windlass("cluster", "set", "opencenter.services.keycloak.instances=5")
	require.NoError(t, os.Remove(d.service("kube-prometheus-stack/secret.yaml")))
	d.write(d.service("headlamp/own.yaml"), ownSecret)

	found := d.fails("windlass", "secrets", "validate")
	for _, want := range []string{
		"keycloak/secret.yaml: differs: ~ stringData.admin-password", "kube-prometheus-stack/secret.yaml: missing",
		"olm/secret.yaml: orphaned", "headlamp/own.yaml:6: a Secret that is not encrypted",
	} {
		assert.Contains(t, found, want)
	}
	assert.Contains(t, d.fails("windlass", "cluster", "validate"), "headlamp/own.yaml")
	assert.Contains(t, d.fails("windlass", "secrets", "validate", "--fix"), "1 finding")
	assert.Contains(t, d.read(d.service("keycloak/keycloak.yaml")), "instances: 3", "only secrets are synced")
	assert.Contains(t, d.run("sops", "-d", d.service("keycloak/secret.yaml")), `admin-password: "12345"`)

	d.windlass("secrets", "encrypt", d.service("headlamp/own.yaml"))
	assert.Contains(t, d.read(d.service("headlamp/own.yaml")), "name: own")
	assert.Equal(t, ownSecret, d.windlass("secrets", "decrypt", d.service("headlamp/own.yaml")))
	d.windlass("secrets", "validate", "--all")
}

func TestTheHookRefusesWhatIsStagedInClear(t *testing.T) {
	t.Parallel()
	d := small(t)
	d.write(d.service("headlamp/own.yaml"), ownSecret)
	d.run("git", "add", ".")
	d.run("sops", "encrypt", "--in-place", "applications/overlays/demo/services/headlamp/own.yaml")
	assert.Contains(t, d.fails("git", "commit", "-m", "Add"), "own.yaml:6: a Secret that is not encrypted")

	d.run("git", "add", ".")
	d.run("git", "commit", "-m", "Add")
	assert.Contains(t, d.windlass("secrets", "decrypt", d.service("headlamp/own.yaml")), "own-value")

	d.write(d.tree("key.txt"), d.read(d.keyFile()))
	d.run("git", "add", ".")
	refusal := d.fails("git", "commit", "-m", "Add a key")
	assert.Contains(t, refusal, "key.txt:2: an age private key")
	assert.NotContains(t, refusal, "AGE-SECRET-KEY")
	d.env = append(d.env, "WINDLASS_SKIP_HOOKS=1")
	d.run("git", "commit", "-m", "Add a key")
}

func TestTheAuditLogShowsWhatWasDoneAndWhatWasDoneToIt(t *testing.T) {
	t.Parallel()
	d := small(t)
	d.windlass("secrets", "decrypt", d.service("keycloak/secret.yaml"))
	assert.Regexp(t, "(?s)key.generated.*secrets.sync.*secret.decrypted", d.windlass("secrets", "audit", "list"))
	verified := strings.Fields(d.windlass("secrets", "audit", "verify"))
	d.windlass("secrets", "audit", "verify", "--contains", verified[len(verified)-1])
	d.fails("windlass", "secrets", "audit", "verify", "--contains", "0123")

	path := d.home + "/.local/state/windlass/audit/audit.log"
	log := d.read(path)
	assert.NotContains(t, log, credential)
	d.write(path, strings.Replace(log, "secret.decrypted", "secrets.validated", 1))
	assert.Contains(t, d.fails("windlass", "secrets", "audit", "verify"), "line 3: the signature does not match")
	d.write(path, log[:strings.LastIndex(log, `{"version"`)])
	assert.Contains(t, d.fails("windlass", "secrets", "audit", "verify"), "ends at record 2, but 3 were written")
}

func TestABackupRebuildsAClusterOnAnotherMachine(t *testing.T) {
	t.Parallel()
	d := newDesk(t, "demo")
	d.start("demo", "baremetal", nodes+"master_nodes=[{name: m1, access_ip_v4: 10.2.128.11}]", nodes+"worker_nodes=[{name: w1, access_ip_v4: 10.2.128.12}]")
	d.windlass("secrets", "keys", "rotate")
	state := d.tree("infrastructure/clusters/demo/.opentofu-local-demo/terraform.tfstate")
	d.write(state, "the state")
	d.write(d.config("clusters/state/acme/demo/kubeconfig.yaml"), "the kubeconfig")
	assert.NotContains(t, d.run("git", "status", "--porcelain", "--untracked-files=all"), "tfstate")

	assert.Contains(t, d.fails("windlass", "cluster", "backup", "create"), "backups are always encrypted")
	const passphrase = "WINDLASS_BACKUP_PASSPHRASE=correct horse"
	d.env = append(d.env, passphrase)
	said := strings.Fields(d.windlass("cluster", "backup", "create"))
	saved := said[len(said)-1]
	assert.Contains(t, d.windlass("cluster", "backup", "list"), saved)

	other := newDesk(t, "demo")
	other.env = append(other.env, passphrase)
	other.write(other.config("clusters/state/acme/demo/kubeconfig.yaml"), "a newer one")
	assert.Contains(t, other.fails("windlass", "cluster", "backup", "restore", saved), "nothing was restored")
	assert.NoFileExists(t, other.keyFile())
	assert.Contains(t, other.windlass("cluster", "backup", "restore", saved, "--force"), "Kept the files that differed")

	assert.Contains(t, other.windlass("cluster", "generate"), "is up to date")
	assert.Equal(t, d.files(), other.files())
	for _, path := range []string{"clusters/state/acme/demo/kubeconfig.yaml", "clusters/secrets/acme/demo/ssh/demo", "clusters/blueprints/acme/demo/demo-config.yaml"} {
		assert.Equal(t, d.read(d.config(path)), other.read(other.config(path)))
	}
	assert.Contains(t, other.fails("windlass", "secrets", "keys", "rotate", "--complete"), "Flux could not be given the new key")
	other.windlass("secrets", "keys", "rotate", "--complete", "--skip-flux")

	d.windlass("cluster", "backup", "delete", "demo", saved)
	assert.NoFileExists(t, saved)
}
