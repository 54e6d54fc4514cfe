package code

import (
	"cmp"
	"net"
	"net/url"
	"strconv"
	"strings"

	codev1 "github.com/windlass-dev/windlass/api/code/v1"
)

const (
	redisPort = 6379

	providerGeneric = "Generic"
	providerAWS     = "AWS"
	providerYCloud  = "YCloud"
	providerAzure   = "AzureRM"
)

// s3Service is where an S3 setting points, with the provider's defaults filled in.
type s3Service struct{ scheme, host, region string }

func serviceOf(s3 codev1.S3) s3Service {
	service, endpoint := s3Service{scheme: "https", region: cmp.Or(string(s3.Region), "us-east-1")}, s3.Endpoint
	switch s3.Provider {
	case providerYCloud:
		service.region, endpoint = cmp.Or(string(s3.Region), "ru-central1"), cmp.Or(endpoint, "storage.yandexcloud.net")
	case providerAWS:
		endpoint = cmp.Or(endpoint, "s3."+service.region+".amazonaws.com")
	}
	if scheme, rest, found := strings.Cut(endpoint, "://"); found {
		service.scheme, endpoint = scheme, rest
	}
	service.host = strings.TrimSuffix(endpoint, "/")
	return service
}

func (s s3Service) url() string { return s.scheme + "://" + s.host }

// access returns the S3 setting that a feature uses.
func access(spec *codev1.CodeInstanceSpec, own codev1.OwnAccess) codev1.S3 {
	return or(own.External, spec.Storages.S3.External)
}

// Stores are the addresses that must answer before anything is installed.
type Stores struct {
	Postgres string
	// PostgresTLS is true if GitLab will not connect without it.
	PostgresTLS bool
	// Redis holds Redis or its sentinels. One of them is enough.
	Redis []string
	S3    []*url.URL
}

// StoresOf returns an instance's stores as a pod of another namespace must dial them.
func StoresOf(instance *codev1.CodeInstance) Stores {
	qualify := func(host string) string {
		if !strings.Contains(host, ".") {
			return host + "." + instance.Namespace + ".svc"
		}
		return host
	}
	address := func(host codev1.DNSName, port codev1.Port) string {
		return net.JoinHostPort(qualify(string(host)), strconv.Itoa(int(port)))
	}
	spec := &instance.Spec
	postgres, redis := spec.Storages.Postgres.External, spec.Storages.Redis.External
	stores := Stores{Postgres: address(postgres.Host, postgres.Port), PostgresTLS: postgres.SSLMode == "require" || postgres.ClientCert != ""}
	if redis.Host != "" {
		stores.Redis = []string{address(redis.Host, cmp.Or(redis.Port, redisPort))}
	}
	for _, sentinel := range redis.Sentinels {
		stores.Redis = append(stores.Redis, address(sentinel.Host, sentinel.Port))
	}
	settings := []codev1.S3{spec.Storages.S3.External}
	if registry := spec.Features.Registry; registry.Enabled && registry.S3.External != nil {
		settings = append(settings, *registry.S3.External)
	}
	for _, s3 := range settings {
		service := serviceOf(s3)
		host, port, _ := strings.Cut(service.host, ":")
		stores.S3 = append(stores.S3, &url.URL{Scheme: service.scheme, Host: strings.TrimSuffix(qualify(host)+":"+port, ":")})
	}
	return stores
}
