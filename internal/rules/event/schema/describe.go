package schema

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/santhosh-tekuri/jsonschema/v6"
	"github.com/santhosh-tekuri/jsonschema/v6/kind"

	"github.com/windlass-dev/windlass/internal/rules/object"
)

const (
	maxCauses      = 5
	maxDescription = 1000
	maxQuotedValue = 40
)

// describe puts an error of the library on one line of bounded length.
func describe(err error) error {
	if invalid, ofSchema := errors.AsType[*jsonschema.SchemaValidationError](err); ofSchema {
		err = invalid.Err
	}
	var text string
	if failure, isTree := errors.AsType[*jsonschema.ValidationError](err); isTree {
		text = list(causes(failure), "; ")
	} else {
		text = err.Error()
	}
	return errors.New(object.Shorten(strings.Join(strings.Fields(strings.ReplaceAll(text, location, "")), " "), maxDescription))
}

// causes returns what has to be mended, without the keywords that only lead there.
func causes(failure *jsonschema.ValidationError) (found []string) {
	switch failure.ErrorKind.(type) {
	case *kind.Schema, *kind.Group, *kind.Reference, *kind.AllOf:
		for _, cause := range failure.Causes {
			found = append(found, causes(cause)...)
		}
	case *kind.AnyOf, *kind.OneOf:
		// Mending any one branch is enough, so theirs are no list of things to do.
		var branches []string
		for _, cause := range failure.Causes {
			branches = append(branches, "("+list(causes(cause), "; ")+")")
		}
		if len(branches) > 0 {
			found = []string{list(branches, " or ")}
		}
	}
	if len(found) == 0 {
		found = []string{object.Shorten(leaf(failure), maxDescription)}
	}
	return found
}

// leaf words one failure, after the JSON pointer of its value unless that is the whole.
func leaf(failure *jsonschema.ValidationError) string {
	what := failure.ErrorKind
	if mismatch, quotes := what.(*kind.Pattern); quotes {
		what = &kind.Pattern{Got: object.Shorten(mismatch.Got, maxQuotedValue), Want: mismatch.Want}
	}
	text := (&jsonschema.ValidationError{InstanceLocation: failure.InstanceLocation, ErrorKind: what}).Error()
	for _, terse := range []string{"false schema", "'not' failed"} {
		if at, found := strings.CutSuffix(text, terse); found {
			text = at + "the schema forbids this value"
		}
	}
	return strings.TrimPrefix(text, "at '': ")
}

// list sorts, since the validator visits properties in no fixed order.
func list(items []string, separator string) string {
	slices.Sort(items)
	if items = slices.Compact(items); len(items) > maxCauses {
		items = append(items[:maxCauses], fmt.Sprintf("%d more", len(items)-maxCauses))
	}
	return strings.Join(items, separator)
}
