package syntax

import "strings"

// directives is the state of #if in a .cs file. As in a release build, TRACE is defined and DEBUG is not.
type directives struct {
	defined map[string]bool
	// isTaken says, for each open #if, whether one of its branches has been chosen.
	isTaken []bool
}

// directive reads the directive at #, and passes all the lines that it leaves out.
func (s *scanner) directive() {
	d := s.directives
	depth := 0 // of the #ifs among the lines that are left out
	for isSkipping := false; ; s.takeWhile(isSpace) {
		line, _, _ := strings.Cut(s.takeWhile(inLine), "//")
		line, isDirective := strings.CutPrefix(line, "#")
		line = strings.TrimSpace(line)
		rest := strings.TrimLeftFunc(line, inName)
		switch word := line[:len(line)-len(rest)]; {
		case !isDirective:
		case isSkipping && word == "if":
			depth++
		case depth > 0 && word == "endif":
			depth--
		case depth > 0:
		case word == "if" || word == "elif" || word == "else" || word == "endif":
			isSkipping = d.branch(word, rest)
		case !isSkipping && (word == "define" || word == "undef"):
			d.defined[strings.TrimSpace(rest)] = word == "define"
		}
		if !isSkipping || s.at == len(s.text) {
			return
		}
	}
}

// branch reports whether the lines after a conditional directive are left out.
func (d *directives) branch(word, condition string) (isLeftOut bool) {
	if word == "if" {
		d.isTaken = append(d.isTaken, false)
	}
	last := len(d.isTaken) - 1
	switch {
	case last < 0:
		return false
	case word == "endif":
		d.isTaken = d.isTaken[:last]
		return false
	case d.isTaken[last]:
		return true
	}
	holds := word == "else"
	_ = Attempt(func() { holds = holds || d.holds(ParseExpression(condition, 0)) }) // a faulty condition is false
	d.isTaken[last] = holds
	return !holds
}

func (d *directives) holds(x Expr) bool {
	switch x := x.(type) {
	case *Ident:
		return d.defined[x.Name]
	case *Literal:
		return x.Text == "true"
	case *UnaryExpr:
		return !d.holds(x.X)
	case *BinaryExpr:
		a, b := d.holds(x.X), d.holds(x.Y)
		return map[string]bool{"&&": a && b, "||": a || b, "==": a == b, "!=": a != b}[x.Op]
	}
	return false
}
