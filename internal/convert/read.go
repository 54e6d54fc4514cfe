package convert

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/encoding/unicode/utf32"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
)

// MaxFileBytes is the most that one file may hold, also once its aliases are written out.
const MaxFileBytes = 16 << 20

var errTooLarge = fmt.Errorf("it holds more than the limit of %d MiB; split it into several files", MaxFileBytes>>20)

// Manifest is one object of the input, or a part of the input that gave none.
type Manifest struct {
	// Place names the file and the document.
	Place string
	// Object is in Windlass's form. It is nil if there is an error, or if it was left out.
	Object *unstructured.Unstructured
	// Origin names the project from whose form it was converted, if any.
	Origin string
	// Notices say what was left out, or works differently.
	Notices []string
	Err     error
}

// Input says where manifests are.
type Input struct {
	// Paths are files, folders, and "-" for Stdin.
	Paths     []string
	Recursive bool
	Stdin     io.Reader
}

// Read returns all manifests, converted, in the order of the input. One error does not hide the others.
func (in Input) Read() []Manifest {
	var manifests []Manifest
	for _, path := range in.Paths {
		switch info, err := os.Stat(path); {
		case path == "-":
			manifests = append(manifests, readStream("standard input", in.Stdin)...)
		case err != nil && strings.Contains(path, "://"):
			manifests = append(manifests, Manifest{Place: "-f", Err: errors.New("a URL is not read; download it first, or pipe it to -f -")})
		case err == nil && info.IsDir():
			manifests = append(manifests, in.readFolder(path)...)
		default:
			manifests = append(manifests, readFile(path)...)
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
			manifests = append(manifests, readFile(path)...)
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

func readFile(path string) []Manifest {
	file, err := os.Open(path)
	if err != nil {
		return unreadable(path, err)
	}
	defer file.Close()
	return readStream(path, file)
}

func readStream(name string, from io.Reader) []Manifest {
	data, err := io.ReadAll(io.LimitReader(from, MaxFileBytes+1))
	if len(data) > MaxFileBytes {
		err = errTooLarge
	}
	if err == nil {
		data, err = plainText(data)
	}
	if err != nil {
		return unreadable(name, err)
	}
	var manifests []Manifest
	for i, d := range parse(data) {
		place := fmt.Sprintf("%s:%d: document %d", name, d.line, i+1)
		if d.err != nil {
			manifests = append(manifests, Manifest{Place: place, Err: d.err})
		} else {
			manifests = append(manifests, unpack(place, d.value)...)
		}
	}
	return manifests
}

// plainText returns UTF-8 with Unix line ends. As in YAML, UTF-16 without a mark is known by its zero bytes.
func plainText(data []byte) ([]byte, error) {
	var err error
	switch head := string(data[:min(len(data), 4)]) + "    "; {
	case head[:4] == "\xff\xfe\x00\x00" || head[:4] == "\x00\x00\xfe\xff":
		data, err = utf32.UTF32(utf32.LittleEndian, utf32.UseBOM).NewDecoder().Bytes(data)
	case head[:2] == "\xfe\xff" || head[0] == 0:
		data, err = unicode.UTF16(unicode.BigEndian, unicode.UseBOM).NewDecoder().Bytes(data)
	case head[:2] == "\xff\xfe" || head[1] == 0:
		data, err = unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewDecoder().Bytes(data)
	}
	if err != nil {
		return nil, err
	}
	text := make([]byte, 0, len(data))
	number := 0
	for line := range strings.Lines(strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(string(data))) {
		if number++; !utf8.ValidString(line) || strings.ContainsRune(line, 0) {
			return nil, fmt.Errorf("line %d is not UTF-8 or UTF-16 text; save the file as UTF-8", number)
		}
		// Files that were joined have a byte order mark at each seam.
		text = append(text, strings.TrimLeft(line, "\ufeff")...)
	}
	return bytes.TrimSuffix(text, []byte{0x1a}), nil
}

// unpack converts an object, or each item of a list.
func unpack(place string, value any) []Manifest {
	items, isList := value.([]any)
	fields, isObject := value.(map[string]any)
	kind, _ := fields["kind"].(string)
	if listed, has := fields["items"]; has && strings.HasSuffix(kind, "List") {
		items, isList = listed.([]any)
		isList = isList || listed == nil
	}
	switch {
	case !isList && isObject:
		return []Manifest{convert(place, &unstructured.Unstructured{Object: fields})}
	case !isList:
		return []Manifest{{Place: place, Err: errNotManifest}}
	}
	var manifests []Manifest
	for i, item := range items {
		// In a list of one kind, the API server leaves the items' type out.
		if untyped, _ := item.(map[string]any); untyped != nil && untyped["kind"] == nil && isObject {
			untyped["apiVersion"], untyped["kind"] = fields["apiVersion"], strings.TrimSuffix(kind, "List")
		}
		manifests = append(manifests, unpack(fmt.Sprintf("%s, item %d", place, i+1), item)...)
	}
	return manifests
}
