package btm

import (
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/debatch/debatch/engine/internal/diag"
	"github.com/debatch/debatch/engine/internal/functoid"
)

// An odd map gets a warning if BizTalk is known to compile it, and then runs as it does there. If Microsoft
// documents it as an error, or its result is not known, it is refused with map-uncertain, which the user may accept.

// refuseUnlessAccepted refuses the map unless the user accepts the problem for the node or map of this name.
func (g *generator) refuseUnlessAccepted(name string, problem *diag.Diagnostic) {
	if !g.linker.options.Accept.Has(problem.Code, name) {
		g.report(problem.Acceptable(name))
	}
}

// checkFeed reports the links into a target node that clash with each other, or with those into its children.
func (g *generator) checkFeed(t *node, f feed, children []*node, s scope) {
	if len(f.gates) > 1 {
		g.report(g.place(f.gates[1].element, diag.Warnf("ignored-link", "%s has two conditions, and only the first counts", t).
			Hintf("join them with Logical AND or Logical OR")))
	}
	if t.isField() && t.hasOnlyConditions() {
		g.checkLoneCondition(t, f)
	}
	for _, l := range f.all() {
		g.checkPasses(t, l, s)
	}
	if slices.ContainsFunc(children, func(child *node) bool { return child.linked }) {
		for _, l := range f.contents {
			g.checkLinksBelow(t, l)
		}
	}
}

// hasOnlyConditions reports whether a target node has links, and all come from logical functoids.
func (n *node) hasOnlyConditions() bool {
	return len(n.inputs) > 0 && !slices.ContainsFunc(n.inputs, func(l *link) bool { return !l.isLogical() })
}

func (g *generator) checkLoneCondition(t *node, f feed) {
	const advice = "to write true or false, pass the result through a Scripting functoid, or two Value Mapping functoids"
	gate := t.inputs[0]
	switch {
	case t.kind == attributeNode && t.constant == nil:
		problem := diag.Errorf("map-uncertain", "%s is linked alone to the attribute %s, and what BizTalk writes then is not known", gate.fromShape, t).
			Hintf("%s; if accepted, the attribute is true or false", advice)
		g.refuseUnlessAccepted(t.label, g.blame(gate.fromShape, gate.element, problem))
	case g.isGatedWithoutValue(t, f):
		problem := diag.Warnf("ignored-link", "%s gives %s no value, so it is never written", gate.fromShape, t).
			Hintf("BizTalk does the same; %s", advice)
		g.report(g.blame(gate.fromShape, gate.element, problem))
	}
}

// checkLinksBelow is for a link into a node whose children have links or constants of their own.
func (g *generator) checkLinksBelow(t *node, l *link) {
	var problem *diag.Diagnostic
	switch {
	case l.isXSLT():
		problem = diag.Errorf("map-uncertain", "inline XSLT writes the whole of %s, but nodes below it have links or constants too", t).
			Hintf("this is BizTalk's error btm1063; delete those, or accept that they are not used")
	case l.from(functoid.MassCopy):
		problem = diag.Errorf("map-uncertain", "Mass Copy fills %s, but nodes below it have links or constants too", t).
			Hintf("this is BizTalk's error btm1068; delete those, or accept that they are written before the copy")
	case l.from(functoid.NilValue) && slices.ContainsFunc(t.childNodes(), isLinkedContent):
		problem = diag.Errorf("map-uncertain", "Nil Value is linked to %s, but elements below it have links or constants too", t).
			Hintf("this is BizTalk's error btm1081; delete those, or accept that they are written whenever %s is not nil", t.real().label)
	default:
		return
	}
	g.refuseUnlessAccepted(t.real().label, g.blame(l.fromShape, l.element, problem))
}

func isLinkedContent(n *node) bool { return n.linked && n.kind != attributeNode }

// checkPrefixes refuses a script whose prefix fits several namespaces equally well.
func (g *generator) checkPrefixes() {
	for _, prefix := range slices.Sorted(maps.Keys(g.prefixes.rivals)) {
		at := slices.IndexFunc(g.shapes, func(s *shape) bool {
			return strings.Contains(s.ownXPath(), prefix+":") && !strings.Contains(s.ownXPath(), "xmlns:"+prefix+"=")
		})
		if at < 0 {
			continue
		}
		problem := diag.Errorf("map-uncertain", "the prefix %s could mean any of %s", prefix, strings.Join(g.prefixes.rivals[prefix], ", ")).
			Hintf("BizTalk numbers prefixes as it compiles, and the map does not record them; declare it in the script, or accept the first")
		g.refuseUnlessAccepted(prefix, g.blame(g.shapes[at], g.shapes[at].element, problem))
	}
}

// checkKind refuses a scientific functoid that the map gives only by its number.
func (g *generator) checkKind(sh *shape) {
	if sh.kind.IsGuessed(sh.element.AttrText("Functoid-Name")) {
		problem := diag.Errorf("map-uncertain", "functoid %d is probably %s, but published lists disagree on the numbers of scientific functoids", sh.kind.FID, sh.kind.Name).
			Hintf("see what the mapper calls it, and give it that name, as in Functoid-Name=%q", sh.kind.Name)
		g.refuseUnlessAccepted(sh.kind.Function, g.blame(sh, sh.element, problem))
	}
}

// checkScope refuses a constant scope of a cumulative functoid that is no number of levels. BizTalk ignores a linked one.
func (g *generator) checkScope(sh *shape) {
	if len(sh.inputs) < 2 || sh.inputs[1].link != nil {
		return
	}
	scope := strings.TrimSpace(sh.inputs[1].constant)
	if levels, err := strconv.Atoi(scope); scope != "" && (err != nil || levels < 0) {
		g.reject(sh, "has the scope %q, where it takes a number of levels, or 0 for the whole message", scope)
	}
}

// checkPasses refuses a value that mixes two inputs of a Looping functoid, since it belongs to neither's pass.
func (g *generator) checkPasses(t *node, l *link, s scope) {
	for _, p := range s.passes {
		for _, owner := range p.owners(g.usageOf(l).reads) {
			if !owner.nestsWith(p.current) {
				problem := diag.Errorf("map-uncertain", "one value for %s comes from several inputs of a Looping functoid, and what BizTalk writes then is not known", t).
					Hintf("give each input functoids of its own, or accept that the value is written in the turn of each")
				g.refuseUnlessAccepted(t.real().label, g.blame(l.fromShape, l.element, problem))
			}
		}
	}
}

// checkArity reports whether a functoid has a number of inputs that it can take, and refuses it if not.
func (g *generator) checkArity(sh *shape) bool {
	if sh.kind == nil || sh.kind.Min <= len(sh.inputs) && len(sh.inputs) <= sh.kind.Max {
		return true
	}
	wanted := strconv.Itoa(sh.kind.Min)
	if sh.kind.Max == functoid.Many {
		wanted = "at least " + wanted
	} else if sh.kind.Max > sh.kind.Min {
		wanted += " or " + strconv.Itoa(sh.kind.Max)
	}
	g.reject(sh, "has the wrong number of inputs: %d, where it takes %s", len(sh.inputs), wanted)
	return false
}
