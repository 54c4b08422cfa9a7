package harness

import (
	"bytes"

	"github.com/debatch/debatch/engine/internal/charset"
	"github.com/debatch/debatch/engine/internal/diag"
)

// flatEncoding returns the encoding of an output that is a flat file, or nil.
func (t *test) flatEncoding(got *file) *charset.Encoding {
	if got.isBody {
		return nil
	}
	if port := t.subject.flatPort(got.port); port != nil {
		return port.Encoding
	}
	return nil
}

// isXML reports whether an output is compared as XML. All others are compared byte for byte.
func (t *test) isXML(got *file) bool {
	return t.flatEncoding(got) == nil && t.xml.read(got).err == nil
}

// same reports whether a fixture and an output have the same content. The encoding of XML is not part of that.
func (t *test) same(want, got *file) bool {
	if !t.isXML(got) {
		return bytes.Equal(want.Bytes(), got.Bytes())
	}
	expected := t.xml.read(want)
	return expected.err == nil && expected.digest == t.xml.read(got).digest
}

// checkPair reports every difference between a fixture and its output, and what the comparison could not show.
func (t *test) checkPair(want, got *file) {
	report := func(d difference) {
		d.message = diag.Phrasef("%s: %s", want.path, d.message)
		t.fail(d)
	}
	if !t.isXML(got) {
		if !t.same(want, got) {
			t.compareText(want, got, report)
		} else if isBlank(got) {
			t.notef("%s: the output that was compared is empty", want.path)
		}
		return
	}
	expected, written := t.xml.read(want), t.xml.read(got)
	if expected.err != nil {
		report(notXML(expected.err))
		return
	}
	compareContent("", expected.content, written.content, report)
	if t.isWrongEncoding(want, got) {
		report(differs("the fixture is in %s, but the output in %s", expected.encoding.Name(), written.encoding.Name()))
	} else if expected.encoding != written.encoding {
		t.notef("%s is in %s and the output in %s; set encoding on the port to have that compared", want.path, expected.encoding.Name(), written.encoding.Name())
	}
	switch {
	case len(written.content) == 0:
		report(differs("ignore leaves out the whole output, so any output would pass"))
	case written.values == 0 && len(t.folder.Ignore) > 0:
		t.notef("%s: no value was compared: the output has none that is not ignored", want.path)
	case written.values == 0 && expected.digest == written.digest:
		t.notef("%s: the output that was compared is empty: its XML holds no value", want.path)
	}
}

// isWrongEncoding reports whether two XML files differ in an encoding that was meant: one that the port states,
// or that an update recorded. Other fixtures are often saved by a tool in an encoding of its own.
func (t *test) isWrongEncoding(want, got *file) bool {
	if !t.isXML(got) || t.xml.read(want).encoding == t.xml.read(got).encoding || got.isBody {
		return false
	}
	return want.isOurs || t.subject.statesEncoding(got.port)
}

func notXML(err error) difference {
	d := diag.From(err)[0]
	problem := differs("the fixture is not XML, but the output is")
	problem.detail = diag.Phrasef("line %d, column %d: %s", d.Line, d.Column, diag.Value(diag.Visible(d.Message)))
	return problem
}

func isBlank(f *file) bool {
	_, markSize := charset.SniffBOM(f.Bytes())
	return len(bytes.Trim(f.Bytes()[markSize:], " \t\r\n\x00")) == 0
}
