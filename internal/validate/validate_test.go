package validate

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/windlass-dev/windlass/internal/convert"
)

func TestProblemsHaveLinesAndFields(t *testing.T) {
	for name, c := range map[string]struct {
		text string
		want []string
	}{
		"a Rover file, by its reader, the schema and the rules": {`---
apiVersion: tcp.ei.telekom.de/v1
kind: Rover
metadata: {name: My_Shop}
spec:
  zone: Main
  clientSecret: hunter2
  exposures:
    - basePath: shop/v1
      upstream: ftp://example.com
      approval: nobody
    - basePath: /shop/v2
`, []string{
			`4 metadata.name: "My_Shop" must be`, "6 spec.zone: should match", "9 spec.exposures[0].basePath: \"shop/v1\" must be a path",
			"10 spec.exposures[0].upstream: must be an http", `11 spec.exposures[0].approval: "nobody" is unknown; use one of SIMPLE, AUTO, FOUREYES`,
			"12 spec.exposures[1].upstream: is missing",
		}},
		"a resource": {`apiVersion: rover.cp.ei.telekom.de/v1
kind: Rover
metadata: {name: shop}
spec:
  exposures:
    - api:
        basePath: /shop/v1
        upstream: https://example.com
        visibility: world
        approvl: {}
`, []string{
			"4 spec.zone: is missing", `9 spec.exposures[0].api.visibility: "world" is unknown; did you mean World?`,
			"10 spec.exposures[0].api.approvl: there is no such field; did you mean approval?",
		}},
		"metadata": {`apiVersion: delivery.windlass.dev/v1
kind: Release
metadata:
  name: Pod_Info
  namespace: my.fleet
  labels: {tier: front end}
spec: {componentVersionRef: {name: a}}
`, []string{`4 metadata.name: "Pod_Info" must be`, `5 metadata.namespace: "my.fleet" must be`, `6 metadata.labels: "front end": a valid label`}},
		"a template": {`apiVersion: notification.windlass.dev/v1
kind: NotificationTemplate
metadata: {name: onboarded--mail}
spec:
  purpose: onboarded
  channelType: Email
  template: "Hello {{.team"
`, []string{"7 spec.template: "}},
		"a document":      {"openapi: 3.0.0\nservers: [{url: /shop/v2}]\ninfo:\n  version: 1.0.0\n", []string{"4 info.version is 1.0.0, so the base path /shop/v2 must end in /v1"}},
		"a mistyped kind": {`{apiVersion: rover.windlass.dev/v1, kind: Rovr, metadata: {name: a}}`, []string{"did you mean Rover?"}},
		"open fields":     {`{apiVersion: delivery.windlass.dev/v1, kind: Release, metadata: {name: a}, spec: {componentVersionRef: {name: a}, values: {any: thing}}}`, nil},
	} {
		t.Run(name, func(t *testing.T) {
			m := convert.Input{Paths: []string{"-"}, Stdin: strings.NewReader(c.text)}.Read()[0]
			problems, _ := Manifest(m)
			if m.Err != nil {
				problems = Explain(m, m.Err)
			}
			if assert.Len(t, problems, len(c.want)) {
				for i, problem := range problems {
					assert.Contains(t, fmt.Sprint(problem.Line, " ", problem), c.want[i])
				}
			}
		})
	}
}
