package portal

import (
	"cmp"
	"context"
	"maps"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"strings"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/util/validation"
	"sigs.k8s.io/controller-runtime/pkg/client"

	adminv1 "github.com/windlass-dev/windlass/api/admin/v1"
	organizationv1 "github.com/windlass-dev/windlass/api/organization/v1"
	"github.com/windlass-dev/windlass/internal/insight"
	"github.com/windlass-dev/windlass/internal/rules/names"
	"github.com/windlass-dev/windlass/internal/rules/object"
)

const pageSize = 1000

// visit is one request of a person who is signed in.
type visit struct {
	rights
	w   http.ResponseWriter
	r   *http.Request
	ctx context.Context
	// cached and fresh read with the person's rights.
	cached, fresh reader
	// unchecked reads with the server's. Only the catalog uses it, for what teams publish there.
	unchecked Sources

	query url.Values
	// environment is the one chosen, if any, and words are those searched for.
	environment string
	words       []string
	// failure is the first read that failed. It takes the place of the page.
	failure error
}

func (p *portal) newVisit(w http.ResponseWriter, r *http.Request, who person) *visit {
	granted, query := rights{person: who, live: p.sources.Live, answers: p.answers}, r.URL.Query()
	return &visit{
		rights: granted, w: w, r: r, ctx: r.Context(),
		cached: reader{granted, p.sources.Cached}, fresh: reader{granted, p.sources.Live}, unchecked: p.sources,
		query: query, environment: query.Get("env"), words: strings.Fields(strings.ToLower(query.Get("q"))),
	}
}

// succeeded reports whether a read found something that the person may see.
func (v *visit) succeeded(err error) bool {
	if err != nil && !apierrors.IsNotFound(err) && !apierrors.IsForbidden(err) {
		v.failure = cmp.Or(v.failure, err)
	}
	return err == nil
}

// list returns, in order, the wanted objects of a kind that the person may see in the chosen environment.
// They belong to the cache, and must not be changed. Without wanted, all are.
func list[T any, P object.Pointer[T]](v *visit, wanted func(P) bool) []P {
	found, err := gather(v.ctx, v.cached, func(o P) bool { return v.covers(names.Environment(o.GetNamespace())) && (wanted == nil || wanted(o)) })
	v.succeeded(err)
	slices.SortFunc(found, func(a, b P) int {
		return cmp.Or(cmp.Compare(a.GetNamespace(), b.GetNamespace()), cmp.Compare(a.GetName(), b.GetName()))
	})
	return found
}

// get returns an object, or nil if there is none to be had from that reader.
func get[T any, P object.Pointer[T]](v *visit, from client.Reader, namespace, name string) P {
	o := P(new(T))
	if name == "" || !v.succeeded(from.Get(v.ctx, client.ObjectKey{Namespace: namespace, Name: name}, o)) {
		return nil
	}
	return o
}

func (v *visit) mayList(kind runtime.Object, namespace string) bool {
	return v.succeeded(v.require(v.ctx, "list", kind, client.ObjectKey{Namespace: namespace}))
}

func (v *visit) covers(environment string) bool {
	return v.environment == "" || v.environment == environment
}

// matches reports whether each word searched for is in one of the texts.
func (v *visit) matches(texts ...string) bool {
	if len(v.words) == 0 {
		return true
	}
	all := strings.ToLower(strings.Join(texts, " "))
	return !slices.ContainsFunc(v.words, func(word string) bool { return !strings.Contains(all, word) })
}

// named returns the object that the path names.
func (v *visit) named() (client.ObjectKey, error) {
	key := client.ObjectKey{Namespace: v.r.PathValue("namespace"), Name: v.r.PathValue("name")}
	if !isKey(key) {
		return key, errNoPage
	}
	return key, nil
}

func isKey(key client.ObjectKey) bool {
	return len(validation.IsDNS1123Label(key.Namespace)) == 0 && len(validation.IsDNS1123Subdomain(key.Name)) == 0
}

func (v *visit) inspector(from reader) insight.Inspector {
	inspector := v.unchecked.Inspector
	inspector.Kube = from
	return inspector
}

// everywhere returns a visit that leaves out no environment and searches for nothing. Its failures are its own.
func (v *visit) everywhere() *visit {
	wide := *v
	wide.environment, wide.words = "", nil
	return &wide
}

// environments returns those whose catalog the person may read. Anybody may list them all.
func (v *visit) environments() []string {
	var found []string
	for _, environment := range list[adminv1.Environment](v, nil) {
		if v.mayList(&organizationv1.Team{}, environment.Name) {
			found = append(found, environment.Name)
		}
	}
	return found
}

// with returns the address of this page with pairs of parameters set, or taken out by an empty value.
func (v *visit) with(pairs ...string) string {
	query := maps.Clone(v.query)
	query.Del("page")
	query.Del("decision")
	for pair := range slices.Chunk(pairs, 2) {
		if query.Set(pair[0], pair[1]); pair[1] == "" {
			query.Del(pair[0])
		}
	}
	return "?" + query.Encode()
}

// page is the part of a long list that is shown.
type page[T any] struct {
	Rows               []T
	First, Last, Total int
	Previous, Next     string
}

func paged[T any](v *visit, rows []T) page[T] {
	number, _ := strconv.Atoi(v.query.Get("page"))
	pages := (len(rows) + pageSize - 1) / pageSize
	number = max(1, min(number, pages))
	p := page[T]{First: (number-1)*pageSize + 1, Last: min(number*pageSize, len(rows)), Total: len(rows)}
	p.Rows = rows[p.First-1 : p.Last]
	if number > 1 {
		p.Previous = v.with("page", strconv.Itoa(number-1))
	}
	if number < pages {
		p.Next = v.with("page", strconv.Itoa(number+1))
	}
	return p
}

// show answers with a section's own page.
func (v *visit) show(template, section string, body any) error {
	return v.showWithin(section, template, section, body)
}

// showWithin answers with a page, unless one of its reads has failed.
func (v *visit) showWithin(section, template, title string, body any) error {
	waiting := len(v.waitingForMe())
	wide := v.everywhere()
	around := frame{
		Title: title, Section: section, Person: v.Name, Environment: v.environment, Search: v.query.Get("q"), Body: body,
		Environments: wide.environments(), Waiting: waiting,
	}
	if wide.failure != nil {
		return wide.failure
	}
	return render(v.w, http.StatusOK, template, around)
}
