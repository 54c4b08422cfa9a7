package xmldoc

import (
	"hash/maphash"
	"strings"
	"sync"
	"sync/atomic"
)

// Stencil is the XML of one shape of message, with holes for its values. Most messages of a run have one of a few
// shapes, so their tags and declarations need be worked out only once.
//
// A shape is the names, kinds and nesting of a root's nodes, and its namespace declarations. It does not say whether an
// element without children is empty. The text comes from the ordinary writer, which is given a copy with marks for values.
type Stencil struct {
	// whole is the root, opening its start tag alone, and inside what lies between that and its end tag.
	whole, opening, inside form
	// shape is a root of this shape. Its entries are those of its tree after the first, which is the document.
	shape Node
	// parsed is the document that the reader makes of the text, and parsedHoles the entries that hold its marks.
	parsed      Node
	parsedHoles []int32
	// number is the stencil's place among those of its Stencils.
	number int
}

const (
	// A larger root is not worth a stencil, as its shape will hardly come again.
	maxStencilEntries = 2000
	// stencilBudget bounds the entries and the text of all the stencils of one Stencils, roughly in bytes.
	stencilBudget = 8 << 20
	// The writer leaves holeMark as it is, and XML has no such character.
	holeMark = "\uFFFF"
)

// newStencil returns nil for a root with a comment, an instruction, or text that is written in some special way.
func newStencil(root Node) *Stencil {
	s := &Stencil{shape: Clone(root).FirstElement()}
	entries := s.shape.subtree()
	var holes []hole
	for i := range entries {
		e, h := &entries[i], hole{entry: i, place: inElement}
		switch {
		case e.kind() == Comment, e.kind() == Instruction, e.kind() == Text && e.flags() != 0:
			return nil
		case e.kind() == Namespace, e.kind() == Element && e.hasDescendants():
			continue
		case e.kind() == Element:
			h.endTagSize = len("</>") + len(e.name.Qualified)
		case e.kind() == Attribute:
			h.place = inAttribute
		}
		e.setValue(holeMark)
		holes = append(holes, h)
	}
	text := Append(nil, s.shape)
	opening, inside := SplitRoot(text)
	// A root that holds no child, or only text, has too little markup to be worth it.
	if !s.shape.FirstElement().Valid() || strings.Count(String(text), holeMark) != len(holes) {
		return nil
	}
	ofRoot := strings.Count(opening, holeMark)
	s.opening = newForm(opening, holes[:ofRoot])
	s.inside = newForm(String(inside), holes[ofRoot:])
	s.whole = newForm(String(text), holes)
	if !s.parse(String(text)) {
		return nil
	}
	return s
}

// parse reads the stencil's text, and reports whether every hole was found again.
func (s *Stencil) parse(text string) bool {
	var err error
	s.parsed, err = ParseText(&Tree{}, strings.ReplaceAll(text, holeMark, "x"))
	if err != nil {
		return false
	}
	for i, e := range s.parsed.subtree() {
		if e.kind() != Namespace && e.hasValue() {
			s.parsedHoles = append(s.parsedHoles, int32(i))
		}
	}
	return len(s.parsedHoles) == len(s.whole.holes)
}

// SplitRoot returns the start tag of compact XML, and what lies between it and the end tag.
func SplitRoot(xml []byte) (opening string, inside []byte) {
	end := 0
	for isQuoted := false; xml[end] != '>' || isQuoted; end++ {
		if xml[end] == '"' {
			isQuoted = !isQuoted
		}
	}
	if xml[end-1] == '/' {
		return string(xml[:end-1]) + ">", nil
	}
	return string(xml[:end+1]), xml[end+1 : strings.LastIndexByte(String(xml), '<')]
}

// subtree returns the entries of a node and its descendants.
func (n Node) subtree() []entry { return n.tree.entries[n.index():][:n.Size()] }

// size counts the entries of a root of this shape.
func (s *Stencil) size() int { return len(s.shape.subtree()) }

// fits reports whether a root has the stencil's shape.
func (s *Stencil) fits(root Node) bool {
	ours, theirs := s.shape.subtree(), root.subtree()
	if len(ours) != len(theirs) {
		return false
	}
	for i := range ours {
		a, b := &ours[i], &theirs[i]
		if a.name == b.name && a.link == b.link && a.kind() != Namespace {
			continue
		}
		switch {
		case a.kind() != b.kind(), i > 0 && a.parent(0) != b.parent(0):
			return false
		case a.name != b.name && (a.name.ID != b.name.ID || a.name.binding != b.name.binding):
			return false
		case a.kind() == Text && b.flags() != 0, a.kind() == Namespace && a.value() != b.value():
			return false
		}
	}
	return true
}

var shapeSeed = maphash.MakeSeed()

// hashShape gives roots of one shape the same number.
func hashShape(root Node) (hash uint64) {
	const prime = 1099511628211
	for _, e := range root.subtree() {
		text := e.name.Qualified
		switch {
		case e.kind() == Namespace:
			text = e.value()
		case e.kind() == Text && e.flags() != 0:
			text = "special"
		}
		hash = (hash ^ maphash.String(shapeSeed, text) ^ uint64(e.descendants())<<8 ^ uint64(e.kind())) * prime
	}
	return hash ^ maphash.String(shapeSeed, root.Name().Space)
}

// Stencils are the stencils made so far, in bounded memory. They are safe for concurrent use, and the zero value is ready.
type Stencils struct {
	// byHash has at most one stencil for each hash, and nil for a shape that can have none.
	byHash sync.Map
	// byNumber only grows, so a reader may use whichever list it finds.
	byNumber atomic.Pointer[[]*Stencil]

	adding sync.Mutex
	spent  int
}

// find returns the stencil for a root, or nil. isKnown is false if it had to be made, or there is none.
func (all *Stencils) find(root Node) (s *Stencil, isKnown bool) {
	hash := hashShape(root)
	found, isKnown := all.byHash.Load(hash)
	if !isKnown {
		found = all.add(hash, root)
	}
	s = found.(*Stencil)
	if s == nil || !s.fits(root) {
		return nil, false
	}
	return s, isKnown
}

func (all *Stencils) add(hash uint64, root Node) *Stencil {
	all.adding.Lock()
	defer all.adding.Unlock()
	if found, isKnown := all.byHash.Load(hash); isKnown {
		return found.(*Stencil)
	}
	// Each entry is held twice, beside its holes and its text. The copy of the root keeps the memory of its values.
	const costOfEntry = 256
	spent := all.spent
	for _, e := range root.subtree() {
		spent += costOfEntry + len(e.value()) + 4*len(e.name.Qualified) + len(e.name.Space)
	}
	if spent > stencilBudget {
		return nil
	}
	all.spent = spent
	s := newStencil(root)
	if s != nil {
		list := all.list()
		s.number = len(list)
		all.byNumber.Store(new(append(list, s)))
	}
	all.byHash.Store(hash, s)
	return s
}

func (all *Stencils) list() []*Stencil {
	if list := all.byNumber.Load(); list != nil {
		return *list
	}
	return nil
}

// Matcher finds the stencils of messages, for one goroutine.
type Matcher struct {
	all    *Stencils
	latest *Stencil
	// stamp is nil, or that of the rows which the latest stencil fits.
	stamp *byte
	// Where shapes do not repeat, searching only costs. So each search that finds no known stencil
	// doubles the number of searches that are then left out.
	pause, toSkip int

	// These are for packing: the start tag at hand and the one before, if they have attributes.
	text    []byte
	opening string
}

const longestPause = 64

// NewMatcher returns a matcher that adds to the stencils.
func (all *Stencils) NewMatcher() *Matcher { return &Matcher{all: all} }

// Match returns the stencil of a root, or of a document that holds nothing else, and that root.
// It may give nil for any node, which must then be written in the ordinary way.
func (m *Matcher) Match(n Node) (s *Stencil, root Node) {
	root = n
	if n.Kind() == Document {
		root = n.OnlyChild()
	}
	if !root.Valid() || root.Kind() != Element || root.isInner() {
		return nil, root
	}
	switch stamp := root.Parent().entry().stamp(); {
	case stamp != nil && stamp == m.stamp, m.latest != nil && m.latest.fits(root):
		m.pause = 0
		m.stamp = stamp
		return m.latest, root
	case len(root.subtree()) > maxStencilEntries:
		return nil, root
	case m.toSkip > 0:
		m.toSkip--
		return nil, root
	}
	s, isKnown := m.all.find(root)
	if isKnown {
		m.pause = 0
	} else {
		m.toSkip = m.pause
		m.pause = min(2*m.pause+1, longestPause)
	}
	if s != nil {
		m.latest, m.stamp = s, nil
	}
	return s, root
}
