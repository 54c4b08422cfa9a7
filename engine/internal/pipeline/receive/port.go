// Package receive is receive ports: it finds an input's format, splits it into messages and promotes them.
package receive

import (
	"cmp"
	"regexp"

	"github.com/debatch/debatch/engine/internal/charset"
	"github.com/debatch/debatch/engine/internal/components"
	"github.com/debatch/debatch/engine/internal/flatfile"
	"github.com/debatch/debatch/engine/internal/format"
	"github.com/debatch/debatch/engine/internal/format/cut"
	"github.com/debatch/debatch/engine/internal/format/raw"
	"github.com/debatch/debatch/engine/internal/pipeline/load"
	"github.com/debatch/debatch/engine/internal/pipeline/promote"
	"github.com/debatch/debatch/engine/internal/pipeline/step"
	"github.com/debatch/debatch/engine/internal/stage"
	"github.com/debatch/debatch/engine/internal/xmldoc"
	"github.com/debatch/debatch/engine/workspace"
)

// Port is a compiled receive port. It is safe for concurrent use.
type Port struct {
	Stage *stage.Stage
	// readers are tried in order, and the first that recognises an input reads it.
	readers []*reader
	// decoder is nil unless the input is JSON.
	decoder *components.JSONDecoder
	// actions follow the disassembler: the pipeline's custom components, then the port's maps.
	actions step.Chain
}

// reader is one disassembler, with what is done to the messages that it finds.
type reader struct {
	format.Disassembler
	description format.Description
	*component
}

// component is one disassembler of a pipeline, or the port's own keys. It may be read in several ways.
type component struct {
	settings   *format.Receiving
	types      *promote.Types
	validators promote.Validators
}

// Compile loads the receive port of a stage.
func Compile(l *load.Loader, at *stage.Stage, given workspace.Receive) (*Port, error) {
	given.BizTalk = given.BizTalk || l.Config.BizTalk
	at.Assemble = flatfile.AssembleOptions{BizTalk: given.BizTalk, DecimalComma: given.DecimalComma, Accept: l.Accept}
	c := &compiler{Loader: l, port: &Port{Stage: at}, given: given, btp: &components.Pipeline{}}
	if given.Pipeline != "" {
		var err error
		if c.btp, err = l.Pipeline(given.Pipeline, at); err != nil {
			return nil, err
		}
	}
	if c.passesThrough() {
		c.given.Format = raw.Format.Name
	}
	if c.passesThrough() && l.Application != nil {
		// An encoding that an adapter states stays in the context, for whoever reads the bytes later.
		c.given.Encoding = ""
	}
	c.port.decoder = c.btp.Decoder
	if c.btp.Decoder != nil && !xmldoc.IsName(c.btp.Decoder.Root) {
		return nil, l.Blame(load.Invalid("the pipeline's JSON decoder needs the name of an element as its RootNode"), at.Key("pipeline"))
	}
	disassemblers := c.btp.Disassemblers
	if len(disassemblers) == 0 {
		disassemblers = []components.Disassembler{{}}
	}
	for _, d := range disassemblers {
		if err := c.addComponent(d); err != nil {
			return nil, err
		}
	}
	return c.port, c.addActions()
}

// passesThrough reports whether the pipeline looks into no message. In a plain workspace, a .btp with no
// disassembler leaves the reading to the keys beside it.
func (c *compiler) passesThrough() bool {
	isIdle := len(c.btp.Disassemblers)+len(c.btp.Validators) == 0
	return c.btp.PassesThrough || c.Application != nil && isIdle
}

func (c *compiler) addActions() (err error) {
	at := c.port.Stage
	if c.port.actions, err = step.CompileSetters(c.Loader, at, c.btp, at.Roots); err != nil || len(c.given.Maps) == 0 {
		return err
	}
	byType, err := step.CompileByType(c.Loader, at, c.given.Maps)
	c.port.actions = append(c.port.actions, byType)
	return err
}

type compiler struct {
	*load.Loader
	port  *Port
	given workspace.Receive
	// btp is empty if the port names no pipeline.
	btp *components.Pipeline
}

// addComponent compiles one disassembler of the pipeline, with the keys given beside it.
func (c *compiler) addComponent(d components.Disassembler) (err error) {
	at := c.port.Stage
	s := &format.Receiving{Receive: c.given, AnyType: d.AllowUnrecognized, Namespaces: c.Config.Namespaces, Accept: c.Accept, Now: c.Now}
	s.XPath = cmp.Or(s.XPath, d.XPath)
	s.Separator = cmp.Or(s.Separator, d.Separator)
	s.Use = cmp.Or(s.Use, d.Use)
	s.PreserveHeader = s.PreserveHeader || d.PreserveHeader
	s.Validate = s.Validate || d.Validate
	s.Recoverable = s.Recoverable || d.Recoverable
	ambiguous, err := c.loadSchemas(s, d)
	if err != nil {
		return err
	}
	at.Roots = append(at.Roots, s.Roots()...)
	at.Layouts = append(at.Layouts, s.Layouts()...)
	if s.PreserveHeader && s.Schemas.Header != nil {
		at.Preserved = append(at.Preserved, s.Schemas.Header)
	}
	if err := check(s); err != nil {
		return err
	}
	if s.Cutter, err = c.cutter(&s.Receive); err != nil {
		return err
	}
	if s.Stated, err = c.Encoding(s.Encoding, at); err != nil {
		return err
	}
	added := &component{settings: s}
	if added.types, err = promote.Compile(c.Catalog, s.Roots(), s.Validate); err != nil {
		return err
	}
	added.types.Ambiguous = ambiguous
	added.types.AllowsUnknown = s.AnyType
	if added.validators, err = promote.CompileValidators(c.Loader, at, c.btp, s.Documents); err != nil {
		return err
	}
	if s.Totals, err = c.Totals(s.Receive.Totals, s.Filler, &s.Schemas, at); err != nil {
		return err
	}
	return c.addReaders(added)
}

// loadSchemas loads those of the pipeline's component, then those given beside it. An XML disassembler that has
// no document schemas by then takes the deployed ones, among which some types may be ambiguous.
func (c *compiler) loadSchemas(s *format.Receiving, d components.Disassembler) (ambiguous map[xmldoc.ID][]string, err error) {
	at, given := c.port.Stage, c.given
	from, key := c.btp.Path, at.Key("pipeline")
	if d.Key != "" {
		from, key = c.Config.Path, d.Key
	}
	// As in BizTalk's bindings, a schema given for a flat-file disassembler replaces the pipeline's.
	if d.IsFlatFile && len(given.Schema) > 0 && len(c.btp.Disassemblers) == 1 {
		d.Schema = nil
	}
	if d.IsFlatFile && len(d.Schema)+len(given.Schema) == 0 {
		return nil, c.Blame(load.Invalid("the pipeline's flat-file disassembler names no schema").Hintf("add schema beside pipeline"), key)
	}
	for _, names := range []load.Names{
		{From: from, Key: key, Documents: d.Schema, Envelopes: d.Envelope, Header: d.Header, Trailer: d.Trailer},
		{From: c.Config.Path, Key: string(at.ID), Documents: given.Schema, Envelopes: given.Envelope, Header: given.Header, Trailer: given.Trailer},
	} {
		if err := c.AddSchemas(&s.Schemas, names); err != nil {
			return nil, err
		}
	}
	isXMLComponent := len(c.btp.Disassemblers) > 0 && !d.IsFlatFile
	if isXMLComponent && c.Application != nil {
		return c.addDeployed(s, d), nil
	}
	if !isXMLComponent || d.Key != "" || len(d.Schema)+len(s.Documents) > 0 || s.XPath != "" {
		return nil, nil
	}
	found := c.DeployedAround(c.btp.Path)
	s.Documents = found.Documents
	if len(s.Envelopes) == 0 {
		s.Envelopes = found.Envelopes
	}
	if len(s.Documents)+len(s.Envelopes) == 0 && !s.AnyType {
		return nil, c.Blame(load.Invalid("the pipeline's XML disassembler names no schemas, and there are none around it").
			Hintf("add schema or envelope beside pipeline, or name their .btproj under projects"), key)
	}
	return found.Ambiguous, nil
}

// addDeployed completes the schemas of an application's XML disassembler, which finds by type whatever it does not list.
func (c *compiler) addDeployed(s *format.Receiving, d components.Disassembler) (ambiguous map[xmldoc.ID][]string) {
	found := c.DeployedAround(c.btp.Path)
	for _, listed := range s.Roots() {
		delete(found.Ambiguous, listed.Name.ID)
	}
	isDeclared := d.Key != ""
	if len(s.Documents) == 0 && s.Separator == "" && s.Use == "" {
		s.Documents = found.Documents
		s.AnyType = s.AnyType || isDeclared
	}
	if len(s.Envelopes) == 0 && !isDeclared {
		s.Envelopes = found.Envelopes
		// It reads XML even where all its documents have flat-file schemas.
		s.IsOnlyXML = true
	}
	return found.Ambiguous
}

// check refuses settings that do not go together.
func check(s *format.Receiving) error {
	isCut := s.Separator != "" || s.Use != ""
	hasFlatSettings := s.Schemas.Header != nil || s.Schemas.Trailer != nil || s.Separator != "" || s.DecimalComma || s.Filler != nil
	switch {
	case s.XPath != "" && len(s.Envelope) > 0, s.Separator != "" && s.Use != "", isCut && (s.XPath != "" || len(s.Envelopes) > 0):
		return load.Invalid("choose one of envelope, xpath, separator and use")
	case hasFlatSettings && !s.ReadsFlat():
		return load.Invalid("header, trailer, separator, filler and decimal comma are for flat files, and need a flat-file schema").
			Hintf(`a flat-file schema has standard="Flat File" in its schemaInfo`)
	case s.Schemas.Trailer != nil && isCut:
		return load.Invalid("a trailer cannot be combined with a separator or a custom disassembler").Hintf("let the separator match the trailer's line")
	case s.PreserveHeader && s.Schemas.Header == nil && s.Pipeline == "":
		return load.Invalid("there is no header to preserve").Hintf("name its schema with header")
	case s.Validate && len(s.Documents)+len(s.Envelopes) == 0:
		return load.Invalid("validate needs a schema")
	}
	return nil
}

func (c *compiler) cutter(given *workspace.Receive) (format.Cutter, error) {
	at := c.port.Stage
	switch {
	case given.Separator != "":
		line, err := regexp.Compile(given.Separator)
		if err != nil {
			return nil, c.Blame(load.Invalid("the separator is not a regular expression: %v", err), at.Key("separator"))
		}
		return cut.Separator(line), nil
	case given.Use != "" && c.Disassemblers[given.Use] == nil:
		return nil, c.Blame(load.NotRegistered("disassembler", given.Use), at.Key("use"))
	}
	return c.Disassemblers[given.Use], nil
}

// addReaders asks the formats how they would read a component's input. Those with a signature are tried first.
func (c *compiler) addReaders(of *component) error {
	at := c.port.Stage
	var readers []*reader
	formats, err := c.FormatsFor(at, of.settings.Format)
	if err != nil {
		return err
	}
	for _, f := range formats {
		if f.PassesThrough {
			at.PassThrough = f.Name
		}
		disassemblers, err := f.Disassemblers(of.settings)
		if err != nil {
			return err
		}
		for _, d := range disassemblers {
			readers = append(readers, &reader{d, d.Describe(), of})
		}
	}
	for _, hasSignature := range []bool{true, false} {
		for _, r := range readers {
			if r.description.HasSignature != hasSignature {
				continue
			}
			if err := c.addReader(r); err != nil {
				return err
			}
		}
	}
	return nil
}

func (c *compiler) addReader(r *reader) error {
	at := c.port.Stage
	// Building a parser now finds what is wrong with the settings before any input is read.
	_, err := r.Parsers(cmp.Or(r.description.Encoding, charset.UTF8), nil)
	if err != nil && r.settings.XPath != "" {
		return c.Blame(err, at.Key("xpath"))
	}
	at.Encoding = cmp.Or(at.Encoding, r.description.Encoding)
	at.TakesContext = at.TakesContext || r.description.TakesContext
	c.port.readers = append(c.port.readers, r)
	return err
}
