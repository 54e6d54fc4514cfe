package names

import (
	"regexp"
	"strings"
)

var (
	notInName  = regexp.MustCompile(`[^a-z0-9.-]`)
	aroundDots = regexp.MustCompile(`[.-]*\.[.-]*`)
)

// Specification returns the name of the ApiSpecification for a bare OpenAPI document. It is the one that roverctl
// gives, so that both programs mean the same object. Unlike API, it is the same for /a/b-c/v1 and /a-b/c/v1.
func Specification(basePath string) string {
	return strings.Trim(aroundDots.ReplaceAllString(notInName.ReplaceAllString(strings.ToLower(basePath), "-"), "."), ".-")
}
