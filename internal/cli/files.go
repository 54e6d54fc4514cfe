package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/windlass-dev/windlass/internal/convert"
	"github.com/windlass-dev/windlass/internal/source"
	"github.com/windlass-dev/windlass/internal/validate"
)

// files is a session with the value of -f. It counts what went wrong with the manifests.
type files struct {
	session
	input  convert.Input
	failed int
}

func newFiles(to *cluster) files { return files{session: session{to: to}} }

func (f *files) bindFiles(command *cobra.Command) {
	command.Flags().StringArrayVarP(&f.input.Paths, "filename", "f", nil, "file, folder, or - for standard input; may be repeated (also --file)")
	command.Flags().BoolVarP(&f.input.Recursive, "recursive", "R", false, "read the folders in a folder too")
	command.Flags().SetNormalizeFunc(func(_ *pflag.FlagSet, name string) pflag.NormalizedName {
		if name == "file" {
			return "filename"
		}
		return pflag.NormalizedName(name)
	})
	cobra.CheckErr(command.MarkFlagFilename("filename", "yaml", "yml", "json"))
}

// onFiles defines a command that needs -f.
func (f *files) onFiles(use, short string, run func(context.Context) error) *cobra.Command {
	command := f.define(&cobra.Command{Use: use + " -f FILE", Short: short, Args: cobra.NoArgs}, func(ctx context.Context, _ []string) error { return run(ctx) })
	f.bindFiles(command)
	cobra.CheckErr(command.MarkFlagRequired("filename"))
	return command
}

// read prints the notices, warnings and errors, and returns the manifests that have a whole object.
func (f *files) read() ([]convert.Manifest, error) {
	f.input.Stdin, f.input.Variables = f.command.InOrStdin(), os.LookupEnv
	manifests := slices.DeleteFunc(f.input.Read(), func(m convert.Manifest) bool {
		if f.to.asRoverctl && errors.Is(m.Err, convert.ErrNotManifest) {
			f.say(slog.LevelWarn, m.Place, "left out: it has no kind or apiVersion")
			return true
		}
		for _, notice := range m.Notices {
			f.say(slog.LevelInfo, m.Place, notice)
		}
		f.list(slog.LevelWarn, m, m.Warnings)
		if m.Err != nil {
			f.fail(m, m.Err)
		}
		return m.Object == nil || m.Err != nil
	})
	if len(manifests) == 0 && f.failed == 0 {
		return nil, errors.New("the input holds no object; in a folder, only .yaml, .yml and .json files are read")
	}
	return manifests, nil
}

func (f *files) list(level slog.Level, m convert.Manifest, problems source.Problems) {
	for _, problem := range problems.With(nil) {
		place := m.Place
		if problem.Line > 0 {
			place = fmt.Sprintf("%s:%d", m.File, problem.Line)
		}
		f.say(level, place, problem.String())
	}
}

func (f *files) fail(m convert.Manifest, err error) {
	f.failed++
	if problems := validate.Explain(m, err); len(problems) > 0 {
		f.list(slog.LevelError, m, problems)
	} else {
		f.say(slog.LevelError, m.Place, err.Error())
	}
}

func (f *files) stopped() bool { return f.failFast && f.failed > 0 }

// result is what became of one object.
type result struct {
	Kind      string `json:"kind"`
	Namespace string `json:"namespace,omitempty"`
	Name      string `json:"name"`
	Result    string `json:"result"`
}

// tell prints a result as kubectl would or, if a format was asked for, as one document.
func (f *files) tell(o *unstructured.Unstructured, what string) error {
	var err error
	switch {
	case !f.formatGiven():
		_, err = fmt.Fprintln(f.command.OutOrStdout(), fullName(o), what)
		return err
	case f.output == "yaml":
		_, err = fmt.Fprintln(f.command.OutOrStdout(), "---")
	}
	return cmp.Or(err, f.show(result{o.GetKind(), o.GetNamespace(), o.GetName(), what}))
}

func fullName(o *unstructured.Unstructured) string {
	return strings.ToLower(o.GroupVersionKind().GroupKind().String()) + "/" + o.GetName()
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
