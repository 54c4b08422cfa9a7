// Package csharp runs C#: the scripts of maps, the expressions of a host such as an orchestration (see embed.go), and
// the classes in .cs files that those call (see class.go).
//
// Package syntax parses a script. One pass over the tree then checks it against static types and compiles it
// to closures. Overloads, conversions and library members are all settled then, so whatever lies outside the
// subset is refused before any message is read. The library is a set of tables (see member) with no way to reach
// files, the network or other processes. Exceptions are Go panics, recovered by try and at each entry.
//
// Some words have a fixed meaning here:
//
//   - A fault is something wrong with a script that is found at load.
//   - Lenient code is all but the scripts of maps. Its faults wait until they are reached.
//   - An operand is a compiled expression, and a place one that can be assigned to.
//   - A site is a spot in the script where it can fail. A closure sets Instance.site before it does what may throw.
//   - A step is about one operator's work, and the unit of the budget that stops a script which runs away.
//   - A value is boxed if it carries its type, as it must wherever the static type does not tell.
package csharp

import (
	"cmp"
	"slices"
	"strings"
	"sync"

	"github.com/debatch/debatch/engine/internal/csharp/syntax"
	"github.com/debatch/debatch/engine/internal/diag"
)

// Source is one script block.
type Source struct {
	Text string
	// Locate turns a range of Text into a place in the artefact. Nil counts lines in Text itself.
	Locate func(diag.Span) diag.Location
}

// Options says what a script may use beyond the library.
type Options struct {
	// Using lists namespaces in which the classes that Extern knows may be named without a prefix.
	Using []string
	// Extern returns the stand-in for a static method such as Acme.Config.Get, or nil.
	Extern func(qualifiedName string) func(args []string) (string, error)
	// Accept names the methods in which the user takes a value that may differ from .NET's.
	Accept diag.Accepted
	// Counter, if set, has the script report what it reaches.
	Counter *Counter
	// Files, if set, returns the .cs files whose classes may be used. It is called when a name is first found nowhere else.
	Files func() []File
	// OnRead, if set, is told of each of those that is parsed.
	OnRead func(file string)
}

// Class is the compiled script blocks of one map. It is safe for concurrent use.
type Class struct {
	types         *typeSet
	sources       []Source
	starts        []int // the offset of each source
	accepted      diag.Accepted
	extern        func(qualifiedName string) func(args []string) (string, error)
	methods       map[string][]*callable
	declaredTypes map[string]*typ // from .cs files, by their full names
	fields        []*variable     // in the order of their slots
	// These run the initialisers: of static fields once, and of the others for each message.
	setStatics, setFields *Method
	keepsState            bool
	sites                 []site

	cacheLock sync.RWMutex
	cache     map[cacheKey]any // compiled regular expressions, date formats and XPaths
}

// Method is a method of a script.
type Method struct {
	*callable
	public bool
	body   statement
	slots  int
	cost   int
	entry  int // its site
	// faults are its own refusals, and callees the methods that it names.
	faults  diag.List
	callees []*callable
	// fields are those that it names, and lent those that it passes by ref or out.
	fields []*variable
	lent   []loan
	// isUnrepeatable says that its own code reads the clock, say, or calls a stand-in.
	isUnrepeatable bool
	// needs are what lenient code lacks.
	needs       []*Need
	isRequested bool // see class.go
}

// Faults returns what was refused in the method, or in any that it may call. It can run if there is nothing.
func (m *Method) Faults() (faults diag.List) {
	for _, reached := range m.reachable() {
		faults = append(faults, reached.faults...)
	}
	return faults
}

// reachable returns the method and all that it may call.
func (m *Method) reachable() []*Method {
	found := []*Method{m}
	seen := map[*Method]bool{m: true}
	for i := 0; i < len(found); i++ {
		for _, callee := range found[i].callees {
			if !seen[callee.method] {
				seen[callee.method] = true
				found = append(found, callee.method)
			}
		}
	}
	return found
}

// site is a place at which a script can fail.
type site struct {
	span   diag.Span
	method string
	callee *callable
	args   int
}

// Signature is what a scripting functoid needs to know of a method.
type Signature struct {
	Name string
	// Params holds the parameters' types, as written.
	Params []string
	Public bool
	// HasBody is false for a header alone, by which a functoid calls another functoid's method.
	HasBody bool
}

// maxLocals is how many variables may be in scope at once.
const maxLocals = 2000

// unsupportedValue refuses a culture or the like, whose name may have come from the message.
func unsupportedValue(kind, name string) *diag.Diagnostic {
	return diag.Errorf("script-unsupported", "the %s %s is not supported in scripts", kind, diag.Value(diag.Visible(name)))
}

func overLimit(format string, args ...any) *diag.Diagnostic {
	return diag.Errorf("script-limit", format, args...)
}

// errReported ends a statement that depends on something refused already.
var errReported = &diag.Diagnostic{}

// Signatures lists a block's methods in order, without reading their bodies. It fails only if
// faults leave it with none.
func Signatures(text string) (signatures []Signature, err error) {
	file, faults := syntax.Parse(text, 0)
	for _, m := range file.Methods {
		s := Signature{Name: m.Name.Name, Public: m.IsPublic, HasBody: m.HasBody()}
		for _, p := range m.Params {
			span := p.Type.Span()
			s.Params = append(s.Params, strings.TrimSpace(p.Mode+" "+text[span.Start:span.End]))
		}
		signatures = append(signatures, s)
	}
	if signatures == nil {
		return nil, faults.Err()
	}
	return signatures, nil
}

// variable is a field, a local variable or a constant.
type variable struct {
	name     string
	t        *typ
	slot     int
	field    bool
	isStatic bool
	isHosts  bool // it lives in Instance.vars
	// outside is where the text of a variable declared with var came from, if that was outside.
	outside    *outsideUse
	isAssigned bool // after its declaration
	// constant gives the value of a const. It is a function so that constants may come in any order.
	constant func() operand
}

type compiler struct {
	class   *Class
	types   *typeSet
	options Options
	faults  diag.List
	fields  map[string]*variable
	strings map[string]value // literals are one object, as in .NET
	depth   int
	// What is known of the static fields; see static.go.
	mentions      []*mention
	assignsStatic bool
	lastFault     *diag.Diagnostic // of lenient code
	setOutside    map[string]bool  // the properties of outside objects that the code sets
	// What is known of the source tree; see class.go.
	tree            *sourceTree
	appliedMethods  map[application]*callable
	applications    int
	implementations map[string]*callable
	requests        []func()
	methodState
}

// methodState is what the compiler knows of the method that it is in.
type methodState struct {
	method  *Method
	locals  []*variable
	size    int // nodes so far, as a measure of the work in a loop
	checked bool
	caught  *variable // the exception that a bare throw rethrows
	jumps   jumpTargets
	reach   *reachability
	// isLenient marks code whose faults wait until they are reached: all but the scripts of maps.
	isLenient bool
	scope     *Scope // of a piece
	context
	isInitialiser bool      // of static fields
	lambda        *lambda   // the innermost one being compiled
	frame         *variable // see lambda.go
	consumer      *variable // see iterator.go
}

// Compile makes one class of all the blocks. Its error is a diag.List of all that it refuses. If all of that
// lies inside methods, the class is returned too, for the sake of the methods that have no Faults.
// Of two definitions with one signature the first counts, as in BizTalk's compiler.
func Compile(sources []Source, o Options) (*Class, error) {
	c := newCompiler(o)
	class := c.class
	var members syntax.File
	for _, source := range sources {
		file, faults := syntax.Parse(source.Text, class.addSource(source))
		members.Fields = append(members.Fields, file.Fields...)
		members.Methods = append(members.Methods, file.Methods...)
		c.faults = append(c.faults, faults...)
	}
	methods := c.define(&members)
	c.compileRequested()
	for _, m := range methods {
		m.refuseSharedFields()
	}
	class.keepsState = c.keepsState()
	usable := len(c.faults)+len(class.setStatics.Faults())+len(class.setFields.Faults()) == 0
	for _, m := range methods {
		c.faults = append(c.faults, m.faults...)
	}
	slices.SortStableFunc(c.faults, func(a, b *diag.Diagnostic) int { return cmp.Compare(a.Span.Start, b.Span.Start) })
	for _, fault := range c.faults {
		_ = class.resolve(fault)
	}
	if !usable {
		class = nil
	}
	return class, c.faults[:min(len(c.faults), syntax.MaxFaults)].Err()
}

func newCompiler(o Options) *compiler {
	libraryTypes()
	class := &Class{
		accepted:      o.Accept,
		extern:        o.Extern,
		declaredTypes: map[string]*typ{},
		types:         newTypeSet(),
		methods:       map[string][]*callable{},
		sites:         []site{{method: "the host"}}, // where a script is before it starts
		cache:         map[cacheKey]any{},
	}
	return &compiler{
		class:      class,
		types:      class.types,
		options:    o,
		fields:     map[string]*variable{},
		strings:    map[string]value{},
		setOutside: map[string]bool{},

		appliedMethods:  map[application]*callable{},
		implementations: map[string]*callable{},
	}
}

// addSource returns the offset from which a source's spans count. All share one range, with a gap of one between each two.
func (c *Class) addSource(source Source) (start int) {
	if last := len(c.sources) - 1; last >= 0 {
		start = c.starts[last] + len(c.sources[last].Text) + 1
	}
	c.sources = append(c.sources, source)
	c.starts = append(c.starts, start)
	return start
}

// resolve places a pending diagnostic in the source that its span falls in.
func (c *Class) resolve(d *diag.Diagnostic) *diag.Diagnostic {
	source, span := c.sourceOf(d.Span)
	if source == nil {
		return d
	}
	d.At(span).In(&diag.Source{Name: "script.cs", Text: source.Text})
	if source.Locate != nil {
		d.Location = source.Locate(span)
	}
	return d
}

// sourceOf returns the source that a span falls in, or nil, and the span within it.
func (c *Class) sourceOf(span diag.Span) (*Source, diag.Span) {
	after, _ := slices.BinarySearch(c.starts, span.Start+1)
	if after == 0 {
		return nil, span
	}
	start := c.starts[after-1]
	return &c.sources[after-1], diag.Span{Start: span.Start - start, End: span.End - start}
}

// try runs a step and notes its fault, so that compilation goes on to find the rest.
func (c *compiler) try(step func()) (ok bool) {
	if len(c.faults) >= syntax.MaxFaults {
		return false
	}
	depth, checked := c.depth, c.checked
	fault := syntax.Attempt(step)
	c.depth, c.checked = depth, checked
	if fault != nil && fault != errReported && !c.hasReported(fault) {
		c.faults = append(c.faults, fault)
	}
	return fault == nil
}

// hasReported finds a fault that would read the same. A mistake is listed wherever it is made, but something
// that we lack only once.
func (c *compiler) hasReported(fault *diag.Diagnostic) bool {
	return slices.ContainsFunc(c.faults, func(d *diag.Diagnostic) bool {
		return d.Statement() == fault.Statement() && (d.Span == fault.Span || d.Code != "script-invalid")
	})
}

type cacheKey struct {
	text    string
	variant any
}

// cached keeps what scripts compile as they run. A full cache starts afresh.
func (c *Class) cached(key cacheKey, build func() any) any {
	c.cacheLock.RLock()
	built, ok := c.cache[key]
	c.cacheLock.RUnlock()
	if ok {
		return built
	}
	built = build()
	key.text = strings.Clone(key.text)
	c.cacheLock.Lock()
	defer c.cacheLock.Unlock()
	if len(c.cache) >= 256 {
		clear(c.cache)
	}
	if len(key.text) <= 4096 {
		c.cache[key] = built
	}
	return built
}
