package api

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/util/validation/field"

	roverv1 "github.com/windlass-dev/windlass/api/rover/v1"
	"github.com/windlass-dev/windlass/internal/rules/object"
)

var (
	headerName = regexp.MustCompile(`^[A-Za-z0-9_-]{1,128}$`)
	// The gateway, or the connection to the upstream, relies on these.
	reservedHeader = regexp.MustCompile(`^(x-(consumer|credential|anonymous|forwarded|kong|windlass)-.*|x-scopes|x-real-ip|x-authenticated-groups|` +
		`host|connection|content-length|transfer-encoding|upgrade|te|trailer|keep-alive|proxy-connection|expect|via)$`)
)

// HeaderKey returns a header's name as servers compare it. Many read an underscore as a dash.
func HeaderKey(name string) string { return strings.ReplaceAll(strings.ToLower(name), "_", "-") }

// SplitHeader takes name:value apart.
func SplitHeader(pair string) (name, value string) {
	name, value, _ = strings.Cut(pair, ":")
	return strings.TrimSpace(name), strings.Trim(value, " ")
}

// CheckHeaderValue refuses text that Kong would not pass on as it stands. The error does not repeat it.
func CheckHeaderValue(value string) error {
	switch {
	case value == "":
		return errors.New("the value is empty; write the header as name:value")
	case strings.Contains(value, "$("):
		return errors.New("the value holds $(, which Kong would run as a program; remove it")
	case strings.HasPrefix(value, ":"):
		return errors.New("the value starts with a colon, which Kong would drop; remove it")
	case strings.ContainsFunc(value, func(r rune) bool { return r < ' ' || r > '~' }):
		return errors.New("the value may hold only printable ASCII characters")
	}
	return nil
}

func checkHeaderName(name string) error {
	if !headerName.MatchString(name) {
		return fmt.Errorf("%q must be a header name of at most 128 letters, digits, dashes and underscores", object.Shorten(name, 40))
	}
	if reservedHeader.MatchString(HeaderKey(name)) {
		return fmt.Errorf("the gateway sets %s itself; choose another header", name)
	}
	return nil
}

func checkHeaders(f *object.Findings, parent *field.Path, transformation *roverv1.Transformation) {
	path, changes := parent.Child("transformation", "request", "headers"), transformation.Headers()
	for i, name := range changes.Remove {
		f.Check(path.Child("remove").Index(i), checkHeaderName(name))
	}
	var added []string
	for i, pair := range changes.Add {
		name, value := SplitHeader(pair)
		switch key, at := HeaderKey(name), path.Child("add").Index(i); {
		case !strings.Contains(pair, ":"):
			f.Refuse(at, "write the header as name:value")
		case key == "authorization":
			f.Refuse(at, "credentials belong in a Secret; use security.m2m to send them")
		case slices.Contains(added, key):
			f.Refuse(at, "%s is added twice; join the values with a comma", name)
		default:
			f.Check(at, checkHeaderName(name))
			f.Check(at, CheckHeaderValue(value))
			added = append(added, key)
		}
	}
}
