package components

import (
	"slices"
	"strings"

	"github.com/debatch/debatch/engine/internal/artefact"
	"github.com/debatch/debatch/engine/internal/diag"
	"github.com/debatch/debatch/engine/internal/xmldoc"
	"github.com/debatch/debatch/engine/workspace"
)

// Options change a pipeline for one port.
type Options struct {
	// Overrides are the per-instance settings of a binding file. The nth of a name is for the nth such component.
	Overrides []Override
	// Declared says what stands for custom components, by their full names or the last word of those.
	Declared map[string]workspace.Component
}

// Use is a pipeline as one port uses it.
type Use struct {
	// Name is its .NET name.
	Name      string
	Overrides []Override
}

// Override replaces some properties of one component.
type Override struct {
	Component string
	Values    map[string]string
	// IsForEach says that it serves every such component, after any other override.
	IsForEach bool
}

// component is one entry of a stage.
type component struct {
	name, stage string
	settings    settings
	// at is the place of its name in the .btp.
	at diag.Span
}

// Read reads a .btp. It fails if nothing that runs here could stand for its disassembler or assembler.
func Read(files *artefact.Files, path string) (*Pipeline, error) {
	return Options{}.Read(files, path)
}

// Read is the function Read, with the options applied.
func (o Options) Read(files *artefact.Files, path string) (*Pipeline, error) {
	data, err := files.Read(path)
	if err != nil {
		return nil, err
	}
	document, source, err := xmldoc.Parse(path, data)
	if err != nil {
		return nil, err
	}
	root := document.FirstElement()
	if root.Name().Local != "Document" || !child(root, "Stages").Valid() {
		return nil, diag.Errorf("pipeline-invalid", "this is not a BizTalk pipeline: it has no Document/Stages").At(root.Span()).In(source)
	}
	p := &Pipeline{Path: path, IsSend: strings.Contains(strings.ToLower(root.AttrText("PolicyFilePath")), "transmit")}
	return o.build(p, componentsOf(child(root, "Stages")), source)
}

func componentsOf(stages xmldoc.Node) []component {
	var all []component
	for stage := range stages.Elements() {
		components := child(stage, "Components")
		if !components.Valid() {
			continue
		}
		category, _, _ := strings.Cut(strings.ToLower(stage.AttrText("CategoryId")), "-")
		for element := range components.Elements() {
			if name := child(element, "Name"); name.Valid() {
				all = append(all, component{name: name.Text(), stage: category, settings: settingsOf(element), at: name.Span()})
			}
		}
	}
	return all
}

// The four pipelines that come with BizTalk, as binding files name them.
const (
	defaultSpace     = "Microsoft.BizTalk.DefaultPipelines."
	XMLReceive       = defaultSpace + "XMLReceive"
	XMLTransmit      = defaultSpace + "XMLTransmit"
	PassThruReceive  = defaultSpace + "PassThruReceive"
	PassThruTransmit = defaultSpace + "PassThruTransmit"
)

// DefaultNamed returns the full name of the default pipeline that a name means, or "". The name may be only its last word.
func DefaultNamed(name string) string {
	typeName, _ := artefact.SplitTypeName(name)
	for _, full := range []string{XMLReceive, XMLTransmit, PassThruReceive, PassThruTransmit} {
		if strings.EqualFold(typeName, full) || strings.EqualFold(defaultSpace+typeName, full) {
			return full
		}
	}
	return ""
}

// Default returns a default pipeline, by its full name. The schemas that overrides name are sought from a file.
func (o Options) Default(name, from string) (*Pipeline, error) {
	var list []component
	switch name {
	case XMLReceive:
		list = []component{{name: builtInComponent + "XmlDasmComp", stage: disassembleStage, settings: settings{}}}
	case XMLTransmit:
		list = []component{{name: builtInComponent + "XmlAsmComp", stage: assembleStage, settings: settings{}}}
	}
	p := &Pipeline{Path: from, IsSend: name == XMLTransmit || name == PassThruTransmit, PassesThrough: name == PassThruReceive}
	return o.build(p, list, &diag.Source{Name: name})
}

// build adds components to a pipeline, in order.
func (o Options) build(p *Pipeline, list []component, source *diag.Source) (*Pipeline, error) {
	overrides := slices.Clone(o.Overrides)
	var missing diag.List
	for _, c := range list {
		overrides = c.take(overrides)
		if key := o.declarationOf(c.name); key != "" {
			if err := p.declare(key, o.Declared[key]); err != nil {
				return nil, err
			}
			continue
		}
		runs := p.add(c.name, c.stage, c.settings)
		if runs {
			continue
		}
		p.NotRun = append(p.NotRun, diag.Errorf("component-not-run", "the pipeline component %s does not run here", c.name).
			Hintf("skip it only if it leaves messages as they are; otherwise say under components what it sets or how it splits").
			Acceptable(c.name).At(c.at).In(source))
		if c.stage == disassembleStage || c.stage == assembleStage {
			missing = append(missing, diag.Errorf("component-unsupported", "the pipeline depends on the component %s, which does not run here", c.name).
				Hintf("only the flat-file and XML disassemblers and assemblers run; name the schemas in place of the pipeline, or say under components what stands for it").
				At(c.at).In(source))
		}
	}
	if _, err := xmldoc.ParseText(&xmldoc.Tree{}, p.Instructions.Text+"<root/>"); err != nil || xmldoc.HasDeclaration(p.Instructions.Text) {
		return nil, diag.Errorf("pipeline-invalid", "the XML assembler's text is not processing instructions: %s", p.Instructions.Text).
			Hintf("write each as <?name data?>").In(source)
	}
	if len(missing) > 0 && len(p.Disassemblers) == 0 && p.Assembler == nil {
		return nil, missing
	}
	return p, nil
}

// take applies the overrides for a component, and returns those that remain for the components after it.
// One for a component that the pipeline lacks is a leftover, and is never taken.
func (c *component) take(overrides []Override) []Override {
	if i := slices.IndexFunc(overrides, func(o Override) bool { return o.Component == c.name && !o.IsForEach }); i >= 0 {
		c.settings.replace(overrides[i].Values)
		overrides = slices.Delete(overrides, i, i+1)
	}
	for _, o := range overrides {
		if o.IsForEach && o.Component == c.name {
			c.settings.replace(o.Values)
		}
	}
	return overrides
}

// declarationOf returns the key under which a component is declared, or "".
func (o Options) declarationOf(name string) string {
	for _, key := range []string{name, name[strings.LastIndexByte(name, '.')+1:]} {
		if _, isDeclared := o.Declared[key]; isDeclared {
			return key
		}
	}
	return ""
}

// declare takes in what stands for a custom component.
func (p *Pipeline) declare(name string, declared workspace.Component) error {
	key := "components." + name
	hasWork := len(declared.Set) > 0 || declared.Split != nil
	switch {
	case declared.Skip == hasWork:
		return diag.Errorf("config-value", "the component %s needs either skip: true, or set or split", name)
	case declared.Split != nil && p.IsSend:
		return diag.Errorf("config-value", "the component %s is in a send pipeline, so it cannot split", name)
	}
	if len(declared.Set) > 0 {
		p.Setters = append(p.Setters, Setter{Key: key + ".set", Values: declared.Set})
	}
	if s := declared.Split; s != nil {
		p.Disassemblers = append(p.Disassemblers, Disassembler{Key: key + ".split", Receive: workspace.Receive{
			Schema: s.Schema, Header: s.Header, Trailer: s.Trailer, Envelope: s.Envelope, XPath: s.XPath, Separator: s.Separator, Use: s.Use,
		}})
	}
	return nil
}
