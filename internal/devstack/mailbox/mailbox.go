// Package mailbox is an SMTP server that keeps every mail as a file, and delivers none.
package mailbox

import (
	"context"
	"errors"
	"fmt"
	"io"
	"mime"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/emersion/go-smtp"
	"github.com/wneessen/go-mail"
)

const maxMailBytes = 4 << 20

// Serve takes mail at address and puts it in dir, until ctx ends.
func Serve(ctx context.Context, dir, address string) error {
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return err
	}
	server := smtp.NewServer(smtp.BackendFunc(func(*smtp.Conn) (smtp.Session, error) { return Session{Dir: dir}, nil }))
	server.Addr, server.Domain, server.MaxMessageBytes, server.ReadTimeout = address, "localhost", maxMailBytes, time.Minute
	defer context.AfterFunc(ctx, func() { _ = server.Close() })()
	if err := server.ListenAndServe(); ctx.Err() == nil {
		return err
	}
	return nil
}

// Session takes mail from anyone for anyone.
type Session struct{ Dir string }

// Mail takes any sender.
func (Session) Mail(string, *smtp.MailOptions) error { return nil }

// Rcpt takes any recipient.
func (Session) Rcpt(string, *smtp.RcptOptions) error { return nil }

// Reset has nothing to forget.
func (Session) Reset() {}

// Logout has nothing to free.
func (Session) Logout() error { return nil }

// Data stores a mail under a name that sorts by arrival.
func (s Session) Data(content io.Reader) error {
	file, err := os.CreateTemp(s.Dir, fmt.Sprint(time.Now().UnixNano(), "-"))
	if err != nil {
		return err
	}
	_, err = io.Copy(file, content)
	if err := errors.Join(err, file.Close()); err != nil {
		return err
	}
	return os.Rename(file.Name(), file.Name()+".eml")
}

// Letter is a stored mail, decoded.
type Letter struct {
	File, Subject, Body string
	To                  []string
}

// Read returns the mail in dir, oldest first.
func Read(dir string) ([]Letter, error) {
	files, err := filepath.Glob(filepath.Join(dir, "*.eml"))
	var letters []Letter
	for _, file := range files {
		message, err := mail.EMLToMsgFromFile(file)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", file, err)
		}
		letter := Letter{File: file}
		if subjects := message.GetGenHeader(mail.HeaderSubject); len(subjects) > 0 {
			letter.Subject, _ = new(mime.WordDecoder).DecodeHeader(subjects[0])
		}
		for _, recipient := range message.GetTo() {
			letter.To = append(letter.To, recipient.Address)
		}
		for _, part := range message.GetParts() {
			content, err := part.GetContent()
			if err != nil {
				return nil, fmt.Errorf("%s: %w", file, err)
			}
			letter.Body += strings.ReplaceAll(string(content), "\r\n", "\n")
		}
		letters = append(letters, letter)
	}
	return letters, err
}
