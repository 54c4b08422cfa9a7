package csharp

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/debatch/debatch/engine/internal/csharp/syntax"
	"github.com/debatch/debatch/engine/internal/diag"
)

// A type from a .cs file is compiled in stages, each only when something needs it:
//
//  1. Naming it gives its bases, and the places of its fields among an object's items.
//  2. Looking up a name gives the signatures of the members with that name.
//  3. A call requests the body of its callee. Requests wait in a queue until the method being compiled is done.
//  4. Making an object, or handing the type to the host, completes it: all that may be called without being named is
//     requested too, such as overrides, and the properties that a serializer reads.
//
// So nothing is compiled while code runs. A generic type or method is compiled anew for each set of type arguments.

// declared is what the compiler knows of a type from a .cs file.
type declared struct {
	compiler   *compiler
	parts      []*syntax.TypeDecl
	outer      *typ
	typeArgs   map[string]*typ
	interfaces []*typ
	// sources has every member in order, and byName the same by their names.
	sources []*memberSource
	byName  map[string][]*memberSource
	// fields and statics count those of an object, with the inherited ones, and those of the type.
	fields, statics int
	index           int // in Instance.statics
	setStatics      *Method
	// fault, if set, says why no object of the type can be made.
	fault *diag.Diagnostic

	// These are set when it is completed.
	isComplete bool
	// overrides holds the implementation of each virtual member, by its key.
	overrides map[string]*Method
	// blank is the constructor without parameters, or nil.
	blank *Method
	// data is the public fields and properties, those of the bases first.
	data []*dataMember
	xml  xmlHints
}

// memberSource is a member as it is written, and what has been made of it.
type memberSource struct {
	*syntax.Member
	context
	// slot is the place of a field, or of an automatic property's.
	slot      int
	callables []*callable // nil until it is first looked up
}

func (m *memberSource) isStatic() bool { return m.Is("static", "const") }

// hasStorage is true for a field or an automatic property.
func (m *memberSource) hasStorage() bool {
	if m.Kind == syntax.PropertyMember {
		return m.Body != nil && !m.Body.HasBody() && !m.Is("abstract", "extern") && !m.owner.isInterface()
	}
	return m.Kind == syntax.FieldMember && !m.Is("const")
}

func (t *typ) isInterface() bool {
	return t.declared != nil && t.declared.parts[0].Keyword == "interface"
}
func (t *typ) isOwnStruct() bool { return t.kind == structKind && t.declared != nil }

func (t *typ) fieldCount() int {
	switch {
	case t == nil:
		return 0
	case t.declared != nil:
		return t.declared.fields
	case t.isA(tException):
		return exceptionItems
	}
	return 0
}

// libraryBase returns the first of a type and its bases that is not from a .cs file.
func (t *typ) libraryBase() *typ {
	for t != nil && t.declared != nil {
		t = t.base
	}
	return cmp.Or(t, tObject)
}

// maxApplications bounds the generic types and methods that are applied, since one can ask for another without end.
const maxApplications = 2000

func (c *compiler) countApplication(at diag.Span) {
	c.applications++
	if c.applications > maxApplications {
		panic(overLimit("generic types and methods are applied in more than the limit of %d ways", maxApplications).At(at))
	}
}

// within compiles something elsewhere in the source tree, and then goes on where it was.
func (c *compiler) within(where context, m *Method, compile func()) {
	defer func(outer methodState) { c.methodState = outer }(c.methodState)
	c.methodState = lenientState(m)
	c.context = where
	compile()
}

// typeFor returns the one type for some declarations and type arguments.
func (c *compiler) typeFor(full string, parts []*syntax.TypeDecl, outer *typ, args []*typ) *typ {
	full += argumentsKey(args)
	if t := c.class.declaredTypes[full]; t != nil {
		return t
	}
	first := parts[0]
	c.descend(first.Name)
	defer func() { c.depth-- }()
	d := &declared{compiler: c, parts: parts, outer: outer, typeArgs: map[string]*typ{}, byName: map[string][]*memberSource{}, index: len(c.class.declaredTypes)}
	t := &typ{name: first.Name.Name + argumentsKey(args), full: full, declared: d}
	for i, name := range first.TypeParams {
		c.countApplication(first.Name.Span())
		d.typeArgs[name] = args[i]
	}
	c.class.declaredTypes[full] = t
	if first.Keyword == "struct" {
		t.kind = structKind
	}
	for _, part := range parts {
		c.within(context{owner: t, namespace: part.Namespace}, newInitialiser(), func() {
			d.fault = cmp.Or(d.fault, c.firstFault(func() { c.declarePart(t, part) }))
		})
	}
	c.layOutMembers(t)
	return t
}

// firstFault runs a step, and returns its first fault rather than report any.
func (c *compiler) firstFault(step func()) *diag.Diagnostic {
	if faults := c.faultsOf(func() { c.try(step) }); faults != nil {
		return faults[0]
	}
	return nil
}

// again returns a copy of a fault that is kept, to be reported once more.
func again(fault *diag.Diagnostic) *diag.Diagnostic { return new(*fault) }

func (c *compiler) declarePart(t *typ, part *syntax.TypeDecl) {
	switch part.Keyword {
	case "enum":
		c.declareEnum(t, part)
		return
	case "delegate":
		t.signature = &signature{result: c.typeOf(part.Members[0].Type)}
		for _, p := range part.Members[0].Params {
			t.signature.params = append(t.signature.params, c.typeOf(p.Type))
		}
		return
	}
	for i, written := range part.Bases {
		base := c.typeOf(written)
		switch {
		case base.isA(t):
			panic(syntax.Invalid(written.Span(), "%s derives from itself", t.name))
		case i > 0 || base.isInterface() || t.isInterface() || base.declared == nil && looksLikeInterface(written):
			t.declared.interfaces = append(t.declared.interfaces, base)
		case base != tObject:
			t.base = base
			if !base.isOutside {
				t.element = base.element
			}
		}
	}
}

// looksLikeInterface goes by the convention of IName, for want of the declaration.
func looksLikeInterface(written syntax.Type) bool {
	named, ok := written.(*syntax.NamedType)
	if !ok {
		return false
	}
	name := lastName(named.Name)
	return len(name) > 1 && name[0] == 'I' && name[1] >= 'A' && name[1] <= 'Z'
}

func (c *compiler) declareEnum(t *typ, source *syntax.TypeDecl) {
	number := tInt
	if source.Bases != nil {
		number = c.typeOf(source.Bases[0])
	}
	t.kind = enumKind
	t.bits = number.bits
	t.signed = number.signed
	t.members = enumValueMembers
	t.flags = attributeNamed(source.Attributes, "Flags") != nil
	var values strings.Builder
	next := value{}
	for _, m := range source.Members {
		if m.Value != nil {
			t.values = values.String()
			given := c.cast(c.expression(m.Value), number)
			if !given.constant {
				panic(syntax.Invalid(m.Name.Span(), "the value of %s is not constant", m.Name.Name))
			}
			next = given.value
		}
		values.WriteString(" " + m.Name.Name + "=" + strconv.FormatInt(next.n, 10))
		constant := known(number, next) // for the values that follow
		c.locals = append(c.locals, &variable{name: m.Name.Name, t: number, constant: func() operand { return constant }})
		next.n++
	}
	t.values = values.String()
}

// layOutMembers indexes a type's members, and gives each field its place.
func (c *compiler) layOutMembers(t *typ) {
	d := t.declared
	if t.kind == enumKind || t.signature != nil {
		return
	}
	d.fields = t.base.fieldCount()
	add := func(m *syntax.Member, part *syntax.TypeDecl) {
		source := &memberSource{Member: m, context: context{owner: t, namespace: part.Namespace}}
		name := m.Name.Name
		if m.Kind == syntax.ConstructorMember && source.isStatic() {
			name = staticConstructor
		}
		if source.hasStorage() && source.isStatic() {
			source.slot = d.statics
			d.statics++
		} else if source.hasStorage() {
			source.slot = d.fields
			d.fields++
		}
		d.sources = append(d.sources, source)
		d.byName[name] = append(d.byName[name], source)
	}
	for _, part := range d.parts {
		for _, m := range part.Members {
			add(m, part)
		}
	}
	hasBlank := slices.ContainsFunc(d.byName["new"], func(m *memberSource) bool { return m.Params == nil })
	if d.byName["new"] == nil || t.kind == structKind && !hasBlank {
		add(&syntax.Member{Kind: syntax.ConstructorMember, Name: syntax.NameAt(d.parts[0].Name, "new")}, d.parts[0])
	}
	// The library keeps the contents of its own objects in their items too.
	if base := t.libraryBase(); base != tObject && !base.isA(tException) && !base.isOutside && d.fields > 0 {
		d.fault = syntax.Unsupported(d.parts[0].Name.Span(), "a class with fields that derives from "+base.name)
	}
}

const staticConstructor = "static new"

// implements reports whether a type has an interface, by itself or by way of another interface.
func (d *declared) implements(wanted *typ) bool {
	return slices.ContainsFunc(d.interfaces, func(t *typ) bool { return t == wanted || t.declared != nil && t.declared.implements(wanted) })
}

// complete requests all of a type that may be called without being named.
func (c *compiler) complete(t *typ) {
	switch {
	case t.declared == nil && t.element != nil && t.element != t:
		c.complete(t.element)
	case t.declared != nil && !t.declared.isComplete:
		t.declared.isComplete = true
		c.requests = append(c.requests, func() { c.completeNow(t) })
	}
}

func (c *compiler) completeNow(t *typ) {
	d := t.declared
	d.overrides = map[string]*Method{}
	d.xml = c.xmlHintsOfType(t)
	var lineage []*typ // the oldest base first
	hasInterfaces := false
	for ancestor := t; ancestor != nil && ancestor.declared != nil; ancestor = ancestor.base {
		lineage = slices.Insert(lineage, 0, ancestor)
		hasInterfaces = hasInterfaces || ancestor.declared.interfaces != nil
	}
	for _, ancestor := range lineage {
		for _, source := range ancestor.declared.sources {
			if source.isStatic() || source.TypeParams != nil || source.Kind == syntax.ConstructorMember {
				continue
			}
			if source.Is("virtual", "override") || hasInterfaces && source.Is("public", "explicit") || strings.HasPrefix(source.Name.Name, "ShouldSerialize") {
				c.noteOverrides(d, source)
			}
			c.noteDataMember(d, source)
		}
	}
	for _, f := range c.types.lookup(t, "new") {
		if f.method != nil && len(f.params) == 0 && d.fault == nil {
			d.blank = c.request(f)
		}
	}
}

// noteOverrides makes a member the implementation of its key, for classes and for interfaces.
func (c *compiler) noteOverrides(d *declared, source *memberSource) {
	for _, f := range c.callablesOf(source) {
		if f.method == nil {
			continue
		}
		var keys []string
		if source.Is("override") || source.Is("virtual") && !source.Is("new") {
			keys = append(keys, f.key())
		}
		if key := interfaceMark + f.key(); d.overrides[key] == nil || source.Is("override", "explicit") {
			keys = append(keys, key)
		}
		for _, key := range keys {
			d.overrides[key] = c.request(f)
			anyOf := c.implementationsOf(key)
			anyOf.method.callees = append(anyOf.method.callees, f)
		}
	}
}

// interfaceMark starts the key under which a member implements those of interfaces.
const interfaceMark = "interface "

// key is the same for a virtual member and all that override it.
func (f *callable) key() string {
	var types []*typ
	for _, p := range f.params {
		types = append(types, p.t)
	}
	return f.name + argumentsKey(types)
}

// implementationsOf returns a method that never runs, but has each implementation of a key among its callees.
func (c *compiler) implementationsOf(key string) *callable {
	if c.implementations[key] == nil {
		f := &callable{name: key}
		f.method = &Method{callable: f}
		c.implementations[key] = f
	}
	return c.implementations[key]
}

// compileRequested empties the queue of requests, each of which may add others.
func (c *compiler) compileRequested() {
	for len(c.requests) > 0 {
		next := c.requests[0]
		c.requests = c.requests[1:]
		_ = c.firstFault(next) // a body keeps its own faults, and a type that has any is refused where it is used
	}
}
