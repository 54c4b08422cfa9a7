package property

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/debatch/debatch/engine/internal/diag"
	"github.com/debatch/debatch/engine/internal/xmldoc"
	"github.com/debatch/debatch/engine/internal/xpath"
)

// Filter is a condition on promoted properties.
//
// It is XPath, evaluated on a document with one element for each property that the filter names and
// the message has. So a bare name tests existence, and a missing property fails every comparison.
//
// XPath's own comparison of a property with a constant would surprise: it minds letter case, rounds long numbers,
// and takes any property that exists for true(). So such a comparison is made here, and XPath sees only whether it held.
type Filter struct {
	condition *xpath.Expr
	terms     []term
	// clauses are the parts between the outermost and and or, for explaining.
	clauses []clause
	// answers is set if only the presence of a few terms counts. It has the condition's result for each
	// set of them, in which the first term is the lowest bit.
	answers []bool
}

// term is an element of the document. With an operator, it is there only if the comparison holds.
type term struct {
	*Definition
	element        *xmldoc.Name
	operator, text string
	// form is how the text was written.
	form constantForm
	// ignoresDispute says that a property on which a group's messages differ counts as missing, and is no error.
	ignoresDispute bool
}

type clause struct {
	text      string
	condition *xpath.Expr
	terms     []term
}

// Filtering is the memory that one goroutine reuses for filters.
type Filtering struct {
	tree    xmldoc.Tree
	context xpath.Context
}

var filterTokens = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`'[^']*'|"[^"]*"|[\pL_][\pL\pN_.:-]*|[0-9.]+|[<>!=]=|<>|&&|\|\||\S`)
})

// Filter compiles a filter, and records that the pipeline reads its properties.
func (c *Catalog) Filter(text string, namespace func(prefix string) (string, bool)) (*Filter, error) {
	f := &Filter{}
	spans := filterTokens().FindAllStringIndex(text, -1)
	tokens := make([]string, len(spans))
	for i, span := range spans {
		tokens[i] = asXPath(text[span[0]:span[1]])
	}
	// The tokens are cut into clauses at each and or or outside brackets, and joined again once translated.
	var whole []string
	start, depth := 0, 0
	for i := 0; i <= len(tokens); i++ {
		if i < len(tokens) && (depth > 0 || tokens[i] != "and" && tokens[i] != "or") {
			switch tokens[i] {
			case "(":
				depth++
			case ")":
				depth--
			}
			continue
		}
		if i == start {
			return nil, diag.Errorf("filter-invalid", "the filter lacks a condition").Hintf(filterHint)
		}
		source, err := f.addClause(c, text[spans[start][0]:spans[i-1][1]], tokens[start:i], namespace)
		if err != nil {
			return nil, err
		}
		whole = append(whole, source)
		if i < len(tokens) {
			whole = append(whole, tokens[i])
		}
		start = i + 1
	}
	var err error
	source := strings.Join(whole, " ")
	f.condition, err = xpath.Compile(source, xpath.Env{})
	if err == nil && len(f.terms) <= mostTabulated && f.asksOnlyForPresence(source) {
		err = f.tabulate()
	}
	return f, err
}

// mostTabulated bounds the terms of a filter whose answers are worked out beforehand, since each doubles their number.
const mostTabulated = 8

// asksOnlyForPresence reports whether the filter's XPath does nothing with its terms but join them by and, or and not().
func (f *Filter) asksOnlyForPresence(source string) bool {
	for token := range strings.FieldsSeq(source) {
		isTerm := slices.ContainsFunc(f.terms, func(t term) bool { return t.element.Local == token })
		if !isTerm && !slices.Contains([]string{"and", "or", "not", "(", ")"}, token) {
			return false
		}
	}
	return true
}

// tabulate evaluates the condition for each set of terms, so that no message needs a document.
func (f *Filter) tabulate() (err error) {
	var memory Filtering
	f.answers = make([]bool, 1<<len(f.terms))
	for set := range f.answers {
		document := f.documentOf(&memory, func(i int) (string, bool) { return "", set&(1<<i) != 0 })
		f.answers[set], err = f.condition.Bool(&memory.context, document)
		if err != nil {
			return err
		}
	}
	return nil
}

// asXPath translates the operators that BizTalk's filters, C# and SQL have taught people.
func asXPath(token string) string {
	switch token {
	case "==":
		return "="
	case "<>":
		return "!="
	case "And", "AND", "&&":
		return "and"
	case "Or", "OR", "||":
		return "or"
	}
	return token
}

const filterHint = `write it like Region = 'CA' and Total > 100, with text in quotes; a name alone tests that the property exists`

// addClause returns the clause as XPath on the filter's document.
func (f *Filter) addClause(c *Catalog, text string, tokens []string, namespace func(string) (string, bool)) (string, error) {
	var source []string
	firstTerm := len(f.terms)
	if date := unquotedDate(tokens); date != "" {
		return "", diag.Errorf("filter-invalid", "%s in a filter is a subtraction, not a date", date).Hintf("put it in quotes: '%s'", date)
	}
	putPropertiesFirst(tokens)
	for i := 0; i < len(tokens); i++ {
		name, rest := tokens[i], tokens[i+1:]
		if prefix, local, ok := strings.Cut(name, ":"); ok && xmldoc.IsName(prefix) {
			uri, _ := namespace(prefix)
			name = uri + "#" + local
		} else if !xmldoc.IsName(name) || slices.Contains([]string{"and", "or", "div", "mod"}, name) || len(rest) > 0 && rest[0] == "(" {
			source = append(source, name)
			continue
		}
		definition, err := c.Read(name)
		if err != nil && i > 0 && isComparison(tokens[i-1]) {
			return "", diag.From(err)[0].Hintf("if it is text, put it in quotes: '%s'", name)
		} else if err != nil {
			return "", err
		}
		added := term{Definition: definition, element: xmldoc.NewName("", "", "p"+strconv.Itoa(len(f.terms)))}
		added.ignoresDispute = c.TakesFirst(definition.Name)
		if len(rest) > 0 && isComparison(rest[0]) {
			text, form, length := constantAt(rest[1:])
			if end := i + 2 + length; length > 0 && standsAlone(tokens, i, end) {
				added.operator = rest[0]
				added.text = text
				added.form = form
				i = end - 1
			}
		}
		f.terms = append(f.terms, added)
		source = append(source, added.element.Local)
	}
	condition, err := xpath.Compile(strings.Join(source, " "), xpath.Env{})
	if err != nil || slices.Contains(tokens, "/") || slices.Contains(tokens, "@") {
		return "", diag.Errorf("filter-invalid", "%s is not a condition on properties", text).Hintf(filterHint)
	}
	f.clauses = append(f.clauses, clause{text, condition, slices.Clone(f.terms[firstTerm:])})
	return strings.Join(source, " "), nil
}

// isMetBy reports whether a message's value for the term's property, which may be nil, puts the term in the document.
func (t *term) isMetBy(p *Property) bool {
	return p != nil && p.Promoted && (t.operator == "" || t.holds(p.Value))
}

// document builds the filter's document for one message.
func (f *Filter) document(memory *Filtering, properties List) xmldoc.Node {
	return f.documentOf(memory, func(i int) (string, bool) {
		p := properties.Get(f.terms[i].ID)
		if !f.terms[i].isMetBy(p) {
			return "", false
		}
		return p.Value, true
	})
}

func (f *Filter) documentOf(memory *Filtering, valueOf func(term int) (value string, isPresent bool)) xmldoc.Node {
	tree := &memory.tree
	tree.Reset()
	document := tree.OpenDocument()
	for i := range f.terms {
		if value, isPresent := valueOf(i); isPresent {
			tree.Leaf(f.terms[i].element, value)
		}
	}
	tree.Close()
	return document
}

// Matches reports whether a message with these properties passes.
func (f *Filter) Matches(memory *Filtering, properties List) (bool, error) {
	present := 0
	for i := range f.terms {
		t := &f.terms[i]
		p := properties.Get(t.ID)
		if p != nil && p.Disputed && !t.ignoresDispute {
			return false, t.DisputedError("a filter")
		}
		if f.answers != nil && t.isMetBy(p) {
			present |= 1 << i
		}
	}
	if f.answers != nil {
		return f.answers[present], nil
	}
	return f.condition.Bool(&memory.context, f.document(memory, properties))
}

// Explain says which clauses fail, and what the message has instead.
func (f *Filter) Explain(memory *Filtering, properties List) diag.Phrase {
	document := f.document(memory, properties)
	var reasons []diag.Phrase
	for _, c := range f.clauses {
		if holds, _ := c.condition.Bool(&memory.context, document); holds {
			continue
		}
		var facts []diag.Phrase
		for _, t := range c.terms {
			fact := t.factIn(properties)
			if !slices.Contains(facts, fact) {
				facts = append(facts, fact)
			}
		}
		reason := diag.Phrasef("%s fails", c.text)
		if len(facts) > 0 {
			reason = diag.Phrasef("%s, as %s", reason, diag.Join(facts, " and "))
		}
		reasons = append(reasons, reason)
	}
	return diag.Join(reasons, "; ")
}
