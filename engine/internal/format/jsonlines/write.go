package jsonlines

import (
	"encoding/base64"
	"encoding/json"
	"strings"

	"github.com/debatch/debatch/engine/internal/diag"
	"github.com/debatch/debatch/engine/internal/numeral"
	"github.com/debatch/debatch/engine/internal/outcome"
	"github.com/debatch/debatch/engine/internal/xmldoc"
)

// RecordWriter writes the lines of messages, on one goroutine. The zero value is ready to use.
// They are written by hand, as encoding/json would take longer than all the rest of the run.
type RecordWriter struct {
	numbers    numeral.Counter
	properties contextWriter
	// head is the status and type of the last message, as they follow its number.
	status, messageType string
	head                []byte
}

// Append appends the line of one message.
func (w *RecordWriter) Append(line []byte, r *outcome.Record) []byte {
	line = append(append(line, `{"seq":`...), w.numbers.Spell(r.Seq)...)
	if r.Status != w.status || r.Type != w.messageType {
		w.rewriteHead(r)
	}
	line = append(line, w.head...)
	line = w.properties.append(appendBody(line, r.Body), r.Properties)
	if len(r.Ports) > 0 {
		line = append(line, `,"ports":[`...)
		for i, port := range r.Ports {
			line = appendText(comma(line, i), port)
		}
		line = append(line, ']')
	}
	if r.Group != nil {
		line = appendJSON(append(line, `,"group":`...), r.Group)
	}
	return append(appendDiagnostics(line, r.Diagnostics), "}\n"...)
}

func (w *RecordWriter) rewriteHead(r *outcome.Record) {
	w.status, w.messageType = r.Status, strings.Clone(r.Type)
	w.head = appendText(append(w.head[:0], `,"status":`...), r.Status)
	if r.Type != "" {
		w.head = appendText(append(w.head, `,"type":`...), r.Type)
	}
}

func comma(dst []byte, index int) []byte {
	if index > 0 {
		return append(dst, ',')
	}
	return dst
}

func appendJSON(dst []byte, value any) []byte {
	data, _ := json.Marshal(value) // Structs of text and numbers cannot fail.
	return append(dst, data...)
}

func appendDiagnostics(dst []byte, list diag.List) []byte {
	dst = append(dst, `,"diagnostics":`...)
	if len(list) == 0 {
		return append(dst, "[]"...)
	}
	return appendJSON(dst, list)
}

func appendBody(dst, body []byte) []byte {
	if withText, isUTF8 := appendUTF8(append(dst, `,"body":`...), xmldoc.String(body)); isUTF8 {
		return withText
	}
	return append(base64.StdEncoding.AppendEncode(append(dst, `,"bodyBase64":"`...), body), '"')
}
