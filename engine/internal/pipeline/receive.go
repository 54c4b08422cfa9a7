package pipeline

import (
	"cmp"
	"slices"
	"time"

	"github.com/debatch/debatch/engine/internal/charset"
	"github.com/debatch/debatch/engine/internal/diag"
	"github.com/debatch/debatch/engine/internal/envelope"
	"github.com/debatch/debatch/engine/internal/flatfile"
	"github.com/debatch/debatch/engine/internal/interchange"
	"github.com/debatch/debatch/engine/internal/schema"
	"github.com/debatch/debatch/engine/internal/totals"
	"github.com/debatch/debatch/engine/internal/workspace"
	"github.com/debatch/debatch/engine/internal/xmldoc"
)

// receiver is one disassembler. With several, the first that recognises the input runs.
type receiver struct {
	workspace.Receive
	schemaSet
	// body is the flat-file layout, or nil for XML.
	body       *flatfile.Layout
	encoding   *charset.Encoding // nil unless stated
	custom     Disassembler
	types      *messageTypes
	totals     *totals.Rules
	validators []*validator
	// ambiguous lists the schemas of each message type that several deployed ones describe.
	ambiguous map[xmldoc.ID][]string

	namespaces        map[string]string
	allowUnrecognized bool
	now               func() time.Time
	accept            diag.Accepted
}

func (c *compiler) compileReceive() error {
	given := c.config.Receive
	given.BizTalk = given.BizTalk || c.config.BizTalk
	c.stages = append(c.stages, Stage{Kind: "receive", Label: "debatch", Key: "receive", Assemble: flatfile.AssembleOptions{BizTalk: given.BizTalk, DecimalComma: given.DecimalComma, Accept: c.accepted()}})
	if given.Pipeline == "" {
		return c.compileDisassembler(given, workspace.Disassembler{}, nil)
	}
	btp, err := c.readPipeline(given.Pipeline, false, "receive")
	if err != nil {
		return err
	}
	if len(btp.Disassemblers) == 0 {
		return c.compileDisassembler(given, workspace.Disassembler{}, btp)
	}
	for _, component := range btp.Disassemblers {
		if err := c.compileDisassembler(given, component, btp); err != nil {
			return err
		}
	}
	return nil
}

// compileDisassembler adds the receivers of one component of a pipeline, with the keys given beside it. The pipeline may be nil.
func (c *compiler) compileDisassembler(given workspace.Receive, component workspace.Disassembler, btp *workspace.Pipeline) (err error) {
	r := receiver{Receive: given, namespaces: c.config.Namespaces, allowUnrecognized: component.AllowUnrecognized, accept: c.accepted(), now: c.now}
	r.PreserveHeader = given.PreserveHeader || component.PreserveHeader
	r.Validate = given.Validate || component.Validate
	r.Recoverable = given.Recoverable || component.Recoverable
	if btp != nil {
		// As in BizTalk's bindings, a schema given for a flat-file disassembler replaces the pipeline's.
		if component.IsFlatFile && len(given.Schema) > 0 && len(btp.Disassemblers) == 1 {
			component.Schema = nil
		}
		if component.IsFlatFile && len(component.Schema)+len(given.Schema) == 0 {
			return c.config.Blame(invalid("the pipeline's flat-file disassembler names no schema").Hintf("add schema beside pipeline"), "receive.pipeline")
		}
		if err := r.load(c, btp.Path, "receive.pipeline", component.Schema, component.Envelope, component.Header, component.Trailer); err != nil {
			return err
		}
	}
	if err := r.load(c, c.config.Path, "receive", given.Schema, given.Envelope, given.Header, given.Trailer); err != nil {
		return err
	}
	if btp == nil {
		return c.addReceivers(r)
	}
	namesNoDocuments := len(component.Schema) == 0 && len(r.documents) == 0
	if len(btp.Disassemblers) > 0 && !component.IsFlatFile && namesNoDocuments && r.XPath == "" {
		if err := c.discover(&r, btp.Path); err != nil {
			return c.config.Blame(err, "receive.pipeline")
		}
	}
	if r.validators, err = c.compileValidators(btp, r.documents, given.Recoverable, "receive.pipeline"); err != nil {
		return err
	}
	return c.addReceivers(r)
}

// addReceivers adds one receiver for each flat-file body, and one for all the XML schemas.
func (c *compiler) addReceivers(r receiver) (err error) {
	stage := &c.stages[0]
	stage.Roots, stage.Layouts = append(stage.Roots, r.roots()...), append(stage.Layouts, r.layouts()...)
	if err := r.check(); err != nil {
		return err
	}
	if r.custom, err = c.customDisassembler(r.Receive); err != nil {
		return err
	}
	if r.types, err = c.compileTypes(r.roots(), r.Validate); err != nil {
		return err
	}
	r.types.ambiguous = r.ambiguous
	r.types.allowsUnknown = r.allowUnrecognized
	if r.totals, err = c.compileTotals(r.Totals, r.Filler, &r.schemaSet, "receive"); err != nil {
		return err
	}
	bodies := r.bodies
	switch readsXML := len(r.envelopes) > 0 || r.XPath != ""; {
	case readsXML:
		bodies = []*flatfile.Layout{nil}
	case len(r.documents) > len(bodies) || len(bodies) == 0 || r.Whole:
		// An instance of a flat-file schema may be its XML, too.
		bodies = slices.Concat([]*flatfile.Layout{nil}, bodies)
	}
	for _, body := range bodies {
		added := r
		added.body = body
		if added.encoding, err = c.statedEncoding(r.Encoding, "receive", r.header, body); err != nil {
			return err
		}
		// Building a parser now finds what is wrong with the settings before any input is read.
		if _, err := added.parsers(cmp.Or(added.encoding, charset.UTF8), nil); err != nil {
			if r.XPath != "" {
				return c.config.Blame(err, "receive.xpath")
			}
			return err
		}
		c.receivers = append(c.receivers, &added)
	}
	return nil
}

func (r *receiver) check() error {
	isFlat := len(r.bodies) > 0 && len(r.envelopes) == 0 && r.XPath == ""
	switch {
	case r.XPath != "" && len(r.Envelope) > 0, r.Separator != "" && r.Use != "",
		(r.Separator != "" || r.Use != "") && (r.XPath != "" || len(r.envelopes) > 0):
		return invalid("choose one of envelope, xpath, separator and use")
	case !isFlat && (r.header != nil || r.trailer != nil || r.Separator != "" || r.DecimalComma || r.Filler != nil):
		return invalid("header, trailer, separator, filler and decimal comma are for flat files, and need a flat-file schema").
			Hintf(`a flat-file schema has standard="Flat File" in its schemaInfo`)
	case r.trailer != nil && (r.Separator != "" || r.Use != ""):
		return invalid("a trailer cannot be combined with a separator or a custom disassembler").Hintf("let the separator match the trailer's line")
	case r.PreserveHeader && r.header == nil && r.Pipeline == "":
		return invalid("there is no header to preserve").Hintf("name its schema with header")
	case r.Validate && len(r.documents)+len(r.envelopes) == 0:
		return invalid("validate needs a schema")
	}
	return nil
}

// readsDocuments reports whether the input is whole documents, one after another.
func (r *receiver) readsDocuments() bool {
	return r.body == nil && r.custom == nil && (r.Whole || r.XPath == "" && len(r.envelopes) == 0 && (len(r.documents) == 0 || r.allowUnrecognized))
}

func (r *receiver) parsers(encoding *charset.Encoding, wants func(schema.Promotion) bool) (func() interchange.Parser, error) {
	switch {
	case r.readsDocuments():
		return func() interchange.Parser { return envelope.NewDocumentParser(encoding) }, nil
	case r.body == nil && r.custom != nil:
		return func() interchange.Parser { return &pieceParser{cutter: r.custom} }, nil
	case r.body == nil:
		d, err := envelope.NewDisassembler(envelope.Options{
			Envelopes: schemasOf(r.envelopes), Documents: schemasOf(r.documents), XPath: r.XPath, Namespaces: r.namespaces,
			AnyType: r.allowUnrecognized, Wants: wants,
			Encoding: encoding, Recoverable: r.Recoverable, BizTalk: r.BizTalk, Accept: r.accept,
		})
		return func() interchange.Parser { return d.NewParser() }, err
	}
	whole, err := r.flatDisassembler(r.body, encoding)
	if r.custom == nil || err != nil {
		return func() interchange.Parser { return whole.NewParser() }, err
	}
	var headerOnly *flatfile.Disassembler
	if r.header != nil {
		headerOnly, err = r.flatDisassembler(nil, encoding)
	}
	return func() interchange.Parser {
		p := &pieceParser{cutter: r.custom, flat: whole.NewParser().(flatfile.PieceParser)}
		if headerOnly != nil {
			p.header = headerOnly.NewParser()
		}
		return p
	}, err
}

func (r *receiver) flatDisassembler(body *flatfile.Layout, encoding *charset.Encoding) (*flatfile.Disassembler, error) {
	o := flatfile.Options{
		Header: r.header, Body: body, Trailer: r.trailer,
		Encoding: encoding, BizTalk: r.BizTalk, DecimalComma: r.DecimalComma, Recoverable: r.Recoverable, Accept: r.accept, Now: r.now,
	}
	if r.totals != nil {
		o.Filler = r.totals.FillerLine
	}
	return flatfile.NewDisassembler(o)
}
