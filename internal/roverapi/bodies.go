// Package roverapi is the REST API for Rovers and specifications, without the HTTP server: its bodies, Direct,
// which answers from Kubernetes, and Remote, which asks a server. The command line works through either.
package roverapi

import (
	"strings"
	"time"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/windlass-dev/windlass/api/common"
	roverv1 "github.com/windlass-dev/windlass/api/rover/v1"
	"github.com/windlass-dev/windlass/internal/apply"
	"github.com/windlass-dev/windlass/internal/rules/names"
	"github.com/windlass-dev/windlass/internal/source"
)

// Root is the path below which the API is served.
const Root = "/rover/api"

// MarkHeader is in every answer, so that a client does not take another server's 200 for success.
const MarkHeader = "X-Windlass-Api"

// The kinds that the API has.
const (
	Rover              = "Rover"
	Specification      = "ApiSpecification"
	EventSpecification = "EventSpecification"
)

// Kinds lists them.
var Kinds = []string{Rover, Specification, EventSpecification}

// Collection returns the path of a kind's objects.
func Collection(kind string) string { return "/" + strings.ToLower(kind) + "s" }

// ID returns the id of an object in a team's namespace: <group>--<team>--<name>.
func ID(namespace, name string) string { return names.Join(names.Team(namespace), name) }

// Named returns an object that has nothing but its kind and name.
func Named(kind, namespace, name string) *unstructured.Unstructured {
	o := &unstructured.Unstructured{}
	o.SetGroupVersionKind(roverv1.GroupVersion.WithKind(kind))
	o.SetNamespace(namespace)
	o.SetName(name)
	return o
}

// Resource is the body of a Rover or a specification: a Head, and the fields that a PUT takes.
type Resource map[string]any

// Head is what a response adds to those fields.
type Head struct {
	ID     string `json:"id"`
	Name   string `json:"name"`
	Status Status `json:"status"`
	// Only the answer to a PUT has these.
	Change   apply.Change    `json:"change,omitempty" jsonschema:"enum=created,enum=configured,enum=unchanged"`
	Warnings source.Problems `json:"warnings,omitempty"`
}

// HeadKeys are the keys of a Head. A PUT passes over them, so that what was read can be sent back.
var HeadKeys = []string{"id", "name", "status", "change", "warnings"}

// Page is a part of a list.
type Page[Item any] struct {
	Items []Item `json:"items"`
	Links Links  `json:"_links"`
}

// Links lead to a page and to the next. That is empty on the last.
type Links struct {
	Self string `json:"self"`
	Next string `json:"next"`
}

// Reference names an object.
type Reference struct {
	APIVersion string `json:"apiVersion"`
	Kind       string `json:"kind"`
	Name       string `json:"name"`
	Namespace  string `json:"namespace"`
	Path       string `json:"path,omitempty"`
}

// Status says how far an object has come.
type Status struct {
	State           string    `json:"state" jsonschema:"enum=none,enum=invalid,enum=blocked,enum=complete"`
	ProcessingState string    `json:"processingState" jsonschema:"enum=pending,enum=processing,enum=failed,enum=done"`
	OverallStatus   Overall   `json:"overallStatus" jsonschema:"enum=pending,enum=processing,enum=blocked,enum=invalid,enum=complete"`
	CreatedAt       time.Time `json:"createdAt,omitzero"`
	ProcessedAt     time.Time `json:"processedAt,omitzero"`
	Deleting        bool      `json:"deleting,omitempty"`
	Notes
}

// Overall sums a Status up.
type Overall string

// The values of Overall.
const (
	Pending    Overall = "pending"
	Processing Overall = "processing"
	Blocked    Overall = "blocked"
	Invalid    Overall = "invalid"
	Complete   Overall = "complete"
)

// Notes say what keeps an object from being complete: faults, what others must do, and work under way.
type Notes struct {
	Errors   []Note `json:"errors"`
	Warnings []Note `json:"warnings"`
	Infos    []Note `json:"infos"`
}

// Note is one of those. Its Context is the base path or event type, if it is about one exposure or subscription.
type Note struct {
	Message  string        `json:"message"`
	Cause    common.Reason `json:"cause"`
	Context  string        `json:"context,omitempty"`
	Resource Reference     `json:"resource"`
}

// Info describes applications of one team. Hub is an older word for group.
type Info struct {
	Environment  string        `json:"environment"`
	Hub          string        `json:"hub"`
	Team         string        `json:"team"`
	Applications []Application `json:"applications"`
}

// Application is what a program needs to call through the gateway. Iris stands for Keycloak, and Stargate for Kong.
type Application struct {
	Name          string     `json:"name"`
	Zone          string     `json:"zone"`
	Status        Overall    `json:"status"`
	ClientID      string     `json:"irisClientId"`
	ClientSecret  string     `json:"irisClientSecret"`
	IssuerURL     string     `json:"irisIssuerUrl"`
	TokenURL      string     `json:"irisTokenEndpointUrl"`
	GatewayURL    string     `json:"stargateUrl,omitempty"`
	PublishURL    string     `json:"stargatePublishEventUrl,omitempty"`
	Secrets       Secrets    `json:"secretInfo,omitzero"`
	Exposures     []Resource `json:"exposures"`
	Subscriptions []Resource `json:"subscriptions"`
	Notes
}

// Secrets are an application's secret and, during the grace period, the one before it.
type Secrets struct {
	Current           string    `json:"clientSecret,omitempty"`
	ExpiresAt         time.Time `json:"currentExpiresAt,omitzero"`
	Previous          string    `json:"rotatedClientSecret,omitempty"`
	PreviousExpiresAt time.Time `json:"rotatedExpiresAt,omitzero"`
}

// SecretStatus says whether a rotation is under way. Message then says what it waits for, and Secrets is empty.
type SecretStatus struct {
	ClientID        string  `json:"clientId"`
	ProcessingState string  `json:"processingState" jsonschema:"enum=processing,enum=done"`
	OverallStatus   Overall `json:"overallStatus" jsonschema:"enum=processing,enum=complete"`
	Message         string  `json:"message,omitempty"`
	Secrets
}

// Rotation acknowledges a request for a new secret.
type Rotation struct {
	ClientID string `json:"clientId"`
	Message  string `json:"message"`
	Links    struct {
		Status string `json:"status"`
	} `json:"_links"`
}

// Error is the body of every error, as application/problem+json.
type Error struct {
	Type     string          `json:"type"`
	Status   int             `json:"status"`
	Title    string          `json:"title"`
	Detail   string          `json:"detail"`
	Instance string          `json:"instance"`
	Fields   source.Problems `json:"fields,omitempty"`
}
