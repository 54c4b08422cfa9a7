package flatfile

import (
	"cmp"
	"slices"

	"github.com/debatch/debatch/engine/internal/diag"
	"github.com/debatch/debatch/engine/internal/xmldoc"
)

// overlayTag puts a positional record's tag in its place, which a gap or an empty field has left blank.
func (a *Assembler) overlayTag(n *node, element xmldoc.Node, start int) {
	// In ASCII a position is a byte, so the tag can be copied over its place.
	if written := a.out[start:]; len(written) >= n.tagOffset+len(n.tag) && a.ruler.asciiIsOne && isASCII(n.tag) && isASCII(xmldoc.String(written[:n.tagOffset])) {
		if there := written[n.tagOffset:][:len(n.tag)]; trimEnd(xmldoc.String(there), ' ') == "" || string(there) == n.tag {
			copy(there, n.tag)
			return
		}
	}
	// Otherwise find the bytes that cover its positions, and pad a record that ends before them.
	width := a.ruler.width(n.tag)
	before, positions := a.ruler.cut(xmldoc.String(a.out[start:]), n.tagOffset)
	from := start + before
	size, covered := a.ruler.cut(xmldoc.String(a.out[from:]), width)
	if from+size == len(a.out) {
		a.out = appendPadding(a.out, " ", n.tagOffset-positions)
		from, size = len(a.out)-size, min(size, covered*4)
	}
	// The tag may cover only spaces, padding or itself: anything else is a value that would be lost.
	there := xmldoc.String(a.out[from : from+size])
	for i := range len(there) {
		if there[i] != ' ' && (i >= len(n.tag) || there[i] != n.tag[i]) && !a.padsTag(n, element) {
			a.refuseUnreadable(diag.Errorf("tag-overwritten", "%s has %s where its tag %s belongs", n.label(), quoteValue(there), quote(n.tag)).
				Hintf("give the field that overlaps the tag that value, or leave it empty"), n, element)
			return
		}
	}
	a.out = slices.Replace(a.out, from, from+size, []byte(n.tag)...)
}

// padsTag reports whether the fields that overlap a record's tag are all empty, so that only padding is there.
func (a *Assembler) padsTag(record *node, element xmldoc.Node) bool {
	for _, n := range record.members {
		column := columnOf(n, record)
		if n.kind != fieldNode || column < 0 {
			return false
		}
		if column >= record.tagOffset+len(record.tag) {
			break
		}
		if column+n.width > record.tagOffset && element.Valid() {
			if source := cmp.Or(element.Child(n.name.ID), element.Attr(n.name.Space, n.name.Local)); source.Valid() && source.Text() != "" {
				return false
			}
		}
	}
	return true
}

// refuseMissing reports a required record or group that the XML lacks, and for which nothing can stand in.
func (a *Assembler) refuseMissing(n *node, f *filling) {
	name := cmp.Or(n.name, f.record.name).Local
	if a.options.Accept.Has("missing-record", name) {
		return
	}
	d := diag.Errorf("missing-record", "the message lacks %s, so the file would not match its own schema", expected(n.firsts)).
		Hintf(`have the map create it, or set minOccurs="0" on it`)
	// An element that has no place here, such as this record misspelt, is the better explanation.
	if stray := f.next; stray.Valid() && !slices.ContainsFunc(f.record.members, func(member *node) bool { return member.name.ID == stray.Name().ID }) {
		a.refuseNode(f.record, stray)
	}
	a.refuseUnreadable(d.Acceptable(name), f.record, f.element)
}

// checkAllWritten fails on any element or attribute that found no place, since dropping it would lose data.
func (a *Assembler) checkAllWritten(f *filling) {
	if f.next.Valid() {
		a.refuseNode(f.record, f.next)
	}
	for attribute := range f.element.Attributes() {
		if attribute.Name().Space == xmldoc.InstanceNamespace {
			continue
		}
		f.attributes--
		if f.attributes < 0 {
			a.refuseAttributes(f.record, f.element)
		}
	}
}

func (a *Assembler) refuseAttributes(n *node, element xmldoc.Node) {
	for attribute := range element.Attributes() {
		known := slices.ContainsFunc(n.children, func(child *node) bool { return child.attribute && child.name.ID == attribute.Name().ID })
		if !known && attribute.Name().Space != xmldoc.InstanceNamespace {
			a.refuseNode(n, attribute)
		}
	}
}

func (a *Assembler) refuseNode(n *node, stray xmldoc.Node) {
	if a.failure != nil {
		return
	}
	name := stray.Name()
	isAttribute := stray.Kind() == xmldoc.Attribute
	kind := map[bool]string{false: "element", true: "attribute"}
	d := diag.Errorf("no-place-in-layout", "%s %s has no place in %s", kind[isAttribute], name.Local, n.label()).
		Hintf("add it to the schema, or keep the map from writing it")
	var names []string
	for _, member := range n.members {
		names = append(names, member.name.Local)
	}
	if nearest := slices.Index(names, diag.Nearest(name.Local, names)); nearest >= 0 {
		switch member := n.members[nearest]; {
		case member.name.Local != name.Local:
			d.Hintf("did you mean %s?", member.name.Local)
		case member.attribute != isAttribute:
			d.Hintf("in the schema, %s is an %s", name.Local, kind[member.attribute])
		case member.name.Space != name.Space:
			d.Hintf("its namespace is %q, but the schema's %s is in %q; see elementFormDefault", name.Space, name.Local, member.name.Space)
		default:
			d.Hintf("it comes out of the schema's order, or more often than its maxOccurs allows")
		}
	}
	a.fail(d, n, stray)
}
