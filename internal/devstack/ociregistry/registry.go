// Package ociregistry is a small OCI registry for the local stack and the tests. It asks for no login,
// knows only SHA-256, and never frees the space of what is deleted.
package ociregistry

import (
	"bytes"
	"cmp"
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"
)

const (
	maxBlobBytes     = 256 << 20
	maxManifestBytes = 4 << 20
	maxPage          = 1000
	digestHeader     = "Docker-Content-Digest"
)

var (
	route      = regexp.MustCompile(`^/v2/(.+)/(manifests|blobs|blobs/uploads|tags)/([^/]*)$`)
	namePart   = `[a-z0-9]+((\.|_|__|-+)[a-z0-9]+)*`
	validName  = regexp.MustCompile(`^` + namePart + `(/` + namePart + `)*$`)
	validTag   = regexp.MustCompile(`^\w[\w.-]{0,127}$`)
	errNoRoute = &refusalError{http.StatusNotFound, "UNSUPPORTED", "this registry has no such call"}
)

// refusalError is an error in the form of the distribution specification.
type refusalError struct {
	status  int
	Code    string `json:"code"`
	Message string `json:"message"`
}

func (e *refusalError) Error() string { return e.Message }

type registry struct {
	*store
	// uploads holds, by id, the bytes that have come so far.
	uploads sync.Map
}

// New returns a registry that keeps what it is given in dir, or in memory if dir is empty.
func New(dir string) (http.Handler, error) {
	s, err := openStore(dir)
	if err != nil {
		return nil, err
	}
	return &registry{store: s}, nil
}

func (g *registry) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	err := g.serve(w, r)
	if err == nil {
		return
	}
	refusal, refused := errors.AsType[*refusalError](err)
	if !refused {
		refusal = &refusalError{http.StatusInternalServerError, "UNKNOWN", err.Error()}
	}
	reply(w, refusal.status, map[string][]*refusalError{"errors": {refusal}})
}

func reply[Body any](w http.ResponseWriter, status int, body Body) {
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(status)
	_ = json.NewEncoder(w).Encode(body) // The caller has gone.
}

func (g *registry) serve(w http.ResponseWriter, r *http.Request) error {
	switch r.URL.Path {
	case "/v2", "/v2/":
		reply(w, http.StatusOK, struct{}{})
		return nil
	case "/v2/_catalog":
		reply(w, http.StatusOK, map[string][]string{"repositories": page(w, r, g.names())})
		return nil
	}
	match := route.FindStringSubmatch(r.URL.Path)
	if match == nil {
		return errNoRoute
	}
	name, reference := match[1], match[3]
	if !validName.MatchString(name) {
		return &refusalError{http.StatusBadRequest, "NAME_INVALID", fmt.Sprintf("%q is not a repository name", name)}
	}
	switch r.Method + " " + match[2] {
	case "GET tags":
		return g.listTags(w, r, name)
	case "GET manifests", "HEAD manifests", "DELETE manifests":
		return g.useManifest(w, r, name, reference)
	case "PUT manifests":
		return g.putManifest(w, r, name, reference)
	case "GET blobs", "HEAD blobs":
		if !g.hasBlob(name, reference) {
			return &refusalError{http.StatusNotFound, "BLOB_UNKNOWN", "there is no such blob"}
		}
		return g.send(w, r, reference, "application/octet-stream")
	case "POST blobs/uploads", "PATCH blobs/uploads", "PUT blobs/uploads":
		return g.upload(w, r, name, reference)
	}
	return &refusalError{http.StatusMethodNotAllowed, errNoRoute.Code, errNoRoute.Message}
}

// page returns the part of a sorted list that the request asks for, and links to the next.
func page(w http.ResponseWriter, r *http.Request, sorted []string) []string {
	size, err := strconv.Atoi(r.URL.Query().Get("n"))
	if err != nil || size < 1 || size > maxPage {
		size = maxPage
	}
	start, found := slices.BinarySearch(sorted, r.URL.Query().Get("last"))
	if found {
		start++
	}
	end := min(start+size, len(sorted))
	if end < len(sorted) {
		w.Header().Set("Link", fmt.Sprintf(`<%s?n=%d&last=%s>; rel="next"`, r.URL.Path, size, url.QueryEscape(sorted[end-1])))
	}
	return append([]string{}, sorted[start:end]...)
}

func (g *registry) listTags(w http.ResponseWriter, r *http.Request, name string) error {
	tags, known := g.tags(name)
	if !known {
		return &refusalError{http.StatusNotFound, "NAME_UNKNOWN", "there is no such repository"}
	}
	reply(w, http.StatusOK, struct {
		Name string   `json:"name"`
		Tags []string `json:"tags"`
	}{name, page(w, r, tags)})
	return nil
}

func (g *registry) send(w http.ResponseWriter, r *http.Request, digest, mediaType string) error {
	data, err := g.read(digest)
	if err == nil {
		w.Header().Set("Content-Type", mediaType)
		w.Header().Set(digestHeader, digest)
		http.ServeContent(w, r, "", time.Time{}, bytes.NewReader(data))
	}
	return err
}

func (g *registry) useManifest(w http.ResponseWriter, r *http.Request, name, reference string) error {
	digest, mediaType := g.resolve(name, reference)
	if mediaType == "" {
		return &refusalError{http.StatusNotFound, "MANIFEST_UNKNOWN", "there is no such manifest"}
	}
	if r.Method != http.MethodDelete {
		return g.send(w, r, digest, mediaType)
	}
	removal := change{Repository: name, Digest: digest, Remove: true}
	if reference != digest {
		removal.Tag = reference
	}
	if err := g.record(removal); err != nil {
		return err
	}
	w.WriteHeader(http.StatusAccepted)
	return nil
}

// readBody returns the request's body behind what came earlier.
func readBody(r *http.Request, earlier []byte, limit int) ([]byte, error) {
	data, err := io.ReadAll(io.LimitReader(r.Body, int64(limit-len(earlier)+1)))
	if len(earlier)+len(data) > limit {
		return nil, &refusalError{http.StatusRequestEntityTooLarge, "SIZE_INVALID", fmt.Sprintf("the limit is %d MiB", limit>>20)}
	}
	return append(earlier, data...), err
}

func (g *registry) putManifest(w http.ResponseWriter, r *http.Request, name, reference string) error {
	data, err := readBody(r, nil, maxManifestBytes)
	if err != nil {
		return err
	}
	added := change{Repository: name, Digest: digestOf(data), MediaType: cmp.Or(r.Header.Get("Content-Type"), "application/vnd.oci.image.manifest.v1+json")}
	if validTag.MatchString(reference) {
		added.Tag = reference
	} else if reference != added.Digest {
		return &refusalError{http.StatusBadRequest, "MANIFEST_INVALID", "the reference is neither a tag nor the manifest's digest"}
	}
	if err := g.add(added, data); err != nil {
		return err
	}
	created(w, name+"/manifests", added.Digest)
	return nil
}

func created(w http.ResponseWriter, path, digest string) {
	w.Header().Set("Location", "/v2/"+path+"/"+digest)
	w.Header().Set(digestHeader, digest)
	w.WriteHeader(http.StatusCreated)
}

// upload starts, continues or, given a digest, ends the upload of a blob.
func (g *registry) upload(w http.ResponseWriter, r *http.Request, name, id string) error {
	query := r.URL.Query()
	if digest := query.Get("mount"); g.hasBlob(query.Get("from"), digest) {
		if err := g.record(change{Repository: name, Digest: digest}); err != nil {
			return err
		}
		created(w, name+"/blobs", digest)
		return nil
	}
	var earlier []byte
	if r.Method == http.MethodPost {
		id = strings.ToLower(rand.Text())
	} else if held, found := g.uploads.LoadAndDelete(id); found {
		earlier = held.([]byte)
	} else {
		return &refusalError{http.StatusNotFound, "BLOB_UPLOAD_UNKNOWN", "there is no such upload"}
	}
	data, err := readBody(r, earlier, maxBlobBytes)
	if err != nil {
		return err
	}
	digest := query.Get("digest")
	if digest == "" && r.Method != http.MethodPut {
		g.uploads.Store(id, data)
		w.Header().Set("Location", "/v2/"+name+"/blobs/uploads/"+id)
		w.Header().Set("Range", fmt.Sprintf("0-%d", max(len(data)-1, 0)))
		w.WriteHeader(http.StatusAccepted)
		return nil
	}
	if digest != digestOf(data) {
		return &refusalError{http.StatusBadRequest, "DIGEST_INVALID", "the digest is not that of the content"}
	}
	if err := g.add(change{Repository: name, Digest: digest}, data); err != nil {
		return err
	}
	created(w, name+"/blobs", digest)
	return nil
}
