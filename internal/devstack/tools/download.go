package tools

import (
	"context"
	"crypto/sha1" //nolint:gosec // Keycloak publishes no stronger checksum. It guards against damage; TLS does the rest.
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"io"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"time"
)

const downloadTimeout = 15 * time.Minute

// download is a file that a program's makers publish.
type download struct {
	url string
	// checksums is the address of a text that holds the file's SHA-256 or SHA-1.
	checksums string
	// inArchive is the file or folder to take, if the download is a .tar.gz.
	inArchive string
}

// fetch puts a download at target, whole or not at all.
func (c Cache) fetch(ctx context.Context, d download, target string) error {
	c.say("Downloading %s", d.url)
	var published strings.Builder
	if err := get(ctx, d.checksums, &published); err != nil {
		return err
	}
	return c.stage(target, func(scratch string) (string, error) {
		file, err := os.OpenFile(filepath.Join(scratch, "download"), os.O_WRONLY|os.O_CREATE, 0o700) //nolint:gosec // It may be a program.
		if err != nil {
			return "", err
		}
		strong, weak := sha256.New(), sha1.New() //nolint:gosec // See the import.
		err = get(ctx, d.url, io.MultiWriter(file, strong, weak))
		if closeErr := file.Close(); err == nil {
			err = closeErr
		}
		switch sums := published.String(); {
		case err != nil:
			return "", err
		case !strings.Contains(sums, hex.EncodeToString(strong.Sum(nil))) && !strings.Contains(sums, hex.EncodeToString(weak.Sum(nil))):
			return "", fmt.Errorf("%s does not match its published checksum", d.url)
		case d.inArchive == "":
			return file.Name(), nil
		}
		return filepath.Join(scratch, d.inArchive), unpack(ctx, file.Name(), scratch)
	})
}

// stage lets produce work in a scratch folder, and moves the path that it returns to target.
func (c Cache) stage(target string, produce func(scratch string) (string, error)) error {
	scratch, err := os.MkdirTemp(c.Dir, "partial-")
	if err != nil {
		return err
	}
	defer func() { _ = os.RemoveAll(scratch) }()
	produced, err := produce(scratch)
	if err == nil {
		err = os.MkdirAll(filepath.Dir(target), 0o750)
	}
	if err != nil {
		return err
	}
	return os.Rename(produced, target)
}

func unpack(ctx context.Context, archive, into string) error {
	return run(exec.CommandContext(ctx, "tar", "-xzf", archive, "-C", into))
}

func get(ctx context.Context, url string, into io.Writer) error {
	ctx, cancel := context.WithTimeout(ctx, downloadTimeout)
	defer cancel()
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, url, nil)
	if err != nil {
		return err
	}
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return err
	}
	defer response.Body.Close()
	if response.StatusCode != http.StatusOK {
		return fmt.Errorf("%s: %s", url, response.Status)
	}
	_, err = io.Copy(into, response.Body)
	return err
}
