package config

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/yaml"

	configv1 "github.com/windlass-dev/windlass/api/config/v1"
)

func bundleOf(t *testing.T, spec string) *configv1.ConfigBundle {
	bundle := &configv1.ConfigBundle{ObjectMeta: metav1.ObjectMeta{Namespace: "home", Name: "app"}}
	require.NoError(t, yaml.UnmarshalStrict([]byte(spec), &bundle.Spec))
	return bundle
}

func TestValidate(t *testing.T) {
	for spec, saying := range map[string]string{
		"configMapName: Not_A_Name":                                      "spec.configMapName",
		"{data: {a: b}, binaryData: {a: Yg==}}":                          "in spec.data too",
		"binaryData: {..: Yg==}":                                         "spec.binaryData[..]",
		"data: {a: " + strings.Repeat("x", 1<<20+1) + "}":                "at most 1 MiB",
		"namespaceSelector: {matchExpressions: [{key: a, operator: X}]}": "spec.namespaceSelector",
	} {
		assert.ErrorContains(t, Validate(bundleOf(t, spec)).Errors.ToAggregate(), saying)
	}
}

func TestCompare(t *testing.T) {
	for _, c := range []struct{ was, is, verbs string }{
		{"data: {a: b}", "data: {a: b}", ""},
		{"{}", "{data: {}, binaryData: {}}", ""},
		{"data: {a: b}", "data: {a: c}", "update"},
		{"data: {a: b}", "binaryData: {a: Yg==}", "update"},
		{"data: {a: b}", "{data: {a: b}, immutable: true}", "update"},
		{"{data: {a: b}, immutable: true}", "data: {a: b}", "delete create"},
		{"{data: {a: b}, immutable: true}", "{data: {a: c}, immutable: true}", "delete create"},
	} {
		was, is := bundleOf(t, c.was), bundleOf(t, c.is)
		current := Compare(was, Digest(was.Spec), "home", nil).ConfigMap
		assert.Equal(t, c.verbs, strings.Join(Compare(is, Digest(is.Spec), "home", current).Verbs, " "), "%s to %s", c.was, c.is)
	}
}

func TestPlacesHasLimits(t *testing.T) {
	var namespaces []*corev1.Namespace
	for i := range maxCopies + 1 {
		namespaces = append(namespaces, &corev1.Namespace{ObjectMeta: metav1.ObjectMeta{Name: fmt.Sprint("n", i)}})
	}
	places, err := Places(bundleOf(t, "{}"), namespaces)
	require.NoError(t, err)
	assert.Equal(t, []string{"home"}, places)

	all := bundleOf(t, "namespaceSelector: {}")
	_, err = Places(all, namespaces)
	assert.ErrorContains(t, err, "picks 1001 namespaces")
	_, err = Places(all, namespaces[1:])
	assert.NoError(t, err)
	all.Spec.Data = map[string]string{"a": strings.Repeat("x", 1<<20)}
	_, err = Places(all, namespaces[:65])
	assert.ErrorContains(t, err, "64 MiB together")
}

func TestUses(t *testing.T) {
	for _, spec := range []string{
		"volumes: [{configMap: {name: app}}]",
		"volumes: [{projected: {sources: [{secret: {name: other}}, {configMap: {name: app}}]}}]",
		"initContainers: [{envFrom: [{secretRef: {name: other}}, {configMapRef: {name: app}}]}]",
		"containers: [{env: [{value: x}, {valueFrom: {configMapKeyRef: {name: app}}}]}]",
	} {
		w := Workload{Template: &corev1.PodTemplateSpec{}}
		require.NoError(t, yaml.UnmarshalStrict([]byte(spec), &w.Template.Spec))
		assert.True(t, w.Uses("app"), spec)
		assert.False(t, w.Uses("other"), spec)
	}
}
