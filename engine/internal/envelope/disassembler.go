// Package envelope cuts XML interchanges into messages, and wraps messages in envelopes.
//
// A message is a child of an element that an envelope's body_xpath selects, or an element that a
// user's XPath selects. Paths are matched tag by tag, so only one message is held at a time. A path
// that needs to look around is evaluated on the whole envelope instead.
package envelope

import (
	"slices"

	"github.com/debatch/debatch/engine/internal/charset"
	"github.com/debatch/debatch/engine/internal/diag"
	"github.com/debatch/debatch/engine/internal/interchange"
	"github.com/debatch/debatch/engine/internal/schema"
	"github.com/debatch/debatch/engine/internal/xmldoc"
	"github.com/debatch/debatch/engine/internal/xpath"
)

// Options say what the messages of an XML interchange are.
type Options struct {
	// A schema in Documents that is marked is_envelope is an envelope too. With no document
	// schemas, an envelope may hold messages of any type.
	Envelopes, Documents []*schema.Schema
	// XPath, if set, selects the messages. A prefix that Namespaces lacks is looked up on the root element.
	XPath      string
	Namespaces map[string]string
	Encoding   *charset.Encoding
	// Recoverable reads a document of unknown type to its end, however long, so that it can be suspended.
	Recoverable bool
	// BizTalk keeps the white space between a message's elements.
	BizTalk bool
	Accept  diag.Accepted
}

// Disassembler is the immutable plan for one kind of XML interchange.
type Disassembler struct {
	options Options
	// compiled is the XPath, or nil if there is none or it waits for the root's prefixes.
	compiled  *path
	envelopes map[xmldoc.ID]*envelopeType
	documents map[xmldoc.ID]bool
	// restrictsTypes says that a document schema was given, so that messages must have one.
	restrictsTypes bool
	// known lists the envelopes and then the documents, for explaining an unknown type.
	known []*schema.Element
	// mixed names the elements whose white space is text according to their schema.
	mixed map[xmldoc.ID]bool
}

type envelopeType struct {
	root   *schema.Element
	body   *path
	fields []field
}

// field is a promoted field of an envelope, as the steps to its element.
type field struct {
	schema.Promotion
	expr  *xpath.Expr
	steps []xpath.Step
}

// NewDisassembler compiles the options.
func NewDisassembler(o Options) (*Disassembler, error) {
	d := &Disassembler{options: o, envelopes: map[xmldoc.ID]*envelopeType{}, documents: map[xmldoc.ID]bool{}, mixed: map[xmldoc.ID]bool{}}
	var documents []*schema.Element
	seen := map[*schema.Particle]bool{}
	for i, s := range slices.Concat(o.Envelopes, o.Documents) {
		isEnvelope := o.XPath == "" && (i < len(o.Envelopes) || s.Envelope)
		if d.restrictsTypes = d.restrictsTypes || !isEnvelope; isEnvelope {
			if err := d.addEnvelopes(s); err != nil {
				return nil, err
			}
		}
		for _, root := range s.Roots {
			if d.envelopes[root.Name.ID] == nil {
				documents = append(documents, root)
				d.documents[root.Name.ID] = true
				d.findMixed(root, seen)
			}
		}
	}
	d.known = append(d.known, documents...)
	if o.XPath == "" {
		return d, nil
	}
	needsRoot := false
	split, err := d.compileSplit(func(prefix string) (string, bool) {
		needsRoot = true
		return prefix, true
	})
	if !needsRoot {
		d.compiled = split
	}
	return d, err
}

func (d *Disassembler) compileSplit(fallback func(prefix string) (string, bool)) (*path, error) {
	return compilePath(d.options.XPath, func(prefix string) (string, bool) {
		if uri, ok := d.options.Namespaces[prefix]; ok {
			return uri, true
		}
		return fallback(prefix)
	})
}

func (d *Disassembler) addEnvelopes(s *schema.Schema) error {
	roots, err := envelopeRoots(s)
	for _, root := range roots {
		if d.envelopes[root.Name.ID] != nil {
			continue
		}
		e := &envelopeType{root: root, fields: compileFields(root)}
		if e.body, err = compileBodyPath(root); err != nil {
			return err
		}
		d.envelopes[root.Name.ID], d.known = e, append(d.known, root)
	}
	return err
}

// compileFields leaves out a path that does not compile, which is reported where fields are promoted.
func compileFields(root *schema.Element) (fields []field) {
	for _, promotion := range root.Promotions {
		if expr, err := xpath.Compile(promotion.XPath, xpath.Env{}); err == nil {
			steps, _ := expr.Steps()
			fields = append(fields, field{promotion, expr, slices.DeleteFunc(slices.Clone(steps), isAttributeStep)})
		}
	}
	return fields
}

// envelopeRoots returns the global elements that have a body path, the root_reference first.
func envelopeRoots(s *schema.Schema) ([]*schema.Element, error) {
	roots := slices.DeleteFunc(slices.Concat(s.Roots, s.Globals), func(e *schema.Element) bool { return e.BodyXPath == "" })
	if len(roots) == 0 {
		problem := diag.Errorf("body-xpath-missing", "this schema is used as an envelope, but no root element has a body_xpath").
			Hintf(`give the root a b:recordInfo whose body_xpath selects the element around the messages; if it describes the messages themselves, pass it with --schema and without is_envelope="yes"`)
		if problem.File = s.Path; len(s.Roots) > 0 {
			problem.Location = s.Roots[0].Location
		}
		return nil, problem
	}
	return roots, nil
}

func compileBodyPath(root *schema.Element) (*path, error) {
	body, err := compilePath(root.BodyXPath, func(prefix string) (string, bool) {
		if root.Record == nil {
			return "", false
		}
		return root.Record.Node.LookupPrefix(prefix)
	})
	if err != nil {
		problem := diag.Errorf("body-xpath-invalid", "the body_xpath of %s cannot be used: %s", root.Name.Local, diag.From(err)[0].Message).
			Hintf("it must select the element around the messages, as in /*[local-name()='%s' and namespace-uri()='%s']", root.Name.Local, root.Name.Space)
		problem.Location = root.Location
		return nil, problem
	}
	return body, nil
}

func (d *Disassembler) findMixed(root *schema.Element, seen map[*schema.Particle]bool) {
	for queue := []*schema.Particle{{Element: root}}; len(queue) > 0; queue = queue[1:] {
		p := queue[0]
		if p == nil || seen[p] {
			continue
		}
		seen[p] = true
		queue = append(queue, p.Children...)
		if e := p.Element; e != nil {
			// An element with no type at all is mixed only by default.
			if e.Type.Mixed && e.Type.Builtin != "anyType" {
				d.mixed[e.Name.ID] = true
			}
			queue = append(queue, e.Type.Content)
		}
	}
}

// NewParser returns a parser for one goroutine.
func (d *Disassembler) NewParser() interchange.Parser {
	return &parser{Disassembler: d, reader: xmldoc.Reader{Encoding: d.options.Encoding}}
}
