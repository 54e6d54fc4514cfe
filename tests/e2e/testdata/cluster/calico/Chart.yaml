apiVersion: v2
name: tigera-operator
description: Stands in for the network plugin, and shows the values that it gets.
version: v3.31.6
