package btm

import (
	"net/url"
	"path"
	"strings"

	"github.com/debatch/debatch/engine/internal/csharp"
	"github.com/debatch/debatch/engine/internal/diag"
	"github.com/debatch/debatch/engine/internal/functoid"
	"github.com/debatch/debatch/engine/internal/schema"
	"github.com/debatch/debatch/engine/internal/trace"
	"github.com/debatch/debatch/engine/internal/xpath"
	"github.com/debatch/debatch/engine/internal/xslt"
)

// What cannot run here is compiled to a call of an extension function whose namespace names its stand-in.
// So a stylesheet that Export printed takes the same stand-ins as its map.
const (
	// classNamespace is followed by a .NET class. The local names are its methods.
	classNamespace = "urn:debatch:class:"
	// standInNamespace is followed by a stand-in's name. The local names say what a failure becomes.
	standInNamespace = "urn:debatch:stand-in:"
	resultOrFailure  = "result"
	resultOrEmpty    = "resultOrEmpty"
	failureOrEmpty   = "error"
)

// linker supplies the extension functions of one stylesheet.
type linker struct {
	options Options
	// mapName is the name of the map's file, by which the user accepts an error in it.
	mapName string
	// assemblies holds the assembly of each class that a Scripting functoid calls.
	assemblies map[string]string
	// hasFunctoidScripts is true if the stylesheet computes its own functoids.
	hasFunctoidScripts bool
	// classes holds the .NET class behind a namespace, and reasons why a stand-in is needed, by its name.
	classes, reasons map[string]string
	// methods holds the names of a map's C# methods. It is nil for a stylesheet written by hand.
	methods map[string]bool
	// functoids holds the third-party functoid that each method from a .btm.cs computes.
	functoids map[string]string
	// database is nil unless the stylesheet has BizTalk's own code for Database Lookup.
	database *databaseCode
	lacks    []Lack
	solution *solution
	// watch has no Points unless the map is watched.
	watch xslt.Watch
}

func newLinker(file string, o Options) *linker {
	k := &linker{options: o, mapName: path.Base(file), classes: map[string]string{}, reasons: map[string]string{}, functoids: map[string]string{}}
	k.solution = &solution{linker: k, mapFile: file, needs: map[string][]csharp.Need{}}
	if o.Watch != trace.Off || o.Count != nil {
		k.watch = xslt.Watch{Level: max(o.Watch, trace.Counting), Points: new(trace.Points)}
	}
	return k
}

// nameOf returns the name of the stand-in for an extension function.
func (k *linker) nameOf(space, local string) string {
	if escaped, ok := strings.CutPrefix(space, standInNamespace); ok {
		name, _ := url.PathUnescape(escaped)
		return name
	}
	if space == thirdPartyNamespace {
		return k.functoids[local]
	}
	if class := k.classOf(space); class != "" {
		return class + "." + local
	}
	if strings.HasPrefix(space, schema.BizTalkNamespace+"/user") {
		return local
	}
	space = strings.TrimRight(space, "/:")
	return space[strings.LastIndexAny(space, "/:")+1:] + "." + local
}

func (k *linker) classOf(space string) string {
	if class, ok := strings.CutPrefix(space, classNamespace); ok {
		return class
	}
	return k.classes[space]
}

// standIn returns the user's stand-in for a name, or else for a more general one: a/b/c, a/b and then a.
func (k *linker) standIn(name string) StandIn {
	if k.options.StandIn == nil {
		return nil
	}
	if function := k.options.StandIn(name); function != nil {
		return function
	}
	if cut := strings.LastIndex(name, "/"); cut >= 0 {
		return k.standIn(name[:cut])
	}
	return nil
}

// builtIn returns the functoid that a function means. Inline XSLT may call one by BizTalk's name for its helper.
func (k *linker) builtIn(space, local string, arity int) *functoid.Functoid {
	if space == functoid.Namespace && !k.hasFunctoidScripts || space == csharpNamespace && k.methods != nil && !k.methods[local] {
		return functoid.ByFunction(local, arity)
	}
	return nil
}

// function returns the code of an extension function, which is a functoid or a stand-in, or else nil.
func (k *linker) function(space, local string, arity int) xslt.Function {
	if f := k.builtIn(space, local, arity); f != nil {
		rule := k.commaRule(f)
		return func(call *xslt.Call, args []xpath.Value) (xpath.Value, error) {
			return f.Call(call.Env, call.Context, args, rule)
		}
	}
	standIn := k.standIn(k.nameOf(space, local))
	if standIn == nil {
		return k.database.function(space, local, arity)
	}
	mode := modeOf(space, local)
	return func(call *xslt.Call, args []xpath.Value) (xpath.Value, error) {
		texts := make([]string, len(args))
		for i, arg := range args {
			texts[i] = strings.Clone(arg.AsString(call.Context)) // the user's function may keep it
		}
		result, err := standIn(texts)
		switch {
		case mode == failureOrEmpty && err != nil:
			return xpath.Value{Text: err.Error()}, nil
		case mode == failureOrEmpty, mode == resultOrEmpty && err != nil:
			return xpath.Value{}, nil
		}
		return xpath.Value{Text: result}, err
	}
}

// commaRule fails a message in which a functoid would read 6,90 as 690. It returns nil if the user wants just that.
func (k *linker) commaRule(f *functoid.Functoid) functoid.CommaRule {
	if k.options.BizTalk || k.options.Accept.Has("ambiguous-number", k.mapName) {
		return nil
	}
	return func(text, readAs string) error {
		return diag.Errorf("ambiguous-number", "the %s functoid would read %.40q as %s", f.Name, diag.Value(text), diag.Value(readAs)).
			Hintf("functoids take a comma to group thousands, as in BizTalk; correct the value, or replace the comma with a point in a script first").
			Acceptable(k.mapName)
	}
}

// reason says why a function is not there.
func (k *linker) reason(space, local string) string {
	name := k.nameOf(space, local)
	switch {
	case k.solution.needs[name] != nil:
		return name + " is in the solution, but not all that it may reach can run here"
	case k.reasons[name] != "":
		return k.reasons[name]
	case strings.HasPrefix(space, standInNamespace):
		return name + " cannot run here"
	case k.classOf(space) != "":
		return name + " is in an external assembly, which cannot run here"
	}
	return "the extension function " + local + ", of " + space + ", is not available here"
}

func (k *linker) refuse(space, local string) *diag.Diagnostic {
	k.noteLack(space, local)
	name := k.nameOf(space, local)
	return k.solution.explain(name, suggestStandIn(diag.Errorf("needs-stand-in", "%s", k.reason(space, local)), name))
}

func suggestStandIn(problem *diag.Diagnostic, name string) *diag.Diagnostic {
	problem.StandIn = name
	return problem.Hintf(`stand in for it in debatch.yaml with standIns: {%q: {value: "…"}}, or with {table: {"input": "result"}} in place of the value`, name)
}

func (k *linker) compile(path string, text []byte, relocate func(*diag.Diagnostic)) (*xslt.Stylesheet, error) {
	if err := k.findDatabaseCode(path, text); err != nil {
		return nil, err
	}
	return xslt.Compile(path, text, xslt.Options{
		Files: k.options.Files, BizTalk: k.options.BizTalk, Accept: k.options.Accept,
		Extension: k.function, Helper: k.solution.method, Unknown: k.refuse, Relocate: relocate, Watch: k.watch,
		Extern:          func(name string) func([]string) (string, error) { return k.standIn(name) },
		UnknownVariable: k.explainVariable,
	})
}

// explainVariable advises on a script that reads a variable of the stylesheet that BizTalk would have generated.
func (k *linker) explainVariable(name string, refusal *diag.Diagnostic) {
	isGenerated := k.methods != nil
	if isGenerated && strings.HasPrefix(name, "var:v") {
		refusal.Hintf("BizTalk numbers such variables as it compiles a map, and they do not exist here; " +
			"make the script an XSLT call template, and link the value to it as a parameter")
	}
}
