package chaos

import (
	"bytes"
	"encoding/base64"
	"encoding/json"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"sync"

	corev1 "k8s.io/api/core/v1"

	"github.com/windlass-dev/windlass/internal/rules/names"
	"github.com/windlass-dev/windlass/internal/rules/object"
)

// keyring holds every secret that a run has seen, and what it is.
type keyring struct {
	mu    sync.Mutex
	names map[string]string
}

func (k *keyring) add(name, value string) {
	k.mu.Lock()
	defer k.mu.Unlock()
	if k.names == nil {
		k.names = map[string]string{}
	}
	k.names[value] = name
}

// addClient takes the secret from a client on its way to Keycloak, and so misses none that is replaced soon.
func (k *keyring) addClient(sent []byte) {
	var written keycloakClient
	if json.Unmarshal(sent, &written) == nil && written.Secret != "" {
		k.add("the secret of client "+written.ClientID, written.Secret)
	}
}

// addGenerated takes the keys that Windlass has made for Zones and CodeInstances.
func (k *keyring) addGenerated(secrets []*corev1.Secret) {
	const shortest = 24
	for _, secret := range secrets {
		if _, owned := object.OwnerOf(secret); !owned || names.Team(secret.Namespace) != "" {
			continue
		}
		for key, value := range secret.Data {
			if len(value) >= shortest {
				k.add(key+" of Secret "+secret.Name, string(value))
			}
		}
	}
}

// spellings returns a value as it is, and what base64 makes of it at each of the three offsets.
func spellings(value string) [][]byte {
	all := [][]byte{[]byte(value)}
	for offset := range 3 {
		encoded := base64.StdEncoding.EncodeToString([]byte(strings.Repeat(" ", offset) + value))
		all = append(all, []byte(encoded[4:len(encoded)-4]))
	}
	return all
}

// search looks through Temporal's files, where payloads and failures are stored as they were sent. witness is
// a text that must be there, or else a secret could not have been seen either.
func (k *keyring) search(witness string, folders ...string) (found findings) {
	k.mu.Lock()
	defer k.mu.Unlock()
	legible := false
	look := func(path string, entry fs.DirEntry, err error) error {
		if err != nil || !entry.Type().IsRegular() {
			return err
		}
		data, err := os.ReadFile(path)
		legible = legible || bytes.Contains(data, []byte(witness))
		// Every JWT starts so.
		if bytes.Contains(data, []byte("eyJhbGciOi")) {
			found.add(Secret, "an access token")
		}
		for value, name := range k.names {
			for _, spelling := range spellings(value) {
				if at := bytes.Index(data, spelling); at >= 0 {
					found.add(Secret, "%s, after %q", name, data[max(0, at-80):at])
				}
			}
		}
		return err
	}
	for _, folder := range folders {
		if err := filepath.WalkDir(folder, look); err != nil {
			found.add(Harness, "reading Temporal's files: %v", err)
		}
	}
	if !legible {
		found.add(Harness, "Temporal's files do not show its payloads")
	}
	return found
}

// panics matches a program's, an HTTP handler's, and those of a workflow, which include a history that does not replay.
var panics = regexp.MustCompile(`(?m)^(panic|fatal error): .*|"(Workflow|Activity|LocalActivity) panic.*|Observed a panic.*|http2?: panic serving.*`)

func crashes(part string, log []byte) (found findings) {
	if first := panics.Find(log); first != nil {
		found.add(Crash, "%s: %s", part, object.Shorten(string(first), 600))
	}
	return found
}
