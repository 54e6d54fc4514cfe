package convert

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/text/encoding/unicode"
	"sigs.k8s.io/yaml"
)

func read(text string) []Manifest {
	return Input{Paths: []string{"-"}, Stdin: strings.NewReader(text)}.Read()
}

func assertObject(t *testing.T, want string, m Manifest) {
	t.Helper()
	require.NoError(t, m.Err)
	require.NotNil(t, m.Object)
	got, err := yaml.Marshal(m.Object.Object)
	require.NoError(t, err)
	assert.YAMLEq(t, want, string(got))
}

func TestSolArBecomesWindlass(t *testing.T) {
	expand := strings.NewReplacer(
		"OLD", "apiVersion: solar.opendefense.cloud/v1alpha1", "NEW", "apiVersion: delivery.windlass.dev/v1", "NAME", "metadata: {name: a}",
		"SOLAR", "solar.opendefense.cloud", "OURS", "delivery.windlass.dev", "RBAC", "apiVersion: rbac.authorization.k8s.io/v1",
	).Replace
	for name, c := range map[string]struct{ from, to, notice string }{
		"an export": {
			from: `{OLD, kind: Target, spec: {userdata: null}, status: {bootstrapVersion: 3}, metadata: {name: a, uid: u, resourceVersion: "7",
				labels: {solar.bwi.io/x: b, env: c}, finalizers: [SOLAR/target-finalizer, example.com/keep], ownerReferences: [{OLD, kind: Profile, name: p}]}}`,
			to: `{NEW, kind: Target, spec: {}, metadata: {name: a, labels: {OURS/x: b, env: c}, finalizers: [example.com/keep]}}`,
		},
		"selectors": {
			from:   `{OLD, kind: Profile, NAME, spec: {userdata: {}, targetSelector: {matchLabels: {SOLAR/x: b}, matchExpressions: [{key: SOLAR/z}]}}}`,
			to:     `{NEW, kind: Profile, NAME, spec: {targetSelector: {matchLabels: {OURS/x: b}, matchExpressions: [{key: OURS/z}]}}}`,
			notice: "spec.userdata is dropped",
		},
		"values": {
			from:   `{OLD, kind: Release, NAME, spec: {values: {SOLAR/x: "{{ b }}", big: 9007199254740993, unset: null}}}`,
			to:     `{NEW, kind: Release, NAME, spec: {values: {SOLAR/x: "{{ b }}", big: 9007199254740993, unset: null}}}`,
			notice: "stays text",
		},
		"kro": {
			from: `{OLD, kind: ComponentVersion, NAME, spec: {entrypoint: {type: kro}}}`, to: `{NEW, kind: ComponentVersion, NAME, spec: {entrypoint: {}}}`, notice: "kro",
		},
		"a grant": {
			from:   `{OLD, kind: ReferenceGrant, NAME, spec: {from: [{group: SOLAR, kind: Target}, {kind: RenderArtifact}], to: [{group: SOLAR}]}}`,
			to:     `{NEW, kind: ReferenceGrant, NAME, spec: {from: [{group: OURS, kind: Target}], to: [{group: OURS}]}}`,
			notice: "RenderArtifacts",
		},
		"a role": {
			from:   `{RBAC, kind: Role, NAME, rules: [{apiGroups: [SOLAR], resources: [renderbindings]}, {apiGroups: [apps, SOLAR], resources: [targets]}]}`,
			to:     `{RBAC, kind: Role, NAME, rules: [{apiGroups: [apps, OURS], resources: [targets]}]}`,
			notice: "renderbindings",
		},
		"another kind":        {from: `{apiVersion: v1, kind: Secret, metadata: {name: a, labels: {SOLAR/x: b}}}`, to: `{apiVersion: v1, kind: Secret, metadata: {name: a, labels: {SOLAR/x: b}}}`},
		"a record":            {from: `{OLD, kind: RenderTask, NAME}`, notice: "left out"},
		"a needless grant":    {from: `{OLD, kind: ReferenceGrant, NAME, spec: {from: [{kind: RenderArtifact}]}}`, notice: "left out"},
		"a Profile's binding": {from: `{OLD, kind: ReleaseBinding, metadata: {name: a, ownerReferences: [{OLD, kind: Profile, name: p}]}}`, notice: "the Profile p makes"},
	} {
		t.Run(name, func(t *testing.T) {
			manifests := read(expand(c.from))
			require.Len(t, manifests, 1)
			require.NoError(t, manifests[0].Err)
			assert.Contains(t, strings.Join(manifests[0].Notices, "\n"), c.notice)
			assert.Equal(t, c.notice == "", len(manifests[0].Notices) == 0)
			if c.to == "" {
				assert.Nil(t, manifests[0].Object)
			} else {
				assertObject(t, expand(c.to), manifests[0])
			}
		})
	}
}

const configMap = "apiVersion: v1\nkind: ConfigMap\nmetadata:\n  name: a\ndata:\n  text: |\n    grüß\n    ---\n"

func TestFilesAsPeopleSaveThem(t *testing.T) {
	const asJSON = `{"apiVersion": "v1", "kind": "ConfigMap", "metadata": {"name": "a"}, "data": {"text": "grüß\n---\n"}}`
	two := configMap + "---\n" + configMap
	encode := func(order unicode.Endianness, mark unicode.BOMPolicy) string {
		text, err := unicode.UTF16(order, mark).NewEncoder().String(two)
		require.NoError(t, err)
		return text
	}
	for name, text := range map[string]string{
		"CRLF":            strings.ReplaceAll(two, "\n", "\r\n"),
		"joined BOMs":     "\ufeff" + configMap + "\ufeff---\n" + configMap,
		"UTF-16":          encode(unicode.LittleEndian, unicode.UseBOM),
		"unmarked UTF-16": encode(unicode.BigEndian, unicode.IgnoreBOM),
		"empty documents": "%YAML 1.2\n---\n# nothing\n--- # one\n" + configMap + "...\n---\n---\n" + configMap + "---",
		"JSON in a row":   asJSON + "\n\t" + asJSON,
		"a JSON array":    "[" + asJSON + "," + asJSON + "]",
		"anchors":         "apiVersion: v1\nkind: List\nitems:\n- &first " + asJSON + "\n- <<: *first\n  kind: ConfigMap\n",
	} {
		t.Run(name, func(t *testing.T) {
			manifests := read(text)
			require.Len(t, manifests, 2)
			assertObject(t, configMap, manifests[0])
			assertObject(t, configMap, manifests[1])
		})
	}
}

func TestABadDocumentIsNamedAndHidesNoOther(t *testing.T) {
	const head = "apiVersion: v1\nkind: Secret\n"
	for text, saying := range map[string]string{
		"a: b\nc: d: e\n":                     "line 11",
		"a: b\na: c\n":                        `line 11 repeats the key "a" of line 10`,
		"  a: b\nc: d\n":                      "text follows the end",
		"a: {{ .Values.b }}\n":                "render a template first",
		"a: &a [*a]\n":                        "nested deeper",
		"a:\n\tb: c\n":                        "line 11 is indented with a tab",
		"just words\n":                        "not a Kubernetes manifest",
		head:                                  "metadata.name is missing",
		head + "metadata: {name: 12}\n":       "metadata.name is not text",
		head + "metadata: {labels: {a: 1}}\n": "a in metadata.labels is not text",
		"{apiVersion: solar.opendefense.cloud/v2, kind: Target, metadata: {name: a}}\n":      "only solar.opendefense.cloud/v1alpha1",
		"{apiVersion: solar.opendefense.cloud/v1alpha1, kind: Taget, metadata: {name: a}}\n": "no such kind",
	} {
		manifests := read(configMap + "---\n" + text + "---\n" + configMap)
		require.Len(t, manifests, 3, text)
		assert.ErrorContains(t, manifests[1].Err, saying)
		assert.Contains(t, manifests[1].Place, "standard input:9: document 2")
		assertObject(t, configMap, manifests[2])
	}
}

func TestABadFileIsRefused(t *testing.T) {
	assert.ErrorContains(t, read(strings.Repeat(" ", MaxFileBytes+1))[0].Err, "limit of 16 MiB")
	assert.ErrorContains(t, read("a: &a " + strings.Repeat("x", 1<<20) + "\nb: [" + strings.Repeat("*a,", 20) + "]")[0].Err, "limit of 16 MiB")
	assert.ErrorContains(t, read("a: b\nc: gr\xfc\n")[0].Err, "line 2 is not UTF-8")
}

func TestFolders(t *testing.T) {
	dir := t.TempDir()
	require.NoError(t, os.Mkdir(filepath.Join(dir, "more"), 0o700))
	for _, name := range []string{"a.YML", "README.md", "._a.yaml", "more/b.yaml"} {
		require.NoError(t, os.WriteFile(filepath.Join(dir, name), []byte(configMap), 0o600))
	}
	flat := Input{Paths: []string{dir, filepath.Join(dir, "absent")}}.Read()
	require.Len(t, flat, 3)
	assertObject(t, configMap, flat[0])
	assert.Equal(t, []string{"this folder is not read without -R"}, flat[1].Notices)
	assert.ErrorIs(t, flat[2].Err, os.ErrNotExist)

	deep := Input{Paths: []string{dir}, Recursive: true}.Read()
	require.Len(t, deep, 2)
	assertObject(t, configMap, deep[1])
}
