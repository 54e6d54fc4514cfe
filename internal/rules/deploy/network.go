package deploy

import (
	"cmp"
	"net/netip"
	"strconv"
	"strings"

	"github.com/windlass-dev/windlass/internal/rules/cluster"
)

type values = map[string]any

// Chart is a Helm release to install.
type Chart struct {
	Release, Namespace, Source, Version string
	Values                              values
}

// plugin is how a network plugin is installed.
type plugin struct {
	namespace, source, version string
	// versionPrefix comes before the version in the chart's tags.
	versionPrefix string
	values        func(*cluster.Config) values
}

var plugins = map[string]plugin{
	"calico":   {"tigera-operator", "https://docs.tigera.io/calico/charts/tigera-operator", "3.31.6", "v", calicoValues},
	"cilium":   {"kube-system", "oci://quay.io/cilium/charts/cilium", "1.19.3", "", ciliumValues},
	"kube-ovn": {"kube-system", "oci://ghcr.io/kubeovn/charts/kube-ovn-v2", "1.17.0", "v", kubeOVNValues},
}

// NetworkChart returns the release of the network plugin.
func (b *Blueprint) NetworkChart() Chart {
	name, settings := b.Config.Cluster.Kubernetes.NetworkPlugin.Enabled()
	p, known := plugins[name]
	if !known {
		return Chart{}
	}
	return Chart{
		Release: name, Namespace: p.namespace, Source: cmp.Or(b.Sources.Charts[name], p.source), Values: p.values(b.Config),
		Version: p.versionPrefix + strings.TrimPrefix(cmp.Or(settings.Version, p.version), "v"),
	}
}

func calicoValues(config *cluster.Config) values {
	kubernetes, infrastructure := config.Cluster.Kubernetes, config.Infrastructure
	calico := kubernetes.NetworkPlugin.Calico
	modes := map[string]string{"VXLANAlways": "VXLAN", "VXLANCrossSubnet": "VXLANCrossSubnet", "IPIPAlways": "IPIP", "IPIPCrossSubnet": "IPIPCrossSubnet"}
	encapsulation := cmp.Or(calico.EncapsulationType, modes["VXLAN"+calico.VXLANMode], modes["IPIP"+calico.IPIPMode],
		pick(calico.VXLANMode == "Never", "None", "VXLAN"))

	detection := values{"firstFound": true}
	switch method := calico.CalicoInterfaceAutodetect; {
	case calico.CNIIface != "" && (method == "" || method == "interface"):
		detection = values{"interface": calico.CNIIface}
	case calico.AutodetectCIDR != "" && (method == "" || method == "cidr"):
		detection = values{"cidrs": []any{calico.AutodetectCIDR}}
	}
	windows := infrastructure.Compute.WorkerCountWindows+len(infrastructure.Compute.WindowsNodes)+len(infrastructure.Compute.WindowsPools) > 0
	all := values{"installation": values{
		"serviceCIDRs": []any{kubernetes.SubnetServices},
		"calicoNetwork": values{
			// Only plain VXLAN does without routes from BGP.
			"bgp":                        pick(strings.HasPrefix(encapsulation, "VXLAN"), "Disabled", "Enabled"),
			"windowsDataplane":           pick(windows, "HNS", "Disabled"),
			"nodeAddressAutodetectionV4": detection,
			"ipPools": []any{values{
				"cidr": kubernetes.SubnetPods, "encapsulation": encapsulation, "natOutgoing": pick(calico.NATOutgoing, "Enabled", "Disabled"),
			}},
		},
	}}
	if host := config.Services["calico"].KubeAPIServer; host != "" {
		all["kubernetesServiceEndpoint"] = values{"host": host, "port": strconv.Itoa(kubernetes.APIPort)}
	}
	return all
}

func ciliumValues(config *cluster.Config) values {
	kubernetes := config.Cluster.Kubernetes
	cilium := kubernetes.NetworkPlugin.Cilium
	all := values{
		"ipam":                  values{"operator": values{"clusterPoolIPv4PodCIDRList": []any{kubernetes.SubnetPods}}},
		"operator":              values{"enabled": cilium.OperatorEnabled},
		"hubble":                values{"enabled": cilium.Hubble, "relay": values{"enabled": cilium.Hubble}},
		"policyEnforcementMode": pick(cilium.NetworkPolicy, "default", "never"),
		"kubeProxyReplacement":  cilium.KubeProxyReplacement,
	}
	if cilium.TunnelMode == "disabled" {
		all["routingMode"], all["ipv4NativeRoutingCIDR"], all["autoDirectNodeRoutes"] = "native", kubernetes.SubnetPods, true
	} else {
		all["tunnelProtocol"] = cmp.Or(cilium.TunnelMode, "vxlan")
	}
	// Without kube-proxy, the agents cannot reach the API server through its Service.
	if host := cmp.Or(config.Infrastructure.K8sAPIIP, config.Infrastructure.Networking.VRRPIP); cilium.KubeProxyReplacement && host != "" {
		all["k8sServiceHost"], all["k8sServicePort"] = host, strconv.Itoa(kubernetes.APIPort)
	}
	return all
}

func kubeOVNValues(config *cluster.Config) values {
	kubernetes := config.Cluster.Kubernetes
	pods, _ := netip.ParsePrefix(kubernetes.SubnetPods) // Loading has checked it.
	return values{
		"masterNodesLabels": values{"node-role.kubernetes.io/control-plane": ""},
		"features":          values{"enableNetworkPolicies": kubernetes.NetworkPlugin.KubeOVN.NetworkPolicy},
		"networking": values{
			"pods":     values{"cidr": values{"v4": kubernetes.SubnetPods}, "gateways": values{"v4": pods.Masked().Addr().Next().String()}},
			"services": values{"cidr": values{"v4": kubernetes.SubnetServices}},
		},
	}
}

func pick(condition bool, yes, no string) string {
	if condition {
		return yes
	}
	return no
}
