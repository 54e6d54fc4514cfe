package backup

import (
	"archive/tar"
	"bytes"
	"compress/gzip"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"slices"
	"time"

	"filippo.io/age"
)

const (
	formatVersion = 1
	manifestName  = "manifest.json"
	maxSize       = 512 << 20
)

// Archive is a backup in clear. It holds every credential of its cluster.
type Archive struct {
	Manifest
	files map[string][]byte
}

// Manifest is the first member of a backup.
type Manifest struct {
	Version      int       `json:"version"`
	Organization string    `json:"organization"`
	Cluster      string    `json:"cluster"`
	CreatedAt    time.Time `json:"created_at"`
	// SHA256 has the digest of every other member.
	SHA256 map[string]string `json:"sha256"`
}

// Members returns the names of the files, sorted.
func (a *Archive) Members() []string { return slices.Sorted(maps.Keys(a.files)) }

func (a *Archive) digests() map[string]string {
	sums := map[string]string{}
	for name, data := range a.files {
		sums[name] = fmt.Sprintf("%x", sha256.Sum256(data))
	}
	return sums
}

// Seal returns the archive as a .tar.gz that is encrypted with age.
func (a *Archive) Seal(passphrase string) ([]byte, error) {
	recipient, err := age.NewScryptRecipient(passphrase)
	if err != nil {
		return nil, err
	}
	var sealed bytes.Buffer
	encrypted, err := age.Encrypt(&sealed, recipient)
	if err != nil {
		return nil, err
	}
	err = errors.Join(a.pack(encrypted), encrypted.Close())
	return sealed.Bytes(), err
}

func (a *Archive) pack(to io.Writer) error {
	a.Version, a.SHA256 = formatVersion, a.digests()
	manifest, err := json.MarshalIndent(a.Manifest, "", "  ")
	compressed := gzip.NewWriter(to)
	members := tar.NewWriter(compressed)
	size := 0
	add := func(name string, data []byte) {
		if err == nil {
			err = members.WriteHeader(&tar.Header{Name: name, Mode: 0o600, Size: int64(len(data)), ModTime: a.CreatedAt})
		}
		if size += len(data); err == nil {
			_, err = members.Write(data)
		}
	}
	add(manifestName, manifest)
	for _, name := range a.Members() {
		add(name, a.files[name])
	}
	if size > maxSize {
		return errTooLarge
	}
	return errors.Join(err, members.Close(), compressed.Close())
}

var errTooLarge = fmt.Errorf("a backup may hold %d MiB", maxSize>>20)

// Open decrypts a backup, and checks that it is whole.
func Open(sealed io.Reader, passphrase string) (*Archive, error) {
	identity, err := age.NewScryptIdentity(passphrase)
	if err != nil {
		return nil, err
	}
	decrypted, err := age.Decrypt(sealed, identity)
	if _, wrong := errors.AsType[*age.NoIdentityMatchError](err); wrong {
		return nil, errors.New("the passphrase is wrong")
	} else if err != nil {
		return nil, errors.New("it is not a Windlass backup, or is damaged; openCenter's backups are not read")
	}
	a, err := unpack(decrypted)
	if err != nil {
		return nil, fmt.Errorf("the backup cannot be used: %w", err)
	}
	return a, nil
}

func unpack(from io.Reader) (*Archive, error) {
	compressed, err := gzip.NewReader(from)
	if err != nil {
		return nil, err
	}
	a, size := &Archive{files: map[string][]byte{}}, int64(0)
	for members := tar.NewReader(compressed); ; {
		header, err := members.Next()
		if errors.Is(err, io.EOF) {
			break
		} else if err != nil {
			return nil, err
		}
		if size += min(header.Size, maxSize+1); size > maxSize {
			return nil, errTooLarge
		}
		if header.Typeflag != tar.TypeReg || !fs.ValidPath(header.Name) {
			return nil, fmt.Errorf("%q is not a file within it", header.Name)
		}
		if a.files[header.Name], err = io.ReadAll(members); err != nil {
			return nil, err
		}
	}
	// Only reading to the end shows that the end is there.
	if _, err := io.Copy(io.Discard, io.LimitReader(compressed, maxSize)); err != nil {
		return nil, err
	}
	if err := json.Unmarshal(a.files[manifestName], &a.Manifest); err != nil {
		return nil, fmt.Errorf("%s: %w", manifestName, err)
	}
	if a.Version != formatVersion {
		return nil, fmt.Errorf("it has format version %d, and this program reads version %d", a.Version, formatVersion)
	}
	if delete(a.files, manifestName); !maps.Equal(a.digests(), a.SHA256) {
		return nil, errors.New("its files are not those that its manifest lists")
	}
	return a, nil
}
