package approval

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"strings"
	"unicode"

	adminv1 "github.com/windlass-dev/windlass/api/admin/v1"
	approvalv1 "github.com/windlass-dev/windlass/api/approval/v1"
)

// MaxSignalBytes is the size of the largest payload of DecideSignal.
const MaxSignalBytes = 8192

const signalExample = `{"action":"Allow","by":"ann@example.com","comment":"optional"}`

// ParseSignal reads the payload of DecideSignal.
func ParseSignal(payload []byte) (approvalv1.DecisionSpec, error) {
	const maxName, maxComment = 254, 1024
	var signal struct {
		Action   approvalv1.Action `json:"action"`
		By       string            `json:"by"`
		Comment  string            `json:"comment"`
		Revision int64             `json:"revision"`
	}
	refuse := func(format string, args ...any) (approvalv1.DecisionSpec, error) {
		return approvalv1.DecisionSpec{}, fmt.Errorf("%s; send a JSON object such as %s", fmt.Sprintf(format, args...), signalExample)
	}
	if len(payload) > MaxSignalBytes {
		return refuse("the signal is larger than %d bytes", MaxSignalBytes)
	}
	decoder := json.NewDecoder(bytes.NewReader(payload))
	decoder.DisallowUnknownFields()
	err := decoder.Decode(&signal)
	mismatch, isMismatch := errors.AsType[*json.UnmarshalTypeError](err)
	signal.By = strings.TrimSpace(signal.By)
	switch {
	case isMismatch && mismatch.Field != "":
		return refuse("the field %q cannot be a %s", mismatch.Field, mismatch.Value)
	case isMismatch || !json.Valid(payload):
		return refuse("the signal is not a JSON object")
	case err != nil:
		return refuse("the signal has an %s", strings.TrimPrefix(err.Error(), "json: "))
	case Verbs[signal.Action] == "":
		return refuse(`the field "action" must be Allow, Deny, Suspend or Resume`)
	case signal.By == "" || len(signal.By) > maxName || strings.ContainsFunc(signal.By, func(r rune) bool { return !unicode.IsPrint(r) }):
		return refuse(`the field "by" must name the decider in at most %d printable characters`, maxName)
	case len([]rune(signal.Comment)) > maxComment:
		return refuse(`the field "comment" is longer than %d characters`, maxComment)
	case signal.Revision < 0:
		return refuse(`the field "revision" cannot be negative`)
	}
	return approvalv1.DecisionSpec{Action: signal.Action, By: signal.By, Comment: signal.Comment, Revision: signal.Revision, Unverified: true}, nil
}

// CheckSignalPolicy refuses a signal that the environment does not trust for a.
func CheckSignalPolicy(environment *adminv1.Environment, a *approvalv1.Approval) error {
	policy := adminv1.SignalsNone
	if environment != nil && environment.Spec.Approvals.Signals != "" {
		policy = environment.Spec.Approvals.Signals
	}
	if policy == adminv1.SignalsAll || policy == adminv1.SignalsSimple && a.Spec.Strategy != approvalv1.StrategyFourEyes {
		return nil
	}
	return fmt.Errorf("the Environment's spec.approvals.signals is %s, so a signal cannot decide this %s Approval; use the windlass command or create a Decision",
		policy, a.Spec.Strategy)
}
