package ociregistry

import (
	"bytes"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
)

const journalFile = "journal.jsonl"

// repository says which content a name gives access to.
type repository struct {
	blobs map[string]bool
	// manifests holds media types by digest, and tags holds digests.
	manifests, tags map[string]string
}

// change is one line of the journal. One without a media type adds a blob, unless it removes something.
type change struct {
	Repository string `json:"repository"`
	Digest     string `json:"digest,omitempty"`
	MediaType  string `json:"mediaType,omitempty"`
	Tag        string `json:"tag,omitempty"`
	Remove     bool   `json:"remove,omitempty"`
}

// store holds the index in memory, and the content in dir if there is one.
type store struct {
	dir string

	mutex        sync.RWMutex
	repositories map[string]*repository
	// catalog is the sorted names of the repositories that hold a manifest.
	catalog []string
	content map[string][]byte
}

func openStore(dir string) (*store, error) {
	s := &store{dir: dir, repositories: map[string]*repository{}, content: map[string][]byte{}}
	if dir == "" {
		return s, nil
	}
	if err := os.MkdirAll(filepath.Join(dir, "content"), 0o700); err != nil {
		return nil, err
	}
	path := filepath.Join(dir, journalFile)
	journal, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		return s, nil
	}
	if err != nil {
		return nil, err
	}
	// A kill can leave half a line, whose request was never answered.
	journal = journal[:bytes.LastIndexByte(journal, '\n')+1]
	for line := range bytes.Lines(journal) {
		var c change
		if err := json.Unmarshal(line, &c); err != nil {
			return nil, fmt.Errorf("reading %s: %w", path, err)
		}
		s.apply(c)
	}
	return s, os.Truncate(path, int64(len(journal)))
}

func digestOf(data []byte) string { return fmt.Sprintf("sha256:%x", sha256.Sum256(data)) }

func (s *store) contentFile(digest string) string {
	return filepath.Join(s.dir, "content", strings.TrimPrefix(digest, "sha256:"))
}

// add keeps data, whose digest is the change's, and then records the change.
func (s *store) add(c change, data []byte) error {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	if s.dir == "" {
		s.content[c.Digest] = data
	} else if info, err := os.Stat(s.contentFile(c.Digest)); err != nil || info.Size() != int64(len(data)) {
		if err := os.WriteFile(s.contentFile(c.Digest), data, 0o600); err != nil {
			return err
		}
	}
	return s.journal(c)
}

func (s *store) record(c change) error {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	return s.journal(c)
}

func (s *store) journal(c change) error {
	if s.dir != "" {
		file, err := os.OpenFile(filepath.Join(s.dir, journalFile), os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o600)
		if err != nil {
			return err
		}
		if err := errors.Join(json.NewEncoder(file).Encode(c), file.Close()); err != nil {
			return err
		}
	}
	s.apply(c)
	return nil
}

func (s *store) apply(c change) {
	r := s.repositories[c.Repository]
	if r == nil {
		r = &repository{blobs: map[string]bool{}, manifests: map[string]string{}, tags: map[string]string{}}
		s.repositories[c.Repository] = r
	}
	switch {
	case c.Remove && c.Tag != "":
		delete(r.tags, c.Tag)
	case c.Remove:
		delete(r.manifests, c.Digest)
		maps.DeleteFunc(r.tags, func(_, digest string) bool { return digest == c.Digest })
	case c.MediaType == "":
		r.blobs[c.Digest] = true
	default:
		r.manifests[c.Digest] = c.MediaType
		if c.Tag != "" {
			r.tags[c.Tag] = c.Digest
		}
	}
	switch i, listed := slices.BinarySearch(s.catalog, c.Repository); {
	case !listed && len(r.manifests) > 0:
		s.catalog = slices.Insert(s.catalog, i, c.Repository)
	case listed && len(r.manifests) == 0:
		s.catalog = slices.Delete(s.catalog, i, i+1)
	}
}

func (s *store) read(digest string) ([]byte, error) {
	if s.dir != "" {
		return os.ReadFile(s.contentFile(digest))
	}
	s.mutex.RLock()
	defer s.mutex.RUnlock()
	return s.content[digest], nil
}

func (s *store) hasBlob(name, digest string) bool {
	s.mutex.RLock()
	defer s.mutex.RUnlock()
	r := s.repositories[name]
	return r != nil && r.blobs[digest]
}

// resolve finds a manifest by tag or digest. The media type is empty if there is none.
func (s *store) resolve(name, reference string) (digest, mediaType string) {
	s.mutex.RLock()
	defer s.mutex.RUnlock()
	r := s.repositories[name]
	if r == nil {
		return "", ""
	}
	if tagged, found := r.tags[reference]; found {
		reference = tagged
	}
	return reference, r.manifests[reference]
}

func (s *store) tags(name string) (sorted []string, known bool) {
	s.mutex.RLock()
	defer s.mutex.RUnlock()
	if r := s.repositories[name]; r != nil {
		return slices.Sorted(maps.Keys(r.tags)), true
	}
	return nil, false
}

func (s *store) names() []string {
	s.mutex.RLock()
	defer s.mutex.RUnlock()
	return slices.Clone(s.catalog)
}
