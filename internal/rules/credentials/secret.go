package credentials

import (
	"strconv"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// The keys under which a Keyring is stored. All but the first are there only while they have a value.
const (
	CurrentKey           = "client-secret"
	PreviousKey          = "previous-client-secret"
	NextKey              = "next-client-secret"
	ExpiresAtKey         = "expires-at"
	PreviousExpiresAtKey = "previous-expires-at"
)

const (
	sourceAnnotation   = "windlass.dev/source"
	revisionAnnotation = "windlass.dev/revision"
	expiredAnnotation  = "windlass.dev/expired"
)

// Read returns the Keyring in a Secret, which may be nil. A team can edit the Secret, so whatever is
// unfit counts as absent.
func Read(secret *corev1.Secret) Keyring {
	if secret == nil {
		return Keyring{}
	}
	moment := func(key string) time.Time {
		parsed, _ := time.Parse(time.RFC3339, string(secret.Data[key]))
		return parsed.UTC()
	}
	text := func(key string) string {
		if value := string(secret.Data[key]); holdable(value) {
			return value
		}
		return ""
	}
	revision, _ := strconv.ParseInt(secret.Annotations[revisionAnnotation], 10, 64)
	return Keyring{
		Current: text(CurrentKey), Previous: text(PreviousKey), Next: text(NextKey),
		ExpiresAt: moment(ExpiresAtKey), PreviousExpiresAt: moment(PreviousExpiresAtKey), Expired: secret.Annotations[expiredAnnotation] == "true",
		Source: Source(secret.Annotations[sourceAnnotation]), Revision: revision,
	}
}

// Secret returns the Secret that holds the Keyring, and other keys beside it.
func (k Keyring) Secret(metadata metav1.ObjectMeta, others map[string]string) *corev1.Secret {
	secret := &corev1.Secret{ObjectMeta: metadata, Type: corev1.SecretTypeOpaque, Data: map[string][]byte{}}
	metav1.SetMetaDataAnnotation(&secret.ObjectMeta, sourceAnnotation, string(k.Source))
	secret.Annotations[revisionAnnotation] = strconv.FormatInt(k.Revision, 10)
	secret.Annotations[expiredAnnotation] = strconv.FormatBool(k.Expired)
	own := map[string]string{
		CurrentKey: k.Current, PreviousKey: k.Previous, NextKey: k.Next,
		ExpiresAtKey: FormatTime(k.ExpiresAt), PreviousExpiresAtKey: FormatTime(k.PreviousExpiresAt),
	}
	for _, keys := range []map[string]string{others, own} {
		for key, value := range keys {
			if value != "" {
				secret.Data[key] = []byte(value)
			}
		}
	}
	return secret
}

// FormatTime returns a moment as users are shown it, and nothing for zero.
func FormatTime(moment time.Time) string {
	if moment.IsZero() {
		return ""
	}
	return moment.UTC().Format(time.RFC3339)
}
