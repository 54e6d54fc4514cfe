package cli

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"regexp"
	"strings"
	"text/tabwriter"
	"time"

	"github.com/spf13/cobra"
	"github.com/tidwall/gjson"
	"golang.org/x/oauth2"
	"golang.org/x/oauth2/clientcredentials"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"sigs.k8s.io/controller-runtime/pkg/client"

	roverv1 "github.com/windlass-dev/windlass/api/rover/v1"
	"github.com/windlass-dev/windlass/internal/cmdline"
	"github.com/windlass-dev/windlass/internal/eventapi"
	"github.com/windlass-dev/windlass/internal/roverapi"
	"github.com/windlass-dev/windlass/internal/rules/api"
	"github.com/windlass-dev/windlass/internal/rules/event/layout"
	"github.com/windlass-dev/windlass/internal/rules/names"
)

func eventsCommand(to *cluster) *cobra.Command {
	commands := []*cobra.Command{publishCommand(to), tailCommand(to), deadLettersCommand(to), replayCommand(to), signingSecretCommand(to)}
	for _, command := range commands {
		command.ValidArgsFunction = completeNames(to, roverv1.GroupVersion.WithKind(roverapi.Rover))
	}
	return cmdline.Group("events", "Publish and receive events as one of your applications", commands...)
}

// eventClient is an application that has signed in.
type eventClient struct {
	eventapi.Client
	environment, clientID string
}

// actAs signs in with the Secret that holds an application's credentials.
func actAs(ctx context.Context, to *cluster, application string) (eventClient, error) {
	kube, namespace, err := to.connect()
	if err != nil {
		return eventClient{}, err
	}
	var secret corev1.Secret
	name := names.Credentials(bareName(application))
	if err := kube.Get(ctx, client.ObjectKey{Namespace: namespace, Name: name}, &secret); apierrors.IsNotFound(err) {
		return eventClient{}, fmt.Errorf("%s has no Secret %s; check the Rover's name, its status, and -n", namespace, name)
	} else if err != nil {
		return eventClient{}, err
	}
	// A stream has no end, so only the wait for an answer to begin is bounded.
	transport := http.DefaultTransport.(*http.Transport).Clone()
	transport.ResponseHeaderTimeout, _ = time.ParseDuration(to.overrides.Timeout)
	// A redirect would take the token, or the client's secret, to wherever it leads.
	plain := http.Client{Transport: transport, CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }}
	login := clientcredentials.Config{
		ClientID: string(secret.Data[api.ClientIDKey]), ClientSecret: string(secret.Data[api.ClientSecretKey]),
		TokenURL: string(secret.Data[api.TokenURLKey]), AuthStyle: oauth2.AuthStyleInParams,
	}
	tokens := login.TokenSource(context.WithValue(ctx, oauth2.HTTPClient, &plain))
	if _, err := tokens.Token(); err != nil {
		return eventClient{}, fmt.Errorf("signing in with the Secret %s: %w", name, err)
	}
	signed := plain
	signed.Transport = &oauth2.Transport{Source: tokens, Base: transport}
	return eventClient{eventapi.Client{HTTP: &signed, URL: string(secret.Data[api.GatewayURLKey])}, names.Environment(namespace), login.ClientID}, nil
}

// onSubscription defines a command whose first arguments are an application and a type that it subscribes to.
func onSubscription(to *cluster, use, short string, run func(command *cobra.Command, c eventClient, eventType string) error) *cobra.Command {
	return &cobra.Command{Use: use, Short: short, Args: cobra.ExactArgs(2), RunE: func(command *cobra.Command, args []string) error {
		c, err := actAs(command.Context(), to, args[0])
		if err != nil {
			return err
		}
		return run(command, c, args[1])
	}}
}

func tailCommand(to *cluster) *cobra.Command {
	var after string
	var count uint
	enough := errors.New("enough")
	command := onSubscription(to, "tail APPLICATION TYPE", "Print the events of a ServerSentEvent subscription, one a line", func(command *cobra.Command, c eventClient, eventType string) error {
		ctx, id, printed := command.Context(), layout.SubscriptionID(c.environment, eventType, c.clientID), uint(0)
		for opened := false; ; {
			err := c.Stream(ctx, eventType, id, &after, func(event string) error {
				_, err := fmt.Fprintln(command.OutOrStdout(), escapeControls(event))
				if printed++; err == nil && printed == count {
					return enough
				}
				return err
			})
			switch {
			case errors.Is(err, enough) || ctx.Err() != nil:
				command.PrintErrf("To go on from here, add: --after %s\n", escapeControls(after))
				return nil //nolint:nilerr // The user asked for no more.
			case errors.Is(err, eventapi.ErrStreamEnded):
				opened = true
			case !opened || !passing(err):
				return err
			default:
				command.PrintErrln("warning:", err)
			}
			time.Sleep(time.Second)
		}
	})
	command.Flags().StringVar(&after, "after", "", "id of the event after which to start; 0 for the oldest (default: where the last stream ended)")
	command.Flags().UintVar(&count, "count", 0, "end after this many events")
	return command
}

// passing reports whether an error may be over by the next try.
func passing(err error) bool {
	if problem, answered := errors.AsType[*eventapi.Problem](err); answered {
		return problem.Status >= http.StatusInternalServerError || problem.Status == http.StatusTooManyRequests
	}
	_, unreachable := errors.AsType[*url.Error](err)
	_, refused := errors.AsType[*oauth2.RetrieveError](err)
	return unreachable && !refused
}

var controls = regexp.MustCompile(`[\x00-\x09\x0b-\x1f\x7f-\x9f]`)

// escapeControls keeps a publisher's text from steering the terminal. JSON keeps its meaning.
func escapeControls(text string) string {
	return controls.ReplaceAllStringFunc(text, func(control string) string { return fmt.Sprintf(`\u%04x`, []rune(control)[0]) })
}

func deadLettersCommand(to *cluster) *cobra.Command {
	var output format
	command := onSubscription(to, "dead-letters APPLICATION TYPE", "List the events that a callback did not take", func(command *cobra.Command, c eventClient, eventType string) error {
		letters, err := c.DeadLetters(command.Context(), eventType)
		var text strings.Builder
		switch {
		case err != nil:
			return err
		case output != "":
			err = output.print(&text, eventapi.DeadLetters{Items: letters})
		case len(letters) == 0:
			command.PrintErrln("There are no dead letters.")
		default:
			table := tabwriter.NewWriter(&text, 0, 0, 3, ' ', 0)
			fmt.Fprintln(table, "ID\tEVENT\tFAILED\tATTEMPTS\tREASON")
			for _, letter := range letters {
				fmt.Fprintf(table, "%d\t%s\t%s\t%d\t%s\n", letter.ID, gjson.GetBytes(letter.Event, "id").Str, letter.FailedAt.Format(time.RFC3339), letter.Attempts, letter.Reason)
			}
			err = table.Flush()
		}
		if err == nil {
			_, err = fmt.Fprint(command.OutOrStdout(), escapeControls(text.String()))
		}
		return err
	})
	output.bind(command)
	return command
}

func replayCommand(to *cluster) *cobra.Command {
	var all bool
	command := onSubscription(to, "replay APPLICATION TYPE (ID... | --all)", "Have dead letters delivered again", func(command *cobra.Command, c eventClient, eventType string) error {
		replayed, err := c.Replay(command.Context(), eventType, command.Flags().Args()[2:]...)
		if err == nil || replayed > 0 {
			fmt.Fprintln(command.OutOrStdout(), "Dead letters queued for delivery:", replayed)
		}
		return err
	})
	command.Flags().BoolVar(&all, "all", false, "replay every dead letter")
	command.Args = func(_ *cobra.Command, args []string) error {
		if len(args) < 2 || all == (len(args) > 2) {
			return errors.New("give an application, a type, and then either ids or --all")
		}
		return nil
	}
	return command
}

func signingSecretCommand(to *cluster) *cobra.Command {
	return onSubscription(to, "secret APPLICATION TYPE", "Print the secret that a subscription's callbacks are signed with", func(command *cobra.Command, c eventClient, eventType string) error {
		secret, err := c.Secret(command.Context(), eventType)
		if err == nil {
			_, err = fmt.Fprintln(command.OutOrStdout(), secret)
		}
		return err
	})
}
