apiVersion: v2
name: podinfo
version: 1.0.0
description: The demo's chart. It leaves a ConfigMap that says where it runs.
