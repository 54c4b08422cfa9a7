package schema

import (
	"encoding/binary"
	"math"
	"math/bits"
	"slices"
	"strings"

	"github.com/debatch/debatch/engine/internal/diag"
	"github.com/debatch/debatch/engine/internal/memory"
	"github.com/debatch/debatch/engine/internal/xmldoc"
	"github.com/debatch/debatch/engine/internal/xpath"
)

// constraint is an xs:key, xs:unique or xs:keyref.
type constraint struct {
	kind, name string
	selector   constraintPath
	fields     []constraintPath
	// key is what a keyref refers to.
	key      *constraint
	location diag.Location

	unit unit
	node xmldoc.Node
}

type constraintPath struct {
	*xpath.Expr
	written string
}

func (b *builder) constraint(u unit, n xmldoc.Node) *constraint {
	c := &constraint{kind: n.Name().Local, name: token(n, "name"), location: u.locate(n.Span()), unit: u, node: n}
	for child := range n.Elements() {
		if isXSD(child, "annotation") {
			continue
		}
		path := constraintPath{written: token(child, "xpath")}
		var err error
		if path.Expr, err = xpath.Compile(path.written, xpath.Env{Namespaces: child.LookupPrefix}); err != nil {
			b.fail(u, child, invalid("the path %s is wrong: %s", path.written, diag.From(err)[0].Message))
		} else if !path.IsNodeSet() || strings.HasPrefix(path.written, "/") || strings.Contains(path.written, "../") || strings.HasSuffix(path.written, "..") {
			b.fail(u, child, invalid("the path %s does not lead down from its element", path.written).Hintf("write one such as Line/@id or .//Line"))
		}
		if child.Name().Local == "selector" {
			c.selector = path
		} else {
			c.fields = append(c.fields, path)
		}
	}
	if c.selector.written == "" || len(c.fields) == 0 {
		b.fail(u, n, invalid("%s needs a selector and at least one field", n.Name().Qualified))
	}
	b.constraints = append(b.constraints, c)
	return c
}

func (b *builder) linkConstraints() {
	for _, c := range b.constraints {
		if c.kind != "keyref" {
			continue
		}
		_, name := splitQName(token(c.node, "refer"))
		i := slices.IndexFunc(b.constraints, func(key *constraint) bool {
			return key.kind != "keyref" && key.name == name && len(key.fields) == len(c.fields)
		})
		if i < 0 {
			b.fail(c.unit, c.node, invalid("there is no key or unique named %s with as many fields as this keyref", name))
			continue
		}
		c.key = b.constraints[i]
	}
}

// identities is what a validator remembers of one document for IDs and identity constraints.
type identities struct {
	// inForce holds the constraints of the open elements.
	inForce []*constraint
	// waiting are the key references whose key belongs to an element that is still open.
	waiting []keyReference
	// typed says, by a node's order, where in typedKeys its key is. It has only nodes that may be a field of a constraint
	// in force, and whose value is more than their text.
	typed     map[int32][2]uint32
	typedKeys []byte
	// rows has a table for each constraint, and the IDs under nil. Their texts are kept in rowTexts.
	rows       map[*constraint]rowTable
	rowTexts   xmldoc.Tree
	row        []byte
	references []reference

	context          xpath.Context
	selected, fields []xmldoc.Node
}

// rowTable finds a node by the values of a constraint's fields, or by its ID.
type rowTable map[string]rowPlace

// rowPlace has the order of two nodes, which is a quarter of their size.
type rowPlace struct{ scope, node int32 }

type reference struct {
	node xmldoc.Node
	id   string
}

// keyReference is one node's use of a keyref.
type keyReference struct {
	keyref           *constraint
	values           string
	node, firstField xmldoc.Node
}

func invalidIdentity(format string, args ...any) *diag.Diagnostic {
	return diag.Errorf("invalid-identity", format, args...)
}

func (v *Validator) noteValue(n xmldoc.Node, s *simple, parsed value) {
	if len(v.inForce) > 0 && parsed != (value{text: n.Text()}) && v.mayBeField(n) {
		v.noteTyped(n, parsed)
	}
	switch {
	case s.builtin == "ID":
		if first, taken := v.rows[nil][parsed.text]; taken {
			v.repeated(n, first, diag.Location{}, "ID")
		}
		v.keep(nil, parsed.text, n, n)
	case s.builtin == "IDREF", s.item != nil && s.item.builtin == "IDREF":
		for id := range strings.FieldsSeq(parsed.text) {
			v.references = memory.Append(v.references, reference{n, id})
		}
	}
}

// mayBeField errs towards yes: a field's path must spell the node's name, unless it has a wildcard or means the selected node.
func (v *Validator) mayBeField(n xmldoc.Node) bool {
	for _, c := range v.inForce {
		for _, field := range c.fields {
			if strings.Contains(field.written, n.Name().Local) || strings.ContainsAny(field.written, "*.(") {
				return true
			}
		}
	}
	return false
}

func (v *Validator) noteTyped(n xmldoc.Node, parsed value) {
	if v.typed == nil {
		v.typed = map[int32][2]uint32{}
	}
	v.row = parsed.appendKey(v.row[:0])
	start := len(v.typedKeys)
	v.typedKeys = memory.Append(v.typedKeys, v.row...)
	v.typed[int32(n.Order())] = [2]uint32{uint32(start), uint32(len(v.typedKeys))}
	pollMemory(len(v.typed))
}

func (v *Validator) keep(c *constraint, values string, scope, n xmldoc.Node) {
	if v.rows == nil {
		v.rows = map[*constraint]rowTable{}
	}
	table := v.rows[c]
	if table == nil {
		table = rowTable{}
		v.rows[c] = table
	}
	table[values] = rowPlace{int32(scope.Order()), int32(n.Order())}
	pollMemory(len(table))
}

// pollMemory is told the size of a table that has grown.
func pollMemory(entries int) {
	const entriesPerPoll = 1 << 16
	if entries%entriesPerPoll == 0 {
		memory.Poll()
	}
}

func (v *Validator) repeated(n xmldoc.Node, earlier rowPlace, declared diag.Location, what string) {
	if !v.isFull() {
		first := n.Tree().At(int(earlier.node))
		v.report(n, declared, invalidIdentity("%s has the same %s as %s", pathOf(n), what, pathOf(first)).NoteAt("first", first.Span(), ""))
	}
}

func (v *Validator) finishIdentities() {
	for _, r := range v.references {
		if _, ok := v.rows[nil][r.id]; !ok && !v.isFull() {
			v.report(r.node, diag.Location{}, invalidIdentity("%s refers to %s, which is the ID of no element", pathOf(r.node), shown(r.id)))
		}
	}
	v.references = v.references[:0]
	v.typed = emptied(v.typed)
	v.typedKeys = v.typedKeys[:0]
	for c, table := range v.rows {
		v.rows[c] = emptied(table)
	}
	v.rowTexts.Reset()
}

// emptied drops a large map, since clearing it would take as long after every later message.
func emptied[M ~map[K]V, K comparable, V any](m M) M {
	const mostKept = 4096
	if len(m) > mostKept {
		return nil
	}
	clear(m)
	return m
}

// checkConstraints runs when an element is complete, so every key inside it is known by then.
func (v *Validator) checkConstraints(scope xmldoc.Node, e *Element) {
	for _, isReference := range []bool{false, true} {
		for _, c := range e.constraints {
			if (c.kind == "keyref") != isReference {
				continue
			}
			v.selected = v.nodes(c.selector, scope, v.selected)
			for _, n := range v.selected {
				if !v.isFull() {
					v.checkRow(c, scope, n)
				}
			}
		}
	}
	if !slices.ContainsFunc(e.constraints, func(c *constraint) bool { return c.kind != "keyref" }) {
		return
	}
	// Those inside this element came last, so the earlier ones are not searched again at each of its siblings.
	inside := len(v.waiting)
	for inside > 0 && v.waiting[inside-1].node.Order() >= scope.Order() {
		inside--
	}
	left := slices.DeleteFunc(v.waiting[inside:], func(r keyReference) bool {
		isDue := slices.Contains(e.constraints, r.keyref.key)
		if isDue {
			v.checkReference(r, scope)
		}
		return isDue
	})
	v.waiting = v.waiting[:inside+len(left)]
}

// checkReference looks for a key among those of a complete element and its descendants.
func (v *Validator) checkReference(r keyReference, scope xmldoc.Node) {
	c := r.keyref
	if place, ok := v.rows[c.key][r.values]; !v.isFull() && (!ok || int(place.scope) < scope.Order()) {
		v.report(r.node, c.location, invalidIdentity("%s refers to %s, which no %s has (keyref %s)",
			pathOf(r.node), shown(r.firstField.Text()), c.keyName(), c.name))
	}
}

func (v *Validator) nodes(path constraintPath, from xmldoc.Node, reused []xmldoc.Node) []xmldoc.Node {
	if path.Expr == nil {
		return reused[:0]
	}
	nodes, err := path.Select(&v.context, from, reused[:0])
	if err != nil {
		v.report(from, diag.Location{}, invalidIdentity("the path %s of an identity constraint fails: %s", path.written, diag.From(err)[0].Statement()))
	}
	return nodes
}

// checkRow joins the values of a constraint's fields at one selected node into a string, and records it or looks it up.
func (v *Validator) checkRow(c *constraint, scope, n xmldoc.Node) {
	v.row = v.row[:0]
	for _, field := range c.fields {
		v.fields = v.nodes(field, n, v.fields)
		if len(v.fields) > 1 {
			v.report(n, c.location, invalidIdentity("%s has more than one %s, a field of the %s %s", pathOf(n), field.written, c.kind, c.name))
			return
		}
		if len(v.fields) == 0 || isTrue(nilAttribute(v.fields[0])) {
			if c.kind == "key" {
				v.report(n, c.location, invalidIdentity("%s lacks %s, a field of the key %s", pathOf(n), field.written, c.name))
			}
			return
		}
		if key, isTyped := v.typed[int32(v.fields[0].Order())]; isTyped {
			v.row = append(v.row, v.typedKeys[key[0]:key[1]]...)
		} else {
			v.row = value{text: v.fields[0].Text()}.appendKey(v.row)
		}
	}
	values := v.rowTexts.Keep(v.row)
	if c.kind == "keyref" {
		// XSD wants the key on the keyref's own element or below it. .NET also takes it from an ancestor.
		r := keyReference{keyref: c, values: values, node: n, firstField: v.fields[0]}
		if slices.Contains(v.inForce, c.key) {
			v.waiting = memory.Append(v.waiting, r)
		} else {
			v.checkReference(r, scope)
		}
		return
	}
	if first, taken := v.rows[c][values]; taken && int(first.scope) == scope.Order() {
		v.repeated(n, first, c.location, c.fields[0].written+" ("+c.kind+" "+c.name+")")
	}
	v.keep(c, values, scope, n)
}

func (c *constraint) keyName() string {
	if c.key == nil {
		return "key"
	}
	return c.key.selector.written
}

func nilAttribute(n xmldoc.Node) string {
	if attribute := n.Attr(xmldoc.InstanceNamespace, "nil"); attribute.Valid() {
		return attribute.Text()
	}
	return ""
}

// appendKey writes bytes that are the same exactly for equal values. No text holds a NUL.
func (v value) appendKey(key []byte) []byte {
	if v.kind == stringKind {
		return append(append(append(key, byte(v.kind)), v.text...), 0)
	}
	key = append(key, byte(v.kind))
	if v.negative {
		key = append(key, '-')
	}
	key = append(append(key, v.text...), 0)
	key = append(append(key, v.fraction...), 0)
	// Reversed, the bits of a round number make a short varint.
	return binary.AppendUvarint(key, bits.Reverse64(math.Float64bits(v.number)))
}
