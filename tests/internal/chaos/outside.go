package chaos

import (
	"archive/tar"
	"bytes"
	"cmp"
	"compress/gzip"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"path"
	"slices"
	"strings"
	"time"

	"github.com/nats-io/nats.go/jetstream"

	"github.com/windlass-dev/windlass/internal/rules/delivery"
	"github.com/windlass-dev/windlass/tests/internal/fixture"
)

// This file reads the outside systems through their own APIs.

// get decodes a JSON document. One that does not exist is nil.
func get[T any](ctx context.Context, address, bearer string) (*T, error) {
	response, err := fixture.Send(ctx, http.MethodGet, address, bearer, "")
	if err == nil && response.Status == http.StatusNotFound {
		return nil, nil
	}
	return fixture.Decode[*T](response, err)
}

type kongEntity struct {
	Kind, ID                           string
	Name, Username, Group, Key, Target string
	Protocol, Host, Path, Algorithm    string
	Port, Weight                       int
	Enabled                            bool
	Hosts, Paths, Tags                 []string
	Headers                            map[string][]string
	Config                             json.RawMessage
	Service, Route, Consumer, Upstream struct{ ID string }
}

func (e kongEntity) label() string { return e.Name + e.Username + e.Group + e.Key + e.Target }

// inKong returns the entities that have a tag. Pools come with their targets.
func (r *Rig) inKong(ctx context.Context, tag string, kinds ...string) (all []kongEntity, _ error) {
	for _, kind := range kinds {
		page, err := get[struct{ Data []kongEntity }](ctx, r.stack.KongAdminURL()+"/"+kind+"?size=1000&tags="+tag, "")
		if page == nil {
			return nil, cmp.Or(err, fmt.Errorf("there is no %s in Kong", kind))
		}
		for _, e := range page.Data {
			e.Kind = path.Base(kind)
			if all = append(all, e); kind == "upstreams" {
				members, err := r.inKong(ctx, tag, "upstreams/"+e.ID+"/targets")
				if err != nil {
					return nil, err
				}
				all = append(all, members...)
			}
		}
	}
	return all, nil
}

// adminToken logs in to Keycloak, unless the last token is younger than maxAge.
func (r *Rig) adminToken(ctx context.Context, maxAge time.Duration) (string, error) {
	if held := r.keycloak.Load(); held != nil && time.Since(held.issued) < maxAge {
		return held.text, nil
	}
	fresh := token{issued: time.Now()}
	var err error
	if fresh.text, err = fixture.Token(ctx, r.stack.KeycloakURL()+"/realms/master/protocol/openid-connect/token", url.Values{
		"grant_type": {"password"}, "client_id": {"admin-cli"}, "username": {r.stack.KeycloakUser}, "password": {r.stack.KeycloakPassword},
	}); err == nil {
		r.keycloak.Store(&fresh)
	}
	return fresh.text, err
}

type keycloakClient struct {
	ClientID, Secret string
	Enabled          bool
	Attributes       map[string]string
	ProtocolMappers  []struct{ Config map[string]string }
}

// clients returns those in the side's realm whose id has a text in it, or nil if there is no realm.
func (s *side) clients(ctx context.Context, search string) (*[]keycloakClient, error) {
	bearer, err := s.adminToken(ctx, 50*time.Second)
	if err != nil {
		return nil, err
	}
	found, err := get[[]keycloakClient](ctx, s.stack.KeycloakURL()+"/admin/realms/"+s.name+"/clients?search=true&clientId="+search, bearer)
	if err != nil && ctx.Err() == nil {
		s.keycloak.Store(nil) // Keycloak has restarted, or the token is older than the realm.
	}
	return found, err
}

// stream is one in the broker, with the names of its consumers.
type stream struct {
	jetstream.StreamConfig
	consumers []string
}

func (s *side) streams(ctx context.Context) (all []stream, _ error) {
	list := s.broker.ListStreams(ctx)
	for info := range list.Info() {
		if s.holds(info.Config.Name) {
			all = append(all, stream{StreamConfig: info.Config})
		}
	}
	if err := cmp.Or(list.Err(), ctx.Err()); err != nil {
		return nil, err
	}
	for i := range all {
		opened, err := s.broker.Stream(ctx, all[i].Name)
		if err != nil {
			return nil, err
		}
		list := opened.ConsumerNames(ctx)
		for name := range list.Name() {
			all[i].consumers = append(all[i].consumers, name)
		}
		if err := cmp.Or(list.Err(), ctx.Err()); err != nil {
			return nil, err
		}
	}
	return all, nil
}

// tags returns a repository's, with the highest of v0.0.N last.
func (r *Rig) tags(ctx context.Context, repository string) ([]string, error) {
	list, err := get[struct{ Tags []string }](ctx, r.stack.URL(registry)+"/v2/"+repository+"/tags/list", "")
	if list == nil {
		return nil, err
	}
	slices.SortFunc(list.Tags, func(a, b string) int { return cmp.Or(len(a)-len(b), strings.Compare(a, b)) })
	return list.Tags, nil
}

// chart returns what a chart installs, or nil if the registry does not have it.
func (r *Rig) chart(ctx context.Context, repository, tag string) (units []delivery.Unit, _ error) {
	base := r.stack.URL(registry) + "/v2/" + repository
	manifest, err := get[struct{ Layers [1]struct{ Digest string } }](ctx, base+"/manifests/"+tag, "")
	if manifest == nil {
		return nil, err
	}
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, base+"/blobs/"+manifest.Layers[0].Digest, nil)
	if err != nil {
		return nil, err
	}
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return nil, err
	}
	defer response.Body.Close()
	archive, err := gzip.NewReader(response.Body)
	if err != nil {
		return nil, err
	}
	files, err := untar(archive)
	if err != nil {
		return nil, err
	}
	err = json.Unmarshal([]byte(files[path.Base(repository)+"/units.json"]), &units)
	return units, err
}

// installation is one entry of a bootstrap chart, and the release chart that it names.
type installation struct {
	delivery.Unit
	repository string
	// release is nil if the registry does not have it.
	release []delivery.Unit
}

// bootstrap returns what a cluster that follows a bootstrap chart would install.
func (r *Rig) bootstrap(ctx context.Context, repository, tag string) (all []installation, _ error) {
	units, err := r.chart(ctx, repository, tag)
	for _, unit := range units {
		entry := installation{Unit: unit}
		_, entry.repository, _ = strings.Cut(strings.TrimPrefix(unit.Source.URL, "oci://"), "/")
		if entry.release, err = r.chart(ctx, entry.repository, unit.Source.Ref.Tag); err != nil {
			return nil, err
		}
		all = append(all, entry)
	}
	return all, err
}

// committed returns the files in the Cluster's repository.
func (s *side) committed(ctx context.Context) (map[string]string, error) {
	// The empty tree is in every repository.
	const script = `git --git-dir "$0" archive "$(git --git-dir "$0" rev-parse -q --verify main || git hash-object -t tree /dev/null)"`
	archive, err := s.stack.Command(ctx, "sh", "-c", script, s.repository()).Output()
	if err != nil {
		return nil, fmt.Errorf("reading the repository: %w", err)
	}
	return untar(bytes.NewReader(archive))
}

func untar(from io.Reader) (map[string]string, error) {
	files := map[string]string{}
	for archive := tar.NewReader(from); ; {
		header, err := archive.Next()
		if errors.Is(err, io.EOF) {
			return files, nil
		} else if err != nil {
			return nil, err
		}
		content, err := io.ReadAll(archive)
		if err != nil {
			return nil, err
		}
		if header.Typeflag == tar.TypeReg {
			files[header.Name] = string(content)
		}
	}
}
