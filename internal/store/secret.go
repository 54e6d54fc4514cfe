package store

import (
	"strings"

	corev1 "k8s.io/api/core/v1"

	"github.com/windlass-dev/windlass/api/common"
	"github.com/windlass-dev/windlass/internal/rules/object"
)

// Reveal returns the secret that a spec field in namespace stands for.
func (v *View) Reveal(namespace string, value common.SecretValue) (string, error) {
	name, key, isReference := object.SecretReference(value)
	if !isReference {
		return string(value), nil
	}
	if secret := Get[corev1.Secret](v, namespace, name); secret != nil {
		// A value that came from a file or from echo ends in a line break that nobody meant.
		if text := strings.TrimRight(string(secret.Data[key]), "\r\n"); text != "" {
			return text, nil
		}
	}
	return "", object.Blocked("waiting for the key %s of Secret %s in namespace %s; create it", key, name, namespace).Halt()
}
