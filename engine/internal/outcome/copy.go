package outcome

import (
	"slices"

	"github.com/debatch/debatch/engine/internal/diag"
	"github.com/debatch/debatch/engine/internal/message"
	"github.com/debatch/debatch/engine/internal/property"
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
type Copier struct{ exporter property.Exporter }

// CopyInto fills an empty copy.
func (c *Copier) CopyInto(into *Copy, r *Record) {
	into.Seq = r.Seq
	into.Suspended = r.Status == Suspended
	into.Type = r.Type
	into.Body = slices.Clone(r.Body)
	into.Properties = c.exporter.Export(r.Properties)
	into.Diagnostics = r.Diagnostics
	into.Ports = slices.Clone(r.Ports)
	into.Group = r.Group
}
