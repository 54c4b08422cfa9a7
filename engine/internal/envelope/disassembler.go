// Package envelope cuts XML interchanges into messages, and wraps messages in envelopes.
//
// A message is a child of an element that an envelope's body_xpath selects, or an element that a user's XPath selects.
// The code calls such a body element a container, and each open element around the messages a level.
//
// Paths are matched tag by tag, so only one message is held at a time. A path that needs to look around is
// evaluated on the whole envelope instead, as is a promoted field that does not come before the body.
package envelope

import (
	"slices"

	"github.com/debatch/debatch/engine/internal/charset"
	"github.com/debatch/debatch/engine/internal/diag"
	"github.com/debatch/debatch/engine/internal/interchange"
	"github.com/debatch/debatch/engine/internal/schema"
	"github.com/debatch/debatch/engine/internal/xmldoc"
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
	// AnyType makes a message of an element that no schema describes.
	AnyType bool
	// Wants reports whether anything reads an envelope's promoted field. Nil stands for all of them.
	// An envelope whose schema has such a field after the messages is read whole, so that they get it.
	Wants func(schema.Promotion) bool
	// BizTalk keeps the white space between a message's elements, drops text between messages,
	// and gives them no field that comes later.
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
	kinds xmldoc.ContentKinds
}

type envelopeType struct {
	root *schema.Element
	body *path
	// fields are the promoted fields that something reads.
	fields []field
	// hasTrailingFields says that messages inherit a field which the schema puts after them.
	hasTrailingFields bool
}

// NewDisassembler compiles the options.
func NewDisassembler(o Options) (*Disassembler, error) {
	d := &Disassembler{options: o, envelopes: map[xmldoc.ID]*envelopeType{}, documents: map[xmldoc.ID]bool{}}
	var documents []*schema.Element
	for i, s := range slices.Concat(o.Envelopes, o.Documents) {
		isEnvelope := o.XPath == "" && (i < len(o.Envelopes) || s.Envelope)
		if !isEnvelope {
			d.restrictsTypes = true
		} else if err := d.addEnvelopes(s); err != nil {
			return nil, err
		}
		for _, root := range s.Roots {
			if d.envelopes[root.Name.ID] == nil {
				documents = append(documents, root)
				d.documents[root.Name.ID] = true
			}
		}
	}
	d.known = append(d.known, documents...)
	d.kinds = schema.ContentKinds(documents)
	if o.XPath == "" {
		return d, nil
	}
	// A prefix that the options lack is known only once a file's root is read. The path is compiled now
	// all the same, to find its mistakes at load.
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
		e := &envelopeType{root: root, fields: slices.DeleteFunc(compileFields(root), d.ignores)}
		if e.body, err = compileBodyPath(root); err != nil {
			return err
		}
		e.hasTrailingFields = !d.options.BizTalk && e.declaresFieldAfterBody()
		d.envelopes[root.Name.ID] = e
		d.known = append(d.known, root)
	}
	return err
}

// envelopeRoots returns the global elements that have a body path, the root_reference first.
func envelopeRoots(s *schema.Schema) ([]*schema.Element, error) {
	roots := slices.DeleteFunc(slices.Concat(s.Roots, s.Globals), func(e *schema.Element) bool { return e.BodyXPath == "" })
	if len(roots) == 0 {
		problem := diag.Errorf("body-xpath-missing", "this schema is used as an envelope, but no root element has a body_xpath").
			Hintf(`give the root a b:recordInfo whose body_xpath selects the element around the messages; if it describes the messages themselves, pass it with --schema and without is_envelope="yes"`)
		problem.File = s.Path
		if len(s.Roots) > 0 {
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

// NewParser returns a parser for one goroutine.
func (d *Disassembler) NewParser() interchange.Parser {
	return &parser{Disassembler: d, reader: xmldoc.Reader{Encoding: d.options.Encoding}}
}
