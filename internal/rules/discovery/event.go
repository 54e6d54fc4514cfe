package discovery

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/windlass-dev/windlass/api/common"
	deliveryv1 "github.com/windlass-dev/windlass/api/delivery/v1"
)

const maxEventRepositories = 100

// WebhookToken refers to the token of a Registry that has a webhookSecretRef.
func WebhookToken(spec deliveryv1.RegistrySpec) common.SecretValue {
	return common.SecretValue("secret/" + spec.WebhookSecretRef.Name + "/token")
}

// Asks returns the scans that a webhook's request calls for. A request is only a hint about where to
// look: what the catalog then holds comes from the registry itself. eventType is the Ce-Type header.
func Asks(spec deliveryv1.RegistrySpec, eventType string, body []byte) ([]Ask, error) {
	if SourceOf(spec) != deliveryv1.SourceOCI {
		return []Ask{{}}, nil
	}
	repositories, err := changedRepositories(spec.Flavor, eventType, body)
	if err != nil {
		return nil, err
	}
	slices.Sort(repositories)
	if repositories = slices.Compact(repositories); len(repositories) > maxEventRepositories {
		return nil, fmt.Errorf("the request names more than %d repositories", maxEventRepositories)
	}
	filter, err := NewFilter(spec.Discovery)
	var asks []Ask
	for _, repository := range repositories {
		if !isRepository(repository) {
			return nil, errors.New("the event does not name a valid repository")
		}
		if filter.Repository(repository) {
			asks = append(asks, Ask{repository})
		}
	}
	return asks, err
}

func changedRepositories(flavor, eventType string, body []byte) ([]string, error) {
	var event struct {
		Type, Name string
		Data       struct{ Name, Repository string }
		Events     []struct {
			Action string
			Target struct{ Repository string }
		}
	}
	if json.Unmarshal(body, &event) != nil {
		return nil, errors.New("the body is not a JSON event")
	}
	eventType = cmp.Or(eventType, event.Type)
	var repositories []string
	switch {
	case flavor == "distribution" && event.Events != nil:
		for _, e := range event.Events {
			if e.Action == "push" || e.Action == "delete" {
				repositories = append(repositories, e.Target.Repository)
			}
		}
	case flavor == "distribution" || eventType == "":
		return nil, fmt.Errorf("the body is not an event of the flavor %s", flavor)
	case flavor == "zot" && slices.Contains([]string{"image.updated", "image.deleted", "repository.created"}, strings.TrimPrefix(eventType, "zotregistry.")):
		repositories = []string{cmp.Or(event.Data.Name, event.Name)}
	case flavor == "generic" && slices.Contains([]string{"image.created", "image.updated", "image.deleted", "repository.deleted"}, eventType):
		repositories = []string{event.Data.Repository}
	}
	return repositories, nil
}
