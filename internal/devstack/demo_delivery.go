package devstack

const (
	demoGate     = "rollout--podinfo--production"
	demoVersions = `kubectl get targets -n fleet -o custom-columns='TARGET:.metadata.name,PODINFO:.status.releases[*].version'`
)

var deliveryAct = act{
	// The chart is packed once: a new archive has a new digest, which the next scan would roll out.
	reset: `cd "$WINDLASS_EXAMPLES/delivery" && { test -f podinfo-1.0.0.tgz || helm package podinfo; } &&
		windlass delete -f rollout.yaml --ignore-not-found &&
		kubectl delete rollout/podinfo approval/` + demoGate + ` -n fleet --ignore-not-found &&
		kubectl delete decisions -n fleet --all &&
		while kubectl get targets -n fleet -o 'jsonpath={.items[*].status.releases[*].uniqueName}' | grep -qw podinfo; do sleep 0.1; done`,
	scenes: []scene{
		{caption: "Now for delivery. Helm pushes a chart to the stack's registry.", command: `helm push "$WINDLASS_EXAMPLES/delivery/podinfo-1.0.0.tgz" "oci://$WINDLASS_REGISTRY/charts" --plain-http`},
		{caption: "An administrator adds that registry and three clusters. Windlass discovers the chart.", command: `windlass apply -f "$WINDLASS_EXAMPLES/delivery/fleet.yaml"`},
		{command: `kubectl get componentversions -n fleet`, until: "podinfo-1-0-0"},
		{caption: "A Profile rolls it out in two stages. The canary gets it, and production waits.", command: `windlass apply -f "$WINDLASS_EXAMPLES/delivery/rollout.yaml"`},
		{command: `windlass rollout status podinfo -n fleet`, until: "AwaitingApproval"},
		{command: demoVersions},
		{caption: "One approval lets it go on.", command: `windlass approve ` + demoGate + ` -n fleet -m "the canary is fine"`},
		{command: `windlass rollout status podinfo -n fleet --watch --timeout 60s`},
		{command: demoVersions},
		{caption: "This is the chart that Flux on prod-us would pull.", sets: "VERSION", command: `kubectl get target prod-us -n fleet -o 'jsonpath={.status.bootstrapTag}'`},
		{command: `helm show chart "oci://$WINDLASS_REGISTRY/fleet/bootstrap-prod-us" --version "$VERSION" --plain-http`},
	},
}
