package clusters

import (
	"encoding/json"
	"fmt"

	corev1 "k8s.io/api/core/v1"

	clusterv1 "github.com/windlass-dev/windlass/api/cluster/v1"
	"github.com/windlass-dev/windlass/api/common"
	"github.com/windlass-dev/windlass/internal/rules/deploy"
	"github.com/windlass-dev/windlass/internal/rules/object"
	"github.com/windlass-dev/windlass/internal/store"
)

// The keys of a ledger's Secret.
const (
	recordKey      = "record"
	kubeconfigKey  = "kubeconfig"
	credentialsKey = "credentials"
)

// ledger is what is kept of a Cluster beside its OpenTofu state.
type ledger struct {
	record     deploy.Record
	kubeconfig []byte
	// credentials are the secrets that the Cluster refers to, by reference.
	credentials map[common.SecretValue]string
}

// ledgerSecret returns nil if no step has started.
func (h *Home) ledgerSecret(view *store.View, ref object.Ref) *corev1.Secret {
	return store.Get[corev1.Secret](view, h.Namespace, ledgerName(ref))
}

func ledgerName(ref object.Ref) string { return "cluster-" + ref.Digest() }

func (h *Home) readLedger(view *store.View, ref object.Ref) (l ledger, _ error) {
	secret := h.ledgerSecret(view, ref)
	if secret == nil {
		return l, nil
	}
	if json.Unmarshal(secret.Data[recordKey], &l.record) != nil || json.Unmarshal(secret.Data[credentialsKey], &l.credentials) != nil {
		return l, fmt.Errorf("the Secret %s/%s is damaged; restore it, or delete it to have every step run again", secret.Namespace, secret.Name)
	}
	l.kubeconfig = secret.Data[kubeconfigKey]
	return l, nil
}

func (h *Home) writeLedger(view *store.View, subject *clusterv1.Cluster, l ledger) error {
	l.record.Approval = l.record.Strategy(subject)
	record, err := json.Marshal(l.record)
	if err != nil {
		return err
	}
	credentials, err := json.Marshal(l.credentials)
	if err != nil {
		return err
	}
	ref := object.RefTo(deploy.Kind, subject)
	return view.Sync(ref, []object.Object{&corev1.Secret{
		ObjectMeta: ref.Derive(h.Namespace, ledgerName(ref)), Type: corev1.SecretTypeOpaque,
		Data: map[string][]byte{recordKey: record, credentialsKey: credentials, kubeconfigKey: l.kubeconfig},
	}})
}
