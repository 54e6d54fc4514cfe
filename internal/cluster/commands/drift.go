package commands

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/spf13/cobra"

	"github.com/windlass-dev/windlass/internal/cluster/cloud"
	"github.com/windlass-dev/windlass/internal/cluster/deployer"
	"github.com/windlass-dev/windlass/internal/cluster/workspace"
	"github.com/windlass-dev/windlass/internal/cmdline"
	"github.com/windlass-dev/windlass/internal/rules/cluster"
	"github.com/windlass-dev/windlass/internal/rules/cluster/drift"
	"github.com/windlass-dev/windlass/internal/rules/cluster/tree"
)

func driftCommand(a *app) *cobra.Command {
	return cmdline.Group("drift", "Compare a cluster file with what OpenStack or vCenter holds",
		driftDetectCommand(a), driftReconcileCommand(a), driftScheduleCommand(a))
}

// surveyed is a cluster's drift, and the open session that found it.
type surveyed struct {
	loaded
	session cloud.Cloud
	drifts  []drift.Drift
}

// survey calls use with the cluster's drift.
func (a *app) survey(command *cobra.Command, args []string, use func(surveyed) error) error {
	c, err := a.valid(command, args)
	if err != nil {
		return err
	}
	session, err := cloud.Connect(command.Context(), c.config)
	if err != nil {
		return err
	}
	defer session.Close(command.Context())
	actual, err := session.Inventory(command.Context())
	if err != nil {
		return err
	}
	own, err := c.hasOwnTofu()
	if err != nil {
		return err
	}
	drifts := drift.Compare(c.config, actual)
	for i := range drifts {
		drifts[i].Reconcilable = drifts[i].Reconcilable && !own
	}
	return use(surveyed{c, session, drifts})
}

// hasOwnTofu reports whether OpenTofu runs code that the cluster's file does not show, which may make rules of its own.
func (c loaded) hasOwnTofu() (bool, error) {
	sources, err := deployer.Sources(c.Workspace)
	// The pattern is well-formed, which rules out Glob's only error.
	files, _ := fs.Glob(os.DirFS(filepath.Join(c.checkout(), tree.InfrastructureDir(c.config.Meta.Name))), "*.tf")
	return sources.MachinesModule != "" || slices.ContainsFunc(files, func(name string) bool { return !slices.Contains(tree.TofuFiles, name) }), err
}

// detector is what detect and schedule share.
type detector struct {
	*app
	output format
	least  string
}

func (d *detector) bind(command *cobra.Command) *cobra.Command {
	d.output.bind(command)
	command.Flags().StringVar(&d.least, "severity", string(drift.Info), "the least severity to report: info, warning or critical")
	command.PreRunE = func(*cobra.Command, []string) error {
		if !slices.Contains(drift.Severities, drift.Severity(d.least)) {
			return cmdline.UsageError("--severity must be info, warning or critical")
		}
		return nil
	}
	return d.onCluster(command)
}

func (d *detector) detect(command *cobra.Command, args []string) (report drift.Report, err error) {
	err = d.survey(command, args, func(s surveyed) error {
		report = drift.NewReport(s.String(), time.Now().UTC(), s.drifts, drift.Severity(d.least))
		return d.output.print(command, report, func(out io.Writer) {
			if len(report.Drifts) == 0 {
				fmt.Fprintf(out, "%s has no drift\n", s.Cluster)
				return
			}
			row(out, "SEVERITY", "TYPE", "NAME", "DRIFT", "RECONCILABLE")
			for _, found := range report.Drifts {
				row(out, string(found.Severity), string(found.Type), found.Name, found.Message, yesNo(found.Reconcilable))
			}
		})
	})
	return report, err
}

func driftDetectCommand(a *app) *cobra.Command {
	d := detector{app: a}
	return d.bind(&cobra.Command{
		Use:   "detect [CLUSTER]",
		Short: "List the differences, and fail if there are any",
		RunE: func(command *cobra.Command, args []string) error {
			report, err := d.detect(command, args)
			if err == nil && len(report.Drifts) > 0 {
				return fmt.Errorf("%s has %s", report.Cluster, plural(len(report.Drifts), "drift"))
			}
			return err
		},
	})
}

func driftScheduleCommand(a *app) *cobra.Command {
	d := detector{app: a}
	var interval time.Duration
	var callback string
	command := &cobra.Command{
		Use:   "schedule [CLUSTER]",
		Short: "Detect drift now and at every interval, until interrupted",
		RunE: func(command *cobra.Command, args []string) error {
			if interval < time.Second {
				return cmdline.UsageError("--interval must be at least 1s")
			}
			if to, err := url.Parse(callback); callback != "" && (err != nil || to.Host == "" || to.Scheme != "https" && to.Scheme != "http") {
				return cmdline.UsageError("--callback must be an https:// or http:// URL")
			}
			c, err := a.valid(command, args)
			if err != nil {
				return err
			}
			if a.configFile == "" {
				args = []string{c.String()} // The active cluster may change meanwhile.
			}
			for ticks := time.Tick(interval); ; {
				report, err := d.detect(command, args)
				if err == nil && callback != "" && len(report.Drifts) > 0 {
					err = post(command.Context(), callback, report)
				}
				if err != nil && command.Context().Err() == nil {
					command.PrintErrln("error:", err)
				}
				select {
				case <-command.Context().Done():
					return nil
				case <-ticks:
				}
			}
		},
	}
	command.Flags().DurationVar(&interval, "interval", 24*time.Hour, "the time between two detections")
	command.Flags().StringVar(&callback, "callback", "", "a URL to POST each report that has drift to, as JSON")
	return d.bind(command)
}

func post(ctx context.Context, to string, report drift.Report) error {
	body, err := json.Marshal(report)
	if err != nil {
		return err
	}
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, to, bytes.NewReader(body))
	if err != nil {
		return err
	}
	request.Header.Set("Content-Type", "application/json")
	response, err := (&http.Client{Timeout: time.Minute}).Do(request)
	if err != nil {
		// The outer error has the URL, which is often a secret.
		return fmt.Errorf("the callback failed: %w", errors.Unwrap(err))
	}
	defer response.Body.Close()
	if response.StatusCode >= http.StatusMultipleChoices {
		return fmt.Errorf("the callback answered %s", response.Status)
	}
	return nil
}

func driftReconcileCommand(a *app) *cobra.Command {
	e := editor{app: a}
	var yes, toConfig bool
	command := &cobra.Command{
		Use:   "reconcile [CLUSTER]",
		Short: "Delete security group rules that the file does not imply, or adopt the machines' flavors",
		RunE: func(command *cobra.Command, args []string) error {
			return a.survey(command, args, func(s surveyed) error {
				if !toConfig {
					return s.prune(command, yes, e.dryRun)
				}
				return e.edit(command, args, func(_ *cluster.Config, file *cluster.File) error {
					flavors := drift.Adoptable(s.config, s.drifts)
					for _, path := range slices.Sorted(maps.Keys(flavors)) {
						say(command, "%s: %s", path, flavors[path])
						if err := file.Set(path, flavors[path]); err != nil {
							return err
						}
					}
					return nil
				})
			})
		},
	}
	command.Flags().BoolVar(&yes, "yes", false, "do not ask")
	command.Flags().BoolVar(&toConfig, "to-config", false, "change the file instead of the cloud")
	return e.bind(command)
}

// prune deletes the extra rules, which OpenTofu knows nothing of. What is missing is OpenTofu's to make, or its state would be wrong.
func (s surveyed) prune(command *cobra.Command, yes, dryRun bool) error {
	if err := workspace.CheckUnlocked(s.config); err != nil {
		return err
	}
	extra := slices.DeleteFunc(slices.Clone(s.drifts), func(d drift.Drift) bool { return !d.Reconcilable })
	for _, d := range extra {
		say(command, "To delete from %s: %s", d.Name, d.Actual)
	}
	if openStack, ok := s.session.(*cloud.OpenStack); ok && len(extra) > 0 && !dryRun {
		if !yes {
			if answer, _ := newPrompter(command).ask("Type yes to go on", false); answer != "yes" {
				return errors.New("not confirmed, so nothing was deleted; --yes skips the question")
			}
		}
		unlock, err := s.Lock()
		if err != nil {
			return err
		}
		defer unlock()
		for _, d := range extra {
			if err := openStack.DeleteRule(command.Context(), d.RuleID); err != nil {
				return err
			}
		}
		say(command, "Deleted %s", plural(len(extra), "rule"))
	}
	if left := len(s.drifts) - len(extra); left > 0 {
		return fmt.Errorf("%s cannot be repaired here; on OpenStack, windlass cluster deploy --from-step machines makes what is missing", plural(left, "drift"))
	} else if len(extra) == 0 {
		say(command, "%s has no drift", s.Cluster)
	}
	return nil
}
