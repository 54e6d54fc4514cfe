package credentials

import (
	"encoding/base64"
	"encoding/json"
	"errors"
	"strings"

	utilruntime "k8s.io/apimachinery/pkg/util/runtime"

	"github.com/windlass-dev/windlass/internal/rules/names"
	"github.com/windlass-dev/windlass/internal/rules/object"
)

const (
	// TeamSecret is the Secret in a team's namespace that holds the team's token.
	TeamSecret = "team-token"
	// TokenKey is the token's key there.
	TokenKey = "token"
	// TeamUser stands where an application's name would in the id of a team's own client.
	TeamUser = "team-user"
	// Audience is in the access tokens of teams, and never in those of applications, which have the same issuer.
	Audience = "windlass"
)

// TeamToken is all that a pipeline needs to act for a team, in one line of text. It is not signed.
type TeamToken struct {
	// Namespace is the team's: <environment>--<group>--<team>.
	Namespace    string `json:"-"`
	ClientID     string `json:"client_id"`
	ClientSecret string `json:"client_secret"`
	Environment  string `json:"environment"`
	// GeneratedAt is in Unix seconds.
	GeneratedAt int64  `json:"generated_at"`
	ServerURL   string `json:"server_url"`
	TokenURL    string `json:"token_url"`
}

// Encode returns the token as users hold it.
func (t TeamToken) Encode() string {
	body, err := json.Marshal(t) //nolint:gosec // The secret is what a token is for.
	utilruntime.Must(err)
	return t.Namespace + "." + base64.StdEncoding.EncodeToString(body)
}

// ParseTeamToken is the inverse of Encode. Its errors quote nothing of the text.
func ParseTeamToken(text string) (TeamToken, error) {
	namespace, encoded, _ := strings.Cut(strings.TrimSpace(text), ".")
	if names.Team(namespace) == "" {
		return TeamToken{}, errors.New("a team token starts with <environment>--<group>--<team> and a dot")
	}
	token := TeamToken{Namespace: namespace}
	body, err := base64.StdEncoding.DecodeString(encoded)
	if err != nil || json.Unmarshal(body, &token) != nil || token.ClientID == "" || token.ClientSecret == "" {
		return TeamToken{}, errors.New("the team token is cut short or damaged; copy it again from the Secret " + TeamSecret)
	}
	return token, nil
}

// Holder returns the namespace with the secrets of a Rover or a Team, and the id of its client.
func Holder(owner object.Ref) (namespace, clientID string) {
	if owner.Kind == "Team" {
		return names.Join(owner.Namespace, owner.Name), names.Join(owner.Name, TeamUser)
	}
	return owner.Namespace, names.ClientID(owner.Namespace, owner.Name)
}
