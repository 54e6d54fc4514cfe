package devstack

import (
	"context"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	adminv1 "github.com/windlass-dev/windlass/api/admin/v1"
	"github.com/windlass-dev/windlass/internal/devstack/mailbox"
)

func (s *Stack) mailbox() part {
	return part{
		name: "mailbox", ports: []string{"mailbox"}, shown: "smtp://" + s.address("mailbox") + " (read it with: windlass dev mail)",
		command: []string{s.Self, "run", "mailbox", s.path("data", "mailbox"), s.address("mailbox")},
	}
}

// SMTP returns the settings with which an Environment sends to the stack's mailbox.
func (s *Stack) SMTP() *adminv1.SMTP {
	return &adminv1.SMTP{Host: loopback, Port: s.Ports["mailbox"], Security: adminv1.MailPlain, From: "windlass@example.com"}
}

// Mail returns the mail for an address, or for anyone if that is empty.
func (s *Stack) Mail(to string) ([]mailbox.Letter, error) {
	letters, err := mailbox.Read(s.path("data", "mailbox"))
	return slices.DeleteFunc(letters, func(letter mailbox.Letter) bool { return to != "" && !slices.Contains(letter.To, to) }), err
}

func mailCommand() *cobra.Command {
	var to string
	command := stackCommand("mail", "Print the mail that Windlass has sent", func(_ context.Context, s *Stack, out io.Writer) error {
		if err := s.mustExist(); err != nil {
			return err
		}
		return s.printMail(out, to)
	})
	command.Flags().StringVar(&to, "to", "", "only the mail for this address")
	return command
}

func (s *Stack) printMail(out io.Writer, to string) error {
	letters, err := s.Mail(to)
	if err == nil && len(letters) == 0 {
		s.say("There is no mail.")
	}
	for _, letter := range letters {
		fmt.Fprintf(out, "To:      %s\nSubject: %s\nFile:    %s\n\n%s\n\n", strings.Join(letter.To, ", "), letter.Subject, letter.File, strings.TrimSpace(letter.Body))
	}
	return err
}
