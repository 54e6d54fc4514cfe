package commands

import (
	"context"
	"errors"
	"fmt"
	"os"
	"time"

	"github.com/spf13/cobra"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	corev1 "k8s.io/client-go/applyconfigurations/core/v1"
	typedcorev1 "k8s.io/client-go/kubernetes/typed/core/v1"
	"k8s.io/client-go/tools/clientcmd"

	"github.com/windlass-dev/windlass/internal/cluster/keystore"
	"github.com/windlass-dev/windlass/internal/cluster/sopsfile"
	"github.com/windlass-dev/windlass/internal/cluster/workspace"
	"github.com/windlass-dev/windlass/internal/cmdline"
	"github.com/windlass-dev/windlass/internal/rules/cluster/tree"
)

// rekeying is what the commands share that change who can decrypt.
type rekeying struct {
	selection
	kubeconfig string
	skipFlux   bool
}

func (r *rekeying) withFlux(command *cobra.Command) *cobra.Command {
	command.Flags().StringVar(&r.kubeconfig, "kubeconfig", "", "reach the cluster with this file (default the one that deploying left)")
	command.Flags().BoolVar(&r.skipFlux, "skip-flux", false, "do not give Flux the new key; you must before you push")
	command.MarkFlagsMutuallyExclusive("kubeconfig", "skip-flux")
	return r.one(command)
}

// run records the change before it starts, so that one that is killed leaves a trace too.
func (r *rekeying) run(command *cobra.Command, args []string, event, next string, change func(keystore.Rekeyer) error, details ...string) error {
	return r.opened(args, func(c loaded) error {
		return c.locked(func() error {
			if err := c.record(event+".started", command, nil, details...); err != nil {
				return err
			}
			err := change(keystore.Rekeyer{
				Store:    c.keys(),
				GiveFlux: func(keys sopsfile.Keys) error { return r.giveFlux(command, c, keys) },
				Done:     func(step string) { say(command, "%s", step) },
			})
			if err == nil && next != "" {
				say(command, "Next: %s", next)
			}
			return c.record(event, command, err, details...)
		})
	})
}

// clusterAccess never falls back on $KUBECONFIG, whose current context may be any cluster. It is nil if there is none.
func (r *rekeying) clusterAccess(c loaded) (clientcmd.ClientConfig, error) {
	path, overrides := r.kubeconfig, &clientcmd.ConfigOverrides{}
	if existing := c.config.Infrastructure.Existing; path == "" && existing != nil {
		if path, overrides.CurrentContext = workspace.Path(existing.Kubeconfig), existing.Context; existing.Kubeconfig == "" {
			file, err := clientcmd.Load([]byte(existing.KubeconfigData))
			if err != nil {
				return nil, errors.New("infrastructure.existing.kubeconfig_data is not a kubeconfig")
			}
			return clientcmd.NewDefaultClientConfig(*file, overrides), nil
		}
	} else if path == "" {
		path = c.Kubeconfig()
		if _, err := os.Stat(path); errors.Is(err, os.ErrNotExist) {
			return nil, nil
		}
	}
	file, err := (&clientcmd.ClientConfigLoadingRules{ExplicitPath: path}).Load()
	if err != nil {
		return nil, err
	}
	return clientcmd.NewDefaultClientConfig(*file, overrides), nil
}

func (r *rekeying) giveFlux(command *cobra.Command, c loaded, keys sopsfile.Keys) error {
	var access clientcmd.ClientConfig
	var err error
	if !r.skipFlux {
		access, err = r.clusterAccess(c)
	}
	if access == nil && err == nil {
		command.PrintErrf("warning: Flux was not given the new key. If %s is running, do that before you push: give --kubeconfig, or deploy it.\n", c.Cluster)
		return nil
	}
	if err == nil {
		err = applyFluxKey(command.Context(), access, keys)
	}
	if err != nil {
		return fmt.Errorf("%w; run this again when the cluster answers, or add --skip-flux", err)
	}
	say(command, "updated the Secret flux-system/%s", tree.KeySecret)
	return nil
}

func applyFluxKey(ctx context.Context, access clientcmd.ClientConfig, keys sopsfile.Keys) error {
	config, err := access.ClientConfig()
	if err != nil {
		return err
	}
	config.Timeout = 30 * time.Second
	core, err := typedcorev1.NewForConfig(config)
	if err != nil {
		return err
	}
	secret := corev1.Secret(tree.KeySecret, "flux-system").WithData(map[string][]byte{tree.KeySecretField: []byte(keys.Text())})
	_, err = core.Secrets(*secret.Namespace).Apply(ctx, secret, metav1.ApplyOptions{FieldManager: "windlass-keys", Force: true})
	return err
}

const commitAndPush = "commit and push the repository"

func rotateCommand(a *app) *cobra.Command {
	r := rekeying{selection: selection{app: a}}
	var kind string
	var complete bool
	command := &cobra.Command{
		Use:   "rotate [CLUSTER]",
		Short: "Replace a cluster's age key in two phases, or its SSH key in one",
		RunE: func(command *cobra.Command, args []string) error {
			const event = "key.rotated"
			switch {
			case kind == string(keystore.Age) && complete:
				return r.run(command, args, event, commitAndPush, keystore.Rekeyer.Complete, "type", kind, "phase", "2")
			case kind == string(keystore.Age):
				return r.run(command, args, event, commitAndPush+", then run this with --complete", keystore.Rekeyer.Start, "type", kind, "phase", "1")
			case kind != string(keystore.SSH) || complete:
				return cmdline.UsageError("--type is age or ssh, and only age has --complete")
			}
			return r.run(command, args, event, "add the new public key to the machines, using the old key, and to the Git server if it is used there", func(k keystore.Rekeyer) error {
				archive, err := k.RotateSSH(command.Context())
				if archive != "" {
					k.Done("kept the old key as " + archive)
				}
				return err
			}, "type", kind)
		},
	}
	command.Flags().StringVar(&kind, "type", string(keystore.Age), "age or ssh")
	command.Flags().BoolVar(&complete, "complete", false, "end the rotation: encrypt for the new key alone")
	return r.withFlux(command)
}

func grantCommand(a *app) *cobra.Command {
	r := rekeying{selection: selection{app: a}}
	var user, key string
	command := &cobra.Command{
		Use:   "grant [CLUSTER] --user EMAIL --key age1...",
		Short: "Let a person decrypt a cluster's files with a key of their own",
		RunE: func(command *cobra.Command, args []string) error {
			if user == "" || key == "" {
				return cmdline.UsageError("give --user and --key")
			}
			return r.run(command, args, "key.granted", commitAndPush, func(k keystore.Rekeyer) error { return k.Grant(user, key) }, "user", user, "key", key)
		},
	}
	command.Flags().StringVar(&user, "user", "", "whose key it is")
	command.Flags().StringVar(&key, "key", "", "the public key")
	return r.one(command)
}

func revokeCommand(a *app) *cobra.Command {
	r, revocation := rekeying{selection: selection{app: a}}, keystore.Revocation{By: actor()}
	command := &cobra.Command{
		Use:   "revoke [CLUSTER] --user EMAIL | --key age1...",
		Short: "Take a key off every file, and give each a new data key",
		RunE: func(command *cobra.Command, args []string) error {
			return r.run(command, args, "key.revoked", commitAndPush+", and change the credentials themselves: the key still opens Git's history",
				func(k keystore.Rekeyer) error { return k.Revoke(revocation) }, "user", revocation.User, "key", revocation.Key, "reason", revocation.Reason)
		},
	}
	flags := command.Flags()
	flags.StringVar(&revocation.User, "user", "", "revoke this person's keys")
	flags.StringVar(&revocation.Key, "key", "", "revoke this public key")
	flags.StringVar(&revocation.Reason, "reason", "", "why, for the registry and the audit log")
	flags.BoolVar(&revocation.Emergency, "emergency", false, "also replace the cluster's own key, at once")
	command.MarkFlagsOneRequired("user", "key")
	command.MarkFlagsMutuallyExclusive("user", "key")
	return r.withFlux(command)
}
