// Package sheet writes the mapping sheet of a map: a row for each target node, with its sources, its rule in words, its
// condition and its loop. It words an outline.Map, and so says what the compiler decided rather than what the drawing suggests.
//
// rows.go makes the rows of a .btm, with the words of phrase.go and functoids.go. stylesheet.go makes those of XSLT.
// html.go, markdown.go and csv.go lay a sheet out.
package sheet

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/debatch/debatch/engine/internal/outline"
	"github.com/debatch/debatch/engine/internal/secrets"
)

// Sheet is the mapping sheet of one map. Its texts are plain, and may have several lines.
type Sheet struct {
	// Map is the name of the file, and SHA256 its digest, which ties a signature to one version.
	Map    string `json:"map"`
	SHA256 string `json:"sha256"`
	// Sources and Targets describe the message on each side, or each of its parts.
	Sources []string `json:"sources,omitempty"`
	Targets []string `json:"targets,omitempty"`
	// Rows are in the order of the output.
	Rows []Row `json:"rows"`
	// Unmapped holds the required target nodes that nothing writes, and Unused the source nodes that nothing reads.
	Unmapped []Gap    `json:"unmapped,omitempty"`
	Unused   []Gap    `json:"unused,omitempty"`
	Scripts  []Script `json:"scripts,omitempty"`
	// Warnings are those of the compiler.
	Warnings []string `json:"warnings,omitempty"`
	// Notes say how to read the rows, as far as this map needs it.
	Notes []string `json:"notes,omitempty"`
	// IsXSLT is true if a stylesheet does the work. The sheet then cannot tell what is unmapped or unused.
	IsXSLT bool `json:"isXslt"`
}

// Row is one place at which the map writes a target node.
type Row struct {
	Kind   Kind   `json:"kind"`
	Target string `json:"target"`
	// Sources are all that its rule and condition read.
	Sources []string `json:"sources,omitempty"`
	Rule    string   `json:"rule"`
	// Condition and Loop also hold for the rows below a record. They are empty if there is none.
	Condition string `json:"condition"`
	Loop      string `json:"loop"`
}

// Kind says what a row is.
type Kind string

// A Record has rows below it. A Constant reads nothing, and is the same in every message that has it.
const (
	Record   Kind = "Record"
	Field    Kind = "Field"
	Constant Kind = "Constant"
)

// Gap is a node that the map leaves out.
type Gap struct {
	Path   string `json:"path"`
	Remark string `json:"remark"`
}

// Script is code that the rules refer to.
type Script struct {
	// Title is what the rules call it, such as "Script 2", and About says what and where it is.
	Title string `json:"title"`
	About string `json:"about"`
	Text  string `json:"text"`
}

// New words the outline of the map in a file.
func New(file string, content []byte, m *outline.Map) *Sheet {
	s := &Sheet{Map: path.Base(file), SHA256: fmt.Sprintf("%x", sha256.Sum256(content)), Sources: describeRoots(m.Sources), Targets: describeRoots(m.Targets)}
	for _, warning := range m.Warnings {
		s.Warnings = appendNew(s.Warnings, sentence(warning.Message)+".")
	}
	if m.Stylesheet != nil {
		s.describeStylesheet(m.Stylesheet)
		return s
	}
	b := &builder{Sheet: s, numbers: map[*outline.Script]int{}}
	b.addScripts(m.Scripts)
	for _, w := range m.Writes {
		b.addRow(w)
	}
	b.addGaps(m)
	if slices.ContainsFunc(s.Rows, func(r Row) bool { return r.Kind == Record && r.Loop+r.Condition != "" }) {
		s.Notes = slices.Insert(s.Notes, 0, noteOnRecords)
	}
	return s
}

const noteOnRecords = "The loop and the condition of a record also hold for every row inside it. Inside a loop, a source is that of the present turn."

func describeRoots(roots []outline.Root) (lines []string) {
	for _, root := range roots {
		line := root.Name
		if root.Schema != "" {
			line += " in " + root.Schema
		}
		if root.Namespace != "" {
			line += " (" + root.Namespace + ")"
		}
		lines = append(lines, line)
	}
	return lines
}

// builder adds the rows of a .btm to a sheet.
type builder struct {
	*Sheet
	// numbers holds the number that each script has in the sheet.
	numbers map[*outline.Script]int
	// ownXPath is all the XSLT and XPath of the map's author, which reads the source without links.
	ownXPath []string
}

// addScripts lists each text once, however many functoids hold it. A script that never runs takes the number of the one that does.
func (b *builder) addScripts(scripts []*outline.Script) {
	languages := map[string]string{
		"CSharp": "C#", "VbNet": "Visual Basic", "JScript": "JScript", outline.InlineXSLT: "Inline XSLT", outline.CallTemplate: "XSLT template",
	}
	byText := map[string]int{}
	for _, script := range scripts {
		if script.IsExternal() || script.Instead != nil {
			continue
		}
		text := strings.Trim(strings.ReplaceAll(script.Text, "\r\n", "\n"), "\n")
		text = strings.TrimRight(text, " \t\n")
		if byText[text] == 0 {
			byText[text] = len(b.Scripts) + 1
			about := strings.TrimSpace(cmp.Or(languages[script.Language], script.Language) + " " + script.Entry)
			// A script is C# or XSLT.
			masked := secrets.MaskCode(text)
			if strings.HasPrefix(strings.TrimSpace(text), "<") {
				masked = secrets.MaskMarkup(text)
			}
			b.Scripts = append(b.Scripts, Script{Title: fmt.Sprint("Script ", byText[text]), About: about + ", in " + script.Place, Text: masked})
		}
		b.numbers[script] = byText[text]
	}
	for _, script := range scripts {
		if script.Instead != nil {
			b.numbers[script] = b.numbers[script.Instead]
		}
	}
}

func (b *builder) addGaps(m *outline.Map) {
	for _, gap := range m.Unmapped {
		b.Unmapped = append(b.Unmapped, describeGap(gap))
	}
	words := map[string]bool{}
	for _, text := range b.ownXPath {
		for word := range strings.FieldsFuncSeq(text, isOutsideName) {
			words[word] = true
		}
	}
	for _, gap := range m.Unused {
		described := describeGap(gap)
		if words[localName(gap.Path)] {
			described.Remark = "No link reads it, but the map's own XSLT or XPath has its name, and so may."
		}
		b.Unused = append(b.Unused, described)
	}
	if b.ownXPath != nil {
		b.note("XSLT and XPath inside the map read the source without links. What they read is not in the Source column, and may be listed as unused.")
	}
}

func describeGap(gap outline.Gap) Gap {
	switch {
	case gap.Choices != nil:
		return Gap{gap.Path, "It needs one of " + list(gap.Choices, "or") + "."}
	case gap.IsRecord:
		return Gap{gap.Path, "With all that is inside it."}
	}
	return Gap{Path: gap.Path}
}

func (s *Sheet) note(text string) { s.Notes = appendNew(s.Notes, text) }

func appendNew(texts []string, text string) []string {
	if slices.Contains(texts, text) {
		return texts
	}
	return append(texts, text)
}
