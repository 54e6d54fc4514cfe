package convert

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/windlass-dev/windlass/internal/rules/yamlnode"
	"github.com/windlass-dev/windlass/internal/source"
	"github.com/windlass-dev/windlass/internal/textfile"
)

// MaxFileBytes is the most that one file may hold, also once its aliases are written out.
const MaxFileBytes = yamlnode.MaxBytes

const standardInput = "standard input"

var errTooLarge = fmt.Errorf("it holds more than the limit of %d MiB; split it into several files", MaxFileBytes>>20)

// Input says where manifests are.
type Input struct {
	// Paths are files, folders, and "-" for Stdin.
	Paths     []string
	Recursive bool
	Stdin     io.Reader
	// Variables, if set, gives the values of ${NAME} in Rover files and OpenAPI documents.
	Variables func(name string) (string, bool)
	// Verbatim leaves manifests as they are, with their statuses, until Convert is called.
	Verbatim bool
}

// Convert turns a manifest that was read verbatim into Windlass's.
func Convert(m Manifest) Manifest { return convert(m) }

// Read returns all manifests, converted, in the order of the input. One error does not hide the others.
func (in Input) Read() []Manifest {
	var manifests []Manifest
	for _, path := range in.Paths {
		switch info, err := os.Stat(path); {
		case path == "-":
			manifests = append(manifests, in.readStream(standardInput, in.Stdin)...)
		case err != nil && strings.Contains(path, "://"):
			manifests = append(manifests, Manifest{Place: "-f", Err: errors.New("a URL is not read; download it first, or pipe it to -f -")})
		case err == nil && info.IsDir():
			manifests = append(manifests, in.readFolder(path)...)
		default:
			manifests = append(manifests, in.readFile(path)...)
		}
	}
	return manifests
}

func (in Input) readFolder(dir string) []Manifest {
	entries, err := os.ReadDir(dir)
	if err != nil {
		return unreadable(dir, err)
	}
	var manifests []Manifest
	for _, entry := range entries {
		switch path := filepath.Join(dir, entry.Name()); {
		case strings.HasPrefix(entry.Name(), "."):
		case entry.IsDir() && in.Recursive:
			manifests = append(manifests, in.readFolder(path)...)
		case entry.IsDir():
			manifests = append(manifests, Manifest{Place: path, Notices: []string{"this folder is not read without -R"}})
		case slices.Contains([]string{".yaml", ".yml", ".json"}, strings.ToLower(filepath.Ext(path))):
			manifests = append(manifests, in.readFile(path)...)
		}
	}
	return manifests
}

func unreadable(place string, err error) []Manifest {
	if failed, named := errors.AsType[*fs.PathError](err); named {
		err = failed.Err
	}
	return []Manifest{{Place: place, Err: err}}
}

func (in Input) readFile(path string) []Manifest {
	file, err := os.Open(path)
	if err != nil {
		return unreadable(path, err)
	}
	defer file.Close()
	return in.readStream(path, file)
}

func (in Input) readStream(name string, from io.Reader) []Manifest {
	data, err := io.ReadAll(io.LimitReader(from, MaxFileBytes+1))
	if len(data) > MaxFileBytes {
		err = errTooLarge
	}
	if err == nil {
		data, err = textfile.Plain(data)
	}
	if err != nil {
		return unreadable(name, err)
	}
	var manifests []Manifest
	for i, d := range parse(data) {
		m := Manifest{File: name, Place: fmt.Sprintf("%s:%d: document %d", name, d.line, i+1), node: d.node, Err: d.err}
		var value any
		done := d.err != nil || in.readBare(&m, d.text)
		if !done {
			value, m.Err = d.value()
		}
		if done || m.Err != nil {
			manifests = append(manifests, m)
		} else {
			manifests = append(manifests, in.unpack(m, value)...)
		}
	}
	return manifests
}

// unpack converts an object, or each item of a list.
func (in Input) unpack(m Manifest, value any) []Manifest {
	items, isList := value.([]any)
	fields, isObject := value.(map[string]any)
	kind, _ := fields["kind"].(string)
	list := m.node
	if listed, has := fields["items"]; has && strings.HasSuffix(kind, "List") {
		items, isList = listed.([]any)
		isList = isList || listed == nil
		list, _ = source.Find(m.node, "items")
	}
	switch {
	case !isList && isObject:
		if m.Object = (&unstructured.Unstructured{Object: fields}); in.Verbatim {
			return []Manifest{m}
		}
		return []Manifest{convert(m)}
	case !isList || list == nil || len(list.Content) != len(items):
		m.Err = ErrNotManifest
		return []Manifest{m}
	}
	var manifests []Manifest
	for i, item := range items {
		// In a list of one kind, the API server leaves the items' type out.
		if untyped, _ := item.(map[string]any); untyped != nil && untyped["kind"] == nil && isObject {
			untyped["apiVersion"], untyped["kind"] = fields["apiVersion"], strings.TrimSuffix(kind, "List")
		}
		inner := Manifest{File: m.File, Place: fmt.Sprintf("%s, item %d", m.Place, i+1), node: yamlnode.Resolve(list.Content[i])}
		if in.readBare(&inner, nil) {
			manifests = append(manifests, inner)
		} else {
			manifests = append(manifests, in.unpack(inner, item)...)
		}
	}
	return manifests
}
