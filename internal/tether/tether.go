// Package tether runs programs that cannot outlive this process, even if it is killed.
package tether

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"syscall"
	"time"
)

// Grace is how long an interrupted program has to save its work before it is killed.
const Grace = time.Minute

// watcher becomes the program, and leaves a subshell in its process group that waits on descriptor 3. A line
// there, or the end of this process, makes it interrupt the program, wait, and kill the whole group. If this
// process is gone it also drains the output, as a broken pipe would end the program before it has saved anything.
const watcher = `(
	read -r _ <&3 || { cat <&4 & }
	kill -INT $$
	tenths=$0
	while [ "$tenths" -gt 0 ] && kill -0 $$ && ! grep -qs '^State:.Z' /proc/$$/status; do sleep 0.1; tenths=$((tenths - 1)); done
	kill -KILL 0
) >/dev/null 2>&1 &
exec "$@" 3<&- 4<&- 5<&-`

// Program is a program to run.
type Program struct {
	// Args start with its name.
	Args []string
	Dir  string
	Env  []string
	// Stdout takes standard output. Without it, that goes to Stderr.
	Stdout io.Writer
	Stderr io.Writer
	// Hold, if set, stays open until the program and its children are gone, and so does a lock on it.
	Hold *os.File
}

// Run runs the program to its end, and then kills whatever it has left behind. If ctx ends first, the program is interrupted.
func (p Program) Run(ctx context.Context) error {
	path, err := exec.LookPath(p.Args[0])
	if err == nil {
		path, err = filepath.Abs(path)
	}
	if err != nil {
		return err
	}
	line, tug, err := os.Pipe()
	if err != nil {
		return err
	}
	defer tug.Close()
	defer line.Close()
	output, sink, err := os.Pipe()
	if err != nil {
		return err
	}
	defer output.Close()

	tenths := strconv.Itoa(int(Grace / (100 * time.Millisecond)))
	command := exec.CommandContext(ctx, "/bin/sh", append([]string{"-c", watcher, tenths, path}, p.Args[1:]...)...)
	command.Dir, command.Env, command.Stdout, command.Stderr = p.Dir, p.Env, p.Stdout, sink
	if p.Stdout == nil {
		command.Stdout = sink
	}
	command.ExtraFiles = []*os.File{line, output, p.Hold}
	// A session of its own also keeps the terminal's signals and prompts away.
	command.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
	command.Cancel = func() error {
		_, err := fmt.Fprintln(tug)
		return err
	}
	if err := errors.Join(command.Start(), sink.Close()); err != nil {
		return err
	}
	copied := make(chan struct{})
	go func() {
		defer close(copied)
		_, _ = io.Copy(p.Stderr, output)
	}()
	err = command.Wait()
	_ = syscall.Kill(-command.Process.Pid, syscall.SIGKILL)
	// A daemon that has left the group, such as ssh's control master, may keep the pipe open.
	select {
	case <-copied:
	case <-time.After(2 * time.Second):
		// Handing the pipe to the watcher has made it blocking, so only a write or the daemon's end stops the copy.
		_ = output.Close()
	}
	return err
}
