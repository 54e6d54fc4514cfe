package cluster

import "regexp"

const gone = "it has no successor, so remove it"

// moved says what became of the keys of earlier files, which also call themselves "2.0".
var moved = map[string]string{ //nolint:gosec // These are names of fields.
	"gitops":                      "move it to opencenter.gitops, with repository.url, repository.branch, base_repo and flux",
	"opencenter.talos":            "Talos is not supported, so remove it",
	PathGitOps + "git_url":        "it is now repository.url",
	PathGitOps + "git_branch":     "it is now repository.branch",
	PathGitOps + "git_dir":        "it is now repository.local_dir",
	"opentofu.backend_type":       "it is now backend.type",
	"opentofu.s3_config":          "it is now backend.s3, with bucket, key and region",
	"secrets.openstack":           "use application_credential_id and application_credential_secret in opencenter.infrastructure.cloud.openstack",
	"secrets.loki.swift_username": "use swift_application_credential_secret, and swift_application_credential_id in the loki service",

	"secrets.cert_manager.designate_username": gone,
	"secrets.cert_manager.designate_password": gone,

	"deployment.kubespray.modules.dns_mode":             gone,
	"deployment.kubespray.modules.container_runtime":    gone,
	"deployment.kubespray.modules.etcd_deployment_type": gone,

	PathKubernetes + "security.pod_security_standard":        "it is now pod_security_standards",
	PathKubernetes + "security.pod_security_policy_enabled":  "it is now pod_security_policy",
	PathKubernetes + "security.audit_logging_enabled":        "it is now audit_logging",
	PathKubernetes + "security.audit_log_enabled":            "it is now audit_logging",
	PathKubernetes + "security.encryption_at_rest_enabled":   "it is now encryption_at_rest",
	PathKubernetes + "network_plugin.calico.network_backend": gone,
	PathKubernetes + "network_plugin.calico.mtu":             gone,

	PathInfrastructure + "ssh.bastion_enabled":                          "it is now opencenter.infrastructure.bastion.enabled",
	PathInfrastructure + "cloud.baremetal":                              "list the hosts in compute.master_nodes and compute.worker_nodes, each with name and access_ip_v4",
	PathInfrastructure + "storage.additional_block_devices.device_name": "it is now name",
	PathInfrastructure + "storage.additional_block_devices.volume_size": "it is now size",
	PathInfrastructure + "storage.additional_block_devices.volume_type": "it is now type",
	PathNetworking + "security.allowed_cidr_blocks":                     "it is now allowed_cidrs",
	PathNetworking + "security.firewall_enabled":                        gone,
	PathOpenStack + "flavor_validation_enabled":                         "flavors are now checked by validate --validation online",
	PathServices + "metallb.address_pools":                              "it is now ip_address_pools",
	PathServices + "loki.swift_config":                                  "it is now swift_auth_url, swift_container_name and swift_region",
}

var listIndex = regexp.MustCompile(`\[\d+\]`)

func movedTo(path string) string { return moved[listIndex.ReplaceAllString(path, "")] }
