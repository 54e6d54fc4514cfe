package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net/http"
	"os"
	"strings"
	"time"

	"github.com/spf13/cobra"
	"golang.org/x/oauth2"
	"golang.org/x/oauth2/clientcredentials"
	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/windlass-dev/windlass/internal/apply"
	"github.com/windlass-dev/windlass/internal/cmdline"
	"github.com/windlass-dev/windlass/internal/roverapi"
	"github.com/windlass-dev/windlass/internal/rules/credentials"
)

// controlPlane is roverapi.Direct with a kubeconfig, and roverapi.Remote with a team token.
type controlPlane interface {
	Put(ctx context.Context, o *unstructured.Unstructured, dryRun bool) (apply.Outcome, error)
	Delete(ctx context.Context, o *unstructured.Unstructured) error
	Status(ctx context.Context, o *unstructured.Unstructured) (roverapi.Status, error)
	Get(ctx context.Context, kind, name string) (roverapi.Resource, error)
	List(ctx context.Context, kind string) ([]roverapi.Resource, error)
	Info(ctx context.Context, applications []string, shallow bool) (roverapi.Info, error)
	Rotate(ctx context.Context, name string, now bool) error
	Secret(ctx context.Context, name string) (roverapi.SecretStatus, error)
}

// session is one run of a command that roverctl has too.
type session struct {
	console
	to      *cluster
	command *cobra.Command
	// failFast stops at the first error.
	failFast bool
	output   format
	// outputFile is roverctl's meaning of -o.
	outputFile string

	plane controlPlane
	// kube is nil with a team token.
	kube      client.Client
	namespace string
	interval  time.Duration
}

// define completes a command with the flags that all these have.
func (s *session) define(command *cobra.Command, run func(ctx context.Context, args []string) error) *cobra.Command {
	s.command, s.output = command, "yaml"
	s.bind(command)
	command.Flags().BoolVar(&s.failFast, "fail-fast", false, "stop at the first error")
	command.Flags().Var(&s.output, "format", "json or yaml, for what is printed as data")
	if s.to.asRoverctl {
		command.Flags().StringVarP(&s.outputFile, "output", "o", cmp.Or(os.Getenv("ROVER_OUTPUT_FILE"), "stdout"), "file to add the output to")
	} else {
		s.output.bind(command)
	}
	command.RunE = func(command *cobra.Command, args []string) error {
		if wanted := os.Getenv("ROVER_OUTPUT_FORMAT"); wanted != "" && !s.formatGiven() && s.output.Set(wanted) != nil {
			return cmdline.UsageError("ROVER_OUTPUT_FORMAT must be json or yaml")
		}
		if err := s.open(command); err != nil {
			return err
		}
		if s.outputFile == "" || s.outputFile == "stdout" {
			return run(command.Context(), args)
		}
		file, err := os.OpenFile(s.outputFile, os.O_CREATE|os.O_WRONLY|os.O_APPEND, 0o600)
		if err != nil {
			return err
		}
		command.SetOut(file)
		return errors.Join(run(command.Context(), args), file.Close())
	}
	return command
}

func (s *session) formatGiven() bool {
	return s.command.Flags().Changed("format") || !s.to.asRoverctl && s.command.Flags().Changed("output")
}

// duration returns the value of a flag if it was given, or else that of a variable, or else the fallback.
func (s *session) duration(flag, variable string, fallback time.Duration) (time.Duration, error) {
	if s.command.Flags().Changed(flag) {
		return s.command.Flags().GetDuration(flag)
	}
	value, err := time.ParseDuration(cmp.Or(os.Getenv(variable), fallback.String()))
	if err != nil || value <= 0 {
		return 0, cmdline.UsageError(variable + " must be a duration such as 30s")
	}
	return value, nil
}

// connect uses ROVER_TOKEN, unless a flag says which cluster or user.
func (s *session) connect(ctx context.Context) (err error) {
	token, usual := os.Getenv("ROVER_TOKEN"), pollInterval
	s.to.wrap = func(next http.RoundTripper) http.RoundTripper { return traced{&s.console, next} }
	s.to.warn = func(text string) { s.say(slog.LevelWarn, "Kubernetes", text) }
	if token != "" && !s.to.named() {
		usual, err = time.Second, s.signIn(ctx, token)
	} else if s.kube, s.namespace, err = s.to.connect(); err == nil {
		s.plane = roverapi.Direct{Kube: s.kube, Namespace: s.namespace}
	} else if errors.Is(err, errNoCluster) {
		err = fmt.Errorf("ROVER_TOKEN holds no team token, and %w", err)
	}
	if err == nil {
		s.interval, err = s.duration("", "ROVER_POLL_INTERVAL", usual)
	}
	return err
}

func (s *session) signIn(ctx context.Context, text string) error {
	token, err := credentials.ParseTeamToken(text)
	if err != nil {
		return fmt.Errorf("ROVER_TOKEN: %w", err)
	}
	if wanted := s.to.overrides.Context.Namespace; wanted != "" && wanted != token.Namespace {
		return fmt.Errorf("ROVER_TOKEN is for %s, but -n says %s; to name an application, use --name", token.Namespace, wanted)
	}
	timeout, err := time.ParseDuration(s.to.overrides.Timeout)
	if err != nil {
		return cmdline.UsageError("--request-timeout must be a duration such as 30s")
	}
	// A redirect would take the token, or the client's secret, to wherever it leads.
	plain := http.Client{
		Timeout: timeout, Transport: s.to.wrap(http.DefaultTransport),
		CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
	}
	login := clientcredentials.Config{
		ClientID: token.ClientID, ClientSecret: token.ClientSecret, TokenURL: cmp.Or(os.Getenv("ROVER_TOKEN_URL"), token.TokenURL), AuthStyle: oauth2.AuthStyleInParams,
	}
	tokens := login.TokenSource(context.WithValue(ctx, oauth2.HTTPClient, &plain))
	if access := strings.TrimSpace(os.Getenv("ROVER_ACCESS_TOKEN")); access != "" {
		tokens = oauth2.StaticTokenSource(&oauth2.Token{AccessToken: access})
	}
	if _, err := tokens.Token(); err != nil {
		if refused, answered := errors.AsType[*oauth2.RetrieveError](err); answered && refused.ErrorCode != "" {
			return fmt.Errorf("ROVER_TOKEN is not accepted (%s); if it was rotated, copy the new one from the Secret %s", refused.ErrorCode, credentials.TeamSecret)
		}
		return fmt.Errorf("signing in with ROVER_TOKEN: %w", err)
	}
	signed := plain
	signed.Transport = &oauth2.Transport{Source: tokens, Base: plain.Transport}
	s.namespace = token.Namespace
	s.plane = roverapi.Remote{HTTP: &signed, ServerURL: cmp.Or(os.Getenv("ROVER_SERVER_URL"), token.ServerURL), Namespace: token.Namespace}
	return nil
}

// locate settles an object's namespace.
func (s *session) locate(o *unstructured.Unstructured) error {
	if remote, withToken := s.plane.(roverapi.Remote); withToken {
		return cmp.Or(remote.Serves(o), putIn(o, s.namespace, "ROVER_TOKEN"))
	}
	switch namespaced, err := s.kube.IsObjectNamespaced(o); {
	case meta.IsNoMatchError(err):
		return fmt.Errorf("this API server has no kind %s in %s", o.GetKind(), o.GetAPIVersion())
	case err != nil:
		return err
	case !namespaced:
		o.SetNamespace("")
		return nil
	}
	return putIn(o, cmp.Or(s.to.overrides.Context.Namespace, o.GetNamespace(), s.namespace), "-n")
}

// putIn gives an object the namespace, if there is one.
func putIn(o *unstructured.Unstructured, namespace, from string) error {
	if own := o.GetNamespace(); namespace != "" && own != "" && own != namespace {
		return fmt.Errorf("its namespace is %s, but %s says %s", own, from, namespace)
	}
	if namespace != "" {
		o.SetNamespace(namespace)
	}
	return nil
}

// show prints data in the chosen format.
func (s *session) show(data any) error { return s.output.print(s.command.OutOrStdout(), data) }
