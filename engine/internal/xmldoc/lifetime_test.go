package xmldoc

import "testing"

// A reader remembers names and namespaces from one window for the next, which comes in the same buffer.
func TestAReaderKeepsNothingOfItsLastText(t *testing.T) {
	var reader Reader
	buffer := make([]byte, 0, 64)
	for _, text := range []string{
		`<a xmlns="urn:1"><b/></a>`, `<a xmlns="urn:2"><b/></a>`, `<c xmlns="urn:2"><d/></c>`,
		`<p:a xmlns:p="urn:1"/>`, `<q:a xmlns:q="urn:1"/>`,
	} {
		buffer = append(buffer[:0], text...)
		document, err := reader.ParseText(&Tree{}, String(buffer))
		if err != nil {
			t.Fatal(err)
		}
		fresh, _ := ParseText(&Tree{}, text)
		got := document.FirstElement().Name().MessageType() + string(Append(nil, document))
		if want := fresh.FirstElement().Name().MessageType() + text; got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}
