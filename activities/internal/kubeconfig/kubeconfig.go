// Package kubeconfig reads the kubeconfigs that tenants give.
package kubeconfig

import (
	"errors"
	"fmt"
	"net/url"

	"k8s.io/apimachinery/pkg/util/validation"
	"k8s.io/client-go/rest"
	"k8s.io/client-go/tools/clientcmd"
	clientcmdapi "k8s.io/client-go/tools/clientcmd/api"
)

// Restricted returns the server and the namespace of a kubeconfig's current context. It copies single fields, so that
// nothing else in a kubeconfig can take effect. Its errors quote nothing, as any part may be a secret.
func Restricted(kubeconfig []byte) (config *rest.Config, namespace string, err error) {
	file, err := clientcmd.Load(kubeconfig)
	if err != nil {
		return nil, "", errors.New("it does not hold a valid kubeconfig")
	}
	current := file.Contexts[file.CurrentContext]
	if current == nil || file.Clusters[current.Cluster] == nil || file.AuthInfos[current.AuthInfo] == nil {
		return nil, "", errors.New("the kubeconfig's current-context must name a context with a cluster and a user")
	}
	server, user := file.Clusters[current.Cluster], file.AuthInfos[current.AuthInfo]
	if field := refusedField(server, user); field != "" {
		return nil, "", fmt.Errorf("the kubeconfig must not use %s; give the server, and its authority and a token or certificate inline", field)
	}
	address, err := url.Parse(server.Server)
	if err != nil || address.Scheme != "https" || address.Host == "" || address.User != nil {
		return nil, "", errors.New("the kubeconfig's server must have the form https://host[:port][/path]")
	}
	if current.Namespace != "" && len(validation.IsDNS1123Label(current.Namespace)) > 0 {
		return nil, "", errors.New("the kubeconfig's namespace is not a valid name")
	}
	return &rest.Config{
		Host: server.Server, UserAgent: "windlass", BearerToken: user.Token, Username: user.Username, Password: user.Password,
		Impersonate: rest.ImpersonationConfig{UserName: user.Impersonate, UID: user.ImpersonateUID, Groups: user.ImpersonateGroups, Extra: user.ImpersonateUserExtra},
		TLSClientConfig: rest.TLSClientConfig{
			Insecure: server.InsecureSkipTLSVerify, ServerName: server.TLSServerName,
			CAData: server.CertificateAuthorityData, CertData: user.ClientCertificateData, KeyData: user.ClientKeyData,
		},
	}, current.Namespace, nil
}

// refusedField names a field that would run a program, read a file or get round the worker's dialer.
func refusedField(server *clientcmdapi.Cluster, user *clientcmdapi.AuthInfo) string {
	switch {
	case user.Exec != nil:
		return "exec"
	case user.AuthProvider != nil:
		return "auth-provider"
	case user.TokenFile != "":
		return "tokenFile"
	case user.ClientCertificate != "":
		return "client-certificate"
	case user.ClientKey != "":
		return "client-key"
	case server.CertificateAuthority != "":
		return "certificate-authority"
	case server.ProxyURL != "":
		return "proxy-url"
	}
	return ""
}
