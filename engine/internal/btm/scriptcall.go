package btm

import (
	"slices"
	"strings"
	"unicode"

	"github.com/debatch/debatch/engine/internal/functoid"
)

// checkEntry reports whether a functoid's inputs suit its script.
func (g *generator) checkEntry(s *shape) bool {
	switch {
	case g.unreadable[s]:
	case s.script.entry == "":
		g.reject(s, "is linked to something, but its script has nothing to call")
	case len(s.inputs) > len(s.script.parameters), s.isWrittenIn(inlineCSharp) && len(s.inputs) < len(s.script.parameters):
		g.reject(s, "has the wrong number of inputs: %d, where %s takes %d", len(s.inputs), s.script.entry, len(s.script.parameters))
	default:
		return true
	}
	return false
}

// writeXSLT puts inline XSLT, or a call of a template, in the place of its target.
func (g *generator) writeXSLT(sh *shape, s scope) {
	g.origin = origin{element: sh.element, shape: sh}
	if sh.isWrittenIn(inlineXSLT) {
		if _, ok := g.parseFragment(sh); ok {
			g.put("\n")
			g.verbatim(sh, sh.script.text)
		}
		return
	}
	if g.checkEntry(sh) {
		values := g.inputValues(sh.inputs, s)
		g.open("xsl:call-template", "name", sh.script.entry)
		for i, value := range values {
			g.empty("xsl:with-param", "name", sh.script.parameters[i], "select", value.Text())
		}
	}
}

// callScript returns the result of a Scripting functoid, in a variable, so that it runs once and at this point.
func (g *generator) callScript(sh *shape, s scope) functoid.Operand {
	var function string
	switch {
	case sh.script == nil:
		g.reject(sh, "has no script in a language that ScriptTypePrecedence enables")
	case sh.isWrittenIn(inlineXSLT), sh.isWrittenIn(callTemplate):
		g.reject(sh, "holds XSLT, so it must be linked straight to the target schema")
	case sh.isWrittenIn(externalAssembly):
		function = g.prefixes.numbered("class", classNamespace+sh.script.element.AttrText("Class")) + ":" + sh.script.element.AttrText("Function")
	case sh.isWrittenIn(inlineCSharp):
		if g.checkEntry(sh) {
			function = g.prefixes.known("userCSharp", sh.script.entry)
		}
	case g.portable:
		prefix, _ := foreignPrefix(sh)
		function = g.prefixes.known(prefix, strings.ReplaceAll(foreignEntry(sh), " ", ""))
	default:
		name := foreignEntry(sh)
		language := strings.Replace(sh.script.language, inlineVB, "Visual Basic (VB.NET)", 1)
		function = g.standInFunction(name, resultOrFailure, "the script "+name+" is in "+language+", which cannot run here")
	}
	args := g.inputValues(sh.inputs, s)
	if function == "" {
		return nothing()
	}
	return g.variable(sh, functoid.Invoke(function, functoid.Any, args))
}

// foreignEntry returns the name of the first function in Visual Basic or JScript.
func foreignEntry(s *shape) string {
	for line := range strings.Lines(s.script.text) {
		code, _, _ := strings.Cut(line, "//")
		code, _, _ = strings.Cut(code, "'")
		words := strings.FieldsFunc(code, func(r rune) bool { return unicode.IsSpace(r) || r == '(' })
		at := slices.IndexFunc(words, func(word string) bool { return strings.EqualFold(word, "function") })
		if at >= 0 && at+1 < len(words) && strings.Contains(code, "(") {
			return words[at+1]
		}
	}
	return "Script " + s.id
}

// writeScripts writes the templates and the C#, whether or not their functoids are linked to anything.
func (g *generator) writeScripts() {
	for _, s := range g.shapes {
		if s.script == nil || !s.script.included {
			continue
		}
		g.origin = origin{element: s.script.element, shape: s}
		if s.isWrittenIn(callTemplate) {
			g.put("\n")
			g.verbatim(s, s.script.text)
			continue
		}
		g.writeCSharp(func() { g.putCode(s) })
	}
	g.writeHelpers()
	g.writeForeignScripts()
}

// putCode copies a script into a CDATA section.
func (g *generator) putCode(s *shape) {
	g.verbatim(s, strings.ReplaceAll(s.script.text, "]]>", "]]]]><![CDATA[>"))
}

func (g *generator) writeCSharp(code func()) { g.writeScript("userCSharp", "C#", code) }

func (g *generator) writeScript(usualPrefix, language string, code func()) {
	prefix, _, _ := strings.Cut(g.prefixes.known(usualPrefix, ""), ":")
	tag := g.prefixes.known("msxsl", "script")
	g.startTag(tag, []string{"language", language, "implements-prefix", prefix})
	g.put("><![CDATA[\n")
	code()
	g.put("\n]]></", tag, ">")
}
