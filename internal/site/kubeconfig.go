package site

import (
	"errors"
	"fmt"

	"k8s.io/client-go/tools/clientcmd"
	clientcmdapi "k8s.io/client-go/tools/clientcmd/api"
)

// WithContext cuts a kubeconfig down to one context, by default its current one. It reads no file that the kubeconfig names.
func WithContext(kubeconfig []byte, context string) ([]byte, error) {
	file, err := clientcmd.Load(kubeconfig)
	if err != nil {
		// The parser's error may quote a credential.
		return nil, errors.New("the existing cluster's kubeconfig is not valid")
	}
	if context != "" {
		file.CurrentContext = context
	}
	if err := clientcmdapi.MinifyConfig(file); err != nil {
		return nil, fmt.Errorf("the existing cluster's kubeconfig: %w", err)
	}
	return clientcmd.Write(*file)
}
