// Package audit keeps logs in which an edited, removed, added or moved line shows. A Chain signs and checks the lines
// wherever they are stored, and a File stores them on disk.
package audit

import (
	"bufio"
	"bytes"
	"crypto/hmac"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"regexp"
	"time"
)

const (
	formatVersion = 1
	maxLine       = 1 << 20
	// signatureField ends each line, and the signature covers every byte before it.
	signatureField = `,"signature":"`
)

// ErrSignature is the error for a line that the key did not sign as it stands.
var ErrSignature = errors.New("the signature does not match: the line was changed, or written with another key")

// Event is something that happened.
type Event struct {
	Time     time.Time `json:"timestamp"`
	Type     string    `json:"event_type"`
	Actor    string    `json:"actor"`
	Resource string    `json:"resource"`
	Action   string    `json:"action"`
	Result   string    `json:"result"`
	// Details are masked where their name or form suggests a credential.
	Details map[string]string `json:"details,omitempty"`
	// Correlation is shared by the events of one operation.
	Correlation string `json:"correlation_id,omitempty"`
}

// Record is a line of a log.
type Record struct {
	Version int    `json:"version"`
	ID      uint64 `json:"id"`
	Event
	Previous  string `json:"previous"`
	Signature string `json:"signature,omitempty"`
}

// Head names the last record of a chain. The zero Head comes before the first. A log that was cut short is still a
// valid chain, so only a Head that is kept elsewhere shows the loss.
type Head struct {
	ID        uint64 `json:"id"`
	Signature string `json:"signature"`
}

// Chain signs each record, with the signature of the one before, under a secret key.
type Chain struct{ Key []byte }

// Seal returns the line, with its line end, that records an event after a head, and the new head.
func (c Chain) Seal(after Head, event Event) ([]byte, Head, error) {
	event.Time, event.Details = event.Time.UTC(), Masked(event.Details)
	record := Record{Version: formatVersion, ID: after.ID + 1, Event: event, Previous: after.Signature}
	body, err := json.Marshal(record)
	if err != nil {
		return nil, after, err
	}
	line, signature := c.sign(bytes.TrimSuffix(body, []byte("}")))
	if len(line) >= maxLine {
		return nil, after, fmt.Errorf("an audit record may have %d bytes, and this %s has %d", maxLine, event.Type, len(line))
	}
	return append(line, '\n'), Head{record.ID, signature}, nil
}

func (c Chain) sign(body []byte) (line []byte, signature string) {
	mac := hmac.New(sha256.New, c.Key)
	mac.Write(body)
	signature = hex.EncodeToString(mac.Sum(nil))
	return fmt.Appendf(nil, `%s%s%s"}`, body, signatureField, signature), signature
}

// Follow checks that the lines continue a head, shows each record to visit, and returns the last good head.
func (c Chain) Follow(head Head, lines io.Reader, visit func(Record)) (Head, error) {
	scanner := bufio.NewScanner(lines)
	scanner.Buffer(nil, maxLine+len("\r\n"))
	number := 1
	for ; scanner.Scan(); number++ {
		record, err := c.open(head, scanner.Bytes())
		if err != nil {
			return head, fmt.Errorf("line %d: %w", number, err)
		}
		head = Head{record.ID, record.Signature}
		visit(record)
	}
	if err := scanner.Err(); err != nil {
		return head, fmt.Errorf("line %d: %w", number, err)
	}
	return head, nil
}

func (c Chain) open(after Head, line []byte) (record Record, err error) {
	signed, _ := c.sign(line[:max(0, bytes.LastIndex(line, []byte(signatureField)))])
	switch err = json.Unmarshal(line, &record); {
	// This comes first, as a later version may sign in another way.
	case record.Version > formatVersion:
		err = fmt.Errorf("the record has format version %d, and this program reads version %d; use a newer Windlass, or else the line was changed", record.Version, formatVersion)
	case !hmac.Equal(signed, line):
		err = ErrSignature
	case err != nil:
	case record.ID != after.ID+1 || record.Previous != after.Signature:
		err = fmt.Errorf("record %d does not follow record %d: lines were removed or moved", record.ID, after.ID)
	}
	return record, err
}

var (
	credentialName = regexp.MustCompile(`(?i)password|passphrase|secret|token|credential|private`)
	credentialForm = regexp.MustCompile(`AGE-SECRET-KEY-\S+|(?s:-----BEGIN [A-Z ]*PRIVATE KEY.*)|(://)[^/\s]+(@)`)
)

// Masked returns details as a log holds them.
func Masked(details map[string]string) map[string]string {
	safe := make(map[string]string, len(details))
	for name, value := range details {
		if credentialName.MatchString(name) {
			value = "***"
		}
		safe[name] = credentialForm.ReplaceAllString(value, "${1}***${2}")
	}
	return safe
}
