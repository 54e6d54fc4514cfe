package object

import (
	"fmt"
	"strings"

	"k8s.io/apimachinery/pkg/util/validation"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/windlass-dev/windlass/api/common"
	"github.com/windlass-dev/windlass/internal/rules/names"
)

// Findings collects what admission has to say about an object.
type Findings struct {
	Errors   field.ErrorList
	Warnings []string
}

// Refuse records an error. It leaves the value out, as that may be a secret.
func (f *Findings) Refuse(path *field.Path, format string, args ...any) {
	f.Errors = append(f.Errors, field.Invalid(path, field.OmitValueType{}, fmt.Sprintf(format, args...)))
}

// Check records err, if there is one.
func (f *Findings) Check(path *field.Path, err error) {
	if err != nil {
		f.Refuse(path, "%v", err)
	}
}

// Warn records something that is accepted, but probably not what the author wants.
func (f *Findings) Warn(path *field.Path, format string, args ...any) {
	f.Warnings = append(f.Warnings, path.String()+": "+fmt.Sprintf(format, args...))
}

// Slug refuses a name that cannot be a part of a derived name.
func (f *Findings) Slug(path *field.Path, name string) {
	if !names.IsSlug(name) || len(name) > validation.DNS1123LabelMaxLength {
		f.Refuse(path, "%q must be at most 63 lower-case letters, digits and single dashes, such as my-name", Shorten(name, 80))
	}
}

// Namespace refuses a name that would give a namespace name longer than Kubernetes allows.
func (f *Findings) Namespace(path *field.Path, namespace string) {
	if excess := len(namespace) - validation.DNS1123LabelMaxLength; excess > 0 {
		f.Refuse(path, "the namespace %s would be too long; shorten the name by %d characters", namespace, excess)
	}
}

// Secret refuses a broken secret reference, and warns about a literal.
func (f *Findings) Secret(path *field.Path, value common.SecretValue) {
	_, _, isReference := SecretReference(value)
	switch {
	case value == "" || isReference:
	case strings.HasPrefix(string(value), secretPrefix):
		f.Refuse(path, "a reference has the form secret/<name>/<key>")
	case strings.EqualFold(string(value), "rotate"):
		f.Refuse(path, "Windlass cannot rotate a secret that another system has issued; refer to a Secret as secret/<name>/<key> and change that")
	default:
		f.Warn(path, "anyone who can read this object can read the secret; put it in a Secret and write secret/<name>/<key>")
	}
}

const secretPrefix = "secret/"

// SecretReference splits secret/<name>/<key>.
func SecretReference(value common.SecretValue) (name, key string, ok bool) {
	rest, hasPrefix := strings.CutPrefix(string(value), secretPrefix)
	name, key, _ = strings.Cut(rest, "/")
	if !hasPrefix || len(validation.IsDNS1123Subdomain(name)) > 0 || len(validation.IsConfigMapKey(key)) > 0 {
		return "", "", false
	}
	return name, key, true
}
