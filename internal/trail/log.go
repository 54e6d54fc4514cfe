// Package trail is the control plane's audit log: grants, Decisions, revocations and rollouts, kept outside the cluster.
//
// The log is one audit.Chain, cut into segments that are written once and named after their first record. Of two
// writers that continue the same record only one can create the segment, so they need no lock and no leader.
package trail

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"regexp"
	"slices"
	"strings"

	"github.com/spf13/pflag"
	"golang.org/x/sync/errgroup"

	"github.com/windlass-dev/windlass/internal/audit"
	"github.com/windlass-dev/windlass/internal/textfile"
)

const (
	minKeyLength  = 32
	parallelReads = 32
)

var segmentName = regexp.MustCompile(`^[0-9]{20}\.jsonl$`)

var errOverwrites = errors.New("the audit log's store lets a file be overwritten; use one that honours If-None-Match")

func segmentAfter(head audit.Head) string { return fmt.Sprintf("%020d.jsonl", head.ID+1) }

// shelf holds files that never change.
type shelf interface {
	// list returns the names that sort after one, in order.
	list(ctx context.Context, after string) ([]string, error)
	read(ctx context.Context, name string) ([]byte, error)
	// create fails with fs.ErrExist if the name is taken.
	create(ctx context.Context, name string, data []byte) error
}

// Location says where a log and its key are.
type Location struct{ Log, KeyFile string }

// Bind declares the flags that set a Location.
func (l *Location) Bind(flags *pflag.FlagSet) {
	flags.StringVar(&l.Log, "audit-log", os.Getenv("WINDLASS_AUDIT_LOG"), "folder, or s3://BUCKET/PREFIX, of the audit log ($WINDLASS_AUDIT_LOG)")
	flags.StringVar(&l.KeyFile, "audit-key-file", os.Getenv("WINDLASS_AUDIT_KEY_FILE"), "file with the key that signs it ($WINDLASS_AUDIT_KEY_FILE)")
}

// Open returns the log, before its first record. It reads only the key.
func (l Location) Open() (*Log, error) {
	if l.Log == "" || l.KeyFile == "" {
		return nil, errors.New("give --audit-log and --audit-key-file, or set WINDLASS_AUDIT_LOG and WINDLASS_AUDIT_KEY_FILE")
	}
	key, err := os.ReadFile(l.KeyFile)
	if err == nil {
		key, err = textfile.Plain(key)
	}
	if key = bytes.TrimSpace(key); err == nil && len(key) < minKeyLength {
		err = fmt.Errorf("it has %d characters, and needs %d", len(key), minKeyLength)
	}
	if err != nil {
		return nil, fmt.Errorf("reading the audit log's key, which is text such as that of \"openssl rand -hex 32\": %w", err)
	}
	log := &Log{chain: audit.Chain{Key: key}, shelf: folder(l.Log)}
	if strings.Contains(l.Log, "://") {
		log.shelf, err = openBucket(l.Log)
	}
	return log, err
}

// Log is a place in an audit log. It is for one goroutine.
type Log struct {
	chain audit.Chain
	shelf shelf
	// head is the last record that was read, and segment its file.
	head    audit.Head
	segment string
	// Once the shelf has been given a second write, exclusive says that it refused that, and overwrites that it did not.
	exclusive, overwrites bool
}

// Head names the last record that was read.
func (l *Log) Head() audit.Head { return l.head }

// Follow checks the records that it has not read before, and shows them to visit. It stops before a damaged segment.
func (l *Log) Follow(ctx context.Context, visit func(audit.Record)) error {
	names, err := l.shelf.list(ctx, l.segment)
	if err != nil {
		return fmt.Errorf("reading the audit log: %w", err)
	}
	names = slices.DeleteFunc(names, func(name string) bool { return !segmentName.MatchString(name) })
	for batch := range slices.Chunk(names, parallelReads) {
		var group errgroup.Group
		contents := make([][]byte, len(batch))
		for i, name := range batch {
			group.Go(func() (err error) {
				contents[i], err = l.shelf.read(ctx, name)
				return err
			})
		}
		if err := group.Wait(); err != nil {
			return fmt.Errorf("reading the audit log: %w", err)
		}
		for i, name := range batch {
			if err := l.take(name, contents[i], visit); err != nil {
				return fmt.Errorf("the audit log fails its check at %s: %w", name, err)
			}
		}
	}
	return nil
}

func (l *Log) take(name string, lines []byte, visit func(audit.Record)) error {
	if expected := segmentAfter(l.head); name != expected {
		return fmt.Errorf("%s should come next: records were removed or moved", expected)
	}
	var records []audit.Record
	head, err := l.chain.Follow(l.head, bytes.NewReader(lines), func(r audit.Record) { records = append(records, r) })
	if errors.Is(err, audit.ErrSignature) && head.ID == 0 {
		return fmt.Errorf("%w. That is the first record, so put back the key that the log began with, and restart any worker that has another. "+
			"If the key is lost, keep these files, and give the workers a new folder or prefix", err)
	}
	if err != nil {
		return err
	}
	if len(records) == 0 {
		return errors.New("it is empty: records were removed")
	}
	for _, record := range records {
		visit(record)
	}
	l.head, l.segment = head, name
	return nil
}

// Append writes all of the events after the last record that was read, or none. The next Follow reads them.
// If another writer came first, the error is fs.ErrExist.
func (l *Log) Append(ctx context.Context, events ...audit.Event) error {
	if l.overwrites {
		return errOverwrites
	}
	var segment []byte
	head, name := l.head, segmentAfter(l.head)
	for _, event := range events {
		line, next, err := l.chain.Seal(head, event)
		if err != nil {
			return err
		}
		segment, head = append(segment, line...), next
	}
	if len(segment) == 0 {
		return nil
	}
	if err := l.shelf.create(ctx, name, segment); err != nil || l.exclusive {
		return err
	}
	// Some stores that speak S3 ignore the condition, and there two writers would overwrite each other.
	switch err := l.shelf.create(ctx, name, segment); {
	case err == nil:
		l.overwrites = true
		return errOverwrites
	case !errors.Is(err, fs.ErrExist):
		return err
	}
	l.exclusive = true
	return nil
}
