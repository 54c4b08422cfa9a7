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

	// documents are the types that the port takes. With none, it takes any.
	documents       map[xmldoc.ID]*portDocument
	header, trailer *portDocument
	// flat is the layout whose line ends and joiner the file has, or nil for XML.
	flat *flatfile.Layout
	// headerIsOptional marks a header that is written only where one was preserved.
	headerIsOptional bool
	wrapper          *wrapper
	totals           *totals.Rules
}

// portDocument is a message, header or trailer as a port writes it.
type portDocument struct {
	root   *schema.Element
	fields property.Fields
	layout *flatfile.Layout
	// skeleton is what a header or trailer starts from.
	skeleton xmldoc.Node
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
	if p.totals, err = c.compileTotals(p.Totals, p.Filler, p.header != nil, p.trailer != nil, key); err != nil {
		return err
	}
	if p.fileName, err = c.compileFileName(p); err != nil {
		return c.config.Blame(err, key+".file")
	}
	p.isPlain = len(p.documents) == 0 && p.wrapper == nil && p.totals == nil && p.encoding == charset.UTF8 && !p.BOM && !p.Declaration && !p.Batch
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
	if p.Pipeline != "" {
		btp, err := c.readPipeline(p.Pipeline, true, key)
		if err != nil {
			return nil, err
		}
		if a := btp.Assembler; a != nil {
			if err := schemas.load(c, btp.Path, key+".pipeline", a.Schema, a.Envelope, a.Header, a.Trailer); err != nil {
				return nil, err
			}
			p.Encoding, p.BOM, p.Declaration = cmp.Or(p.Encoding, a.Encoding), p.BOM || a.BOM, p.Declaration || a.Declaration
			if btp.AssemblesFlatFile && len(a.Schema)+len(p.Schema) == 0 {
				return schemas, c.findFlatSchemas(schemas)
			}
		}
	}
	return schemas, schemas.load(c, c.config.Path, key, p.Schema, p.Envelope, p.Header, p.Trailer)
}

// findFlatSchemas serves an assembler that names no schema, and so goes by the message's type.
func (c *compiler) findFlatSchemas(into *schemaSet) error {
	for _, stage := range slices.Backward(c.stages) {
		for _, root := range stage.Roots {
			if root.Schema.FlatFile && stage.Kind != "port" {
				layout, err := c.layout(root)
				if err != nil {
					return err
				}
				into.documents, into.bodies = append(into.documents, root), append(into.bodies, layout)
			}
		}
	}
	if len(into.bodies) == 0 {
		return invalid("the pipeline's flat-file assembler names no schema").Hintf("add schema beside pipeline")
	}
	return nil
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
	stated, err := c.statedEncoding(p.Encoding, key, p.flat)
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
	p.encoding = cmp.Or(stated, charset.UTF8)
	if p.BOM && len(p.encoding.BOM()) == 0 && p.Pipeline == "" {
		return c.config.Blame(invalid("%s has no byte order mark", p.encoding.Name()), key+".bom")
	}
	if schemas.header != nil {
		c.catalog.MarkRead(property.PreservedHeader)
	}
	if p.header, err = c.compileFrame(schemas.header, p.Totals, totals.InHeader); err != nil {
		return err
	}
	p.trailer, err = c.compileFrame(schemas.trailer, p.Totals, totals.InTrailer)
	return err
}

func (c *compiler) compilePortDocument(root *schema.Element, isFlat bool) (d *portDocument, err error) {
	d = &portDocument{root: root}
	if isFlat {
		d.layout = c.layouts[root]
	}
	d.fields, err = c.demotedFields(root)
	return d, err
}

func (c *compiler) demotedFields(root *schema.Element) (property.Fields, error) {
	fields, err := c.catalog.Fields(root)
	for _, field := range fields {
		c.catalog.MarkRead(field.Definition)
	}
	return fields, err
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
