package discovery

import (
	"errors"
	"fmt"
	"net/url"
	"regexp"
	"strings"

	"go.yaml.in/yaml/v3"
)

// Index is a Helm repository's index.yaml.
type Index map[string][]IndexEntry

// IndexEntry is one version of a chart.
type IndexEntry struct {
	ChartMetadata `yaml:",inline"`

	URLs    []string `yaml:"urls"`
	Digest  string   `yaml:"digest"`
	Created string   `yaml:"created"`
	// Fault says why the entry could not be read in full.
	Fault error `yaml:"-"`
}

// ParseIndex reads an index. A malformed entry spoils only itself.
func ParseIndex(data []byte) (Index, error) {
	var file struct {
		APIVersion string                 `yaml:"apiVersion"`
		Entries    map[string][]yaml.Node `yaml:"entries"`
	}
	// The parser's words could quote a page that is not meant for the Registry's readers.
	if yaml.Unmarshal(data, &file) != nil || file.APIVersion == "" {
		return nil, errors.New("index.yaml is not the index of a Helm repository")
	}
	index := Index{}
	for name, nodes := range file.Entries {
		index[name] = make([]IndexEntry, len(nodes))
		for i, node := range nodes {
			if err := node.Decode(&index[name][i]); err != nil {
				index[name][i].Fault = fmt.Errorf("the entry in index.yaml is malformed: %w", err)
			}
		}
	}
	return index, nil
}

// Address returns where the chart's archive is, given the folder of the index.
func (e IndexEntry) Address(folder *url.URL) (*url.URL, error) {
	if e.Fault != nil {
		return nil, e.Fault
	}
	if len(e.URLs) == 0 {
		return nil, errors.New("the entry in index.yaml has no URL")
	}
	address, err := folder.JoinPath("/").Parse(e.URLs[0])
	if err != nil || address.User != nil {
		return nil, errors.New("the URL in index.yaml is malformed, or holds credentials")
	}
	return address, nil
}

var sha256Hex = regexp.MustCompile(`^[0-9a-f]{64}$`)

// Checksum returns the archive's digest as sha256:<hex>, or nothing if the index does not say.
func (e IndexEntry) Checksum() string {
	if hex := strings.ToLower(strings.TrimPrefix(e.Digest, "sha256:")); sha256Hex.MatchString(hex) {
		return "sha256:" + hex
	}
	return ""
}
