package portal

import (
	"bytes"
	"embed"
	"fmt"
	"html/template"
	"io/fs"
	"net/http"
	"net/url"
	"path"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/windlass-dev/windlass/internal/rules/names"
	"github.com/windlass-dev/windlass/internal/rules/object"
)

//go:embed templates assets
var files embed.FS

// frame is what surrounds every page.
type frame struct {
	Title, Section string
	// Person is empty for a stranger.
	Person              string
	Environment, Search string
	Environments        []string
	// Waiting counts the Approvals that wait for the person in the chosen environment.
	Waiting int
	// Back is the page of an Approval that could not be decided on.
	Back string
	// Body is what the page's own template takes.
	Body any
}

type section struct{ Path, Title string }

// Sections are the entries of the navigation.
func (frame) Sections() []section {
	return []section{
		{"", "Overview"},
		{"applications", "Applications"},
		{"catalog", "Catalog"},
		{"approvals", "Approvals"},
		{"access", "Access"},
		{"fleet", "Fleet"},
		{"infrastructure", "Infrastructure"},
	}
}

// Choices are the environments to choose from. A namespace outside them all can be chosen by a link.
func (f frame) Choices() []string {
	if f.Environment == "" || slices.Contains(f.Environments, f.Environment) {
		return f.Environments
	}
	return append(slices.Clone(f.Environments), f.Environment)
}

// pages holds each file in templates, together with the parts that all share.
var pages = sync.OnceValue(func() map[string]*template.Template {
	shared := template.Must(template.New("frame.html").Funcs(template.FuncMap{
		"asset": assetURL, "link": link, "ref": refTo, "tone": tone, "ago": ago, "stamp": stamp, "count": count,
		"join": strings.Join, "owner": owner,
	}).ParseFS(files, "templates/shared/*.html"))
	parsed := map[string]*template.Template{}
	found, _ := fs.Glob(files, "templates/*.html") // Only a malformed pattern is an error.
	for _, file := range found {
		parsed[strings.TrimSuffix(path.Base(file), ".html")] = template.Must(template.Must(shared.Clone()).ParseFS(files, file))
	}
	return parsed
})

// render sends nothing unless the whole page can be made.
func render(w http.ResponseWriter, status int, name string, page frame) error {
	var html bytes.Buffer
	if err := pages()[name].Execute(&html, page); err != nil {
		return err
	}
	w.Header().Set("Content-Type", "text/html; charset=utf-8")
	w.WriteHeader(status)
	_, _ = html.WriteTo(w) // An error means that the browser has gone.
	return nil
}

var assetVersion = sync.OnceValue(func() string {
	var contents []string
	found, _ := fs.Glob(files, "assets/*")
	for _, file := range found {
		data, _ := files.ReadFile(file)
		contents = append(contents, string(data))
	}
	return names.Digest(contents...)[:12]
})

func assetURL(file string) string { return Root + "assets/" + file + "?v=" + assetVersion() }

func serveAsset(w http.ResponseWriter, r *http.Request) {
	// During an upgrade, an old replica may be asked for a new version.
	if r.URL.Query().Get("v") == assetVersion() {
		w.Header().Set("Cache-Control", "max-age=31536000, immutable")
	}
	http.ServeFileFS(w, r, files, "assets/"+r.PathValue("file"))
}

func refTo(kind, namespace, name string) object.Ref {
	return object.Ref{Kind: kind, Namespace: namespace, Name: name}
}

// link returns the path of an object's page.
func link(to object.Ref) string {
	return Root + url.PathEscape(to.Kind) + "/" + url.PathEscape(to.Namespace) + "/" + url.PathEscape(to.Name)
}

// owner names a namespace's team, or else the namespace.
func owner(namespace string) string {
	if team := names.Team(namespace); team != "" {
		return team
	}
	return namespace
}

func count(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return fmt.Sprint(n, " ", noun)
}

func stamp(at time.Time) string { return at.UTC().Format(time.RFC3339) }

func ago(at time.Time) string {
	const day = 24 * time.Hour
	span, format := time.Since(at), "%s ago"
	if span < 0 {
		span, format = -span, "in %s"
	}
	switch {
	case span < time.Minute:
		return fmt.Sprintf(format, fmt.Sprint(int(span.Seconds()), " s"))
	case span < time.Hour:
		return fmt.Sprintf(format, fmt.Sprint(int(span.Minutes()), " min"))
	case span < 2*day:
		return fmt.Sprintf(format, fmt.Sprint(int(span.Hours()), " h"))
	}
	return fmt.Sprintf(format, count(int(span/day), "day"))
}

// tone sorts the states of all kinds into the stylesheet's few classes.
func tone(state any) string {
	switch fmt.Sprint(state) {
	case "Ready", "Granted", "Healthy", "Complete", "Done", "Passed", "Decision":
		return "good"
	case "Working", "Progressing", "Soaking", "Started", "Deleting", "Change":
		return "busy"
	case "Waiting", "Blocked", "Pending", "Semigranted", "AwaitingApproval", "Paused", "Suspended", "Expired", "Outdated", "Retry":
		return "wait"
	case "Denied", "Rejected", "Failing", "Failed", "Invalid", "Missing", "RolledBack", "Revoked":
		return "bad"
	}
	return "quiet"
}
