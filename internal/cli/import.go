package cli

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"log/slog"
	"net/http"
	"os"
	"slices"
	"strings"
	"text/tabwriter"
	"time"

	"github.com/spf13/cobra"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/windlass-dev/windlass/internal/cmdline"
	"github.com/windlass-dev/windlass/internal/importer"
	"github.com/windlass-dev/windlass/internal/rules/names"
	"github.com/windlass-dev/windlass/internal/textfile"
)

// kongHeaderVariable holds a header for Kong's Admin API, which a flag would show to every user of the machine.
const kongHeaderVariable = "WINDLASS_KONG_ADMIN_HEADER"

// flagsOf has the flags that suit only one source.
var flagsOf = map[string][]string{
	"controlplane": append([]string{"source-kubeconfig", "source-context", "environment", "staging", "traffic"}, writingFlags...),
	"kong":         {"admin-url", "zone", "email", "tag", "drafts"},
}

// writingFlags shape what is imported from a Control Plane, so --traffic has no use for them.
var writingFlags = []string{"take-over", "unstaged", "kong", "allow-upstream", "broker", "broker-credentials", "event-service", "grace"}

// importing is one run of import.
type importing struct {
	applier
	from           string
	write, partial bool

	source          cluster
	options         importer.Options
	credentialsFile string

	adminURL, drafts string
	kong             importer.KongOptions
}

func importCommand(to *cluster) *cobra.Command {
	i := &importing{applier: applier{batch: batch{files: newFiles(to)}}}
	command := i.define(&cobra.Command{
		Use: "import --from controlplane|kong", Short: "Move in from Telekom's Control Plane or a hand-managed Kong", Args: cobra.NoArgs,
		Long: "Move in from Telekom's Control Plane or a hand-managed Kong.\n\nIt prints what it would do and what it cannot carry over, and writes only with --write. " +
			"It replaces nothing that exists, so it can be run again.",
	}, func(ctx context.Context, _ []string) error { return i.run(ctx) })
	i.bindFiles(command)
	i.bindWaiting(command, "what was written is ready, or waits for somebody")
	flags := command.Flags()
	flags.StringVar(&i.from, "from", "", "controlplane or kong")
	flags.BoolVar(&i.write, "write", false, "carry the plan out")
	flags.BoolVar(&i.partial, "partial", false, "go on although something cannot be carried over")

	flags.StringVar(&i.source.kubeconfig, "source-kubeconfig", "", "kubeconfig of the Control Plane's cluster, in the place of -f")
	flags.StringVar(&i.source.overrides.CurrentContext, "source-context", "", "context of the Control Plane's cluster, in the place of -f")
	flags.StringVar(&i.options.Environment, "environment", "", "the environment to move, if the source has several")
	flags.BoolVar(&i.options.TakeOver, "take-over", false, "use the realm and the clients that Keycloak has")
	flags.StringToStringVar(&i.options.Staging, "staging", nil, "ZONE=URL: where Windlass's routes listen until they get the traffic")
	flags.BoolVar(&i.options.Unstaged, "unstaged", false, "without --staging, put the routes at a Zone's own addresses at once; for a Zone that nobody calls")
	flags.StringVar((*string)(&i.options.Traffic), "traffic", "", "import nothing, and move Windlass's routes: new to the Zones' own addresses, old back to --staging")
	flags.StringToStringVar(&i.options.Kongs, "kong", nil, "ZONE=URL: the Admin API of another Kong than the Control Plane's")
	flags.StringSliceVar(&i.options.AllowedUpstreams, "allow-upstream", nil, "host or CIDR range for the Zones' allowedUpstreams")
	flags.StringToStringVar(&i.options.Brokers, "broker", nil, "ZONE=URL: the NATS server that takes the place of the Zone's Horizon")
	flags.StringVar(&i.credentialsFile, "broker-credentials", "", "a NATS .creds file for the brokers")
	flags.StringVar(&i.options.EventService, "event-service", "http://windlass-events.windlass-system.svc", "where Kong reaches windlass-events")
	flags.DurationVar(&i.options.Grace, "grace", 30*24*time.Hour, "how long a grant lasts that has expired and still works")

	flags.StringVar(&i.adminURL, "admin-url", "", "Kong's Admin API, in the place of -f; "+kongHeaderVariable+" may hold 'Name: value'")
	flags.StringVar(&i.kong.Zone, "zone", "", "the Zone of the drafted Rovers; -n names their team's namespace")
	flags.StringVar(&i.kong.Email, "email", "", "draft the Team too, with this address as its member")
	flags.StringVar(&i.kong.Tag, "tag", "", "only the services and consumers with this tag")
	flags.StringVar(&i.drafts, "drafts", "", "a new file to put the drafts in, for editing")
	cobra.CheckErr(command.MarkFlagRequired("from"))
	for flag, values := range map[string][]string{"from": {"controlplane", "kong"}, "traffic": {"old", "new"}} {
		cobra.CheckErr(command.RegisterFlagCompletionFunc(flag, cobra.FixedCompletions(values, cobra.ShellCompDirectiveNoFileComp)))
	}
	return command
}

func (i *importing) checkFlags() error {
	if flagsOf[i.from] == nil {
		return cmdline.UsageError("--from must be controlplane or kong")
	}
	for from, own := range flagsOf {
		if at := slices.IndexFunc(own, i.command.Flags().Changed); at >= 0 && from != i.from {
			return cmdline.UsageError("--" + own[at] + " goes with --from " + from)
		}
	}
	if at := slices.IndexFunc(writingFlags, i.command.Flags().Changed); at >= 0 && i.options.Traffic != "" {
		return cmdline.UsageError("--traffic only moves the routes; import with --" + writingFlags[at] + " first, in a run of its own")
	}
	dumped, live := len(i.input.Paths) > 0, i.source.named() || i.adminURL != ""
	i.kong.Namespace = i.to.overrides.Context.Namespace
	switch {
	case dumped == live && i.from == "kong":
		return cmdline.UsageError("give either -f or --admin-url")
	case dumped == live:
		return cmdline.UsageError("give either -f, or --source-context or --source-kubeconfig")
	case i.from == "kong" && (names.Team(i.kong.Namespace) == "" || !names.IsSlug(i.kong.Zone)):
		return cmdline.UsageError("say where the Rovers go, with -n <environment>--<group>--<team> and --zone")
	case i.from != "kong" && i.kong.Namespace != "":
		return cmdline.UsageError("an environment moves as a whole; name it with --environment instead of -n")
	case !slices.Contains([]importer.Traffic{"", importer.Old, importer.New}, i.options.Traffic):
		return cmdline.UsageError("--traffic must be old or new")
	case i.options.Grace < 0:
		return cmdline.UsageError("--grace cannot be negative")
	}
	return nil
}

func (i *importing) run(ctx context.Context) (err error) {
	if err := i.checkFlags(); err != nil {
		return err
	}
	if i.timeout, err = i.duration("timeout", "ROVER_TIMEOUT_STATUS", defaultTimeout); err != nil {
		return err
	}
	var target client.Reader
	switch err := i.connect(ctx); {
	case errors.Is(err, errNoCluster) && !i.write:
		i.say(slog.LevelInfo, "Kubernetes", "no cluster is configured, so everything counts as new")
	case err != nil:
		return err
	case i.kube == nil:
		return errors.New("importing takes a kubeconfig; unset ROVER_TOKEN, or give --context")
	default:
		target = i.kube
	}
	plan, err := i.plan(ctx, target)
	if err == nil {
		err = i.print(plan)
	}
	if err == nil && i.drafts != "" {
		err = i.saveDrafts(plan)
	}
	switch {
	case err != nil:
		return err
	case len(plan.Losses) > 0 && !i.partial:
		return errors.New("nothing was written to the cluster, as something cannot be carried over; mend that, or give --partial")
	case !i.write:
		i.command.PrintErrln("Nothing was written to the cluster. To carry this out, add --write.")
		return nil
	}
	if err := plan.Write(ctx, i.kube, i.timeout, func(step importer.Step) error { return i.tell(step.Object(), string(step.Action)+"d") }); err != nil || !i.wait {
		return err
	}
	return i.await(ctx, plan)
}

func (i *importing) plan(ctx context.Context, target client.Reader) (*importer.Plan, error) {
	i.input.Stdin, i.options.Now = i.command.InOrStdin(), time.Now()
	if i.from == "kong" {
		kong, err := i.readKong(ctx)
		if err != nil {
			return nil, err
		}
		return importer.FromKong(ctx, kong, target, i.kong)
	}
	if i.credentialsFile != "" {
		login, err := os.ReadFile(i.credentialsFile)
		if err == nil {
			login, err = textfile.Plain(login)
		}
		if err == nil && len(bytes.TrimSpace(login)) == 0 {
			err = errors.New("the file is empty")
		}
		if err != nil {
			return nil, fmt.Errorf("--broker-credentials: %w", err)
		}
		i.options.BrokerCredentials = string(login)
	}
	source, err := i.readControlPlane(ctx)
	if err != nil {
		return nil, err
	}
	return importer.FromControlPlane(ctx, source, target, i.options)
}

func (i *importing) readControlPlane(ctx context.Context) (*importer.Source, error) {
	if !i.source.named() {
		return importer.ReadDump(i.input)
	}
	if i.source.kubeconfig == "" {
		i.source.kubeconfig = i.to.kubeconfig
	}
	i.source.overrides.Timeout, i.source.wrap, i.source.warn = i.to.overrides.Timeout, i.to.wrap, i.to.warn
	old, _, err := i.source.connect()
	if err != nil {
		return nil, fmt.Errorf("the Control Plane's cluster: %w", err)
	}
	return importer.ReadCluster(ctx, old)
}

func (i *importing) readKong(ctx context.Context) (*importer.Kong, error) {
	if i.adminURL == "" {
		return importer.ReadKongDump(i.input)
	}
	timeout, err := time.ParseDuration(i.to.overrides.Timeout)
	if err != nil {
		return nil, cmdline.UsageError("--request-timeout must be a duration such as 30s")
	}
	admin := importer.KongAdmin{URL: i.adminURL, Header: http.Header{}, HTTP: http.Client{Timeout: timeout, Transport: i.to.wrap(http.DefaultTransport)}}
	if header := os.Getenv(kongHeaderVariable); header != "" {
		name, value, found := strings.Cut(header, ":")
		if !found {
			return nil, cmdline.UsageError(kongHeaderVariable + " must have the form 'Name: value'")
		}
		admin.Header.Set(strings.TrimSpace(name), strings.TrimSpace(value))
	}
	return admin.Read(ctx)
}

func (i *importing) print(plan *importer.Plan) error {
	if i.formatGiven() {
		return i.show(plan)
	}
	out := i.command.OutOrStdout()
	table := tabwriter.NewWriter(out, 0, 0, 3, ' ', 0)
	fmt.Fprintln(table, "ACTION\tKIND\tNAMESPACE\tNAME\tDETAIL")
	for _, step := range plan.Steps {
		fmt.Fprintf(table, "%s\t%s\t%s\t%s\t%s\n", step.Action, step.Kind, step.Namespace, step.Name, step.Detail)
	}
	err := table.Flush()
	printNotes(out, "Dropped, or different afterwards:", plan.Changes)
	printNotes(out, "Cannot be carried over:", plan.Losses)
	return err
}

func printNotes(to io.Writer, heading string, notes []importer.Note) {
	if len(notes) > 0 {
		fmt.Fprintf(to, "\n%s\n", heading)
	}
	for _, note := range notes {
		fmt.Fprintf(to, "  %s: %s\n", note.About, note.Text)
	}
}

// saveDrafts leaves out what the cluster has, which applying the file would overwrite.
// It never replaces a file, which may have been edited.
func (i *importing) saveDrafts(plan *importer.Plan) error {
	unmatched, readErr := os.ReadFile(i.drafts)
	var drafts []byte
	complete := true
	for _, step := range plan.Steps {
		var draft bytes.Buffer
		if err := new(format("yaml")).writeAll(&draft, []unstructured.Unstructured{*step.Object()}); err != nil {
			return err
		}
		// The file of an earlier run may also hold what has been stored since.
		var found bool
		unmatched, found = bytes.CutPrefix(unmatched, draft.Bytes())
		if step.Action != importer.Keep {
			drafts, complete = append(drafts, draft.Bytes()...), complete && found
		}
	}
	switch {
	case errors.Is(readErr, fs.ErrNotExist):
		return os.WriteFile(i.drafts, drafts, 0o600)
	case readErr == nil && (!complete || len(unmatched) > 0):
		return fmt.Errorf("%s exists and differs; name another file, or remove it", i.drafts)
	default:
		return readErr
	}
}
