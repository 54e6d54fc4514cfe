package commands

import (
	"bufio"
	"errors"
	"io"
	"os"
	"strings"

	"github.com/spf13/cobra"
	"golang.org/x/term"
)

// prompter asks on standard error, and reads the answers from standard input.
type prompter struct {
	command *cobra.Command
	lines   *bufio.Reader
}

func newPrompter(command *cobra.Command) prompter {
	return prompter{command, bufio.NewReader(command.InOrStdin())}
}

var errNoAnswer = errors.New("the input ended before the last answer, so nothing was changed")

// ask returns the next line. A terminal does not show a hidden one.
func (p prompter) ask(question string, hidden bool) (string, error) {
	p.command.PrintErr(question, ": ")
	read := func() (string, error) { return p.lines.ReadString('\n') }
	if terminal, ok := p.command.InOrStdin().(*os.File); ok && hidden {
		descriptor := int(terminal.Fd())
		if state, err := term.GetState(descriptor); err == nil {
			// An interrupt would otherwise leave the echo off.
			defer func() { _ = term.Restore(descriptor, state); p.command.PrintErrln() }()
			read = func() (string, error) {
				line, err := term.ReadPassword(descriptor)
				return string(line), err
			}
		}
	}

	var line string
	done := make(chan error, 1)
	go func() {
		var err error
		line, err = read()
		done <- err
	}()
	select {
	case <-p.command.Context().Done():
		return "", errors.New("interrupted, so nothing was changed")
	case err := <-done:
		if errors.Is(err, io.EOF) && line == "" {
			return "", errNoAnswer
		} else if err != nil && !errors.Is(err, io.EOF) {
			return "", err
		}
		return strings.TrimSpace(line), nil
	}
}
