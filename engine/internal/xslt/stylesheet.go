// Package xslt compiles XSLT 1.0 stylesheets to closures, and runs them from tree to tree.
//
// Where the recommendation leaves a choice, it does what .NET's XslCompiledTransform does, since
// that is the processor for which BizTalk's maps were written.
//
// Some words have a fixed meaning here:
//
//   - A site is a spot in the stylesheet. A closure sets Runner.site before it does what may fail.
//   - A fragment is the result tree fragment that a variable with content holds.
//   - A draft is a result that needs finishing: as text or HTML, or with markup that was written unescaped.
//   - To admit something is to count it against the message's budget before it goes into a tree.
package xslt

import (
	"cmp"
	"slices"

	"github.com/debatch/debatch/engine/internal/artefact"
	"github.com/debatch/debatch/engine/internal/csharp"
	"github.com/debatch/debatch/engine/internal/diag"
	"github.com/debatch/debatch/engine/internal/xmldoc"
	"github.com/debatch/debatch/engine/internal/xpath"
)

// Options say what a stylesheet may reach.
type Options struct {
	// Files serves xsl:import, xsl:include and document().
	Files *artefact.Files
	// BizTalk runs a stylesheet that declares version 2.0 or 3.0 by the rules of 1.0, as .NET does.
	BizTalk bool
	// Accept holds the errors in scripts that the user takes on purpose.
	Accept diag.Accepted
	// Extension supplies a function of another namespace, or nil. It is asked before msxsl:script.
	Extension func(space, local string, arity int) Function
	// Helper, if set, supplies a C# method from outside the stylesheet, or nil. It is asked after msxsl:script.
	Helper func(space, local string, arity int) (*csharp.Class, *csharp.Method)
	// Unknown, if set, words the refusal of a function that nothing supplies, or returns nil.
	Unknown func(space, local string) *diag.Diagnostic
	// UnknownVariable, if set, may add to the refusal of a variable that is not declared. The name has no $.
	UnknownVariable func(qualifiedName string, refusal *diag.Diagnostic)
	// Extern, if set, supplies stand-ins for a script's static calls into other assemblies.
	Extern func(qualifiedName string) func(args []string) (string, error)
	// Relocate, if set, may change each diagnostic after it has been placed, at load and at run time.
	Relocate func(*diag.Diagnostic)
	// Watch is for coverage and tracing.
	Watch Watch
}

// Stylesheet is a compiled stylesheet. Goroutines may share it.
type Stylesheet struct {
	options   Options
	sites     []site
	output    outputRules
	spaces    []spaceRule
	start     *mode
	globals   []*global
	documents documents
	// hasEffects is set if evaluation has effects, so that every global variable must be evaluated in order.
	hasEffects       bool
	keepsState       bool
	disablesEscaping bool
	numberers        int
}

// site is a range of a stylesheet's text, to which an error at run time points.
type site struct {
	source *diag.Source
	span   diag.Span
}

// compiler carries on after a problem, so as to list them all.
type compiler struct {
	*Stylesheet
	problems diag.List

	loading      []string // the chain of imports and includes being read
	modulesRead  int
	precedence   int
	declarations []declaration

	modes         map[xmldoc.ID]*mode
	templates     map[xmldoc.ID]*template
	attributeSets map[xmldoc.ID]*attributeSet
	globalsByName map[xmldoc.ID]*global
	keys          map[xmldoc.ID]*key
	formats       map[xmldoc.ID]*decimalFormat
	aliases       map[string]alias
	scripts       map[string]*script
	// askedAbout holds the names that function-available or element-available has been asked about.
	askedAbout map[xmldoc.ID]bool
	frame      frame
	// inScope is room for the namespaces of one element.
	inScope []xpath.Binding
	// watch is nil unless the stylesheet is watched.
	watch *watchPlan
}

// Compile compiles the stylesheet that data holds. The error is a diag.List of everything wrong with it.
func Compile(path string, data []byte, o Options) (*Stylesheet, error) {
	c := compiler{
		Stylesheet: &Stylesheet{options: o, documents: documents{main: path, modules: map[string]*module{}}},
		modes:      map[xmldoc.ID]*mode{}, templates: map[xmldoc.ID]*template{}, attributeSets: map[xmldoc.ID]*attributeSet{},
		globalsByName: map[xmldoc.ID]*global{}, keys: map[xmldoc.ID]*key{}, formats: map[xmldoc.ID]*decimalFormat{},
		aliases: map[string]alias{}, scripts: map[string]*script{}, askedAbout: map[xmldoc.ID]bool{},
		watch: newWatchPlan(o.Watch),
	}
	if m := c.parse(path, data); m != nil {
		c.importModule(m)
		c.compileDeclarations()
	}
	if c.watch != nil {
		c.watch.settleReach()
	}
	if len(c.problems) == 0 {
		return c.Stylesheet, nil
	}
	slices.SortStableFunc(c.problems, func(a, b *diag.Diagnostic) int {
		return cmp.Or(cmp.Compare(a.File, b.File), a.Span.Start-b.Span.Start)
	})
	// A module that is imported twice has its problems twice.
	problems := slices.CompactFunc(c.problems, func(a, b *diag.Diagnostic) bool { return a.Location == b.Location && a.Message == b.Message })
	return nil, c.relocated(problems)
}

func (s *Stylesheet) relocated(list diag.List) diag.List {
	if s.options.Relocate != nil {
		for _, d := range list {
			s.options.Relocate(d)
		}
	}
	return list
}

// Output returns what xsl:output asks of whoever writes the result.
func (s *Stylesheet) Output() Output { return s.output.Output }
