apiVersion: v2
name: windlass
description: A Kubernetes control plane for APIs, delivery and clusters, run by Temporal workflows
type: application
version: 0.1.0
appVersion: 0.1.0
# ValidatingAdmissionPolicy is stable from 1.30.
kubeVersion: ">=1.30.0-0"
