package btmedit

import (
	"fmt"
	"strings"

	"github.com/debatch/debatch/engine/internal/xmledit"
)

// The languages of a Scripting functoid, as the map spells them.
const (
	CSharp           = "CSharp"
	ExternalAssembly = "ExternalAssembly"
	VisualBasic      = "VbNet"
	JScript          = "JScript"
	CallTemplate     = "XsltCallTemplate"
	InlineXSLT       = "Xslt"
)

// isEnabled reports whether the map lets scripts in a language run.
func (m *Map) isEnabled(language string) bool {
	ranking := child(m.root, "ScriptTypePrecedence")
	if ranking == nil {
		return true
	}
	entry := child(ranking, language)
	return entry != nil && !strings.EqualFold(entry.Get("Enabled"), "No")
}

// scriptIn returns a functoid's script in a language, or nil.
func scriptIn(f *xmledit.Element, language string) *xmledit.Element {
	for _, script := range descend(f, "ScripterCode", "Script") {
		if strings.EqualFold(script.Get("Language"), language) {
			return script
		}
	}
	return nil
}

// UseLanguage makes a functoid run its script in a language, and starts one if it has none.
// A functoid may hold a script in each language, and one of the others might run instead, so they are removed.
func (m *Map) UseLanguage(id, language string) error {
	f, err := m.functoid(id)
	if err != nil {
		return err
	}
	if !m.isEnabled(language) {
		return fmt.Errorf("the map's ScriptTypePrecedence does not enable %s", language)
	}
	for _, script := range descend(f, "ScripterCode", "Script") {
		if script != scriptIn(f, language) {
			script.Remove()
		}
	}
	if scriptIn(f, language) != nil {
		return nil
	}
	script := ensure(f, "ScripterCode").Build(tag("Script", "Language", language), nil)
	if language == ExternalAssembly {
		return m.SetExternal(id, "", "", "")
	}
	script.SetCDATA(starter(language, "Script"+id, max(len(inputsOf(f)), 1)))
	return nil
}

// starter returns a script that takes some inputs and gives the first. Scripts share their names across the map.
func starter(language, name string, inputs int) string {
	parameters := func(format, separator string) string {
		var list []string
		for i := range inputs {
			list = append(list, fmt.Sprintf(format, i+1))
		}
		return strings.Join(list, separator)
	}
	switch language {
	case CSharp:
		return "public string " + name + "(" + parameters("string input%d", ", ") + ")\n{\n    return input1;\n}\n"
	case VisualBasic:
		return "Public Function " + name + "(" + parameters("ByVal input%d As String", ", ") + ") As String\n    Return input1\nEnd Function\n"
	case JScript:
		return "function " + name + "(" + parameters("input%d", ", ") + ")\n{\n    return input1;\n}\n"
	case CallTemplate:
		return `<xsl:template name="` + name + "\">\n" + parameters("  <xsl:param name=\"input%d\" />\n", "") +
			"  <!-- Write the target node here, with its own tags. -->\n</xsl:template>\n"
	}
	return "<!-- Write the target node here, with its own tags. -->\n"
}

func (m *Map) script(id, language string) (*xmledit.Element, error) {
	f, err := m.functoid(id)
	if err != nil {
		return nil, err
	}
	script := scriptIn(f, language)
	if script == nil {
		return nil, fmt.Errorf("%s has no script in %s", nameOf(f), language)
	}
	return script, nil
}

// SetScript replaces the text of a functoid's script in a language.
func (m *Map) SetScript(id, language, text string) error {
	script, err := m.script(id, language)
	if err != nil {
		return err
	}
	if err := checkText(text); err != nil {
		return err
	}
	script.SetCDATA(text)
	return nil
}

// SetExternal names the method that a functoid calls in an external assembly.
func (m *Map) SetExternal(id, assembly, class, method string) error {
	script, err := m.script(id, ExternalAssembly)
	if err != nil {
		return err
	}
	if err := checkText(assembly, class, method); err != nil {
		return err
	}
	script.Set("Assembly", assembly)
	script.Set("Class", class)
	script.Set("Function", method)
	return nil
}
