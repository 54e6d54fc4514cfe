// Package api holds the rules for Zones, ApiSpecifications and Rovers.
package api

import (
	"fmt"
	"regexp"
	"strings"

	"github.com/windlass-dev/windlass/internal/rules/names"
	"github.com/windlass-dev/windlass/internal/rules/object"
)

// PathRootLabel groups the claims that could be nested in each other: those with the same first segment.
const PathRootLabel = "windlass.dev/path-root"

const maxPathLength = 200

var pathSegment = regexp.MustCompile(`^[A-Za-z0-9._~-]+$`)

// CheckPath refuses a path that a gateway could read as anything but itself.
func CheckPath(path string) error {
	shown := object.Shorten(path, maxPathLength)
	rest, rooted := strings.CutPrefix(path, "/")
	switch {
	case len(path) > maxPathLength:
		return fmt.Errorf("the path has %d characters; shorten it to %d", len(path), maxPathLength)
	case !rooted || rest == "":
		return fmt.Errorf("%q must be a path that starts with a slash, such as /shop/orders/v1", shown)
	case strings.HasSuffix(rest, "/"):
		return fmt.Errorf("%q ends in a slash; remove that", shown)
	}
	for segment := range strings.SplitSeq(rest, "/") {
		if !pathSegment.MatchString(segment) || strings.Trim(segment, ".") == "" {
			return fmt.Errorf("%q has the segment %q; use letters, digits and . _ ~ - between single slashes", shown, segment)
		}
	}
	return nil
}

// PathRoot is the value of PathRootLabel.
func PathRoot(basePath string) string {
	first, _, _ := strings.Cut(strings.TrimPrefix(strings.ToLower(basePath), "/"), "/")
	return names.Digest(first)
}

// within reports whether path is parent or lies below it, ignoring case.
func within(path, parent string) bool {
	return strings.HasPrefix(strings.ToLower(path)+"/", strings.ToLower(parent)+"/")
}
