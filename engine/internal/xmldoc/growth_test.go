package xmldoc

import (
	"bytes"
	"math"
	"strconv"
	"strings"
	"testing"

	"github.com/debatch/debatch/engine/internal/memory"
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

func TestTextBeyondANodesLengthIsRefused(t *testing.T) {
	if strconv.IntSize == 32 {
		t.Skip("no text is so long")
	}
	longest := math.MaxInt32
	if memory.Guard(func() { CheckLength(longest) }) != nil || memory.Guard(func() { CheckLength(longest + 1) }) == nil {
		t.Error("the limit is not that of an entry")
	}
}
