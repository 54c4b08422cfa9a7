package receive_test

import (
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/debatch/debatch/engine/internal/enginetest"
)

func TestTheStartOfAnInputChoosesItsFormat(t *testing.T) {
	const both = "receive: {schema: [Note.xsd, Pay.xsd]}\nsend: [schema: [Note.xsd, Pay.xsd]]"
	enginetest.Cases{
		"each input for itself": {Config: both, Inputs: []string{"P,1,e,1\n", "N,hello,me\n"}, Stream: "P,1,e,1\nN,hello,me\n"},
		"none fits":             {Config: both, Inputs: []string{"X,1\n"}, Fails: true, Says: "tried: Note.xsd"},
		"only a mark":           {Config: both, Inputs: []string{"\xff\xfe"}, Fails: true, Says: "the input is empty"},
		"only a header":         {Config: "receive: {schema: Pay.xsd, header: Head.xsd}", Inputs: []string{"H,A,1\n"}, Says: "holds no messages"},
		"an unknown name":       {Config: "receive: {format: csv}", Fails: true, Says: "format must be bytes"},
	}.Check(t)
}

func TestTotalsAreThoseOfEachInput(t *testing.T) {
	const config = "receive: {schema: Pay.xsd, header: Tail.xsd, recoverable: true, totals: [{field: //Sum, in: header, sum: //Amount}]}\nsend: [schema: Pay.xsd]"
	many := strings.Repeat("P,1,east,0.10\n", 30)
	enginetest.Cases{
		"right":     {Config: config, Inputs: []string{"T,,3\n" + many, "T,,2\nP,2,e,2\n"}, Stream: many + "P,2,e,2\n"},
		"wrong":     {Config: config, Inputs: []string{"T,,3.1\n" + many}, Fails: true, Says: "Sum is \"3.1\", but the sum of //Amount is 3.00\n    T,,3.1"},
		"uncounted": {Config: config, Inputs: []string{"T,,3\n" + many + "X\n"}, Fails: true, Says: "cannot be checked"},
	}.Check(t)
}

func TestASuspendedMessageIsAFileOfItsInputsKind(t *testing.T) {
	utf16 := func(text string) string { return "\xff\xfe" + strings.Join(strings.Split(text, ""), "\x00") + "\x00" }
	const config = "receive: {schema: Pay.xsd, header: Head.xsd, trailer: Tail.xsd, recoverable: true}\n" +
		"send: [{filter: Region = 'east', schema: Pay.xsd, batch: true, file: out}]"
	good := strings.Repeat("P,1,east,1\n", 30)
	got := enginetest.Files(t, config, utf16("H,A,1\n"+good+"P,2,west,1\n"+good+"T,61,61\n"))
	want := map[string]string{"out": good + good, "suspended/in.000031.txt": utf16("H,A,1\nP,2,west,1\nT,61,61\n")}
	if diff := cmp.Diff(want, got.Files); diff != "" {
		t.Error(diff)
	}
}
