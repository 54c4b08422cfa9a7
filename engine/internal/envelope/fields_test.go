package envelope

import (
	"fmt"
	"strings"
	"testing"
	"unsafe"

	"github.com/debatch/debatch/engine/internal/diag"
	"github.com/debatch/debatch/engine/internal/interchange"
	"github.com/debatch/debatch/engine/internal/schema"
)

// promoting returns an envelope that declares S before its body, and T after it.
func promoting(t *testing.T, root, bodyPath, fieldPath string) *schema.Schema {
	return loadSchema(t, "urn:e", `<xs:element name="`+root+`"><xs:annotation><xs:appinfo><b:recordInfo body_xpath="`+bodyPath+`"/>
		<b:properties><b:property name="p:Sender" xpath="`+fieldPath+`"/></b:properties></xs:appinfo></xs:annotation>
		<xs:complexType><xs:sequence><xs:element name="S" type="xs:string"/><xs:element name="Body"/><xs:element name="T" type="xs:string"/>
		</xs:sequence></xs:complexType></xs:element>`)
}

func batchPromoting(t *testing.T, bodyPath, fieldPath string) Options {
	return Options{Envelopes: []*schema.Schema{promoting(t, "Batch", bodyPath, fieldPath)}}
}

func TestNoMessageGetsTheFieldOfAnotherPart(t *testing.T) {
	parts := func(second string) string {
		return batch + `<G s="a"><S>a</S><Body><x/></Body></G><G s="` + second + `"><S>` + second + `</S><Body><y/></Body></G></e:Batch>`
	}
	for _, fieldPath := range []string{"/*/G/S", "/*/G/@s"} {
		o := batchPromoting(t, "/*/G/Body", fieldPath)
		expect(t, parserFor(t, o), parts("a"), "<x…/> from a", "<y…/> from a")
		expect(t, parserFor(t, o), parts("b"), "<x…/> from a", "several-values@…")
		o.Accept = diag.Accepted{"several-values:Sender"}
		expect(t, parserFor(t, o), parts("b"), "<x…/> from a", "<y…/> from a")
	}
}

func TestMessagesGetAFieldThatTagsAloneDoNotFind(t *testing.T) {
	const text = batch + `<Body><x/><m><id>7</id></m></Body><U k="1">late</U></e:Batch>`
	for _, fieldPath := range []string{"//U", "/*/V | /*/U", "/*/Body/m/id"} {
		expect(t, parserFor(t, batchPromoting(t, "/*/Body", fieldPath)), text, "<x…/> from 7late", "<m…</m> from 7late")
	}
	// A predicate is no reason to hold the envelope whole.
	for _, fieldPath := range []string{"/*/U[1]", "/*/*[local-name()='U'][1]", "/*/U[@k]", "/*/U[1]/@k"} {
		newParser := parserFor(t, batchPromoting(t, "/*/Body", fieldPath))
		expect(t, newParser, text, "<x…/> from ", "<m…</m> from ", "field-after-body@…")
		expect(t, newParser, batch+`<Body><x>1</x></Body><T>t</T></e:Batch>`, "<x…</x> from ")
	}
	expect(t, parserFor(t, batchPromoting(t, "/*/Body", "/*/S[1]")), batch+`<S>a</S><Body><x>1</x></Body><S>b</S></e:Batch>`, "<x…</x> from a")
}

func TestAMessageAloneKeepsTheFieldsAfterIt(t *testing.T) {
	newParser := parserFor(t, batchPromoting(t, "/*/Body", "/*/T"))
	got := expect(t, newParser, batch+`<Body><x/><y/></Body><T>night</T></e:Batch>`, "<x…/> from night", "<y…/> from night")
	expect(t, newParser, got.alone[1], got.lines[1])
}

func TestWindowsDoNotConfuseInnerEnvelopes(t *testing.T) {
	o := batchPromoting(t, "/*/Body", "/*/S")
	o.Envelopes = append(o.Envelopes, promoting(t, "Part", "/*/Body[*]", "/*/S"), promoting(t, "Piece", "/*/G/Body", "/*/G/S"))
	var text strings.Builder
	var want []string
	for _, sender := range strings.Fields("a b c d e f") {
		piece := `<e:Piece><G><S>` + sender + `</S><Body/></G><G><Body><x/><x/></Body></G></e:Piece>`
		text.WriteString(`<e:Part><Body>` + piece + `</Body><Body><y/></Body></e:Part>` + piece)
		inPiece := "<x" + scope + "/> from " + sender + " from …"
		want = append(want, inPiece, inPiece, "<y…", inPiece, inPiece)
	}
	expect(t, parserFor(t, o), batch+"<Body>"+text.String()+"</Body></e:Batch>", want...)
}

func TestAStateDoesNotChangeWithItsBuffer(t *testing.T) {
	o := batchPromoting(t, "/*/Body", "/*/S")
	o.Envelopes = append(o.Envelopes, promoting(t, "Piece", "/*/G/Body", "/*/G/S"))
	parser := parserFor(t, o)()

	// Both windows end inside a piece that starts at the same offset of one buffer.
	var buffer []byte
	parse := func(start, sender string, from interchange.State) interchange.State {
		buffer = fmt.Appendf(buffer[:0], `%-200s<e:Piece><G><S>%s</S><Body/></G><G><Body><x/>`, start, sender)
		limit := len(buffer)
		buffer = append(buffer, "<x/><x/>"...)
		window := &interchange.Window{Text: unsafe.String(&buffer[0], len(buffer)), Limit: limit}
		_, next, err := parser.Parse(window, from)
		if err != nil {
			t.Fatal(err)
		}
		return next
	}
	first := parse(batch+"<Body>", "a", nil)
	if second := parse("</Body></G></e:Piece>", "b", first); second == first {
		t.Error("the piece from b has the state of the piece from a")
	}
}

func TestSpaceIsTextInAMixedTypeThatAnInstanceNames(t *testing.T) {
	o := Options{Documents: []*schema.Schema{loadSchema(t, "urn:e", `<xs:element name="r" type="e:Base"/><xs:complexType name="Base"/>
		<xs:complexType name="Prose" mixed="true"><xs:complexContent><xs:extension base="e:Base">
		<xs:sequence><xs:element name="b" maxOccurs="2"/></xs:sequence></xs:extension></xs:complexContent></xs:complexType>`)}}
	const text = `<e:r xmlns:e="urn:e" xmlns:i="http://www.w3.org/2001/XMLSchema-instance" i:type="e:Prose">` + "\n<b>Ann</b>\n<b>Lee</b>\n</e:r>"
	expect(t, parserFor(t, o), text, text)
}
