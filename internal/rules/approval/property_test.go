package approval

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	approvalv1 "github.com/windlass-dev/windlass/api/approval/v1"
)

var (
	actions = []approvalv1.Action{allow, allow, allow, deny, suspend, resume}
	people  = []string{"ann", "ANN", "bob", "system:robot"}
)

func pick[T any](random *rand.Rand, from ...T) T { return from[random.IntN(len(from))] }

// witness follows a story from outside: it knows who said what, and nothing of the machines.
type witness struct {
	// allowedBy holds the people who allowed an application a scope, since they last took its access away.
	allowedBy map[[2]string][]string
	suspended map[string]bool
	// expired holds the applications whose grants ran out, and that nobody has allowed since.
	expired map[string]bool
}

func (w witness) hears(s *story, action approvalv1.Action, by string, hadAccess bool) {
	a := s.approvals[s.current]
	switch action {
	case allow:
		delete(w.expired, s.current)
		key := [2]string{s.current, a.Spec.Requested.Terms.Scopes[0]}
		if !slices.Contains(w.allowedBy[key], strings.ToLower(by)) {
			w.allowedBy[key] = append(w.allowedBy[key], strings.ToLower(by))
		}
	case deny:
		if hadAccess && s.all().Permits(a) == nil {
			delete(w.allowedBy, [2]string{s.current, a.Spec.InForce.Terms.Scopes[0]})
		}
	case suspend, resume:
		w.suspended[s.current] = action == suspend
	}
}

func TestNoStoryGivesAccessThatEnoughPeopleDidNotAllow(t *testing.T) {
	for strategy, needed := range map[approvalv1.Strategy]int{approvalv1.StrategySimple: 1, approvalv1.StrategyFourEyes: 2} {
		withAccess := 0
		for seed := range uint64(300) {
			random, s := rand.New(rand.NewPCG(seed, 0)), newStory()
			s.strategy = strategy
			w, told := witness{map[[2]string][]string{}, map[string]bool{}, map[string]bool{}}, []string{}
			for range 40 {
				told = append(told, w.watchMove(t, random, s))
				for name, a := range s.approvals {
					terms := s.all().Permits(a)
					if terms == nil {
						continue
					}
					withAccess++
					require.GreaterOrEqual(t, len(w.allowedBy[[2]string{name, terms.Scopes[0]}]), needed, "%s, %s has access after %q", strategy, name, told)
					require.False(t, w.suspended["app"] || w.suspended["other"] || w.expired[name], "%s, %s has access after %q", strategy, name, told)
				}
			}
		}
		assert.Greater(t, withAccess, 500, "too few stories reach a grant to prove anything")
	}
}

var hint = regexp.MustCompile(`windlass (\w+) (\S+) -n dev--a--c(?: --revision (\d+))?$`)

// typed makes on a copy the Decision of the command that a text ends in.
func typed(t *testing.T, s *story, text, by string) error {
	words := hint.FindStringSubmatch(text)
	require.NotNil(t, words, "%q ends in no command", text)
	spec := approvalv1.DecisionSpec{By: by, At: metav1.NowMicro()}
	_, _ = fmt.Sscan(words[3], &spec.Revision)
	for action, verb := range Verbs {
		if verb == words[1] {
			spec.Action = action
		}
	}
	return Decide(s.approvals[words[2]].DeepCopy(), &approvalv1.Decision{Spec: spec})
}

func TestEveryCommandThatIsOfferedWorksAsTyped(t *testing.T) {
	refusals := 0
	for seed := range uint64(100) {
		random, s := rand.New(rand.NewPCG(seed, 2)), newStory()
		s.strategy = pick(random, approvalv1.StrategyAuto, approvalv1.StrategySimple, approvalv1.StrategyFourEyes)
		w, told := witness{map[[2]string][]string{}, map[string]bool{}, map[string]bool{}}, []string{string(s.strategy)}
		for range 30 {
			told = append(told, w.watchMove(t, random, s))
			a := s.approvals[s.current]
			if a == nil {
				continue
			}
			lapse(a, time.Now()) // As the worker does after each Decision.
			offers := slices.Concat(Summarize(a).Commands, news{}.onGrant(a).Commands)
			if verdict := s.all().Judge(a); !verdict.OK() && !a.Spec.Withdrawn {
				offers = append(offers, verdict.Message)
			}
			for _, offer := range offers {
				require.NoError(t, typed(t, s, offer, "cleo"), "%s after %q", offer, told)
			}
			if err := typed(t, s, "windlass approve "+a.Name+" -n dev--a--c", "ann"); err != nil && strings.Contains(err.Error(), "the terms have changed") {
				refusals++
				require.NoError(t, typed(t, s, err.Error(), "ann"), "after %q", told)
			}
		}
	}
	assert.Greater(t, refusals, 100, "too few stories change their terms to prove anything")
}

// watchMove plays one random move, and returns it.
func (w witness) watchMove(t *testing.T, random *rand.Rand, s *story) string {
	a := s.approvals[s.current]
	if a == nil || random.IntN(3) == 0 {
		move := pick(random, "ask r", "ask w", "as app", "as other", "withdraw")
		if a == nil {
			move = "ask r"
		}
		require.NoError(t, s.play(move))
		return move
	}
	if standing := a.Spec.State == granted || a.Spec.State == suspended; standing && random.IntN(8) == 0 {
		a.Spec.ExpiresAt, w.expired[s.current] = &metav1.Time{Time: time.Unix(1, 0)}, true
		ClockOf(nil, time.Now()).Advance(a)
		return "expire"
	}
	action, by, before := pick(random, actions...), pick(random, people...), a.DeepCopy()
	latest, hadAccess := a.Spec.Requested.Number, s.all().Permits(a) != nil
	move := fmt.Sprint(action, " ", by, " ", pick(random, latest, latest, latest, latest-1, 0))
	if s.play(move) != nil {
		require.Equal(t, before, a, "the refused move %s changed the Approval", move)
		return move + " (refused)"
	}
	require.Contains(t, Possible(before), action, "Possible left out a legal move")
	w.hears(s, action, by, hadAccess)
	return move
}

func TestDecisionsGiveOneResultInAnyOrderOfArrivalAndOnlyOnce(t *testing.T) {
	for seed := range uint64(200) {
		random, s := rand.New(rand.NewPCG(seed, 1)), newStory()
		s.strategy = pick(random, approvalv1.StrategyAuto, approvalv1.StrategySimple, approvalv1.StrategyFourEyes)
		require.NoError(t, s.play("ask r"))
		var decisions []*approvalv1.Decision
		for i := range 12 {
			decisions = append(decisions, &approvalv1.Decision{ObjectMeta: metav1.ObjectMeta{Name: fmt.Sprint("d", i)}, Spec: approvalv1.DecisionSpec{
				Approval: s.current, Action: pick(random, actions...), By: pick(random, people...), At: metav1.NewMicroTime(time.Unix(random.Int64N(6), 0)),
			}})
		}
		first, second := s.approvals[s.current].DeepCopy(), s.approvals[s.current].DeepCopy()
		CatchUp(first, decisions)
		random.Shuffle(len(decisions), func(i, j int) { decisions[i], decisions[j] = decisions[j], decisions[i] })
		CatchUp(second, decisions)
		CatchUp(second, decisions)
		require.Equal(t, first, second, "seed %d", seed)
		require.Len(t, decisions, len(first.Spec.Decisions)+len(first.Spec.Refused), "seed %d lost a Decision", seed)
	}
}

func FuzzAnAcceptedSignalIsAnUnverifiedDecisionThatCanBeStored(f *testing.F) {
	for _, seed := range []string{signalExample, `{"action":"Deny","by":" bob ","revision":2}`, `{"action":"Allow","by":"a"} x`, `{"by":1}`, `"Allow"`, `null`, ``} {
		f.Add([]byte(seed))
	}
	f.Fuzz(func(t *testing.T, payload []byte) {
		decision, err := ParseSignal(payload)
		if err != nil {
			require.Zero(t, decision)
			require.ErrorContains(t, err, signalExample)
			return
		}
		require.True(t, json.Valid(payload))
		require.True(t, decision.Unverified)
		require.Contains(t, actions, decision.Action)
		require.Regexp(t, `^[^\s\pC]([^\pC]*[^\s\pC])?$`, decision.By)
		require.GreaterOrEqual(t, decision.Revision, int64(0))
		require.LessOrEqual(t, len([]rune(decision.Comment)), 1024)
	})
}
