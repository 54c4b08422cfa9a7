package harness

import (
	"bytes"
	"fmt"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/debatch/debatch/engine/internal/charset"
	"github.com/debatch/debatch/engine/internal/diag"
)

// fileSet is some files that a run wrote, and the fixtures for them.
//
// A snapshot, in expected/, is for the output of its own name. A capture, in captured/, may have any name.
// Each is held against the outputs by itself, so one output may have both.
type fileSet struct {
	written             []*file
	snapshots, captures []*file
}

func (s *fileSet) isEmpty() bool { return len(s.snapshots)+len(s.captures) == 0 }

func byName(files []*file) map[string]*file {
	index := make(map[string]*file, len(files))
	for _, f := range files {
		index[f.name] = f
	}
	return index
}

func inMessagesFolder(f *file) bool {
	folder, _, isInFolder := strings.Cut(f.name, "/")
	return isInFolder && strings.EqualFold(folder, messagesFolder)
}

// fileSets sorts the fixtures into those for the ports' outputs and those for the XML that reached the ports.
func (t *test) fileSets() (outputs, bodies *fileSet) {
	outputs, bodies = &fileSet{written: t.outputs}, &fileSet{}
	// A port may write into a folder called messages itself.
	comparesBodies := t.folder.hasMessages && !slices.ContainsFunc(t.outputs, inMessagesFolder)
	if comparesBodies {
		bodies.written = t.bodies()
	}
	written := byName(slices.Concat(outputs.written, bodies.written))
	isOurs := t.folder.ownership(written)
	for _, fixture := range t.folder.fixtures {
		set := outputs
		if comparesBodies && inMessagesFolder(fixture) {
			set = bodies
			fixture.name = messagesFolder + fixture.name[len(messagesFolder):]
		}
		fixture.isOurs = !fixture.isCaptured && isOurs(fixture.name)
		switch {
		case isAside(path.Base(fixture.name)) && !fixture.isOurs && written[fixture.name] == nil:
		case fixture.isCaptured:
			set.captures = append(set.captures, fixture)
		default:
			set.snapshots = append(set.snapshots, fixture)
		}
	}
	return outputs, bodies
}

var messageNumber = regexp.MustCompile(`\d{6}`)

// ownership returns a function that reports whether an update wrote the snapshot of a name.
//
// expect.yaml lists those. Version 1 kept no list, but its update always wrote the count of messages. So where there
// is a count and no list, a file is taken as a snapshot if an output has its name, or has that but for its number.
func (f *caseFolder) ownership(written map[string]*file) func(name string) bool {
	known := map[string]bool{}
	if f.Snapshots != nil || f.Messages == nil {
		for _, name := range f.Snapshots {
			known[name] = true
		}
		return func(name string) bool { return known[name] }
	}
	unnumbered := func(name string) string { return messageNumber.ReplaceAllString(name, "\x00") }
	for name := range written {
		known[unnumbered(name)] = true
	}
	return func(name string) bool { return known[unnumbered(name)] }
}

func (t *test) bodies() []*file {
	var files []*file
	for i, m := range t.messages {
		if !m.Suspended && !t.summary.Failed {
			body := &file{name: fmt.Sprintf("%s/%06d.xml", messagesFolder, i+1), isBody: true}
			body.Write(append(m.Body, '\n'))
			files = append(files, body)
		}
	}
	return files
}

func (t *test) checkOutputs(outputs, bodies *fileSet) {
	t.checkFiles(bodies)
	switch {
	case !outputs.isEmpty() || t.folder.Snapshots != nil:
		t.checkFiles(outputs)
	case len(outputs.written) > 0:
		t.notef("no output was compared: the run wrote %d, but expected/ and captured/ hold none", len(outputs.written))
	}
	if len(outputs.written) == 0 && outputs.isEmpty() && len(t.folder.Errors) > 0 {
		t.notef("no output was compared: the run fails, as expected, and writes none")
	} else if len(outputs.written) == 0 && outputs.isEmpty() {
		t.notef("no output was compared: the run wrote none")
	}
	if t.folder.hasCaptured && len(outputs.captures)+len(bodies.captures) == 0 {
		t.notef("captured/ is empty, so nothing was compared with BizTalk")
	}
	for _, unused := range t.xml.unused() {
		t.notef("the ignored path %s selects nothing; a name with no prefix is in no namespace, and flat files compare whole", unused)
	}
}

// checkFiles holds every fixture against its output, and then fails each output that has no fixture.
func (t *test) checkFiles(set *fileSet) {
	isCaptured, capturedPorts := map[*file]bool{}, map[string]bool{}
	for _, p := range t.pairCaptures(set.captures, set.written) {
		t.checkCapture(p)
		if p.got != nil {
			isCaptured[p.got] = true
			capturedPorts[p.got.port] = true
		}
	}
	snapshots := byName(set.snapshots)
	var strays []*file
	for _, got := range set.written {
		want := snapshots[got.name]
		delete(snapshots, got.name)
		switch {
		case isCaptured[got]:
		case len(set.captures) > 0 && (want == nil || capturedPorts[got.port]):
			t.failf("the output %s is not expected: captured/ has no such file, and an update never adds to what BizTalk sent", t.nameOf(got))
		case len(set.captures) > 0:
			t.notef("nothing was captured from the port %s, so it was compared only with snapshots", got.port)
		case want == nil:
			strays = append(strays, got)
		}
		if want != nil {
			t.checkPair(want, got)
		}
	}
	for _, want := range set.snapshots {
		if snapshots[want.name] != nil {
			strays = t.failOrphan(want, strays)
		}
	}
	for _, got := range strays {
		t.failf("the output %s is not expected", t.nameOf(got))
	}
}

// failOrphan fails a snapshot whose name no output has. It returns the outputs without a fixture,
// less the one that the snapshot was evidently for.
func (t *test) failOrphan(want *file, strays []*file) []*file {
	if !t.isListFull() {
		if i := slices.IndexFunc(strays, func(got *file) bool { return t.same(want, got) }); i >= 0 {
			t.failf("%s: the output with this content is called %s; only files in captured/ may have any name", want.path, t.nameOf(strays[i]))
			return slices.Delete(strays, i, i+1)
		}
	}
	if t.Update {
		t.failf("%s: no such output was written; the file is not on the list of snapshots, so it is yours to delete or move", want.path)
	} else {
		t.failf("%s: no such output was written", want.path)
	}
	return strays
}

func (t *test) checkCapture(p pair) {
	if p.got == nil {
		t.failf("%s: no such output was written", p.want.path)
		return
	}
	if p.isMisrouted {
		t.failf("%s: its folder or name belongs to another destination than the output %s%s", p.want.path, t.nameOf(p.got), ofPort(p.got))
	}
	t.checkPair(p.want, p.got)
}

func ofPort(output *file) string {
	if output.port == "" {
		return ""
	}
	return ", which the port " + output.port + " sent"
}

// flatEncoding returns the encoding of an output that is a flat file, or nil.
func (t *test) flatEncoding(got *file) *charset.Encoding {
	if got.isBody {
		return nil
	}
	if port := t.plan.Graph().SendPort(got.port); port != nil && port.Disassemble != nil {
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
	for _, port := range t.plan.Config().Send {
		if port.Name == got.port && port.Encoding != "" {
			return true
		}
	}
	return want.isOurs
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
