package outcome

import (
	"slices"

	"github.com/debatch/debatch/engine/internal/diag"
	"github.com/debatch/debatch/engine/internal/memory"
	"github.com/debatch/debatch/engine/internal/message"
	"github.com/debatch/debatch/engine/internal/property"
	"github.com/debatch/debatch/engine/internal/xmldoc"
)

// Copy is a Record that borrows nothing. It has the fields of the library's Message, which describes them.
type Copy struct {
	Seq         int
	Suspended   bool
	Type        string
	Body        []byte
	Properties  []property.Portable
	Diagnostics []*diag.Diagnostic
	Ports       []string
	Group       *message.Group
}

// Copier copies records, on one goroutine. The zero value is ready to use.
type Copier struct {
	bytes      slab[byte]
	properties slab[property.Portable]
	// values are those of the last record. Most stay the same from one to the next, and need no copy of their own.
	values []string
}

// slab is memory that is handed out in pieces, which saves allocating each. A piece that is kept holds on to
// the whole, so a slab serves only a few messages.
type slab[T any] struct{ free []T }

// Go's allocator fetches memory for seven or eight slabs of these sizes at a time, but for only two of 4 KB.
const (
	bytesInSlab      = 3072
	propertiesInSlab = 43
)

func (s *slab[T]) take(count, slabSize int) []T {
	if count > slabSize/2 || count == 0 {
		return memory.Make[T](count)[:count]
	}
	if count > len(s.free) {
		s.free = make([]T, slabSize)
	}
	piece := s.free[:count:count]
	s.free = s.free[count:]
	return piece
}

// CopyInto fills an empty copy.
func (c *Copier) CopyInto(into *Copy, r *Record) {
	into.Seq = r.Seq
	into.Suspended = r.Status == Suspended
	into.Type = r.Type
	into.Body = c.copyText(xmldoc.String(r.Body))
	into.Properties = c.copyProperties(r.Properties)
	into.Diagnostics = r.Diagnostics
	into.Ports = slices.Clone(r.Ports)
	into.Group = r.Group
}

func (c *Copier) copyText(text string) []byte {
	copied := c.bytes.take(len(text), bytesInSlab)
	copy(copied, text)
	return copied
}

func (c *Copier) copyProperties(list property.List) []property.Portable {
	if len(c.values) < len(list) {
		c.values = make([]string, len(list))
	}
	copied := c.properties.take(len(list), propertiesInSlab)
	for i := range list {
		if list[i].Value != c.values[i] {
			c.values[i] = xmldoc.String(c.copyText(list[i].Value))
		}
		list[i].ExportTo(&copied[i], c.values[i])
	}
	return copied
}
