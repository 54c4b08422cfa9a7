package schema

import (
	"encoding/binary"
	"math"
	"slices"
	"strings"

	"github.com/debatch/debatch/engine/internal/diag"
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
	// inForce holds the constraints of the open elements. While there are any, values are kept in typed.
	inForce []*constraint
	// waiting are the key references whose key belongs to an element that is still open.
	waiting    []keyReference
	typed      map[xmldoc.Node]value
	rows       map[row]rowPlace
	references []reference

	context          xpath.Context
	selected, fields []xmldoc.Node
}

// row is the values of a constraint's fields or, with no constraint, an ID.
type row struct {
	constraint *constraint
	values     string
}

type rowPlace struct{ scope, node xmldoc.Node }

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
	if len(v.inForce) > 0 {
		if v.typed == nil {
			v.typed = map[xmldoc.Node]value{}
		}
		v.typed[n] = parsed
	}
	switch {
	case s.builtin == "ID":
		if first, taken := v.rows[row{nil, parsed.text}]; taken {
			v.repeated(n, first.node, diag.Location{}, "ID")
		}
		v.keep(row{nil, parsed.text}, rowPlace{node: n})
	case s.builtin == "IDREF", s.item != nil && s.item.builtin == "IDREF":
		for id := range strings.FieldsSeq(parsed.text) {
			v.references = append(v.references, reference{n, id})
		}
	}
}

func (v *Validator) keep(r row, place rowPlace) {
	if v.rows == nil {
		v.rows = map[row]rowPlace{}
	}
	v.rows[r] = place
}

func (v *Validator) repeated(n, first xmldoc.Node, declared diag.Location, what string) {
	if !v.isFull() {
		v.report(n, declared, invalidIdentity("%s has the same %s as %s", pathOf(n), what, pathOf(first)).NoteAt("first", first.Span(), ""))
	}
}

func (v *Validator) finishIdentities() {
	for _, r := range v.references {
		if _, ok := v.rows[row{nil, r.id}]; !ok && !v.isFull() {
			v.report(r.node, diag.Location{}, invalidIdentity("%s refers to %s, which is the ID of no element", pathOf(r.node), shown(r.id)))
		}
	}
	v.references = v.references[:0]
	clear(v.rows)
	clear(v.typed)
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
	if place, ok := v.rows[row{c.key, r.values}]; !v.isFull() && (!ok || place.scope.Order() < scope.Order()) {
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
	start := len(v.scratch)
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
		parsed, ok := v.typed[v.fields[0]]
		if !ok {
			parsed.text = v.fields[0].Text()
		}
		v.scratch = parsed.appendKey(v.scratch)
	}
	values := xmldoc.String(v.scratch[start:])
	if c.kind == "keyref" {
		// XSD wants the key on the keyref's own element or below it. .NET also takes it from an ancestor.
		r := keyReference{keyref: c, values: values, node: n, firstField: v.fields[0]}
		if slices.Contains(v.inForce, c.key) {
			v.waiting = append(v.waiting, r)
		} else {
			v.checkReference(r, scope)
		}
		return
	}
	if first, taken := v.rows[row{c, values}]; taken && first.scope == scope {
		v.repeated(n, first.node, c.location, c.fields[0].written+" ("+c.kind+" "+c.name+")")
	}
	v.keep(row{c, values}, rowPlace{scope, n})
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
	key = append(key, byte(v.kind))
	if v.negative {
		key = append(key, '-')
	}
	key = append(append(key, v.text...), 0)
	key = append(append(key, v.fraction...), 0)
	return binary.BigEndian.AppendUint64(key, math.Float64bits(v.number))
}
