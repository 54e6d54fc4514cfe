package code

import (
	"fmt"

	codev1 "github.com/windlass-dev/windlass/api/code/v1"
)

const searchPort = 9200

// SearchURL returns the address at which GitLab's pods reach OpenSearch.
func SearchURL(instance *codev1.CodeInstance) string {
	return fmt.Sprintf("http://%s.%s.svc:%d", SearchRelease(instance.Name), instance.Namespace, searchPort)
}

// SearchValues returns the values of OpenSearch's chart: one node, since GitLab can rebuild the index.
//
// The only certificates that the chart brings are published ones, with which anybody is an administrator.
// So the security plugin is off, and a NetworkPolicy admits the instance's pods alone.
func SearchValues(instance *codev1.CodeInstance) Values {
	const leastGibibytes = 8
	name, data, node := SearchRelease(instance.Name), instance.Spec.GitData, sizes[instance.Spec.Scaling.TargetUserCount].search
	return Values{
		"fullnameOverride": name, "masterService": name, "singleNode": true, "protocol": "http",
		"resources": node.resources(), "opensearchJavaOpts": fmt.Sprintf("-Xms%[1]dm -Xmx%[1]dm", node.memory/2),
		"extraEnvs":          []Values{{"name": "DISABLE_SECURITY_PLUGIN", "value": "true"}, {"name": "DISABLE_INSTALL_DEMO_CONFIG", "value": "true"}},
		"podSecurityContext": Values{"seccompProfile": Values{"type": "RuntimeDefault"}},
		"securityContext":    Values{"allowPrivilegeEscalation": false},
		"persistence": Values{
			"storageClass": data.StorageClass, "size": gibibytes(max(leastGibibytes, data.StoragePerReplicaGb/2)), "enableInitChown": false,
			"labels": Values{"additionalLabels": ownerLabel(instance)},
		},
		"extraObjects": []Values{{
			"apiVersion": "networking.k8s.io/v1", "kind": "NetworkPolicy", "metadata": Values{"name": name},
			"spec": Values{
				"podSelector": Values{"matchLabels": Values{"app.kubernetes.io/instance": name}},
				"ingress": []Values{{
					"from":  []Values{{"podSelector": Values{"matchLabels": Values{"release": instance.Name}}}},
					"ports": []Values{{"port": searchPort}},
				}},
			},
		}},
	}
}
