// Package chaos changes resources at random while it kills the parts of a local stack and spoils their
// requests, and checks what Windlass promises. docs/chaos.md has the method.
package chaos

import (
	"context"
	"crypto/rand"
	"crypto/tls"
	"errors"
	"fmt"
	"net"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"sync/atomic"
	"time"

	"filippo.io/age"
	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"
	"golang.org/x/sync/errgroup"
	"k8s.io/client-go/rest"
	"k8s.io/client-go/tools/clientcmd"
	"sigs.k8s.io/controller-runtime/pkg/client"

	codev1 "github.com/windlass-dev/windlass/api/code/v1"
	"github.com/windlass-dev/windlass/internal/jet"
	"github.com/windlass-dev/windlass/internal/scheme"
	"github.com/windlass-dev/windlass/tests/internal/fixture"
)

// deciders are the members of the team that provides everything.
var deciders = []string{"ann@example.com", "bob@example.com"}

// Rig is a stack with proxies between Windlass and the systems that it writes to. It takes one run at a time.
type Rig struct {
	stack   *fixture.Stack
	scratch string
	proxies map[string]*proxy

	// The rig's own ways in pass no proxy.
	kube     client.Client
	kubeAs   map[string]client.Client
	broker   jetstream.JetStream
	keycloak atomic.Pointer[token]

	git             fixture.GitServer
	postgres, redis codev1.Port
	// secrets are the values that the resources refer to, by key.
	secrets map[string]string

	undo []func() error
}

// Attach makes a Rig of a stack. chart is the folder of the stand-in for GitLab's. Close the Rig even if Attach fails.
func Attach(ctx context.Context, stack *fixture.Stack, chart string) (*Rig, error) {
	r := &Rig{stack: stack, proxies: map[string]*proxy{}, kubeAs: map[string]client.Client{}}
	var err error
	// Temporal's folder is moved here, so this must be on the same file system.
	if r.scratch, err = os.MkdirTemp(stack.Dir, "chaos-"); err != nil {
		return r, err
	}
	r.undo = append(r.undo, func() error { return os.RemoveAll(r.scratch) })
	for _, stage := range []func(context.Context) error{r.connect, r.startStandIns, r.startProxies, r.startAPIProxy} {
		if err := stage(ctx); err != nil {
			return r, err
		}
	}
	push := `helm package "$0" -d "$1" && helm push "$1"/*.tgz "$2" --plain-http`
	if output, err := stack.Command(ctx, "sh", "-c", push, chart, r.scratch, "oci://"+stack.RegistryAddress()+"/charts").CombinedOutput(); err != nil {
		return r, fmt.Errorf("pushing the chart: %w: %s", err, output)
	}
	return r, r.reroute(ctx, r.proxies[apiServer].URL)
}

// Close ends the proxies and the stand-ins. A stack that is to be used again needs Detach first.
func (r *Rig) Close() (err error) {
	for _, undo := range slices.Backward(r.undo) {
		err = errors.Join(err, undo())
	}
	return err
}

// Detach has the stack's programs call the API server directly again.
func (r *Rig) Detach(ctx context.Context) error {
	config, err := r.stack.Config()
	if err != nil {
		return err
	}
	return r.reroute(ctx, config.Host)
}

func (r *Rig) onClose(stop func()) { r.undo = append(r.undo, func() error { stop(); return nil }) }

func (r *Rig) connect(context.Context) error {
	for _, user := range append([]string{""}, deciders...) {
		config, err := r.stack.Config()
		if err != nil {
			return err
		}
		config.Impersonate.UserName, config.Timeout = user, 15*time.Second
		if r.kubeAs[user], err = client.New(config, client.Options{Scheme: scheme.Scheme}); err != nil {
			return err
		}
	}
	r.kube = r.kubeAs[""]
	var err error
	if r.broker, err = jet.Connect(r.stack.NATSURL(), "", nil, nats.MaxReconnects(-1)); err == nil {
		r.onClose(r.broker.Conn().Close)
	}
	return err
}

// startStandIns provides what CodeInstances and Clusters need.
func (r *Rig) startStandIns(ctx context.Context) error {
	identity, err := age.GenerateX25519Identity()
	if err != nil {
		return err
	}
	r.secrets = map[string]string{"age": identity.String()}
	for _, key := range []string{"upstream", "postgres", "redis", "s3-id", "s3-key", "git-token", "grafana", "cluster-token"} {
		r.secrets[key] = rand.Text()
	}
	r.git, err = fixture.StartGitServer(r.scratch, r.secrets["git-token"])
	if r.onClose(r.git.Close); err != nil {
		return err
	}
	if r.postgres, err = r.answering(ctx, "N"); err != nil {
		return err
	}
	if r.redis, err = r.answering(ctx, "-NOAUTH\r\n"); err != nil {
		return err
	}
	sources, flux := r.stack.ClusterSourcesFile(), filepath.Join(r.scratch, "flux.yaml")
	earlier, err := os.ReadFile(sources)
	if err != nil {
		return err
	}
	r.undo = append(r.undo, func() error { return os.WriteFile(sources, earlier, 0o600) })
	return errors.Join(
		os.WriteFile(flux, []byte("apiVersion: v1\nkind: Namespace\nmetadata: {name: flux-system}\n"), 0o600),
		os.WriteFile(sources, fmt.Appendf(nil, "flux: %q\n", flux), 0o600))
}

// answering returns a port on which every greeting gets the same reply.
func (r *Rig) answering(ctx context.Context, reply string) (codev1.Port, error) {
	socket, err := new(net.ListenConfig).Listen(ctx, "tcp", "127.0.0.1:0")
	if err != nil {
		return 0, err
	}
	r.undo = append(r.undo, socket.Close)
	go func() {
		for connection, err := socket.Accept(); err == nil; connection, err = socket.Accept() {
			_, _ = connection.Read(make([]byte, 64))
			_, _ = connection.Write([]byte(reply))
			_ = connection.Close()
		}
	}()
	return codev1.Port(socket.Addr().(*net.TCPAddr).Port), nil
}

func (r *Rig) startProxies(context.Context) error {
	for name, address := range map[string]string{kong: r.stack.KongAdminURL(), keycloak: r.stack.KeycloakURL(), registry: r.stack.URL(registry)} {
		p, err := newProxy(address, &http.Transport{MaxIdleConnsPerHost: 32})
		if err != nil {
			return err
		}
		p.Start()
		r.proxies[name] = p
		r.onClose(p.stop)
	}
	return nil
}

// startAPIProxy adds no credentials, so that each program keeps the rights of its own token.
func (r *Rig) startAPIProxy(context.Context) error {
	direct, err := r.stack.Config()
	if err != nil {
		return err
	}
	upstream, err := rest.TransportFor(rest.AnonymousClientConfig(direct))
	if err != nil {
		return err
	}
	pki := filepath.Join(r.stack.Dir, "pki")
	certificate, err := tls.LoadX509KeyPair(filepath.Join(pki, "tls.crt"), filepath.Join(pki, "tls.key"))
	if err != nil {
		return err
	}
	p, err := newProxy(direct.Host, upstream)
	if err != nil {
		return err
	}
	p.TLS, p.EnableHTTP2 = &tls.Config{Certificates: []tls.Certificate{certificate}}, true
	p.StartTLS()
	r.proxies[apiServer] = p
	r.onClose(p.stop)
	return nil
}

// reroute restarts Windlass's programs with another address for the API server.
func (r *Rig) reroute(ctx context.Context, address string) error {
	programs := r.stack.ProgramKubeconfigs()
	for _, file := range programs {
		config, err := clientcmd.LoadFromFile(file)
		if err != nil {
			return err
		}
		for _, cluster := range config.Clusters {
			cluster.Server = address
		}
		if err := clientcmd.WriteToFile(*config, file); err != nil {
			return err
		}
	}
	var group errgroup.Group
	for part := range programs {
		// A worker that is killed would leave its tasks to time out.
		group.Go(func() error { return errors.Join(r.stack.Stop(ctx, part, false), r.stack.Start(ctx, part)) })
	}
	return group.Wait()
}
