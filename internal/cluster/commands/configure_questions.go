package commands

import (
	"context"
	"strings"

	"github.com/windlass-dev/windlass/internal/cluster/cloud"
	"github.com/windlass-dev/windlass/internal/rules/cluster"
)

func (in *interview) openStack(ctx context.Context) {
	const at = cluster.PathOpenStack
	in.logIn(ctx,
		field{"Keystone URL", at + "auth_url"}, field{"Region", at + "region"},
		field{"Application credential id", at + "application_credential_id"}, field{"Application credential secret", at + "application_credential_secret"})
	in.choose(ctx, "Project", at+"project_id", cloud.Project, true)
	image := in.choose(ctx, "Image", at+"image_id", cloud.Image, true)
	in.choose(ctx, "Control plane flavor", cluster.PathCompute+"flavor_master", cloud.Flavor, false)
	in.choose(ctx, "Worker flavor", cluster.PathCompute+"flavor_worker", cloud.Flavor, false)
	if bastion := in.config.Infrastructure.Bastion; bastion.Enabled {
		in.choose(ctx, "Bastion flavor", cluster.PathInfrastructure+"bastion.flavor", cloud.Flavor, false)
		if bastion.Image != "" {
			in.follow(cluster.PathInfrastructure+"bastion.image", image.ID)
		}
	}
	external := in.choose(ctx, "External network", at+"router_external_network_id", cloud.ExternalNetwork, true)
	in.follow(at+"floating_ip_pool", external.Name)
	in.choose(ctx, "Availability zone", at+"availability_zone", cloud.Zone, false)
	in.question("Control plane machines", cluster.PathCompute+"master_count")
	in.question("Workers", cluster.PathCompute+"worker_count")
}

func (in *interview) vmware(ctx context.Context) {
	const at, secrets = cluster.PathVMware, "secrets.vsphere_csi."
	if in.config.Secrets.VSphereCSI.InsecureFlag == "" {
		in.follow(secrets+"insecure_flag", "false")
	}
	in.logIn(ctx, field{"vCenter host", at + "vcenter_server"}, field{"User", secrets + "username"}, field{"Password", secrets + "password"},
		field{"Skip checking its certificate (true or false)", secrets + "insecure_flag"})
	in.choose(ctx, "Datacenter", at+"datacenter", cloud.Datacenter, false)
	in.choose(ctx, "Datastore", at+"datastore", cloud.Datastore, false)
	in.choose(ctx, "Network", at+"network", cloud.Network, false)
	in.choose(ctx, "Template", at+"template", cloud.Template, false)
	in.follow(secrets+"vcenter_host", "${ref:"+at+"vcenter_server}")
	in.follow(secrets+"datacenters", "${ref:"+at+"datacenter}")
}

// follow sets a field whose value an earlier answer implies.
func (in *interview) follow(path, value string) {
	if in.err == nil && value != "" {
		in.err = in.set(path, value)
	}
}

func (in *interview) repository() {
	const url, auth = cluster.PathGitOps + "repository.url", cluster.PathGitOps + "auth."
	in.question("Git repository (https:// or ssh://)", url)
	in.question("Branch", cluster.PathGitOps+"repository.branch")
	drop := func(key string) {
		if in.err == nil {
			in.err = in.try(url, func(file *cluster.File) error { return file.Unset(auth + key) })
		}
	}
	switch scheme, _, _ := strings.Cut(in.config.GitOps.Repository.URL, ":"); scheme {
	case "ssh":
		drop("token")
		if in.config.GitOps.Auth.SSH == nil {
			in.follow(auth+"ssh.private_key", in.SSHKey(in.config))
		}
		in.question("Path of the private key for it", auth+"ssh.private_key")
		in.follow(auth+"ssh.public_key", "${ref:"+auth+"ssh.private_key}.pub")
	case "https":
		drop("ssh")
		drop("token.provider") // Loading takes it from the host.
		if token := in.config.GitOps.Auth.Token; token != nil && token.TokenFile != "" {
			in.question("Path of the token for it", auth+"token.token_file")
		} else {
			in.question("Token for it", auth+"token.token")
		}
	}
}

// services asks for the choices that decide which credentials are needed, and then for each one that is missing.
func (in *interview) services() {
	if service, path := in.config.Service("cert-manager"); service.Enabled {
		in.question("DNS provider for certificates (route53, designate, cloudflare, clouddns, azuredns)", path+".dns_provider")
	}
	for _, name := range []string{"loki", "tempo"} {
		if service, path := in.config.Service(name); service.Enabled {
			in.question("Storage for "+name+" (s3 or swift)", path+".storage_type")
		}
	}
	for _, finding := range in.findings {
		if finding.Pending && strings.HasPrefix(finding.Path, "secrets.") {
			in.question(finding.Path, finding.Path)
		}
	}
}
