package convert

import (
	"fmt"
	"strings"

	"go.yaml.in/yaml/v3"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/windlass-dev/windlass/internal/source"
)

// Manifest is one object of the input, or a part of the input that gave none.
type Manifest struct {
	// File names the file, and Place the document in it too.
	File, Place string
	// Object is in Windlass's form. It is nil if it was left out or there is an error,
	// except that an Err of type source.Problems leaves the part that could be read.
	Object *unstructured.Unstructured
	// Origin names the project from whose form it was converted, if any.
	Origin string
	// Notices say what was left out, or works differently.
	Notices []string
	// Warnings name keys that have no effect.
	Warnings source.Problems
	Err      error

	node *yaml.Node
	// locate is set where the file's fields are not the object's.
	locate func(path, detail string) source.Problem
}

// Locate ties a problem with a path of the object to the field and line that it came from.
func (m Manifest) Locate(path, detail string) source.Problem {
	if m.locate != nil {
		return m.locate(path, detail)
	}
	problem := source.Problem{Field: path, Path: path, Detail: detail}
	if m.node != nil {
		_, problem.Line = source.Find(m.node, path)
	}
	return problem
}

// LocateWarning does the same for a warning from admission, which starts with the path if it has one.
func (m Manifest) LocateWarning(warning string) source.Problem {
	if path, detail, found := strings.Cut(warning, ": "); found && !strings.Contains(path, " ") {
		return m.Locate(path, detail)
	}
	return m.Locate("", warning)
}

func (m *Manifest) label(kind, name string) {
	if kind != "" && name != "" {
		m.Place += fmt.Sprintf(" (%s %s)", kind, name)
	}
}

func (m *Manifest) notice(format string, args ...any) {
	m.Notices = append(m.Notices, fmt.Sprintf(format, args...))
}

func (m *Manifest) omit(why string) {
	m.Notices, m.Object = []string{"left out: " + why}, nil
}
