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
	// scopes counts the constraints of the open elements. While there are any, values are kept in typed.
	scopes     int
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

func invalidIdentity(format string, args ...any) *diag.Diagnostic {
	return diag.Errorf("invalid-identity", format, args...)
}

func (v *Validator) noteValue(n xmldoc.Node, s *simple, parsed value) {
	if v.scopes > 0 {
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

func (v *Validator) checkRow(c *constraint, scope, n xmldoc.Node) {
	start := len(v.scratch)
	for _, field := range c.fields {
		if v.fields = v.nodes(field, n, v.fields); len(v.fields) > 1 {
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
		if place, ok := v.rows[row{c.key, values}]; !ok || place.scope.Order() < scope.Order() {
			v.report(n, c.location, invalidIdentity("%s refers to %s, which no %s has (keyref %s)",
				pathOf(n), shown(v.fields[0].Text()), c.keyName(), c.name))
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
	if key = append(key, byte(v.kind)); v.negative {
		key = append(key, '-')
	}
	key = append(append(key, v.text...), 0)
	key = append(append(key, v.fraction...), 0)
	return binary.BigEndian.AppendUint64(key, math.Float64bits(v.number))
}
