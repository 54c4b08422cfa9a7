package xmldoc

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"pgregory.net/rapid"
)

// randomMessage takes its shape from one seed and its values from another, so that a shape can come again.
func randomMessage(tree *Tree, shapeSeed, valueSeed uint64) Node {
	shape, values := rand.New(rand.NewPCG(shapeSeed, 1)), rand.New(rand.NewPCG(valueSeed, 2))
	pick := func(from *rand.Rand, options ...string) string { return options[from.IntN(len(options))] }
	value := func() string {
		return pick(values, "", "", "1", "a < b & c", "\"é\"\r\n\t", " ", strings.Repeat("long", 50), strings.Repeat("v", longestFilled-1+values.IntN(3)))
	}
	name := func() *Name {
		if space := pick(shape, "", "u", "v"); space != "" {
			return NewName(space, pick(shape, "", "p"), pick(shape, "a", "b"))
		}
		return NewName("", "", pick(shape, "a", strings.Repeat("c", 40)))
	}
	document, depth := tree.OpenDocument(), 1
	tree.Open(name())
	for range shape.IntN(12) {
		switch step := shape.IntN(24); {
		case step < 3:
			tree.Open(name())
			depth++
		case step < 6 && depth > 1:
			tree.Close()
			depth--
		case step < 9:
			tree.Attribute(name(), value())
		case step < 11:
			tree.Declare(NewName("", "", "q"), pick(values, "u", "w"))
		case step < 13:
			tree.Text(value())
		case step == 13:
			tree.FlaggedText("text", Flags(values.IntN(2))*CDATA)
		case step == 14:
			tree.Comment("note")
		default:
			tree.Leaf(name(), value())
		}
	}
	for range depth + 1 {
		tree.Close()
	}
	return document
}

// outline lists all that can be asked of a node and its descendants, apart from where they came from.
func outline(n Node) []string {
	lines := []string{fmt.Sprintf("%d %s %s %d %q", n.Kind(), n.Name().Space, n.Name().Qualified, n.Flags(), n.Text())}
	if n.Kind() == Element {
		for declaration := range n.Declarations() {
			lines = append(lines, outline(declaration)...)
		}
		for attribute := range n.Attributes() {
			lines = append(lines, outline(attribute)...)
		}
	}
	for child := n.FirstChild(); child.Valid(); child = child.NextSibling() {
		lines = append(lines, outline(child)...)
	}
	return append(lines, "end")
}

func TestPackingChangesNothing(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		var all Stencils
		var tree Tree
		var packed []byte
		var want strings.Builder
		matchers := []*Matcher{all.NewMatcher(), all.NewMatcher()}
		key := rapid.SampledFrom([]string{"", "1", "a < b & c", "absent"}).Draw(t, "key")
		shapes := rapid.SliceOfN(rapid.Uint64(), 1, 3).Draw(t, "shapes")
		for i := range rapid.IntRange(1, 20).Draw(t, "messages") {
			document := randomMessage(&tree, rapid.SampledFrom(shapes).Draw(t, "shape"), rapid.Uint64().Draw(t, "values"))
			text := Append(nil, document)
			record := matchers[i%2].Pack(nil, document, key)
			read, err := ParseText(&Tree{}, string(text))
			if err != nil {
				t.Fatal(err)
			}
			unpacked, err := all.UnpackTree(&tree, &Reader{}, record, key)
			if diff := cmp.Diff(outline(read), outline(unpacked)); err != nil || diff != "" {
				t.Fatal(string(text), err, diff)
			}
			var opening string
			packed, opening = matchers[i%2].PackInside(append(packed, record...), document.FirstElement(), key)
			wantOpening, inside := SplitRoot(text)
			if opening != wantOpening {
				t.Fatalf("%s starts with %s", text, opening)
			}
			want.WriteString(string(text) + string(inside))
		}
		got, err := all.Unpack(make([]byte, 0, rapid.IntRange(0, 4000).Draw(t, "room")), packed, key, nil)
		if err != nil || string(got) != want.String() {
			t.Fatalf("%v\n got %s\nwant %s", err, got, &want)
		}
	})
}

func TestARowIsPackedAsItsValuesWithoutItsKey(t *testing.T) {
	matcher := new(Stencils).NewMatcher()
	for text, size := range map[string]int{`<Row xmlns="urn:rows"><Id>12</Id><Town>Ely</Town></Row>`: 8, `<Row xmlns="urn:rows"><Id/><Town>Wells</Town></Row>`: 3} {
		if packed := matcher.Pack(nil, mustParse(t, text), "Wells"); len(packed) != size {
			t.Errorf("%s became %q", text, packed)
		}
	}
}

func TestALongTextIsPassedOnInPieces(t *testing.T) {
	var all Stencils
	short, long := "<a><b>1</b></a>", strings.Repeat("<long/>", unpackedSize)
	packed := all.NewMatcher().Pack(nil, mustParse(t, short), "")
	packed = append(PackText(packed, []byte(long)), packed...)
	var out strings.Builder
	rest, err := all.Unpack(nil, packed, "", &out)
	if err != nil || out.String()+string(rest) != short+long+short || cap(rest) > 3*unpackedSize {
		t.Errorf("%v, after %d bytes and a buffer of %d", err, out.Len(), cap(rest))
	}
}

func TestStencilsStayWithinTheirBudget(t *testing.T) {
	var all Stencils
	for i := range 200 {
		text := fmt.Sprintf("<a%d>%s</a%d>", i, strings.Repeat("<b>1</b>", 1000), i)
		xml, err := all.Unpack(nil, all.NewMatcher().Pack(nil, mustParse(t, text), ""), "", nil)
		if err != nil || string(xml) != text {
			t.Fatal(i, err)
		}
	}
	if count := len(all.list()); count == 0 || count > 100 {
		t.Errorf("there are %d stencils", count)
	}
}
