package flatfile

import (
	"cmp"
	"slices"
	"strings"

	"github.com/debatch/debatch/engine/internal/charset"
	"github.com/debatch/debatch/engine/internal/diag"
	"github.com/debatch/debatch/engine/internal/interchange"
	"github.com/debatch/debatch/engine/internal/memory"
	"github.com/debatch/debatch/engine/internal/xmldoc"
)

// AssembleOptions say how to write messages.
type AssembleOptions struct {
	// Encoding is the one that the caller will encode the text in. Nil means UTF-8.
	Encoding              *charset.Encoding
	BizTalk, DecimalComma bool
	Accept                diag.Accepted
}

// Assembler writes XML messages as flat text. Each goroutine needs its own.
type Assembler struct {
	*Layout
	options AssembleOptions
	ruler   ruler
	hazards []*hazards // by node index, made when first needed
	// bareRuns are by the index of their first field, and made likewise.
	bareRuns [][]bareField
	// lookalikes are by node index too. They are nil if the layout has no tags.
	lookalikes [][]*node
	parser     interchange.Parser
	// enclosure is that of the last field whose hazards were made. Its neighbours mostly share it.
	enclosure enclosure

	onNode   func(xmldoc.Node, diag.Span)
	out      []byte
	warnings diag.List
	failure  *diag.Diagnostic
	// held are the empty children that are not written yet, as their delimiters depend on what follows.
	held            []slot
	suspects        []suspect
	scratch, padded []byte
}

// slot is one child of a record. Its source is no node if the XML lacks it.
type slot struct {
	node   *node
	source xmldoc.Node
}

// filling is a record that is being written.
type filling struct {
	record        *node
	element, next xmldoc.Node // next is the first child element not yet written
	previous      *node       // the last child written
	attributes    int         // how many were written
	heldFrom      int
}

// NewAssembler returns an assembler for the layout.
func (l *Layout) NewAssembler(o AssembleOptions) *Assembler {
	o.Encoding = cmp.Or(o.Encoding, charset.UTF8)
	a := &Assembler{Layout: l, options: o, ruler: l.ruler(o.Encoding), hazards: make([]*hazards, len(l.nodes)), bareRuns: make([][]bareField, len(l.nodes))}
	if len(l.tagged) > 0 {
		a.lookalikes = make([][]*node, len(l.nodes))
	}
	return a
}

// Append writes one message, given its document or root element, as UTF-8. After an error, out is dst.
// Diagnostics are pending, at the spans of the message's nodes.
func (a *Assembler) Append(dst []byte, root xmldoc.Node) (out []byte, warnings diag.List, err error) {
	if root.Kind() == xmldoc.Document {
		root = root.FirstElement()
	}
	a.out = dst
	a.warnings, a.failure = nil, nil
	a.held, a.suspects = a.held[:0], a.suspects[:0]
	switch {
	case !root.Valid():
		a.failure = diag.Errorf("no-place-in-layout", "the message has no root element")
	case root.Name().ID != a.root.name.ID:
		a.failure = inSchema(diag.Errorf("no-place-in-layout", "the message is a %s, but the schema is for %s", root.Name().MessageType(), a.root.name.MessageType()).
			At(root.Span()).Hintf("give the schema of this message, or map it first"), a.root)
	default:
		a.writeRecord(a.root, root)
	}
	if len(a.suspects) > 0 && a.failure == nil {
		a.judgeSuspects(len(dst))
	}
	out, a.out = a.out, nil
	if a.failure != nil {
		return dst, nil, a.failure
	}
	return out, a.warnings, nil
}

// Locate is Append, and tells onNode where in the text each element and attribute was written.
func (a *Assembler) Locate(root xmldoc.Node, onNode func(xmldoc.Node, diag.Span)) (text []byte, err error) {
	a.onNode = onNode
	defer func() { a.onNode = nil }()
	text, _, err = a.Append(nil, root)
	return text, err
}

func (a *Assembler) fail(d *diag.Diagnostic, n *node, source xmldoc.Node) {
	if a.failure == nil {
		a.failure = place(d, n, source)
	}
}

// refuseUnreadable reports output that would not read back as it was. BizTalk writes it all the same.
func (a *Assembler) refuseUnreadable(d *diag.Diagnostic, n *node, source xmldoc.Node) {
	if !a.options.BizTalk {
		a.fail(d, n, source)
		return
	}
	if !slices.ContainsFunc(a.warnings, func(earlier *diag.Diagnostic) bool { return earlier.Code == d.Code }) {
		d.Severity = diag.Warning
		a.warnings = append(a.warnings, place(d, n, source))
	}
}

func place(d *diag.Diagnostic, n *node, source xmldoc.Node) *diag.Diagnostic {
	if source.Valid() {
		d.At(source.Span())
	}
	return inSchema(d, n)
}

func (a *Assembler) writeRecord(n *node, element xmldoc.Node) {
	start := len(a.out)
	a.out = memory.KeepAhead(a.out)
	f := filling{record: n, element: element, heldFrom: len(a.held)}
	if element.Valid() {
		f.next = a.elementFrom(n, element.FirstChild())
	}
	if !n.positional {
		a.out = append(a.out, n.tag...)
	}
	a.writeChildren(&f, n)
	if len(a.held) > f.heldFrom {
		a.release(&f, true)
	}
	if n.positional && n.tag != "" {
		a.overlayTag(n, element, start)
	}
	if element.Valid() {
		a.checkAllWritten(&f)
		a.report(element, start)
	}
}

func (a *Assembler) report(source xmldoc.Node, start int) {
	if a.onNode != nil && source.Valid() {
		a.onNode(source, at(start, len(a.out)))
	}
}

func (a *Assembler) advance(f *filling) {
	f.next = f.next.NextSibling()
	if f.next.Valid() && f.next.Kind() != xmldoc.Element {
		f.next = a.elementFrom(f.record, f.next)
	}
}

// elementFrom returns the first element among a node and its following siblings.
func (a *Assembler) elementFrom(record *node, child xmldoc.Node) xmldoc.Node {
	for ; child.Valid() && child.Kind() != xmldoc.Element; child = child.NextSibling() {
		if child.Kind() == xmldoc.Text && !xmldoc.IsBlank(child.Text()) {
			a.fail(diag.Errorf("no-place-in-layout", "%s holds the text %s, but only its fields can hold text", record.label(), quoteValue(strings.TrimSpace(child.Text()))), record, child.Parent())
		}
	}
	return child
}

// writeChildren walks the layout's children and the XML's in step. An element that no child takes stays in f.next.
func (a *Assembler) writeChildren(f *filling, parent *node) {
	record := f.record
	// Where no delimiter waits on what follows it, a plain field is written at once. That is most fields.
	direct := a.generateEmpty && !record.dropEmpty && !record.dropTrailing || record.positional
	for i := 0; i < len(parent.children); i++ {
		n := parent.children[i]
		if direct && n.kind == fieldNode && f.next.Valid() && a.onNode == nil {
			if written := a.writeBareFields(f, parent.children[i:]); written > 0 {
				i += written - 1
				continue
			}
		}
		switch source := f.next; {
		case direct && n.kind == fieldNode && n.max == 1 && source.Valid() && source.Name().ID == n.name.ID && !n.attribute:
			a.advance(f)
			a.writeDelimited(f, n, source)
		case n.attribute:
			// Attributes have no order in XML, so each is looked up by name.
			source = f.element
			if source.Valid() {
				source = source.Attr(n.name.Space, n.name.Local)
			}
			if source.Valid() {
				f.attributes++
				a.writeSlot(f, n, source)
			} else {
				a.writeAbsent(f, n, 0, parent.children[i+1:])
			}
		default:
			if done := a.writeOccurrences(f, n, parent.children[i+1:]); done < max(n.min, 1) || done < n.max && f.record.positional {
				a.writeAbsent(f, n, done, parent.children[i+1:])
			}
		}
	}
}

// writeOccurrences writes n as often as the XML has it here, and returns how often that was.
func (a *Assembler) writeOccurrences(f *filling, n *node, later []*node) (done int) {
	for ; f.next.Valid() && a.failure == nil; done++ {
		name := f.next.Name().ID
		if n.isGroup() {
			if done == n.max || n.branch(name) == nil {
				break
			}
			a.writeGroup(f, n, name)
			continue
		}
		// BizTalk does not count lines, so a schema that debatches rows can also write a whole group of them.
		if name != n.name.ID || done >= n.max && (n.kind == fieldNode || !f.record.holdsLines || n.parent != f.record ||
			slices.ContainsFunc(later, func(other *node) bool { return other.startsWith(name) })) {
			break
		}
		source := f.next
		a.advance(f)
		a.writeSlot(f, n, source)
	}
	return done
}

func (a *Assembler) writeGroup(f *filling, group *node, name xmldoc.ID) {
	if group.kind == sequenceNode {
		a.writeChildren(f, group)
		return
	}
	a.writeOccurrences(f, group.branch(name), nil)
}

// branch returns the branch of a choice that starts with an element, or a sequence that does, or nil.
func (n *node) branch(name xmldoc.ID) *node {
	if n.kind == choiceNode {
		return n.branches[name]
	}
	if n.startsWith(name) {
		return n
	}
	return nil
}

// indexBranches lets a choice find its branch in time that does not grow with their number.
func (n *node) indexBranches() {
	n.branches = map[xmldoc.ID]*node{}
	for _, child := range slices.Backward(n.children) {
		for _, member := range membersOf(&node{children: []*node{child}}) {
			if child.startsWith(member.name.ID) {
				n.branches[member.name.ID] = child
			}
		}
	}
}

// startsWith reports whether an element can be the first that the XML has of n. Missing fields are made up.
func (n *node) startsWith(name xmldoc.ID) bool {
	if !n.isGroup() {
		return n.name.ID == name && !n.attribute
	}
	for _, child := range n.children {
		if child.startsWith(name) {
			return true
		}
		if n.kind == sequenceNode && !child.skippable() && (child.kind != fieldNode || n.max > 1 || n.parent.kind == choiceNode) {
			break
		}
	}
	return false
}

// writeAbsent stands in for the occurrences of n that the XML lacks, where their places must be kept.
func (a *Assembler) writeAbsent(f *filling, n *node, done int, later []*node) {
	record, wanted := f.record, n.min
	switch {
	case n.isGroup() && !record.positional || n.kind == recordNode && record.holdsLines || n.kind == recordNode && n.tag != "":
		if done < n.min && !n.skippable() && a.failure == nil {
			a.refuseMissing(n, f)
		}
		return
	case n.isGroup():
		for ; done < n.min && n.kind == sequenceNode; done++ {
			a.writeChildren(f, n)
		}
		return
	case record.positional && n.max != unbounded && (len(later) > 0 || n.max == 1 && n.kind == fieldNode && (a.generateEmpty || !n.mayVanish)):
		wanted = n.max
	case record.positional || done > 0:
	case n.kind == recordNode:
		// Without its delimiter, the children after an optional record would move up.
		if n.min == 0 && f.next.Valid() && len(later) > 0 && later[0].kind == fieldNode {
			wanted = 1
		}
	case n.min == 0 && (a.generateEmpty && n.fallback != "" || len(later) == 0 || later[0].kind == fieldNode):
		wanted = 1
	}
	for ; done < wanted && len(a.out) < maxOutput; done++ {
		a.writeSlot(f, n, xmldoc.Node{})
	}
}

// writeSlot writes a child with its delimiter, or holds it back if it is empty and the record may drop it.
func (a *Assembler) writeSlot(f *filling, n *node, source xmldoc.Node) {
	record := f.record
	if n.kind == recordNode && n.tag != "" && n.min == 0 && len(n.children) > 0 && source.Valid() && isLeaf(source) && source.Text() == "" && !record.positional {
		return
	}
	if record.dropEmpty || record.dropTrailing || !a.generateEmpty && !record.positional {
		if a.isEmpty(n, source) {
			a.held = append(a.held, slot{n, source})
			return
		}
		if len(a.held) > f.heldFrom {
			a.release(f, false)
		}
	}
	a.writeDelimited(f, n, source)
}

func (a *Assembler) isEmpty(n *node, source xmldoc.Node) bool {
	if !source.Valid() {
		return n.fallback == "" || !a.generateEmpty
	}
	if n.kind == fieldNode {
		return source.Text() == ""
	}
	return n.tag == "" && !hasData(source)
}

// release writes or drops the empty children that were held back, before data or at the end of their record.
func (a *Assembler) release(f *filling, atEnd bool) {
	end := len(a.held)
	switch record := f.record; {
	case atEnd && record.dropTrailing || !atEnd && record.dropEmpty:
		end = f.heldFrom
	case atEnd && !a.generateEmpty:
		for end > f.heldFrom && !a.held[end-1].source.Valid() && a.held[end-1].node.min == 0 {
			end--
		}
	}
	for i := f.heldFrom; i < end; i++ {
		a.writeDelimited(f, a.held[i].node, a.held[i].source)
	}
	a.held = a.held[:f.heldFrom]
}

func (a *Assembler) writeDelimited(f *filling, n *node, source xmldoc.Node) {
	record := f.record
	switch {
	case f.previous == n && record.repeating != "" && n.max > 1:
		if record.order == postfix {
			a.out = a.out[:len(a.out)-len(record.delimiter)]
		}
		a.out = append(a.out, record.repeating...)
	case record.order == prefix || record.order == infix && f.previous != nil:
		a.appendMarker(record.delimiter)
	}
	f.previous = n
	start := len(a.out)
	if n.kind == fieldNode {
		a.writeField(n, source)
	} else {
		a.writeRecord(n, source)
	}
	if record.holdsLines && a.lookalikes != nil {
		a.noteForeignTag(n, source, start)
	}
	if record.order == postfix {
		a.appendMarker(record.delimiter)
	}
}

// appendMarker avoids the call that appending a string costs.
func (a *Assembler) appendMarker(marker string) {
	for i := range len(marker) {
		a.out = append(a.out, marker[i])
	}
}
