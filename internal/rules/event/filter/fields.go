package filter

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/tidwall/gjson"
)

var notAName = regexp.MustCompile(`^[0-9]*$|^\$$|[\[\]*,]|^[\s/]|\s$`)

// CheckPath says what is wrong with a path of a response filter. It refuses what looks like an index,
// a wildcard, a JSON pointer or several paths, because taken as a name that would exclude nothing.
func CheckPath(path string) error {
	if slices.ContainsFunc(strings.Split(path, "."), notAName.MatchString) {
		return fmt.Errorf("%q must be one path, of names with dots between them, like total.amount; items.price covers every item of a list", path)
	}
	return nil
}

// fields is a tree of names. A name that leads to nil stands for all that is below it.
type fields map[string]fields

func (f fields) add(path string) {
	name, rest, nested := strings.Cut(path, ".")
	below, known := f[name]
	switch {
	case !nested:
		f[name] = nil
	case !known:
		f[name] = fields{}
		f[name].add(rest)
	case below != nil:
		below.add(rest)
	}
}

// cut appends an object or list to out: with only the fields if keep is true, and otherwise without them.
func (f fields) cut(out []byte, value gjson.Result, keep bool) []byte {
	isObject, brackets := value.IsObject(), "[]"
	if isObject {
		brackets = "{}"
	}
	out = append(out, brackets[0])
	start := len(out)
	value.ForEach(func(name, member gjson.Result) bool {
		below, named := f, true
		if isObject {
			below, named = f[name.Str]
		}
		descend := below != nil && member.Type == gjson.JSON
		if covered := isObject && named && below == nil; !descend && covered != keep {
			return true
		}
		if len(out) > start {
			out = append(out, ',')
		}
		if isObject {
			out = append(append(out, name.Raw...), ':')
		}
		if descend {
			out = below.cut(out, member, keep)
		} else {
			out = append(out, member.Raw...)
		}
		return true
	})
	return append(out, brackets[1])
}
