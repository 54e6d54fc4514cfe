package git

import (
	"cmp"
	"context"
	"fmt"
	"net"
	"net/http"
	"os"
	"path/filepath"
	"strings"

	"github.com/windlass-dev/windlass/internal/site"
)

// environment returns git's settings as variables, which unlike arguments other users cannot read.
func environment(ctx context.Context, s *site.Site) ([]string, error) {
	gitops := s.Config.GitOps
	settings := [][2]string{{"init.defaultBranch", gitops.Repository.Branch}, {"http.lowSpeedLimit", "1000"}, {"http.lowSpeedTime", "60"}}
	env := []string{"GIT_LITERAL_PATHSPECS=1"}
	if s.Tenant != nil {
		pinned, err := pin(ctx, s.Tenant, gitops.Repository.URL)
		if err != nil {
			return nil, fmt.Errorf("reaching the repository: %w", err)
		}
		// A link in the tenant's repository becomes a plain file, so that nothing is read or written through it.
		settings = append(settings, [2]string{"core.symlinks", "false"}, [2]string{"http.curloptResolve", pinned})
		env = append(env, "GIT_ALLOW_PROTOCOL=https")
	}
	if s.Git.CABundle != "" {
		path := filepath.Join(filepath.Dir(s.Checkout), "repository-ca.crt")
		if err := os.WriteFile(path, []byte(s.Git.CABundle), 0o600); err != nil {
			return nil, err
		}
		env = append(env, "GIT_SSL_CAINFO="+path)
	}
	return append(env, gitops.Auth.Environment(settings...)...), nil
}

// pin lets the worker's dialer judge the repository's address, and returns the setting that holds git to that
// address. Behind a proxy it is the proxy that connects, and there is nothing to hold.
func pin(ctx context.Context, transport *http.Transport, repository string) (string, error) {
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, repository, nil)
	if err != nil {
		return "", err
	}
	if proxy, err := http.ProxyFromEnvironment(request); proxy != nil || err != nil {
		return "", err
	}
	host, port := request.URL.Hostname(), cmp.Or(request.URL.Port(), "443")
	connection, err := transport.DialContext(ctx, "tcp", net.JoinHostPort(host, port))
	if err != nil {
		return "", err
	}
	defer connection.Close()
	if net.ParseIP(host) != nil {
		return "", nil
	}
	return host + ":" + port + ":" + strings.TrimSuffix(connection.RemoteAddr().String(), ":"+port), nil
}
