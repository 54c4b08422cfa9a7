package btm

import (
	"slices"
	"strings"

	"github.com/debatch/debatch/engine/internal/artefact"
	"github.com/debatch/debatch/engine/internal/export"
	"github.com/debatch/debatch/engine/internal/functoid"
	"github.com/debatch/debatch/engine/internal/xmldoc"
	"github.com/debatch/debatch/engine/internal/xpath"
	"github.com/debatch/debatch/engine/internal/xslt"
)

// Export returns a map as a stylesheet for another processor.
func Export(path string, o Options, how export.Options) (*export.Stylesheet, error) {
	p, err := prepare(path, o, true)
	if err != nil {
		return nil, err
	}
	if p.Warnings.Err() != nil {
		return nil, errorsIn(p.Warnings)
	}
	draft := export.Draft{Files: o.Files, Path: p.path, Text: p.text, Calls: p.calls(), ReadsAnyComma: p.linker.commaRule(nil) == nil}
	if p.MultiPartIn {
		draft.Wrapper = artefact.AggregateNamespace
	}
	return export.Finish(draft, how)
}

// calls compiles the stylesheet to learn which functions it calls. Errors are for its processor to find.
func (p *program) calls() (calls []export.Call) {
	type key struct {
		space, local string
		arity        int
	}
	seen := map[key]bool{}
	record := func(space, local string, arity int) xslt.Function {
		if k := (key{space, local, arity}); !seen[k] {
			seen[k] = true
			calls = append(calls, p.linker.describeCall(space, local, arity))
		}
		// A function that is not there would hide the calls around it.
		return func(*xslt.Call, []xpath.Value) (xpath.Value, error) { return xpath.Value{}, nil }
	}
	_, _ = xslt.Compile(p.path, p.text, xslt.Options{Files: p.linker.options.Files, Extension: record})
	return calls
}

func (k *linker) describeCall(space, local string, arity int) export.Call {
	call := export.Call{Space: space, Local: local, Arity: arity, Functoid: k.builtIn(space, local, arity), Class: k.classOf(space)}
	call.Assembly = k.assemblies[call.Class]
	name := k.nameOf(space, local)
	for end := len(name); end >= 0; end = strings.LastIndex(name[:end], "/") {
		call.StandIns = append(call.StandIns, name[:end])
	}
	switch modeOf(space, local) {
	case resultOrEmpty:
		call.Outcome = export.ResultOrEmpty
	case failureOrEmpty:
		call.Outcome = export.FailureOrEmpty
	}
	return call
}

// modeOf returns what an extension function makes of the failure of its stand-in.
func modeOf(space, local string) string {
	switch {
	case !strings.HasPrefix(space, standInNamespace):
		return resultOrFailure
	case local == "result-or-empty":
		// Stylesheets that users have kept spell it so, though no .NET method can have this name.
		return resultOrEmpty
	}
	return local
}

// hasFunctoidScripts knows a stylesheet that computes its own functoids, as an exported one does.
func hasFunctoidScripts(root xmldoc.Node) bool {
	return slices.ContainsFunc(descend(root, "script"), func(script xmldoc.Node) bool {
		space, _ := script.LookupPrefix(script.AttrText("implements-prefix"))
		return space == functoid.Namespace
	})
}

// foreignPrefix returns the prefix and the language of msxsl:script for Visual Basic or JScript, which .NET Framework runs.
func foreignPrefix(s *shape) (prefix, language string) {
	if s.isWrittenIn(inlineVB) {
		return "userVB", "VB"
	}
	return "userJScript", "JScript"
}

// writeForeignScripts gives an exported map its Visual Basic and JScript. As with C#, the first function of a name and
// arity is the one that is compiled.
func (g *generator) writeForeignScripts() {
	type key struct {
		language, entry string
		arity           int
	}
	written := map[key]bool{}
	for _, s := range g.shapes {
		if !g.portable || !s.isWrittenIn(inlineVB) && !s.isWrittenIn(inlineJScript) {
			continue
		}
		if k := (key{s.script.language, foreignEntry(s), len(s.inputs)}); !written[k] {
			written[k] = true
			prefix, language := foreignPrefix(s)
			g.writeScript(prefix, language, func() { g.putCode(s) })
		}
	}
}
