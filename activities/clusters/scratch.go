package clusters

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"log/slog"
	"os"
	"path/filepath"
	"strings"

	"k8s.io/client-go/tools/clientcmd"
	clientcmdapi "k8s.io/client-go/tools/clientcmd/api"

	clusterv1 "github.com/windlass-dev/windlass/api/cluster/v1"
	"github.com/windlass-dev/windlass/internal/rules/deploy"
	"github.com/windlass-dev/windlass/internal/rules/object"
	"github.com/windlass-dev/windlass/internal/site"
	"github.com/windlass-dev/windlass/internal/store"
)

// inherited are the only variables of the worker's that a program gets.
var inherited = []string{
	"PATH", "HTTPS_PROXY", "https_proxy", "HTTP_PROXY", "http_proxy", "NO_PROXY", "no_proxy",
	"SSL_CERT_FILE", "SSL_CERT_DIR", "TF_CLI_CONFIG_FILE", "TF_PLUGIN_CACHE_DIR", "PIP_INDEX_URL",
}

// backend takes the place of the rendered one.
const backend = `terraform {
  backend "kubernetes" {
    namespace     = %q
    secret_suffix = %q
    config_path   = %q
  }
}
`

// Enter gives a step a folder that holds only what the Cluster renders to. OpenTofu never runs in the
// tenant's repository, where anybody who can push could add to it.
func (h *Home) Enter(ctx context.Context, ref object.Ref) (*site.Site, func(), error) {
	// The path is the same on every worker, as it ends up in OpenTofu's state. It is short, as sockets are made below it.
	dir := filepath.Join(h.WorkDir, ref.Digest()[:20])
	hold, err := site.Hold(ctx, dir+".lock")
	if err != nil {
		return nil, nil, err
	}
	leave := func() { _, _ = wipe(dir), hold.Close() }
	s := &site.Site{
		Root: filepath.Join(dir, "root"), Checkout: filepath.Join(dir, "checkout"), Hold: hold, Tenant: h.Tenants,
		// Only the Cluster's one workflow uses the state, one step at a time.
		BreakLock: true,
		Log: func(step deploy.Step, line string) {
			slog.Info(line, "cluster", ref.Namespace+"/"+ref.Name, "step", step)
		},
	}
	err = h.with(ctx, ref, func(view *store.View, subject *clusterv1.Cluster) error {
		if subject == nil {
			return errGone
		}
		d, err := h.draft(view, subject)
		if err != nil {
			return err
		}
		s.Blueprint, s.Keeper = d.Blueprint, keeper{h, subject, d.credentials}
		if h.state(view, ref) != nil {
			return nil
		}
		// OpenTofu cannot break the lock on a state that it was killed while creating.
		return remove(view, h.stateLock(view, ref))
	})
	if err == nil {
		err = h.furnish(s, ref, dir)
	}
	if err != nil {
		leave()
		return nil, nil, err
	}
	return s, leave, nil
}

// wipe removes a step's folder, but puts a state that is nowhere else aside for the next step.
func wipe(dir string) error {
	if err := move(filepath.Join(dir, "root", deploy.UnsavedState), dir+".tfstate"); err != nil {
		return err
	}
	return os.RemoveAll(dir)
}

func move(from, to string) error {
	if err := os.Rename(from, to); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return nil
}

func (h *Home) furnish(s *site.Site, ref object.Ref, dir string) error {
	management, err := h.managementKubeconfig()
	if err != nil {
		return err
	}
	files := map[string][]byte{
		"management.yaml": management, "ssh-key": []byte(strings.ReplaceAll(s.SSHKey, "\r", "") + "\n"),
		"root/windlass_override.tf": fmt.Appendf(nil, backend, h.Namespace, ref.Digest(), filepath.Join(dir, "management.yaml")),
	}
	for path, data := range s.Infrastructure() {
		files["root/"+path] = data
	}
	if err := errors.Join(wipe(dir), os.MkdirAll(s.Root, 0o700), move(dir+".tfstate", filepath.Join(s.Root, deploy.UnsavedState))); err != nil {
		return err
	}
	root, err := os.OpenRoot(dir)
	if err != nil {
		return err
	}
	defer root.Close()
	for path, data := range files {
		if err := errors.Join(root.MkdirAll(filepath.Dir(path), 0o700), root.WriteFile(path, data, 0o600)); err != nil {
			return err
		}
	}
	s.Env = []string{"HOME=" + dir, "TMPDIR=" + dir, "LANG=C.UTF-8", "TF_VAR_ssh_key_path=" + filepath.Join(dir, "ssh-key")}
	for _, name := range inherited {
		if value, set := os.LookupEnv(name); set {
			s.Env = append(s.Env, name+"="+value)
		}
	}
	return nil
}

func (h *Home) managementKubeconfig() ([]byte, error) {
	const name = "management"
	from := h.Management
	user := &clientcmdapi.AuthInfo{
		ClientCertificate: from.CertFile, ClientCertificateData: from.CertData, ClientKey: from.KeyFile, ClientKeyData: from.KeyData,
		TokenFile: from.BearerTokenFile, Exec: from.ExecProvider,
	}
	// A service account's token changes while a step runs, so its file is better than a copy.
	if user.TokenFile == "" {
		user.Token = from.BearerToken
	}
	return clientcmd.Write(clientcmdapi.Config{
		Clusters: map[string]*clientcmdapi.Cluster{name: {
			Server: from.Host, TLSServerName: from.ServerName, CertificateAuthority: from.CAFile, CertificateAuthorityData: from.CAData,
		}},
		AuthInfos: map[string]*clientcmdapi.AuthInfo{name: user},
		Contexts:  map[string]*clientcmdapi.Context{name: {Cluster: name, AuthInfo: name}}, CurrentContext: name,
	})
}
