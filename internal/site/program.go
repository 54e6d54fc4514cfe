package site

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"syscall"
	"time"

	"k8s.io/apimachinery/pkg/util/wait"

	"github.com/windlass-dev/windlass/internal/tether"
)

const (
	// tailLines of a program's output go into its error.
	tailLines = 40
	maxLine   = 64 << 10
)

// Hold locks a file for a Site. That waits for the programs of a killed process on this machine to end.
func Hold(ctx context.Context, path string) (*os.File, error) {
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return nil, err
	}
	file, err := os.Create(path)
	if err != nil {
		return nil, err
	}
	if err := wait.PollUntilContextCancel(ctx, 100*time.Millisecond, true, func(context.Context) (bool, error) {
		return syscall.Flock(int(file.Fd()), syscall.LOCK_EX|syscall.LOCK_NB) == nil, nil
	}); err != nil {
		return nil, errors.Join(err, file.Close())
	}
	return file, nil
}

// Say writes a line to the step's log.
func (s *Site) Say(format string, args ...any) {
	s.Log(s.step, s.redact(fmt.Sprintf(format, args...)))
}

// Program runs one program at a Site, again and again.
type Program struct {
	site      *Site
	name, dir string
	env       []string
}

// Program returns a Program that runs in dir, with env on top of the Site's.
func (s *Site) Program(name, dir string, env ...string) Program {
	return Program{s, name, dir, slices.Concat(s.Env, env)}
}

// ProgramError is a program's failure.
type ProgramError struct {
	Command string
	Err     error
	// Tail is the end of its output.
	Tail []string
}

func (e *ProgramError) Error() string {
	tail := e.Tail
	if first := slices.IndexFunc(tail, func(line string) bool { return strings.HasPrefix(line, "Error: ") }); first >= 0 {
		tail = tail[first:]
	}
	return strings.Join(append([]string{fmt.Sprintf("%s: %v", e.Command, e.Err)}, tail...), "\n")
}

func (e *ProgramError) Unwrap() error { return e.Err }

// Run runs the program, and streams its output to the log.
func (p Program) Run(ctx context.Context, args ...string) error { return p.run(ctx, nil, args) }

// Output runs the program, and keeps its standard output out of the log.
func (p Program) Output(ctx context.Context, args ...string) (string, error) {
	var stdout strings.Builder
	err := p.run(ctx, &stdout, args)
	return stdout.String(), err
}

func (p Program) run(ctx context.Context, stdout io.Writer, args []string) error {
	log := &lineWriter{site: p.site}
	err := tether.Program{Args: append([]string{p.name}, args...), Dir: p.dir, Env: p.env, Stdout: stdout, Stderr: log, Hold: p.site.Hold}.Run(ctx)
	if tail := log.flush(); err != nil {
		return &ProgramError{Command: filepath.Base(p.name) + " " + args[0], Err: err, Tail: tail}
	}
	return nil
}

// lineWriter logs whole lines, so that no secret is cut in two before it is redacted.
type lineWriter struct {
	site *Site

	mu      sync.Mutex
	partial []byte
	tail    []string
}

func (w *lineWriter) Write(data []byte) (int, error) {
	w.mu.Lock()
	defer w.mu.Unlock()
	for line := range bytes.Lines(data) {
		w.partial = append(w.partial, line[:min(len(line), maxLine-len(w.partial))]...)
		if line[len(line)-1] == '\n' {
			w.emit()
		}
	}
	return len(data), nil
}

func (w *lineWriter) emit() {
	line := strings.TrimRight(string(w.partial), " \r\n")
	if w.partial = w.partial[:0]; line != "" {
		w.site.Say("%s", line)
		w.tail = append(w.tail[max(0, len(w.tail)-tailLines+1):], line)
	}
}

func (w *lineWriter) flush() []string {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.emit()
	return slices.Clone(w.tail)
}
