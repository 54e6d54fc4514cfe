package filter

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"regexp/syntax"
	"slices"
	"strconv"
	"strings"

	"github.com/tidwall/gjson"
)

// An expression runs for every event, in a program that all tenants share.
const (
	maxExpressionBytes = 8 << 10
	maxNesting         = 16
	maxPatternSteps    = 500
)

const operators = "and, or, eq, ne, lt, le, gt, ge, rx, in, ct or nct"

// test says whether a JSON value has some property.
type test func(gjson.Result) bool

// CheckExpression says what is wrong with a selection filter's expression, given as JSON.
func CheckExpression(expression []byte) error {
	_, err := parseExpression(expression)
	return err
}

// QuotedBounds returns the numbers in quotes that a valid expression orders by. They are text, which no number is above or below.
func QuotedBounds(expression []byte) (quoted []string) {
	for operator, operand := range gjson.ParseBytes(expression).Map() {
		switch operator {
		case "and", "or":
			for _, part := range operand.Array() {
				quoted = append(quoted, QuotedBounds([]byte(part.Raw))...)
			}
		case "lt", "le", "gt", "ge":
			if bound := operand.Get("value").Str; gjson.Valid(bound) && gjson.Parse(bound).Type == gjson.Number {
				quoted = append(quoted, bound)
			}
		}
	}
	return quoted
}

func parseExpression(expression []byte) (test, error) {
	if len(expression) > maxExpressionBytes {
		return nil, fmt.Errorf("the expression has %d bytes; the limit is %d", len(expression), maxExpressionBytes)
	}
	if !gjson.ValidBytes(expression) {
		return nil, errors.New("the expression is not JSON")
	}
	return parse(gjson.ParseBytes(expression), 1)
}

func parse(node gjson.Result, depth int) (test, error) {
	if depth > maxNesting {
		return nil, fmt.Errorf("the expression is nested more than %d deep", maxNesting)
	}
	keys := node.Get("@keys").Array()
	if !node.IsObject() || len(keys) != 1 {
		return nil, errors.New("expected an object with exactly one of the keys " + operators)
	}
	operator := keys[0].Str
	operand := node.Map()[operator]
	if operator != "and" && operator != "or" {
		return parseComparison(operator, operand)
	}
	if !operand.IsArray() || len(operand.Array()) == 0 {
		return nil, fmt.Errorf("%s takes a list of at least one expression", operator)
	}
	var parts []test
	for i, item := range operand.Array() {
		part, err := parse(item, depth+1)
		if err != nil {
			return nil, fmt.Errorf("%s[%d]: %w", operator, i, err)
		}
		parts = append(parts, part)
	}
	// One true part decides an or, and one false part an and.
	decisive := operator == "or"
	return func(data gjson.Result) bool {
		return slices.ContainsFunc(parts, func(part test) bool { return part(data) == decisive }) == decisive
	}, nil
}

func parseComparison(operator string, operand gjson.Result) (test, error) {
	if !slices.Contains([]string{"eq", "ne", "lt", "le", "gt", "ge", "rx", "in", "ct", "nct"}, operator) {
		return nil, fmt.Errorf("%q is no operator; use %s", operator, operators)
	}
	members := operand.Map()
	if len(members) != 2 || members["field"].Type != gjson.String || !members["value"].Exists() {
		return nil, fmt.Errorf("%s takes exactly a field, such as $.total.amount, and a value", operator)
	}
	steps, err := parseField(members["field"].Str)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", operator, err)
	}
	holds, err := comparison(operator, members["value"])
	if err != nil {
		return nil, fmt.Errorf("%s: %w", operator, err)
	}
	return func(data gjson.Result) bool {
		for _, step := range steps {
			data = step.from(data)
		}
		return data.Exists() && holds(data)
	}, nil
}

func comparison(operator string, value gjson.Result) (test, error) {
	switch operator {
	case "rx":
		return matcher(value)
	case "in":
		choices := value.Array()
		if !value.IsArray() || slices.ContainsFunc(choices, func(choice gjson.Result) bool { return choice.Type == gjson.JSON }) {
			return nil, errors.New("the value must be a list of strings, numbers, booleans or nulls")
		}
		return func(field gjson.Result) bool { return among(choices, field) }, nil
	case "eq", "ne", "ct", "nct":
		if value.Type == gjson.JSON {
			return nil, errors.New("the value must be a string, a number, a boolean or null")
		}
		wanted := operator[0] != 'n'
		if strings.HasSuffix(operator, "ct") {
			return func(field gjson.Result) bool { return contains(field, value) == wanted }, nil
		}
		return func(field gjson.Result) bool { return equal(field, value) == wanted }, nil
	}
	if value.Type != gjson.Number && value.Type != gjson.String {
		return nil, errors.New("the value must be a number or a string")
	}
	accepted := map[string][]int{"lt": {-1}, "le": {-1, 0}, "gt": {1}, "ge": {1, 0}}[operator]
	return func(field gjson.Result) bool {
		return field.Type == value.Type && slices.Contains(accepted, order(field, value))
	}, nil
}

func matcher(value gjson.Result) (test, error) {
	if value.Type != gjson.String {
		return nil, errors.New("the value must be a regular expression in a string")
	}
	parsed, err := syntax.Parse(value.Str, syntax.Perl)
	if err != nil {
		return nil, err
	}
	if program, err := syntax.Compile(parsed.Simplify()); err != nil || len(program.Inst) > maxPatternSteps {
		return nil, fmt.Errorf("the regular expression has more than %d steps; shorten it, or lower its repeat counts", maxPatternSteps)
	}
	whole, err := regexp.Compile(`^(?:` + parsed.String() + `)$`)
	if err != nil {
		return nil, err
	}
	return func(field gjson.Result) bool { return field.Type == gjson.String && whole.MatchString(field.Str) }, nil
}

// order compares two scalars of one type. Whole numbers compare exactly, since ids outgrow a float.
func order(a, b gjson.Result) int {
	if a.Type != gjson.Number {
		return cmp.Compare(a.Str, b.Str)
	}
	if a.Num == b.Num {
		first, firstErr := strconv.ParseInt(a.Raw, 10, 64)
		second, secondErr := strconv.ParseInt(b.Raw, 10, 64)
		if firstErr == nil && secondErr == nil {
			return cmp.Compare(first, second)
		}
	}
	return cmp.Compare(a.Num, b.Num)
}

func equal(a, b gjson.Result) bool { return a.Type == b.Type && order(a, b) == 0 }

func among(values []gjson.Result, value gjson.Result) bool {
	return slices.ContainsFunc(values, func(other gjson.Result) bool { return equal(other, value) })
}

func contains(field, value gjson.Result) bool {
	if field.IsArray() {
		return among(field.Array(), value)
	}
	return field.Type == gjson.String && value.Type == gjson.String && strings.Contains(field.Str, value.Str)
}

// step leads to an object's member, or to a list's item.
type step struct {
	name  string
	index int
}

const byName = -1

var fieldStep = regexp.MustCompile(`^(?:\.([^.\[\]*()'"\s]+)|\['([^'\\]+)'\]|\["([^"\\]+)"\]|\[([0-9]{1,9})\])`)

// parseField reads a JSONPath that leads to one value. The Control Plane's files may leave out the "$.".
func parseField(field string) ([]step, error) {
	rest, rooted := strings.CutPrefix(field, "$")
	if !rooted {
		rest = "." + field
	}
	var steps []step
	for rest != "" {
		match := fieldStep.FindStringSubmatch(rest)
		if match == nil {
			break
		}
		next := step{name: match[1] + match[2] + match[3], index: byName}
		if match[4] != "" {
			next.index, _ = strconv.Atoi(match[4])
		}
		steps, rest = append(steps, next), rest[len(match[0]):]
	}
	if rest != "" || strings.HasPrefix(field, "@") {
		return nil, fmt.Errorf("the field %q must lead to one value, like $.total.amount, $.items[0].id or $['unit price']", field)
	}
	return steps, nil
}

func (s step) from(parent gjson.Result) (found gjson.Result) {
	switch {
	case s.index == byName && parent.IsObject():
		parent.ForEach(func(name, member gjson.Result) bool {
			// Of two members with one name the last counts, as it does for the schema.
			if name.Str == s.name {
				found = member
			}
			return true
		})
	case s.index != byName && parent.IsArray():
		found = parent.Get(strconv.Itoa(s.index))
	}
	return found
}
