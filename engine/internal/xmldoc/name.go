package xmldoc

import (
	"hash/maphash"
	"sync/atomic"
	"unique"
)

// Namespaces that XML itself gives a meaning.
const (
	XMLNamespace      = "http://www.w3.org/XML/1998/namespace"
	InstanceNamespace = "http://www.w3.org/2001/XMLSchema-instance"
)

// ID stands for a namespace and a local name. Two IDs compare with one machine instruction.
type ID = unique.Handle[[2]string]

// IDOf returns the ID of an expanded name. It is for compile time, not for each message.
func IDOf(space, local string) ID { return unique.Make([2]string{space, local}) }

// Name is an immutable element or attribute name, made once and shared by every node that bears it.
// A namespace declaration has its prefix as Local, and a processing instruction its target.
type Name struct {
	ID                   ID
	Space, Local, Prefix string
	// Qualified is the name as written: prefix:local.
	Qualified string

	// localID stands for the local name alone.
	localID ID
	// binding stands for the prefix and the namespace together, and declaration is the text that binds them.
	binding     ID
	declaration string
	// The tags are padded so that the writer can copy a fixed size. They are unset for a longer name.
	startTag, endTag [paddedTag]byte
}

const (
	paddedTag          = 32
	longestPadded      = paddedTag - len("</>")
	longestDeclaration = 160
)

// recentNames has the last two names that were made for each hash. An editor compiles much the same schemas and maps after
// every key, and making their names anew would be a quarter of that work.
var (
	recentNames [1 << 13][2]atomic.Pointer[Name]
	nameSeed    = maphash.MakeSeed()
)

// longestRecent bounds the text of a name that is kept there.
const longestRecent = 256

// NewName returns a name that owns its strings. Equal names may or may not be one pointer.
func NewName(space, prefix, local string) *Name {
	if len(space)+len(prefix)+len(local) > longestRecent {
		return makeName(space, prefix, local)
	}
	hash := maphash.String(nameSeed, local) + uint64(31*len(space)+len(prefix))
	pair := &recentNames[hash%uint64(len(recentNames))]
	for i := range pair {
		if name := pair[i].Load(); name != nil && name.Local == local && name.Space == space && name.Prefix == prefix {
			return name
		}
	}
	name := makeName(space, prefix, local)
	pair[1].Store(pair[0].Swap(name))
	return name
}

func makeName(space, prefix, local string) *Name {
	id := IDOf(space, local)
	name := &Name{ID: id, Space: id.Value()[0], Local: id.Value()[1], Qualified: id.Value()[1]}
	if prefix != "" {
		name.Qualified = prefix + ":" + local
		name.Prefix = name.Qualified[:len(prefix)]
	}
	name.localID = id
	if space != "" {
		name.localID = IDOf("", local)
	}
	name.binding = IDOf(space, name.Prefix)
	name.declaration = declarationText(name.Prefix, space)
	if length := len(name.Qualified); length <= longestPadded {
		copy(name.startTag[:], "<"+name.Qualified+">")
		copy(name.endTag[:], "</"+name.Qualified+">")
	}
	return name
}

// declarationText is empty for a long namespace, of which many names should not each hold a copy.
func declarationText(prefix, space string) string {
	if len(space) < longestDeclaration {
		if text := appendDeclaration(nil, prefix, space, nil); len(text) <= longestDeclaration {
			return string(text)
		}
	}
	return ""
}

// MessageType returns BizTalk's name for a document with this root: namespace#root, or root alone.
func (n *Name) MessageType() string {
	if n.Space == "" {
		return n.Local
	}
	return n.Space + "#" + n.Local
}

var noName = NewName("", "", "")
