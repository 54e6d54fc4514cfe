package audit

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func newFile(t *testing.T, events int) File {
	f := File{Path: filepath.Join(t.TempDir(), "audit.log"), AnchorPath: filepath.Join(t.TempDir(), "anchor.json")}
	for range events {
		require.NoError(t, f.Append(Event{Time: time.Now(), Type: "key.rotated", Actor: "ann", Details: map[string]string{"files": "7"}}))
	}
	return f
}

func read(t *testing.T, path string) string {
	data, err := os.ReadFile(path)
	require.NoError(t, err)
	return string(data)
}

func ids(f File) (found []uint64, err error) {
	_, err = f.Verify(func(r Record) { found = append(found, r.ID) })
	return found, err
}

func TestEveryChangeToTheLogShowsAndLaterEventsDoNotHideIt(t *testing.T) {
	replace := func(index int, old, with string) func([]string) []string {
		return func(l []string) []string { l[index] = strings.Replace(l[index], old, with, 1); return l }
	}
	for name, test := range map[string]struct {
		change func(lines []string) []string
		want   string
	}{
		"an edited actor":       {replace(1, "ann", "bob"), "line 2: the signature does not match"},
		"an edited detail":      {replace(0, `"7"`, `"8"`), "line 1: the signature does not match"},
		"an edited last line":   {replace(2, "ann", "a longer name"), "line 3: the signature does not match"},
		"an added field":        {replace(2, "}\n", `,"actor":"bob"}`+"\n"), "line 3: the signature does not match"},
		"a later format":        {replace(2, `"version":1`, `"version":2`), "line 3: the record has format version 2, and this program reads version 1"},
		"a deleted first line":  {func(l []string) []string { return l[1:] }, "line 1: record 2 does not follow record 0"},
		"a deleted middle line": {func(l []string) []string { return slices.Delete(l, 1, 2) }, "line 2: record 3 does not follow record 1"},
		"a deleted last line":   {func(l []string) []string { return l[:2] }, "ends at record 2, but 3 were written"},
		"an emptied log":        {func([]string) []string { return nil }, "ends at record 0, but 3 were written"},
		"swapped lines":         {func(l []string) []string { return []string{l[0], l[2], l[1]} }, "line 2: record 3 does not follow"},
		"a repeated line":       {func(l []string) []string { return append(l, l[2]) }, "line 4: record 3 does not follow record 3"},
	} {
		t.Run(name, func(t *testing.T) {
			f := newFile(t, 3)
			found, err := ids(f)
			require.NoError(t, err)
			require.Equal(t, []uint64{1, 2, 3}, found)

			changed := test.change(slices.Collect(strings.Lines(read(t, f.Path))))
			require.NoError(t, os.WriteFile(f.Path, []byte(strings.Join(changed, "")), 0o600))
			_, err = ids(f)
			assert.ErrorContains(t, err, test.want)

			require.NoError(t, f.Append(Event{}))
			_, err = ids(f)
			assert.Error(t, err)
		})
	}
}

func TestAKilledWriterLeavesALogThatGoesOn(t *testing.T) {
	for lost, want := range map[int][]uint64{0: {1, 2, 3}, 1: {1, 2}, 100: {1, 2}} {
		f := newFile(t, 1)
		before := read(t, f.AnchorPath)
		require.NoError(t, f.Append(Event{}))
		require.NoError(t, os.WriteFile(f.AnchorPath, []byte(before), 0o600))
		require.NoError(t, os.Truncate(f.Path, int64(len(read(t, f.Path))-lost)))

		require.NoError(t, f.Append(Event{}))
		found, err := ids(f)
		require.NoError(t, err, "%d bytes lost", lost)
		assert.Equal(t, want, found)
	}
}

func TestALostOrOldAnchorCostsNoRecord(t *testing.T) {
	f := newFile(t, 1)
	old := read(t, f.AnchorPath)
	f.MaxSize = 1
	require.NoError(t, f.Append(Event{}))
	f.MaxSize = 0
	for range 3 {
		require.NoError(t, f.Append(Event{Actor: strings.Repeat("a", maxLine/2)}))
	}
	require.NoError(t, os.Remove(f.AnchorPath))
	assert.ErrorContains(t, f.Append(Event{}), "put "+f.AnchorPath+" back")

	require.NoError(t, os.WriteFile(f.AnchorPath, []byte(old), 0o600))
	require.NoError(t, f.Append(Event{}))
	found, err := ids(f)
	require.NoError(t, err)
	assert.Equal(t, []uint64{1, 2, 3, 4, 5, 6}, found)
}

func TestTheChainSpansFullLogsAndOutlivesExpiredOnes(t *testing.T) {
	f := newFile(t, 0)
	f.MaxSize = 1
	old := time.Now().Add(-2 * DefaultRetention)
	for _, at := range []time.Time{old, time.Now(), time.Now()} {
		require.NoError(t, f.Append(Event{Time: at}))
	}
	aside := f.setAside(Head{})
	require.Len(t, aside, 3)
	for _, path := range aside {
		require.NoError(t, os.Chtimes(path, old, old))
	}
	require.NoError(t, f.Append(Event{Time: time.Now()}))
	found, err := ids(f)
	require.NoError(t, err)
	assert.Equal(t, []uint64{2, 3, 4}, found, "only the log whose records are old expires")

	require.NoError(t, os.Remove(aside[1]))
	_, err = ids(f)
	assert.ErrorContains(t, err, "record 3 does not follow record 1")
}

func TestWritersTakeTurnsAndCredentialsAreMasked(t *testing.T) {
	f := newFile(t, 0)
	var writers sync.WaitGroup
	for range 8 {
		writers.Go(func() {
			assert.NoError(t, f.Append(Event{Details: map[string]string{
				"admin_password": "hunter2", "error": "https://ann:hunter2@git.example.com refused AGE-SECRET-KEY-1HUNTER2",
			}}))
		})
	}
	writers.Wait()
	head, err := f.Verify(func(r Record) {
		assert.Equal(t, map[string]string{"admin_password": "***", "error": "https://***@git.example.com refused ***"}, r.Details)
	})
	require.NoError(t, err)
	assert.EqualValues(t, 8, head.ID)
}
