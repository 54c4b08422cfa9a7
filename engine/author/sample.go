package author

import (
	"cmp"
	"errors"
	"io/fs"
	"slices"
	"strings"

	"github.com/debatch/debatch/engine"
	"github.com/debatch/debatch/engine/internal/artefact"
	"github.com/debatch/debatch/engine/internal/charset"
	"github.com/debatch/debatch/engine/internal/diag"
	"github.com/debatch/debatch/engine/internal/flatfile"
	"github.com/debatch/debatch/engine/internal/interchange"
	"github.com/debatch/debatch/engine/internal/schema"
	"github.com/debatch/debatch/engine/internal/xmldoc"
)

// SampleOptions vary a generated sample.
type SampleOptions struct {
	// Root picks a root element. The default is the schema's root_reference, or its first.
	Root string
	// Seed picks the values. The same seed gives the same sample.
	Seed uint64
	// Repeat is how often a repeating node occurs.
	Repeat int
	// XML gives the XML of a flat-file schema, rather than its flat file.
	XML bool
	// Warn, if set, hears of what looks odd in the schema.
	Warn func(*engine.Diagnostic)
	// Cache, if set, saves loading a schema that has been loaded before. See inspect.SchemaCache.
	Cache *schema.Cache
}

// Sample returns a valid instance of a schema: a flat file for a flat-file schema, and otherwise XML.
// If it finds no valid one, it fails.
func Sample(fsys fs.FS, path string, o SampleOptions) ([]byte, error) {
	loaded, err := o.Cache.NewLoader(artefact.NewFiles(fsys)).Load(path)
	if err != nil {
		return nil, err
	}
	root, err := pickRoot(loaded, o.Root)
	if err != nil {
		return nil, err
	}
	s := sampler{root: root, asXML: o.XML || !loaded.FlatFile}
	if loaded.FlatFile {
		s.layout, err = flatfile.Compile(root)
		if err != nil {
			return nil, err
		}
	}
	if o.Warn != nil {
		for _, warning := range loaded.Warnings {
			o.Warn(warning)
		}
	}
	return s.firstValid(o)
}

func pickRoot(s *schema.Schema, name string) (*schema.Element, error) {
	var names []string
	for _, root := range slices.Concat(s.Roots, s.Globals) {
		names = append(names, root.Name.Local)
		if name == root.Name.Local || name == "" {
			return root, nil
		}
	}
	if len(names) == 0 {
		return nil, diag.Errorf("schema-no-root", "%s describes no message", s.Path).Hintf("it holds only types; name the schema that imports it")
	}
	return nil, diag.Errorf("schema-no-root", "%s has no root element %s", s.Path, name).
		Hintf("its root elements are: %s", strings.Join(slices.Compact(slices.Sorted(slices.Values(names))), ", "))
}

// sampler drafts samples of one root. Its layout is nil unless the schema is a flat file's.
type sampler struct {
	root   *schema.Element
	layout *flatfile.Layout
	asXML  bool
}

// firstValid returns the first draft that is valid, or else the fault of the first. Values are drawn by chance, and a
// layout can be ambiguous, so that one record takes another's text. Other values, fewer repeats or no optional nodes mostly help.
func (s sampler) firstValid(o SampleOptions) ([]byte, error) {
	const attempts, seedStride = 12, 1 << 32
	var firstError error
	for attempt := range attempts {
		options := schema.GenerateOptions{Seed: o.Seed + uint64(attempt)*seedStride, Repeat: o.Repeat, Minimal: attempt >= attempts*2/3}
		if attempt >= attempts/3 {
			options.Repeat = 1
		}
		sample, err := s.draft(options)
		if err == nil {
			return sample, nil
		}
		firstError = cmp.Or(firstError, err)
		if s.asXML && diag.From(err)[0].Code == "generate-impossible" {
			break // The schema is endless, or the sample too large, whatever its values.
		}
	}
	return nil, firstError
}

func (s sampler) draft(o schema.GenerateOptions) ([]byte, error) {
	if s.layout != nil {
		o.Room = s.layout.Room()
	}
	document, err := schema.Generate(&xmldoc.Tree{}, s.root, o)
	if err != nil {
		return nil, err
	}
	if s.asXML {
		return append(xmldoc.AppendWith(nil, document, xmldoc.WriteOptions{Indent: true}), '\n'), nil
	}
	encoding := cmp.Or(s.layout.Encoding(), charset.UTF8)
	text, _, err := s.layout.NewAssembler(flatfile.AssembleOptions{Encoding: encoding}).Append(nil, document)
	if err != nil {
		return nil, unreadable(s.root, "written", err)
	}
	if err := s.readBack(string(text), encoding); err != nil {
		return nil, unreadable(s.root, "read back", err)
	}
	data, _ := encoding.Append(nil, string(text)) // the assembler has checked every character
	return data, nil
}

// readBack returns an error unless a flat file gives messages that are valid.
func (s sampler) readBack(text string, encoding *charset.Encoding) error {
	disassembler, err := flatfile.NewDisassembler(flatfile.Options{Body: s.layout, Encoding: encoding})
	if err != nil {
		return err
	}
	window := &interchange.Window{Text: text, Limit: len(text), Final: true}
	if _, _, err := disassembler.NewParser().Parse(window, nil); err != nil {
		return err
	}
	for _, item := range window.Items {
		if item.Failure != nil {
			return item.Failure
		}
		if problems := s.root.Schema.NewValidator().Validate(item.Document); problems != nil {
			return problems
		}
	}
	if len(window.Items) == 0 {
		return errors.New("it holds no message")
	}
	return nil
}

func unreadable(root *schema.Element, verb string, cause error) error {
	first := diag.From(cause)[0]
	problem := diag.Errorf("generate-impossible", "no sample of %s could be %s: %s", root.Name.Local, verb, first.Statement()).Hintf("%s", first.Advice())
	problem.Location = root.Location
	problem.Notes = slices.DeleteFunc(first.Notes, func(note diag.Note) bool { return note.File == "" })
	return problem
}
