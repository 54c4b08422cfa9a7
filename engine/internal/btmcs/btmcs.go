// Package btmcs reads a .btm.cs: the C# file that Visual Studio writes beside a map when it builds the project.
//
// The file declares a class whose string constants hold the XSLT that BizTalk runs, the classes behind that XSLT's
// extension namespaces, and the type names of the schemas. Only those constants are read; no C# of the file is run.
package btmcs

import (
	"cmp"
	"path"
	"regexp"
	"strings"

	"github.com/debatch/debatch/engine/internal/charset"
	"github.com/debatch/debatch/engine/internal/diag"
	"github.com/debatch/debatch/engine/internal/xmldoc"
)

// Is reports whether a path names a .btm.cs.
func Is(name string) bool { return strings.HasSuffix(strings.ToLower(name), ".btm.cs") }

// File is what a .btm.cs holds.
type File struct {
	// XSLT is the stylesheet in UTF-8. It starts with blank lines, so that its lines are numbered as in the file.
	XSLT []byte
	// Classes holds the .NET class behind each extension namespace.
	Classes map[string]string
	// Sources and Targets hold the .NET type name of the schema of each part.
	Sources, Targets []string

	source *diag.Source
	// The first blankLines bytes of XSLT are not in the file. The rest is written there from the offset start.
	blankLines, start int
}

var (
	// constant matches a verbatim string constant, in which a quote is written twice.
	constant    = regexp.MustCompile(`\bconst\s+string\s+_str(\w+)\s*=\s*@"([^"]*(?:""[^"]*)*)"\s*;`)
	declaration = regexp.MustCompile(`^\s*<\?xml\s[^>]*>`)
)

// Parse reads the bytes of a .btm.cs.
func Parse(name string, data []byte) (*File, error) {
	encoding, mark := charset.SniffBOM(data)
	encoding = cmp.Or(encoding, charset.UTF8)
	text := encoding.Decode(data[mark:])
	f := &File{
		Classes: map[string]string{},
		source:  &diag.Source{Name: name, Text: text, Before: diag.Extent{Bytes: int64(mark)}, EncodedLen: encoding.EncodedLen},
	}
	for _, match := range constant.FindAllStringSubmatchIndex(text, -1) {
		field, written := text[match[2]:match[3]], text[match[4]:match[5]]
		// An XML declaration names the UTF-16 of a .NET string, whatever the file's own encoding.
		skipped := len(declaration.FindString(written))
		value := strings.ReplaceAll(written[skipped:], `""`, `"`)
		switch {
		case field == "Map":
			f.start = match[4] + skipped
			f.blankLines = strings.Count(text[:f.start], "\n")
			f.XSLT = []byte(strings.Repeat("\n", f.blankLines) + value)
		case field == "ArgList":
			f.readClasses(value)
		case strings.HasPrefix(field, "SrcSchemasList"):
			f.Sources = append(f.Sources, value)
		case strings.HasPrefix(field, "TrgSchemasList"):
			f.Targets = append(f.Targets, value)
		}
	}
	if f.XSLT == nil {
		return nil, diag.Errorf("invalid-map", "%s holds no whole _strMap constant, which is where BizTalk puts a map's XSLT", path.Base(name)).
			Hintf("build the project in Visual Studio to write the file again, or name the .btm").In(f.source)
	}
	return f, nil
}

// readClasses reads the extension XML. It only names stand-ins, so the map does without it if it is damaged.
func (f *File) readClasses(text string) {
	document, err := xmldoc.ParseText(new(xmldoc.Tree), text)
	if err != nil {
		return
	}
	for object := range document.FirstElement().Elements() {
		f.Classes[object.AttrText("Namespace")] = object.AttrText("ClassName")
	}
}

// Relocate moves a diagnostic from its place in XSLT to the same place in the file.
func (f *File) Relocate(problem *diag.Diagnostic) {
	notes := make([]diag.Note, len(problem.Notes))
	for i, note := range problem.Notes {
		if note.File == f.source.Name {
			note.Location = f.source.Locate(f.spanInFile(note.Span))
		}
		notes[i] = note
	}
	problem.Notes = notes
	if problem.File == f.source.Name {
		_ = problem.At(f.spanInFile(problem.Span)).In(f.source)
	}
}

func (f *File) spanInFile(span diag.Span) diag.Span {
	inFile := func(offset int) int {
		offset = min(max(offset, f.blankLines), len(f.XSLT))
		before := xmldoc.String(f.XSLT[f.blankLines:offset])
		return f.start + len(before) + strings.Count(before, `"`)
	}
	return diag.Span{Start: inFile(span.Start), End: inFile(span.End)}
}
