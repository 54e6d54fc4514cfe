package tree

import (
	"fmt"
	"strings"
	"unicode"
)

// expression is HCL that this package wrote. A string is always quoted.
type expression string

// hclBlock writes a block as "tofu fmt" would: each group of attributes aligned, and lists of objects apart, an object a line.
func hclBlock(opening string, groups ...fields) string {
	var paragraphs []string
	for _, group := range groups {
		group, _ = withoutBlanks(group).(fields)
		var short, long []string
		width := 0
		for _, name := range sortedKeys(group) {
			if items, ok := group[name].([]any); ok && len(items) > 0 {
				long = append(long, fmt.Sprintf("  %s = [\n    %s,\n  ]\n", name, hclJoin(items, ",\n    ")))
			} else {
				short, width = append(short, name), max(width, len(name))
			}
		}
		var aligned strings.Builder
		for _, name := range short {
			fmt.Fprintf(&aligned, "  %-*s = %s\n", width, name, hclValue(group[name]))
		}
		if len(short) > 0 {
			paragraphs = append(paragraphs, aligned.String())
		}
		paragraphs = append(paragraphs, long...)
	}
	return opening + " {\n" + strings.Join(paragraphs, "\n") + "}\n"
}

// emptyString survives withoutBlanks, for an input that is required but may be empty.
const emptyString = expression(`""`)

func orEmpty(text string) any {
	if text == "" {
		return emptyString
	}
	return text
}

func hclValue(value any) string {
	switch value := value.(type) {
	case expression, bool, int, float64:
		return fmt.Sprint(value)
	case []string:
		return hclValue(list(value, func(text string) any { return text }))
	case []any:
		return "[" + hclJoin(value, ", ") + "]"
	case fields:
		pairs := list(sortedKeys(value), func(key string) any {
			name := key
			if !identifier.MatchString(key) || key == "for" {
				name = hclString(key)
			}
			return expression(name + " = " + hclValue(value[key]))
		})
		if len(pairs) == 0 {
			return "{}"
		}
		return "{ " + hclJoin(pairs, ", ") + " }"
	}
	return hclString(fmt.Sprint(value))
}

func hclJoin(items []any, separator string) string {
	texts := make([]string, len(items))
	for i, item := range items {
		texts[i] = hclValue(item)
	}
	return strings.Join(texts, separator)
}

// hclString quotes text so that HCL finds no ${ or %{ in it.
func hclString(text string) string {
	var quoted strings.Builder
	var previous rune
	for _, char := range text {
		switch {
		case char == '"' || char == '\\':
			quoted.WriteString(`\` + string(char))
		case char == '\n':
			quoted.WriteString(`\n`)
		case unicode.IsControl(char), char == '{' && (previous == '$' || previous == '%'):
			fmt.Fprintf(&quoted, `\u%04x`, char)
		default:
			quoted.WriteRune(char)
		}
		previous = char
	}
	return `"` + quoted.String() + `"`
}
