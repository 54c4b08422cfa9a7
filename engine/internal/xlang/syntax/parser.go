package syntax

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"github.com/debatch/debatch/engine/internal/charset"
	csharp "github.com/debatch/debatch/engine/internal/csharp/syntax"
	"github.com/debatch/debatch/engine/internal/diag"
)

const (
	designerStart = "<om:MetaModel"
	designerEnd   = "</om:MetaModel>"
)

var directive = regexp.MustCompile(`(?m)^[ \t]*#(error|endif)\b[^\r\n]*`)

// Parse reads an .odx. After an error, the file still has its source, its designer data and its #error lines.
func Parse(name string, data []byte) (*File, error) {
	encoding, mark := charset.SniffBOM(data)
	text := cmp.Or(encoding, charset.UTF8).Decode(data[mark:])
	file := &File{Source: &diag.Source{Name: name, Text: text}}
	start := strings.Index(text, designerStart)
	end := strings.Index(text, designerEnd)
	if start >= 0 && end > start {
		file.Designer = diag.Span{Start: start, End: end + len(designerEnd)}
	}
	p := &parser{text: text, words: csharp.Words(file.withoutDirectives(), file.Designer.End)}
	p.errors = file.Errors
	fault := csharp.Attempt(func() {
		file.Modules = append(file.Modules, p.module())
		for !p.atEnd() {
			file.Modules = append(file.Modules, p.module())
		}
	})
	if fault != nil {
		return file, fault.In(file.Source)
	}
	return file, nil
}

// withoutDirectives returns what follows the designer data. Directives become spaces, so that offsets stay true.
func (f *File) withoutDirectives() string {
	base := f.Designer.End
	program := []byte(f.Source.Text[base:])
	for _, place := range directive.FindAllIndex(program, -1) {
		line := program[place[0]:place[1]]
		if reason, isError := strings.CutPrefix(strings.TrimSpace(string(line)), "#error"); isError {
			span := diag.Span{Start: base + place[0], End: base + place[1]}
			f.Errors = append(f.Errors, Code{Text: strings.Trim(reason, ` "`), Span: span})
		}
		copy(line, strings.Repeat(" ", len(line)))
	}
	return string(program)
}

// parser descends recursively, and gives up by panicking with a diagnostic.
type parser struct {
	text string
	// words are those not yet read. The last is the end of the text, and is never passed.
	words []csharp.Word
	// read is where the last word that was read ends.
	read  int
	depth int
	// errors are the #error lines that are not yet known to lie behind.
	errors []Code
}

func (p *parser) next() csharp.Word { return p.words[0] }

func (p *parser) atEnd() bool { return len(p.words) == 1 }

func (p *parser) advance() {
	p.read = p.next().Span.End
	p.words = p.words[1:]
}

// at reports whether the next word is one of these keywords or marks.
func (p *parser) at(texts ...string) bool {
	return !p.next().IsLiteral && slices.Contains(texts, p.next().Text)
}

// take passes the next word if it is the one given.
func (p *parser) take(text string) bool {
	if !p.at(text) {
		return false
	}
	p.advance()
	return true
}

func (p *parser) expect(text string) {
	if !p.take(text) {
		p.fail(text)
	}
}

func (p *parser) fail(expected string) {
	found := "the end of the file"
	if !p.atEnd() {
		found = p.text[p.next().Span.Start:p.next().Span.End]
	}
	panic(diag.Errorf("orchestration-invalid", "this is not XLANG/s: expected %s, found %s", expected, found).At(p.next().Span).
		Hintf("open the orchestration in Visual Studio, correct what it marks, and save it"))
}

func (p *parser) identifier() Name {
	word := p.next()
	if !word.IsName {
		p.fail("a name")
	}
	p.advance()
	return Name{Text: word.Text, Span: word.Span}
}

// name reads identifiers with dots between them.
func (p *parser) name() Name {
	name := p.identifier()
	parts := []string{name.Text}
	for p.take(".") {
		parts = append(parts, p.identifier().Text)
	}
	name.Text = strings.Join(parts, ".")
	name.Span.End = p.read
	return name
}

func (p *parser) names() []Name {
	names := []Name{p.name()}
	for p.take(",") {
		names = append(names, p.name())
	}
	return names
}

// code reads up to the first of some marks that stands outside all brackets, and leaves that mark unread.
func (p *parser) code(ends ...string) Code {
	start := p.next().Span.Start
	for open := 0; open > 0 || !p.at(ends...); p.advance() {
		switch {
		case p.at("(", "[", "{"):
			open++
		case p.at(")", "]", "}") && open > 0:
			open--
		case p.at(")", "]", "}") || p.atEnd():
			p.fail(ends[len(ends)-1])
		}
	}
	if p.read <= start {
		return Code{}
	}
	return Code{Text: p.text[start:p.read], Span: diag.Span{Start: start, End: p.read}}
}

func (p *parser) parenthesised() Code {
	p.expect("(")
	code := p.code(")")
	p.expect(")")
	return code
}

// listOf reads items with commas between them, inside a pair of brackets.
func listOf[T any](p *parser, open, shut string, item func() T) (items []T) {
	p.expect(open)
	for !p.take(shut) {
		if len(items) > 0 {
			p.expect(",")
		}
		items = append(items, item())
	}
	return items
}

// inBraces reads members up to the closing brace. The designer is free with semicolons, so spare ones are passed.
func (p *parser) inBraces(member func()) {
	p.expect("{")
	for !p.take("}") {
		if !p.take(";") {
			member()
		}
	}
}
