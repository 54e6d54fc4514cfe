package portal

import (
	"context"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/spf13/pflag"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	authorizationv1 "k8s.io/api/authorization/v1"
	"k8s.io/apimachinery/pkg/api/meta/testrestmapper"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/client/fake"
	"sigs.k8s.io/controller-runtime/pkg/client/interceptor"

	approvalv1 "github.com/windlass-dev/windlass/api/approval/v1"
	"github.com/windlass-dev/windlass/internal/rules/approval"
	"github.com/windlass-dev/windlass/internal/rules/names"
	"github.com/windlass-dev/windlass/internal/scheme"
)

const (
	address     = "https://windlass.example.com"
	orders, web = "dev--shop--orders", "dev--shop--web"
)

// A test's people are in groups that are named after the namespaces of their teams.
var (
	ann   = person{"ann@example.com", []string{orders}}
	cleo  = person{"cleo@example.com", []string{web}}
	admin = person{"admin@example.com", []string{"admins"}}
)

// world is a portal on a fake cluster, which has the chart's RBAC and applies each Decision at once.
type world struct {
	*testing.T
	portal *portal
	kube   client.Client
	// rbacFails makes every review fail, and rbacRefuses makes every review say no.
	rbacFails, rbacRefuses atomic.Bool
}

func settingsFor(t *testing.T, args ...string) *Settings {
	dir, flags := t.TempDir(), pflag.NewFlagSet("", pflag.ContinueOnError)
	for _, file := range []string{"client-secret", "session-key"} {
		require.NoError(t, os.WriteFile(filepath.Join(dir, file), []byte(strings.Repeat("k", minSessionKey)+"\n"), 0o600))
	}
	settings := Declare(flags)
	require.NoError(t, flags.Parse(append([]string{"--portal-url=" + address, "--portal-issuer=https://login.example.com", "--portal-secret-dir=" + dir}, args...)))
	return settings
}

func newWorld(t *testing.T, objects ...client.Object) *world {
	w := &world{T: t}
	w.kube = fake.NewClientBuilder().WithScheme(scheme.Scheme).WithRESTMapper(testrestmapper.TestOnlyStaticRESTMapper(scheme.Scheme)).
		WithObjects(objects...).WithInterceptorFuncs(interceptor.Funcs{Create: w.create}).Build()
	var err error
	w.portal, err = newPortal(settingsFor(t), Sources{Live: w.kube, Cached: watchedOnly{w.kube, t}})
	require.NoError(t, err)
	return w
}

// watchedOnly fails a test in which a page reads a kind from the cache that Warm leaves cold.
type watchedOnly struct {
	source client.Reader
	t      *testing.T
}

func (c watchedOnly) Get(ctx context.Context, key client.ObjectKey, o client.Object, options ...client.GetOption) error {
	assert.Contains(c.t, watched, scheme.Kind(o))
	return c.source.Get(ctx, key, o, options...)
}

func (c watchedOnly) List(ctx context.Context, list client.ObjectList, options ...client.ListOption) error {
	assert.Contains(c.t, watched, strings.TrimSuffix(reflect.TypeOf(list).Elem().Name(), "List"))
	return c.source.List(ctx, list, options...)
}

func (w *world) create(ctx context.Context, kube client.WithWatch, o client.Object, options ...client.CreateOption) error {
	if review, isReview := o.(*authorizationv1.SubjectAccessReview); isReview {
		if w.rbacFails.Load() {
			return context.DeadlineExceeded
		}
		wanted := review.Spec.ResourceAttributes
		inCatalog := slices.Contains([]string{"apis", "eventtypes", "teams", "revocations"}, wanted.Resource)
		review.Status.Allowed = !w.rbacRefuses.Load() && (wanted.Resource == "environments" || slices.ContainsFunc(review.Spec.Groups, func(group string) bool {
			return group == "admins" || group == wanted.Namespace || inCatalog && names.Environment(group) == wanted.Namespace
		}))
		return nil
	}
	decision, isDecision := o.(*approvalv1.Decision)
	if err := kube.Create(ctx, o, options...); err != nil || !isDecision {
		return err
	}
	subject := &approvalv1.Approval{}
	require.NoError(w, kube.Get(ctx, client.ObjectKey{Namespace: decision.Namespace, Name: decision.Spec.Approval}, subject))
	approval.CatchUp(subject, []*approvalv1.Decision{decision})
	return kube.Update(ctx, subject)
}

// send makes a request with a person's session, and with pairs of headers. A form makes it a POST.
func (w *world) send(who person, page, form string, headers ...string) *httptest.ResponseRecorder {
	request := httptest.NewRequestWithContext(w.Context(), http.MethodGet, address+Root+strings.TrimPrefix(page, Root), strings.NewReader(form))
	if form != "" {
		request.Method = http.MethodPost
		request.Header.Set("Content-Type", "application/x-www-form-urlencoded")
	}
	for pair := range slices.Chunk(headers, 2) {
		request.Header.Set(pair[0], pair[1])
	}
	if who.Name != "" {
		session := httptest.NewRecorder()
		require.NoError(w, keep(w.portal.jar, session, sessionCookie, who, time.Hour))
		addCookies(request, session)
	}
	answer := httptest.NewRecorder()
	w.portal.handler().ServeHTTP(answer, request)
	return answer
}

func addCookies(to *http.Request, from *httptest.ResponseRecorder) {
	for _, line := range from.Header().Values("Set-Cookie") {
		if cookie, err := http.ParseSetCookie(line); err == nil && cookie.MaxAge > 0 {
			to.AddCookie(cookie)
		}
	}
}

func (w *world) page(who person, page string) string {
	w.Helper()
	answer := w.send(who, page, "")
	require.Equal(w, http.StatusOK, answer.Code, "%s: %s", page, answer.Body)
	return answer.Body.String()
}

func at(namespace, name string) metav1.ObjectMeta {
	return metav1.ObjectMeta{Namespace: namespace, Name: name, Labels: map[string]string{"windlass.dev/environment": names.Environment(namespace)}}
}
