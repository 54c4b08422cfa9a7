package charset

import (
	"bytes"
	"strings"

	"github.com/debatch/debatch/engine/internal/diag"
)

// SniffBOM returns the encoding that a byte order mark at the start of a file names, or nil.
func SniffBOM(head []byte) (enc *Encoding, size int) {
	for _, e := range unicodeForms {
		if bytes.HasPrefix(head, []byte(e.bom)) {
			return e, len(e.bom)
		}
	}
	return nil, 0
}

// SniffXML returns the encoding of an XML file: by its byte order mark, else its declaration, else UTF-8.
// A declared code page may be wrong, so read such a file with NewCheckedReader.
func SniffXML(head []byte) (enc *Encoding, bomSize int, warning *diag.Diagnostic, err error) {
	enc, bomSize = SniffBOM(head)
	if enc != nil {
		return enc, bomSize, nil, nil
	}
	for _, e := range unicodeForms[1:] {
		if start, _ := e.Append(nil, "<"); bytes.HasPrefix(head, start) {
			return e, 0, nil, nil
		}
	}
	family := UTF8
	if start, _ := ebcdic037.Append(nil, "<?xml"); bytes.HasPrefix(head, start) {
		family = ebcdic037
	}
	name, span := declaredEncoding(family.Decode(head[:min(len(head), 512)]))
	if name == "" && family != UTF8 {
		return nil, 0, nil, unnamedEBCDIC(span)
	}
	if name == "" {
		return UTF8, 0, nil, nil
	}
	if enc, err = Lookup(name); err != nil {
		return nil, 0, nil, diag.From(err)[0].At(span)
	}
	// The declaration was legible, so it cannot be right about an encoding that spells it otherwise.
	if start, _ := enc.Append(nil, "<?xml"); !bytes.HasPrefix(head, start) {
		if family != UTF8 {
			return nil, 0, nil, unnamedEBCDIC(span)
		}
		return family, 0, diag.Warnf("wrong-declaration", "the XML declaration says %s, but the file is not; it is read as %s", name, family.name).
			At(span).Hintf(`the text was probably pasted or converted; BizTalk would refuse it until the declaration says encoding="%s"`, family.name), nil
	}
	return enc, 0, nil, nil
}

func unnamedEBCDIC(span diag.Span) *diag.Diagnostic {
	return diag.Errorf("unknown-encoding", "the file is in EBCDIC, but its XML declaration does not say in which code page").At(span).
		Hintf("pass the sender's page with --encoding, such as ibm037, 500, 1047 or 1140")
}

func declaredEncoding(text string) (name string, span diag.Span) {
	declaration, _, _ := strings.Cut(text, ">")
	_, rest, found := strings.Cut(declaration, "encoding")
	if !found || !strings.HasPrefix(text, "<?xml") || !strings.ContainsAny(text[5:6], " \t\r\n") {
		return "", span
	}
	rest = strings.TrimLeft(rest, "= \t\r\n")
	if rest == "" || rest[0] != '"' && rest[0] != '\'' {
		return "", span
	}
	name, _, _ = strings.Cut(rest[1:], rest[:1])
	start := len(declaration) - len(rest) + 1
	return name, diag.Span{Start: start, End: start + len(name)}
}
