// Package protocol is what the playground's page and its worker say to each other: Requests one way, Frames the other.
//
// Offsets in text count UTF-16 units, as the editors do. Bytes travel beside the JSON, as numbered blobs.
// web/src/playground/messages.ts is generated from these types and from every action's.
package protocol

import (
	"bytes"
	"encoding/json"
	"fmt"
	"reflect"
	"strings"
	"unicode"
)

// Request carries one action from the page. In JSON, the action's fields stand beside the serial and the name.
type Request struct {
	// Serial is acknowledged by the next frame.
	Serial int
	// Name says which action it is: see NameOf.
	Name string
	// Blobs are the bytes of the files that the action names.
	Blobs [][]byte
	// Unread, unless it is nil, stands for the Blobs.
	Unread Unread

	fields []byte
}

// Unread is files that the page has handed over without reading them, because they are large.
type Unread interface {
	// Size is that of them all.
	Size() int
	// Read returns each file's bytes, up to a limit.
	Read(limit int) ([][]byte, error)
}

// NewRequest returns the request that the page would send for an action.
func NewRequest(action any, blobs ...[]byte) Request {
	return Request{Name: NameOf(action), Blobs: blobs, fields: FieldsOf(action)}
}

// UnmarshalJSON leaves the action's own fields for Decode, since their type depends on the name.
func (r *Request) UnmarshalJSON(data []byte) error {
	var head struct {
		Serial int
		Name   string
	}
	if err := json.Unmarshal(data, &head); err != nil {
		return err
	}
	*r = Request{Serial: head.Serial, Name: head.Name, fields: bytes.Clone(data)}
	return nil
}

// Decode fills in an action, which is a pointer to a struct.
func (r Request) Decode(action any) error {
	if err := json.Unmarshal(r.fields, action); err != nil {
		return err
	}
	if carrier, carries := action.(interface{ attach([][]byte) error }); carries {
		return carrier.attach(r.Blobs)
	}
	return nil
}

// NameOf returns the name of an action's type in kebab case: OpenFiles is open-files.
func NameOf(action any) string {
	typeName := reflect.TypeOf(action).Name()
	var name strings.Builder
	name.Grow(2 * len(typeName))
	for i, letter := range typeName {
		if i > 0 && unicode.IsUpper(letter) {
			name.WriteByte('-')
		}
		name.WriteRune(unicode.ToLower(letter))
	}
	return name.String()
}

// FieldsOf returns an action's fields as a JSON object.
func FieldsOf(action any) []byte {
	// An action is plain data, which always has a JSON form.
	fields, _ := json.Marshal(action)
	return fields
}

// Attached is part of an action that comes with files.
type Attached struct {
	// Names has the name of each blob that comes with the action.
	Names []string          `json:"files"`
	Files map[string][]byte `json:"-"`
}

func (a *Attached) attach(blobs [][]byte) error {
	if len(blobs) != len(a.Names) {
		return fmt.Errorf("%d files were named, but %d came", len(a.Names), len(blobs))
	}
	a.Files = map[string][]byte{}
	for i, name := range a.Names {
		a.Files[name] = blobs[i]
	}
	return nil
}

// TextEdit replaces a range of an editor's text. The edits of one action all refer to the text before any of them.
type TextEdit struct {
	From   int    `json:"from"`
	To     int    `json:"to"`
	Insert string `json:"insert"`
}

// SavedWork is a workspace that the browser has kept.
type SavedWork struct {
	ID     string `json:"id"`
	Title  string `json:"title"`
	Detail string `json:"detail"`
}

// Embedding holds the parameters of a playground inside another page.
type Embedding struct {
	Panes string `json:"panes"`
	Tab   string `json:"tab"`
	// ReadOnly lists files, or is empty for all of them. Null lets every file be edited.
	ReadOnly *string `json:"readOnly"`
}
