package kongstandin

import (
	"bytes"
	"encoding/json"
	"maps"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

type recording struct {
	Name    string
	On      string
	Wait    int `json:"wait_s"`
	Repeat  int
	Request struct {
		Method, Path, From string
		AnswerWith         int `json:"answer_with"`
		Headers            map[string]string
		Body               json.RawMessage
	}
	Response struct {
		Status  int
		Headers map[string]string
		Body    any
		Tally   map[string]int
	}
}

func TestRecordings(t *testing.T) {
	// The counts keep an entry from dropping out of the replay unnoticed.
	for file, inPart := range map[string]int{"admin-api.json": 429, "proxy.json": 261, "recipes.json": 210} {
		t.Run(file, func(t *testing.T) {
			data, err := os.ReadFile(filepath.Join("testdata", file))
			require.NoError(t, err)
			var recordings []recording
			require.NoError(t, json.Unmarshal(data, &recordings))

			upstreams, now := &recordedUpstreams{flaky: http.StatusOK}, time.Unix(0, 0)
			upstreams.kong = New(upstreams)
			upstreams.kong.now = func() time.Time { return now }
			r := replay{t: t, kong: upstreams.kong, known: data, absent: map[string]bool{}, unfaithful: map[string]bool{}, chosen: map[string]string{}}
			for _, entry := range recordings {
				now = now.Add(time.Duration(entry.Wait) * time.Second)
				switch entry.On {
				case "upstream":
					upstreams.flaky = entry.Request.AnswerWith
				case "proxy":
					r.proxy(entry)
				case "admin", "":
					r.admin(entry)
				}
			}
			assert.Equal(t, inPart, r.compared, "entries compared, of %d", len(recordings))
		})
	}
}

type replay struct {
	t     *testing.T
	kong  *Kong
	known []byte
	// absent holds the ids and names of entities that Kong stored and the stand-in refused.
	absent map[string]bool
	// unfaithful holds the ids of routes and services that lack a plugin or upstream for that reason.
	unfaithful map[string]bool
	// recordedRoutes are all routes that Kong stored, refused ones too.
	recordedRoutes []document
	// chosen maps ids that the stand-in chose to those that Kong did.
	chosen   map[string]string
	compared int
}

var (
	pathInPart    = regexp.MustCompile(`^/(services|routes|consumers|acls|jwts|plugins|upstreams|targets)([/?]|$)`)
	pathOutside   = regexp.MustCompile(`^/plugins/enabled|^/jwts/.+/consumer$|/targets/all$|/health$`)
	fieldsOutside = regexp.MustCompile(`"tls_verify":t|"path_handling":"v1"|"body":"b"|header_filter|local (part|json)|\$\(|\\u0000|"(rename|replace|append)":|"querystring":`)
)

// outside says, from the request alone, whether an Admin API call is beyond the stand-in's part.
func outside(entry recording, body []byte) bool {
	var sent struct{ Name string }
	_ = json.Unmarshal(body, &sent)
	path := entry.Request.Path
	foreignPlugin := strings.Contains(path, "/plugins") && sent.Name != "" && !slices.ContainsFunc(implemented, func(p plugin) bool { return p.name == sent.Name })
	return !pathInPart.MatchString(path) || pathOutside.MatchString(path) || foreignPlugin || fieldsOutside.Match(body)
}

func (r *replay) admin(entry recording) {
	var compact bytes.Buffer
	require.NoError(r.t, json.Compact(&compact, entry.Request.Body))
	body := compact.Bytes()
	var literal string
	if json.Unmarshal(body, &literal) == nil {
		body = []byte(literal)
	}
	recorded, _ := entry.Response.Body.(document)
	if recorded["paths"] != nil {
		r.recordedRoutes = append(r.recordedRoutes, recorded)
	}
	dependsOnAbsent := slices.ContainsFunc(slices.Collect(maps.Keys(r.absent)), func(name string) bool {
		return strings.HasSuffix(entry.Request.Path, "/"+name) || strings.Contains(string(body), `"id":"`+name+`"`) || strings.Contains(string(body), `"instance_name":"`+name+`"`)
	})
	if dependsOnAbsent {
		r.noteAbsent(recorded)
		return
	}

	request := httptest.NewRequestWithContext(r.t.Context(), entry.Request.Method, entry.Request.Path, bytes.NewReader(body))
	request.Header.Set("Content-Type", "application/json")
	response := httptest.NewRecorder()
	r.kong.ServeAdmin(response, request)
	if outside(entry, body) {
		if entry.Response.Status != http.StatusNotFound || response.Code != http.StatusNotFound {
			assert.Equal(r.t, http.StatusNotImplemented, response.Code, "%s: must be refused", entry.Name)
		}
		r.noteAbsent(recorded)
		return
	}
	r.compared++
	var answered document
	_ = json.Unmarshal(response.Body.Bytes(), &answered)
	if assert.Equal(r.t, entry.Response.Status, response.Code, "%s: %s", entry.Name, response.Body) {
		if id := text(answered, "id"); id != "" && !bytes.Contains(r.known, []byte(id)) {
			r.chosen[id] = text(recorded, "id")
		}
		assert.Equal(r.t, r.comparable(entry, recorded), r.comparable(entry, answered), entry.Name)
	}
}

func (r *replay) noteAbsent(recorded document) {
	if text(recorded, "id") == "" {
		return
	}
	r.absent[text(recorded, "id")], r.unfaithful[text(recorded, "id")] = true, true
	if name := text(recorded, "instance_name"); name != "" {
		r.absent[name] = true
	}
	if id := parent(recorded, "route"); id != "" {
		r.unfaithful[id] = true
	}
}

// comparable takes out of an answer what differs from run to run, and the wording of Kong's libraries.
func (r *replay) comparable(entry recording, answer document) document {
	answer = maps.Clone(answer)
	for _, varying := range []string{"created_at", "updated_at", "request_id", "secret", "next"} {
		delete(answer, varying)
	}
	if id, chosen := r.chosen[text(answer, "id")]; chosen {
		answer["id"] = id
	}
	if id, chosen := r.chosen[parent(answer, "upstream")]; chosen {
		answer["upstream"] = document{"id": id}
	}
	if strings.Contains(entry.Name, "generated key") {
		delete(answer, "key")
	}
	if answer["code"] == 2.0 {
		assert.Contains(r.t, answer["message"], "schema violation")
		delete(answer, "message")
		if strings.Contains(entry.Name, "broken regex") || strings.Contains(entry.Name, "lookahead") {
			delete(answer, "fields")
		}
	}
	if rows, isList := answer["data"].([]any); isList {
		kept := map[string]document{}
		for _, row := range rows {
			if row := r.comparable(entry, row.(document)); !r.absent[text(row, "id")] {
				kept[text(row, "id")] = row
			}
		}
		answer["data"] = kept
	}
	return answer
}
