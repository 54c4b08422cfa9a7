package xslt

import (
	"cmp"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/debatch/debatch/engine/internal/csharp"
	"github.com/debatch/debatch/engine/internal/diag"
	"github.com/debatch/debatch/engine/internal/xmldoc"
	"github.com/debatch/debatch/engine/internal/xpath"
)

// script is all the msxsl:script blocks of one namespace. They are compiled when first called, so
// that a stylesheet whose calls all have stand-ins loads whatever its scripts hold.
type script struct {
	sources []csharp.Source
	using   []string
	// files holds the text of each file that has a block, by its name.
	files map[string]*diag.Source
	// language is that of a block that is not C#, and foreign is where.
	language string
	foreign  diag.Location

	compiled bool
	class    *csharp.Class
}

func (c *compiler) declareScript(e element) {
	prefix := e.attr("implements-prefix")
	if !prefix.Valid() {
		c.report(e, invalid("%s needs the attribute implements-prefix", e.Name().Qualified))
		return
	}
	space := c.namespaceOf(e, prefix, prefix.Text())
	if c.scripts[space] == nil {
		c.scripts[space] = &script{files: map[string]*diag.Source{}}
	}
	s, source := c.scripts[space], e.module.source
	language := cmp.Or(strings.TrimSpace(e.AttrText("language")), "JScript")
	if !hasWord("c# cs csharp", strings.ToLower(language)) {
		s.language = language
		s.foreign = source.Locate(e.tag())
		return
	}
	for child := range e.Elements() {
		if child.Name().Local == "using" {
			s.using = append(s.using, child.AttrText("namespace"))
		}
	}
	s.files[source.Name] = source
	start := e.Span().Start
	written := source.Text[e.Span().Start:e.Span().End]
	s.sources = append(s.sources, csharp.Source{Text: e.Text(), Locate: func(span diag.Span) diag.Location {
		return source.Locate(diag.Span{Start: start + writtenOffset(written, span.Start), End: start + writtenOffset(written, span.End)})
	}})
}

// writtenOffset maps an offset in an element's text to one in its source. It walks the source piece by piece: each has a
// size there, and gives some bytes of text, which for a tag or a comment is none.
func writtenOffset(written string, offset int) int {
	at, inCDATA := 0, false
	for at < len(written) {
		rest := written[at:]
		size := 1
		gives := 0
		switch {
		case inCDATA && strings.HasPrefix(rest, "]]>"):
			size, inCDATA = len("]]>"), false
		case strings.HasPrefix(rest, "\r\n"):
			size, gives = 2, 1
		case inCDATA || rest[0] != '<' && rest[0] != '&':
			gives = 1
		case strings.HasPrefix(rest, "<![CDATA["):
			size, inCDATA = len("<![CDATA["), true
		case strings.HasPrefix(rest, "<!--"):
			size = strings.Index(rest, "-->") + len("-->")
		case rest[0] == '<':
			size = indexUnquoted(rest, '>') + 1
		default:
			size = strings.IndexByte(rest, ';') + 1
			gives = referenceLen(rest[:size])
		}
		offset -= gives
		if offset < 0 {
			break
		}
		at += max(size, 1)
	}
	return at
}

// referenceLen returns the size of the character that a reference stands for.
func referenceLen(reference string) int {
	document, err := xmldoc.ParseText(new(xmldoc.Tree), "<r>"+reference+"</r>")
	if err != nil {
		return utf8.RuneLen(utf8.RuneError)
	}
	return len(document.Text())
}

func (s *script) signatures() (all []csharp.Signature) {
	for _, source := range s.sources {
		signatures, _ := csharp.Signatures(source.Text) // a block that does not parse is reported when it is called
		all = append(all, signatures...)
	}
	return all
}

func (s *script) aritiesOf(method string) (arities []int) {
	for _, signature := range s.signatures() {
		if signature.Name == method {
			arities = append(arities, len(signature.Params))
		}
	}
	return arities
}

// scriptFunction returns a method of the script, or else why there is none.
func (c *compiler) scriptFunction(s *script, name *xmldoc.Name, arity int) (Function, *diag.Diagnostic) {
	if s.language != "" && len(s.aritiesOf(name.Local)) == 0 {
		refusal := c.unknown(name)
		if refusal == nil {
			refusal = diag.Errorf("script-language", "%s() is written in %s, and only C# scripts can run", name.Qualified, s.language).Hintf("rewrite it in C#")
		}
		return nil, refusal.Notef("script", s.foreign, "in %s, which is not supported", s.language)
	}
	if !s.compiled {
		class, err := csharp.Compile(s.sources, csharp.Options{Using: s.using, Extern: c.options.Extern, Accept: c.options.Accept, Counter: c.scriptCounter(s)})
		s.compiled, s.class = true, class
		if class == nil {
			c.problems = append(c.problems, diag.From(err)...)
		}
	}
	if s.class == nil { // the script's own problems have been reported, so nothing will run
		return func(*Call, []xpath.Value) (xpath.Value, error) { return xpath.Value{}, nil }, nil
	}
	method := s.class.Method(name.Local, arity)
	if method == nil {
		return nil, s.missing(name, arity)
	}
	c.refuseFaults(method, name)
	return c.methodFunction(s.class, method), nil
}

// methodFunction makes an extension function of a C# method.
func (c *compiler) methodFunction(class *csharp.Class, method *csharp.Method) Function {
	c.keepsState = c.keepsState || class.KeepsState()
	function := func(call *Call, args []xpath.Value) (xpath.Value, error) {
		instance, err := call.instanceOf(class)
		if err != nil {
			return xpath.Value{}, err
		}
		result, err := method.Call(instance, args)
		if err == nil {
			const stepsInOne = 3 // a script's steps are that much cheaper than a stylesheet's
			call.Context.Spend(instance.Steps() / stepsInOne)
		}
		return result, err
	}
	return c.watchScript(class, method, function)
}

// refuseFaults reports what keeps a method from running. What no call reaches cannot change a result.
// For C# outside the subset, the cure is that of a function which is not there.
func (c *compiler) refuseFaults(method *csharp.Method, name *xmldoc.Name) {
	for _, shared := range method.Faults() {
		fault := *shared
		fault.Notes = slices.Clip(fault.Notes)
		if cure := c.unknown(name); cure != nil && fault.Code == "script-unsupported" {
			if fault.Hint != "" {
				fault.Notef("or", diag.Location{}, "%s", fault.Advice())
			}
			fault.Code = cure.Code
			fault.Hintf("%s", cure.Advice())
		}
		c.problems = append(c.problems, &fault)
	}
}

func (s *script) missing(name *xmldoc.Name, arity int) *diag.Diagnostic {
	if arities := s.aritiesOf(name.Local); len(arities) > 0 && !slices.Contains(arities, arity) {
		return diag.Errorf("unknown-function", "%s() is given %d arguments, but the script's method takes %d", name.Qualified, arity, arities[0])
	}
	var known []string
	for _, signature := range s.signatures() {
		known = append(known, signature.Name)
	}
	return suggest(diag.Errorf("unknown-function", "the script has no method %s that XSLT can call", name.Local), name.Local, known)
}
