package btm

import (
	"slices"
	"strings"

	"github.com/debatch/debatch/engine/internal/functoid"
	"github.com/debatch/debatch/engine/internal/xmldoc"
)

// writer writes indented XSLT. It remembers which part of the map each line came from, and which
// functoids have a result that is still in scope.
type writer struct {
	text   []byte
	frames []frame
	marks  []mark
	// origin is what the lines now being written are for.
	origin origin
}

// frame is an open element or, if tag is empty, only a scope.
type frame struct {
	tag string
	// bodyStart is where the content begins.
	bodyStart int
	// isolated frames change what functoids compute, so results from outside do not hold in them.
	isolated bool
	results  map[*shape]functoid.Operand
}

// origin is a place in the .btm.
type origin struct {
	element xmldoc.Node
	shape   *shape
	// script is set where the text is the user's own, line for line.
	script *script
}

// mark says that the text from an offset on has an origin.
type mark struct {
	start int
	origin
}

func (w *writer) put(parts ...string) {
	for _, part := range parts {
		w.text = append(w.text, part...)
	}
}

func (w *writer) setMark(o origin) {
	if len(w.marks) == 0 || w.marks[len(w.marks)-1].origin != o {
		w.marks = append(w.marks, mark{len(w.text), o})
	}
}

func (w *writer) newLine() {
	w.setMark(w.origin)
	w.put("\n  ")
	for _, f := range w.frames {
		if f.tag != "" {
			w.put("  ")
		}
	}
}

// startTag writes a tag up to its closing bracket. Attributes are names and values in turn.
func (w *writer) startTag(tag string, attributes []string) {
	w.newLine()
	w.put("<", tag)
	for pair := range slices.Chunk(attributes, 2) {
		w.put(" ", pair[0], `="`, escape(withoutProbeMarks(pair[1])), `"`)
	}
}

func (w *writer) empty(tag string, attributes ...string) {
	w.startTag(tag, attributes)
	w.put("/>")
}

func (w *writer) open(tag string, attributes ...string) {
	w.startTag(tag, attributes)
	w.put(">")
	w.frames = append(w.frames, frame{tag: tag, bodyStart: len(w.text), isolated: tag == "xsl:for-each"})
}

// isolate opens a scope that has no element.
func (w *writer) isolate() { w.frames = append(w.frames, frame{isolated: true}) }

// depth is a point to which closeTo can return.
func (w *writer) depth() int { return len(w.frames) }

func (w *writer) closeTo(depth int) {
	for len(w.frames) > depth {
		f := w.frames[len(w.frames)-1]
		w.frames = w.frames[:len(w.frames)-1]
		body := w.text[f.bodyStart:]
		switch {
		case f.tag == "":
		case len(body) == 0:
			// Nothing was written inside, so the start tag becomes an empty one.
			w.text = append(w.text[:len(w.text)-1], "/>"...)
		default:
			w.newLine()
			w.put("</", f.tag, ">")
		}
	}
}

func (w *writer) valueOf(value functoid.Operand) {
	if value.Value == nil || hasProbes(value.XPath) {
		w.empty("xsl:value-of", "select", value.XPath)
	} else if *value.Value != "" {
		w.startTag("xsl:text", nil)
		w.put(">", escape(*value.Value), "</xsl:text>")
	}
}

// verbatim copies a user's script.
func (w *writer) verbatim(s *shape, text string) {
	w.setMark(origin{s.script.element, s, s.script})
	w.put(text)
	w.setMark(w.origin)
}

// remember keeps a functoid's result until the innermost frame closes.
func (w *writer) remember(s *shape, result functoid.Operand) {
	f := &w.frames[len(w.frames)-1]
	if f.results == nil {
		f.results = map[*shape]functoid.Operand{}
	}
	f.results[s] = result
}

// recall returns a result from this frame or those around it, up to the nearest that is isolated.
func (w *writer) recall(s *shape) (functoid.Operand, bool) {
	for _, f := range slices.Backward(w.frames) {
		if result, ok := f.results[s]; ok || f.isolated {
			return result, ok
		}
	}
	return functoid.Operand{}, false
}

// escape suits both text and attribute values.
func escape(text string) string {
	return escapes.Replace(text)
}

var escapes = strings.NewReplacer("&", "&amp;", "<", "&lt;", ">", "&gt;", `"`, "&quot;", "\t", "&#9;", "\n", "&#10;", "\r", "&#13;")
