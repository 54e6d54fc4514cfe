package cluster

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"go.yaml.in/yaml/v3"
)

const commented = `# Head.
x-labels: &labels
    team: a   # shared

metadata:
    # About the version.
    version:   "1"  # why
    labels: *labels

    annotations:
        <<: *labels
        note: |
            one

            # not a comment
    # Trailing.

opencenter:
    meta: {name: a}
    infrastructure:
        ssh:
            user: a
            username: a
            authorized_keys:
            - one # first
            - two

        compute:
            master_nodes:
              - name: a   # odd spacing stays
                id: b
# Foot.
`

func TestAnEditRewritesOnlyItsOwnLines(t *testing.T) {
	const keys, nodes = PathInfrastructure + "ssh.authorized_keys", PathCompute + "master_nodes"
	const listed = "authorized_keys:\n            - one # first\n            - two\n"
	for edit, change := range map[string][2]string{
		"metadata.version=2":               {`version:   "1"  # why`, `version: "2" # why`},
		"metadata.version=1":               {"", ""},
		"metadata.created_by=a: #b":        {"# not a comment\n", "# not a comment\n    created_by: 'a: #b'\n"},
		"metadata.annotations.note=true":   {"|\n            one\n\n            # not a comment", `"true"`},
		"metadata.labels.team=b":           {"labels: *labels", "labels:\n        team: b"},
		"metadata.annotations.team=b":      {"# not a comment\n", "# not a comment\n        team: b\n"},
		PathMeta + "env=dev":               {"{name: a}", "{name: a, env: dev}"},
		"opentofu.backend.type=s3":         {"id: b\n", "id: b\nopentofu:\n    backend:\n        type: s3\n"},
		keys + "[2]=x":                     {listed, "authorized_keys:\n                - one # first\n                - two\n                - x\n"},
		nodes + "[0].id=c":                 {"id: b", "id: c"},
		nodes + "[0].name=c":               {"name: a   # odd", "name: c # odd"},
		PathInfrastructure + "ssh.user=b":  {"user: a\n            username: a", "user: b\n            username: b"},
		"-metadata.version":                {"    version:   \"1\"  # why\n", ""},
		"-metadata.created_by":             {"", ""},
		"-" + keys:                         {"            " + listed, ""},
		"-" + nodes + "[0]":                {"master_nodes:\n              - name: a   # odd spacing stays\n                id: b", "master_nodes: []"},
		PathPools + "[0].name=${env:NAME}": {"id: b\n", "id: b\n            additional_server_pools_worker:\n                - name: ${env:NAME}\n"},
	} {
		file := File{Text: []byte(commented)}
		if path, unsets := strings.CutPrefix(edit, "-"); unsets {
			require.NoError(t, file.Unset(path), edit)
		} else {
			require.NoError(t, file.Assign(edit), edit)
		}
		assert.Equal(t, strings.Replace(commented, change[0], change[1], 1), string(file.Text), edit)
	}
}

func TestARefusedEditLeavesTheFile(t *testing.T) {
	for edit, want := range map[string]string{
		"metadata.verson=2":                    "did you mean version?",
		PathCompute + "master_count=many":      "must be a whole number",
		PathCompute + "master_nodes[5].id=x":   "has no item 5",
		PathCompute + "master_nodes.id=x":      "is a list",
		PathCompute + "master_nodes=[{no: 1}]": "unknown key",
		"metadata.labels.example.com/a=b":      "in brackets",
		PathServices + "loki.dns_provider=x":   "unknown key",
		PathGitOps + "git_url=x":               "it is now repository.url",
		"=x":                                   "the path is empty",
	} {
		file := File{Text: []byte(commented)}
		assert.ErrorContains(t, file.Assign(edit), want)
		assert.Equal(t, commented, string(file.Text))
	}
	file := File{Text: []byte(commented)}
	assert.ErrorContains(t, file.Unset("metadata.annotations.team"), "edit the file by hand", "the merge key would bring it back")
	assert.ErrorContains(t, file.Unset("metadata.verson"), "did you mean version?")
	assert.ErrorContains(t, file.Unset("x-labels"), "edit the file by hand")
	assert.Equal(t, commented, string(file.Text))
}

func TestAnEditFindsAServiceUnderTheOlderSpelling(t *testing.T) {
	const older = "opencenter:\n  managed-service:\n    alert-proxy:\n      enabled: false\n      http_route_fqdn: alerts.example.com\n"
	file := File{Text: []byte(older)}
	require.NoError(t, file.Assign(PathManagedServices+"alert-proxy.enabled=true"))
	assert.Equal(t, strings.Replace(older, "false", "true", 1), string(file.Text))
}

func TestEveryTextFieldOfASampleChangesInPlace(t *testing.T) {
	original := sample(t, "kind-minimal")
	document, err := read(original, nil)
	require.NoError(t, err)
	edited := 0
	var visit func(*yaml.Node, string)
	visit = func(n *yaml.Node, path string) {
		for path, child := range children(n, path) {
			visit(child, path)
		}
		if n.Tag == tagString && !strings.Contains(path, "[") {
			file := File{Text: original}
			require.NoError(t, file.change(path, text("new")))
			want := strings.Split(string(original), "\n")
			key, _, _ := strings.Cut(want[n.Line-1], ":")
			want[n.Line-1] = key + ": new"
			assert.Equal(t, strings.Join(want, "\n"), string(file.Text), path)
			edited++
		}
	}
	visit(document, "")
	assert.Greater(t, edited, 30)
}
