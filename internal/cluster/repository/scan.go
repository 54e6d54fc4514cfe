package repository

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"path"
	"regexp"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/windlass-dev/windlass/internal/textfile"
)

// Finding is something that must not be committed. It never quotes what it found.
type Finding struct {
	Path    string `json:"path"`
	Line    int    `json:"line,omitempty"`
	Message string `json:"message"`
}

func (f Finding) String() string {
	if f.Line == 0 {
		return f.Path + ": " + f.Message
	}
	return fmt.Sprintf("%s:%d: %s", f.Path, f.Line, f.Message)
}

var ciphertext = regexp.MustCompile(`ENC\[AES256_GCM,data:[\w+/=]*,iv:[\w+/=]+,tag:[\w+/=]+,type:\w+\]`)

// quotedName is an unknown alias in the parser's error, and may be a password that starts with *.
var quotedName = regexp.MustCompile(` '[\w-]{2,}'`)

var patterns = []struct {
	*regexp.Regexp
	message string
}{
	{regexp.MustCompile(`AGE-SECRET-KEY-(PQ-)?1[0-9A-Z]{20}`), "an age private key"},
	{regexp.MustCompile(`-----BEGIN [A-Z0-9 ]*PRIVATE KEY( BLOCK)?-----`), "a private key"},
	{regexp.MustCompile(`\b(gh[pousr]_[0-9A-Za-z]{30}|github_pat_\w{20})`), "a GitHub token"},
	{regexp.MustCompile(`\bglpat-[\w-]{20}`), "a GitLab token"},
	{regexp.MustCompile(`\w://[^\s/:@"']*:[^\s/@"'$<{][^\s/@"']*@`), "a URL with a password"},
	{regexp.MustCompile(`client-key-data"?: *"?[\w+/]{20}`), "a kubeconfig's private key"},
	{regexp.MustCompile(`\bCHANGEME\b|\bPLACEHOLDER-\w`), "a placeholder"},
}

// readStart reads enough of a file to tell whether it is too large.
func readStart(fsys fs.FS, name string) ([]byte, error) {
	file, err := fsys.Open(name)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	return io.ReadAll(io.LimitReader(file, maxFileSize+1))
}

func scanEach(names []string, read func(name string) ([]byte, error)) (findings []Finding, err error) {
	for _, name := range names {
		data, err := read(name)
		if err != nil {
			return nil, err
		}
		findings = append(findings, ScanFile(name, data)...)
	}
	return findings, nil
}

// ScanFile finds keys, tokens, placeholders, Secrets that are not encrypted, and YAML that does not parse.
func ScanFile(name string, data []byte) (findings []Finding) {
	if len(data) > maxFileSize {
		return []Finding{{name, 0, fmt.Sprintf("larger than the %d MiB that can be scanned", maxFileSize>>20)}}
	}
	if text, err := textfile.Plain(data); err == nil {
		data = text
	}
	for _, pattern := range patterns {
		line, counted := 1, 0
		for _, match := range pattern.FindAllIndex(data, -1) {
			line, counted = line+bytes.Count(data[counted:match[0]], []byte("\n")), match[0]
			findings = append(findings, Finding{name, line, pattern.message})
		}
	}
	documents, err := parseDocuments(name, data)
	// A Helm chart's templates are not YAML until they are rendered.
	if err != nil && (!strings.Contains(name, "templates/") || !bytes.Contains(data, []byte("{{"))) {
		findings = append(findings, Finding{name, 0, "it cannot be checked for Secrets: " + quotedName.ReplaceAllString(err.Error(), "")})
	}
	for _, document := range documents {
		objects := []*yaml.Node{document}
		if items := field(document, "items"); items != nil {
			objects = items.Content
		}
		for _, o := range objects {
			findings = append(findings, scanObject(name, o, field(field(document, "sops"), "mac") != nil)...)
		}
	}
	slices.SortStableFunc(findings, func(a, b Finding) int { return a.Line - b.Line })
	return findings
}

func parseDocuments(name string, data []byte) (documents []*yaml.Node, err error) {
	if !slices.Contains([]string{".yaml", ".yml", ".json"}, strings.ToLower(path.Ext(name))) {
		return nil, nil
	}
	for decoder := yaml.NewDecoder(bytes.NewReader(data)); ; {
		var document yaml.Node
		if err := decoder.Decode(&document); errors.Is(err, io.EOF) {
			return documents, nil
		} else if err != nil {
			return documents, err
		}
		documents = append(documents, document.Content...)
	}
}

func scanObject(name string, o *yaml.Node, hasSOPS bool) (findings []Finding) {
	if generators := field(o, "secretGenerator"); generators != nil {
		for _, generator := range generators.Content {
			if literals := field(generator, "literals"); literals != nil {
				findings = append(findings, Finding{name, literals.Line, "a secretGenerator with literals, which cannot be encrypted"})
			}
		}
	}
	if kind := field(o, "kind"); kind == nil || !strings.EqualFold(kind.Value, "Secret") {
		return findings
	}
	for _, section := range []string{"data", "stringData"} {
		values := field(o, section)
		if values == nil || len(values.Content) == 0 {
			continue
		}
		if !hasSOPS {
			return append(findings, Finding{name, values.Line, `a Secret that is not encrypted; "windlass secrets encrypt" encrypts it`})
		}
		for i := 1; i < len(values.Content); i += 2 {
			if value := values.Content[i]; ciphertext.FindString(value.Value) != value.Value || len(value.Content) > 0 {
				findings = append(findings, Finding{name, value.Line, "the Secret's " + section + "." + values.Content[i-1].Value + " is in clear"})
			}
		}
	}
	return findings
}
