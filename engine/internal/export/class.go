package export

import (
	"slices"
	"strings"

	"github.com/debatch/debatch/engine/internal/csharp/syntax"
	"github.com/debatch/debatch/engine/internal/diag"
	"github.com/debatch/debatch/engine/internal/xmldoc"
)

// The script blocks of one namespace are one class. BizTalk tidies the scripts of a map as it joins them, and Debatch
// reads them as if it had. .NET's compiler does neither, so the tidying is done here, to the text:
//
//   - A field or a method that repeats an earlier one goes, and so does a method's heading with no body.
//   - The method that XSLT calls becomes public. Its rivals of the same name and arity become private, since .NET
//     does not choose among them by type.
//   - Such a method gives an empty string for null, on which .NET's string functions would fail.

// class is the scripts of one namespace.
type class struct {
	space  string
	blocks []*block
	// isForeign is true if there is a block in Visual Basic or JScript, which is taken to have every method.
	isForeign bool
	// declared counts the methods of each name, and named their headings and calls together. Both go by the text, which
	// also finds a method that we cannot read.
	declared, named map[string]int
	// added is C# of our own.
	added []string
}

// block is one msxsl:script in C#.
type block struct {
	element xmldoc.Node
	// isInDraft is false in an included file, which cannot be changed.
	isInDraft bool
	// bare is the code with spaces for its comments and for the insides of its literals.
	code, bare string
	members    *syntax.File
	edits      []edit
	references []reference
}

// method is a method with its block.
type method struct {
	*syntax.Method
	in *block
}

func (c *class) addBlock(e xmldoc.Node, isInDraft bool) {
	if !slices.Contains([]string{"c#", "cs", "csharp"}, strings.ToLower(strings.TrimSpace(e.AttrText("language")))) {
		c.isForeign = true
		return
	}
	b := &block{element: e, isInDraft: isInDraft, code: e.Text()}
	b.bare = withoutText(b.code)
	// A member that we cannot read may still be good C#, and is left as it is.
	b.members, _ = syntax.Parse(b.code, 0)
	c.blocks = append(c.blocks, b)
	c.countNames(b)
}

func (c *class) isEmpty() bool { return c.blocks == nil && c.added == nil && !c.isForeign }

func (c *class) code() string {
	var all strings.Builder
	for _, b := range c.blocks {
		all.WriteString(b.code + "\n")
	}
	return all.String()
}

// defines reports whether the scripts have a method for a call.
func (c *class) defines(call Call) bool { return c.isForeign || c.declared[call.Local] > 0 }

// countNames counts the names in a block that a bracket follows.
func (c *class) countNames(b *block) {
	if c.declared == nil {
		c.declared, c.named = map[string]int{}, map[string]int{}
	}
	for _, match := range pattern(`(\w+)\s*\(`).FindAllStringSubmatch(b.bare, -1) {
		c.named[match[1]]++
	}
	for _, match := range pattern(`[\w\]>?]\s+@?(\w+)\s*\([^()]*\)\s*(?:\{|=>)`).FindAllStringSubmatch(b.bare, -1) {
		c.declared[match[1]]++
	}
}

// mend makes the class one that .NET compiles and can call, and returns what that takes beyond the stylesheet.
func (c *class) mend(calls []Call) []Need {
	c.dropRepeatedFields()
	methods := c.dropRepeatedMethods()
	type key struct {
		name  string
		arity int
	}
	rivals := map[key][]method{}
	for _, m := range methods {
		k := key{m.Name.Name, len(m.Params)}
		rivals[k] = append(rivals[k], m)
	}
	for _, call := range calls {
		if candidates := rivals[key{call.Local, call.Arity}]; candidates != nil {
			c.keepFromNull(expose(candidates))
		}
	}
	var needs []Need
	for _, b := range c.blocks {
		b.addReferences()
		needs = append(needs, b.newerSyntax()...)
	}
	return append(needs, c.outsideCalls(calls)...)
}

// expose leaves public only the one of some methods that Debatch would call: the first, preferring one without ref or out
// parameters, and then one that is public already. It returns that one.
func expose(rivals []method) method {
	rank := func(m method) (rank int) {
		if !m.IsPublic {
			rank++
		}
		if slices.ContainsFunc(m.Params, func(p *syntax.Param) bool { return p.Mode == "ref" || p.Mode == "out" }) {
			rank += 2
		}
		return rank
	}
	chosen := slices.MinFunc(rivals, func(a, b method) int { return rank(a) - rank(b) })
	for _, m := range rivals {
		switch {
		case m == chosen && !m.IsPublic:
			m.setAccess("public")
		case m != chosen && m.IsPublic:
			m.setAccess("private")
		}
	}
	return chosen
}

// keepFromNull rewrites each return of a string method that mentions null. It leaves alone one whose returns may belong
// to a lambda, and one that other C# calls, which may test for null.
func (c *class) keepFromNull(m method) {
	start := m.Name.Span().End
	body := m.in.bare[start:m.end()]
	isString := slices.ContainsFunc([]string{"string", "String", "System.String"}, func(name string) bool { return syntax.IsNamed(m.Result, name) })
	hasLambda := strings.Contains(body, "=>") || strings.Contains(body, "delegate")
	isCalled := c.named[m.Name.Name] > c.declared[m.Name.Name]
	if !isString || !strings.Contains(body, "null") || hasLambda || isCalled {
		return
	}
	for _, at := range pattern(`\breturn\b\s*([^;]+);`).FindAllStringSubmatchIndex(body, -1) {
		value := diag.Span{Start: start + at[2], End: start + at[3]}
		switch written := body[at[2]:at[3]]; {
		case written == "null":
			m.in.edits = append(m.in.edits, edit{value, `""`})
		case strings.Trim(written, `" `) != "":
			m.in.edits = append(m.in.edits, insertion(value.Start, "("), insertion(value.End, `) ?? ""`))
		}
	}
}

func (m method) setAccess(access string) {
	at := m.in.modifiersBefore(m.Result.Span().Start)
	others := slices.DeleteFunc(strings.Fields(m.in.bare[at.Start:at.End]), func(word string) bool {
		return word == "public" || word == "private" || word == "protected" || word == "internal"
	})
	m.in.edits = append(m.in.edits, edit{at, strings.Join(append([]string{access}, others...), " ") + " "})
}

// dropRepeatedMethods returns the methods that remain.
func (c *class) dropRepeatedMethods() (kept []method) {
	seen := map[string]bool{}
	for _, b := range c.blocks {
		for _, source := range b.members.Methods {
			m := method{source, b}
			if signature := m.signature(); m.HasBody() && !seen[signature] {
				seen[signature] = true
				kept = append(kept, m)
			} else {
				b.drop(m.Result.Span().Start, m.end())
			}
		}
	}
	return kept
}

// signature is the same for two methods that C# cannot tell apart.
func (m method) signature() string {
	aliases := strings.NewReplacer("System.", "", " ", "", "Int32", "int", "Int64", "long", "Boolean", "bool")
	signature := m.Name.Name
	for _, p := range m.Params {
		written := m.in.bare[p.Type.Span().Start:p.Type.Span().End]
		signature += "," + p.Mode + " " + strings.ToLower(aliases.Replace(written))
	}
	return signature
}

// end returns the offset after the method's body or, if it has none, after its heading.
func (m method) end() int {
	depth := 0
	for at := m.Name.Span().End; at < len(m.in.bare); at++ {
		switch symbol := m.in.bare[at]; symbol {
		case '(', '{':
			depth++
		case ')', '}':
			depth--
			if depth == 0 && (symbol == '}' || !m.HasBody()) {
				return m.in.afterSemicolon(at + 1)
			}
		case ';':
			if depth == 0 {
				return at + 1
			}
		}
	}
	return len(m.in.bare)
}

func (c *class) dropRepeatedFields() {
	seen := map[string]bool{}
	for _, b := range c.blocks {
		for _, field := range b.members.Fields {
			var kept []string
			for _, v := range field.Vars {
				if !seen[v.Name] {
					seen[v.Name] = true
					kept = append(kept, b.declarator(v))
				}
			}
			last := field.Vars[len(field.Vars)-1]
			declarators := diag.Span{Start: field.Vars[0].Span().Start, End: endOf(last)}
			if kept == nil {
				b.drop(field.Type.Span().Start, b.afterSemicolon(declarators.End))
			} else if len(kept) < len(field.Vars) {
				b.edits = append(b.edits, edit{declarators, strings.Join(kept, ", ")})
			}
		}
	}
}

func (b *block) declarator(v *syntax.Declarator) string { return b.code[v.Span().Start:endOf(v)] }

// endOf returns the offset after a declarator and its value.
func endOf(v *syntax.Declarator) int {
	if v.Value != nil {
		return max(v.Span().End, v.Value.Span().End)
	}
	return v.Span().End
}

// drop deletes a member, given where its type starts.
func (b *block) drop(typeStart, end int) {
	b.edits = append(b.edits, edit{Span: diag.Span{Start: b.modifiersBefore(typeStart).Start, End: end}})
}
