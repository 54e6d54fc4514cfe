package cloud

import (
	"cmp"
	"context"
	"crypto/tls"
	"crypto/x509"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strings"

	"github.com/gophercloud/gophercloud/v2"
	"github.com/gophercloud/gophercloud/v2/openstack"
	"github.com/gophercloud/gophercloud/v2/openstack/compute/v2/availabilityzones"
	"github.com/gophercloud/gophercloud/v2/openstack/compute/v2/flavors"
	"github.com/gophercloud/gophercloud/v2/openstack/identity/v3/tokens"
	"github.com/gophercloud/gophercloud/v2/openstack/image/v2/images"
	"github.com/gophercloud/gophercloud/v2/openstack/networking/v2/extensions/external"
	"github.com/gophercloud/gophercloud/v2/openstack/networking/v2/networks"
	"github.com/gophercloud/gophercloud/v2/openstack/networking/v2/subnets"
	"github.com/gophercloud/gophercloud/v2/pagination"

	"github.com/windlass-dev/windlass/internal/cluster/workspace"
	"github.com/windlass-dev/windlass/internal/rules/cluster"
)

// OpenStack is a session with one project in one region.
type OpenStack struct {
	config   *cluster.Config
	provider *gophercloud.ProviderClient
	project  Item
	region   string
	// services are the types that the catalog has in the region.
	services []Item

	compute, network *gophercloud.ServiceClient
}

func connectOpenStack(ctx context.Context, config *cluster.Config) (Cloud, error) {
	settings, o := config.Infrastructure.Cloud.OpenStack, &OpenStack{config: config}
	blame := func(key string, err error) (Cloud, error) { return nil, &FieldError{cluster.PathOpenStack + key, err} }
	if settings == nil {
		return blame("auth_url", errors.New("is required"))
	}
	transport, err := transportFor(settings)
	if err != nil {
		return blame("ca", err)
	}
	if o.provider, err = openstack.NewClient(settings.AuthURL); err != nil {
		return blame("auth_url", err)
	}
	o.provider.HTTPClient = http.Client{Transport: transport, Timeout: anyAnswer}
	if err := answers(ctx, &o.provider.HTTPClient, settings.AuthURL); err != nil {
		return blame("auth_url", fmt.Errorf("no answer from Keystone: %w", err))
	}
	err = openstack.AuthenticateV3(ctx, o.provider, &gophercloud.AuthOptions{
		ApplicationCredentialID: string(settings.ApplicationCredentialID), ApplicationCredentialSecret: string(settings.ApplicationCredentialSecret),
	}, gophercloud.EndpointOpts{})
	// Keystone's own words would repeat the credential's id.
	if refusal, ok := errors.AsType[gophercloud.ErrUnexpectedResponseCode](err); ok {
		return blame("application_credential_secret", fmt.Errorf("the login with this credential got status %d from Keystone", refusal.Actual))
	} else if err != nil {
		return blame("auth_url", err)
	}
	if err := o.readCatalog(settings.Region); err != nil {
		return blame("region", err)
	}
	if o.compute, err = o.client(openstack.NewComputeV2); err != nil {
		return blame("region", fmt.Errorf("finding Nova: %w", err))
	}
	if o.network, err = o.client(openstack.NewNetworkV2); err != nil {
		return blame("region", fmt.Errorf("finding Neutron: %w", err))
	}
	return o, nil
}

// transportFor trusts ca, which is PEM or the path of it, beside the system's authorities.
func transportFor(settings *cluster.OpenStack) (*http.Transport, error) {
	trust := &tls.Config{InsecureSkipVerify: settings.Insecure} //nolint:gosec // The cluster file asks for it.
	if pem := []byte(settings.CA); len(pem) > 0 {
		var err error
		if !strings.Contains(settings.CA, "-----BEGIN") {
			if pem, err = workspace.ReadText(workspace.Path(settings.CA)); err != nil {
				return nil, err
			}
		}
		if trust.RootCAs, err = x509.SystemCertPool(); err != nil {
			return nil, err
		}
		if !trust.RootCAs.AppendCertsFromPEM(pem) {
			return nil, errors.New("holds no PEM certificate")
		}
	}
	return &http.Transport{Proxy: http.ProxyFromEnvironment, TLSClientConfig: trust}, nil
}

func answers(ctx context.Context, client *http.Client, url string) error {
	ctx, cancel := context.WithTimeout(ctx, firstAnswer)
	defer cancel()
	request, err := http.NewRequestWithContext(ctx, http.MethodHead, url, nil)
	if err != nil {
		return err
	}
	response, err := client.Do(request)
	if err != nil {
		return err
	}
	defer response.Body.Close()
	if response.StatusCode >= http.StatusInternalServerError {
		return errors.New(response.Status)
	}
	return nil
}

func (o *OpenStack) readCatalog(region string) error {
	login, _ := o.provider.GetAuthResult().(tokens.CreateResult)
	catalog, err := login.ExtractServiceCatalog()
	if err != nil {
		return err
	}
	if project, err := login.ExtractProject(); err == nil && project != nil {
		o.project = Item{ID: project.ID, Name: project.Name}
	}
	var regions []string
	for _, entry := range catalog.Entries {
		for _, endpoint := range entry.Endpoints {
			name := cmp.Or(endpoint.Region, endpoint.RegionID)
			if regions = append(regions, name); name == region {
				o.region, o.services = name, append(o.services, Item{Name: entry.Type})
			}
		}
	}
	if o.services = slices.Compact(o.services); o.region == "" {
		slices.Sort(regions)
		return fmt.Errorf("the cloud has no region %s; %s", region, some(slices.Compact(regions)))
	}
	return nil
}

func (o *OpenStack) client(open func(*gophercloud.ProviderClient, gophercloud.EndpointOpts) (*gophercloud.ServiceClient, error)) (*gophercloud.ServiceClient, error) {
	return open(o.provider, gophercloud.EndpointOpts{Region: o.region})
}

// Close lets the connections go. The token expires by itself.
func (o *OpenStack) Close(context.Context) { o.provider.HTTPClient.CloseIdleConnections() }

// all reads every page of a listing.
func all[T any](ctx context.Context, pager pagination.Pager, extract func(pagination.Page) ([]T, error)) ([]T, error) {
	pages, err := pager.AllPages(ctx)
	if err != nil {
		return nil, err
	}
	return extract(pages)
}

func offer[T any](ctx context.Context, pager pagination.Pager, extract func(pagination.Page) ([]T, error), describe func(T) Item) (items []Item, err error) {
	found, err := all(ctx, pager, extract)
	for _, one := range found {
		if item := describe(one); item != (Item{}) {
			items = append(items, item)
		}
	}
	return sorted(items), err
}

// Offer lists what the project can use.
func (o *OpenStack) Offer(ctx context.Context, kind Kind) ([]Item, error) {
	switch kind {
	case Project:
		return []Item{o.project}, nil
	case Service:
		return o.services, nil
	case Image:
		glance, err := o.client(openstack.NewImageV2)
		if err != nil {
			return nil, err
		}
		return offer(ctx, images.List(glance, images.ListOpts{Status: images.ImageStatusActive}), images.ExtractImages,
			func(i images.Image) Item { return Item{ID: i.ID, Name: i.Name} })
	case Flavor:
		return offer(ctx, flavors.ListDetail(o.compute, nil), flavors.ExtractFlavors, func(f flavors.Flavor) Item {
			return Item{ID: f.ID, Name: f.Name, Detail: fmt.Sprintf("%d vCPUs, %d MiB", f.VCPUs, f.RAM)}
		})
	case Network, ExternalNetwork:
		options := external.ListOptsExt{ListOptsBuilder: networks.ListOpts{}}
		if kind == ExternalNetwork {
			options.External = new(true)
		}
		return offer(ctx, networks.List(o.network, options), networks.ExtractNetworks, func(n networks.Network) Item { return Item{ID: n.ID, Name: n.Name} })
	case Subnet:
		return offer(ctx, subnets.List(o.network, nil), subnets.ExtractSubnets, func(s subnets.Subnet) Item { return Item{ID: s.ID, Name: s.Name, Detail: s.CIDR} })
	case Zone:
		return offer(ctx, availabilityzones.List(o.compute), availabilityzones.ExtractAvailabilityZones, func(z availabilityzones.AvailabilityZone) Item {
			if !z.ZoneState.Available {
				return Item{}
			}
			return Item{Name: z.ZoneName}
		})
	}
	return nil, fmt.Errorf("OpenStack has no %s", kind)
}

func (o *OpenStack) wants() []want {
	const path = cluster.PathOpenStack
	infra, settings := o.config.Infrastructure, o.config.Infrastructure.Cloud.OpenStack
	wants := []want{
		{path + "project_id", settings.ProjectID, Project, true},
		{path + "image_id", settings.ImageID, Image, true},
		{path + "image_name", settings.ImageName, Image, false},
		{path + "network_id", settings.NetworkID, Network, true},
		{path + "network_name", settings.NetworkName, Network, false},
		{path + "subnet_id", settings.SubnetID, Subnet, true},
		{path + "floating_ip_pool", settings.FloatingIPPool, ExternalNetwork, false},
		{path + "floating_network_id", settings.FloatingNetworkID, ExternalNetwork, true},
		{path + "external_network_name", settings.ExternalNetworkName, ExternalNetwork, false},
		{path + "router_external_network_id", settings.RouterExternalNetworkID, ExternalNetwork, true},
		{path + "availability_zone", settings.Zone(), Zone, false},
	}
	// Only what some machine uses has to exist.
	seen := map[string]bool{settings.ImageID: true}
	for _, machine := range o.config.Machines() {
		wants = append(wants, want{machine.FlavorPath, machine.Flavor, Flavor, false})
		if !seen[machine.Image] {
			wants, seen[machine.Image] = append(wants, want{machine.ImagePath, machine.Image, Image, true}), true
		}
	}
	if infra.Networking.UseDesignate {
		wants = append(wants, want{cluster.PathNetworking + "use_designate", "dns", Service, false})
	}
	if infra.Networking.UseOctavia {
		wants = append(wants, want{cluster.PathNetworking + "use_octavia", "load-balancer", Service, false})
	}
	return wants
}
