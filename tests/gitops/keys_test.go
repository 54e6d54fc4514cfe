package gitops

import (
	"bufio"
	"os"
	"regexp"
	"strings"
	"testing"

	"filippo.io/age"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/windlass-dev/windlass/internal/cluster/sopsfile"
)

// opens reports how many of the encrypted files a key file opens, and how many there are.
func (d *desk) opens(keyFile string) (opened, all int) {
	keys, err := sopsfile.NewKeys(keyFile)
	require.NoError(d, err)
	for name, content := range d.files() {
		if encrypted(content) {
			all++
			if _, err := sopsfile.Open(name, []byte(content), keys); err == nil {
				opened++
			}
		}
	}
	require.NotZero(d, all)
	return opened, all
}

// killAfter runs a command, and kills it once it has reported some steps.
func (d *desk) killAfter(steps int, args ...string) {
	command := d.command("windlass", args...)
	output, err := command.StdoutPipe()
	require.NoError(d, err)
	require.NoError(d, command.Start())
	for lines := bufio.NewScanner(output); steps > 0 && lines.Scan(); {
		steps--
	}
	_ = command.Process.Kill()
	_ = command.Wait()
}

// The key store's own test stops a rotation after each step in turn. This one kills the real program.
func TestAKilledRotationLeavesEveryFileDecryptableAndCanBeFinished(t *testing.T) {
	t.Parallel()
	d := showcase(t)
	old := d.read(d.keyFile())
	for _, phase := range [][]string{{"secrets", "keys", "rotate"}, {"secrets", "keys", "rotate", "--complete"}} {
		for _, steps := range []int{1, 2, 3} {
			d.killAfter(steps, phase...)
			opened, all := d.opens(d.read(d.keyFile()))
			require.Equal(t, all, opened)
		}
		// It refuses if a killed run got to the end.
		_ = d.command("windlass", phase...).Run()
		d.windlass("secrets", "validate")
		if opened, all := d.opens(old); len(phase) == 3 {
			assert.Equal(t, all, opened, "the old key works between the phases")
			assert.Contains(t, d.fails("windlass", phase...), "a rotation is in progress")
		} else {
			assert.Zero(t, opened)
		}
	}
	assert.Contains(t, d.run("sops", "-d", d.service("keycloak/secret.yaml")), credential)
	assert.Regexp(t, "(?s)age +archived.*age +valid", d.windlass("secrets", "keys", "check"))
	assert.Contains(t, d.windlass("secrets", "keys", "check", "--warn-days", "91"), "expiring")
	assert.Contains(t, d.windlass("cluster", "generate"), "is up to date")
	d.windlass("secrets", "audit", "verify")
}

func TestARevokedKeyOpensNothingAndNorDoesTheDataKeyItKept(t *testing.T) {
	t.Parallel()
	d := small(t)
	d.write(d.service("headlamp/own.env"), "TOKEN=own-value\n")
	d.windlass("secrets", "encrypt", d.service("headlamp/own.env"))
	ann, err := age.GenerateX25519Identity()
	require.NoError(t, err)
	d.windlass("secrets", "keys", "grant", "--user", "ann@example.com", "--key", ann.Recipient().String())
	opened, all := d.opens(ann.String())
	require.Equal(t, all, opened)
	before := d.read(d.service("keycloak/secret.yaml"))

	d.windlass("secrets", "keys", "revoke", "--user", "ann@example.com", "--reason", "left")
	opened, _ = d.opens(ann.String())
	assert.Zero(t, opened)
	assert.NotContains(t, d.read(d.tree(".sops.yaml")), ann.Recipient().String())
	assert.Contains(t, d.windlass("cluster", "generate"), "is up to date")
	assert.Equal(t, "TOKEN=own-value\n", d.run("sops", "-d", d.service("headlamp/own.env")))

	// The new values under the old envelope, which holds the data key that was Ann's to read.
	values, _, _ := strings.Cut(d.read(d.service("keycloak/secret.yaml")), "\nsops:")
	_, envelope, _ := strings.Cut(before, "\nsops:")
	d.write(d.home+"/spliced.yaml", values+"\nsops:"+envelope)
	assert.Contains(t, d.fails("sops", "-d", "--ignore-mac", d.home+"/spliced.yaml"), "Could not decrypt value")

	old := d.read(d.keyFile())
	own := regexp.MustCompile(`age1\w+`).FindString(old)
	assert.Contains(t, d.fails("windlass", "secrets", "keys", "revoke", "--key", own), "the cluster's own key")
	d.windlass("secrets", "keys", "revoke", "--key", own, "--emergency")
	opened, _ = d.opens(old)
	assert.Zero(t, opened)
	d.windlass("secrets", "status")
}

func TestALostKeyIsNeverReplacedByANewOne(t *testing.T) {
	t.Parallel()
	d := small(t)
	before := d.files()
	require.NoError(t, os.Remove(d.keyFile()))
	assert.Contains(t, d.fails("windlass", "cluster", "generate"), "restore a backup")
	require.NoError(t, os.RemoveAll(d.config("clusters/secrets")))
	assert.Contains(t, d.fails("windlass", "cluster", "generate"), "a new key would not open it")

	stranger, err := age.GenerateX25519Identity()
	require.NoError(t, err)
	d.write(d.keyFile(), stranger.String())
	assert.Contains(t, d.fails("windlass", "cluster", "generate"), "none of its keys is at hand")
	assert.Equal(t, before, d.files())
}

func TestRotatingTheSSHKeyKeepsTheOldOneAndOtherPeoples(t *testing.T) {
	t.Parallel()
	d := showcase(t)
	key, file := d.config("clusters/secrets/acme/showcase/ssh/showcase"), d.config("clusters/blueprints/acme/showcase/showcase-config.yaml")
	old, oldPublic := d.read(key), strings.TrimSpace(d.read(key+".pub"))
	require.Contains(t, d.read(file), oldPublic)

	said := d.windlass("secrets", "keys", "rotate", "--type", "ssh")
	assert.Equal(t, old, d.read(regexp.MustCompile(`old key as (.*)`).FindStringSubmatch(said)[1]))
	assert.NotContains(t, d.read(file), oldPublic)
	assert.Contains(t, d.read(file), strings.TrimSpace(d.read(key+".pub")))
	assert.Contains(t, d.read(file), "ann@example.com")
}
