package json_test

import (
	"strings"
	"testing"

	"github.com/debatch/debatch/engine/internal/diag"
	"github.com/debatch/debatch/engine/internal/enginetest"
	"github.com/debatch/debatch/engine/internal/format/json"
)

func TestDecode(t *testing.T) {
	for input, want := range map[string]string{
		`{"a":[1.10,true,null],"b":[]}`:                 "<a>1.10</a><a>true</a><a/>",
		`{"a":{"b":"<","@id":7,"#text":"x"}}`:           `<a id="7">x<b>&lt;</b></a>`,
		`{"a":"\uD83D\ude00\\ud83d"}`:                   "<a>\U0001F600\\ud83d</a>",
		`{"a":[[1,2],[3]]}`:                             "<a><a>1</a><a>2</a></a><a><a>3</a></a>",
		`{"1 a:b":12345678901234567890123}`:             "<_x0031__x0020_a_x003A_b>12345678901234567890123</_x0031__x0020_a_x003A_b>",
		"\xFF\xFE{\x00\"\x00a\x00\"\x00:\x001\x00}\x00": "<a>1</a>",
	} {
		got, err := json.Decode("in.json", strings.NewReader(input), "Root", "urn:r")
		if want = `<ns0:Root xmlns:ns0="urn:r">` + want + "</ns0:Root>"; string(got) != want || err != nil {
			t.Errorf("%s gave %s, %v; want %s", input, got, err, want)
		}
	}
}

func TestDecodeNamesWhatIsWrong(t *testing.T) {
	for input, want := range map[string]string{
		"{\n\"a\":1,}":          "in.json:2:7",
		`{} {}`:                 "not JSON",
		``:                      "not JSON",
		`[1]`:                   "takes an object",
		`{"@a":1,"@a":2}`:       "@a twice",
		`{"#text":1,"#text":2}`: "#text twice",
		`{"a":"\ud83d!"}`:       "in.json:1:7: error: this escape is half",
		`{"":1}`:                "no name",
		`{"a":"\u0001"}`:        "U+0001",
		"{\"a\":\"\xFC\"}":      "not in UTF-8",
		strings.Repeat(`{"a":`, 300) + "1" + strings.Repeat("}", 300): "limit of 256",
	} {
		_, err := json.Decode("in.json", strings.NewReader(input), "Root", "")
		if err == nil {
			t.Fatalf("%s was taken", input)
		}
		enginetest.MustContain(t, diag.From(err)[0].Render(), want)
	}
}

func TestEncode(t *testing.T) {
	order := enginetest.Schema(`<xs:element name="Order"><xs:complexType><xs:sequence>` +
		`<xs:element name="Zip" type="xs:string"/><xs:element name="Paid" type="xs:boolean"/><xs:element name="Sum" type="xs:decimal" maxOccurs="9"/>` +
		`<xs:element name="More"><xs:complexType/></xs:element></xs:sequence><xs:attribute name="id" type="xs:int"/></xs:complexType></xs:element>`)
	enginetest.Cases{
		"by the schema": {
			Config: "receive: {schema: Order.xsd}\nsend: [format: json]",
			Extra:  map[string]string{"Order.xsd": order},
			Inputs: []string{`<Order id="007"><Zip>007</Zip><Paid>1</Paid><Sum>+.50</Sum><More/></Order>`, `<Order><Sum/><Sum>n/a</Sum></Order>`},
			Stream: `{"Order":{"@id":7,"Zip":"007","Paid":true,"Sum":[0.50],"More":{}}}` + "\n" + `{"Order":{"Sum":[null,"n/a"]}}` + "\n",
		},
		"without one": {
			Config: "send: [format: json]",
			Inputs: []string{`<x:a xmlns:x="urn:x" xmlns:i="http://www.w3.org/2001/XMLSchema-instance"><b>1</b> <c u="m">&lt;"</c><b i:nil="true"/><d_x0020_e/></x:a>`},
			Stream: `{"a":{"b":["1",null],"c":{"@u":"m","#text":"<\""},"d e":""}}` + "\n",
		},
	}.Check(t)
}
