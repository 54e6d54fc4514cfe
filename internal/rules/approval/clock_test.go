package approval

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	adminv1 "github.com/windlass-dev/windlass/api/admin/v1"
	"github.com/windlass-dev/windlass/api/common"
)

func days(count int) *metav1.Duration {
	return &metav1.Duration{Duration: time.Duration(count) * 24 * time.Hour}
}

// Grants last 100 days, with reminders on days 90 and 95, and requests wait 10 days.
// "wait DAYS" lets time pass, "sleep DAYS" does so while no workflow runs, "unset" removes the settings,
// and "lose" the Environment.
func TestStoriesOverTime(t *testing.T) {
	const ready, waits, denied = common.ReasonProvisioned, common.ReasonApprovalPending, common.ReasonAccessDenied
	for _, c := range []struct {
		moves  string
		reason common.Reason
		saying string
		// told is what the last move sends: the topic and event, once for each party.
		told string
	}{
		{"ask r", waits, "windlass approve", "request created"},
		{"ask r, wait 1", waits, "", ""},
		{"ask r, Allow ann", ready, "", "request updated, request updated"},
		{"ask r, Allow ann, Suspend ann", denied, "suspended", " updated,  updated"},
		{"ask r, Allow ann, ask w", waits, "stays", "request created"},
		{"strategy FourEyes, ask r, Allow ann", waits, "second person", "request updated"},
		{"ask r, Allow ann, wait 89", ready, "", ""},
		{"ask r, Allow ann, wait 90", ready, "", "expiration reminder, expiration reminder"},
		{"ask r, Allow ann, wait 90, wait 4", ready, "", ""},
		{"ask r, Allow ann, wait 90, wait 5", ready, "", "expiration reminder, expiration reminder"},
		{"ask r, Allow ann, wait 100", denied, "expired at 2000-04-10", " updated,  updated"},
		{"ask r, Allow ann, sleep 100", denied, "expired", ""},
		{"ask r, Allow ann, wait 100, Allow ann, wait 89", ready, "", ""},
		{"ask r, Allow ann, wait 95, Allow ann", ready, "", " updated,  updated"},
		{"ask r, Allow ann, wait 95, Allow ann, wait 89", ready, "", ""},
		{"ask r, Allow ann, wait 95, Allow ann, wait 100", denied, "expired", " updated,  updated"},
		{"ask r, Allow ann, withdraw, wait 100, ask r", denied, "expired", ""},
		{"ask r, Allow ann, wait 100, ask w, ask r", denied, "expired", ""},
		{"ask r, Allow ann, wait 100, unset, wait 1", denied, "expired", ""},
		{"ask r, Allow ann, wait 50, unset, wait 100", ready, "", ""},
		{"ask r, Allow ann, wait 50, lose, wait 50", denied, "expired", " updated,  updated"},
		{"ask r, Allow ann, ask w, Deny ann, wait 95, Allow ann 1, wait 50", denied, "scopes r stays", ""},
		{"ask r, Allow ann, wait 100, ask w, Allow ann 1", waits, "scopes r stays", " updated,  updated"},
		{"ask r, Allow ann, ask w, Deny ann, Allow ann 1, strategy Auto, ask x, ask x", waits, "scopes r stays", ""},
		{"ask r, Allow ann, Suspend ann, wait 50, Resume ann, wait 50", denied, "expired", " updated,  updated"},
		{"strategy Auto, ask r, Suspend ann, wait 200, as other, ask r", denied, "suspended", ""},
		{"strategy Auto, ask r, Suspend ann, wait 200, Resume ann", denied, "expired", " updated,  updated"},
		{"strategy Auto, ask r", ready, "", ""},
		{"strategy Auto, ask r, wait 100", denied, "expired", " updated,  updated"},
		{"strategy Auto, ask r, wait 100, wait 1", denied, "expired", ""},
		{"ask r, wait 10", denied, "did not answer in time", "request updated, request updated"},
		{"ask r, wait 10, ask r", denied, "did not answer in time", ""},
		{"ask r, wait 10, withdraw, ask r, wait 9", waits, "", ""},
		{"ask r, wait 10, Allow ann", ready, "", "request updated, request updated"},
		{"ask r, wait 9, ask w, wait 9", waits, "", ""},
		{"ask r, Allow ann, ask w, wait 10", denied, "access to /a/v1 with scopes r stays", "request updated, request updated"},
		{"strategy FourEyes, ask r, Allow ann, sleep 10, Allow bob", waits, "second person", "request updated"},
	} {
		t.Run(c.moves, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				s, told := playOverTime(t, c.moves)
				a := s.approvals[s.current]
				verdict := s.all().Judge(a)
				assert.Equal(t, c.reason, verdict.Reason, verdict.Message)
				assert.Contains(t, verdict.Message, c.saying)
				assert.Equal(t, c.reason == ready || strings.Contains(verdict.Message, "stays"), s.all().Permits(a) != nil)
				assert.Equal(t, c.told, strings.Join(told, ", "))
			})
		})
	}
}

func TestAReminderRenewsTheTermsInForceAndNotDeniedOnes(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s, _ := playOverTime(t, "ask r, Allow ann, ask w, Deny ann, sleep 90")
		messages := ClockOf(timedEnvironment(), time.Now()).Announce(s.approvals[s.current])
		require.NotEmpty(t, messages)
		var said news
		require.NoError(t, json.Unmarshal(messages[0].Spec.Properties.Raw, &said))
		assert.Equal(t, "r", said.Scopes)
		assert.Equal(t, []string{
			"windlass approve app -n dev--a--c --revision 1", "windlass deny app -n dev--a--c --revision 1", "windlass suspend app -n dev--a--c",
		}, said.Commands)
	})
}

func TestARenewalIsNoPairOfEyesForOtherTerms(t *testing.T) {
	const granted = "strategy FourEyes, ask r, Allow ann, Allow bob, "
	for moves, refused := range map[string]string{
		"ask w, Allow ann 2, Allow cleo 1": "Allow ann 2",
		"ask w, Allow ann 2":               "Allow bob 1",
		"ask w, ask r":                     "Allow bob 3",
	} {
		s, _ := playOverTime(t, granted+moves)
		assert.ErrorContains(t, s.play(refused), "second person", moves)
	}
}

func timedEnvironment() *adminv1.Environment {
	return &adminv1.Environment{Spec: adminv1.EnvironmentSpec{Approvals: adminv1.ApprovalSettings{
		ExpireAfter: days(100), PendingTimeout: days(10), Reminders: []adminv1.NotificationThreshold{{Before: *days(10), Repeat: days(5)}},
	}}}
}

func playOverTime(t *testing.T, moves string) (s *story, told []string) {
	s = newStory()
	environment := timedEnvironment()
	for move := range strings.SplitSeq(moves, ", ") {
		var verb string
		var count int
		_, _ = fmt.Sscan(move, &verb, &count)
		switch told = nil; verb {
		case "wait", "sleep":
			time.Sleep(days(count).Duration)
		case "unset":
			environment = &adminv1.Environment{}
		case "lose":
			environment = nil
		default:
			assert.NoError(t, s.play(move), move)
		}
		if a, clock := s.approvals[s.current], ClockOf(environment, time.Now()); a != nil && verb != "sleep" {
			clock.Advance(a)
			for _, message := range clock.Announce(a) {
				parts := strings.Split(strings.TrimPrefix(string(message.Spec.Purpose), "approval"), "--")
				told = append(told, parts[0]+" "+parts[2])
			}
			assert.False(t, clock.Due(a), "a pass leaves nothing due")
		}
	}
	return s, told
}
