package credentials

import (
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/validation/field"

	adminv1 "github.com/windlass-dev/windlass/api/admin/v1"
	"github.com/windlass-dev/windlass/api/common"
	organizationv1 "github.com/windlass-dev/windlass/api/organization/v1"
	roverv1 "github.com/windlass-dev/windlass/api/rover/v1"
	"github.com/windlass-dev/windlass/internal/rules/object"
)

const day = 24 * time.Hour

var start = time.Date(2030, 1, 1, 0, 0, 0, 0, time.UTC)

func policy(grace, lifetime, auto time.Duration) *adminv1.SecretRotation {
	p := &adminv1.SecretRotation{Enabled: true, GracePeriod: metav1.Duration{Duration: grace}, ExpirationPeriod: metav1.Duration{Duration: lifetime}}
	if auto > 0 {
		p.AutoRotateBefore = &metav1.Duration{Duration: auto}
	}
	return p
}

func TestAdvance(t *testing.T) {
	const fresh = "(generated)"
	manual, auto := policy(day, 30*day, 0), policy(day, 30*day, 5*day)
	held := func(source Source, left time.Duration) Keyring {
		return Keyring{Current: "old", Source: source, Revision: 1, ExpiresAt: start.Add(left)}
	}
	staged := Keyring{Current: "old", Previous: "old", Next: "staged", Source: Generated, Revision: 1, ExpiresAt: start.Add(day)}
	for name, test := range map[string]struct {
		held           Keyring
		wish           Wish
		next, previous string
		expired        bool
	}{
		"nothing asked":                    {held: held(Generated, day), wish: Wish{Source: Generated, Revision: 1, Policy: manual}},
		"an older revision":                {held: held(Generated, day), wish: Wish{Source: Generated, NoGrace: true, Policy: manual}},
		"a higher revision":                {held: held(Generated, day), wish: Wish{Source: Generated, Revision: 2, Policy: manual}, next: fresh, previous: "old"},
		"now":                              {held: held(Generated, day), wish: Wish{Source: Generated, Revision: 2, NoGrace: true, Policy: manual}, next: fresh},
		"a zone without grace":             {held: held(Generated, day), wish: Wish{Source: Generated, Revision: 2}, next: fresh},
		"the word rotate":                  {held: held(Generated, day), wish: Wish{Source: Rotate, Policy: manual}, next: fresh, previous: "old"},
		"the word rotate again":            {held: held(Rotate, day), wish: Wish{Source: Rotate, Policy: manual}},
		"the word rotate removed":          {held: held(Rotate, day), wish: Wish{Source: Generated, Policy: manual}},
		"a supplied secret changes":        {held: held(Supplied, day), wish: Wish{Source: Supplied, Secret: "new", Policy: manual}, next: "new", previous: "old"},
		"a supplied secret is withdrawn":   {held: held(Supplied, day), wish: Wish{Source: Generated, Policy: manual}, next: fresh},
		"a supplied secret is rotated out": {held: held(Supplied, day), wish: Wish{Source: Rotate, Policy: manual}, next: fresh, previous: "old"},
		"renewal is not due":               {held: held(Generated, 6*day), wish: Wish{Source: Generated, Policy: auto}},
		"renewal is due":                   {held: held(Generated, 5*day), wish: Wish{Source: Generated, Policy: auto}, next: fresh, previous: "old"},
		"a supplied secret is not renewed": {held: held(Supplied, day), wish: Wish{Source: Supplied, Secret: "old", Policy: auto}},
		"expiry":                           {held: held(Generated, 0), wish: Wish{Source: Generated, Policy: manual}, expired: true},
		"no grace for an expired secret":   {held: held(Generated, 0), wish: Wish{Source: Generated, Revision: 2, Policy: manual}, next: fresh},
		"a rotation is resumed":            {held: staged, wish: Wish{Source: Generated, Revision: 1, Policy: auto}, next: "staged", previous: "old"},
		"a rotation is overtaken":          {held: staged, wish: Wish{Source: Generated, Revision: 2, Policy: manual}, next: fresh, previous: "old"},
		"a rotation is overtaken by now":   {held: staged, wish: Wish{Source: Generated, Revision: 2, NoGrace: true, Policy: manual}, next: fresh},
	} {
		t.Run(name, func(t *testing.T) {
			keys := test.held.Advance(test.wish, start)
			assert.Equal(t, "old", keys.Current, "only promoting changes what callers are given")
			if test.next == fresh {
				assert.Len(t, keys.Next, 26)
			} else {
				assert.Equal(t, test.next, keys.Next)
			}
			assert.Equal(t, test.previous, keys.Previous)
			assert.Equal(t, test.expired, keys.Expired)

			stored := Read(keys.Secret(metav1.ObjectMeta{}, nil))
			assert.Equal(t, keys, stored.Advance(test.wish, start), "a repeated step changes nothing")
			promoted := stored.Promote(test.wish.Policy, start)
			assert.Equal(t, promoted, promoted.Advance(test.wish, start), "a wish that has been met is not met again")
		})
	}
}

func TestAnOutageUsesUpNoGrace(t *testing.T) {
	wish := Wish{Source: Generated, Revision: 1, Policy: policy(day, 30*day, 0)}
	staged := Keyring{Current: "old"}.Advance(wish, start)
	resumed := start.Add(10 * day)
	keys := staged.Advance(wish, resumed).Promote(wish.Policy, resumed)
	assert.Equal(t, Keyring{
		Current: staged.Next, Previous: "old", ExpiresAt: resumed.Add(30 * day), PreviousExpiresAt: resumed.Add(day), Source: Generated, Revision: 1,
	}, keys)
	assert.Equal(t, "old", keys.Advance(wish, resumed.Add(day-time.Second)).Previous)
	assert.Empty(t, keys.Advance(wish, resumed.Add(day)).Previous)
}

func TestAnEditedSecretIsPutRight(t *testing.T) {
	for _, unfit := range []string{"${vault.admin}", strings.Repeat("x", 256), "two\nlines", "\xff"} {
		assert.Error(t, CheckSupplied(unfit, "spec.clientSecret"))
		assert.Zero(t, Read(Keyring{Current: unfit, Previous: unfit, Next: unfit}.Secret(metav1.ObjectMeta{}, nil)))
	}
	keys := Keyring{Current: "old", Source: Rotate, Revision: 99}.Advance(Wish{Source: Generated, Revision: 1}, start)
	assert.NotEmpty(t, keys.Advance(Wish{Source: Generated, Revision: 2}, start).Next)
	assert.NotEmpty(t, keys.Advance(Wish{Source: Rotate, Revision: 1}, start).Next)
}

func TestAChangedPolicy(t *testing.T) {
	keys := Keyring{Current: "old"}.Age(policy(day, 30*day, 0), start)
	assert.Equal(t, start.Add(30*day), keys.ExpiresAt, "a secret from before the policy gets a whole period")
	assert.Equal(t, start.Add(30*day), keys.Age(policy(day, 90*day, 0), start.Add(day)).ExpiresAt)
	assert.Equal(t, start.Add(3*day), keys.Age(policy(day, 2*day, 0), start.Add(day)).ExpiresAt)
	assert.Equal(t, Keyring{Current: "old"}, keys.Age(nil, start.Add(40*day)))
}

func TestRequestRotation(t *testing.T) {
	rover := &roverv1.Rover{}
	assert.ErrorIs(t, RequestRotation(rover, false), ErrNoCredentials)
	rover.Status.Credentials = "shop-credentials"
	require.NoError(t, RequestRotation(rover, false))
	assert.ErrorIs(t, RequestRotation(rover, false), ErrRotating)
	require.NoError(t, RequestRotation(rover, true))
	assert.Equal(t, roverv1.SecretRotation{Revision: 2, Now: true}, rover.Spec.SecretRotation)

	reapplied := &roverv1.Rover{}
	assert.Empty(t, CarryRotation(reapplied, rover).Errors)
	assert.Equal(t, rover.Spec.SecretRotation, reapplied.Spec.SecretRotation)

	reapplied.Spec.ClientSecret, reapplied.Spec.SecretRotation = "secret/mine/value", roverv1.SecretRotation{Revision: 3}
	assert.ErrorContains(t, CarryRotation(reapplied, rover).Errors.ToAggregate(), ErrSupplied.Error())
	rover.Spec.ClientSecret = reapplied.Spec.ClientSecret
	assert.ErrorIs(t, RequestRotation(rover, true), ErrSupplied)
}

func TestATokenRevisionNeitherFallsNorIsIgnored(t *testing.T) {
	team := func(secret common.SecretValue, revision int64) *organizationv1.Team {
		return &organizationv1.Team{Spec: organizationv1.TeamSpec{Secret: secret, TokenRevision: revision}}
	}
	older, supplied := team("secret/a/b", 1), team("secret/a/b", 2)
	assert.Empty(t, CarryTokenRevision(older, supplied).Errors)
	assert.Equal(t, supplied, older)
	assert.ErrorContains(t, CarryTokenRevision(team("secret/a/b", 3), supplied).Errors.ToAggregate(), "spec.secret supplies")
	for _, secret := range []common.SecretValue{"", "rotate", "secret/a/other"} {
		assert.Empty(t, CarryTokenRevision(team(secret, 3), supplied).Errors, secret)
	}
}

func TestValidatePolicy(t *testing.T) {
	reminding := policy(day, 30*day, 0)
	reminding.NotificationThresholds = []adminv1.NotificationThreshold{{Before: metav1.Duration{Duration: 40 * day}}}
	for refusal, p := range map[string]*adminv1.SecretRotation{
		"":                                 policy(day, 30*day, 29*day),
		"expirationPeriod":                 policy(day, 4000*day, 0),
		"gracePeriod":                      policy(0, 30*day, 0),
		"make it at most 672h":             policy(2*day, 30*day, 29*day),
		"notificationThresholds[0].before": reminding,
	} {
		var f object.Findings
		if ValidatePolicy(&f, field.NewPath("secretRotation"), p); refusal == "" {
			assert.Empty(t, f.Errors)
		} else {
			assert.ErrorContains(t, f.Errors.ToAggregate(), refusal)
		}
	}
}

func TestTeamToken(t *testing.T) {
	token := TeamToken{Namespace: "dev--shop--web", ClientID: "shop--web--team-user", ClientSecret: "hidden", Environment: "dev", GeneratedAt: 1}
	text := token.Encode()
	parsed, err := ParseTeamToken(text + "\r\n")
	require.NoError(t, err)
	assert.Equal(t, token, parsed)
	for broken, cause := range map[string]string{"": "starts with", text[len("dev--"):]: "starts with", text[:len(text)-9]: "cut short", "dev--shop--web.e30=": "cut short"} {
		_, err := ParseTeamToken(broken)
		assert.ErrorContains(t, err, cause)
	}
}
