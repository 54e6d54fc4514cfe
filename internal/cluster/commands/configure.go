package commands

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"github.com/windlass-dev/windlass/internal/cluster/cloud"
	"github.com/windlass-dev/windlass/internal/cluster/workspace"
	"github.com/windlass-dev/windlass/internal/rules/cluster"
)

func configureCommand(a *app) *cobra.Command {
	e := editor{app: a}
	return e.bind(&cobra.Command{
		Use:   "configure [CLUSTER]",
		Short: "Fill in a cluster file by answering questions, with choices from the cloud",
		RunE: func(command *cobra.Command, args []string) error {
			c, err := a.open(args)
			if err != nil {
				return err
			}
			if err := workspace.CheckUnlocked(c.config); err != nil {
				return err
			}
			text, err := workspace.ReadText(c.File)
			if err != nil {
				return err
			}
			command.PrintErrln("Enter keeps the value in brackets. An answer may be ${env:NAME} or ${file:path}. Nothing is written before the end.")
			in := interview{prompter: newPrompter(command), loaded: c, draft: cluster.File{Text: text}}
			if in.conduct(command.Context()); in.err != nil {
				return in.err
			}
			return e.edit(command, args, func(_ *cluster.Config, file *cluster.File) error {
				for _, step := range in.steps {
					if err := step(file); err != nil {
						return err
					}
				}
				return nil
			})
		},
	})
}

// interview tries each answer on a draft, and keeps the steps to repeat on the real file. After an error it asks no more.
type interview struct {
	prompter
	loaded
	draft cluster.File
	steps []func(*cluster.File) error
	cloud cloud.Cloud
	err   error
}

// attempts is how often a question is asked, so that a script's wrong answer cannot use up its others.
const attempts = 3

func (in *interview) conduct(ctx context.Context) {
	switch in.config.Infrastructure.Provider {
	case cluster.ProviderOpenStack:
		in.openStack(ctx)
	case cluster.ProviderVMware:
		in.vmware(ctx)
	case cluster.ProviderExisting:
		in.question("Path of the kubeconfig", cluster.PathInfrastructure+"existing.kubeconfig")
	}
	if in.cloud != nil {
		in.cloud.Close(ctx)
	}
	in.question("Base domain", "opencenter.cluster.base_domain")
	in.question("Administrator's e-mail address", "opencenter.cluster.admin_email")
	in.repository()
	in.services()
}

// try applies a step to the draft, unless that makes the field at path wrong.
func (in *interview) try(path string, step func(*cluster.File) error) error {
	draft := in.draft
	if err := step(&draft); err != nil {
		return err
	}
	config, findings := cluster.Load(draft.Text, workspace.Options())
	wrong := slices.DeleteFunc(slices.Clone(findings), func(f cluster.Finding) bool { return config != nil && (f.Path != path || f.Pending) })
	if err := wrong.Err(); err != nil {
		return err
	}
	*in.config = *config // In place, so that the cloud session sees it too.
	in.draft, in.findings, in.steps = draft, findings, append(in.steps, step)
	return nil
}

func (in *interview) set(path, value string) error {
	return in.try(path, func(file *cluster.File) error { return file.Assign(path + "=" + value) })
}

// repeat asks until accept takes the answer. An empty one keeps the current value, and is offered too.
func (in *interview) repeat(question, current string, hidden bool, accept func(answer string) error) {
	if current != "" {
		question += " [" + current + "]"
	}
	for attempt := 1; in.err == nil; attempt++ {
		var answer string
		if answer, in.err = in.ask(question, hidden); in.err != nil {
			return
		}
		switch err := accept(answer); {
		case err == nil:
			return
		case attempt == attempts:
			in.err = fmt.Errorf("nothing was changed: %w", err)
		default:
			in.command.PrintErrln(err)
		}
	}
}

func (in *interview) question(question, path string) {
	current, hidden := in.config.Shown(path)
	in.repeat(question, current, hidden, func(answer string) error {
		if answer == "" {
			return nil
		}
		return in.set(path, answer)
	})
}

// choose offers what the cloud has, by number, name or id, and returns the choice.
func (in *interview) choose(ctx context.Context, question, path string, kind cloud.Kind, byID bool) (chosen cloud.Item) {
	var items []cloud.Item
	if in.err == nil {
		items, in.err = in.cloud.Offer(ctx, kind)
	}
	if in.err != nil {
		return chosen
	}
	if len(items) == 0 {
		in.command.PrintErrf("The cloud has no %s, so %s stays as it is.\n", kind, path)
		return chosen
	}
	current, _ := in.config.Shown(path)
	kept := slices.IndexFunc(items, func(item cloud.Item) bool { return item.Value(byID) == current || len(items) == 1 })
	shown := ""
	for i, item := range items {
		if in.command.PrintErrln(strings.TrimRight(fmt.Sprintf("%4d) %s  %s", i+1, item.Name, item.Detail), " ")); i == kept {
			shown = item.Name
		}
	}
	in.repeat(question, shown, false, func(answer string) error {
		i := slices.IndexFunc(items, func(item cloud.Item) bool { return item.Name == answer })
		if number, err := strconv.Atoi(answer); answer == "" {
			i = kept
		} else if i < 0 && err == nil && number <= len(items) {
			i = number - 1
		} else if i < 0 {
			i = slices.IndexFunc(items, func(item cloud.Item) bool { return item.ID == answer })
		}
		if i < 0 {
			return errors.New("answer with a number or a name from the list")
		}
		chosen = items[i]
		return in.set(path, chosen.Value(byID))
	})
	return chosen
}

// field is a question and the path that its answer goes to.
type field struct{ question, path string }

// logIn asks its questions again while the cloud refuses.
func (in *interview) logIn(ctx context.Context, fields ...field) {
	for attempt := 1; ; attempt++ {
		for _, f := range fields {
			in.question(f.question, f.path)
		}
		if in.err != nil {
			return
		}
		err := slices.DeleteFunc(slices.Clone(in.findings), func(finding cluster.Finding) bool {
			return !slices.ContainsFunc(fields, func(f field) bool { return f.path == finding.Path })
		}).Err()
		if err == nil {
			if in.cloud, err = cloud.Connect(ctx, in.config); err == nil {
				return
			}
		}
		if attempt == attempts {
			in.err = fmt.Errorf("nothing was changed: %w", err)
			return
		}
		in.command.PrintErrln(err)
	}
}
