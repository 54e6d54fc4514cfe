// Package source ties what is wrong with an object to the place in the file where it was written.
package source

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
)

// Problem is an error or a warning about one field.
type Problem struct {
	// Field is the field as it was written.
	Field string `json:"field"`
	// Path is that field in the Kubernetes resource.
	Path   string `json:"path,omitempty"`
	Line   int    `json:"line,omitempty"`
	Detail string `json:"detail"`
}

func (p Problem) String() string {
	if p.Field == "" {
		return p.Detail
	}
	return p.Field + ": " + p.Detail
}

// Problems is an error that names fields.
type Problems []Problem //nolint:errname // Warnings have this type too.

func (p Problems) Error() string {
	var lines []string
	for _, problem := range p {
		lines = append(lines, problem.String())
	}
	return strings.Join(lines, "; ")
}

// With adds the problems about other fields than p's, and sorts all by line. What is missing from a field
// that could not be read, or below it, is no news.
func (p Problems) With(others Problems) Problems {
	all := slices.Clone(p)
	for _, other := range others {
		if !slices.ContainsFunc(p, func(known Problem) bool { return known.Path != "" && Within(other.Path, known.Path) }) {
			all = append(all, other)
		}
	}
	slices.SortStableFunc(all, func(a, b Problem) int { return cmp.Compare(a.Line, b.Line) })
	return all
}

// Within reports whether path is parent or lies below it.
func Within(path, parent string) bool {
	rest, found := strings.CutPrefix(path, parent)
	return found && (rest == "" || rest[0] == '.' || rest[0] == '[')
}

// Suggest returns advice on a word that is none of the known ones: the nearest if one is near, or else all.
func Suggest(word string, known []string) string {
	const longest = 64
	best, bound := "", 2+len(word)/5
	for _, candidate := range known {
		if d := distance(strings.ToLower(word[:min(len(word), longest)]), strings.ToLower(candidate)); d < bound {
			best, bound = candidate, d
		}
	}
	if best != "" && len(word) <= longest {
		return fmt.Sprintf("did you mean %s?", best)
	}
	return "use one of " + strings.Join(known, ", ")
}

// distance counts the insertions, deletions, replacements and swaps that turn a into b.
func distance(a, b string) int {
	cost := make([][]int, len(a)+1)
	for i := range cost {
		cost[i] = make([]int, len(b)+1)
		for j := range cost[i] {
			switch {
			case i == 0 || j == 0:
				cost[i][j] = i + j
			case a[i-1] == b[j-1]:
				cost[i][j] = cost[i-1][j-1]
			case i > 1 && j > 1 && a[i-1] == b[j-2] && a[i-2] == b[j-1]:
				cost[i][j] = 1 + min(cost[i-2][j-2], cost[i-1][j], cost[i][j-1])
			default:
				cost[i][j] = 1 + min(cost[i-1][j-1], cost[i-1][j], cost[i][j-1])
			}
		}
	}
	return cost[len(a)][len(b)]
}
