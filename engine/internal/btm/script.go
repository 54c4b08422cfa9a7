package btm

import (
	"maps"
	"slices"
	"strings"

	"github.com/debatch/debatch/engine/internal/csharp"
	"github.com/debatch/debatch/engine/internal/diag"
	"github.com/debatch/debatch/engine/internal/functoid"
	"github.com/debatch/debatch/engine/internal/xmldoc"
)

// The languages of a Scripting functoid, as the map spells them.
const (
	inlineCSharp     = "CSharp"
	externalAssembly = "ExternalAssembly"
	inlineVB         = "VbNet"
	inlineJScript    = "JScript"
	callTemplate     = "XsltCallTemplate"
	inlineXSLT       = "Xslt"
)

// script is the one of a Scripting functoid's scripts that runs.
type script struct {
	element        xmldoc.Node
	language, text string
	// entry is the method or template that the functoid calls, and parameters are its own. It may be empty.
	entry      string
	parameters []string
	// included is false if an earlier functoid, or a stand-in, supplies the entry instead.
	included bool
}

// chooseScript applies ScriptTypePrecedence, since a functoid keeps a script for every language that was tried.
func (d *document) chooseScript(s *shape) *script {
	precedence := []string{inlineCSharp, externalAssembly, inlineVB, inlineJScript, callTemplate, inlineXSLT}
	for _, ranking := range descend(d.root, "ScriptTypePrecedence") {
		precedence = nil
		for language := range ranking.Elements() {
			if !strings.EqualFold(language.AttrText("Enabled"), "No") {
				precedence = append(precedence, language.Name().Local)
			}
		}
	}
	// A script that is all comment runs only if there is no other. Inline XSLT is best then, as it validly writes nothing.
	var commented *script
	for _, language := range precedence {
		for _, element := range descend(s.element, "ScripterCode", "Script") {
			code := strings.TrimSpace(element.Text() + element.AttrText("Function"))
			if !strings.EqualFold(element.AttrText("Language"), language) || code == "" {
				continue
			}
			found := &script{element: element, language: language, text: element.Text()}
			if !isAllComment(code) {
				return found
			}
			if commented == nil || language == inlineXSLT {
				commented = found
			}
		}
	}
	return commented
}

// isAllComment knows a script that is only the mapper's sample, or that has been commented out.
func isAllComment(code string) bool {
	for {
		end := "\n"
		code = strings.TrimSpace(code)
		switch {
		case strings.HasPrefix(code, "<!--"):
			end = "-->"
		case strings.HasPrefix(code, "/*"):
			end = "*/"
		case !strings.HasPrefix(code, "//") && !strings.HasPrefix(code, "'"):
			return code == ""
		}
		_, code, _ = strings.Cut(code, end)
	}
}

func (s *shape) isWrittenIn(language string) bool {
	return s != nil && s.script != nil && s.script.language == language
}

func (l *link) isXSLT() bool {
	return l.fromShape.isWrittenIn(inlineXSLT) || l.fromShape.isWrittenIn(callTemplate)
}

// prefixesInScripts returns the local names that the user's XSLT and XPath write after each prefix.
func (d *document) prefixesInScripts() map[string][]string {
	used := map[string][]string{}
	for _, s := range d.shapes {
		collectPrefixed(used, s.ownXPath())
	}
	return used
}

// ownXPath returns the XSLT or XPath that the user wrote in a functoid, or "".
func (s *shape) ownXPath() string {
	switch {
	case s.isWrittenIn(inlineXSLT), s.isWrittenIn(callTemplate):
		return s.script.text
	case s.is(functoid.XPath):
		return s.expression()
	}
	return ""
}

// readScripts finds the entry of each script. Of those with the same entry BizTalk compiles only the first,
// which maps exploit to call one method from many functoids.
func (g *generator) readScripts() {
	type key struct {
		language, entry string
		arity           int
	}
	first := map[key]*shape{}
	for _, s := range g.shapes {
		switch {
		case s.isWrittenIn(inlineCSharp):
			s.script.included = g.readCSharp(s)
		case s.isWrittenIn(callTemplate):
			s.script.included = g.readTemplate(s)
		}
		if s.script == nil || !s.script.included {
			continue
		}
		k := key{s.script.language, s.script.entry, len(s.script.parameters)}
		if k.entry == "" {
			k.entry = s.script.text
		}
		if earlier := first[k]; earlier != nil {
			s.script.included = false
			g.warnIfDifferent(s, earlier)
		} else {
			first[k] = s
		}
	}
}

func (g *generator) warnIfDifferent(s, earlier *shape) {
	code := func(s *script) string {
		_, body, _ := strings.Cut(s.text, s.entry)
		return strings.Join(strings.Fields(body), "")
	}
	if code(s.script) != code(earlier.script) {
		g.report(g.blame(s, s.script.element, diag.Warnf("duplicate-script", "this %s never runs, because an earlier functoid has one of the same name", s.script.entry)).
			Notef("runs instead", g.source.Locate(earlier.script.element.Span()), "%s", g.whereIs(earlier)).
			Hintf("BizTalk does the same; if the two are meant to differ, rename one"))
	}
}

// readCSharp reports whether the script has code to compile. A method's heading alone refers to another's body.
func (g *generator) readCSharp(s *shape) bool {
	// What cannot be read here is reported, with its place, when the stylesheet is compiled.
	signatures, err := csharp.Signatures(s.script.text)
	if len(signatures) == 0 {
		g.unreadable[s] = err != nil
		return true
	}
	// The entry is the first method that takes the functoid's inputs. If none does, checkEntry refuses the first of all.
	fitting := slices.IndexFunc(signatures, func(m csharp.Signature) bool { return len(m.Params) == len(s.inputs) })
	entry := signatures[max(fitting, 0)]
	s.script.entry, s.script.parameters = entry.Name, entry.Params
	for _, signature := range signatures {
		g.linker.methods[signature.Name] = true
	}
	return entry.HasBody && (g.portable || g.linker.standIn(entry.Name) == nil)
}

// readTemplate reports whether the script is well-formed. Its entry is the first template that has a name.
func (g *generator) readTemplate(s *shape) bool {
	fragment, ok := g.parseFragment(s)
	if !ok {
		return false
	}
	for _, template := range descend(fragment, "template") {
		s.script.entry = template.AttrText("name")
		if s.script.entry != "" {
			for _, parameter := range descend(template, "param") {
				s.script.parameters = append(s.script.parameters, parameter.AttrText("name"))
			}
			break
		}
	}
	return true
}

// parseFragment checks that a script is well-formed by itself, so that it cannot upset the XSLT around it.
func (g *generator) parseFragment(s *shape) (xmldoc.Node, bool) {
	opening := `<script xmlns:xsl="` + xsltNamespace + `"`
	for _, prefix := range slices.Sorted(maps.Keys(g.prefixes.uris)) {
		if prefix != "xsl" {
			opening += " xmlns:" + prefix + `="` + escape(g.prefixes.uris[prefix]) + `"`
		}
	}
	opening += ">"
	parsed, err := xmldoc.ParseText(new(xmldoc.Tree), opening+s.script.text+"</script>")
	if err != nil {
		g.unreadable[s] = true
		for _, problem := range diag.From(err) {
			problem.Notes = nil
			g.placeInScript(s, problem, problem.Span.Start-len(opening))
			g.report(problem)
		}
		return parsed, false
	}
	return parsed.FirstElement(), true
}
