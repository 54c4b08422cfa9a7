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
			for _, member := range n.Members() {
				name := member.Step()
				if r.isRenamed(member) {
					name = strings.TrimSuffix(name, member.Name()) + r.From
				}
				if name == step || r.isInMap && name == "@"+step || step == "*" && member.Kind != Attribute {
					next = append(next, member)
				}
			}
		}
		reached = next
	}
	isRenamed := slices.ContainsFunc(reached, r.isRenamed)
	isOther := slices.ContainsFunc(reached, func(n *Node) bool { return !r.isRenamed(n) })
	r.isDoubtful = r.isDoubtful || isRenamed && isOther
	return isRenamed && !isOther
}

// pathToken matches one token of an expression. A step has two groups for its name, of which one matches: in BizTalk's
// form, and plain. The third group tells a function or an axis from a step.
var pathToken = regexp.MustCompile(`(?s)@?\*\[local-name\(\)\s*=\s*['"]([^'"]+)['"][^\]]*\]` +
	`|'[^']*'|"[^"]*"|\$[\pL\pN_.:-]+|\d[\d.]*` +
	`|@?(?:[\pL_][\pL\pN_.-]*:)?([\pL_][\pL\pN_.-]*|\*)(\s*\(|::)?` +
	`|//|\.\.|\S`)

// rewrite changes the steps of an expression that mean the renamed node. It also returns the route to what the
// expression selects, as far as that can be told.
//
// It needs no parser. It reads token by token, keeping the route so far: a step adds to it, a predicate starts from it,
// and an operator returns to where the expression or the predicate began.
func (r *Renaming) rewrite(expression string, from route, schemas []*Schema) (string, route) {
	var rewritten strings.Builder
	copied := 0
	starts, way := []route{from}, from
	// follows is what came last: a step, a slash, or neither.
	const step, slash, neither = 0, 1, 2
	follows, isOnePath := neither, true
	for _, at := range pathToken.FindAllStringSubmatchIndex(expression, -1) {
		token := expression[at[0]:at[1]]
		nameStart, nameEnd := max(at[2], at[4]), max(at[3], at[5])
		before := follows
		follows = step
		switch isName := nameStart >= 0 && at[6] < 0; {
		case isName && before != step:
			name := expression[nameStart:nameEnd]
			way = way.after(name, token[0] == '@')
			if name == r.From && r.means(way, schemas) {
				rewritten.WriteString(expression[copied:nameStart] + r.To)
				copied = nameEnd
			}
		case token == "/" && before != step:
			way, follows = route{isAbsolute: true}, slash
		case token == "/":
			follows = slash
		case token == "//" || strings.HasSuffix(token, "::"):
			way, follows = route{}, slash
		case token == "..":
			way.steps = way.steps[:max(len(way.steps)-1, 0)]
		case token == ".":
		case token == "[":
			starts, follows = append(starts, way), neither
		case token == "]" && len(starts) > 1:
			way, starts = starts[len(starts)-1], starts[:len(starts)-1]
		case token == ")" || strings.ContainsAny(token[:1], `$'"0123456789`):
			way = route{}
		default:
			way, follows = starts[len(starts)-1], neither
			isOnePath = isOnePath && len(starts) > 1
		}
	}
	if !isOnePath {
		way = route{}
	}
	return rewritten.String() + expression[copied:], way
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
