package btmcs

import (
	"regexp"
	"strings"

	"github.com/debatch/debatch/engine/internal/xmldoc"
)

// Call is the use of a functoid in the XSLT that BizTalk generates, where each is the whole value of a variable.
type Call struct {
	Space, Local string
	Args         []Argument
}

// Argument is one input of a Call. At most one field is set.
type Argument struct {
	Constant *string
	// Path is the XPath of a source node.
	Path string
	// Result is the functoid that gives the input.
	Result *Call
}

// Code is the functoids of a stylesheet that BizTalk generated.
type Code struct {
	Calls []*Call
	// CSharp is the text of its C# scripts.
	CSharp string
}

// ReadCode finds the functoids under the root of a stylesheet.
func ReadCode(stylesheet xmldoc.Node) *Code {
	r := codeReader{variables: map[string]Argument{}}
	r.read(stylesheet)
	return &r.Code
}

type codeReader struct {
	Code
	// variables holds what each stands for. BizTalk gives no two the same name.
	variables map[string]Argument
}

func (r *codeReader) read(element xmldoc.Node) {
	switch local := element.Name().Local; {
	case local == "script" && element.AttrText("language") == "C#":
		r.CSharp += element.Text()
	case local == "variable":
		r.variables["$"+element.AttrText("name")] = r.argument(element.AttrText("select"), element)
	}
	for child := range element.Elements() {
		r.read(child)
	}
}

var (
	extensionCall = regexp.MustCompile(`(?s)^([\w.-]+):([\w.-]+)\((.*)\)$`)
	conversion    = regexp.MustCompile(`(?s)^string\((.*)\)$`)
	literal       = regexp.MustCompile(`^(?:"[^"]*"|'[^']*')$`)
)

// argument reads an expression that is written on an element.
func (r *codeReader) argument(expression string, at xmldoc.Node) Argument {
	expression = strings.TrimSpace(expression)
	if known, isVariable := r.variables[expression]; isVariable {
		return known
	}
	if literal.MatchString(expression) {
		return Argument{Constant: new(expression[1 : len(expression)-1])}
	}
	if match := conversion.FindStringSubmatch(expression); match != nil {
		return r.argument(match[1], at)
	}
	match := extensionCall.FindStringSubmatch(expression)
	if match == nil {
		return Argument{Path: expression}
	}
	space, _ := at.LookupPrefix(match[1])
	call := &Call{Space: space, Local: match[2]}
	for _, written := range splitArguments(match[3]) {
		call.Args = append(call.Args, r.argument(written, at))
	}
	r.Calls = append(r.Calls, call)
	return Argument{Result: call}
}

// splitArguments cuts a list at the commas that are outside all quotes and brackets.
func splitArguments(list string) (arguments []string) {
	if strings.TrimSpace(list) == "" {
		return nil
	}
	var start, depth int
	var quote rune
	for at, c := range list {
		switch {
		case c == quote:
			quote = 0
		case quote != 0:
		case c == '"' || c == '\'':
			quote = c
		case c == '(' || c == '[':
			depth++
		case c == ')' || c == ']':
			depth--
		case c == ',' && depth == 0:
			arguments = append(arguments, list[start:at])
			start = at + 1
		}
	}
	return append(arguments, list[start:])
}
