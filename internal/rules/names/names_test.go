package names

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"k8s.io/apimachinery/pkg/util/validation"
)

func TestAPINamesAreValidAndDistinct(t *testing.T) {
	assert.Equal(t, "phoenix-echo-v1", API("/phoenix/echo/v1"))
	assert.Equal(t, API("/phoenix/echo/v1"), API("/Phoenix/Echo/v1"), "paths that differ in case compete for one claim")

	long := "/" + strings.Repeat("a", 79) + "/"
	paths := map[string]string{}
	for _, path := range []string{"/a/b/c/v1", "/a/b-c/v1", "/a-b/c/v1", "/a/b_c/v1", "/a/b.c/v1", "/a/-b/c/v1", "/~", "/_", long + "x/v1", long + "y/v1"} {
		name := API(path)
		assert.Empty(t, validation.IsDNS1123Subdomain(name), name)
		assert.NotContains(t, name, Separator)
		assert.NotContains(t, paths, name, "%s and %s collide", path, paths[name])
		paths[name] = path
	}
}

func TestNamespaces(t *testing.T) {
	for namespace, want := range map[string][2]string{
		"dev": {"dev", ""}, "dev--local": {"dev", ""}, "pre-prod--shop--web-app": {"pre-prod", "shop--web-app"},
	} {
		assert.Equal(t, want, [2]string{Environment(namespace), Team(namespace)})
	}
}
