package cli

import (
	"encoding/json"
	"errors"
	"io"

	"github.com/spf13/cobra"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"sigs.k8s.io/yaml"

	"github.com/windlass-dev/windlass/internal/scheme"
)

// format is the value of -o. Empty means text for people.
type format string

func (f *format) String() string { return string(*f) }
func (*format) Type() string     { return "format" }

func (f *format) Set(value string) error {
	if value != "json" && value != "yaml" {
		return errors.New("must be json or yaml")
	}
	*f = format(value)
	return nil
}

func (f *format) bind(command *cobra.Command) {
	command.Flags().VarP(f, "output", "o", "json or yaml")
	cobra.CheckErr(command.RegisterFlagCompletionFunc("output", cobra.FixedCompletions([]string{"json", "yaml"}, cobra.ShellCompDirectiveNoFileComp)))
}

func (f *format) write(to io.Writer, o runtime.Object) error {
	o.GetObjectKind().SetGroupVersionKind(scheme.GroupVersionKind(o))
	return f.print(to, o)
}

// writeAll writes YAML documents, or a JSON List.
func (f *format) writeAll(to io.Writer, objects []unstructured.Unstructured) error {
	if *f == "json" {
		return f.print(to, &unstructured.UnstructuredList{Object: map[string]any{"apiVersion": "v1", "kind": "List"}, Items: objects})
	}
	for _, o := range objects {
		if _, err := io.WriteString(to, "---\n"); err != nil {
			return err
		}
		if err := f.print(to, &o); err != nil {
			return err
		}
	}
	return nil
}

func (f *format) print(to io.Writer, o any) error {
	data, err := json.MarshalIndent(o, "", "    ")
	data = append(data, '\n')
	if err == nil && *f == "yaml" {
		data, err = yaml.JSONToYAML(data)
	}
	if err == nil {
		_, err = to.Write(data)
	}
	return err
}
