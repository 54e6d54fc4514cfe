package cluster

import (
	"cmp"
	"net/mail"
	"net/netip"
	"net/url"
	"path/filepath"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/Masterminds/semver/v3"
	"go.yaml.in/yaml/v3"
	"k8s.io/apimachinery/pkg/api/resource"
	"k8s.io/apimachinery/pkg/util/validation"
)

// formats are what an `is` tag may ask of text. "required" and "local" are the tag's other words.
var formats = map[string]struct {
	valid func(string) bool
	want  string
}{
	"name":     {IsName, "lower-case letters, digits, dashes and dots, such as my-name"},
	"label":    {func(s string) bool { return len(validation.IsDNS1123Label(s)) == 0 }, "at most 63 lower-case letters, digits and dashes"},
	"folder":   {IsOrganization, "at most 63 letters, digits, dashes, dots and underscores, starting with a letter or a digit"},
	"fqdn":     {func(s string) bool { return strings.Contains(s, ".") && IsName(strings.ToLower(s)) }, "a domain name, such as k8s.example.com"},
	"email":    {func(s string) bool { a, err := mail.ParseAddress(s); return err == nil && a.Address == s }, "an e-mail address"},
	"version":  {func(s string) bool { return parses(semver.StrictNewVersion(strings.TrimPrefix(s, "v"))) }, "a version with three parts, such as 1.35.4"},
	"ip":       {func(s string) bool { return address(s).Is4() }, "an IPv4 address"},
	"cidr":     {func(s string) bool { return prefix(s).Addr().Is4() }, "an IPv4 range, such as 10.42.0.0/16"},
	"url":      {isWebURL, "a URL that starts with https:// or http://, without a user or password"},
	"duration": {func(s string) bool { d, err := time.ParseDuration(s); return err == nil && d > 0 }, "a duration, such as 5m"},
	"quantity": {func(s string) bool { return parses(resource.ParseQuantity(s)) }, "a quantity, such as 500m or 2Gi"},
	"regexp":   {func(s string) bool { return parses(regexp.Compile(s)) }, "a regular expression"},
	"relative": {filepath.IsLocal, "a relative path without .."},
	"yaml":     {func(s string) bool { return yaml.Unmarshal([]byte(s), new(Opaque)) == nil }, "YAML: a block of keys"},
}

// ranges are what an `is` tag may ask of a number.
var ranges = map[string]struct {
	least, most int64
	want        string
}{
	"count":    {0, 100_000, "from 0 to 100000"},
	"positive": {1, 100_000, "from 1 to 100000"},
	"port":     {1, 65535, "a port, from 1 to 65535"},
	"vlan":     {0, 4094, "from 1 to 4094"},
}

// IsName reports whether a cluster, a pool or a service may be called so.
func IsName(name string) bool { return len(validation.IsDNS1123Subdomain(name)) == 0 }

var organization = regexp.MustCompile(`^[A-Za-z0-9][A-Za-z0-9._-]{0,62}$`)

// IsOrganization reports whether an organization may be called so.
func IsOrganization(name string) bool { return organization.MatchString(name) }

func isWebURL(text string) bool {
	u, err := url.Parse(text)
	return err == nil && (u.Scheme == "https" || u.Scheme == "http") && u.Host != "" && u.User == nil
}

func parses[T any](_ T, err error) bool { return err == nil }

// address and prefix return the zero value for text that is neither.
func address(text string) netip.Addr  { parsed, _ := netip.ParseAddr(text); return parsed }
func prefix(text string) netip.Prefix { parsed, _ := netip.ParsePrefix(text); return parsed }

func has(tag reflect.StructTag, word string) bool {
	return slices.Contains(strings.Fields(tag.Get("is")), word)
}

// checkFields holds each field to its tags. It quotes no value, as any may have come from a reference to a secret.
func checkFields(c *Config, r *Report) {
	p := providers[c.Infrastructure.Provider]
	c.walk(func(path string, tag reflect.StructTag, value reflect.Value) {
		kind := value.Kind()
		empty := kind == reflect.Int && value.IsZero() && lookup(c.document, path) == nil || (kind == reflect.String || kind == reflect.Slice) && value.Len() == 0
		switch {
		case empty && has(tag, "required") && !p.needsNo(path):
			r.lack(path, "is required", choices(tag))
		case empty:
		case value.Type() == reflect.TypeFor[string]() && Secret(value.String()).Missing() && (has(tag, "required") || p.block != "" && within(path, p.block)):
			if c.written(path) != nil {
				r.lack(path, "is still to be filled in", choices(tag))
			}
		case kind == reflect.String:
			checkText(path, tag, value.String(), r)
			if strings.HasSuffix(value.String(), "-placeholder") && c.written(path) != nil {
				r.Note(path, "still holds a placeholder", "fill it in before you deploy")
			}
		case kind == reflect.Int:
			for word := range strings.FieldsSeq(tag.Get("is")) {
				if limits, ok := ranges[word]; ok && (value.Int() < limits.least || value.Int() > limits.most) {
					r.Fail(path, "must be "+limits.want, "")
				}
			}
		}
	})
}

func checkText(path string, tag reflect.StructTag, value string, r *Report) {
	if allowed := strings.Fields(tag.Get("oneof")); len(allowed) > 0 && !slices.Contains(allowed, value) {
		r.Fail(path, "must be "+oneOf(allowed), DidYouMean(value, allowed))
	}
	for word := range strings.FieldsSeq(tag.Get("is")) {
		if format, ok := formats[word]; ok && !format.valid(value) {
			r.Fail(path, "must be "+format.want, "")
		}
	}
}

// wanted says in words what a field's tag allows. It is empty if that is anything.
func wanted(tag reflect.StructTag) string {
	want := oneOf(strings.Fields(tag.Get("oneof")))
	for word := range strings.FieldsSeq(tag.Get("is")) {
		want = cmp.Or(want, formats[word].want, ranges[word].want)
	}
	return want
}

func choices(tag reflect.StructTag) string {
	if want := wanted(tag); want != "" {
		return "it must be " + want
	}
	return ""
}

func oneOf(words []string) string {
	if len(words) < 2 {
		return strings.Join(words, "")
	}
	return strings.Join(words[:len(words)-1], ", ") + " or " + words[len(words)-1]
}
