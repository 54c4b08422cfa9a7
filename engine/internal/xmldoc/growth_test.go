package xmldoc

import (
	"bytes"
	"strings"
	"testing"
)

func TestLargeTreeTakesTheSizeThatIsExpected(t *testing.T) {
	const nodes = 5 * ManyNodes
	var tree Tree
	tree.Expect(func() int { return nodes })
	tree.OpenDocument()
	for name := NewName("", "", "a"); tree.Len() < nodes; {
		tree.Leaf(name, "")
	}
	if cap(tree.entries) > nodes+nodes/16 {
		t.Errorf("%d nodes have room for %d", nodes, cap(tree.entries))
	}
}

func TestLongTextIsTheSameInPieces(t *testing.T) {
	text := "<a>" + strings.Repeat(`<b c="&quot;">&lt;&lt;&lt;</b><!--d-->e<f/>`, 80_000) + "<g>" + strings.Repeat("h", 3*pieceSize) + "</g></a>"
	document, err := ParseText(new(Tree), text)
	if err != nil {
		t.Fatal(err)
	}
	var pieces bytes.Buffer
	if err := Write(&pieces, document); err != nil || pieces.String() != text || string(Append(nil, document)) != text {
		t.Errorf("the text changed, or failed with %v", err)
	}
}
