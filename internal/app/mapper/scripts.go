package mapper

import (
	"cmp"
	"strconv"
	"strings"

	g "maragu.dev/gomponents"
	h "maragu.dev/gomponents/html"

	"github.com/debatch/debatch/engine/author"
	"github.com/debatch/debatch/engine/inspect"
	"github.com/debatch/debatch/internal/app/scene"
	"github.com/debatch/debatch/internal/app/ui"
	"github.com/debatch/debatch/internal/app/work"
)

var languages = []ui.Choice{
	{Value: author.CSharp, Label: "Inline C#"},
	{Value: author.InlineXSLT, Label: "Inline XSLT"},
	{Value: author.CallTemplate, Label: "XSLT call template"},
	{Value: author.ExternalAssembly, Label: "External assembly"},
	{Value: author.VisualBasic, Label: "Inline Visual Basic"},
	{Value: author.JScript, Label: "Inline JScript"},
}

func scriptForm(s *scene.Scene, f *inspect.Functoid) g.Node {
	script, choices := f.Script, languages
	if script.Language == "" {
		choices = append([]ui.Choice{{Label: "No script yet"}}, languages...)
	}
	var body g.Node
	switch script.Language {
	case "":
	case author.ExternalAssembly:
		part := func(name, value string) g.Node {
			return labelled(name, textField(f.ID, strings.ToLower(name), value, SetExternalMethod{Item: f.ID, Part: name}))
		}
		body = ui.Box("pairs", part("Assembly", script.Assembly), part("Class", script.Class), part("Method", script.Method))
	default:
		// The page puts an editor here, and keeps it in step with these attributes.
		body = h.Div(h.ID(controlID(f.ID, "script")), h.Class("script"), h.Data("script", f.ID), h.Data("language", script.Language),
			h.Data("text", script.Text), h.Data("faults", strings.Join(faultyLines(s, f), " ")))
	}
	return ui.Box("script-form", labelled("Script", menu(f.ID, "language", choices, script.Language, UseScriptLanguage{Item: f.ID})), body)
}

// faultyLines returns the numbers of the script's lines that errors point at.
func faultyLines(s *scene.Scene, f *inspect.Functoid) []string {
	source, span := s.Document(s.Tab()).Text, f.Script.Location.Span
	// A script stands in the file line for line, from the end of its start tag.
	start := span.Start + strings.IndexByte(source[span.Start:span.End], '>')
	var lines []string
	for _, fault := range faultsOf(s) {
		if inspect.IsError(fault.Diagnostic) && start <= fault.offset && fault.offset < span.End {
			lines = append(lines, strconv.Itoa(strings.Count(source[start:fault.offset], "\n")+1))
		}
	}
	return lines
}

// UseScriptLanguage gives a Scripting functoid a script in another language.
type UseScriptLanguage struct {
	Item     string `json:"item"`
	Language string `json:"value"`
}

// Intent implements scene.Undoable.
func (UseScriptLanguage) Intent() work.Intent { return work.Intent{Label: "the change of language"} }

// Do implements scene.Action.
func (a UseScriptLanguage) Do(s *scene.Scene) error {
	return edit(s, func(m *author.MapEditor) error {
		return m.UseLanguage(inFile(a.Item), cmp.Or(a.Language, author.CSharp))
	})
}

// SetScript replaces the text of a functoid's script.
type SetScript struct {
	Item     string `json:"item"`
	Language string `json:"language"`
	Text     string `json:"text"`
}

// Intent implements scene.Undoable.
func (a SetScript) Intent() work.Intent { return typing("the typing in the script", a.Item) }

// Do implements scene.Action.
func (a SetScript) Do(s *scene.Scene) error {
	return edit(s, func(m *author.MapEditor) error { return m.SetScript(inFile(a.Item), a.Language, a.Text) })
}

// SetExternalMethod changes the Assembly, the Class or the Method that a functoid calls.
type SetExternalMethod struct {
	Item  string `json:"item"`
	Part  string `json:"part"`
	Value string `json:"value"`
}

// Intent implements scene.Undoable.
func (a SetExternalMethod) Intent() work.Intent { return typing("the typing", a.Item, a.Part) }

// Do implements scene.Action.
func (a SetExternalMethod) Do(s *scene.Scene) error {
	f, _ := functoidOf(graphOf(s), a.Item)
	if f == nil || f.Script == nil {
		return nil
	}
	parts := map[string]string{"Assembly": f.Script.Assembly, "Class": f.Script.Class, "Method": f.Script.Method}
	parts[a.Part] = a.Value
	return edit(s, func(m *author.MapEditor) error {
		return m.SetExternal(inFile(a.Item), parts["Assembly"], parts["Class"], parts["Method"])
	})
}
