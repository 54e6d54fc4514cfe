package v1

// Traffic says how the gateway spreads and limits the calls to an API.
type Traffic struct {
	// Failover names zones that serve callers from other zones while this zone's gateway is down.
	// +optional
	Failover *ProviderFailover `json:"failover,omitempty"`
	// LoadBalancing says how calls are spread over the upstreams.
	// +optional
	LoadBalancing *LoadBalancing `json:"loadBalancing,omitempty"`
	// CircuitBreaker stops calls to an upstream that keeps failing.
	// +optional
	CircuitBreaker *Switch `json:"circuitBreaker,omitempty"`
	// RateLimit caps the calls of all subscribers together, and of each.
	// +optional
	RateLimit *RateLimit `json:"rateLimit,omitempty"`
}

// Switch turns a feature on.
type Switch struct {
	// Enabled turns the feature on.
	// +optional
	Enabled bool `json:"enabled,omitempty"`
}

// On reports whether the switch is there and enabled.
func (s *Switch) On() bool { return s != nil && s.Enabled }

// ProviderFailover names the zones that can stand in for an exposure's own.
type ProviderFailover struct {
	// Zones must be able to reach the upstreams. The first is preferred.
	// +kubebuilder:validation:MaxItems=10
	// +kubebuilder:validation:items:MaxLength=60
	// +optional
	Zones []string `json:"zones,omitempty"`
}

// LoadBalancing says how calls are spread over upstreams.
type LoadBalancing struct {
	// Strategy is RoundRobin or LeastConnections. Both respect the weights.
	// +kubebuilder:default=RoundRobin
	// +optional
	Strategy BalancingStrategy `json:"strategy,omitempty"`
}

// BalancingStrategy picks the upstream for a call.
// +kubebuilder:validation:Enum=RoundRobin;LeastConnections
type BalancingStrategy string

// The balancing strategies.
const (
	RoundRobin       BalancingStrategy = "RoundRobin"
	LeastConnections BalancingStrategy = "LeastConnections"
)

// RateLimit holds two limits that apply at once.
type RateLimit struct {
	// Provider is one budget for all subscribers together.
	// +optional
	Provider *ProviderRateLimit `json:"provider,omitempty"`
	// Consumers gives each subscriber a budget of its own.
	// +optional
	Consumers *ConsumerRateLimits `json:"consumers,omitempty"`
}

// ProviderRateLimit is one budget for all subscribers together.
type ProviderRateLimit struct {
	// Limits is the budget.
	// +optional
	Limits Limits `json:"limits,omitzero"`
	// Options apply to this limit.
	// +optional
	Options RateLimitOptions `json:"options,omitzero"`
}

// RateLimitOptions tune a limit.
type RateLimitOptions struct {
	// FaultTolerant lets calls pass while the counters cannot be reached. The default is true.
	// +optional
	FaultTolerant *bool `json:"faultTolerant,omitempty"`
	// HideClientHeaders keeps the RateLimit-* and Retry-After headers from callers.
	// +optional
	HideClientHeaders bool `json:"hideClientHeaders,omitempty"`
}

// ConsumerRateLimits gives each subscriber a budget of its own.
type ConsumerRateLimits struct {
	// Default applies to each subscriber without an override.
	// +optional
	Default *ConsumerDefault `json:"default,omitempty"`
	// Overrides replace the default for single subscribers.
	// +kubebuilder:validation:MaxItems=10
	// +optional
	Overrides []ConsumerOverride `json:"overrides,omitempty"`
}

// ConsumerDefault is the budget of each subscriber without an override.
type ConsumerDefault struct {
	// Limits is the budget.
	Limits Limits `json:"limits"`
}

// ConsumerOverride is one subscriber's budget.
type ConsumerOverride struct {
	// Consumer is the subscriber's client id, <group>--<team>--<application>.
	// +kubebuilder:validation:MaxLength=200
	Consumer string `json:"consumer"`
	// Limits is the budget.
	Limits Limits `json:"limits"`
}

// Limits count calls per clock second, minute and hour. Zero stands for no limit in that window.
type Limits struct {
	// Second is the most calls in a second.
	// +kubebuilder:validation:Minimum=0
	// +optional
	Second int32 `json:"second,omitempty"`
	// Minute is the most calls in a minute.
	// +kubebuilder:validation:Minimum=0
	// +optional
	Minute int32 `json:"minute,omitempty"`
	// Hour is the most calls in an hour.
	// +kubebuilder:validation:Minimum=0
	// +optional
	Hour int32 `json:"hour,omitempty"`
}

// Transformation changes calls on their way to the upstream.
type Transformation struct {
	// Request changes the request.
	// +optional
	Request RequestTransformation `json:"request,omitzero"`
}

// RequestTransformation changes a request.
type RequestTransformation struct {
	// Headers changes its headers.
	// +optional
	Headers HeaderChanges `json:"headers,omitzero"`
}

// HeaderChanges removes and adds request headers.
type HeaderChanges struct {
	// Remove lists header names.
	// +kubebuilder:validation:MaxItems=5
	// +kubebuilder:validation:items:MaxLength=128
	// +optional
	Remove []string `json:"remove,omitempty"`
	// Add lists headers as name:value. Each replaces what the caller sent under that name.
	// +kubebuilder:validation:MaxItems=5
	// +kubebuilder:validation:items:MaxLength=1024
	// +optional
	Add []string `json:"add,omitempty"`
}

// Headers returns the changes to request headers, if there are any.
func (t *Transformation) Headers() HeaderChanges {
	if t == nil {
		return HeaderChanges{}
	}
	return t.Request.Headers
}

// SubscriptionTraffic says where a subscriber may call.
type SubscriptionTraffic struct {
	// Failover also grants the API in every zone that has a ConsumerFailover preset.
	// +optional
	Failover *Switch `json:"failover,omitempty"`
}

// IPRestrictions limit the addresses that an application may call from.
type IPRestrictions struct {
	// Allow lists addresses and CIDR ranges. If it has any, all others are refused.
	// +kubebuilder:validation:MaxItems=10
	// +kubebuilder:validation:items:MaxLength=64
	// +optional
	Allow []string `json:"allow,omitempty"`
	// Deny lists addresses and CIDR ranges that are refused, even if allowed.
	// +kubebuilder:validation:MaxItems=10
	// +kubebuilder:validation:items:MaxLength=64
	// +optional
	Deny []string `json:"deny,omitempty"`
}
