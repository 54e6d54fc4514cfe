package deploy

import (
	"encoding/json"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	approvalv1 "github.com/windlass-dev/windlass/api/approval/v1"
	clusterv1 "github.com/windlass-dev/windlass/api/cluster/v1"
	"github.com/windlass-dev/windlass/api/common"
	"github.com/windlass-dev/windlass/internal/rules/approval"
	"github.com/windlass-dev/windlass/internal/rules/cluster/tree"
	"github.com/windlass-dev/windlass/internal/rules/names"
	"github.com/windlass-dev/windlass/internal/rules/object"
)

// UnsavedState is the file in which OpenTofu leaves a state that its backend did not take.
const UnsavedState = "errored.tfstate"

var (
	// installerScript matches the resources with which the Kubernetes module runs its scripts.
	installerScript = regexp.MustCompile(`^module\.` + regexp.QuoteMeta(tree.KubernetesModule) + `\.(null_resource|terraform_data)\.`)
	localFiles      = []string{"local_file", "local_sensitive_file"}
)

// InstallerScripts picks, from the addresses in a state, those to replace so that the installer runs again. They have
// no triggers of their own, and the earlier ones leave files for the later, which the next worker does not have.
func InstallerScripts(stateList string) []string {
	return slices.DeleteFunc(strings.Split(stateList, "\n"), func(address string) bool { return !installerScript.MatchString(address) })
}

// Plan is what matters of one of OpenTofu's. Scripts and local files do not count.
type Plan struct {
	Changes bool
	// Losses are what it destroys or replaces, each as "address (id)". Replacing something whose making never finished is no loss.
	Losses []string
}

// ReadPlan reads the output of "tofu show -json".
func ReadPlan(data []byte) (plan Plan, _ error) {
	var parsed struct {
		FormatVersion string `json:"format_version"`
		Changes       []struct {
			Address, Type string
			Reason        string `json:"action_reason"`
			Change        struct {
				Actions []string
				Before  struct{ ID json.RawMessage }
			}
		} `json:"resource_changes"`
	}
	if json.Unmarshal(data, &parsed) != nil || !strings.HasPrefix(parsed.FormatVersion, "1.") {
		return plan, errors.New("OpenTofu's plan is not in the JSON format 1.x")
	}
	for _, c := range parsed.Changes {
		if installerScript.MatchString(c.Address) || slices.Contains(localFiles, c.Type) {
			continue
		}
		plan.Changes = plan.Changes || !slices.Equal(c.Change.Actions, []string{"no-op"})
		if slices.Contains(c.Change.Actions, "delete") && c.Reason != "replace_because_tainted" {
			plan.Losses = append(plan.Losses, fmt.Sprintf("%s (%s)", c.Address, strings.Trim(string(c.Change.Before.ID), `"`)))
		}
	}
	slices.Sort(plan.Losses)
	return plan, nil
}

// AskForLosses returns a Cluster's Approval as it must be before a plan with these losses is applied, and the answer so far.
// The terms name the configuration and each resource by its id, so an answer covers no other plan. What remains of an
// approved plan after an interruption needs no second answer. environment is empty if the namespace is in none.
func AskForLosses(subject *clusterv1.Cluster, environment string, b *Blueprint, losses []string, existing []*approvalv1.Approval) (*approvalv1.Approval, object.Verdict) {
	action, deed := "replace", fmt.Sprintf("the plan destroys or replaces %d resources", len(losses))
	if object.Deleting(subject) {
		action, deed = "destroy", fmt.Sprintf("deleting destroys %d resources", len(losses))
	}
	at := common.ObjectRef{Namespace: subject.Namespace, Name: names.Join("cluster", subject.Name)}
	if environment != "" && environment != subject.Namespace {
		at = common.ObjectRef{Namespace: environment, Name: names.Join("cluster", subject.Name, names.Digest(subject.Namespace)[:8])}
	}
	// The strategy is in the terms, so that one person's answer does not outlast a change to FourEyes.
	strategy := b.Record.Strategy(subject)
	occasion := names.Digest(b.Record.ID, action, string(strategy), digestFiles(b.Infrastructure()))[:12]
	terms := approvalv1.Terms{Resource: fmt.Sprintf("Cluster %s/%s (plan %s)", subject.Namespace, subject.Name, occasion), Scopes: losses}
	if last := approval.Case(existing).Find(at.Name); last != nil && last.Spec.Requested.Terms.Resource == terms.Resource {
		if asked := last.Spec.Requested.Terms; !slices.ContainsFunc(losses, func(loss string) bool { return !slices.Contains(asked.Scopes, loss) }) {
			terms = asked
		}
	}
	asked := approval.Gate{
		Asker: object.RefTo(Kind, subject), APIVersion: clusterv1.GroupVersion.String(), At: at, Action: action, Strategy: strategy, Terms: terms,
	}.Ask(existing)
	answer := approval.JudgeGate(asked)
	return asked, object.Because(answer.Reason, "%s: %s", deed, answer.Message)
}
