package xmldoc

import "strings"

const (
	// maxSpellings bounds what a Reader remembers of names and namespaces.
	maxSpellings = 16 << 10
	// maxNames is how many names one message may bring, since each takes far more memory than its text.
	maxNames = 400_000
)

// names resolves names as they are written, and tracks the namespaces in scope.
//
// Hashing every name would be slow. But messages repeat their structure, so each spelling remembers the names
// that came inside and after it before. The reader compares the text with those, eight bytes at a time,
// and looks in the maps only when they are wrong.
type names struct {
	spellings map[string]*spelling
	prefixes  map[string]*prefix
	spaces    map[string]*space
	resolved  map[resolution]*Name
	// made counts the spellings and names made for this message.
	made int

	// expected holds the names that came at this place before.
	expected *prediction
	roots    prediction
	bound    []binding
}

// space is a namespace. Comparing pointers tells whether a prefix still means what it did.
type space struct{ uri string }

var (
	noSpace  = &space{}
	xmlSpace = &space{XMLNamespace}
)

type prefix struct {
	name *Name
	// space is nil while the prefix is undeclared.
	space *space
	// binding is the index of the declaration in force, or -1.
	binding int
	// latest is what it was declared as last, since each message tends to declare it again.
	latest *space
}

// binding is a declaration in force, and what it hides.
type binding struct {
	prefix      *prefix
	hiddenSpace *space
	hidden      int
}

type resolution struct {
	spelling *spelling
	space    *space
}

// spelling is a name as written, with what followed it the last times.
type spelling struct {
	// words hold the start of the name and a closing bracket, and masks say which of their bytes count.
	words, masks [2]uint64
	text         string
	prefix       *prefix
	// element is the name in the namespace that the prefix had last.
	space   *space
	element *Name
	// first and next predict the first child and the next sibling.
	first, next prediction

	local string
	// firstAttribute and nextAttribute predict the attributes of an element, and after an attribute.
	firstAttribute, nextAttribute *spelling
	// unqualified is the name as an attribute without a prefix.
	unqualified *Name
	// declares is the prefix that an attribute of this name declares, if any.
	declares *prefix
}

// prediction holds the two latest names seen at a place.
type prediction [2]*spelling

// unpredicted matches no text.
var unpredicted = &spelling{words: [2]uint64{1}}

// spellingReach is how much text closesTagAt reads, with the two bytes that open an end tag.
const spellingReach = 2 + 16

// closesTagAt reports whether the name and a closing bracket come at an offset.
func (s *spelling) closesTagAt(data []byte, i int) bool {
	return wordAt(data, i)&s.masks[0] == s.words[0] && wordAt(data, i+8)&s.masks[1] == s.words[1] && (len(s.text) < 16 || s.closesLongTagAt(data, i))
}

func (s *spelling) closesLongTagAt(data []byte, i int) bool {
	end := i + len(s.text)
	return end < len(data) && data[end] == '>' && string(data[i:end]) == s.text
}

// isAt reports whether the name, and no longer one, comes at an offset.
func (s *spelling) isAt(text string, i int) bool {
	end := i + len(s.text)
	return end < len(text) && text[i:end] == s.text && !mayBeInName(text[end]) && s != unpredicted
}

func (n *names) reset() {
	n.unbind(0)
	if n.prefixes == nil || len(n.prefixes) > maxSpellings {
		n.prefixes = map[string]*prefix{}
		n.forget()
		n.prefixNamed("").space, n.prefixNamed("xml").space = noSpace, xmlSpace
	}
	n.expected = &n.roots
}

// forget empties the caches. Spellings in use stay valid.
func (n *names) forget() {
	n.spellings = map[string]*spelling{}
	n.resolved = map[resolution]*Name{}
	n.spaces = map[string]*space{"": noSpace, XMLNamespace: xmlSpace}
	n.roots = prediction{unpredicted, unpredicted}
}

func (n *names) prefixNamed(name string) *prefix {
	p := n.prefixes[name]
	if p == nil {
		p = &prefix{name: NewName("", "", name), binding: -1, latest: noSpace}
		n.prefixes[p.name.Local] = p
	}
	return p
}

// spell returns the spelling of a name, or nil if it is not a valid qualified name.
func (n *names) spell(text string) *spelling {
	if s := n.spellings[text]; s != nil {
		return s
	}
	text = strings.Clone(text)
	before, local, qualified := strings.Cut(text, ":")
	if !qualified {
		before, local = "", text
	}
	if !IsName(local) || qualified && !IsName(before) {
		return nil
	}
	if len(n.spellings) >= maxSpellings {
		n.forget()
	}
	none := prediction{unpredicted, unpredicted}
	// Its space starts as one that no prefix has.
	s := &spelling{
		text: text, local: local, prefix: n.prefixNamed(before), space: &space{},
		first: none, next: none, firstAttribute: unpredicted, nextAttribute: unpredicted,
	}
	closed := text + ">"
	for i, b := range []byte(closed[:min(len(closed), 16)]) {
		s.words[i/8] |= uint64(b) << (i % 8 * 8)
		s.masks[i/8] |= 0xFF << (i % 8 * 8)
	}
	if before == "xmlns" {
		s.declares = n.prefixNamed(local)
	} else if text == "xmlns" {
		s.declares = s.prefix
	}
	n.spellings[text] = s
	n.made++
	return s
}

// resolve returns a spelling's name in the namespace that its prefix has now, or nil if it has none.
func (n *names) resolve(s *spelling) *Name {
	if s.space == s.prefix.space {
		return s.element
	}
	key := resolution{s, s.prefix.space}
	if key.space == nil {
		return nil
	}
	name := n.resolved[key]
	if name == nil {
		if len(n.resolved) >= maxSpellings {
			n.forget()
		}
		name = NewName(key.space.uri, s.prefix.name.Local, s.local)
		n.resolved[key] = name
		n.made++
	}
	s.space, s.element = key.space, name
	return name
}

func (n *names) resolveAttribute(s *spelling) *Name {
	if len(s.local) < len(s.text) {
		return n.resolve(s)
	}
	if s.unqualified == nil {
		s.unqualified = NewName("", "", s.text)
	}
	return s.unqualified
}

func (n *names) bind(p *prefix, uri string) {
	if p.latest.uri != uri {
		p.latest = n.spaces[uri]
		if p.latest == nil {
			if len(n.spaces) >= maxSpellings {
				n.forget()
			}
			p.latest = &space{strings.Clone(uri)}
			n.spaces[p.latest.uri] = p.latest
		}
	}
	n.bound = append(n.bound, binding{p, p.space, p.binding})
	p.space, p.binding = p.latest, len(n.bound)-1
}

// unbind drops all but the first declarations.
func (n *names) unbind(keep int) {
	for len(n.bound) > keep {
		b := &n.bound[len(n.bound)-1]
		b.prefix.space, b.prefix.binding = b.hiddenSpace, b.hidden
		n.bound = n.bound[:len(n.bound)-1]
	}
}
