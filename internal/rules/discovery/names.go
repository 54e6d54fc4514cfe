package discovery

import (
	"fmt"
	"hash/fnv"
	"path"
	"regexp"
	"strings"

	"github.com/windlass-dev/windlass/internal/rules/names"
)

const maxName = 63

var separators = regexp.MustCompile(`[^a-z0-9]+`)

func clean(text string) string {
	return strings.Trim(separators.ReplaceAllString(strings.ToLower(text), "-"), "-")
}

// ComponentName is the name that a package's Component gets if no other package has it.
func ComponentName(name string) string {
	const readable = 57
	cleaned := clean(name)
	if len(cleaned) < readable {
		return cleaned
	}
	hash := fnv.New32a()
	_, _ = hash.Write([]byte(name)) // A hash takes every write.
	return fmt.Sprintf("%s-%x", cleaned[:readable], hash.Sum32())
}

// versionName is the name that a ComponentVersion gets if it is free. Cutting alone would drop the version.
func versionName(name, version string) string {
	cleaned := clean(name + "-" + version)
	if len(cleaned) <= maxName {
		return cleaned
	}
	return distinguish(cleaned, name, version)
}

func distinguish(name string, by ...string) string {
	const digits = 8
	return strings.TrimRight(name[:min(len(name), maxName-digits-1)], "-") + "-" + names.Digest(by...)[:digits]
}

// SameVersion reports whether two versions differ in no more than a leading v.
func SameVersion(a, b string) bool { return strings.TrimPrefix(a, "v") == strings.TrimPrefix(b, "v") }

// OCMName returns the name of the OCM component that a repository holds, or else the repository's path.
func OCMName(repository string) (name string, isOCM bool) {
	if _, name, isOCM = strings.Cut("/"+repository, "/component-descriptors/"); isOCM {
		return name, true
	}
	return repository, false
}

// Tagged returns what a tag would be, if it is a package at all. OCM and Helm each have their own
// stand-in for the + that a tag cannot hold.
func Tagged(repository, tag string) Package {
	const build = ".build-"
	p := Package{Location: repository, Tag: tag, Name: path.Base(repository), Version: strings.ReplaceAll(tag, "_", "+")}
	if name, isOCM := OCMName(repository); isOCM {
		p.Name, p.Version = name, tag
		if i := strings.LastIndex(tag, build); i >= 0 {
			p.Version = tag[:i] + "+" + tag[i+len(build):]
		}
	}
	return p
}

var (
	fullyVersioned   = regexp.MustCompile(`^(.+?)-(v?\d+\.\d+\.\d+([-+].+)?)\.tgz$`)
	looselyVersioned = regexp.MustCompile(`^(.+)-(v?\d+(\.\d+)?)\.tgz$`)
)

// Filed returns the chart that a file is, going by the name that Helm gives archives.
func Filed(key string) (Package, bool) {
	for _, pattern := range []*regexp.Regexp{fullyVersioned, looselyVersioned} {
		if match := pattern.FindStringSubmatch(path.Base(key)); match != nil {
			return Package{Location: key, Name: match[1], Version: match[2]}, true
		}
	}
	return Package{}, false
}

// packageAt returns the name of the package at a location of any sort of source.
func packageAt(location string) string {
	if p, isFile := Filed(location); isFile {
		return p.Name
	}
	return Tagged(location, "").Name
}
