package btm

import (
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/debatch/debatch/engine/internal/btmcs"
	"github.com/debatch/debatch/engine/internal/functoid"
)

// A .btm names a third-party functoid by a number, and its code is in an assembly. Most such functoids hand BizTalk
// their C#, which then stands in the .btm.cs beside the map, though with no word of which functoid it came from.
//
// So the method is found by its calls. Those of BizTalk's own functoids and of the map's scripts are set aside. A method
// is the functoid's if, for every use of the functoid, it has a call with the same constants and source fields in the
// same places, and if no other method does. Otherwise the .btm.cs may be of an older map, and a stand-in is needed.
//
// A functoid may also have replaced another with the same inputs since the build, which the calls cannot show. So no
// method is taken if the map was saved after the build, nor if one with as many inputs is left over.

// thirdPartyNamespace keeps the C# of the .btm.cs apart from the map's own, much of which it repeats.
const thirdPartyNamespace = "urn:debatch:third-party"

// thirdParty is what the .btm.cs beside a map knows of its functoids.
type thirdParty struct {
	// methods holds one call of the method behind each kind of functoid, by the functoid's name.
	methods map[string]*btmcs.Call
	classes map[string]string
	csharp  string
	// isOlder says that the map was saved after the .btm.cs, of which nothing is then known.
	isOlder bool
	// isCalled says that the stylesheet needs the C#.
	isCalled bool
}

func (g *generator) readThirdParty() *thirdParty {
	found := &thirdParty{methods: map[string]*btmcs.Call{}}
	file, err := g.linker.options.Files.Locate(g.document.path, path.Base(g.document.path)+".cs")
	if err != nil {
		return found
	}
	found.isOlder = btmcs.IsOlder(g.linker.options.Files.ModTime(file), g.linker.options.Files.ModTime(g.document.path))
	if found.isOlder {
		return found
	}
	built, root, err := readBuilt(file, g.linker.options)
	if err != nil {
		return found
	}
	code := btmcs.ReadCode(root)
	found.classes = built.Classes
	found.csharp = code.CSharp
	unexplained := slices.DeleteFunc(code.Calls, func(call *btmcs.Call) bool { return g.explains(call, built.Classes) })
	uses := map[string][]*shape{}
	for _, s := range g.shapes {
		if s.kind == nil && s.reachesTarget(map[*shape]bool{}) {
			uses[s.name()] = append(uses[s.name()], s)
		}
	}
	for name, shapes := range uses {
		found.methods[name] = onlyMethodFor(shapes, unexplained)
	}
	found.dropShared()
	found.dropRivalled(unexplained)
	return found
}

// explains reports whether a call is that of one of BizTalk's functoids, or of a Scripting functoid.
func (g *generator) explains(call *btmcs.Call, classes map[string]string) bool {
	if call.Space != csharpNamespace {
		return classes[call.Space] == "" || slices.ContainsFunc(g.shapes, func(s *shape) bool {
			return s.isWrittenIn(externalAssembly) && s.script.element.AttrText("Function") == call.Local
		})
	}
	for _, start := range []string{"InitCumulative", "AddToCumulative", "GetCumulative", "LogicalExistence", "DBLookup", "DBValueExtract", "DBErrorExtract"} {
		if strings.HasPrefix(call.Local, start) {
			return true
		}
	}
	return g.linker.methods[call.Local] || functoid.ByFunction(call.Local, len(call.Args)) != nil
}

// reachesTarget reports whether BizTalk would have generated a call for a functoid.
func (s *shape) reachesTarget(visited map[*shape]bool) bool {
	if visited[s] {
		return false
	}
	visited[s] = true
	return slices.ContainsFunc(s.outputs, func(l *link) bool { return l.toShape == nil || l.toShape.reachesTarget(visited) })
}

// onlyMethodFor returns a call of the one method that fits every use of a functoid, or nil.
func onlyMethodFor(uses []*shape, calls []*btmcs.Call) (only *btmcs.Call) {
	for _, candidate := range calls {
		lacksCall := func(use *shape) bool {
			return !slices.ContainsFunc(calls, func(call *btmcs.Call) bool { return isSameMethod(call, candidate) && use.fits(call) })
		}
		switch {
		case only != nil && isSameMethod(only, candidate), slices.ContainsFunc(uses, lacksCall):
		case only != nil:
			return nil
		default:
			only = candidate
		}
	}
	return only
}

func isSameMethod(a, b *btmcs.Call) bool { return a.Space == b.Space && a.Local == b.Local }

// fits reports whether a call has the functoid's inputs.
func (s *shape) fits(call *btmcs.Call) bool {
	return slices.EqualFunc(s.inputs, call.Args, func(in input, arg btmcs.Argument) bool {
		switch {
		case in.link == nil:
			return arg.Constant != nil && *arg.Constant == in.constant
		case in.node() == nil || in.link.copies() == copyName:
			return true
		}
		steps := strings.FieldsFunc(strings.TrimSuffix(arg.Path, "/text()"), func(r rune) bool { return strings.ContainsRune("/:@", r) })
		return len(steps) > 0 && slices.Contains([]string{in.node().real().label, ".", ".."}, steps[len(steps)-1])
	})
}

// dropShared forgets a method that fits two kinds of functoid, since one of them has replaced the other.
func (t *thirdParty) dropShared() {
	var shared []string
	for name, method := range t.methods {
		for otherName, other := range t.methods {
			if name != otherName && method != nil && other != nil && isSameMethod(method, other) {
				shared = append(shared, name)
			}
		}
	}
	for _, name := range shared {
		delete(t.methods, name)
	}
}

// dropRivalled forgets a method if the .btm.cs calls another with as many inputs, which nothing in the map accounts for.
// That may be the functoid's own, from before its inputs were changed.
func (t *thirdParty) dropRivalled(calls []*btmcs.Call) {
	leftOver := slices.Clone(calls)
	for _, method := range t.methods {
		leftOver = slices.DeleteFunc(leftOver, func(call *btmcs.Call) bool { return method != nil && isSameMethod(call, method) })
	}
	maps.DeleteFunc(t.methods, func(_ string, method *btmcs.Call) bool {
		return method != nil && slices.ContainsFunc(leftOver, func(call *btmcs.Call) bool { return len(call.Args) == len(method.Args) })
	})
}

// thirdPartyFunction returns the qualified name of the function that the .btm.cs has for a functoid, or "".
// A stand-in for the functoid comes first.
func (g *generator) thirdPartyFunction(sh *shape) string {
	if g.linker.standIn(sh.name()) != nil {
		return ""
	}
	if g.thirdParty == nil {
		g.thirdParty = g.readThirdParty()
	}
	method := g.thirdParty.methods[sh.name()]
	switch {
	case method == nil:
		return ""
	case method.Space != csharpNamespace:
		return g.prefixes.numbered("class", classNamespace+g.thirdParty.classes[method.Space]) + ":" + method.Local
	}
	g.thirdParty.isCalled = true
	g.linker.functoids[method.Local] = sh.name()
	return g.thirdPartyPrefix() + ":" + method.Local
}

func (g *generator) thirdPartyPrefix() string {
	return g.prefixes.adopt("thirdParty", "thirdParty", thirdPartyNamespace)
}

// writeThirdParty writes all the C# of the .btm.cs, since a functoid's method may call any other.
func (g *generator) writeThirdParty() {
	if g.thirdParty == nil || !g.thirdParty.isCalled {
		return
	}
	g.origin = origin{element: g.root}
	tag := g.prefixes.known("msxsl", "script")
	g.startTag(tag, []string{"language", "C#", "implements-prefix", g.thirdPartyPrefix()})
	g.put("><![CDATA[", strings.ReplaceAll(g.thirdParty.csharp, "]]>", "]]]]><![CDATA[>"), "]]></", tag, ">")
}
