package devstack

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"strings"
	"time"
)

// scene is one command of the demo.
type scene struct {
	// caption, if any, goes before the command.
	caption string
	command string
	// until, if set, repeats the command until its output holds this text: a gateway takes a moment to follow.
	until string
	// sets, if set, keeps the output in this variable instead of showing it.
	sets string
}

// act is one story of the demo.
type act struct {
	// reset undoes an earlier demo.
	reset  string
	scenes []scene
}

const (
	demoApproval = "shop--web--storefront--shop-orders-v1"
	demoCall     = `curl -s -w 'HTTP %{http_code}\n' -H "Authorization: Bearer $TOKEN" "$WINDLASS_GATEWAY_URL/shop/orders/v1/42"`
	// demoReset undoes an earlier demo. An Approval outlives its subscription, so it must go by hand.
	demoReset = `kubectl delete rover storefront -n dev--shop--web --ignore-not-found &&
		kubectl delete decisions -n dev--shop--orders --all &&
		kubectl delete approval ` + demoApproval + ` -n dev--shop--orders --ignore-not-found`
)

func demoCredential(key string) string {
	return `kubectl get secret storefront-credentials -n dev--shop--web --as cleo@example.com -o go-template='{{index .data "` + key + `" | base64decode}}'`
}

var apiAct = act{reset: demoReset, scenes: []scene{
	{caption: "An administrator creates two teams.", command: `kubectl apply -f "$WINDLASS_EXAMPLES/quickstart/teams.yaml"`},
	{command: `kubectl wait --for=condition=Ready -n dev team/shop--orders team/shop--web`},
	{caption: "Ann's team registers an API and exposes it.", command: `kubectl apply --as ann@example.com -f "$WINDLASS_EXAMPLES/quickstart/provider.yaml"`},
	{command: `kubectl wait --for=condition=Ready --timeout=60s -n dev--shop--orders rover/orders`},
	{caption: "Without a token, the gateway refuses.", command: `curl -s -w 'HTTP %{http_code}\n' "$WINDLASS_GATEWAY_URL/shop/orders/v1/42"`, until: "HTTP 401"},
	{caption: "Cleo's team subscribes. Its Rover says what it waits for.", command: `kubectl apply --as cleo@example.com -f "$WINDLASS_EXAMPLES/quickstart/consumer.yaml"`},
	{command: `kubectl get rovers -n dev--shop--web --as cleo@example.com`, until: "ApprovalPending"},
	{caption: "The credentials get a token from Keycloak, but the token opens nothing.", sets: "CLIENT_ID", command: demoCredential("client-id")},
	{sets: "CLIENT_SECRET", command: demoCredential("client-secret")},
	{sets: "TOKEN_URL", command: demoCredential("token-url")},
	{sets: "TOKEN", command: `curl -sS -u "$CLIENT_ID:$CLIENT_SECRET" -d grant_type=client_credentials "$TOKEN_URL" | cut -d'"' -f4`},
	{command: demoCall, until: "HTTP 403"},
	{caption: "Ann sees the request, and so does Temporal.", command: `windlass approvals --as ann@example.com`},
	{command: `temporal workflow list --query 'WindlassTeam="shop--orders" AND WindlassState="Pending" AND ExecutionStatus="Running"'`, until: demoApproval},
	{
		caption: "She approves with a signal. The upstream learns the caller and the scopes, but not the token.",
		command: `temporal workflow signal --workflow-id approval/dev--shop--orders/` + demoApproval + ` --name decide --input '{"action":"Allow","by":"ann@example.com"}'`,
	},
	{command: demoCall, until: "HTTP 200"},
	{caption: "Bob suspends the access. The same token stops working.", command: `windlass suspend ` + demoApproval + ` -n dev--shop--orders --as bob@example.com -m "too many calls"`},
	{command: demoCall, until: "HTTP 403"},
	{caption: "Ann lifts the suspension.", command: `windlass resume ` + demoApproval + ` -n dev--shop--orders --as ann@example.com`},
	{command: demoCall, until: "HTTP 200"},
}}

const demoEpilogue = `
The stack is still up. Try next:

  eval "$(%[1]s env)"
  kubectl get windlass -n dev--shop--orders       # all that the provider has, Decisions included
  kubectl explain rover.spec.exposures.api
  kubectl edit rover storefront -n dev--shop--web # ask for the scope write too, then: windlass approvals
  kubectl edit release podinfo -n fleet           # change the message, then: windlass rollout status podinfo -n fleet -w
  windlass target bootstrap canary -n fleet       # the Flux objects for a real cluster
  windlass dev stop kong                          # edit a Rover and read its status, then: windlass dev start kong
  windlass dev down                               # with --wipe, forget everything
`

// playDemo runs each command in a shell, and shows what it really printed.
func playDemo(ctx context.Context, s *Stack, out io.Writer) error {
	env := append(os.Environ(), s.Env()...)
	shell := func(ctx context.Context, script string) (string, error) {
		command := exec.CommandContext(ctx, "sh", "-c", script)
		command.Env = env
		output, err := command.CombinedOutput()
		return strings.TrimSpace(string(output)), err
	}
	if _, err := shell(ctx, "command -v curl && command -v windlass"); err != nil {
		return errors.New("the demo needs curl and windlass on PATH")
	}
	resetting, cancel := context.WithTimeout(ctx, 2*time.Minute)
	defer cancel()
	var scenes []scene
	for _, act := range []act{apiAct, deliveryAct} {
		if output, err := shell(resetting, act.reset); err != nil {
			return fmt.Errorf("undoing an earlier demo: %w: %s", err, output)
		}
		scenes = append(scenes, act.scenes...)
	}
	for _, scene := range scenes {
		if scene.caption != "" {
			fmt.Fprintf(out, "\n# %s\n", scene.caption)
		}
		output, err := scene.play(ctx, out, shell)
		if err != nil {
			return err
		}
		if scene.sets != "" {
			env = append(env, scene.sets+"="+output)
		}
	}
	fmt.Fprintf(out, demoEpilogue, s.Self)
	if s.Options.TemporalAddress == "" {
		fmt.Fprintf(out, "\nThe Temporal UI is at %s\n", s.URL("temporal-ui"))
	}
	s.printPortal(out)
	return nil
}

func (sc scene) play(ctx context.Context, out io.Writer, shell func(context.Context, string) (string, error)) (string, error) {
	if sc.sets != "" {
		fmt.Fprintf(out, "$ %s=$(%s)\n", sc.sets, sc.command)
	} else {
		fmt.Fprintf(out, "$ %s\n", sc.command)
	}
	output, err := shell(ctx, sc.command)
	if sc.until != "" && !strings.Contains(output, sc.until) {
		err = retry(ctx, time.Minute, func(context.Context) error {
			if output, _ = shell(ctx, sc.command); !strings.Contains(output, sc.until) {
				return fmt.Errorf("%q did not appear", sc.until)
			}
			return nil
		})
	}
	if sc.sets == "" || err != nil {
		fmt.Fprintln(out, output)
	}
	if err != nil {
		return "", fmt.Errorf("the demo stopped: %w", err)
	}
	return output, nil
}
