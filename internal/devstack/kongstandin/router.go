package kongstandin

import (
	"cmp"
	"net"
	"net/http"
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// route is one path of a route, ready for matching.
type route struct {
	entity, service document
	hosts, methods  []string
	path            string
	pattern         *regexp.Regexp
}

// compilePath returns the pattern of a regular-expression path, and nil for a plain one.
func compilePath(routePath string) (*regexp.Regexp, error) {
	if expression, isPattern := strings.CutPrefix(routePath, "~"); isPattern {
		return regexp.Compile("^" + expression)
	}
	return nil, nil
}

// buildRoutes returns the routes in the order in which Kong tries them.
func buildRoutes(serving *tables) []route {
	var routes []route
	for _, entity := range serving.rows[routeKind] {
		service, paths := serving.rows[serviceKind][parent(entity, "service")], texts(entity, "paths")
		if service != nil && !flag(service, "enabled") {
			continue
		}
		if len(paths) == 0 {
			paths = []string{""}
		}
		for _, routePath := range paths {
			pattern, _ := compilePath(routePath) // It compiled when it was stored.
			routes = append(routes, route{entity, service, texts(entity, "hosts"), texts(entity, "methods"), routePath, pattern})
		}
	}
	slices.SortFunc(routes, func(a, b route) int {
		return cmp.Or(slices.Compare(b.rank(), a.rank()), cmp.Compare(text(b.entity, "id"), text(a.entity, "id")))
	})
	return routes
}

// rank puts routes with more conditions first, then patterns, then longer paths.
func (r route) rank() []int {
	conditions := min(len(r.hosts), 1) + min(len(r.methods), 1) + min(len(r.path), 1) + min(len(part(r.entity, "headers")), 1)
	if r.pattern != nil {
		return []int{conditions, 1, 0}
	}
	return []int{conditions, 0, len(r.path)}
}

// match returns the start of requestPath that the route matches.
func (r route) match(request *http.Request, requestPath string) (string, bool) {
	if len(r.hosts) > 0 && !slices.Contains(r.hosts, request.Host) && !slices.Contains(r.hosts, hostname(request.Host)) ||
		len(r.methods) > 0 && !slices.Contains(r.methods, request.Method) {
		return "", false
	}
	headers := part(r.entity, "headers")
	for name := range headers {
		if !slices.Contains(texts(headers, name), request.Header.Get(name)) {
			return "", false
		}
	}
	if r.pattern == nil {
		return r.path, strings.HasPrefix(requestPath, r.path)
	}
	matched := r.pattern.FindString(requestPath)
	return matched, matched != ""
}

func hostname(host string) string {
	if name, _, err := net.SplitHostPort(host); err == nil {
		return name
	}
	return host
}

var escapedUnreserved = regexp.MustCompile(`(?i)%(2[de]|3[0-9]|[46][1-9a-f]|[57][0-9a]|5f|7e)`)

// normalize resolves needless escapes, dot segments and doubled slashes, as Kong does before routing.
func normalize(escapedPath string) string {
	decoded := escapedUnreserved.ReplaceAllStringFunc(escapedPath, func(escape string) string {
		character, _ := strconv.ParseUint(escape[1:], 16, 8)
		return string(rune(character))
	})
	clean := path.Clean("/" + decoded)
	if strings.HasSuffix(decoded, "/") && clean != "/" {
		return clean + "/"
	}
	return clean
}

// upstreamPath joins what is left of the request's path to the service's, with one slash.
func (r route) upstreamPath(requestPath, matched string) string {
	base, rest := strings.TrimSuffix(text(r.service, "path"), "/"), requestPath
	if flag(r.entity, "strip_path") {
		rest = strings.TrimPrefix(strings.TrimPrefix(requestPath[len(matched):], "../"), "./")
	}
	if rest = strings.TrimPrefix(rest, "/"); rest == "" && !strings.HasSuffix(requestPath, "/") {
		return cmp.Or(base, "/")
	}
	return base + "/" + rest
}
