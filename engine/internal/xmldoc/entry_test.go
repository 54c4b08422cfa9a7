package xmldoc

import (
	"testing"
	"unsafe"
)

func TestAnEntryTakes32Bytes(t *testing.T) {
	if size := unsafe.Sizeof(entry{}); size > 32 {
		t.Errorf("an entry takes %d bytes", size)
	}
}

func TestTheFieldsOfALinkKeepApart(t *testing.T) {
	own := map[Kind]Flags{Text: CDATA | Unescaped, Element: SelfClosed, Attribute: Identifier}
	const last = maxEntries - 1
	for kind, flags := range own {
		e := entry{link: newLink(kind, 1)}
		e.setFlags(CDATA | Unescaped | SelfClosed | Identifier)
		e.setParent(last, 0)
		if e.kind() != kind || e.flags() != flags || e.parent(last) != 0 {
			t.Errorf("kind %d reads back as %d, with the flags %b and the parent %d", kind, e.kind(), e.flags(), e.parent(last))
		}
	}
}
