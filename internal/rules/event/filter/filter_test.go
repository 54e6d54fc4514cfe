package filter

import (
	"encoding/json"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"
	"k8s.io/apimachinery/pkg/runtime"

	roverv1 "github.com/windlass-dev/windlass/api/rover/v1"
)

const orderData = `{"id":9007199254740993,"total":{"amount":12.5,"currency":"EUR"},"paid":true,"note":null,"unit price":3,` +
	`"tags":["gift","eu"],"items":[{"sku":"a","price":1},{"sku":"b","price":2}]}`

func eventWith(data string) string { return `{"id":"1","region":"eu","rank":7,"data":` + data + `}` }

func selecting(expression string) roverv1.EventTrigger {
	return roverv1.EventTrigger{SelectionFilter: &roverv1.SelectionFilter{Expression: &runtime.RawExtension{Raw: []byte(expression)}}}
}

func cutting(mode roverv1.ResponseFilterMode, paths ...string) roverv1.EventTrigger {
	return roverv1.EventTrigger{ResponseFilter: &roverv1.ResponseFilter{Mode: mode, Paths: paths}}
}

func apply(t *testing.T, event string, own roverv1.EventTrigger, triggers ...roverv1.EventTrigger) (string, bool) {
	var scopes []roverv1.EventScope
	for _, trigger := range triggers {
		scopes = append(scopes, roverv1.EventScope{Trigger: trigger})
	}
	f, err := New(scopes, own)
	require.NoError(t, err)
	return f.Apply(event)
}

func compare(operator, field, value string) string {
	return `{"` + operator + `":{"field":"` + field + `","value":` + value + `}}`
}

var yes, no = compare("eq", "$.paid", "true"), compare("eq", "$.paid", "false")

var verdicts = map[string]bool{
	compare("eq", "$.total.amount", "12.50"):       true,
	compare("eq", "$.total.amount", `"12.5"`):      false,
	compare("eq", "$.id", "9007199254740993"):      true,
	compare("eq", "$.id", "9007199254740992"):      false,
	compare("eq", "$.note", "null"):                true,
	compare("eq", "total.currency", `"EUR"`):       true,
	compare("eq", "$.missing", "null"):             false,
	compare("ne", "$.total.currency", `"USD"`):     true,
	compare("ne", "$.missing", `"USD"`):            false,
	compare("lt", "$.total.amount", "12.5"):        false,
	compare("le", "$.total.amount", "12.5"):        true,
	compare("gt", "$['unit price']", "2"):          true,
	compare("gt", "$.total.currency", "2"):         false,
	compare("ge", "$.total.currency", `"EUR"`):     true,
	compare("rx", "$.total.currency", `"E.R|USD"`): true,
	compare("rx", "$.total.currency", `"U"`):       false,
	compare("in", "$.items[1].sku", `["b", 1]`):    true,
	compare("in", "$.items[2].sku", `["b", 1]`):    false,
	compare("ct", "$.tags", `"gift"`):              true,
	compare("ct", "$.tags", `"gif"`):               false,
	compare("ct", "$.total.currency", `"U"`):       true,
	compare("nct", "$.tags", `"us"`):               true,
	compare("nct", "$.missing", `"us"`):            false,

	`{"and":[` + yes + `,` + no + `]}`:                      false,
	`{"and":[` + yes + `,{"or":[` + no + `,` + yes + `]}]}`: true,
	`{"or":[` + no + `,` + no + `]}`:                        false,
}

func TestExpressions(t *testing.T) {
	for expression, expected := range verdicts {
		_, selected := apply(t, eventWith(orderData), selecting(expression))
		assert.Equal(t, expected, selected, expression)
	}
}

func TestAWrongExpressionIsRefusedWithItsPlace(t *testing.T) {
	for expression, saying := range map[string]string{
		`{"eq":`:                              "not JSON",
		`[]`:                                  "exactly one of the keys",
		`{"eq":{},"ne":{}}`:                   "exactly one of the keys",
		`{"and":[]}`:                          "at least one",
		`{"or":[` + yes + `,{"not":{}}]}`:     `or[1]: "not" is no operator`,
		`{"eq":{"field":"$.a"}}`:              "exactly a field",
		compare("eq", "@.total", "1"):         "must lead to one value",
		compare("eq", "$..total", "1"):        "must lead to one value",
		compare("eq", "$.items[*].sku", "1"):  "must lead to one value",
		compare("eq", "$.a", "{}"):            "must be a string, a number",
		compare("lt", "$.a", "true"):          "a number or a string",
		compare("in", "$.a", `"x"`):           "must be a list",
		compare("rx", "$.a", `"a)|(b"`):       "unexpected )",
		compare("rx", "$.a", `"(a{30}){30}"`): "more than 500 steps",
		`"` + strings.Repeat("x", 9000) + `"`: "the limit is 8192",
		strings.Repeat(`{"or":[`, 16) + yes + strings.Repeat(`]}`, 16): "nested more than 16 deep",
	} {
		assert.ErrorContains(t, CheckExpression([]byte(expression)), saying)
	}
	for _, path := range []string{"", "a..b", "$.a", "items[0]", "items.0", "items.*", "a. b", "customer, card", "/customer/card"} {
		assert.Error(t, CheckPath(path), path)
	}
}

func TestAllAttributesMustMatch(t *testing.T) {
	for attributes, expected := range map[string]bool{`{"region":"eu","rank":"7"}`: true, `{"region":"eu","rank":"8"}`: false, `{"missing":""}`: false} {
		selection := &roverv1.SelectionFilter{}
		require.NoError(t, json.Unmarshal([]byte(attributes), &selection.Attributes))
		_, selected := apply(t, eventWith("{}"), roverv1.EventTrigger{SelectionFilter: selection})
		assert.Equal(t, expected, selected, attributes)
	}
}

func TestResponseFilters(t *testing.T) {
	const in, ex = roverv1.FilterInclude, roverv1.FilterExclude
	type scopes = []roverv1.EventTrigger
	for _, c := range []struct {
		scopes         scopes
		data, expected string
	}{
		{scopes{cutting(in, "total.amount", "items.sku", "missing", "paid.x")}, orderData, `{"total":{"amount":12.5},"items":[{"sku":"a"},{"sku":"b"}]}`},
		{scopes{cutting(in, "a.b", "a")}, `{"a":{"b":1,"c":2},"d":3}`, `{"a":{"b":1,"c":2}}`},
		{scopes{cutting(in)}, `{"a":1}`, `{}`},
		{scopes{cutting(in, "a")}, `[{"a":1,"b":2},"loose"]`, `[{"a":1}]`},
		{scopes{cutting(ex, "a.b")}, `{"a":[[{"b":1,"c":9007199254740993}],2],"b":3}`, `{"a":[[{"c":9007199254740993}],2],"b":3}`},
		{scopes{cutting(ex, "card")}, `{"card":1,"c\u0061rd":2,"card":3,"a":4}`, `{"a":4}`},
		{scopes{cutting(in, "a"), cutting(in, "b")}, `{"a":1,"b":2,"c":3}`, `{"a":1,"b":2}`},
		{scopes{cutting(ex, "a"), cutting(ex, "b")}, `{"a":1,"b":2,"c":3}`, `{"c":3}`},
		{scopes{cutting(ex, "card"), cutting(in, "a")}, `{"a":1,"b":2,"card":3}`, `{"a":1}`},
	} {
		event, _ := apply(t, eventWith(c.data), roverv1.EventTrigger{}, c.scopes...)
		assert.Equal(t, eventWith(c.expected), event)
	}
}

func TestWhatAResponseFilterCannotLookIntoIsWithheld(t *testing.T) {
	for _, payload := range []string{`"data":"{\"card\":1}"`, `"data_base64":"Y2FyZA=="`, `"dataref":"https://example.com/whole"`} {
		event, selected := apply(t, `{"id":"1",`+payload+`}`, roverv1.EventTrigger{}, cutting(roverv1.FilterExclude, "card"))
		assert.True(t, selected)
		assert.JSONEq(t, `{"id":"1"}`, event)
	}
}

func TestASubscriberCanOnlyNarrowItsScopes(t *testing.T) {
	hiding, event := cutting(roverv1.FilterExclude, "paid"), eventWith(orderData)
	_, selected := apply(t, event, selecting(yes), hiding)
	assert.False(t, selected, "its selection saw a hidden field")
	visible, _ := apply(t, event, cutting(roverv1.FilterInclude, "paid"), hiding)
	assert.Equal(t, eventWith("{}"), visible)
	_, selected = apply(t, event, selecting(yes), selecting(no))
	assert.False(t, selected)
	_, selected = apply(t, event, roverv1.EventTrigger{}, selecting(no), selecting(yes))
	assert.True(t, selected, "one scope is enough")
}

func FuzzExpression(f *testing.F) {
	for expression := range verdicts {
		f.Add(expression, orderData)
	}
	f.Fuzz(func(t *testing.T, expression, data string) {
		if CheckExpression([]byte(expression)) != nil || !json.Valid([]byte(data)) {
			return
		}
		assert.True(t, json.Valid([]byte(expression)))
		_, alone := apply(t, eventWith(data), selecting(expression))
		if twice := `{"and":[` + expression + `,{"or":[` + expression + `]}]}`; CheckExpression([]byte(twice)) == nil {
			_, nested := apply(t, eventWith(data), selecting(twice))
			assert.Equal(t, alone, nested)
		}
	})
}

// holds is a second reading of a path, on decoded JSON.
func holds(value any, path []string) bool {
	switch value := value.(type) {
	case map[string]any:
		below, found := value[path[0]]
		return found && (len(path) == 1 || holds(below, path[1:]))
	case []any:
		return slices.ContainsFunc(value, func(item any) bool { return holds(item, path) })
	}
	return false
}

func FuzzAnExcludedFieldIsGone(f *testing.F) {
	f.Add("items.price", orderData)
	f.Add("a.b", `{"\u0061": [[{"b": 1}], {"b": {}}], "a": {"b": 2}}`)
	f.Fuzz(func(t *testing.T, path, data string) {
		if CheckPath(path) != nil || !json.Valid([]byte(data)) || !utf8.ValidString(data) || strings.ContainsRune(path, utf8.RuneError) {
			return
		}
		for _, mode := range []roverv1.ResponseFilterMode{roverv1.FilterInclude, roverv1.FilterExclude} {
			event, _ := apply(t, eventWith(data), roverv1.EventTrigger{}, cutting(mode, path))
			require.True(t, json.Valid([]byte(event)), event)
			var left any
			if json.Unmarshal([]byte(gjson.Get(event, "data").Raw), &left) == nil && mode == roverv1.FilterExclude {
				assert.False(t, holds(left, strings.Split(path, ".")), event)
			}
		}
	})
}
