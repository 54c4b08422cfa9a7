package design

import (
	"regexp"
	"slices"
	"strings"
)

// route is what is known of the way to a node: the names of its last steps, where * is any element.
// Unless it is absolute, it may start anywhere.
type route struct {
	isAbsolute bool
	steps      []string
}

func (w route) then(step string) route {
	return route{w.isAbsolute, append(slices.Clip(w.steps), step)}
}

// means reports whether a route, written with the old name, leads to the renamed node and to no other.
func (r *Renaming) means(way route, schemas []*Schema) bool {
	var reached []*Node
	for _, s := range schemas {
		if way.isAbsolute {
			reached = append(reached, s.top)
		} else {
			reached = append(reached, s.Distinct()...)
		}
	}
	for _, step := range way.steps {
		var next []*Node
		for _, n := range reached {
			next = append(next, r.membersAt(n, step)...)
		}
		reached = next
	}
	isRenamed := slices.ContainsFunc(reached, r.isRenamed)
	isOther := slices.ContainsFunc(reached, func(n *Node) bool { return !r.isRenamed(n) })
	r.isDoubtful = r.isDoubtful || isRenamed && isOther
	return isRenamed && !isOther
}

// membersAt returns the members of a node that a step, written before the renaming, can mean.
func (r *Renaming) membersAt(n *Node, step string) []*Node {
	members := n.Members()
	hasRenamed := slices.ContainsFunc(members, r.isRenamed)
	return slices.DeleteFunc(members, func(member *Node) bool {
		name := member.Step()
		switch {
		case r.isRenamed(member):
			name = strings.TrimSuffix(name, member.Name()) + r.From
		case hasRenamed && r.WasUnique && member.Name() == r.From:
			return true
		}
		isMeant := name == step || r.isInMap && name == "@"+step || step == "*" && member.Kind != Attribute
		return !isMeant
	})
}

// pathToken matches one token of an expression. A step has two groups for its name, of which one matches: in BizTalk's
// form, and plain. The third group tells a function or an axis from a step.
var pathToken = regexp.MustCompile(`(?s)@?\*\[local-name\(\)\s*=\s*['"]([^'"]+)['"][^\]]*\]` +
	`|'[^']*'|"[^"]*"|\$[\pL\pN_.:-]+|\d[\d.]*` +
	`|@?(?:[\pL_][\pL\pN_.-]*:)?([\pL_][\pL\pN_.-]*|\*)(\s*\(|::)?` +
	`|//|\.\.|\S`)

// rewrite changes the steps of an expression that mean the renamed node. It also returns the route to what the
// expression selects, as far as that can be told.
func (r *Renaming) rewrite(expression string, from route, schemas []*Schema) (string, route) {
	var rewritten strings.Builder
	copied := 0
	reader := pathReader{starts: []route{from}, way: from}
	for _, at := range pathToken.FindAllStringSubmatchIndex(expression, -1) {
		token := expression[at[0]:at[1]]
		nameStart, nameEnd := max(at[2], at[4]), max(at[3], at[5])
		isFunctionOrAxis := at[6] >= 0
		// A name just after a step is an operator, such as div.
		if nameStart < 0 || isFunctionOrAxis || reader.isAfterStep {
			reader.readSign(token)
			continue
		}
		name := expression[nameStart:nameEnd]
		reader.way = reader.way.after(name, token[0] == '@')
		reader.isAfterStep = true
		if name == r.From && r.means(reader.way, schemas) {
			rewritten.WriteString(expression[copied:nameStart] + r.To)
			copied = nameEnd
		}
	}
	rewritten.WriteString(expression[copied:])
	if reader.hasOperator {
		return rewritten.String(), route{}
	}
	return rewritten.String(), reader.way
}

// pathReader keeps the route that an expression has taken so far. That needs no parser: a step adds to the route,
// a predicate starts from it, and an operator returns to where the expression or the predicate began.
type pathReader struct {
	way route
	// starts are the routes at the start of the expression and of each open predicate.
	starts      []route
	isAfterStep bool
	// hasOperator says that the expression, apart from its predicates, is more than one path.
	hasOperator bool
}

// readSign takes any token but a step with a name.
func (p *pathReader) readSign(token string) {
	innermost := len(p.starts) - 1
	endsStep := false
	switch {
	case token == "/":
		if !p.isAfterStep {
			p.way = route{isAbsolute: true}
		}
	case token == "//" || strings.HasSuffix(token, "::"):
		p.way = route{}
	case token == "[":
		p.starts = append(p.starts, p.way)
	case token == "]" && innermost > 0:
		p.way = p.starts[innermost]
		p.starts = p.starts[:innermost]
		endsStep = true
	case token == ".":
		endsStep = true
	case token == "..":
		p.way.steps = p.way.steps[:max(len(p.way.steps)-1, 0)]
		endsStep = true
	case token == ")" || strings.ContainsAny(token[:1], `$'"0123456789`):
		p.way = route{}
		endsStep = true
	default:
		p.way = p.starts[innermost]
		p.hasOperator = p.hasOperator || innermost == 0
	}
	p.isAfterStep = endsStep
}

// after returns the route after one more step. A map's paths have steps such as <Sequence>, which no message has,
// and one for each part of a side that has several messages.
func (w route) after(name string, isAttribute bool) route {
	switch {
	case isAttribute:
		return w.then("@" + name)
	case slices.Contains([]string{"<Schema>", "<Sequence>", "<Choice>", "<All>"}, name) || strings.HasPrefix(name, "<Group:") || strings.HasPrefix(name, "<AttrGroup:"):
		return w
	case strings.HasPrefix(name, "InputMessagePart_") || strings.HasPrefix(name, "OutputMessagePart_"):
		return route{isAbsolute: true}
	case strings.HasPrefix(name, "<"):
		return route{}
	}
	return w.then(name)
}
