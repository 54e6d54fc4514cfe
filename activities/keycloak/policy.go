package keycloak

import (
	"context"
	"encoding/json"
	"net/http"
	"slices"

	"github.com/Nerzal/gocloak/v13"
)

const (
	rotationFeature = "CLIENT_SECRET_ROTATION"
	rotationPolicy  = "windlass-secret-rotation"
)

// The profile and the policy that let marked clients have two secrets. Their periods never count, as each
// client carries its own times, so Zones with different periods can share a realm.
const (
	rotationProfileJSON = `{"name": "` + rotationPolicy + `", "executors": [{"executor": "secret-rotation",
		"configuration": {"expiration-period": 86400, "rotated-expiration-period": 0, "remaining-rotation-period": 0}}]}`
	rotationPolicyJSON = `{"name": "` + rotationPolicy + `", "enabled": true, "profiles": ["` + rotationPolicy + `"],
		"conditions": [{"condition": "client-attributes", "configuration": {"attributes": "[{\"key\":\"` + rotationMark + `\",\"value\":\"true\"}]"}}]}`
)

// allowRotation gives a realm the rotation policy. It reports false if the server lacks the feature.
func allowRotation(ctx context.Context, s session, r *realm) (bool, error) {
	type feature struct {
		Name    string
		Enabled bool
	}
	var server struct{ Features []feature }
	if err := s.call(ctx, http.MethodGet, r.admin.url+"/admin/serverinfo", nil, &server); err != nil || !slices.Contains(server.Features, feature{rotationFeature, true}) {
		return false, err
	}
	return true, ensurePolicy(ctx, s, r)
}

func ensurePolicy(ctx context.Context, s session, r *realm) error {
	if err := ensureEntry(ctx, s, r, "profiles", rotationProfileJSON); err != nil {
		return err
	}
	return ensureEntry(ctx, s, r, "policies", rotationPolicyJSON)
}

func removePolicy(ctx context.Context, s session, r *realm) error {
	if err := ensureEntry(ctx, s, r, "policies", ""); err != nil {
		return err
	}
	return ensureEntry(ctx, s, r, "profiles", "")
}

// ensureEntry puts Windlass's entry into a realm's client profiles or policies, or takes it out if it is empty.
// Keycloak takes those only as a whole, so the entries of others are written back as they came.
func ensureEntry(ctx context.Context, s session, r *realm, list, entry string) error {
	address := r.admin.url + "/admin/realms/" + r.name + "/client-policies/" + list
	var held map[string][]json.RawMessage
	if err := s.call(ctx, http.MethodGet, address, nil, &held); err != nil {
		return err
	}
	entries := []json.RawMessage{}
	for _, other := range held[list] {
		var header struct {
			Name    string
			Enabled *bool
		}
		if err := json.Unmarshal(other, &header); err != nil {
			return err
		}
		switch {
		case header.Name != rotationPolicy:
			entries = append(entries, other)
		case entry != "" && (header.Enabled == nil || *header.Enabled):
			return nil
		}
	}
	if entry != "" {
		entries = append(entries, json.RawMessage(entry))
	} else if len(entries) == len(held[list]) {
		return nil
	}
	return s.call(ctx, http.MethodPut, address, map[string][]json.RawMessage{list: entries}, nil)
}

// call reaches the parts of the Admin API that the library does not.
func (s session) call(ctx context.Context, method, address string, body, result any) error {
	request := s.GetRequestWithBearerAuth(ctx, s.token).SetBody(body)
	if result != nil {
		request.SetResult(result)
	}
	response, err := request.Execute(method, address)
	switch {
	case err != nil:
		return &gocloak.APIError{Message: err.Error()}
	case response.IsError():
		return &gocloak.APIError{Code: response.StatusCode(), Message: response.Status() + ": " + response.String()}
	}
	return nil
}
