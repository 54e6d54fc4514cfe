package discovery

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/Masterminds/semver/v3"
	"k8s.io/apimachinery/pkg/api/equality"
	"k8s.io/apimachinery/pkg/util/validation/field"

	deliveryv1 "github.com/windlass-dev/windlass/api/delivery/v1"
	"github.com/windlass-dev/windlass/internal/rules/object"
)

var repositoryPath = regexp.MustCompile(`^[a-z0-9]+((\.|__?|-+)[a-z0-9]+)*(/[a-z0-9]+((\.|__?|-+)[a-z0-9]+)*)*$`)

func isRepository(path string) bool { return len(path) <= 255 && repositoryPath.MatchString(path) }

// SourceOf returns the sort of place that a Registry is.
func SourceOf(spec deliveryv1.RegistrySpec) deliveryv1.Source {
	return cmp.Or(spec.Discovery.Source, deliveryv1.SourceOCI)
}

// Scheme returns http or https.
func Scheme(spec deliveryv1.RegistrySpec) string {
	if spec.PlainHTTP {
		return "http"
	}
	return "https"
}

// Validate checks what a Registry's schema cannot.
func Validate(spec deliveryv1.RegistrySpec) (f object.Findings) {
	root, settings, source := field.NewPath("spec"), spec.Discovery, SourceOf(spec)
	path := root.Child("discovery")
	_, err := NewFilter(settings)
	f.Check(path.Child("versions"), err)
	for i, repository := range settings.Repositories {
		if !isRepository(repository) {
			f.Refuse(path.Child("repositories").Index(i), "%q is not a repository's path without host and tag, such as charts/podinfo", repository)
		}
	}
	if source != deliveryv1.SourceOCI && len(settings.Repositories) > 0 {
		f.Refuse(path.Child("repositories"), "only the source OCI has repositories; use include")
	}
	if source == deliveryv1.SourceOCI && settings.Path != "" {
		f.Refuse(path.Child("path"), "only the sources HelmRepository and S3 have a path; use include or repositories")
	}
	if source == deliveryv1.SourceS3 && strings.Trim(settings.Path, "/") == "" {
		f.Refuse(path.Child("path"), "the source S3 needs bucket or bucket/folder here")
	}
	if source != deliveryv1.SourceS3 && settings.Region != "" {
		f.Refuse(path.Child("region"), "only the source S3 has a region")
	}
	switch {
	case spec.WebhookPath == "" && (spec.Flavor != "" || spec.WebhookSecretRef != nil):
		f.Warn(root.Child("webhookPath"), "without it, flavor and webhookSecretRef have no effect")
	case spec.WebhookPath == "":
	case spec.Flavor == "":
		f.Refuse(root.Child("flavor"), "a webhook needs one: zot, distribution or generic")
	case spec.WebhookSecretRef == nil:
		f.Warn(root.Child("webhookSecretRef"), "without it, the webhook refuses every request")
	}
	if spec.ScanInterval == nil && spec.WebhookPath == "" && !equality.Semantic.DeepEqual(settings, deliveryv1.Discovery{}) {
		f.Warn(path, "nothing is discovered without scanInterval or webhookPath")
	}
	return f
}

// Filter chooses among names and versions.
type Filter struct {
	repositories     []string
	include, exclude *regexp.Regexp
	versions         *semver.Constraints
}

// NewFilter fails if the range of versions is malformed.
func NewFilter(settings deliveryv1.Discovery) (f Filter, err error) {
	f = Filter{repositories: settings.Repositories, include: anyOf(settings.Include), exclude: anyOf(settings.Exclude)}
	if settings.Versions != "" {
		if f.versions, err = semver.NewConstraint(settings.Versions); err != nil {
			return f, fmt.Errorf(`%q is not a SemVer range, such as ">=1.2 <2"`, settings.Versions)
		}
	}
	return f, nil
}

func anyOf(patterns []string) *regexp.Regexp {
	if len(patterns) == 0 {
		return nil
	}
	alternatives := make([]string, len(patterns))
	for i, pattern := range patterns {
		alternatives[i] = strings.ReplaceAll(regexp.QuoteMeta(pattern), `\*`, ".*")
	}
	return regexp.MustCompile("^(" + strings.Join(alternatives, "|") + ")$")
}

// Name reports whether packages of a name are wanted.
func (f Filter) Name(name string) bool {
	return (f.include == nil || f.include.MatchString(name)) && (f.exclude == nil || !f.exclude.MatchString(name))
}

// Version reports whether text is a version, and a wanted one.
func (f Filter) Version(text string) bool {
	version, err := semver.NewVersion(text)
	return err == nil && (f.versions == nil || f.versions.Check(version))
}

// Repository reports whether an OCI repository is to be scanned. One that merely looks like the output
// of a render can be asked for by name.
func (f Filter) Repository(path string) bool {
	name, isOCM := OCMName(path)
	if len(f.repositories) > 0 {
		return slices.Contains(f.repositories, path) && f.Name(name)
	}
	segments := strings.Split(path, "/")
	last := segments[len(segments)-1]
	rendered := strings.HasPrefix(last, "release-") || strings.HasPrefix(last, "bootstrap-") || slices.Contains(segments, "windlass-charts")
	return (isOCM || !rendered) && f.Name(name)
}
