package property

import (
	"testing"

	"github.com/debatch/debatch/engine/internal/xmldoc"
	"github.com/debatch/debatch/engine/internal/xpath"
)

func TestFollowingNamesGivesWhatXPathDoes(t *testing.T) {
	paths := []string{
		"/a", "/a/b", "/a/b/c", "/a/b[2]/c", "/a/b[c]", "/a/@b", "/a//c", "/*/b", "a/b", "/a/b | /a/c",
		"/*[local-name()='a' and namespace-uri()='urn:a']/*[local-name()='b' and namespace-uri()='']",
		"/*[local-name()='a']/*[local-name()='b']", "/*[local-name()='a']/@*[local-name()='b']", "/a/b/@c",
	}
	documents := []string{
		`<a/>`, `<b><b>1</b></b>`, `<a b="0"><b>1</b><c>2</c></a>`, `<a><b>1</b><b>1</b></a>`, `<a><b>1</b>text<b>2</b></a>`,
		`<a><b/><b><c>1</c></b></a>`, `<a><b><c>1</c><c>2</c></b></a>`, `<a><c><b>1</b></c></a>`, `<?a?><a><?b?><b>1</b></a>`,
		`<p:a xmlns:p="urn:a" xmlns:b="urn:b"><p:b>0</p:b><b>1</b></p:a>`, `<a xmlns:b="urn:b" b:b="1" b="2"><b c="3"/></a>`, `<a xmlns:b="urn:b"/>`,
	}
	for _, path := range paths {
		expr, err := xpath.Compile(path, xpath.Env{})
		if err != nil {
			t.Fatal(err)
		}
		for _, text := range documents {
			document, err := xmldoc.ParseText(&xmldoc.Tree{}, text)
			if err != nil {
				t.Fatal(err)
			}
			var s Selecting
			wantFirst, wantOther, _ := s.Single(&Path{Expr: expr}, document)
			first, other, err := s.Single(new(NewPath(expr)), document)
			if err != nil || first != wantFirst || other != wantOther {
				t.Errorf("%s in %s: got %v and %v, want %v and %v (%v)", path, text, first, other, wantFirst, wantOther, err)
			}
		}
	}
}
