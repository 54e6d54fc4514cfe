package api

import (
	"cmp"
	"slices"
	"strings"

	adminv1 "github.com/windlass-dev/windlass/api/admin/v1"
	"github.com/windlass-dev/windlass/api/common"
	gatewayv1 "github.com/windlass-dev/windlass/api/gateway/v1"
	roverv1 "github.com/windlass-dev/windlass/api/rover/v1"
	"github.com/windlass-dev/windlass/internal/rules/names"
	"github.com/windlass-dev/windlass/internal/rules/object"
)

const (
	// remotePrefix comes before the routes to other installations. Each application has its own.
	remotePrefix = "/_remote"
	// PartnerLabel marks the Secret, in the environment's namespace, with what a partner has said about a Rover.
	PartnerLabel = "windlass.dev/partner"
	// StandingKey holds the Standing there, as JSON. The twin's secret is under ClientSecretKey.
	StandingKey = "standing"
)

// Partner is another installation, as one Rover knows it. There, a twin of the Rover asks for the APIs
// like any other Rover, and its gateway checks the twin's token.
type Partner struct {
	Organization *adminv1.RemoteOrganization
	Standing     Standing
}

// Standing is what a partner last said about a twin.
type Standing struct {
	// Sent is a digest of the twin's spec.
	Sent     string `json:"sent,omitempty"`
	ClientID string `json:"clientId,omitempty"`
	// TokenURL is the PartnerTokenURL under which this was heard, and the only place for the twin's secret.
	TokenURL string `json:"tokenUrl,omitempty"`
	// GatewayURL is empty until the twin has credentials.
	GatewayURL string `json:"gatewayUrl,omitempty"`
	// Verdicts are by base path.
	Verdicts map[string]object.Verdict `json:"verdicts,omitempty"`
}

// PartnerOf drops a standing from before the organization named another issuer, which must not get the twin's secret.
func PartnerOf(organization *adminv1.RemoteOrganization, standing Standing) Partner {
	if standing.TokenURL != PartnerTokenURL(organization) {
		standing = Standing{}
	}
	return Partner{Organization: organization, Standing: standing}
}

// PartnerTask asks for a Rover's twin at one partner to be brought in line.
type PartnerTask struct {
	object.Request
	// Organization is a RemoteOrganization's id.
	Organization string `json:"organization"`
	// Wanted is false if the twin is to go.
	Wanted bool `json:"wanted,omitempty"`
	// BestEffort is true if a partner that does not answer is to be passed over.
	BestEffort bool `json:"bestEffort,omitempty"`
}

// PartnerSecret returns the name of the Secret with a Rover's Standing at a partner.
func PartnerSecret(rover object.Ref, organization string) string {
	return "partner-" + names.Digest(rover.String(), organization)
}

// TwinID returns a twin's id in the partner's REST API. The digest keeps it from naming anyone else's Rover.
func TwinID(installation string, rover object.Ref, organization *adminv1.RemoteOrganization) string {
	const maxReadable = 50
	readable := strings.ReplaceAll(names.ClientID(rover.Namespace, rover.Name), names.Separator, "-")
	readable = strings.TrimRight(readable[:min(len(readable), maxReadable)], "-")
	return names.Join(partnerTeam(organization), readable+"-"+names.Digest(installation, rover.String(), organization.Spec.ID)[:8])
}

// partnerTeam returns <group>--<team> of a team token's client id, or nothing.
func partnerTeam(organization *adminv1.RemoteOrganization) string {
	team, _, _ := SplitRouteName(organization.Spec.ClientID)
	return team
}

// PartnerTokenURL returns where a partner's clients get their tokens.
func PartnerTokenURL(organization *adminv1.RemoteOrganization) string {
	return strings.TrimRight(organization.Spec.IssuerURL, "/") + "/protocol/openid-connect/token"
}

// RemoteSubscriptions returns a Rover's subscriptions to one organization's APIs.
func RemoteSubscriptions(rover *roverv1.Rover, organization string) []*roverv1.APISubscription {
	var subscriptions []*roverv1.APISubscription
	for _, entry := range rover.Spec.Subscriptions {
		if entry.API != nil && entry.API.Organization == organization {
			subscriptions = append(subscriptions, entry.API)
		}
	}
	return subscriptions
}

// Organizations returns the ids of the organizations that a Rover, which may be nil, names.
func Organizations(rover *roverv1.Rover) []string {
	if rover == nil {
		return nil
	}
	var ids []string
	for _, entry := range rover.Spec.Subscriptions {
		if entry.API != nil && entry.API.Organization != "" {
			ids = append(ids, entry.API.Organization)
		}
	}
	return sortedSet(ids)
}

func partnerSignIn(rover object.Ref, organization string) string {
	return "organization-" + names.Digest(rover.String(), organization)
}

// PartnerSignIns returns the SignIns by which a Rover's routes get its twins' tokens.
func PartnerSignIns(rover object.Ref, partners map[string]Partner, routes []*gatewayv1.Route) []SignIn {
	var signIns []SignIn
	for id, partner := range partners {
		if secret := backendSecret(routes, partnerSignIn(rover, id)); secret != nil && partner.Standing.ClientID != "" {
			signIns = append(signIns, SignIn{Secret: *secret, ByAdministrator: true, ExternalIDP: roverv1.ExternalIDP{
				TokenEndpoint: PartnerTokenURL(partner.Organization),
				Client: &roverv1.OAuth2Client{
					ClientID: partner.Standing.ClientID, ClientSecret: common.SecretValue("secret/" + PartnerSecret(rover, id) + "/" + ClientSecretKey),
				},
			}})
		}
	}
	return signIns
}

func (p *roverPlanner) subscribeRemotely(subscription *roverv1.APISubscription) roverv1.EntryStatus {
	url, verdict := p.reachPartner(subscription)
	if !p.identity.OK() && verdict.OK() {
		url, verdict = "", p.identity
	}
	return roverv1.EntryStatus{BasePath: subscription.BasePath, Reason: verdict.Reason, Message: verdict.Message, URL: url}
}

// reachPartner plans a route as soon as the twin has credentials. Whether a call passes is up to the partner's gateway.
func (p *roverPlanner) reachPartner(subscription *roverv1.APISubscription) (url string, _ object.Verdict) {
	id := subscription.Organization
	partner, known := p.Partners[id]
	switch {
	case !p.footing.OK():
		return "", p.footing
	case !known:
		return "", object.Blocked("waiting for a RemoteOrganization with the id %s; an administrator creates it in namespace %s", id, p.Ref.Environment())
	}
	p.plan.Partners = sortedSet(append(p.plan.Partners, id))
	verdict, heard := partner.Standing.Verdicts[subscription.BasePath]
	if !heard {
		verdict = object.Because(common.ReasonSubResourceNotReady, "waiting for its answer")
	}
	verdict.Message = "at organization " + id + ": " + verdict.Message
	if partner.Standing.GatewayURL == "" {
		return "", verdict
	}
	exit, _ := p.siteNamed(partner.Organization.Spec.Zone.Name)
	if !exit.Ready() {
		return "", object.Blocked("waiting for Zone %s, through which organization %s is reached", partner.Organization.Spec.Zone.Name, id)
	}
	upstream := partner.Standing.GatewayURL + subscription.BasePath
	if err := CheckUpstream(upstream, exit.Zone, p.AllZones); err != nil {
		return "", object.Blocked("the gateway of organization %s: %v", id, err)
	}
	path := remotePrefix + "/" + p.clientID() + "/" + id + subscription.BasePath
	paths, err := PathsUnder(p.Site.Gateway.Spec.Prefixes, path, p.Site.Zone, p.AllZones)
	if err != nil {
		return "", object.Blocked("%v", err)
	}

	backend := &gatewayv1.Backend{
		Upstreams: []roverv1.Upstream{{URL: upstream}}, Headers: subscription.Transformation.Headers(), Authorization: p.signIn(partnerSignIn(p.Ref, id)),
	}
	entrance := gatewayv1.RouteSpec{Type: gatewayv1.RoutePrimary, Hostnames: p.Site.Gateway.Spec.Hostnames, Paths: paths, Backend: backend}
	if exit.Zone != p.Site.Zone {
		key := &common.ObjectRef{Namespace: ZoneNamespace(p.Site.Zone), Name: hopKeySecret}
		p.routeToPartner(exit, subscription, gatewayv1.RouteSpec{Type: gatewayv1.RoutePrimary, Backend: backend, HopHost: exit.hop().Host, HopKey: key})
		entrance.Type, entrance.Backend, entrance.Via, entrance.HopKey = gatewayv1.RouteProxy, nil, []string{exit.hop().Origin()}, key
	}
	p.routeToPartner(p.Site, subscription, entrance)
	return p.Site.Gateway.Spec.URL + path, p.unlessSignInFailed(verdict, partnerSignIn(p.Ref, id))
}

// routeToPartner plans a Route that only this application may use.
func (p *roverPlanner) routeToPartner(site Site, subscription *roverv1.APISubscription, spec gatewayv1.RouteSpec) {
	name := "remote." + names.Digest(p.Ref.String(), subscription.Organization, subscription.BasePath)
	p.callsAt = append(p.callsAt, site)
	p.plan.Intent = append(p.plan.Intent,
		&gatewayv1.Route{ObjectMeta: p.recordIn(site, ZoneNamespace(site.Zone), name), Spec: spec},
		&gatewayv1.ConsumeRoute{
			ObjectMeta: p.recordIn(site, p.Ref.Namespace, names.Join(site.Zone.Name, name)),
			Spec: gatewayv1.ConsumeRouteSpec{
				Route: common.ObjectRef{Namespace: ZoneNamespace(site.Zone), Name: name}, ConsumerName: p.clientID(), HomeZone: p.Rover.Spec.Zone,
				Organization: subscription.Organization, Entry: len(spec.Paths) > 0, Hop: spec.HopHost != "",
			},
		})
}

// ValidateRemoteOrganization checks one against the others of its environment.
func ValidateRemoteOrganization(organization *adminv1.RemoteOrganization, all []*adminv1.RemoteOrganization) (f object.Findings) {
	spec := organization.Spec
	f.Slug(specPath.Child("id"), spec.ID)
	if slices.ContainsFunc(all, func(other *adminv1.RemoteOrganization) bool {
		return other.Name != organization.Name && other.Spec.ID == spec.ID
	}) {
		f.Refuse(specPath.Child("id"), "another RemoteOrganization has the id %s; choose another", spec.ID)
	}
	checkURL(&f, specPath.Child("url"), spec.URL)
	checkURL(&f, specPath.Child("issuerUrl"), spec.IssuerURL)
	if partnerTeam(organization) == "" {
		f.Refuse(specPath.Child("clientId"), "give the client_id of a team token from the other installation, <group>--<team>--team-user")
	}
	if f.Secret(specPath.Child("clientSecret"), spec.ClientSecret); spec.ClientSecret == "" {
		f.Refuse(specPath.Child("clientSecret"), "give the team token's client_secret as secret/<name>/<key>")
	}
	f.Slug(specPath.Child("zone", "name"), spec.Zone.Name)
	f.Slug(specPath.Child("remoteZone"), cmp.Or(spec.RemoteZone, "unset"))
	if organization.Namespace != "" && spec.Zone.Namespace != organization.Namespace {
		f.Refuse(specPath.Child("zone", "namespace"), "the Zone must be of this environment; write %s", organization.Namespace)
	}
	return f
}
