package audit

import (
	"bytes"
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"time"

	"github.com/windlass-dev/windlass/internal/atomicfile"
)

// The limits of a File that sets none.
const (
	DefaultMaxSize   = 100 << 20
	DefaultRetention = 30 * 24 * time.Hour
)

// File is a log on disk that several processes may share.
type File struct {
	Path string
	// AnchorPath holds the key and both ends of the chain. Whoever can read it can forge the log.
	AnchorPath string
	// A log of MaxSize bytes is set aside as Path.<its last id>, and deleted after Retention.
	MaxSize   int64
	Retention time.Duration
}

type anchor struct {
	Version int    `json:"version"`
	Key     []byte `json:"key"`
	// Start is the last record that has been deleted for its age, and End the last that was written.
	Start Head `json:"start"`
	End   Head `json:"end"`
	// Size is the length of the current file at End.
	Size int64 `json:"size"`
}

// Append adds an event. It continues from the anchor, never from the log, so that it cannot cover up a removed line.
func (f File) Append(event Event) error {
	unlock, err := f.lock()
	if err != nil {
		return err
	}
	defer unlock()
	a, err := f.readAnchor()
	if errors.Is(err, fs.ErrNotExist) {
		a, err = f.start()
	}
	if err != nil {
		return err
	}
	log, err := os.OpenFile(f.Path, os.O_RDWR|os.O_CREATE|os.O_APPEND, 0o600)
	if err != nil {
		return err
	}
	defer log.Close()
	f.skipSetAside(&a)
	if err := a.catchUp(log); err != nil {
		return err
	}
	line, end, err := Chain{a.Key}.Seal(a.End, event)
	if err != nil {
		return err
	}
	if _, err := log.Write(line); err != nil {
		return err
	}
	a.End, a.Size = end, a.Size+int64(len(line))
	if err := log.Sync(); err != nil {
		return err
	}
	if err := f.writeAnchor(a); err != nil {
		return err
	}
	return f.tidy(a)
}

// start makes the anchor of a new log. Under a second key, a log that has records would never pass its check again.
func (f File) start() (anchor, error) {
	if info, err := os.Stat(f.Path); err == nil && info.Size() > 0 || len(f.setAside(Head{})) > 0 {
		return anchor{}, fmt.Errorf("the log's key is missing; put %s back or, to start a new log, move the folder %s elsewhere", f.AnchorPath, filepath.Dir(f.Path))
	}
	a := anchor{Version: formatVersion, Key: make([]byte, 32)}
	_, _ = rand.Read(a.Key)
	return a, f.writeAnchor(a)
}

// skipSetAside moves an anchor from a backup past the logs that have been set aside since. It never moves one back.
func (f File) skipSetAside(a *anchor) {
	if len(f.setAside(a.End)) == 0 {
		return
	}
	head := a.Start
	for _, path := range f.setAside(a.Start) {
		head, _ = follow(Chain{a.Key}, head, path, func(Record) {}) // Verify reports the damage.
	}
	if head.ID > a.End.ID {
		a.End, a.Size = head, 0
	}
}

// catchUp takes in what came after the anchor: many lines if that is from a backup, and a line or part of one if a writer was killed.
func (a *anchor) catchUp(log *os.File) error {
	info, err := log.Stat()
	if err != nil {
		return err
	}
	from := min(a.Size, info.Size())
	tail, err := io.ReadAll(io.NewSectionReader(log, from, info.Size()-from))
	if err != nil {
		return err
	}
	// Whatever does not continue the chain stays where it is, for Verify to report.
	whole := bytes.LastIndexByte(tail, '\n') + 1
	a.End, _ = Chain{a.Key}.Follow(a.End, bytes.NewReader(tail[:whole]), func(Record) {})
	rest, torn := tail[whole:], fmt.Appendf(nil, `{"version":%d,"id":%d,`, formatVersion, a.End.ID+1)
	if a.Size = info.Size(); len(rest) > 0 && bytes.HasPrefix(rest, torn[:min(len(torn), len(rest))]) {
		a.Size -= int64(len(rest))
		return log.Truncate(a.Size)
	}
	return nil
}

// tidy sets a full log aside, and deletes those that have been aside for long enough.
func (f File) tidy(a anchor) error {
	if f.MaxSize == 0 {
		f.MaxSize = DefaultMaxSize
	}
	if f.Retention == 0 {
		f.Retention = DefaultRetention
	}
	if a.Size >= f.MaxSize {
		if err := os.Rename(f.Path, fmt.Sprintf("%s.%020d", f.Path, a.End.ID)); err != nil {
			return err
		}
		a.Size = 0
	}
	for _, path := range f.setAside(a.Start) {
		if info, err := os.Stat(path); err != nil || time.Since(info.ModTime()) < f.Retention {
			break
		}
		// The signed time decides, so that backdating a file cannot get it deleted. A damaged one is evidence, and stays.
		var last time.Time
		end, err := follow(Chain{a.Key}, a.Start, path, func(r Record) { last = r.Time })
		if err != nil || time.Since(last) < f.Retention {
			break
		}
		a.Start = end
		if err := f.writeAnchor(a); err != nil {
			return err
		}
		if err := os.Remove(path); err != nil {
			return err
		}
	}
	return f.writeAnchor(a)
}

// Verify checks the whole log, shows each record to visit, and returns the head.
func (f File) Verify(visit func(Record)) (Head, error) {
	unlock, err := f.lock()
	if err != nil {
		return Head{}, err
	}
	defer unlock()
	a, err := f.readAnchor()
	if err != nil {
		return Head{}, fmt.Errorf("the audit log cannot be checked without its key: %w", err)
	}
	head, anchored := a.Start, a.Start == a.End
	for _, path := range append(f.setAside(a.Start), f.Path) {
		head, err = follow(Chain{a.Key}, head, path, func(r Record) {
			anchored = anchored || r.Signature == a.End.Signature
			visit(r)
		})
		if err != nil && !errors.Is(err, fs.ErrNotExist) {
			return head, err
		}
	}
	if !anchored {
		return head, fmt.Errorf("%s ends at record %d, but %d were written: lines were removed from its end", f.Path, head.ID, a.End.ID)
	}
	return head, nil
}

func follow(chain Chain, head Head, path string, visit func(Record)) (Head, error) {
	file, err := os.Open(path)
	if err != nil {
		return head, err
	}
	defer file.Close()
	if head, err = chain.Follow(head, file, visit); err != nil {
		return head, fmt.Errorf("%s, %w", path, err)
	}
	return head, nil
}

// setAside lists the full logs with records after start, oldest first.
func (f File) setAside(start Head) (paths []string) {
	entries, _ := os.ReadDir(filepath.Dir(f.Path))
	for _, entry := range entries {
		suffix, ours := strings.CutPrefix(entry.Name(), filepath.Base(f.Path)+".")
		if last, err := strconv.ParseUint(suffix, 10, 64); ours && err == nil && last > start.ID {
			paths = append(paths, f.Path+"."+suffix)
		}
	}
	return paths
}

func (f File) readAnchor() (a anchor, err error) {
	data, err := os.ReadFile(f.AnchorPath)
	if err == nil && (json.Unmarshal(data, &a) != nil || a.Version != formatVersion || len(a.Key) == 0) {
		err = fmt.Errorf("%s is not an audit anchor of version %d", f.AnchorPath, formatVersion)
	}
	return a, err
}

func (f File) writeAnchor(a anchor) error {
	data, err := json.Marshal(a)
	if err != nil {
		return err
	}
	return atomicfile.Write(f.AnchorPath, data, 0o600)
}

// lock locks the log's folder, since the log itself gets renamed.
func (f File) lock() (unlock func(), err error) {
	return atomicfile.LockFolder(filepath.Dir(f.Path))
}
