// Package archive moves a workspace's files in and out of a zip, within limits.
package archive

import (
	"archive/zip"
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"path"
	"slices"
	"strings"
	"time"

	"golang.org/x/text/encoding/charmap"
)

// The limits of a workspace that arrives from outside.
const (
	MaxFiles = 10_000
	MaxSize  = 256 << 20
)

// The errors for a workspace past a limit.
var (
	ErrTooMany  = fmt.Errorf("there are more than the limit of %d files", MaxFiles)
	ErrTooLarge = fmt.Errorf("the files come to more than the limit of %d MB", MaxSize>>20)
)

// IsZip reports whether data starts as a zip does.
func IsZip(data []byte) bool {
	return bytes.HasPrefix(data, []byte("PK\x03\x04")) || bytes.HasPrefix(data, []byte("PK\x05\x06"))
}

// CleanName returns a name with forward slashes, and refuses one that would leave the workspace.
func CleanName(name string) (string, error) {
	clean := path.Clean(strings.ReplaceAll(name, `\`, "/"))
	if !fs.ValidPath(clean) || clean == "." {
		return "", fmt.Errorf("the file name %q does not lie inside the workspace", name)
	}
	return clean, nil
}

// Writer writes a zip. The same files always give the same bytes.
type Writer struct{ *zip.Writer }

// NewWriter returns one that must be closed.
func NewWriter(to io.Writer) *Writer { return &Writer{zip.NewWriter(to)} }

// Add begins a file of some size.
func (w *Writer) Add(name string, size int) (io.Writer, error) {
	// Compressing less than this gains little, and setting out to do so takes far longer than making the file did.
	const leastCompressed = 512
	header := &zip.FileHeader{Name: name, Method: zip.Deflate, Modified: time.Date(2000, 1, 1, 12, 0, 0, 0, time.UTC)}
	if size < leastCompressed {
		header.Method = zip.Store
	}
	return w.CreateHeader(header)
}

// Zip packs files.
func Zip(files map[string][]byte) ([]byte, error) {
	var out bytes.Buffer
	w := NewWriter(&out)
	for _, name := range slices.Sorted(maps.Keys(files)) {
		entry, err := w.Add(name, len(files[name]))
		if err != nil {
			return nil, err
		}
		if _, err := entry.Write(files[name]); err != nil {
			return nil, err
		}
	}
	err := w.Close()
	return out.Bytes(), err
}

// Unzip unpacks the files that wanted accepts. It checks the limits before it inflates anything;
// archive/zip then fails any entry that turns out larger than it claimed.
func Unzip(data []byte, wanted func(name string) bool) (map[string][]byte, error) {
	r, err := zip.NewReader(bytes.NewReader(data), int64(len(data)))
	if err != nil && !errors.Is(err, zip.ErrInsecurePath) {
		return nil, fmt.Errorf("the zip cannot be read: %w", err)
	}
	entries, size := map[string]*zip.File{}, uint64(0)
	for _, entry := range r.File {
		name := entry.Name
		if !fs.ValidPath(name) && entry.NonUTF8 {
			// Windows Explorer writes names in the OEM code page.
			name, _ = charmap.CodePage437.NewDecoder().String(name)
		}
		if !entry.Mode().IsRegular() || strings.HasSuffix(name, `\`) {
			continue
		}
		name, err = CleanName(name)
		if err != nil {
			return nil, err
		}
		if !wanted(name) {
			continue
		}
		if entries[name] != nil {
			return nil, fmt.Errorf("the zip holds %s twice", name)
		}
		entries[name] = entry
		if len(entries) > MaxFiles {
			return nil, ErrTooMany
		}
		size += min(entry.UncompressedSize64, MaxSize+1)
		if size > MaxSize {
			return nil, ErrTooLarge
		}
	}
	files := map[string][]byte{}
	for name, entry := range entries {
		files[name], err = inflate(entry)
		if err != nil {
			return nil, fmt.Errorf("%s in the zip cannot be read: %w", name, err)
		}
	}
	return files, nil
}

func inflate(entry *zip.File) ([]byte, error) {
	const encrypted = 1
	if entry.Flags&encrypted != 0 {
		return nil, errors.New("it has a password; unpack the zip and drop its folder")
	}
	r, err := entry.Open()
	if err != nil {
		return nil, err
	}
	data, err := io.ReadAll(r)
	return data, errors.Join(err, r.Close())
}
