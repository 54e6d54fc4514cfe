package chart

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
)

func TestTheSharedWorkerAloneGetsTheAuditLog(t *testing.T) {
	pod := func(values, name string) corev1.PodSpec {
		rendered, err := renderText(t, values)
		require.NoError(t, err)
		return find[appsv1.Deployment](t, rendered, "Deployment", name).Spec.Template.Spec
	}
	const bucket = "s3://audit/prod?region=eu-central-1&endpoint=https://s3.example.com"
	inBucket := pod(`audit: {bucket: "`+bucket+`", secret: keys}`, "windlass-worker").Containers[0]
	assert.Subset(t, inBucket.Args, []string{"--audit-log=" + bucket, "--audit-key-file=/etc/windlass/audit/key"})
	assert.Contains(t, inBucket.VolumeMounts, corev1.VolumeMount{Name: "audit", MountPath: "/etc/windlass/audit", ReadOnly: true})
	require.Len(t, inBucket.Env, 3)
	assert.Equal(t, []string{"AWS_SECRET_ACCESS_KEY", "keys"}, []string{inBucket.Env[2].Name, inBucket.Env[2].ValueFrom.SecretKeyRef.Name})

	const onDisk = `{audit: {claim: logs}, domains: {code: true}}`
	worker := pod(onDisk, "windlass-worker")
	assert.Contains(t, worker.Containers[0].Args, "--audit-log=/var/lib/windlass/audit")
	assert.Contains(t, worker.Containers[0].VolumeMounts, corev1.VolumeMount{Name: "audit-log", MountPath: "/var/lib/windlass/audit"})
	assert.NotNil(t, worker.SecurityContext.FSGroup)
	other := pod(onDisk, "windlass-worker-code")
	assert.NotContains(t, other.String(), "audit")

	_, err := renderText(t, `audit: {bucket: "s3://audit", claim: logs}`)
	assert.ErrorContains(t, err, "not both")
}
