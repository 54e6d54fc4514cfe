apiVersion: v2
name: opensearch
description: A stand-in with the one workload of OpenSearch's chart.
version: 3.6.0
