package tree

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/windlass-dev/windlass/internal/rules/cluster"
)

func (r *renderer) kind() {
	kind := r.Infrastructure.Kind
	if kind == nil || kind.ControlPlaneCount < 1 || max(kind.ControlPlaneCount, kind.WorkerCount) > maxMachines {
		r.fail("opencenter.infrastructure.kind needs a control plane, and at most %d nodes of each role", maxMachines)
		return
	}
	node := fields{
		"image": cmp.Or(kind.NodeImage, "kindest/node:v"+strings.TrimPrefix(cmp.Or(kind.KubernetesVersion, r.Cluster.Kubernetes.Version), "v")),
		"extraMounts": each(kind.ExtraMounts, func(m cluster.Mount) any {
			return fields{"hostPath": m.HostPath, "containerPath": m.ContainerPath, "readOnly": m.ReadOnly}
		}),
	}
	// A port of this machine can lead to one node only.
	first := fields{"role": "control-plane", "extraPortMappings": each(kind.ExtraPortMappings, func(p cluster.PortMapping) any {
		return fields{"containerPort": p.ContainerPort, "hostPort": p.HostPort, "listenAddress": p.ListenAddress, "protocol": strings.ToUpper(p.Protocol)}
	})}
	if kind.IngressEnabled {
		first["labels"] = fields{"ingress-ready": "true"}
	}
	nodes := []any{merge(node, first)}
	for range kind.ControlPlaneCount - 1 {
		nodes = append(nodes, merge(node, fields{"role": "control-plane"}))
	}
	for range kind.WorkerCount {
		nodes = append(nodes, merge(node, fields{"role": "worker"}))
	}
	config := fields{
		"apiVersion": "kind.x-k8s.io/v1alpha4", "kind": "Cluster", "name": cmp.Or(kind.ClusterName, r.Cluster.ClusterName), "nodes": nodes,
		"networking": fields{
			"apiServerAddress": kind.APIServerAddress, "apiServerPort": given(kind.APIServerPort),
			"podSubnet": kind.PodSubnet, "serviceSubnet": kind.ServiceSubnet, "disableDefaultCNI": kind.DisableDefaultCNI,
		},
	}
	dir := InfrastructureDir(r.Meta.Name)
	if registry := kind.Registry; registry.Enabled {
		r.note("kind.registry: nodes pull localhost:%d from the container %s, which you start on Kind's network", registry.Port, registry.Name)
		config["containerdConfigPatches"] = []string{fmt.Sprintf(
			"[plugins.\"io.containerd.grpc.v1.cri\".registry.mirrors.\"localhost:%d\"]\n  endpoint = [%q]\n", registry.Port, "http://"+registry.Name+":5000")}
	}
	r.addYAML(dir+"/kind-config.yaml", config)
}
