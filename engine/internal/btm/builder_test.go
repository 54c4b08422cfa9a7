package btm

import (
	"fmt"
	"regexp"
	"strings"
	"testing"
	"testing/fstest"
	"time"

	"github.com/debatch/debatch/engine/internal/artefact"
	"github.com/debatch/debatch/engine/internal/diag"
	"github.com/debatch/debatch/engine/internal/dotnet"
	"github.com/debatch/debatch/engine/internal/schema"
	"github.com/debatch/debatch/engine/internal/xmldoc"
)

// sketch is a map in shorthand.
//
// A schema is written S(Id @code Line*(Sku Note?)), where ? is optional, * repeats, ~ is nillable and =x gives a
// default; {A B} is a choice and [A B] a sequence. One that starts with < is XSD itself.
//
// The lines of the grid are links (S/Id > T/Id), functoids (1 = Uppercase(S/Id), with 'quoted' constants) and
// constants (T/Id := text). A link's source may end in !CopyName or another directive.
type sketch struct {
	from, to, grid string
	// settings are attributes of the root, and extra is XML inside it.
	settings, extra string
	// inside holds the XML inside a functoid, such as its script, by its ID.
	inside map[string]string
	files  map[string]string
	times  map[string]time.Time
}

var fids = map[string]int{
	"Left": 102, "Size": 105, "Concat": 107, "Uppercase": 110, "Add": 118, "Multiply": 120, "Date": 123, "Exp10": 136, "Script": 260,
	"Greater": 311, "Equal": 315, "IsString": 317, "And": 321, "Count": 322, "Index": 323, "Sum": 324, "Join": 328,
	"Flatten": 374, "Map": 375, "Nil": 376, "Loop": 424, "Iteration": 474, "Lookup": 524, "Column": 574, "Error": 575,
	"Exists": 701, "XPath": 702, "Table": 703, "Cell": 704, "Not": 705, "IsNil": 706, "Assert": 707, "Copy": 802, "Custom": 9001,
}

var (
	schemaToken  = regexp.MustCompile(`(@?\w+|[{\[])([?*~]*)(?:=(\w+))?(\()?|[)}\]]`)
	functoidLine = regexp.MustCompile(`^(\d+) = (\w+)\((.*)\)(?: > (.*))?$`)
	argument     = regexp.MustCompile(`'[^']*'|[^, ]+`)
)

func xsd(shorthand string) string {
	if strings.HasPrefix(shorthand, "<") {
		return shorthand
	}
	var text strings.Builder
	var attributes []string
	for _, token := range schemaToken.FindAllStringSubmatch(shorthand, -1) {
		name, traits := token[1], ""
		for _, trait := range token[2] {
			traits += map[rune]string{'?': ` minOccurs="0"`, '*': ` maxOccurs="unbounded"`, '~': ` nillable="true"`}[trait]
		}
		if token[3] != "" {
			traits += ` default="` + token[3] + `"`
		}
		switch last := len(attributes) - 1; {
		case token[0] == ")":
			text.WriteString("</sequence>" + attributes[last] + "</complexType></element>")
			attributes = attributes[:last]
		case token[0] == "}", token[0] == "]":
			text.WriteString(map[string]string{"}": "</choice>", "]": "</sequence>"}[token[0]])
		case name == "{", name == "[":
			text.WriteString(map[string]string{"{": "<choice", "[": "<sequence"}[name] + traits + ">")
		case name[0] == '@':
			attributes[last] += `<attribute name="` + name[1:] + `"` + traits + "/>"
		case token[4] != "":
			text.WriteString(`<element name="` + name + `"` + traits + "><complexType><sequence>")
			attributes = append(attributes, "")
		default:
			text.WriteString(`<element name="` + name + `" type="string"` + traits + "/>")
		}
	}
	return `<schema xmlns="http://www.w3.org/2001/XMLSchema">` + text.String() + "</schema>"
}

func endpoint(shorthand string) string {
	if shorthand[0] <= '9' {
		return shorthand
	}
	path := ""
	for step := range strings.SplitSeq("<Schema>/"+shorthand, "/") {
		name, position, numbered := strings.Cut(strings.TrimPrefix(step, "@"), "#")
		if numbered {
			name += "' and position()='" + position
		}
		path += "/" + step[:len(step)-len(strings.TrimPrefix(step, "@"))] + "*[local-name()='" + escape(name) + "']"
	}
	return path
}

func (s sketch) btm() string {
	var links, functoids, constants strings.Builder
	count := 0
	link := func(from, to string) int {
		count++
		from, directive, _ := strings.Cut(from, "!")
		kind := map[bool]string{true: "Compiler-Copy-Directive", false: "Compiler-Directive"}[strings.HasPrefix(directive, "Copy")]
		fmt.Fprintf(&links, "<Link LinkID='%d' LinkFrom=%q LinkTo=%q %s=%q/>\n", count, endpoint(from), endpoint(to), kind, directive)
		return count
	}
	for line := range strings.FieldsFuncSeq(s.grid, func(r rune) bool { return r == ';' || r == '\n' }) {
		line = strings.TrimSpace(line)
		if f := functoidLine.FindStringSubmatch(line); f != nil {
			fmt.Fprintf(&functoids, "<Functoid FunctoidID=%q Functoid-FID='%d' X-Cell='3' Y-Cell='4'><Input-Parameters>", f[1], fids[f[2]])
			for i, arg := range argument.FindAllString(f[3], -1) {
				if arg[0] == '\'' {
					fmt.Fprintf(&functoids, `<Parameter Type="Constant" Value="%s" Guid="g%d"/>`, escape(strings.Trim(arg, "'")), i+1)
				} else {
					fmt.Fprintf(&functoids, `<Parameter Type="Link" Value="%d" Guid="g%d"/>`, link(arg, f[1]), i+1)
				}
			}
			functoids.WriteString("</Input-Parameters>" + s.inside[f[1]] + "</Functoid>\n")
			for target := range strings.FieldsSeq(f[4]) {
				link(f[1], target)
			}
		} else if target, value, ok := strings.Cut(line, " := "); ok {
			fmt.Fprintf(&constants, "<Value value=%q Query=%q/>", escape(value), endpoint(target))
		} else if from, to, ok := strings.Cut(line, " > "); ok {
			link(from, to)
		}
	}
	tree := func(schema, file string) string {
		if strings.Contains(schema, artefact.AggregateNamespace) {
			return schema
		}
		return `<Reference Location=".\` + file + `"/>`
	}
	return fmt.Sprintf("<mapsource OmitXmlDeclaration='Yes' %s><SrcTree>%s</SrcTree><TrgTree>%s</TrgTree>%s\n"+
		"<TreeValues><ConstantValues>%s</ConstantValues></TreeValues><Pages><Page Name='Main'>\n"+
		"<Links>\n%s</Links><Functoids>\n%s</Functoids></Page></Pages></mapsource>",
		s.settings, tree(s.from, "from.xsd"), tree(s.to, "to.xsd"), s.extra, &constants, &links, &functoids)
}

func scriptIn(language, text string) string {
	return `<ScripterCode><Script Language="` + language + `"><![CDATA[` + text + `]]></Script></ScripterCode>`
}

// grid writes a Table Looping grid whose cells are the numbers of inputs.
func grid(gated string, rows ...[]int) string {
	text := `<TableLoopingData Gated="` + gated + `">`
	for _, cells := range rows {
		text += "<Row>"
		for _, cell := range cells {
			text += fmt.Sprintf(`<Column Value="g%d"/>`, cell)
		}
		text += "</Row>"
	}
	return text + "</TableLoopingData>"
}

func (s sketch) options(standIns map[string]StandIn) Options {
	fsys := fstest.MapFS{"map.btm": {Data: []byte(s.btm())}, "from.xsd": {Data: []byte(xsd(s.from))}, "to.xsd": {Data: []byte(xsd(s.to))}}
	for name, text := range s.files {
		fsys[name] = &fstest.MapFile{Data: []byte(text)}
	}
	for name, written := range s.times {
		fsys[name].ModTime = written
	}
	files := artefact.NewFiles(fsys)
	return Options{Files: files, Schemas: schema.NewLoader(files), StandIn: func(name string) StandIn { return standIns[name] }}
}

var testEnv = &dotnet.Env{Now: func() time.Time { return time.Date(2024, 5, 1, 9, 30, 0, 0, time.UTC) }}

func mustLoad(t testing.TB, path string, o Options) *Map {
	t.Helper()
	m, err := Load(path, o)
	if err != nil {
		t.Fatal(err)
	}
	return m
}

func mustParse(t testing.TB, text string) xmldoc.Node {
	t.Helper()
	document, err := xmldoc.ParseText(new(xmldoc.Tree), text)
	if err != nil {
		t.Fatal(err)
	}
	return document
}

const xsi = ` xmlns:xsi="` + xmldoc.InstanceNamespace + `"`

// apply returns a map's output, without the declaration of xsi.
func apply(t testing.TB, m *Map, input string) (string, error) {
	t.Helper()
	result, _, err := m.Stylesheet.NewRunner().Run(testEnv, mustParse(t, input), new(xmldoc.Tree))
	if err != nil {
		return "", err
	}
	return strings.ReplaceAll(string(xmldoc.Append(nil, result)), xsi, ""), nil
}

func render(problems diag.List) string {
	text := ""
	for _, problem := range problems {
		text += problem.Code + " " + problem.Render()
	}
	return text
}

func wantText(t *testing.T, got string, wanted ...string) {
	t.Helper()
	for _, want := range wanted {
		if !strings.Contains(got, want) {
			t.Errorf("missing %q in:\n%s", want, got)
		}
	}
}
