package author

import (
	"bytes"
	"cmp"
	"io"
	"path"
	"strings"
	"unicode/utf8"

	"github.com/debatch/debatch/engine"
	"github.com/debatch/debatch/engine/internal/charset"
	"github.com/debatch/debatch/engine/internal/diag"
	"github.com/debatch/debatch/engine/internal/infer/layouttable"
	"github.com/debatch/debatch/engine/internal/infer/model"
	"github.com/debatch/debatch/engine/internal/infer/search"
	"github.com/debatch/debatch/engine/internal/infer/xmlsample"
)

const maxSample = 16 << 20

// InferOptions vary a drafted schema.
type InferOptions struct {
	// Root names the root element. The default comes from the sample's name.
	Root string
	// Rows makes a message of each row, or of each outermost group of records. Otherwise the file is one message.
	Rows bool
	// Encoding is the sample's, by name or code page. A byte order mark wins over it.
	// Unstated, it is UTF-8, or Windows-1252 for bytes that are not.
	Encoding string
	// LineEnd ends the records of a layout table's schema, since a table does not show it. The default is CRLF.
	LineEnd string
}

// Inferred is a draft: the schemas that read a sample. That they read it does not prove that they read it as its writer meant.
type Inferred struct {
	// Root is the name of the messages' root element.
	Root string
	// Header and Trailer are nil unless each row is a message and other lines stand before or after the rows.
	Schema, Header, Trailer []byte
	// Imports are further schemas that Schema imports, by file name. XML in several namespaces needs them.
	Imports map[string][]byte
	// Accept lists the entries that the key accept needs for the sample to run. It is nearly always empty.
	Accept []string
	// Summary says in a few words how the sample is read.
	Summary string
	// Notes say what the sample could not settle, each in a sentence or two.
	Notes []string
	// IsDoubtful says that some of the notes give a reason why the sample may be misread. Those come first.
	IsDoubtful bool
	// Alternatives are the other readings that explain the sample nearly as well, the best first.
	Alternatives []Inferred
	// Difference is set in an alternative. It says how that differs from the draft that holds it.
	Difference string
}

// Infer drafts a flat-file schema from a sample. The parser has read the sample with the draft, and with each alternative.
func Infer(sample engine.Input, o InferOptions) (Inferred, error) {
	text, err := readText(sample, o.Encoding)
	if err != nil {
		return Inferred{}, err
	}
	trimmed := strings.TrimSpace(text.content)
	if IsXML([]byte(trimmed)) && (strings.HasPrefix(trimmed, "<?xml") || strings.Contains(trimmed, "</") && strings.HasSuffix(trimmed, ">")) {
		return Inferred{}, inSample(sample, diag.Errorf("unfit-sample", "the sample is XML, not a flat file").
			Hintf("XML needs no flat-file schema"))
	}
	drafts, err := search.Drafts(text.content, search.Options{Root: rootName(sample, o), PerRow: o.Rows, CodePage: text.encoding.CodePage()})
	if err != nil {
		return Inferred{}, inSample(sample, err)
	}
	all := make([]Inferred, len(drafts))
	for i, d := range drafts {
		all[i] = Inferred{
			Root: d.Model.Root, Schema: d.Schemas.Body, Header: d.Schemas.Header, Trailer: d.Schemas.Trailer,
			Accept: d.Accept, Summary: d.Summary, Notes: d.Notes, IsDoubtful: d.IsDoubtful, Difference: d.Difference,
		}
		if text.isGuessed {
			all[i].Notes = append(all[i].Notes, "The sample is not UTF-8, so it was read as "+text.encoding.Name()+". If letters look wrong, state its encoding.")
		}
	}
	all[0].Alternatives = all[1:]
	return all[0], nil
}

// InferXML drafts an XSD from a sample of XML, which is valid under it.
func InferXML(sample engine.Input) (Inferred, error) {
	data, err := readSample(sample)
	if err != nil {
		return Inferred{}, err
	}
	d, err := xmlsample.Draft(sample.Name, data)
	return Inferred{Root: d.Root, Schema: d.Schema, Imports: d.Imports, Summary: d.Summary, Notes: d.Notes}, err
}

// IsLayoutTable reports whether text is a table that lists the fields of a fixed-width file, as a specification does.
func IsLayoutTable(text string) bool { return layouttable.Is(text) }

// InferLayout drafts a flat-file schema from such a table. The schema's code page is o.Encoding, or else UTF-8.
func InferLayout(table engine.Input, o InferOptions) (Inferred, error) {
	text, err := readText(table, "")
	if err != nil {
		return Inferred{}, err
	}
	encoding, err := charset.Lookup(cmp.Or(o.Encoding, "utf-8"))
	if err != nil {
		return Inferred{}, err
	}
	m := &model.Model{Root: rootName(table, o), PerRow: o.Rows, CodePage: encoding.CodePage(), Terminator: cmp.Or(o.LineEnd, "\r\n")}
	summary, notes, err := layouttable.Fill(m, text.content)
	if err != nil {
		return Inferred{}, diag.From(err)[0].In(&diag.Source{Name: table.Name, Text: text.content})
	}
	schemas := m.Schemas()
	if _, err := schemas.Compile(); err != nil {
		return Inferred{}, inSample(table, diag.Errorf("unfit-sample", "the table gives no usable layout: %s", diag.From(err)[0].Statement()))
	}
	return Inferred{Root: m.Root, Schema: schemas.Body, Header: schemas.Header, Trailer: schemas.Trailer, Summary: summary, Notes: notes}, nil
}

func rootName(sample engine.Input, o InferOptions) string {
	stem, _, _ := strings.Cut(path.Base(sample.Name), ".")
	return model.NameFrom(cmp.Or(o.Root, stem), "Rows")
}

func inSample(sample engine.Input, err error) error {
	return diag.From(err)[0].In(&diag.Source{Name: sample.Name})
}

func readSample(sample engine.Input) ([]byte, error) {
	data, err := io.ReadAll(io.LimitReader(sample.Reader, maxSample+1))
	if err == nil && len(data) > maxSample {
		err = inSample(sample, diag.Errorf("unfit-sample", "the sample is larger than the limit of %d MB", maxSample>>20).
			Hintf("a few hundred lines are enough; keep the file's first and last"))
	}
	return data, err
}

// sampleText is a decoded sample.
type sampleText struct {
	content   string
	encoding  *charset.Encoding
	isGuessed bool
}

func readText(sample engine.Input, encodingName string) (text sampleText, err error) {
	data, err := readSample(sample)
	if err != nil {
		return text, err
	}
	encoding, markSize := charset.SniffBOM(data)
	if encoding == nil {
		if encodingName == "" && !utf8.Valid(data) && !bytes.Contains(data, []byte{0}) {
			encodingName, text.isGuessed = "windows-1252", true
		}
		if encoding, err = charset.Lookup(cmp.Or(encodingName, "utf-8")); err != nil {
			return text, err
		}
	}
	text.content, text.encoding = encoding.Decode(data[markSize:]), encoding
	return text, nil
}
