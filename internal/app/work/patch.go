package work

import (
	"slices"

	"github.com/debatch/debatch/internal/app/text"
)

// patch turns a file as it is into another version of it. A file that does not exist counts as empty.
type patch struct {
	From, To int
	Insert   []byte `json:",omitempty"`
	// Removes says that the other version has no such file.
	Removes bool `json:",omitempty"`
	// IsApart is set only in the page's copy, which then has Insert in an entry of its own.
	IsApart bool `json:",omitempty"`
}

func (w *Work) apply(name string, p *patch) {
	switch {
	case p.Removes:
		w.drop(name)
	case p.From == 0 && p.To == len(w.Files[name]):
		w.put(name, p.Insert)
	default:
		w.Revisions[name]++
		w.splice(name, text.Splice{From: p.From, To: p.To, Insert: p.Insert})
	}
}

// fold makes the patch lead to the same version after a splice has changed the data.
// It grows to span both ranges, and takes in the bytes that it gains as they were before the splice.
func (p *patch) fold(data []byte, splice text.Splice) {
	from := min(p.From, splice.From)
	to := max(p.To, splice.To)
	if p.Insert == nil && p.From == p.To && to-from > len(data)/2 {
		// It takes in most of the file, whose bytes then never change and so need no copy.
		p.Insert = data[from:to]
	} else {
		p.Insert = slices.Concat(data[from:p.From], p.Insert, data[p.To:to])
	}
	p.From = from
	p.To = to + len(splice.Insert) - (splice.To - splice.From)
}
