package message

import "slices"

// Original is a message as a file that can be run again: its own bytes, inside its header or envelopes.
// A trailer is not known yet when a message is read. It is added when the file is written or, if the message
// outlives its run, by CarryOver.
type Original struct {
	// Seq is zero for a message of an earlier run.
	Seq int
	// Name is the file's.
	Name string
	// IsPart says that Own is XML that was split from a message, and takes no trailer.
	IsPart                bool
	Opening, Own, Closing []byte
	// Explanation is why the message was suspended, once it has been.
	Explanation []byte
}

// CarryOver makes an original ready for a later run, which knows neither its number nor the trailer of its input.
// One that has been carried over before stays as it is.
func (o *Original) CarryOver(trailer []byte) {
	if o.Seq != 0 && !o.IsPart {
		o.Closing = slices.Concat(o.Closing, trailer)
	}
	o.Seq = 0
}

// The names of an original's parts. They are short, because a recoverable group stores them for every message.
const (
	namePart        = "n"
	openingPart     = "<"
	closingPart     = ">"
	explanationPart = "?"
)

// AppendStored appends the original as a stored message.
func (o *Original) AppendStored(dst []byte) []byte {
	form := Bytes
	if o.IsPart {
		form = XML
	}
	return AppendStored(dst, o.Seq, nil,
		Part{Form: form, Data: o.Own},
		Part{Name: namePart, Form: Text, Data: []byte(o.Name)},
		Part{Name: openingPart, Form: Bytes, Data: o.Opening},
		Part{Name: closingPart, Form: Bytes, Data: o.Closing},
		Part{Name: explanationPart, Form: Text, Data: o.Explanation},
	)
}

// Original returns the original that the message was stored from.
func (o *Owned) Original() Original {
	body := o.Part("")
	return Original{
		Seq:         o.Seq,
		Name:        string(o.Part(namePart).Data),
		IsPart:      body.Form == XML,
		Opening:     o.Part(openingPart).Data,
		Own:         body.Data,
		Closing:     o.Part(closingPart).Data,
		Explanation: o.Part(explanationPart).Data,
	}
}
