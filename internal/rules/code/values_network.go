package code

import (
	"cmp"
	"maps"
	"strings"

	codev1 "github.com/windlass-dev/windlass/api/code/v1"
)

// Hostname returns the web's host name, or nothing if neither the spec nor a domain gives one.
func Hostname(instance *codev1.CodeInstance, domain string) string {
	if given := instance.Spec.Network.Web.Hostname; given != "" || domain == "" {
		return string(given)
	}
	return instance.Name + "." + instance.Namespace + "." + domain
}

// sibling returns code-pages.example.com for code.example.com, and pages.example.com for example.com.
func sibling(host, purpose string) string {
	if first, parent, _ := strings.Cut(host, "."); strings.Contains(parent, ".") {
		return first + "-" + purpose + "." + parent
	}
	return purpose + "." + host
}

func (g gitlab) network(host string) {
	network := g.spec.Network
	g.set("global.hosts.domain", host)
	g.set("global.hosts.gitlab.name", host)
	g.setGiven("global.hosts.ssh", network.GitSSH.Hostname)
	// To the chart, "none" is the cluster's default class.
	g.set("global.ingress.class", cmp.Or(network.IngressClass, "none"))
	// Without this, every pod would mount the self-signed authority that the chart no longer makes.
	g.set("global.ingress.tls.enabled", true)
	g.setGiven("global.certificates.customCAs", network.Certificates.CustomCAs)
	g.set("gitlab.webservice.ingress", g.ingress("web", network.Web))

	ssh, service := network.GitSSH.Service, g.at("gitlab.gitlab-shell.service")
	service.set("type", cmp.Or(ssh.Type, "ClusterIP"))
	service.setGiven("annotations", ssh.Annotations)
	service.setGiven("nodePort", ssh.NodePort)
	g.setGiven("global.shell.port", ssh.NodePort)
}

func (g gitlab) ingress(purpose string, ingress codev1.Ingress) Values {
	https, annotations := cmp.Or(ingress.HTTPS, g.spec.Network.Web.HTTPS), map[string]string{}
	maps.Copy(annotations, ingress.Annotations)
	secret := string(https.CustomCertificate.SecretName)
	if issuer := https.CertManager.ClusterIssuerName; issuer != "" {
		secret, annotations["cert-manager.io/cluster-issuer"] = g.instance.Name+"-"+purpose+"-tls", string(issuer)
	}
	values := Values{"annotations": annotations, "tls": Values{"enabled": secret != ""}}
	values.setGiven("tls.secretName", secret)
	return values
}
