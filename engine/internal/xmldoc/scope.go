package xmldoc

import "strconv"

// written is a namespace declaration that the writer has put on an open element.
type written struct {
	prefix, uri string
	owner       int32
	// hides is one more than the index of the declaration of the same prefix further out, or 0.
	hides int32
}

// scope is the writer's stack of declarations. The first few need no memory; later ones are
// indexed, so that a document with very many stays linear.
type scope struct {
	count int
	// owner is that of the last declaration, or 0, which is never the index of an element.
	owner     int32
	few       [4]written
	more      []written
	innermost map[string]int32
}

func (s *scope) at(i int) *written {
	if i < len(s.few) {
		return &s.few[i]
	}
	return &s.more[i-len(s.few)]
}

// unindexed is how many declarations are searched one by one.
const unindexed = 24

func (s *scope) find(prefix string) *written {
	if s.count > unindexed {
		if at := s.innermost[prefix]; at > 0 {
			return s.at(int(at - 1))
		}
	}
	for i := min(s.count, unindexed) - 1; i >= 0; i-- {
		if d := s.at(i); d.prefix == prefix {
			return d
		}
	}
	return nil
}

func (s *scope) binds(prefix, uri string) bool {
	if d := s.find(prefix); d != nil {
		return d.uri == uri
	}
	return uri == "" || prefix == "xml"
}

func (s *scope) push(prefix, uri string, owner int32) {
	if s.count >= len(s.few) {
		s.more = append(s.more[:s.count-len(s.few)], written{})
	}
	d := s.at(s.count)
	d.prefix = prefix
	d.uri = uri
	d.owner = owner
	s.owner = owner
	s.count++
	if s.count > unindexed {
		if s.innermost == nil {
			s.innermost = map[string]int32{}
		}
		d.hides, s.innermost[prefix] = s.innermost[prefix], int32(s.count)
	}
}

// leave drops an element's declarations.
func (s *scope) leave(element int32) {
	for s.owner == element {
		if d := s.at(s.count - 1); s.count > unindexed {
			s.innermost[d.prefix] = d.hides
		}
		s.count, s.owner = s.count-1, 0
		if s.count > 0 {
			s.owner = s.at(s.count - 1).owner
		}
	}
}

// prefixFor returns a prefix that is bound to the namespace, or else one that is free.
func (s *scope) prefixFor(uri string) string {
	for i := range min(s.count, unindexed) {
		if d := s.at(i); d.uri == uri && d.prefix != "" && s.binds(d.prefix, uri) {
			return d.prefix
		}
	}
	for n := s.count; ; n++ {
		if prefix := "ns" + strconv.Itoa(n); s.find(prefix) == nil {
			return prefix
		}
	}
}

// inherited returns the namespace declarations that an element has from its ancestors alone. It collects them from
// the element outwards, leaving out each prefix that a nearer one has, and then drops the element's own.
func (n Node) inherited() (declarations []Node) {
	var many map[ID]bool
	isHidden := func(d Node) bool {
		if many != nil {
			return many[d.Name().ID]
		}
		for _, nearer := range declarations {
			if nearer.Name().ID == d.Name().ID {
				return true
			}
		}
		return false
	}
	own := 0
	for element := n; element.Valid(); element = element.Parent() {
		for d := range element.Declarations() {
			if isHidden(d) {
				continue
			}
			declarations = append(declarations, d)
			if len(declarations) == unindexed {
				many = map[ID]bool{}
				for _, nearer := range declarations {
					many[nearer.Name().ID] = true
				}
			} else if many != nil {
				many[d.Name().ID] = true
			}
		}
		if element == n {
			own = len(declarations)
		}
	}
	return declarations[own:]
}

// isInner reports whether an element has another around it.
func (n Node) isInner() bool {
	return n.tree.entries[n.tree.parentOf(n.index())].kind() == Element
}
