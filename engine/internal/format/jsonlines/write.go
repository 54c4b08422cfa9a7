package jsonlines

import (
	"encoding/base64"
	"encoding/json"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/debatch/debatch/engine/internal/diag"
	"github.com/debatch/debatch/engine/internal/outcome"
	"github.com/debatch/debatch/engine/internal/xmldoc"
)

// Output is a file that a port wrote. Body is nil if it went to disk.
type Output struct {
	outcome.File
	Body []byte
}

// AppendRecord appends the line of one message.
// It is written by hand, as encoding/json would take longer than all the rest of the run.
func AppendRecord(line []byte, r *outcome.Record) []byte {
	line = strconv.AppendInt(append(line, `{"seq":`...), int64(r.Seq), 10)
	line = appendString(append(line, `,"status":`...), r.Status)
	if r.Type != "" {
		line = appendString(append(line, `,"type":`...), r.Type)
	}
	line = append(appendBody(line, r.Body), `,"properties":[`...)
	for i := range r.Properties {
		p := &r.Properties[i]
		line = appendString(append(comma(line, i), `{"name":`...), p.Name)
		line = appendString(append(line, `,"namespace":`...), p.Space)
		line = appendString(append(line, `,"value":`...), asText(p.Shown()))
		line = strconv.AppendBool(append(line, `,"promoted":`...), p.Promoted)
		line = appendString(append(line, `,"origin":`...), p.Origin)
		if p.Sensitive {
			line = append(line, `,"sensitive":true`...)
		}
		line = append(line, '}')
	}
	line = append(line, ']')
	if len(r.Ports) > 0 {
		line = append(line, `,"ports":[`...)
		for i, port := range r.Ports {
			line = appendString(comma(line, i), port)
		}
		line = append(line, ']')
	}
	if r.Group != nil {
		line = appendJSON(append(line, `,"group":`...), r.Group)
	}
	return append(appendDiagnostics(line, r.Diagnostics), "}\n"...)
}

// AppendSummary appends the last line, with the outputs of the ports.
func AppendSummary(line []byte, summary outcome.Summary, outputs []Output) []byte {
	line = appendJSON(append(line, `{"summary":`...), summary)
	if len(outputs) > 0 && !summary.Failed {
		line = append(line, `,"outputs":[`...)
		for i, output := range outputs {
			line = appendString(append(comma(line, i), `{"port":`...), output.Port)
			line = appendString(append(line, `,"file":`...), asText(output.Name))
			if output.Body != nil {
				line = appendBody(line, output.Body)
			}
			line = append(line, '}')
		}
		line = append(line, ']')
	}
	if summary.Instances != nil {
		line = appendJSON(append(line, `,"instances":`...), summary.Instances)
	}
	return append(appendDiagnostics(line, summary.Diagnostics), "}\n"...)
}

// asText keeps a line valid JSON. A file's name, or a value taken from bytes, need not be UTF-8.
func asText(value string) string {
	if utf8.ValidString(value) {
		return value
	}
	return strings.ToValidUTF8(value, string(utf8.RuneError))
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
	if utf8.Valid(body) {
		return appendString(append(dst, `,"body":`...), xmldoc.String(body))
	}
	return append(base64.StdEncoding.AppendEncode(append(dst, `,"bodyBase64":"`...), body), '"')
}

func appendString(dst []byte, text string) []byte {
	const hex = "0123456789abcdef"
	dst = append(dst, '"')
	for {
		plain := plainPrefix(text)
		dst = append(dst, text[:plain]...)
		if plain == len(text) {
			return append(dst, '"')
		}
		switch c := text[plain]; c {
		case '"', '\\':
			dst = append(dst, '\\', c)
		case '\n':
			dst = append(dst, `\n`...)
		case '\r':
			dst = append(dst, `\r`...)
		default:
			dst = append(dst, '\\', 'u', '0', '0', hex[c>>4], hex[c&15])
		}
		text = text[plain+1:]
	}
}

// plainPrefix returns the length of the text before the first byte that JSON must escape.
// It looks at eight bytes at a time until a word holds a control character, a quote or a backslash, and then at single bytes.
func plainPrefix(text string) int {
	const ones, highs = 0x0101010101010101, 0x8080808080808080
	i := 0
	for ; i+8 <= len(text); i += 8 {
		s := text[i : i+8]
		word := uint64(s[0]) | uint64(s[1])<<8 | uint64(s[2])<<16 | uint64(s[3])<<24 | uint64(s[4])<<32 | uint64(s[5])<<40 | uint64(s[6])<<48 | uint64(s[7])<<56
		// A subtraction borrows from the high bit of each byte that is below what is subtracted.
		if ((word-ones*' ')|(word^ones*'"'-ones)|(word^ones*'\\'-ones))&^word&highs != 0 {
			break
		}
	}
	for i < len(text) && text[i] >= ' ' && text[i] != '"' && text[i] != '\\' {
		i++
	}
	return i
}
