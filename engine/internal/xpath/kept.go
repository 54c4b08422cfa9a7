package xpath

import (
	"strings"
	"sync"
)

// An editor compiles a map for tracing after every edit, and most of that work is for the paths of links that have not
// changed. So a watched path is kept if its text and its namespaces say all that it means: if it has only steps, without
// predicates.
var keptPaths struct {
	sync.Mutex
	byName map[pathName]*Expr
}

// pathName has the namespace of each prefix in a path's text, in order, and each ended by a character that XML lacks.
type pathName struct{ text, spaces string }

// These bound the memory that kept paths take. When there are too many, all are dropped.
const (
	maxKeptPaths = 8192
	maxKeptName  = 1024
)

// keptPath compiles a path, or finds it compiled.
func (c *compiler) keptPath(s *syntax) *Expr {
	name, mayKeep := c.nameOfPath(s)
	if !mayKeep {
		return c.path(s)
	}
	keptPaths.Lock()
	defer keptPaths.Unlock()
	if known := keptPaths.byName[name]; known != nil {
		return known
	}
	compiled := c.path(s)
	compiled.passedOn = c.watched(compiled, passedOn)
	// A piece of the source would keep a whole stylesheet in memory.
	name.text = strings.Clone(name.text)
	if keptPaths.byName == nil || len(keptPaths.byName) >= maxKeptPaths {
		keptPaths.byName = map[pathName]*Expr{}
	}
	keptPaths.byName[name] = compiled
	return compiled
}

func (c *compiler) nameOfPath(s *syntax) (name pathName, mayKeep bool) {
	if !c.env.IsWatched || s.operands != nil {
		return name, false
	}
	name.text = c.source[s.span.Start:s.span.End]
	for _, step := range s.steps {
		prefix, _, isPrefixed := strings.Cut(step.test, ":")
		space, isKnown := "", true
		if isPrefixed {
			space, isKnown = c.namespaceOf(prefix)
			name.spaces += space + "\x00"
		}
		if !isKnown || step.predicates != nil || step.target != "" || len(name.text)+len(name.spaces) > maxKeptName {
			return name, false
		}
	}
	return name, true
}
