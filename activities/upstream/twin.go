package upstream

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"strings"

	adminv1 "github.com/windlass-dev/windlass/api/admin/v1"
	"github.com/windlass-dev/windlass/api/common"
	roverv1 "github.com/windlass-dev/windlass/api/rover/v1"
	"github.com/windlass-dev/windlass/internal/rules/api"
	"github.com/windlass-dev/windlass/internal/rules/object"
	"github.com/windlass-dev/windlass/internal/store"
)

var errNoTwin = errors.New("its REST server answers 404; check spec.url of the RemoteOrganization")

// twin is one Rover in another installation's REST API.
type twin struct {
	client     *http.Client
	url, token string
}

type twinSpec struct {
	Zone          string             `json:"zone"`
	Subscriptions []twinSubscription `json:"subscriptions"`
}

type twinSubscription struct {
	BasePath string `json:"basePath"`
	Security struct {
		OAuth2 struct {
			Scopes []string `json:"scopes"`
		} `json:"oauth2"`
	} `json:"security,omitzero"`
	URL string `json:"url,omitempty"`
}

type twinApplication struct {
	twinSpec
	Status       string `json:"status"`
	ClientID     string `json:"irisClientId"`
	ClientSecret string `json:"irisClientSecret"`
	TokenURL     string `json:"irisTokenEndpointUrl"`
	GatewayURL   string `json:"stargateUrl"`

	Errors, Warnings []struct {
		Message, Context string
		Cause            common.Reason
	}
}

// trusted returns the client for addresses that an administrator has given. A redirect would take secrets elsewhere.
func (a *Activities) trusted() *http.Client {
	client := *a.HTTP
	client.CheckRedirect = func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }
	return &client
}

func (a *Activities) signInAt(ctx context.Context, view *store.View, rover object.Ref, organization *adminv1.RemoteOrganization) (twin, error) {
	const root = "/rover/api"
	secret, err := view.Reveal(organization.Namespace, organization.Spec.ClientSecret)
	if err != nil {
		// As plain text it is retried: no watch would wake a Rover for its partner's Secret.
		return twin{}, errors.New("the RemoteOrganization is " + err.Error())
	}
	team := login{endpoint: api.PartnerTokenURL(organization), grant: roverv1.GrantClientCredentials, clientID: organization.Spec.ClientID, clientSecret: secret}
	token, err := team.ask(ctx, a.trusted(), "")
	if err != nil {
		return twin{}, fmt.Errorf("signing in as RemoteOrganization %s: %w", organization.Name, err)
	}
	server := strings.TrimSuffix(strings.TrimRight(organization.Spec.URL, "/"), root)
	return twin{a.trusted(), server + root + "/rovers/" + api.TwinID(a.Installation, rover, organization), token.AccessToken}, nil
}

func (t twin) read(ctx context.Context) (twinApplication, error) {
	var info struct{ Applications []twinApplication }
	if err := t.call(ctx, http.MethodGet, "/info", nil, &info); err != nil {
		return twinApplication{}, err
	}
	if len(info.Applications) != 1 {
		return twinApplication{}, errNoTwin
	}
	return info.Applications[0], nil
}

func (t twin) call(ctx context.Context, method, path string, body, answer any) error {
	const maxAnswer, maxDetail = 1 << 20, 300
	var sent bytes.Buffer
	if body != nil {
		if err := json.NewEncoder(&sent).Encode(body); err != nil {
			return err
		}
	}
	request, err := http.NewRequestWithContext(ctx, method, t.url+path, &sent)
	if err != nil {
		return err
	}
	request.Header.Set("Authorization", "Bearer "+t.token)
	request.Header.Set("Content-Type", "application/json")
	response, err := t.client.Do(request)
	if err != nil {
		return err
	}
	defer response.Body.Close()
	received := json.NewDecoder(io.LimitReader(response.Body, maxAnswer))
	switch {
	case response.StatusCode == http.StatusNotFound:
		return errNoTwin
	case response.StatusCode >= http.StatusMultipleChoices:
		var problem struct{ Detail string }
		_ = received.Decode(&problem) // The status says enough.
		return fmt.Errorf("its REST server answers %d %s", response.StatusCode, object.Shorten(strings.ReplaceAll(problem.Detail, t.token, "…"), maxDetail))
	case answer != nil && received.Decode(answer) != nil:
		return errors.New("its answer is not that of a REST server for Rovers; check spec.url of the RemoteOrganization")
	}
	return nil
}
