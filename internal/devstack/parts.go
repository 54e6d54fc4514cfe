package devstack

import (
	"context"
	"fmt"
	"maps"
	"os"
	"slices"
	"strings"

	"github.com/windlass-dev/windlass/internal/chart"
	"github.com/windlass-dev/windlass/internal/devstack/tools"
)

// part is one process of the stack.
type part struct {
	name string
	// after names the parts that must answer before this one starts.
	after   []string
	ports   []string
	command []string
	env     []string
	// probe answers 200 once the part is ready. Without one, running is enough.
	probe string
	// shown is the address that people use.
	shown string
	// beforeLaunch and onceUp, if set, bring its data into shape. They run at every start.
	beforeLaunch, onceUp func(context.Context) error
}

const (
	temporalNamespace = "default"
	// lessCollecting trades memory for CPU in the parts that use most of it.
	lessCollecting = "GOGC=300"
)

// parts returns the stack's own parts, in the order of starting.
func (s *Stack) parts() []part {
	all := []part{s.keycloak(), s.temporal(), s.etcd(), s.apiServer(), s.controllerManager(), s.kong(), s.nats(), s.echo(), s.registry(), s.mailbox(), s.operator(), s.server(), s.events()}
	all = append(all, s.workers()...)
	if s.Options.IsolatedStorage {
		all = slices.Insert(all, slices.IndexFunc(all, func(p part) bool { return p.name == "operator" }), s.isolatedStorage())
	}
	if s.Options.Postgres {
		i := slices.IndexFunc(all, func(p part) bool { return p.name == "temporal" })
		all = slices.Replace(all, i, i+1, s.postgres(), s.temporalOnPostgres())
	}
	supplied := map[string]string{"keycloak": s.Options.KeycloakURL, "temporal": s.Options.TemporalAddress, "kong": s.Options.KongAdminURL}
	return slices.DeleteFunc(all, func(p part) bool { return supplied[p.name] != "" })
}

// PartNames returns the names of the stack's own parts.
func (s *Stack) PartNames() []string {
	var names []string
	for _, p := range s.parts() {
		names = append(names, p.name)
	}
	return names
}

func (s *Stack) part(name string) (part, error) {
	if i := slices.Index(s.PartNames(), name); i >= 0 {
		return s.parts()[i], nil
	}
	return part{}, fmt.Errorf("this stack has no part %q; it has %s", name, strings.Join(s.PartNames(), ", "))
}

func (s *Stack) etcd() part {
	return part{
		name: "etcd", env: []string{lessCollecting}, ports: []string{"etcd", "etcd-peer"}, probe: s.URL("etcd") + "/health", shown: s.URL("etcd"),
		command: []string{s.Self, "run", "etcd", s.path("data", "etcd"), s.URL("etcd"), s.URL("etcd-peer")},
	}
}

func (s *Stack) apiServer() part {
	return part{
		env:  []string{lessCollecting},
		name: "apiserver", after: []string{"etcd"}, ports: []string{"apiserver"}, probe: s.apiServerURL() + "/readyz", shown: s.apiServerURL(),
		command: append([]string{
			s.Programs[tools.APIServer.Name],
			"--bind-address=" + loopback, "--advertise-address=" + loopback, "--secure-port=" + s.port("apiserver"),
			"--endpoint-reconciler-type=none", "--service-cluster-ip-range=10.0.0.0/24",
			"--etcd-servers=" + s.URL("etcd"), "--authorization-mode=RBAC", "--client-ca-file=" + s.path("pki", "ca.crt"),
			"--token-auth-file=" + s.tokenFile(), "--tls-cert-file=" + s.path("pki", "tls.crt"), "--tls-private-key-file=" + s.path("pki", "tls.key"),
			"--service-account-issuer=https://kubernetes.default.svc",
			"--service-account-key-file=" + s.path("pki", "tls.key"), "--service-account-signing-key-file=" + s.path("pki", "tls.key"),
			"--shutdown-watch-termination-grace-period=1s",
		}, s.aggregationFlags()...),
	}
}

func (s *Stack) apiServerURL() string { return "https://" + s.address("apiserver") }

func (s *Stack) controllerManager() part {
	return part{
		name: "controller-manager", after: []string{served},
		command: []string{
			s.Programs[tools.ControllerManager.Name], "--kubeconfig=" + s.Kubeconfig(), "--leader-elect=false", "--secure-port=0",
			"--controllers=garbage-collector-controller,namespace-controller,serviceaccount-controller", "--kube-api-qps=200", "--kube-api-burst=400",
		},
	}
}

func (s *Stack) temporal() part {
	return part{
		env:  []string{lessCollecting},
		name: "temporal", ports: []string{"temporal", "temporal-ui", "temporal-http", "temporal-metrics"},
		probe: s.URL("temporal-http") + "/api/v1/namespaces/" + temporalNamespace, shown: s.URL("temporal-ui"),
		command: []string{
			s.Programs[tools.Temporal.Name], "server", "start-dev", "--ip", loopback, "--port", s.port("temporal"), "--ui-port", s.port("temporal-ui"),
			"--http-port", s.port("temporal-http"), "--metrics-port", s.port("temporal-metrics"), "--log-level", "error",
			"--db-filename", s.TemporalDir() + "/temporal.db", "--sqlite-pragma", "journal_mode=WAL", "--sqlite-pragma", "synchronous=NORMAL",
			// One process gains nothing from partitions, and the dev server would read the search attributes anew for each run.
			"--dynamic-config-value", "matching.numTaskqueueReadPartitions=1", "--dynamic-config-value", "matching.numTaskqueueWritePartitions=1",
			"--dynamic-config-value", "system.forceSearchAttributesCacheRefreshOnRead=false",
		},
	}
}

func (s *Stack) keycloak() part {
	// The JVM's optimizing compiler would take the cores from the other parts. At most it gets the arithmetic of a new realm's RSA keys.
	const directivesFile, directives = "keycloak-compiler.json", `[{match: "java/math/*.*", c2: {Exclude: false}}, {match: "*.*", c2: {Exclude: true}}]`
	compiler := "-XX:TieredStopAtLevel=1"
	if s.Options.ManyRealms {
		// The path is relative because Keycloak's script has a shell read these options.
		compiler = "-XX:+UnlockDiagnosticVMOptions -XX:CompilerDirectivesFile=run/" + directivesFile
	}
	return part{
		name: "keycloak", ports: []string{"keycloak"}, probe: s.URL("keycloak") + "/realms/master", shown: s.URL("keycloak"),
		command: []string{
			s.Programs[tools.KeycloakScript], "start", "--optimized", "--cache=local", "--hostname-strict=false",
			"--http-enabled=true", "--http-host=" + loopback, "--http-port=" + s.port("keycloak"),
			"--db-url=jdbc:h2:file:" + s.path("data", "keycloak", "keycloak") + ";NON_KEYWORDS=VALUE;WRITE_DELAY=0",
		},
		env: []string{
			"JAVA=" + s.Programs[tools.Java.Name], "KC_BOOTSTRAP_ADMIN_USERNAME=" + s.KeycloakUser, "KC_BOOTSTRAP_ADMIN_PASSWORD=" + s.KeycloakPassword,
			"JAVA_OPTS=-Xms256m -Xmx1g -XX:+UseSerialGC -Dfile.encoding=UTF-8 " + compiler,
		},
		beforeLaunch: func(context.Context) error {
			return os.WriteFile(s.path("run", directivesFile), []byte(directives), 0o600)
		},
	}
}

func (s *Stack) kong() part {
	return part{
		name: "kong", ports: []string{"kong-admin", "kong-proxy"}, probe: s.URL("kong-admin") + "/services?size=1", shown: s.URL("kong-proxy") + " (a stand-in)",
		command: []string{s.Self, "run", "kong", s.path("data", "kong", "journal.json"), s.address("kong-admin"), s.address("kong-proxy")},
	}
}

func (s *Stack) echo() part {
	return part{name: "echo", ports: []string{"echo"}, probe: s.URL("echo"), shown: s.URL("echo"), command: []string{s.Self, "run", "echo", s.address("echo")}}
}

func (s *Stack) registry() part {
	return part{
		name: "registry", ports: []string{"registry"}, probe: s.URL("registry") + "/v2/", shown: "oci://" + s.RegistryAddress(),
		command: []string{s.Self, "run", "registry", s.path("data", "registry"), s.RegistryAddress()},
	}
}

func (s *Stack) operator() part {
	p := s.windlass("operator", "--webhook-address="+s.address("webhook"), "--webhook-cert-dir="+s.path("pki"))
	p.ports = append(p.ports, "webhook")
	if interval := s.Options.DriftInterval; interval > 0 {
		p.command = append(p.command, "--drift-interval="+interval.String())
	}
	return s.measured(p)
}

// workers returns the shared worker, and one for each domain that the chart gives its own.
func (s *Stack) workers() (parts []part) {
	domains, charts := chart.Workers(), "oci://"+s.RegistryAddress()+"/charts/"
	flags := append(s.clusterFlags(), "--allowed-networks=127.0.0.0/8",
		"--gitlab-chart="+charts+"gitlab", "--opensearch-chart="+charts+"opensearch", "--code-domain=localhost",
		"--audit-log="+s.AuditLog(), "--audit-key-file="+s.AuditKeyFile())
	worker := func(name, account string) part {
		return s.measured(s.replica(name, account, slices.Concat(flags, []string{"--domains=" + strings.Join(domains[account], ",")})...))
	}
	for _, name := range slices.Sorted(maps.Keys(domains)) {
		parts = append(parts, worker(name, name))
	}
	for i := range s.Options.ExtraWorkers {
		parts = append(parts, worker(fmt.Sprint("worker-", i+2), "worker"))
	}
	return parts
}

func (s *Stack) server() part {
	p := s.windlass("server", append(s.portalFlags(), "--address="+s.address("server"))...)
	p.ports, p.shown = append(p.ports, "server"), s.URL("server")
	return p
}

func (s *Stack) events() part {
	p := s.windlass("events", "--address="+s.address("events"))
	p.command = slices.DeleteFunc(p.command, func(flag string) bool { return strings.HasPrefix(flag, "--temporal-") })
	p.ports, p.shown, p.env = append(p.ports, "events"), s.URL("events"), []string{lessCollecting}
	return p
}

// MetricsURL is where one of Windlass's own programs serves its metrics.
func (s *Stack) MetricsURL(part string) string {
	return "https://" + s.address(part+"-metrics") + "/metrics"
}

// windlass returns one of Windlass's own programs, under the rights that it ships with.
func (s *Stack) windlass(name string, flags ...string) part { return s.replica(name, name, flags...) }

func (s *Stack) replica(name, account string, flags ...string) part {
	probe := "/readyz"
	program, _, _ := strings.Cut(name, "-")
	if program == "worker" {
		probe = "/healthz" // A worker is ready only while Temporal runs, and it must be able to start without.
	}
	return part{
		name: name, after: []string{served}, ports: []string{name + "-metrics", name + "-probe"},
		probe: s.URL(name+"-probe") + probe, shown: s.MetricsURL(name),
		command: append([]string{
			s.Self, "run", program, "--kubeconfig=" + s.kubeconfig(account),
			"--temporal-address=" + s.TemporalAddress(), "--temporal-namespace=" + temporalNamespace,
			"--metrics-address=" + s.address(name+"-metrics"), "--metrics-cert-dir=" + s.path("pki"), "--probe-address=" + s.address(name+"-probe"),
		}, flags...),
	}
}
