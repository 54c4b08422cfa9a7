// Package share writes a workspace into the fragment of a URL, and reads it back.
//
// A fragment is "share=", a format version, a dot, and the payload in unpadded base64url. In version 1 the
// payload is raw DEFLATE of the title and then each file's name and bytes, every one of them preceded by
// its length as a varint. Links outlive releases, so a version is never changed or dropped.
package share

import (
	"bytes"
	"compress/flate"
	"encoding/base64"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"

	"github.com/debatch/debatch/internal/app/archive"
)

// Prefix starts every share fragment.
const Prefix = "share="

// MaxSize is the most that a link holds once inflated, in bytes.
const MaxSize = 8 << 20

// maxLength leaves room for the site's address under the 1,048,576 characters past which Firefox opens no link.
const maxLength = 1_040_000

// viewName is the hidden file that holds a link's view. A playground that knows no views takes it for clutter.
const viewName = ".view.json"

var (
	errDamaged  = errors.New("this link is damaged or was cut short; ask for it again, or for the workspace as a zip")
	errTooLarge = fmt.Errorf("a share link holds at most %d MB of files; leave out a large one, or pass the workspace on as a zip", MaxSize>>20)
	errTooLong  = errors.New("the link would pass the million characters that every browser opens; leave out a large file, or pass the workspace on as a zip")
)

// Workspace is what a link carries.
type Workspace struct {
	Title string
	Files map[string][]byte
	// View says what the sender was looking at. It may be empty.
	View []byte
}

// Fragment returns what follows # in the playground's address.
func Fragment(w Workspace) (string, error) {
	payload := appendPart(nil, []byte(w.Title))
	for _, name := range slices.Sorted(maps.Keys(w.Files)) {
		if len(payload)+len(w.Files[name]) > MaxSize {
			return "", errTooLarge
		}
		payload = appendPart(appendPart(payload, []byte(name)), w.Files[name])
	}
	if len(w.View) > 0 {
		payload = appendPart(appendPart(payload, []byte(viewName)), w.View)
	}
	if len(payload) > MaxSize {
		return "", errTooLarge
	}
	var packed bytes.Buffer
	deflater, err := flate.NewWriter(&packed, flate.DefaultCompression)
	if err != nil {
		return "", err
	}
	_, err = deflater.Write(payload)
	if err := errors.Join(err, deflater.Close()); err != nil {
		return "", err
	}
	if base64.RawURLEncoding.EncodedLen(packed.Len()) > maxLength {
		return "", errTooLong
	}
	return Prefix + "1." + base64.RawURLEncoding.EncodeToString(packed.Bytes()), nil
}

func appendPart(dst, part []byte) []byte {
	return append(binary.AppendUvarint(dst, uint64(len(part))), part...)
}

// Parse reads a fragment, without its #.
func Parse(fragment string) (Workspace, error) {
	version, text, found := strings.Cut(strings.TrimPrefix(fragment, Prefix), ".")
	if !found {
		return Workspace{}, errDamaged
	}
	if version != "1" {
		return Workspace{}, errors.New("this link was made by a newer playground; reload while online to get that version")
	}
	packed := base64.NewDecoder(base64.RawURLEncoding, strings.NewReader(text))
	payload, err := io.ReadAll(io.LimitReader(flate.NewReader(packed), MaxSize+1))
	if err != nil {
		return Workspace{}, errDamaged
	}
	if len(payload) > MaxSize {
		return Workspace{}, errTooLarge
	}
	return parsePayload(payload)
}

func parsePayload(payload []byte) (Workspace, error) {
	var parts [][]byte
	for len(payload) > 0 {
		size, used := binary.Uvarint(payload)
		if used <= 0 || size > uint64(len(payload)-used) {
			return Workspace{}, errDamaged
		}
		if len(parts) > 2*archive.MaxFiles {
			return Workspace{}, archive.ErrTooMany
		}
		end := used + int(size)
		parts = append(parts, payload[used:end:end])
		payload = payload[end:]
	}
	if len(parts)%2 == 0 {
		return Workspace{}, errDamaged
	}
	w := Workspace{Title: strings.ToValidUTF8(string(parts[0]), "\uFFFD"), Files: map[string][]byte{}}
	for pair := range slices.Chunk(parts[1:], 2) {
		name, err := archive.CleanName(string(pair[0]))
		if err != nil {
			return Workspace{}, err
		}
		if name == viewName {
			w.View = pair[1]
		} else {
			w.Files[name] = pair[1]
		}
	}
	return w, nil
}
