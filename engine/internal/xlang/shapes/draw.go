package shapes

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/debatch/debatch/engine/internal/xlang/syntax"
)

// Of draws one orchestration of a file.
func Of(file *syntax.File, module *syntax.Module, service *syntax.Service) *Outline {
	d := &drawing{designer: readDesigner(file), Outline: &Outline{
		Name:      module.Name.Text + "." + service.Name.Text,
		Source:    file.Source,
		Variables: slices.Concat(service.Parameters, service.Scope.Variables),
		starts:    map[*syntax.Shape]*Shape{},
	}}
	d.Shapes = d.scope(service.Scope)
	return d.Outline
}

type drawing struct {
	*Outline
	designer    map[string]drawn
	inConstruct bool
}

func (d *drawing) start(place *syntax.Shape, kind Kind) *Shape {
	shape := &Shape{ID: cmp.Or(place.ID, fmt.Sprintf("at-%d", place.Span.Start)), Kind: kind, Span: place.Span}
	shape.Name = cmp.Or(d.designer[place.ID].name, string(kind))
	d.starts[place] = shape
	return shape
}

// block draws statements. The designer marks only the first statement of an expression shape, so those after it join it.
// What it writes to give variables their first values is unmarked too, and belongs to no shape.
func (d *drawing) block(block syntax.Block) (list []*Shape) {
	var code *Shape
	for _, statement := range block {
		place := statement.Place()
		switch {
		case !d.isCode(statement):
			code = nil
			list = append(list, d.statement(statement))
		case place.ID != "" || code == nil && len(d.designer) == 0:
			code = d.start(place, d.kindOfCode(place))
			code.Detail = textOf(statement)
			list = append(list, code)
		case code != nil:
			code.Detail += "\n" + textOf(statement)
		}
	}
	return list
}

// isCode reports whether a statement was typed into an expression shape, or written to look like one.
func (d *drawing) isCode(statement syntax.Statement) bool {
	switch statement.(type) {
	case *syntax.Expression:
		return true
	case *syntax.If, *syntax.While, *syntax.Group, *syntax.Scope, *syntax.Construct:
		switch d.designer[statement.Place().ID].kind {
		case "VariableAssignment", "MessageAssignment", "CallRules":
			return true
		case "":
			_, isScope := statement.(*syntax.Scope)
			return !isScope && statement.Place().ID == "" && len(d.designer) > 0
		}
	}
	return false
}

func (d *drawing) kindOfCode(place *syntax.Shape) Kind {
	switch {
	case d.designer[place.ID].kind == "CallRules":
		return Rules
	case d.inConstruct:
		return Assignment
	}
	return Expression
}

// textOf writes the statements of an expression shape again.
func textOf(statement syntax.Statement) string {
	switch s := statement.(type) {
	case *syntax.Expression:
		return s.Code.Text + ";"
	case *syntax.If:
		if len(s.Else) > 0 {
			return "if (" + s.Condition.Text + ") " + braced(s.Then) + " else " + braced(s.Else)
		}
		return "if (" + s.Condition.Text + ") " + braced(s.Then)
	case *syntax.While:
		return "while (" + s.Condition.Text + ") " + braced(s.Body)
	case *syntax.Group:
		return braced(s.Body)
	case *syntax.Scope:
		return braced(s.Body)
	case *syntax.Construct:
		return braced(s.Body)
	case *syntax.Omission:
		return "#error " + s.Reason
	case *syntax.Transform:
		return "transform " + s.Map.Text + ";"
	}
	return "…"
}

func braced(block syntax.Block) string {
	var text strings.Builder
	for _, statement := range block {
		text.WriteString("\n" + textOf(statement))
	}
	return "{" + strings.ReplaceAll(text.String(), "\n", "\n  ") + "\n}"
}

func (d *drawing) statement(statement syntax.Statement) *Shape {
	draw := func(kind Kind, detail string, children ...*Shape) *Shape {
		shape := d.start(statement.Place(), kind)
		shape.Detail = detail
		shape.Children = children
		return shape
	}
	switch s := statement.(type) {
	case *syntax.Receive:
		shape := draw(Receive, s.Filter.Text).exchanging(s.Exchange)
		shape.Activates = s.Activates
		return shape
	case *syntax.Send:
		return draw(Send, "").exchanging(s.Exchange)
	case *syntax.Construct:
		d.inConstruct = true
		defer func() { d.inConstruct = false }()
		return draw(Construct, "", d.block(s.Body)...).making(s.Messages)
	case *syntax.Transform:
		return draw(Transform, s.Map.Text).making(s.Targets)
	case *syntax.If:
		return d.decision(draw(Decide, ""), s)
	case *syntax.While:
		return draw(Loop, s.Condition.Text, d.block(s.Body)...)
	case *syntax.Parallel:
		return d.branches(draw(Parallel, ""), s.Tasks)
	case *syntax.Listen:
		return d.branches(draw(Listen, ""), s.Branches)
	case *syntax.Scope:
		return draw(Scope, transactionNames[s.Transaction], d.scope(s)...)
	case *syntax.Group:
		return draw(Scope, "", d.block(s.Body)...)
	case *syntax.Invoke:
		if s.Starts {
			return draw(Start, s.Service.Text)
		}
		return draw(Call, s.Service.Text)
	case *syntax.Delay:
		return draw(Delay, s.Time.Text)
	case *syntax.Compensate:
		return draw(Compensate, s.Transaction.Text)
	case *syntax.Throw:
		return draw(Throw, s.Exception.Text)
	case *syntax.Suspend:
		return draw(Suspend, s.Reason.Text)
	case *syntax.Terminate:
		return draw(Terminate, s.Reason.Text)
	}
	return draw(Expression, textOf(statement))
}

var transactionNames = map[syntax.Transaction]string{syntax.LongRunning: "long-running", syntax.Atomic: "atomic"}

func (s *Shape) exchanging(e syntax.Exchange) *Shape {
	s.Port = e.Port.Text
	s.Operation = e.Operation.Text
	return s.making([]syntax.Name{e.Message})
}

func (s *Shape) making(messages []syntax.Name) *Shape {
	for _, name := range messages {
		s.Messages = append(s.Messages, name.Text)
	}
	return s
}

func (d *drawing) scope(scope *syntax.Scope) []*Shape {
	list := d.block(scope.Body)
	for i := range scope.Handlers {
		handler := &scope.Handlers[i]
		shape := d.start(&handler.Shape, Catch)
		shape.Detail = handler.Type.Text
		shape.Children = d.block(handler.Body)
		list = append(list, shape)
	}
	if scope.Compensation != nil {
		shape := d.start(&scope.Compensation.Shape, Compensation)
		shape.Children = d.block(scope.Compensation.Body)
		list = append(list, shape)
	}
	return list
}

// addBranch adds the next branch of a shape. The text does not mark branches, so they are matched with the designer's by order.
func (d *drawing) addBranch(to *Shape, name string, children []*Shape) *Shape {
	index := len(to.Children)
	branch := &Shape{ID: fmt.Sprintf("%s/%d", to.ID, index+1), Kind: Branch, Name: name, Span: to.Span, Children: children}
	if known := d.designer[to.ID].branches; index < len(known) {
		branch.ID = cmp.Or(known[index].id, branch.ID)
		branch.Name = cmp.Or(known[index].name, name)
	}
	to.Children = append(to.Children, branch)
	return branch
}

func (d *drawing) branches(of *Shape, branches []syntax.Branch) *Shape {
	for i, branch := range branches {
		var children []*Shape
		if branch.Event != nil {
			children = append(children, d.statement(branch.Event))
		}
		d.addBranch(of, fmt.Sprintf("branch %d", i+1), append(children, d.block(branch.Body)...))
	}
	return of
}

func (d *drawing) decision(decide *Shape, first *syntax.If) *Shape {
	rules, otherwise := first.Rules()
	for i, rule := range rules {
		branch := d.addBranch(decide, fmt.Sprintf("rule %d", i+1), d.block(rule.Then))
		branch.Detail = rule.Condition.Text
		branch.Span = rule.Condition.Span
	}
	d.addBranch(decide, "else", d.block(otherwise))
	return decide
}
