package commands

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"strings"
	"text/tabwriter"

	"github.com/spf13/cobra"
	"sigs.k8s.io/yaml"
)

// format is the value of -o. Empty means text for people.
type format string

func (f *format) String() string { return string(*f) }
func (*format) Type() string     { return "format" }

func (f *format) Set(value string) error {
	switch value {
	case "json", "yaml":
		*f = format(value)
	case "text":
		*f = ""
	default:
		return errors.New("must be text, json or yaml")
	}
	return nil
}

func (f *format) bind(command *cobra.Command) {
	command.Flags().VarP(f, "output", "o", "text, json or yaml")
}

// print writes value as JSON or YAML, or else has text write it for people.
func (f *format) print(command *cobra.Command, value any, text func(io.Writer)) error {
	out := command.OutOrStdout()
	switch *f {
	case "json":
		encoder := json.NewEncoder(out)
		encoder.SetIndent("", "  ")
		encoder.SetEscapeHTML(false)
		return encoder.Encode(value)
	case "yaml":
		data, err := yaml.Marshal(value)
		if err == nil {
			_, err = out.Write(data)
		}
		return err
	}
	table := tabwriter.NewWriter(out, 0, 0, 3, ' ', 0)
	text(table)
	return table.Flush()
}

// row writes a line of a table, to the writer that print hands out.
func row(out io.Writer, cells ...string) { fmt.Fprintln(out, strings.Join(cells, "\t")) }

// say writes a line to standard output. Cobra's own Print methods write to standard error.
func say(command *cobra.Command, text string, args ...any) {
	fmt.Fprintf(command.OutOrStdout(), text+"\n", args...)
}

func plural(n int, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", n, noun)
}
