package sheet

import (
	"cmp"
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/debatch/debatch/engine/internal/outline"
	"github.com/debatch/debatch/engine/internal/secrets"
	"github.com/debatch/debatch/engine/internal/xmldoc"
)

// What a stylesheet writes may depend on its input in any way, so its sheet claims only what its text shows: for each
// template, the nodes that it writes, with the XPath of their values, conditions and loops as it stands there.

const xsltNamespace = "http://www.w3.org/1999/XSL/Transform"

// place is where the walk of a template stands.
type place struct {
	// row is the index of the row of the node being written, and target is that node's path within the template.
	row    int
	target string
	// loops and conditions have been opened since that node began.
	loops, conditions []string
	// variables holds the XPath of those in scope that have one.
	variables map[string]string
}

func (s *Sheet) describeStylesheet(stylesheet *outline.Stylesheet) {
	s.IsXSLT = true
	text := strings.TrimSpace(strings.ReplaceAll(stylesheet.Text, "\r\n", "\n"))
	s.Scripts = []Script{{Title: path.Base(stylesheet.Path), About: "XSLT", Text: secrets.MaskMarkup(text)}}
	s.note("This map is XSLT. The rows show what each template writes, with its XPath as it stands, which is relative to the template's match " +
		"and to the loops around it. Which templates run depends on the message, so the sheet cannot tell what is unmapped or unused.")
	s.note(noteOnRecords)
	root := stylesheet.Root
	if root.Name().Space != xsltNamespace {
		s.Rows = append(s.Rows, Row{Kind: Record, Target: "The output"})
		s.describeNode(root, place{})
		return
	}
	global := place{}
	for e := range root.Elements() {
		global = global.declaring(e)
	}
	for e := range root.Elements() {
		switch instructionOf(e) {
		case "include", "import":
			s.note("It takes in " + e.AttrText("href") + ", whose templates are not shown.")
		case "template":
			s.Rows = append(s.Rows, Row{Kind: Record, Target: templateTitle(e)})
			s.describeContent(e, place{row: len(s.Rows) - 1, variables: global.variables})
		}
	}
}

func templateTitle(e xmldoc.Node) string {
	title := strings.TrimSpace("Template " + e.AttrText("name"))
	if match := e.AttrText("match"); match != "" {
		title += " for " + match
	}
	return title + inMode(e)
}

func inMode(e xmldoc.Node) string {
	if mode := e.AttrText("mode"); mode != "" {
		return ", in mode " + mode
	}
	return ""
}

// instructionOf returns the name of an element of XSLT, or "".
func instructionOf(e xmldoc.Node) string {
	if e.Kind() != xmldoc.Element || e.Name().Space != xsltNamespace {
		return ""
	}
	return e.Name().Local
}

// declaring returns the place after an element, which may be a variable or a parameter.
func (at place) declaring(e xmldoc.Node) place {
	instruction := instructionOf(e)
	if instruction != "variable" && instruction != "param" {
		return at
	}
	variables := map[string]string{}
	maps.Copy(variables, at.variables)
	variables[e.AttrText("name")] = cmp.Or(e.AttrText("select"), "built in the stylesheet")
	if instruction == "param" {
		variables[e.AttrText("name")] = "a parameter"
	}
	at.variables = variables
	return at
}

// explained returns an expression, with a line for each variable that it depends on.
func (at place) explained(expression string) string {
	const mostVariables = 12
	reference := regexp.MustCompile(`\$[\pL\d_:.-]+`)
	lines := []string{expression}
	var names []string
	for i := 0; i < len(lines); i++ {
		for _, name := range reference.FindAllString(lines[i], -1) {
			if value := at.variables[name[1:]]; value != "" && !slices.Contains(names, name) && len(names) < mostVariables {
				names = append(names, name)
				lines = append(lines, "where "+name+" is "+value)
			}
		}
	}
	return strings.Join(lines, "\n")
}

func (at place) under(condition string) place {
	at.conditions = append(slices.Clip(at.conditions), condition)
	return at
}

func (s *Sheet) describeContent(parent xmldoc.Node, at place) {
	for n := parent.FirstChild(); n.Valid(); n = n.NextSibling() {
		s.describeNode(n, at)
		at = at.declaring(n)
	}
}

func (s *Sheet) describeNode(n xmldoc.Node, at place) {
	if n.Kind() != xmldoc.Element {
		if n.Kind() == xmldoc.Text && strings.TrimSpace(n.Text()) != "" {
			s.addContent(at, "The text "+quoted(n.Text()), "")
		}
		return
	}
	selected := n.AttrText("select")
	switch instructionOf(n) {
	case "":
		inside := s.openNode(at, n.Name().Local)
		for attribute := range n.Attributes() {
			s.describeAttribute(attribute, inside)
		}
		s.describeContent(n, inside)
	case "element":
		s.describeContent(n, s.openNode(at, n.AttrText("name")))
	case "attribute":
		s.describeContent(n, s.openNode(at, "@"+n.AttrText("name")))
	case "copy":
		s.describeContent(n, s.openNode(at, "(a node named as the source's)"))
	case "comment", "processing-instruction":
		s.describeContent(n, s.openNode(at, n.Name().Local+"()"))
	case "text":
		s.addContent(at, "The text "+quoted(n.Text()), "")
	case "value-of":
		s.addContent(at, "The value of "+at.explained(selected), selected)
	case "copy-of":
		s.addContent(at, "A whole copy of "+at.explained(selected), selected)
	case "number":
		s.addContent(at, "A number, from xsl:number", n.AttrText("value"))
	case "apply-templates":
		s.addContent(at, "Whatever the templates write for "+cmp.Or(selected, "each child")+sorted(n)+inMode(n)+at.parameters(n), selected)
	case "apply-imports":
		s.addContent(at, "Whatever the imported templates write", "")
	case "call-template":
		s.addContent(at, "Whatever the template "+n.AttrText("name")+" writes"+at.parameters(n), "")
	case "message":
		if n.AttrText("terminate") == "yes" {
			s.addContent(at, "The message fails", "")
		}
	case "for-each":
		at.loops = append(slices.Clip(at.loops), "For each "+at.explained(selected+sorted(n)))
		s.describeContent(n, at)
	case "if":
		s.describeContent(n, at.under(n.AttrText("test")))
	case "choose":
		for branch := range n.Elements() {
			test := branch.AttrText("test")
			if test == "" {
				s.describeContent(branch, at)
				continue
			}
			s.describeContent(branch, at.under(test))
			at = at.under("not(" + test + ")")
		}
	}
}

func (s *Sheet) describeAttribute(attribute xmldoc.Node, at place) {
	if attribute.Name().Space == xsltNamespace {
		return
	}
	at = s.openNode(at, "@"+attribute.Name().Local)
	if value := attribute.Text(); strings.ContainsAny(value, "{}") {
		s.addContent(at, "With each XPath in braces worked out: "+at.explained(value), value)
	} else {
		s.addContent(at, "The text "+quoted(value), "")
	}
}

func sorted(e xmldoc.Node) string {
	var keys []string
	for child := range e.Elements() {
		if instructionOf(child) == "sort" {
			keys = append(keys, strings.TrimSpace(cmp.Or(child.AttrText("select"), ".")+" "+child.AttrText("order")))
		}
	}
	if keys == nil {
		return ""
	}
	return ", sorted by " + strings.Join(keys, " and then ")
}

func (at place) parameters(call xmldoc.Node) (text string) {
	for child := range call.Elements() {
		if instructionOf(child) == "with-param" {
			text += "\ngiven " + child.AttrText("name") + " = " + at.explained(cmp.Or(child.AttrText("select"), "text built in the stylesheet"))
		}
	}
	return text
}

// addRowAt adds a row with the loops and conditions of a place.
func (s *Sheet) addRowAt(at place, kind Kind, target string) *Row {
	row := Row{Kind: kind, Target: target, Loop: strings.Join(at.loops, "\n")}
	for i, condition := range at.conditions {
		lead := "\nand "
		if i == 0 {
			lead = "Only if "
		}
		if len(at.conditions) > 1 && strings.Contains(condition, " or ") && !strings.HasPrefix(condition, "not(") {
			condition = "(" + condition + ")"
		}
		row.Condition += lead + at.explained(condition)
	}
	s.Rows = append(s.Rows, row)
	return &s.Rows[len(s.Rows)-1]
}

// openNode adds the row of a target node, and returns the place inside it.
func (s *Sheet) openNode(at place, name string) place {
	target := strings.TrimPrefix(at.target+"/"+name, "/")
	if parent := &s.Rows[at.row]; parent.Rule == "" {
		parent.Kind = Record
	}
	s.addRowAt(at, Field, target)
	return place{row: len(s.Rows) - 1, target: target, variables: at.variables}
}

// addContent adds to the rule of the node being written. Content with a loop or condition of its own, or that comes after
// another row, gets a row to itself.
func (s *Sheet) addContent(at place, rule, source string) {
	row := &s.Rows[at.row]
	if at.loops != nil || at.conditions != nil || at.row < len(s.Rows)-1 || at.target == "" {
		row = s.addRowAt(at, Field, strings.TrimPrefix(at.target+"/(content)", "/"))
	}
	if row.Rule != "" {
		rule = "\nAnd then: " + rule
	}
	row.Rule += rule
	if source != "" {
		row.Sources = appendNew(row.Sources, source)
	}
}
