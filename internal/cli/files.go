package cli

import (
	"errors"
	"fmt"
	"slices"

	"github.com/spf13/cobra"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/windlass-dev/windlass/internal/convert"
)

// files is the value of -f, and counts what went wrong with their manifests.
type files struct {
	command *cobra.Command
	input   convert.Input
	failed  int
}

func (f *files) bind(command *cobra.Command) {
	f.command = command
	command.Flags().StringArrayVarP(&f.input.Paths, "filename", "f", nil, "file, folder, or - for standard input; may be repeated")
	command.Flags().BoolVarP(&f.input.Recursive, "recursive", "R", false, "read the folders in a folder too")
	cobra.CheckErr(command.MarkFlagRequired("filename"))
	cobra.CheckErr(command.MarkFlagFilename("filename", "yaml", "yml", "json"))
}

// read prints the notices and errors, and returns the manifests that have an object.
func (f *files) read() ([]convert.Manifest, error) {
	f.input.Stdin = f.command.InOrStdin()
	manifests := slices.DeleteFunc(f.input.Read(), func(m convert.Manifest) bool {
		for _, notice := range m.Notices {
			f.notice(m, notice)
		}
		if m.Err != nil {
			f.fail(m, m.Err)
		}
		return m.Object == nil
	})
	if len(manifests) == 0 && f.failed == 0 {
		return nil, errors.New("the input holds no object; in a folder, only .yaml, .yml and .json files are read")
	}
	return manifests, nil
}

func (f *files) notice(m convert.Manifest, text string) {
	f.command.PrintErrf("notice: %s: %s\n", m.Place, text)
}

func (f *files) fail(m convert.Manifest, err error) {
	f.failed++
	f.command.PrintErrf("error: %s: %v\n", m.Place, err)
}

func (f *files) outcome(done string) error {
	switch f.failed {
	case 0:
		return nil
	case 1:
		return fmt.Errorf("1 manifest was not %s", done)
	}
	return fmt.Errorf("%d manifests were not %s", f.failed, done)
}

// putIn gives an object the namespace from -n, if there is one.
func putIn(o *unstructured.Unstructured, namespace string) error {
	if own := o.GetNamespace(); namespace != "" && own != "" && own != namespace {
		return fmt.Errorf("its namespace is %s, but -n says %s", own, namespace)
	}
	if namespace != "" {
		o.SetNamespace(namespace)
	}
	return nil
}

// clusterScoped are the usual kinds without a namespace, for when there is no API server to ask.
var clusterScoped = []string{"Namespace", "ClusterRole", "ClusterRoleBinding", "CustomResourceDefinition"}

func convertCommand(to *cluster) *cobra.Command {
	var (
		from   files
		output = format("yaml")
	)
	command := &cobra.Command{
		Use: "convert -f FILE", Short: "Print SolAr's manifests as Windlass's", Args: cobra.NoArgs,
		Long: "Print SolAr's manifests as Windlass's, and other objects as they are. It needs no cluster, and prints no object if there is an error.",
		RunE: func(command *cobra.Command, _ []string) error {
			manifests, err := from.read()
			if err != nil {
				return err
			}
			var objects []unstructured.Unstructured
			for _, m := range manifests {
				if !slices.Contains(clusterScoped, m.Object.GetKind()) {
					if err := putIn(m.Object, to.overrides.Context.Namespace); err != nil {
						from.fail(m, err)
					}
				}
				objects = append(objects, *m.Object)
			}
			if err := from.outcome("converted"); err != nil {
				return err
			}
			return output.writeAll(command.OutOrStdout(), objects)
		},
	}
	from.bind(command)
	output.bind(command)
	return command
}
