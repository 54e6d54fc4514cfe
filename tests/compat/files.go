package compat

import (
	"context"
	"encoding/base64"
	"encoding/json"
	"os"
	"path/filepath"
	"slices"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/windlass-dev/windlass/internal/audit"
	"github.com/windlass-dev/windlass/internal/trail"
)

// auditLog is signed with a key that is no secret.
func auditLog(dir string) trail.Location {
	return trail.Location{Log: filepath.Join(dir, "audit"), KeyFile: filepath.Join(dir, "audit", "key.txt")}
}

// RecordAudit appends to the fixtures' audit log the first record of another log for each type and action that it lacks.
func RecordAudit(ctx context.Context, dir string, from trail.Location) error {
	kept, err := auditLog(dir).Open()
	if err != nil {
		return err
	}
	source, err := from.Open()
	if err != nil {
		return err
	}
	covered := map[[2]string]bool{}
	if err := kept.Follow(ctx, func(r audit.Record) { covered[[2]string{r.Type, r.Action}] = true }); err != nil {
		return err
	}
	var missing []audit.Event
	if err := source.Follow(ctx, func(r audit.Record) {
		if sort := [2]string{r.Type, r.Action}; !covered[sort] {
			missing, covered[sort] = append(missing, r.Event), true
		}
	}); err != nil {
		return err
	}
	return kept.Append(ctx, missing...)
}

func backupFile(dir string) string { return filepath.Join(dir, "backups", "windlass.json") }

// RecordBackup keeps one object of each kind from what "windlass backup" wrote, unless there is such a fixture.
func RecordBackup(dir string, backup *unstructured.UnstructuredList) error {
	if _, err := os.Stat(backupFile(dir)); err == nil {
		return nil
	}
	backup, covered := backup.DeepCopy(), map[string]bool{}
	backup.Items = slices.DeleteFunc(backup.Items, func(o unstructured.Unstructured) bool {
		repeated := covered[o.GetKind()]
		covered[o.GetKind()] = true
		return repeated
	})
	for _, o := range backup.Items {
		redact(&o)
		if data, _ := o.Object["data"].(map[string]any); o.GetKind() == "Secret" {
			for key := range data {
				data[key] = base64.StdEncoding.EncodeToString([]byte(redacted))
			}
		}
	}
	text, err := json.MarshalIndent(backup, "", " ")
	if err != nil {
		return err
	}
	return os.WriteFile(backupFile(dir), append(withoutPaths(text), '\n'), 0o644)
}
