package cli

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"
	"time"

	"github.com/google/uuid"
	"github.com/spf13/cobra"

	"github.com/windlass-dev/windlass/internal/cmdline"
	"github.com/windlass-dev/windlass/internal/rules/event/filter"
	"github.com/windlass-dev/windlass/internal/textfile"
)

const maxEventFileBytes = 64 << 20

// publication is one run of "windlass events publish".
type publication struct {
	data, file string
	attributes []string
}

func publishCommand(to *cluster) *cobra.Command {
	var p publication
	command := &cobra.Command{
		Use: "publish APPLICATION [TYPE] (--data JSON | -f FILE)", Short: "Publish events", Args: cobra.RangeArgs(1, 2),
		Long: "Publish events.\n\nWith a TYPE, each JSON value of the input is the data of one event. Without, each is a whole CloudEvent, or a list of them.",
	}
	command.Flags().StringVar(&p.data, "data", "", "the input itself")
	command.Flags().StringVarP(&p.file, "filename", "f", "", "file with the input, or - for standard input")
	command.Flags().StringArrayVar(&p.attributes, "attribute", nil, "NAME=VALUE, such as subject=order-7; may be repeated, and needs a TYPE")
	command.MarkFlagsOneRequired("data", "filename")
	command.MarkFlagsMutuallyExclusive("data", "filename")
	command.RunE = func(command *cobra.Command, args []string) error {
		if len(args) == 1 && len(p.attributes) > 0 {
			return cmdline.UsageError("--attribute needs a TYPE; whole CloudEvents bring their own attributes")
		}
		events, err := p.read(command.InOrStdin())
		if err != nil {
			return fmt.Errorf("%s: %w", cmp.Or(p.file, "--data"), err)
		}
		if len(args) == 1 {
			events = flatten(events)
		} else if events, err = p.wrap(events, bareName(args[0]), args[1]); err != nil {
			return err
		}
		c, err := actAs(command.Context(), to, args[0])
		if err != nil {
			return err
		}
		stored, err := c.Publish(command.Context(), events)
		if err == nil || stored > 0 {
			fmt.Fprintf(command.OutOrStdout(), "Events stored: %d of %d\n", stored, len(events))
		}
		return err
	}
	return command
}

// read returns the JSON values of the input, which may be one, or many as in JSON Lines.
func (p publication) read(input io.Reader) (values []json.RawMessage, _ error) {
	if p.file == "" {
		input = strings.NewReader(p.data)
	} else if p.file != "-" {
		file, err := os.Open(p.file)
		if err != nil {
			return nil, errors.Unwrap(err)
		}
		defer file.Close()
		input = file
	}
	text, err := io.ReadAll(io.LimitReader(input, maxEventFileBytes+1))
	if len(text) > maxEventFileBytes {
		return nil, fmt.Errorf("it is larger than %d MiB; split it", maxEventFileBytes>>20)
	}
	if err == nil {
		text, err = textfile.Plain(text)
	}
	for decoder := json.NewDecoder(bytes.NewReader(text)); err == nil; {
		var value json.RawMessage
		if err = decoder.Decode(&value); err == nil {
			values = append(values, value)
		} else if !errors.Is(err, io.EOF) {
			start := len(text) - len(bytes.TrimLeft(text[decoder.InputOffset():], " \t\n"))
			return nil, fmt.Errorf("the value from line %d on is not JSON: %w", 1+bytes.Count(text[:start], []byte("\n")), err)
		}
	}
	switch {
	case !errors.Is(err, io.EOF):
		return nil, err
	case len(values) == 0:
		return nil, errors.New("it holds no JSON")
	}
	return values, nil
}

// flatten puts the items of each list in its place.
func flatten(values []json.RawMessage) (events []json.RawMessage) {
	for _, value := range values {
		var batch []json.RawMessage
		if value[0] != '[' || json.Unmarshal(value, &batch) != nil {
			batch = []json.RawMessage{value}
		}
		events = append(events, batch...)
	}
	return events
}

// wrap makes an event of each piece of data.
func (p publication) wrap(values []json.RawMessage, application, eventType string) (events []json.RawMessage, _ error) {
	attributes := map[string]string{"specversion": "1.0", "source": application, "datacontenttype": "application/json", "time": time.Now().UTC().Format(time.RFC3339)}
	for _, attribute := range p.attributes {
		name, value, paired := strings.Cut(attribute, "=")
		if !paired || name == "type" || filter.CheckAttribute(name) != nil {
			return nil, cmdline.UsageError(fmt.Sprintf("--attribute %q must be NAME=VALUE, with a name of a-z and 0-9 other than type and data", attribute))
		}
		attributes[name] = value
	}
	fixedID := attributes["id"]
	if fixedID != "" && len(values) > 1 {
		return nil, cmdline.UsageError("events with one id count as one event; leave --attribute id out, or publish one at a time")
	}
	for _, data := range values {
		attributes["type"], attributes["id"] = eventType, cmp.Or(fixedID, uuid.NewString())
		head, err := json.Marshal(attributes)
		if err != nil {
			return nil, err
		}
		events = append(events, fmt.Appendf(head[:len(head)-1], `,"data":%s}`, data))
	}
	return events, nil
}
