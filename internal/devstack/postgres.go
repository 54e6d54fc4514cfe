package devstack

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"time"

	"github.com/windlass-dev/windlass/internal/devstack/tools"
)

const postgresUser = "temporal"

var (
	temporalServices  = []string{"frontend", "history", "matching", "worker"}
	temporalDatabases = []string{"temporal", "visibility"}
)

func (s *Stack) postgres() part {
	data, password := s.path("data", "postgres"), s.path("pki", "postgres.password")
	return part{
		name: "postgres", ports: []string{"postgres"}, shown: s.address("postgres"),
		command: s.postgresCommand("postgres", "-D", data, "-h", loopback, "-p", s.port("postgres"), "-k", ""),
		beforeLaunch: func(ctx context.Context) error {
			if fileExists(filepath.Join(data, "PG_VERSION")) {
				return nil
			}
			if err := os.WriteFile(password, []byte(s.KeycloakPassword), 0o600); err != nil {
				return err
			}
			return runToEnd(ctx, nil, s.postgresCommand("initdb", "-D", data, "--username", postgresUser, "--pwfile", password, "--auth", "scram-sha-256", "--locale", "C", "--encoding", "UTF8")...)
		},
	}
}

func (s *Stack) postgresCommand(program string, args ...string) (command []string) {
	if os.Geteuid() == 0 {
		// PostgreSQL does not run as root. In a user namespace it has another id, and still owns the stack's files.
		command = []string{"unshare", "--map-user=1000", "--map-group=1000"}
	}
	return append(append(command, filepath.Join(filepath.Dir(s.Programs[tools.Postgres.Name]), program)), args...)
}

func (s *Stack) temporalOnPostgres() part {
	ports := []string{"temporal", "temporal-http"}
	for _, service := range temporalServices {
		ports = append(ports, grpcPort(service), membershipPort(service))
	}
	config := filepath.Join(s.TemporalDir(), "server.yaml")
	return part{
		name: "temporal", after: []string{"postgres"}, ports: ports, env: []string{lessCollecting},
		probe: s.URL("temporal-http") + "/api/v1/namespaces", shown: s.address("temporal"),
		command: []string{s.Programs[tools.TemporalServer.Name], "--config-file", config, "--allow-no-auth", "start"},
		beforeLaunch: func(ctx context.Context) error {
			if fileExists(config) {
				return nil
			}
			if err := s.createTemporalDatabases(ctx); err != nil {
				return err
			}
			return os.WriteFile(config, []byte(s.temporalConfig()), 0o600)
		},
		onceUp: s.createTemporalNamespace,
	}
}

func grpcPort(service string) string {
	if service == "frontend" {
		return "temporal"
	}
	return "temporal-" + service
}

func membershipPort(service string) string { return "temporal-" + service + "-membership" }

func (s *Stack) createTemporalDatabases(ctx context.Context) error {
	for _, database := range temporalDatabases {
		tool := func(ctx context.Context, args ...string) error {
			return runToEnd(ctx, []string{"SQL_PASSWORD=" + s.KeycloakPassword}, append([]string{
				s.Programs[tools.TemporalSQL.Name], "--plugin", "postgres12", "--endpoint", loopback, "--port", s.port("postgres"), "--user", postgresUser, "--database", database,
			}, args...)...)
		}
		err := retry(ctx, time.Minute, func(ctx context.Context) error { return tool(ctx, "create") })
		if err == nil {
			err = tool(ctx, "setup-schema", "--version", "0.0")
		}
		if err == nil {
			err = tool(ctx, "update-schema", "--schema-name", "postgresql/v12/"+database)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (s *Stack) temporalConfig() string {
	var config strings.Builder
	fmt.Fprintf(&config, `log: {stdout: true, level: error}
global: {membership: {broadcastAddress: %q}}
clusterMetadata:
  failoverVersionIncrement: 10
  masterClusterName: local
  currentClusterName: local
  clusterInformation: {local: {enabled: true, initialFailoverVersion: 1, rpcAddress: %q}}
persistence:
  defaultStore: temporal
  visibilityStore: visibility
  numHistoryShards: 4
  datastores:
`, loopback, s.address("temporal"))
	for _, database := range temporalDatabases {
		fmt.Fprintf(&config, "    %s: {sql: {pluginName: postgres12, databaseName: %[1]s, connectAddr: %q, connectProtocol: tcp, user: %s, password: %q, maxConns: 8, maxIdleConns: 8}}\n",
			database, s.address("postgres"), postgresUser, s.KeycloakPassword)
	}
	config.WriteString("services:\n")
	for _, service := range temporalServices {
		http := ""
		if service == "frontend" {
			http = ", httpPort: " + s.port("temporal-http")
		}
		fmt.Fprintf(&config, "  %s: {rpc: {bindOnLocalHost: true, grpcPort: %s, membershipPort: %s%s}}\n", service, s.port(grpcPort(service)), s.port(membershipPort(service)), http)
	}
	return config.String()
}

func (s *Stack) createTemporalNamespace(ctx context.Context) error {
	namespace := func(ctx context.Context, verb string) error {
		return runToEnd(ctx, nil, s.Programs[tools.Temporal.Name], "operator", "namespace", verb, "--address", s.address("temporal"), "--namespace", temporalNamespace)
	}
	return retry(ctx, time.Minute, func(ctx context.Context) error {
		if namespace(ctx, "describe") == nil {
			return nil
		}
		return namespace(ctx, "create")
	})
}

func runToEnd(ctx context.Context, env []string, command ...string) error {
	process := exec.CommandContext(ctx, command[0], command[1:]...)
	process.Env = append(os.Environ(), env...)
	if output, err := process.CombinedOutput(); err != nil {
		return fmt.Errorf("%s: %w: %s", filepath.Base(command[0]), err, output)
	}
	return nil
}
