package pipeline

import (
	"cmp"
	"slices"

	"github.com/debatch/debatch/engine/internal/charset"
	"github.com/debatch/debatch/engine/internal/diag"
	"github.com/debatch/debatch/engine/internal/flatfile"
	"github.com/debatch/debatch/engine/internal/property"
	"github.com/debatch/debatch/engine/internal/schema"
	"github.com/debatch/debatch/engine/internal/totals"
	"github.com/debatch/debatch/engine/internal/workspace"
	"github.com/debatch/debatch/engine/internal/xmldoc"
)

// port says which messages leave, and as what.
type port struct {
	workspace.Port
	filter   *property.Filter
	fileName fileName
	encoding *charset.Encoding
	accept   diag.Accepted
	// isPlain says that each message leaves alone, as the XML that it is.
	isPlain bool
	// writesText says that messages are the text that a map wrote.
	writesText bool
	// followsSource says that XML is written in the encoding that it arrived in.
	followsSource bool
	instructions  workspace.Instructions
	validators    []*validator

	// documents are the types that the port knows. Unless takesAny, it takes no other.
	documents       map[xmldoc.ID]*portDocument
	takesAny        bool
	header, trailer *portDocument
	// flat is the layout whose line ends and joiner the file has, or nil for XML.
	flat *flatfile.Layout
	// headerIsOptional marks a header that is written only where one was preserved.
	headerIsOptional bool
	wrapper          *wrapper
	totals           *totals.Rules
	// putsHeaderBack says that a preserved header can be of the port's type.
	putsHeaderBack bool
	// framed are the properties that the header, trailer or envelopes show, on which a batch's messages must agree.
	framed []*property.Definition
}

// portDocument is a message, header or trailer as a port writes it.
type portDocument struct {
	root   *schema.Element
	fields property.Fields
	layout *flatfile.Layout
	// skeleton is what a header or trailer starts from.
	skeleton xmldoc.Node
	// needs are the properties without which a field of the skeleton would stay blank.
	needs []*property.Definition
}

func (c *compiler) compilePort(given workspace.Port, key string) (err error) {
	given.BizTalk = given.BizTalk || c.config.BizTalk
	p := &port{Port: given, accept: c.accepted(), documents: map[xmldoc.ID]*portDocument{}}
	if slices.ContainsFunc(c.ports, func(other *port) bool { return other.Name == p.Name }) {
		return invalid("two ports are named %s", p.Name)
	}
	schemas, err := c.loadPortSchemas(p, key)
	if err != nil {
		return err
	}
	if err := c.compileFormat(p, schemas, key); err != nil {
		return err
	}
	if p.filter, err = c.compileFilter(p.Filter, key+".filter"); err != nil {
		return err
	}
	if p.totals, err = c.compileTotals(p.Totals, p.Filler, schemas, key); err != nil {
		return err
	}
	if p.fileName, err = c.compileFileName(p); err != nil {
		return c.config.Blame(err, key+".file")
	}
	c.findFramed(p)
	hasWork := len(p.documents)+len(p.validators) > 0 || p.wrapper != nil || p.totals != nil || p.instructions != workspace.Instructions{}
	p.isPlain = !hasWork && p.encoding == charset.UTF8 && !p.followsSource && !p.BOM && !p.Declaration && !p.Batch
	c.ports = append(c.ports, p)
	c.stages = append(c.stages, Stage{
		Kind: "port", Label: cmp.Or(p.Name, "XML"), Key: key, Roots: schemas.roots(), Layouts: schemas.layouts(), Encoding: p.encoding, Assemble: p.assembleOptions(),
	})
	return nil
}

func (p *port) assembleOptions() flatfile.AssembleOptions {
	return flatfile.AssembleOptions{Encoding: p.encoding, BizTalk: p.BizTalk, DecimalComma: p.DecimalComma, Accept: p.accept}
}

func (c *compiler) loadPortSchemas(p *port, key string) (*schemaSet, error) {
	schemas := &schemaSet{}
	btp := &workspace.Pipeline{}
	var err error
	if p.Pipeline != "" {
		if btp, err = c.readPipeline(p.Pipeline, true, key); err != nil {
			return nil, err
		}
	}
	if a := btp.Assembler; a != nil {
		if err := schemas.load(c, btp.Path, key+".pipeline", a.Schema, a.Envelope, a.Header, a.Trailer); err != nil {
			return nil, err
		}
		p.Encoding = cmp.Or(p.Encoding, a.Encoding)
		p.BOM = p.BOM || a.BOM
		p.Declaration = p.Declaration || a.Declaration
		p.instructions = btp.Instructions
		p.followsSource = p.BizTalk && p.Encoding == "" && !btp.AssemblesFlatFile
	}
	if err := schemas.load(c, c.config.Path, key, p.Schema, p.Envelope, p.Header, p.Trailer); err != nil {
		return nil, err
	}
	p.takesAny = len(schemas.documents) == 0 && !btp.AssemblesFlatFile
	if btp.Assembler != nil && len(schemas.documents) == 0 {
		if err := c.findSchemasByType(schemas, btp); err != nil {
			return nil, err
		}
	}
	atHand := slices.Concat(schemas.documents, c.knownRoots())
	p.validators, err = c.compileValidators(btp, atHand, false, key+".pipeline")
	for _, v := range p.validators {
		c.isolatesSome = c.isolatesSome || v.cost == costsOnlyItself
	}
	return schemas, err
}

// findSchemasByType serves an assembler that names no schema, and so goes by each message's type.
func (c *compiler) findSchemasByType(into *schemaSet, btp *workspace.Pipeline) error {
	if !btp.AssemblesFlatFile {
		into.documents = c.knownRoots()
		return nil
	}
	for _, root := range c.knownRoots() {
		if !root.Schema.FlatFile {
			continue
		}
		layout, err := c.layout(root)
		if err != nil {
			return err
		}
		into.documents = append(into.documents, root)
		into.bodies = append(into.bodies, layout)
	}
	if len(into.bodies) == 0 {
		return invalid("the pipeline's flat-file assembler names no schema").Hintf("add schema beside pipeline")
	}
	return nil
}

// findFramed notes the properties that demotion writes around a port's messages.
func (c *compiler) findFramed(p *port) {
	for _, part := range []*portDocument{p.header, p.trailer} {
		if part != nil {
			vacant := part.fields.Vacant(part.skeleton)
			p.framed = append(p.framed, vacant...)
			part.needs = slices.DeleteFunc(vacant, func(d *property.Definition) bool {
				return p.BizTalk || p.accept.Has("property-missing", d.Name)
			})
		}
	}
	if p.wrapper != nil {
		for i, document := range p.wrapper.assembler.Documents {
			p.framed = append(p.framed, p.wrapper.fields[i].Vacant(document)...)
		}
	}
	p.framed = slices.DeleteFunc(p.framed, func(d *property.Definition) bool {
		return p.BizTalk || p.accept.Has("batch-conflict", d.Name)
	})
}

func (c *compiler) compileFormat(p *port, schemas *schemaSet, key string) (err error) {
	if len(schemas.envelopes) > 0 {
		if p.wrapper, err = c.compileWrapper(schemas.envelopes); err != nil {
			return c.config.Blame(err, key+".envelope")
		}
	} else if len(schemas.bodies) > 0 {
		p.flat = schemas.bodies[0]
	}
	switch {
	case p.flat == nil && (schemas.header != nil || schemas.trailer != nil || p.DecimalComma || p.Filler != nil):
		return invalid("header, trailer, filler and decimal comma are for flat files, and need a flat-file schema with no envelope")
	case p.flat != nil && len(schemas.bodies) < len(schemas.documents):
		return invalid("a port writes either flat files or XML, but its schemas are of both kinds")
	}
	for _, root := range slices.Backward(schemas.documents) {
		if p.documents[root.Name.ID], err = c.compilePortDocument(root, p.flat != nil); err != nil {
			return err
		}
	}
	stated, err := c.statedEncoding(p.Encoding, key, p.flat, schemas.header)
	if err != nil {
		return err
	}
	if p.flat != nil && len(c.receivers) > 0 {
		received := c.receivers[0]
		stated = cmp.Or(stated, received.encoding)
		if schemas.header == nil && received.PreserveHeader && received.header != nil {
			schemas.header, p.headerIsOptional = received.header, true
		}
	}
	if last := c.finalTextMap(); last != nil && p.flat == nil && p.wrapper == nil {
		p.writesText = true
		if stated == nil {
			if stated, err = c.statedEncoding(last.Stylesheet.Output().Encoding, key); err != nil {
				return err
			}
		}
	}
	p.encoding = cmp.Or(stated, charset.UTF8)
	if p.BOM && len(p.encoding.BOM()) == 0 && p.Pipeline == "" {
		return c.config.Blame(invalid("%s has no byte order mark", p.encoding.Name()), key+".bom")
	}
	if schemas.header != nil {
		c.catalog.MarkRead(property.PreservedHeader)
		p.putsHeaderBack = !p.BizTalk && c.mayPreserve(schemas.header.Root())
		c.putsHeaderBack = c.putsHeaderBack || p.putsHeaderBack
	}
	if p.header, err = c.compileFrame(schemas.header, p.Totals, totals.InHeader); err != nil {
		return err
	}
	p.trailer, err = c.compileFrame(schemas.trailer, p.Totals, totals.InTrailer)
	return err
}

// mayPreserve reports whether messages can have a preserved header of this type. JSON lines can bring any.
func (c *compiler) mayPreserve(header *schema.Element) bool {
	return slices.ContainsFunc(c.receivers, func(r *receiver) bool {
		return r.readsDocuments() || r.PreserveHeader && r.header != nil && r.header.Root().Name.ID == header.Name.ID
	})
}

func (c *compiler) compilePortDocument(root *schema.Element, isFlat bool) (d *portDocument, err error) {
	d = &portDocument{root: root}
	if isFlat {
		d.layout = c.layouts[root]
	}
	d.fields, err = c.catalog.DemotedFields(root)
	return d, err
}

func (c *compiler) compileFrame(layout *flatfile.Layout, list []workspace.Total, place totals.Place) (*portDocument, error) {
	if layout == nil {
		return nil, nil
	}
	d, err := c.compilePortDocument(layout.Root(), true)
	var needed []string
	for _, total := range list {
		if totals.Place(total.In) == place {
			needed = append(needed, total.Field)
		}
	}
	d.skeleton = schema.Skeleton(&xmldoc.Tree{}, layout.Root(), needed...)
	return d, err
}
