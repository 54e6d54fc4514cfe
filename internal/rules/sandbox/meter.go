package sandbox

import (
	"errors"
	"fmt"
	"maps"
	"reflect"
	"regexp"
	"strings"
	"text/template"
	"time"

	"github.com/Masterminds/sprig/v3"
)

const (
	maxSteps = 100000
	maxCount = 1000
	// maxWork bounds the data that passes through functions, and that one call could make.
	maxWork = 32 << 20
	// maxTime stops what no meter sees: the built-in comparisons, of long texts in a loop.
	maxTime = 5 * time.Second
)

var errTooMuchWork = errors.New("it takes more steps or memory than a template may")

// withheld are the functions, beyond those that Sprig knows to be impure, that are random, slow or
// unbounded, or that could make a value contain itself.
var withheld = regexp.MustCompile(`^(gen.*|rand.*|(must)?[mM]erge.*|set|seq|untilStep|shuffle|ago|bcrypt|htpasswd|derivePassword|buildCustomCert|encryptAES)$`)

// evaluation is the output of one template, and what it has used up.
type evaluation struct {
	output             strings.Builder
	limit, steps, work int
	deadline           time.Time
}

func (e *evaluation) Write(text []byte) (int, error) {
	if e.steps++; e.steps > maxSteps || time.Now().After(e.deadline) {
		return 0, errTooMuchWork
	}
	if e.output.Len()+len(text) > e.limit {
		return 0, fmt.Errorf("its output is larger than the limit of %d KiB", e.limit>>10)
	}
	return e.output.Write(text)
}

var wideVerb = regexp.MustCompile(`%[^a-zA-Z%]*(\*|\d{4})`)

func (e *evaluation) functions(more template.FuncMap) template.FuncMap {
	functions := sprig.HermeticTxtFuncMap()
	functions["toJSON"] = functions["mustToJson"]
	maps.Copy(functions, more)
	// The built-in functions that make text are replaced, so that they are metered too.
	functions["print"], functions["println"] = fmt.Sprint, fmt.Sprintln
	functions["html"], functions["js"], functions["urlquery"] = template.HTMLEscaper, template.JSEscaper, template.URLQueryEscaper
	functions["printf"] = func(format string, args ...any) (string, error) {
		if wideVerb.MatchString(format) {
			return "", errTooMuchWork
		}
		return fmt.Sprintf(format, args...), nil
	}
	for name, function := range functions {
		if withheld.MatchString(name) {
			delete(functions, name)
		} else {
			functions[name] = e.metered(reflect.ValueOf(function)).Interface()
		}
	}
	return functions
}

// metered charges a function for its arguments and results. The template package turns a panic into an error.
func (e *evaluation) metered(function reflect.Value) reflect.Value {
	call := function.Call
	if function.Type().IsVariadic() {
		call = function.CallSlice
	}
	return reflect.MakeFunc(function.Type(), func(args []reflect.Value) []reflect.Value {
		largest := 1
		for _, arg := range args {
			before := e.work
			e.charge(arg)
			size := e.work - before
			if arg.Kind() == reflect.Int {
				size = int(max(arg.Int(), -arg.Int()))
			}
			// A result can be as large as the product of two arguments, as with repeat and replace.
			if arg.Kind() == reflect.Int && (size > maxCount || size < 0) || size*largest > maxWork {
				panic(errTooMuchWork)
			}
			largest = max(largest, size)
		}
		results := call(args)
		e.charge(results[0])
		return results
	})
}

func (e *evaluation) charge(value reflect.Value) {
	const perValue = 8
	if value.Kind() == reflect.String {
		e.work += value.Len()
	}
	if e.work += perValue; e.work > maxWork {
		panic(errTooMuchWork)
	}
	switch value.Kind() {
	case reflect.Interface, reflect.Pointer:
		e.charge(value.Elem())
	case reflect.Slice:
		for i := range value.Len() {
			e.charge(value.Index(i))
		}
	case reflect.Struct:
		for i := range value.NumField() {
			e.charge(value.Field(i))
		}
	case reflect.Map:
		for key, item := range value.Seq2() {
			e.charge(key)
			e.charge(item)
		}
	}
}
