package e2e

import (
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// applies stands for no error.
const applies = ""

// controlPlaneSamples has, for each of the Control Plane's files, the one error that it gets.
var controlPlaneSamples = map[string]string{
	"files/basic/basic-rover.yaml":                    applies,
	"files/basic/zzz_apispec.yaml":                    ":8: info.version is 1.0.0, so the base path /api/basic-auth-service must end in /v1",
	"files/category/apispec.yaml":                     applies,
	"files/category/rover.yaml":                       ":15: spec.exposures[0].upstream: test-service is a loopback, link-local, private or cluster-internal host",
	"files/e2e/apispec.yaml":                          applies,
	"files/e2e/rover.yaml":                            ":15: spec.exposures[0].upstream: test-service is a loopback, link-local, private or cluster-internal host",
	"notification/channel-msteams.yaml":               applies,
	"notification/notification.yaml":                  applies,
	"notification/template-approvalrequest-mail.yaml": applies,
	"notification/template-msteams.yaml":              applies,
	"openapi/demo-failover-spec.yaml":                 applies,
	"openapi/openapi-spec.yaml":                       applies,
	"openapi/openapi.yaml":                            applies,
	"quickstart/apispec.yaml":                         applies,
	"quickstart/environment.yaml":                     applies,
	"quickstart/eventconfig-dataplane1.yaml":          applies,
	"quickstart/group.yaml":                           applies,
	"quickstart/rover.yaml":                           applies,
	"quickstart/team.yaml":                            applies,
	"quickstart/zone-dataplane1.yaml":                 applies,
	"resources/group.yaml":                            applies,
	"resources/remoteorganization.yaml":               "spec.clientId: give the client_id of a team token",
	"resources/rover-remote-org.yaml":                 applies,
	"resources/rover.yaml":                            "spec.exposures[0].api.upstreams[0].url: foo-service is a loopback, link-local, private or cluster-internal host",
}

var (
	sampleEnvironment = regexp.MustCompile(`(?m)((?:environment|namespace|name): )"?(?:controlplane(?:-system)?|poc|foo)"?$`)
	sampleZone        = regexp.MustCompile(`(?m)(zone: dataplane1|zone: zone-a|name: dataplane2)$`)
	ofAdministrators  = regexp.MustCompile(`(?m)^kind: (Environment|Zone|RemoteOrganization|Group|Team|Notification(Template)?)$`)
)

// takesTheSamples gives them this world's environment and zone. A dry run meets the schemas and admission
// but stores nothing, so nothing connects to their hosts.
func (w *world) takesTheSamples() {
	dir := os.DirFS(filepath.Join("..", "..", "..", "shared", "samples", "controlplane"))
	if _, err := fs.Stat(dir, "."); err != nil && os.Getenv("CI") != "true" {
		w.Skip("the samples are not beside the project")
	}
	var files []string
	require.NoError(w, fs.WalkDir(dir, ".", func(path string, _ fs.DirEntry, err error) error {
		if strings.HasSuffix(path, ".yaml") {
			files = append(files, path)
		}
		return err
	}))
	require.ElementsMatch(w, slices.Collect(maps.Keys(controlPlaneSamples)), files)

	for _, file := range files {
		w.Run(file, func(t *testing.T) {
			data, err := fs.ReadFile(dir, file)
			require.NoError(t, err)
			text := sampleZone.ReplaceAllStringFunc(sampleEnvironment.ReplaceAllString(string(data), "${1}"+w.name), func(line string) string {
				return strings.Fields(line)[0] + " " + w.zone.Name
			})
			namespace := w.web
			if strings.Contains(text, "kind: EventConfig") {
				namespace = w.zone.Status.Namespace
				text = strings.NewReplacer("controlplane--dataplane1", namespace, "dataplane1", w.zone.Name).Replace(text)
			}
			if ofAdministrators.MatchString(text) {
				namespace = w.name
			}
			output, code := w.shell(text, "windlass", "apply", "--dry-run=server", "-f", "-", "-n", namespace)
			if saying := controlPlaneSamples[file]; saying == applies {
				assert.Zero(t, code, output)
				assert.Regexp(t, `(created|configured|unchanged) \(server dry run\)`, output)
			} else {
				assert.Equal(t, 1, code, output)
				assert.Contains(t, output, saying)
				assert.Equal(t, 1, strings.Count(output, "error: standard input"), output)
			}
		})
	}
}
