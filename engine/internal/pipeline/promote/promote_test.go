package promote_test

import (
	"strings"
	"testing"

	"github.com/debatch/debatch/engine/internal/enginetest"
)

func TestPromotionAndValidationAfterAStep(t *testing.T) {
	const parts = "steps: [{split: {xpath: /*/*}, schema: Pay.xsd, validate: true}]\nsend: [{filter: Region = 'east', schema: Pay.xsd}]"
	pay := func(region, amount string) string {
		return "<Pay><R><Id>1</Id><Region>" + region + "</Region><Amount>" + amount + "</Amount></R></Pay>"
	}
	enginetest.Cases{
		"valid":   {Config: parts, Inputs: []string{"<all>" + pay("east", "1") + "</all>"}, Stream: "P,1,east,1\n"},
		"invalid": {Config: parts, Inputs: []string{"<all>" + pay("east", "one") + "</all>"}, Fails: true, Says: "one"},
		"of another type between two of the known": {
			Config: "receive: {recoverable: true}\n" + parts, Inputs: []string{"<all>" + pay("east", "1") + "<Odd/>" + pay("east", "2") + "</all>"},
			Stream: "P,1,east,1\nP,1,east,2\n", Suspended: 1, Says: "no schema to validate it against",
		},
	}.Check(t)
}

func TestTheLongestValue(t *testing.T) {
	const config = "receive: {schema: Pay.xsd}\nsend: [schema: Pay.xsd]"
	row := func(region string) string { return "P,1," + region + ",1\n" }
	longest := row(strings.Repeat("é", 256))
	enginetest.Cases{
		"characters count, not bytes":     {Config: config, Inputs: []string{longest}, Stream: longest},
		"one beyond the plane is two":     {Config: config, Inputs: []string{row(strings.Repeat("😀", 129))}, Fails: true, Says: "258 characters"},
		"even if nothing reads the value": {Config: "receive: {schema: Pay.xsd}", Inputs: []string{row(strings.Repeat("e", 257))}, Fails: true, Says: "257 characters"},
	}.Check(t)
}
