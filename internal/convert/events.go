package convert

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/windlass-dev/windlass/internal/roverfile"
	"github.com/windlass-dev/windlass/internal/rules/api"
	"github.com/windlass-dev/windlass/internal/source"
	"github.com/windlass-dev/windlass/internal/textfile"
)

const eventSpecificationKind = "EventSpecification"

// takeEventSpecification turns the schema of a flat file or a REST body into text.
func (m *Manifest) takeEventSpecification(reading *roverfile.Reading) {
	m.take(reading)
	spec := child(m.Object.Object, "spec")
	mapping := child(spec, "specification")
	if mapping == nil {
		return
	}
	text, err := json.Marshal(mapping)
	if path, isFile := strings.CutPrefix(fmt.Sprint(mapping["$ref"]), "file://"); isFile && len(mapping) == 1 {
		text, err = m.readBeside(path)
	}
	if spec["specification"] = string(text); err != nil {
		m.Err = slices.Concat(reading.Errors, source.Problems{m.Locate(specificationPath, err.Error())})
	}
}

// readBeside reads a file that a manifest names. A REST body or a pipe has no place, and so can name none.
func (m *Manifest) readBeside(path string) ([]byte, error) {
	switch {
	case m.File == "" || m.File == standardInput:
		return nil, errors.New("only a file can refer to another file; put the schema itself here")
	case filepath.IsAbs(path):
		return nil, errors.New("give the schema's path from this file's folder, as in file://./schema.json")
	}
	file, err := os.Open(filepath.Join(filepath.Dir(m.File), path))
	if err != nil {
		return nil, err
	}
	defer file.Close()
	// UTF-16 takes twice the room. The rules hold the text to the exact limit.
	const limit = 2*api.MaxEventSchemaBytes + 2
	data, err := io.ReadAll(io.LimitReader(file, limit+1))
	switch {
	case err != nil:
		return nil, err
	case len(data) > limit:
		return nil, fmt.Errorf("%s is larger than the limit of %d KiB", path, api.MaxEventSchemaBytes>>10)
	}
	if data, err = textfile.Plain(data); err == nil && len(bytes.TrimSpace(data)) == 0 {
		err = fmt.Errorf("%s is empty; without a schema, leave specification out", path)
	}
	return data, err
}

// adjustEventConfig brings the older form up to date, which had the fields of local in the spec itself.
func adjustEventConfig(m *Manifest, from origin) {
	spec := child(m.Object.Object, "spec")
	for _, name := range []string{"admin", "publishEventUrl", "serverSendEventUrl", "voyagerApiUrl"} {
		m.move(spec, name, spec[name], "local", name)
	}
	refuseManagedSecrets(m, from)
}
