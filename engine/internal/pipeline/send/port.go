// Package send is send ports: it completes messages, has a format write them, and names and batches the files.
package send

import (
	"cmp"
	"slices"

	"github.com/debatch/debatch/engine/internal/components"
	"github.com/debatch/debatch/engine/internal/format"
	"github.com/debatch/debatch/engine/internal/format/json"
	"github.com/debatch/debatch/engine/internal/message"
	"github.com/debatch/debatch/engine/internal/pipeline/filename"
	"github.com/debatch/debatch/engine/internal/pipeline/lane"
	"github.com/debatch/debatch/engine/internal/pipeline/load"
	"github.com/debatch/debatch/engine/internal/pipeline/promote"
	"github.com/debatch/debatch/engine/internal/pipeline/step"
	"github.com/debatch/debatch/engine/internal/property"
	"github.com/debatch/debatch/engine/internal/schema"
	"github.com/debatch/debatch/engine/internal/stage"
	"github.com/debatch/debatch/engine/internal/xmldoc"
)

// Port is a compiled send port. It is safe for concurrent use.
type Port struct {
	Stage  *stage.Stage
	Traits format.Traits
	// Validators are those of the port's pipeline.
	Validators promote.Validators

	settings  *format.Sending
	assembler format.Assembler
	filter    *property.Filter
	fileName  filename.Pattern
	// actions come before the assembler: the port's maps, then the pipeline's custom components.
	actions step.Chain
	// fields has the promoted fields of each type that the port knows. Unless takesAny, it takes no other type.
	fields   map[xmldoc.ID]property.Fields
	takesAny bool
	// followsSource says that the input's encoding replaces the assembler's.
	followsSource bool
}

// Compile loads the send port of a stage.
func Compile(l *load.Loader, at *stage.Stage) (_ *Port, err error) {
	s := &format.Sending{Port: *at.Port, Stage: at, Catalog: l.Catalog, Accept: l.Accept}
	s.Name = at.PortName()
	s.BizTalk = s.BizTalk || l.Config.BizTalk
	p := &Port{Stage: at, settings: s, fields: map[xmldoc.ID]property.Fields{}}
	btp := &components.Pipeline{}
	if s.Pipeline != "" {
		if btp, err = l.Pipeline(s.Pipeline, at); err != nil {
			return nil, err
		}
	}
	if err := p.addActions(l, btp); err != nil {
		return nil, err
	}
	if err := p.loadSchemas(l, btp); err != nil {
		return nil, err
	}
	if p.Validators, err = promote.CompileValidators(l, at, btp, slices.Concat(s.Documents, p.arrivingRoots())); err != nil {
		return nil, err
	}
	if s.Stated, err = l.Encoding(s.Encoding, at); err != nil {
		return nil, err
	}
	if s.Totals, err = l.Totals(s.Port.Totals, s.Filler, &s.Schemas, at); err != nil {
		return nil, err
	}
	for _, root := range slices.Backward(s.Documents) {
		if p.fields[root.Name.ID], err = l.Catalog.DemotedFields(root); err != nil {
			return nil, err
		}
	}
	if err := p.chooseAssembler(l); err != nil {
		return nil, err
	}
	p.followsSource = p.Traits.MayFollowSource && s.BizTalk && s.Stated == nil && btp.Assembler != nil
	if p.filter, err = l.Filter(s.Filter, at.Key("filter")); err != nil {
		return nil, err
	}
	p.fileName = filename.Default(s.Name, p.Traits.Extension, s.Batch)
	if s.File != "" {
		if p.fileName, err = filename.Compile(s.File, l.Catalog, s.BizTalk); err != nil {
			return nil, l.Blame(err, at.Key("file"))
		}
	}
	at.Roots = s.Roots()
	at.Layouts = s.Layouts()
	at.Encoding = p.Traits.Encoding
	at.StatesEncoding = s.Stated != nil
	at.MarksFailure = p.Traits.FailedMark != ""
	return p, nil
}

func (p *Port) addActions(l *load.Loader, btp *components.Pipeline) error {
	if maps := p.settings.Maps; len(maps) > 0 {
		byType, err := step.CompileByType(l, p.Stage, maps)
		if err != nil {
			return err
		}
		p.actions = append(p.actions, byType)
	}
	setters, err := step.CompileSetters(l, p.Stage, btp, p.arrivingRoots())
	p.actions = append(p.actions, setters...)
	return err
}

// arrivingRoots returns those of the messages that may reach the assembler. While the port is being compiled,
// its stage's own roots are the targets of its maps.
func (p *Port) arrivingRoots() []*schema.Element {
	return slices.Concat(p.Stage.Roots, p.Stage.UpstreamRoots())
}

// loadSchemas takes the schemas and settings of the pipeline's assembler, then those given beside it.
func (p *Port) loadSchemas(l *load.Loader, btp *components.Pipeline) error {
	s := p.settings
	if btp.Encoder != nil {
		s.Encoder = btp.Encoder
		s.Format = json.Format.Name
	}
	if a := btp.Assembler; a != nil {
		names := load.Names{From: btp.Path, Key: p.Stage.Key("pipeline"), Documents: a.Schema, Envelopes: a.Envelope, Header: a.Header, Trailer: a.Trailer}
		if err := l.AddSchemas(&s.Schemas, names); err != nil {
			return err
		}
		s.Encoding = cmp.Or(s.Encoding, a.Encoding)
		s.BOM = s.BOM || a.BOM
		s.Declaration = s.Declaration || a.Declaration
		s.Instructions = btp.Instructions
	}
	given := p.Stage.Port
	names := load.Names{From: l.Config.Path, Key: string(p.Stage.ID), Documents: given.Schema, Envelopes: given.Envelope, Header: given.Header, Trailer: given.Trailer}
	if err := l.AddSchemas(&s.Schemas, names); err != nil || len(s.Documents) > 0 {
		return err
	}
	// An assembler that names no schema goes by each message's type.
	if btp.AssemblesFlatFile {
		return p.findFlatSchemas(l)
	}
	p.takesAny = true
	if btp.Assembler != nil || s.Format == json.Format.Name {
		s.Documents = p.arrivingRoots()
	}
	return nil
}

func (p *Port) findFlatSchemas(l *load.Loader) error {
	for _, root := range p.arrivingRoots() {
		if !root.Schema.FlatFile {
			continue
		}
		if err := l.AddBody(&p.settings.Schemas, root); err != nil {
			return err
		}
	}
	if len(p.settings.Bodies) == 0 && l.Application != nil {
		return load.Invalid("the pipeline's flat-file assembler names no schema, and no flat-file schema has this message's type").
			Hintf("give the port a map to a flat-file schema, or add the folder of that schema's project to source")
	}
	if len(p.settings.Bodies) == 0 {
		return load.Invalid("the pipeline's flat-file assembler names no schema").Hintf("add schema beside pipeline")
	}
	return nil
}

// chooseAssembler takes the first format that would write for the port.
func (p *Port) chooseAssembler(l *load.Loader) error {
	s := p.settings
	formats, err := l.FormatsFor(p.Stage, cmp.Or(s.Format, p.Stage.BodySource().PassThrough))
	if err != nil {
		return err
	}
	for _, f := range formats {
		if p.assembler, err = f.Assembler(s); err != nil {
			return err
		}
		if p.assembler != nil {
			break
		}
	}
	p.Traits = p.assembler.Traits()
	p.Traits.Framed = slices.DeleteFunc(slices.Clone(p.Traits.Framed), func(d *property.Definition) bool {
		return s.BizTalk || s.Accept.Has("batch-conflict", d.Name)
	})
	// A pipeline asks for a mark by default, whatever its encoding.
	if s.BOM && len(p.Traits.Encoding.BOM()) == 0 && s.Pipeline == "" {
		return l.Blame(load.Invalid("%s has no byte order mark", p.Traits.Encoding.Name()), p.Stage.Key("bom"))
	}
	return nil
}

// IsPlain reports whether each message leaves alone, as the XML that it is.
func (p *Port) IsPlain() bool {
	s := p.settings
	hasWork := len(p.actions) > 0 || len(p.fields) > 0 || len(p.Validators) > 0 || s.Totals != nil
	return p.Traits.IsPlain && !hasWork && !p.followsSource && !s.BOM && !s.Batch
}

// promote gives a message the properties that the port's own schema for it promotes.
func (p *Port) promote(l *lane.Lane, m *message.Lent) error {
	root := m.Document.FirstElement()
	if !root.Valid() {
		return nil
	}
	return p.fields[root.Name().ID].Promote(&l.Selecting, m.Document, property.FromBody, &m.Properties)
}
