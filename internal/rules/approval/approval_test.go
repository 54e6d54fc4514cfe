package approval

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	approvalv1 "github.com/windlass-dev/windlass/api/approval/v1"
	"github.com/windlass-dev/windlass/api/common"
)

// story plays moves on one team's Approvals for one API.
type story struct {
	strategy  approvalv1.Strategy
	approvals map[string]*approvalv1.Approval
	current   string
}

func newStory() *story {
	return &story{strategy: approvalv1.StrategySimple, approvals: map[string]*approvalv1.Approval{}, current: "app"}
}

func (s *story) all() (c Case) {
	for _, a := range s.approvals {
		c = append(c, a)
	}
	return c
}

// play takes "ask SCOPE", "as APP", "withdraw", "strategy NAME", or "ACTION PERSON [REVISION]".
func (s *story) play(move string) error {
	var verb, word string
	var revision int64
	_, _ = fmt.Sscan(move, &verb, &word, &revision)
	switch verb {
	case "as":
		s.current = word
	case "strategy":
		s.strategy = approvalv1.Strategy(word)
	case "withdraw":
		s.approvals[s.current] = Withdraw(s.approvals[s.current])
	case "ask":
		s.approvals[s.current] = s.all().Ask(Question{
			Action: Subscribe, Target: common.TypedObjectRef{ObjectRef: common.ObjectRef{Namespace: "dev--a--b"}},
			Approval: common.ObjectRef{Namespace: "dev--a--c", Name: s.current}, Strategy: s.strategy, Terms: approvalv1.Terms{Resource: "/a/v1", Scopes: []string{word}},
		})
	default:
		return Decide(s.approvals[s.current], &approvalv1.Decision{Spec: approvalv1.DecisionSpec{Action: approvalv1.Action(verb), By: word, Revision: revision, At: metav1.NowMicro()}})
	}
	return nil
}

func TestStories(t *testing.T) {
	const ready, waits, denied = common.ReasonProvisioned, common.ReasonApprovalPending, common.ReasonAccessDenied
	for _, c := range []struct {
		moves  string
		reason common.Reason
		access string
		// refusal is what the last move is refused with.
		refusal string
	}{
		{"strategy Auto, ask r", ready, "r", ""},
		{"strategy Auto, ask r, ask w", ready, "w", ""},
		{"strategy Auto, ask r, Suspend ann, ask w", denied, "", ""},
		{"strategy Auto, ask r, Suspend ann, ask w, Resume ann", ready, "w", ""},
		{"strategy Auto, ask r, Suspend ann, withdraw, as other, ask r", denied, "", ""},
		{"strategy Auto, ask r, Deny ann, ask w, ask w", waits, "", ""},
		{"strategy Auto, ask r, Deny ann, ask w, ask r", denied, "", ""},
		{"strategy Auto, ask r, Deny ann, as other, ask r", waits, "", ""},
		{"strategy Auto, ask r, Deny ann, Allow ann, as other, ask r", ready, "r", ""},
		{"strategy Auto, ask r, strategy Simple, ask r", ready, "r", ""},
		{"strategy Auto, ask r, withdraw, strategy Simple, ask r", waits, "", ""},
		{"ask r", waits, "", ""},
		{"ask r, strategy Auto, ask r", ready, "r", ""},
		{"ask r, Allow ann", ready, "r", ""},
		{"ask r, Allow ann, withdraw, ask r", ready, "r", ""},
		{"ask r, Deny ann", denied, "", ""},
		{"ask r, Deny ann, withdraw, ask r", denied, "", ""},
		{"ask r, Deny ann, Allow ann", ready, "r", ""},
		{"ask r, Suspend ann", waits, "", "Suspend is not possible"},
		{"ask r, Allow ann, Allow ann", ready, "r", "possible: Deny, Suspend"},
		{"ask r, Allow ann, Suspend ann, Deny ann", denied, "", "possible: Resume"},
		{"ask r, ask w, Allow ann", waits, "", "windlass approve app -n dev--a--c --revision 2"},
		{"ask r, ask w, Allow ann 2, Allow bob", ready, "w", "Allow is not possible"},
		{"strategy FourEyes, ask r, ask w, Allow ann 2, Allow ann", waits, "", "second person"},
		{"ask r, ask w, Allow ann 1", waits, "", "name revision 2"},
		{"ask r, Allow ann 7", waits, "", "no revision 7"},
		{"ask r, Allow ann, ask w", waits, "r", ""},
		{"ask r, Allow ann, ask w, ask r", ready, "r", ""},
		{"ask r, Allow ann, ask w, Allow ann 2", ready, "w", ""},
		{"ask r, Allow ann, ask w, Deny ann", denied, "r", ""},
		{"ask r, Allow ann, ask w, Deny ann, Deny ann", denied, "", ""},
		{"ask r, Allow ann, ask w, Deny ann 1", denied, "", ""},
		{"ask r, Allow ann, ask w, ask r, ask w, Deny ann 1", denied, "", ""},
		{"ask r, Allow ann, Deny ann 3", denied, "", ""},
		{"ask r, Allow ann, ask w, Suspend ann, Allow ann 2", denied, "", ""},
		{"strategy FourEyes, ask r, Allow ann", waits, "", ""},
		{"strategy FourEyes, ask r, Allow ann, Allow bob", ready, "r", ""},
		{"strategy FourEyes, ask r, Allow ann, Allow ANN", waits, "", "second person"},
		{"strategy FourEyes, ask r, Allow system:serviceaccount:a:b", waits, "", "needs people"},
		{"strategy FourEyes, ask r, Allow ann, ask w, Allow bob 2", waits, "", ""},
		{"strategy FourEyes, ask r, Allow ann, Deny bob, Allow bob", waits, "", ""},
		{"strategy FourEyes, ask r, Allow ann, Allow bob, Suspend ann, Resume ann", denied, "", "second person"},
		{"strategy FourEyes, ask r, Allow ann, Allow bob, Suspend ann, Resume bob", ready, "r", ""},
		{"strategy FourEyes, ask r, Allow ann, Allow bob, Deny ann, Allow ann, ask w, Allow bob 2", waits, "", ""},
		{"strategy FourEyes, ask r, Allow ann, Allow bob, ask w, Allow ann 2, Suspend bob, Resume ann, Allow ann 2", waits, "r", "second person"},
	} {
		t.Run(c.moves, func(t *testing.T) {
			s := newStory()
			var err error
			for move := range strings.SplitSeq(c.moves, ", ") {
				require.NoError(t, err, "before %s", move)
				err = s.play(move)
			}
			if c.refusal == "" {
				require.NoError(t, err)
			} else {
				require.ErrorContains(t, err, c.refusal)
			}
			access := ""
			if terms := s.all().Permits(s.approvals[s.current]); terms != nil {
				access = terms.Scopes[0]
			}
			assert.Equal(t, c.access, access)
			assert.Equal(t, c.reason, s.all().Judge(s.approvals[s.current]).Reason)
		})
	}
}

func TestCatchUpAppliesEachDecisionOnceAndInOrder(t *testing.T) {
	a := Case{}.Ask(Question{Approval: common.ObjectRef{Name: "a"}, Strategy: approvalv1.StrategySimple, Terms: approvalv1.Terms{Resource: "/a/v1"}})
	decision := func(name string, second int64, action approvalv1.Action, digest string) *approvalv1.Decision {
		return &approvalv1.Decision{
			ObjectMeta: metav1.ObjectMeta{Name: name},
			Spec:       approvalv1.DecisionSpec{Approval: "a", Action: action, At: metav1.NewMicroTime(time.Unix(second, 0)), TermsDigest: digest},
		}
	}
	decisions := []*approvalv1.Decision{
		decision("a-suspend", 4, suspend, ""), decision("b-again", 3, allow, ""), decision("c-allow", 2, allow, TermsDigest(a)), decision("d-stale", 1, allow, "other terms"),
	}
	assert.Len(t, CatchUp(a, decisions), 2)
	assert.Equal(t, suspended, a.Spec.State)
	assert.Equal(t, []string{"c-allow", "a-suspend", "d-stale", "b-again"},
		[]string{a.Spec.Decisions[0].Name, a.Spec.Decisions[1].Name, a.Spec.Refused[0].Name, a.Spec.Refused[1].Name})

	settled := a.DeepCopy()
	assert.Empty(t, CatchUp(a, decisions))
	assert.Equal(t, settled, a)
}

func TestParseSignal(t *testing.T) {
	spec, err := ParseSignal([]byte(`{"action":"Deny","by":" ann@example.com ","comment":"no","revision":2}`))
	require.NoError(t, err)
	assert.Equal(t, approvalv1.DecisionSpec{Action: deny, By: "ann@example.com", Comment: "no", Revision: 2, Unverified: true}, spec)

	for payload, complaint := range map[string]string{
		``: "not a JSON object", `[]`: "not a JSON object", `{"action":"Allow","by":"a"} x`: "not a JSON object", `null`: `"action" must be`,
		`{"action":"Allow","by":7}`: `"by" cannot be a number`, `{"action":"Allow","by":"a\u001b[2J"}`: `"by" must name`,
		`{"action":"Allow","by":"a","revision":-1}`:                                 "cannot be negative",
		`{"action":"Allow","by":"a","comment":"` + strings.Repeat("x", 1025) + `"}`: "longer than 1024",
		strings.Repeat(" ", MaxSignalBytes+1):                                       "larger than",
	} {
		_, err := ParseSignal([]byte(payload))
		assert.ErrorContains(t, err, complaint)
	}
}
