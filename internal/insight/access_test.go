package insight

import (
	"encoding/csv"
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	adminv1 "github.com/windlass-dev/windlass/api/admin/v1"
	approvalv1 "github.com/windlass-dev/windlass/api/approval/v1"
	"github.com/windlass-dev/windlass/api/common"
	gatewayv1 "github.com/windlass-dev/windlass/api/gateway/v1"
	pubsubv1 "github.com/windlass-dev/windlass/api/pubsub/v1"
	"github.com/windlass-dev/windlass/internal/rules/approval"
	"github.com/windlass-dev/windlass/internal/rules/object"
)

// negotiated plays moves on an Approval by the real rules: "ann Allow", or "ask SCOPE".
func negotiated(t *testing.T, application, resource string, strategy approvalv1.Strategy, moves ...string) *approvalv1.Approval {
	asker := object.Ref{Kind: "Rover", Namespace: web, Name: application}
	question := approval.Question{
		Asker: asker, Approval: common.ObjectRef{Namespace: orders, Name: application}, CaseID: "case" + fmt.Sprint(len(resource)), Action: approval.Subscribe, Strategy: strategy,
		Target:    common.TypedObjectRef{ObjectRef: common.ObjectRef{Namespace: web, Name: application}},
		Requester: approvalv1.Party{TeamName: "shop--web", Application: application}, Terms: approvalv1.Terms{Resource: resource, Scopes: []string{"read"}},
	}
	a := approval.Case{}.Ask(question)
	for i, move := range moves {
		who, what, _ := strings.Cut(move, " ")
		if who == "ask" {
			question.Terms.Scopes = []string{what}
			a = approval.Case{a}.Ask(question)
			continue
		}
		require.NoError(t, approval.Decide(a, &approvalv1.Decision{ObjectMeta: at(orders, fmt.Sprint(i)), Spec: approvalv1.DecisionSpec{
			Action: approvalv1.Action(what), By: who, Revision: a.Spec.Requested.Number, At: metav1.NewMicroTime(time.Unix(int64(i+1), 0)),
		}}), move)
	}
	return a
}

func TestAGrantNamesTheDecisionsThatItRestsOn(t *testing.T) {
	for _, test := range []struct {
		strategy    approvalv1.Strategy
		moves, want string
	}{
		{"Auto", "", "[read] Auto []"},
		{"Auto", "ann Suspend,bob Resume", "[read] Auto [bob]"},
		{"Simple", "", ""},
		{"Simple", "ann Allow,bob Suspend", ""},
		{"Simple", "ann Deny,bob Allow", "[read] Simple [bob]"},
		{"Simple", "ann Allow,ask write", "[read] Simple [ann]"},
		{"Simple", "ann Allow,ask write,bob Deny", "[read] Simple [ann]"},
		{"Simple", "ann Allow,ask write,bob Allow", "[write] Simple [bob]"},
		{"FourEyes", "ann Allow", ""},
		{"FourEyes", "ann Allow,bob Allow,ask write,eve Allow", "[read] FourEyes [ann bob]"},
		{"FourEyes", "ann Allow,bob Allow,ask write,eve Allow,ask read", "[read] FourEyes [ann bob]"},
	} {
		got, moves := "", strings.FieldsFunc(test.moves, func(r rune) bool { return r == ',' })
		if g, permits := GrantOf(negotiated(t, "shop", "/a/v1", test.strategy, moves...), time.Now()); permits {
			got = fmt.Sprint(g.Scopes, " ", g.Strategy, " ", g.DecidedBy)
		}
		assert.Equal(t, test.want, got, "%s: %s", test.strategy, test.moves)
	}
}

func TestAccessListsOnlyWhatIsBothAllowedAndCarriedOut(t *testing.T) {
	route := func(a *approvalv1.Approval) *gatewayv1.ConsumeRoute {
		owner, _ := object.OwnerOf(a)
		return &gatewayv1.ConsumeRoute{ObjectMeta: owner.Derive(web, a.Name), Spec: gatewayv1.ConsumeRouteSpec{Approval: common.ObjectRef{Namespace: orders, Name: a.Name}}}
	}
	working, blocked := negotiated(t, "working", "/a/v1", "Auto"), negotiated(t, "blocked", "/a/v1", "Auto")
	expired, listening := negotiated(t, "expired", "/a/v1", "Auto"), negotiated(t, "listening", "shop.order.placed.v1", "Auto")
	suspended, sibling := negotiated(t, "suspended", "/bb/v1", "Auto", "ann Suspend"), negotiated(t, "sibling", "/bb/v1", "Auto")
	expired.Spec.ExpiresAt = new(metav1.NewTime(time.Now().Add(-time.Minute)))
	subscriber := &pubsubv1.Subscriber{ObjectMeta: route(listening).ObjectMeta, Spec: pubsubv1.SubscriberSpec{Active: true, Approval: route(listening).Spec.Approval}}
	inspector := inspecting(working, route(working), blocked, expired, route(expired), suspended, sibling, route(sibling), listening, subscriber)

	access, err := inspector.Access(t.Context(), "dev")
	require.NoError(t, err)
	callers := func(filter Filter) (all []string) {
		for _, g := range filter.Apply(access.Grants) {
			all = append(all, g.Application+" "+g.Type)
		}
		return all
	}
	assert.Equal(t, []string{"working API", "listening Event"}, callers(Filter{}))
	assert.Equal(t, []string{"listening Event"}, callers(Filter{Resource: "shop.order"}))
	assert.Equal(t, []string{"working API"}, callers(Filter{Resource: "/a/", Caller: "shop--web--working", Team: "shop--web"}))
	assert.Empty(t, callers(Filter{Resource: "/a/v"}))

	access, err = inspector.Access(t.Context(), "prod")
	require.NoError(t, err)
	assert.Empty(t, access.Grants)
}

func TestAccessWarnsOfRestoreMode(t *testing.T) {
	access, err := inspecting(&adminv1.RestoreMode{ObjectMeta: at("", adminv1.RestoreModeName)}).Access(t.Context(), "dev")
	require.NoError(t, err)
	require.Len(t, access.Notes, 1)
	assert.Contains(t, access.Notes[0], "Restore mode is on")
}

func TestNoCellIsAFormula(t *testing.T) {
	for name, want := range map[string]string{
		"ann@example.com": "ann@example.com", "=1+1": "'=1+1", "+1": "'+1", "-1": "'-1", "@SUM(A1)": "'@SUM(A1)", "  =1": "'  =1", "＝1": "'＝1",
		"\t=1": `\t=1`, "a\r\n=1": `a\r\n=1`, "a;=1": "a;'=1", `a,"=1`: `a,"=1`, "Zoë": "Zoë",
	} {
		var text strings.Builder
		require.NoError(t, WriteCSV(&text, []Grant{{DecidedBy: []string{name}}}))
		rows, err := csv.NewReader(strings.NewReader(text.String())).ReadAll()
		require.NoError(t, err)
		assert.Equal(t, "decided_by", rows[0][11])
		assert.Equal(t, want, rows[1][11])
	}
}
