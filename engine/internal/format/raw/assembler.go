package raw

import (
	"github.com/debatch/debatch/engine/internal/charset"
	"github.com/debatch/debatch/engine/internal/diag"
	"github.com/debatch/debatch/engine/internal/format"
	"github.com/debatch/debatch/engine/internal/message"
	"github.com/debatch/debatch/engine/internal/property"
	"github.com/debatch/debatch/engine/internal/totals"
	"github.com/debatch/debatch/engine/internal/xmldoc"
)

// newAssembler writes for a port whose messages are still the bytes that came in.
func newAssembler(s *format.Sending) (format.Assembler, error) {
	if s.Stage.BodySource().PassThrough != name {
		return nil, diag.Errorf("config-value", "these messages are not bytes that were passed through").Hintf("leave out format on this port")
	}
	if len(s.Roots()) > 0 || s.Stated != nil || s.BOM || s.Declaration || s.DecimalComma || s.Totals != nil {
		return nil, diag.Errorf("config-value", "bytes leave as they came, so their port takes no assembler, schema, envelope, encoding or totals").
			Hintf("leave out these keys, or format under receive")
	}
	return verbatim{}, nil
}

// verbatim is the assembler and its writer.
type verbatim struct{}

func (verbatim) Traits() format.Traits {
	return format.Traits{Extension: ".bin", Encoding: charset.UTF8, FailedMark: format.FailedMark}
}

func (verbatim) NewWriter(*charset.Encoding) format.Writer { return verbatim{} }

func (verbatim) Append(dst []byte, _ message.Form, document xmldoc.Node) ([]byte, diag.List, error) {
	return append(dst, document.Text()...), nil, nil
}

func (verbatim) Terminator(message.Form, []byte) string { return "" }

func (verbatim) Frame(message.Form, property.List, *totals.Tally) (format.Frame, error) {
	return format.Frame{}, nil
}
