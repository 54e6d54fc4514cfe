package discovery

import (
	"archive/tar"
	"bytes"
	"compress/gzip"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"path"
	"strings"

	"go.yaml.in/yaml/v3"

	deliveryv1 "github.com/windlass-dev/windlass/api/delivery/v1"
	"github.com/windlass-dev/windlass/internal/rules/object"
)

// Digest returns sha256:<hex>.
func Digest(data []byte) string { return fmt.Sprintf("sha256:%x", sha256.Sum256(data)) }

// extract returns the first file of a tar archive whose cleaned path matches. It reads to the end, so
// that an archive that unpacks to too much is refused wherever the file lies.
func extract(archive io.Reader, what string, limit int64, matches func(name string) bool) ([]byte, error) {
	var found []byte
	bounded := &io.LimitedReader{R: archive, N: MaxUnpackedBytes + 1}
	for files := tar.NewReader(bounded); ; {
		header, err := files.Next()
		switch {
		case bounded.N == 0 || err == nil && header.Size > MaxUnpackedBytes:
			return nil, TooLarge("the unpacked archive", MaxUnpackedBytes)
		case errors.Is(err, io.EOF) && found == nil:
			return nil, fmt.Errorf("the archive has no %s", what)
		case errors.Is(err, io.EOF):
			return found, nil
		case err != nil:
			return nil, fmt.Errorf("the archive is damaged: %w", err)
		case found == nil && header.Typeflag == tar.TypeReg && matches(path.Clean("/"+header.Name)):
			if found, err = ReadLimited(files, what, limit); err != nil {
				return nil, err
			}
		}
	}
}

func extractZipped(archive []byte, what string, limit int64, matches func(name string) bool) ([]byte, error) {
	unzipped, err := gzip.NewReader(bytes.NewReader(archive))
	if err != nil {
		return nil, errors.New("the archive is not a gzip file")
	}
	return extract(unzipped, what, limit, matches)
}

// ChartMetadata is what Windlass reads of a Chart.yaml.
type ChartMetadata struct {
	Name        string `yaml:"name"`
	Version     string `yaml:"version"`
	Description string `yaml:"description"`
	AppVersion  string `yaml:"appVersion"`
}

// Helm describes the chart.
func (m ChartMetadata) Helm() (*deliveryv1.HelmChart, error) {
	if !isRepository(strings.ToLower(m.Name)) || strings.Contains(m.Name, "/") || !(Filter{}).Version(m.Version) {
		return nil, errors.New("the chart's metadata lacks a valid name or version")
	}
	return &deliveryv1.HelmChart{
		Name: m.Name, Version: m.Version, Description: object.Shorten(m.Description, 1000), AppVersion: object.Shorten(m.AppVersion, 128),
	}, nil
}

// DescribeConfig describes a chart by the config of its OCI artifact.
func DescribeConfig(config []byte) (*deliveryv1.HelmChart, error) {
	var metadata ChartMetadata
	if err := json.Unmarshal(config, &metadata); err != nil {
		return nil, fmt.Errorf("the chart's metadata is malformed: %w", err)
	}
	return metadata.Helm()
}

// DescribeArchive describes a chart by its .tgz file.
func DescribeArchive(archive []byte) (*deliveryv1.HelmChart, error) {
	text, err := extractZipped(archive, "Chart.yaml", MaxDocumentBytes, func(name string) bool {
		return path.Base(name) == "Chart.yaml" && strings.Count(name, "/") == 2
	})
	if err != nil {
		return nil, err
	}
	var metadata ChartMetadata
	if err := yaml.Unmarshal(text, &metadata); err != nil {
		return nil, fmt.Errorf("the Chart.yaml is malformed: %w", err)
	}
	return metadata.Helm()
}

// Unpack takes the chart's .tgz file out of an OCM artifact set.
func Unpack(set []byte) ([]byte, error) {
	readManifest := func(what string, matches func(string) bool) (Manifest, error) {
		text, err := extractZipped(set, what, MaxDocumentBytes, matches)
		if err != nil {
			return Manifest{}, err
		}
		return ParseManifest(text)
	}
	blob := func(digest string) func(string) bool {
		return func(name string) bool {
			return name == "/blobs/"+strings.Replace(digest, ":", ".", 1) || name == "/blobs/"+strings.Replace(digest, ":", "/", 1)
		}
	}
	index, err := readManifest("index.json", func(name string) bool { return name == "/index.json" || name == "/artifact-descriptor.json" })
	if err != nil {
		return nil, err
	}
	main := index.Annotations["software.ocm/main"]
	if main == "" && len(index.Manifests) == 1 {
		main = index.Manifests[0].Digest
	}
	manifest, err := readManifest("main manifest", blob(main))
	if err != nil {
		return nil, err
	}
	layer, err := manifest.ChartLayer()
	if err != nil {
		return nil, err
	}
	return extractZipped(set, "chart", MaxArchiveBytes, blob(layer.Digest))
}
