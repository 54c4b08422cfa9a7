package call

import (
	"bytes"
	"iter"
	"slices"
	"strings"

	"github.com/debatch/debatch/engine/internal/charset"
	"github.com/debatch/debatch/engine/internal/components"
	"github.com/debatch/debatch/engine/internal/diag"
	"github.com/debatch/debatch/engine/internal/format"
	"github.com/debatch/debatch/engine/internal/message"
	"github.com/debatch/debatch/engine/internal/outcome"
	"github.com/debatch/debatch/engine/internal/pipeline/lane"
	"github.com/debatch/debatch/engine/internal/pipeline/send"
	"github.com/debatch/debatch/engine/internal/pipeline/step"
	"github.com/debatch/debatch/engine/internal/property"
	"github.com/debatch/debatch/engine/internal/schema"
	"github.com/debatch/debatch/engine/internal/stage"
	"github.com/debatch/debatch/engine/internal/xmldoc"
	"github.com/debatch/debatch/engine/workspace"
)

var targetCharset = property.OfBizTalk("XMLNORM.TargetCharset")

// senderKey is all that decides how a send port is compiled. In a plain workspace the stages before a port tell it
// which types, header and encoding to expect. Here the messages do, so there is a port for each combination that occurs.
type senderKey struct {
	pipeline *components.Use
	isBatch  bool
	// types are those of the messages, a line each. header is the root of the header that they have preserved, or nil.
	types  string
	header *schema.Element
	// source and target are the names of encodings.
	source, target string
	stated         components.Stated
}

// sender is a compiled send port that writes into memory.
type sender struct {
	port    *send.Port
	outbox  *send.Outbox
	lane    *lane.Lane
	deliver lane.Handler
	written bytes.Buffer
}

// Assembly is what a send pipeline wrote.
type Assembly struct {
	Data []byte
	// Extension suits a file of it, as .xml does.
	Extension       string
	IsPassedThrough bool
	// Context is the first message's, with what the pipeline has set.
	Context property.List
}

// sendPipeline is what must be known of one before a port is compiled for it.
type sendPipeline struct {
	// readsXML is false for one that passes messages through.
	readsXML bool
	// onlyAssemblesXML says that nothing but an XML assembler reads them.
	onlyAssemblesXML bool
	// set runs what stands for its custom components, and leaves their result in the caller's lent message. It may be nil.
	set lane.Handler
}

func (c *Caller) compileSendPipeline(pipeline *components.Use) (*sendPipeline, error) {
	at := &stage.Stage{Kind: stage.Port, Overrides: pipeline.Overrides}
	btp, err := c.loader.Pipeline(pipeline.Name, at)
	if err != nil {
		return nil, err
	}
	compiled := &sendPipeline{readsXML: btp.Assembler != nil || btp.Encoder != nil || len(btp.Validators) > 0}
	compiled.onlyAssemblesXML = btp.Encoder == nil && len(btp.Validators) == 0 && !btp.AssemblesFlatFile
	if len(btp.Setters) == 0 {
		return compiled, nil
	}
	setters, err := step.CompileSetters(c.loader, at, btp, c.loader.DeployedAround("").Documents)
	compiled.set = setters.Bind(c.lane, func(*message.Lent) error { return nil })
	return compiled, err
}

// Assemble runs a send pipeline, which makes one interchange of at least one message.
func (c *Caller) Assemble(pipeline *components.Use, messages ...*message.Compact) (assembly Assembly, err error) {
	compiled, err := c.sendPipelines.get(c, pipeline, func() (*sendPipeline, error) { return c.compileSendPipeline(pipeline) })
	if err != nil {
		return assembly, err
	}
	context, err := c.afterSetters(compiled, messages[0])
	if err != nil {
		return assembly, err
	}
	if compiled.passes(messages[0].Body(), context) {
		assembly, err = passThrough(messages)
	} else {
		assembly, err = c.assemble(pipeline, messages, context)
	}
	assembly.Context = context
	return assembly, err
}

// passes reports whether a pipeline leaves a body as it is.
func (p *sendPipeline) passes(body *message.Part, context property.List) bool {
	if !p.readsXML {
		return true
	}
	if stated := components.StatedIn(context); !p.onlyAssemblesXML || !stated.PassesUnrecognized() {
		return false
	}
	_, err := body.XML()
	return err != nil
}

// afterSetters returns a message's context as a pipeline's custom components leave it. A port keeps that to itself,
// but it may hold settings for the assembler, and the name that the adapter gives the file.
func (c *Caller) afterSetters(pipeline *sendPipeline, m *message.Compact) (property.List, error) {
	if pipeline.set == nil {
		return m.Context.List(), nil
	}
	body := *m.Body()
	if pipeline.readsXML {
		if _, err := body.XML(); err == nil {
			body.Form = message.XML
		}
	}
	document, err := body.Document(&xmldoc.Tree{})
	if err != nil {
		return nil, err
	}
	lent := c.lend(document, m.Context)
	lent.Form = body.Form
	err = pipeline.set(lent)
	context := lent.Properties.Clone()
	return context, settle(c.lane, err)
}

// assemble takes its settings from one context, which is the first message's.
func (c *Caller) assemble(pipeline *components.Use, messages []*message.Compact, context property.List) (Assembly, error) {
	for _, m := range messages {
		if _, err := m.Body().XML(); err != nil {
			return Assembly{}, err
		}
	}
	s, err := c.senderFor(pipeline, messages, context)
	if err != nil {
		return Assembly{}, err
	}
	s.written.Reset()
	for _, m := range messages {
		if err = settle(s.lane, s.deliver(c.lend(m.Body().Tree, m.Context))); err != nil {
			break
		}
	}
	// Even after a failure the batch is closed and the stream flushed, so that the next call starts clean.
	for _, finish := range []func() error{s.outbox.CloseBatches, s.lane.Run.Stream.Flush} {
		if failure := finish(); err == nil {
			err = failure
		}
	}
	return Assembly{Data: bytes.Clone(s.written.Bytes()), Extension: s.port.Traits.Extension}, err
}

func passThrough(messages []*message.Compact) (Assembly, error) {
	if len(messages) > 1 {
		return Assembly{}, diag.Errorf("pipeline-invalid", "the send pipeline has no assembler, so it cannot make one interchange of %d messages", len(messages))
	}
	data := messages[0].Body().Bytes()
	return Assembly{Data: data, Extension: ExtensionOf(data), IsPassedThrough: true}, nil
}

// ExtensionOf returns one that suits a file of bytes which no assembler has written.
func ExtensionOf(data []byte) string {
	if bytes.HasPrefix(bytes.TrimPrefix(data, []byte(xmldoc.ByteOrderMark)), []byte("<")) {
		return ".xml"
	}
	return ".txt"
}

func (c *Caller) senderFor(pipeline *components.Use, messages []*message.Compact, context property.List) (*sender, error) {
	var roots []*schema.Element
	var types []string
	for element := range rootsOf(messages) {
		if root := c.loader.Application.RootOf(element.Name().ID); root != nil && !slices.Contains(roots, root) {
			roots = append(roots, root)
			types = append(types, root.Name.MessageType())
		}
	}
	key := senderKey{
		pipeline: pipeline,
		isBatch:  len(messages) > 1,
		types:    strings.Join(types, "\n"),
		source:   context.Value(property.SourceCharset.ID),
		target:   context.Value(targetCharset.ID),
		stated:   components.StatedIn(context),
	}
	if preserved := context.Value(property.PreservedHeader.ID); preserved != "" {
		header, err := xmldoc.ParseText(&xmldoc.Tree{}, preserved)
		if err != nil {
			return nil, err
		}
		key.header = c.rootOf(header)
	}
	return c.senders.get(c, key, func() (*sender, error) { return c.compileSender(key, roots) })
}

// rootOf returns the declaration of a document's root, or nil.
func (c *Caller) rootOf(document xmldoc.Node) *schema.Element {
	if root := document.FirstElement(); root.Valid() {
		return c.loader.Application.RootOf(root.Name().ID)
	}
	return nil
}

func (c *Caller) compileSender(key senderKey, roots []*schema.Element) (_ *sender, err error) {
	source := &stage.Stage{Kind: stage.Receive, Loaded: stage.Loaded{Roots: roots, TakesContext: true}}
	if key.source != "" {
		if source.Encoding, err = charset.Lookup(key.source); err != nil {
			return nil, err
		}
	}
	if key.header != nil {
		var header format.Schemas
		if err := c.loader.AddBody(&header, key.header); err != nil {
			return nil, err
		}
		source.Preserved = header.Bodies
	}
	settings := &workspace.Port{Pipeline: key.pipeline.Name, Batch: key.isBatch, Encoding: key.target}
	overrides := slices.Concat(key.pipeline.Overrides, key.stated.Overrides())
	s := &sender{}
	if s.port, err = send.Compile(c.loader, &stage.Stage{Kind: stage.Port, From: source, Port: settings, Overrides: overrides}); err != nil {
		return nil, err
	}
	run := c.newRun(outcome.Sink{Stream: &s.written, Report: c.warn})
	run.SourceEncoding = source.Encoding
	s.outbox = send.Start(run, []*send.Port{s.port})
	s.lane = run.New()
	s.deliver = s.outbox.Subscriptions()[0].Bind(s.lane)
	return s, nil
}

// rootsOf yields the root elements of the messages that have been read as XML, but only the first of a run with one name.
func rootsOf(messages []*message.Compact) iter.Seq[xmldoc.Node] {
	return func(yield func(xmldoc.Node) bool) {
		var latest *xmldoc.Name
		for _, m := range messages {
			if !m.Body().Tree.Valid() {
				continue
			}
			root := m.Body().Tree.FirstElement()
			if !root.Valid() || root.Name() == latest {
				continue
			}
			latest = root.Name()
			if !yield(root) {
				return
			}
		}
	}
}
