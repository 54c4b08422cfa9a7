package step_test

import (
	"errors"
	"regexp"
	"testing"

	"github.com/debatch/debatch/engine"
	"github.com/debatch/debatch/engine/internal/enginetest"
)

func TestSet(t *testing.T) {
	const routed = "\nsend: [filter: K = '1']"
	enginetest.Cases{
		"equal values are one":   {Config: "steps: [set: {K: /a/k}]" + routed, Inputs: []string{"<a><k>1</k><k>1</k></a>"}, Stream: "<a><k>1</k><k>1</k></a>\n"},
		"different ones are not": {Config: "steps: [set: {K: /a/k}]" + routed, Inputs: []string{"<a><k>1</k><k>2</k></a>"}, Fails: true, Says: "write (/a/k)[1]"},
		"nothing is selected":    {Config: "steps: [set: {K: /a/k}]" + routed, Inputs: []string{"<a/>"}, Fails: true, Says: "selects nothing"},
		"a later set wins":       {Config: "steps: [set: {K: '0'}, {set: {K: '1'}, when: K = '0'}]" + routed, Inputs: []string{"<a/>"}, Stream: "<a/>\n"},
		"it makes no message":    {Config: "steps: [{set: {K: '1'}, validate: true}]", Fails: true, Says: "takes no schema or validate"},
	}.Check(t)
}

func TestSplit(t *testing.T) {
	enginetest.Cases{
		"parts keep their namespaces": {
			Config: "steps: [split: {xpath: /*/*}]", Inputs: []string{`<a xmlns="urn:a"><b/><c/></a>`},
			Stream: enginetest.Lines(`<b xmlns="urn:a"/>`, `<c xmlns="urn:a"/>`),
		},
		"a part's properties are its own": {
			Config: "steps: [split: {xpath: /*/*}, {set: {K: '1'}, when: BTS.MessageType = 'b'}]\nsend: [filter: not(K), filter: K = '1', filter: K = '1']",
			Inputs: []string{"<a><b/><c/></a>"}, Stream: "<b/>\n<b/>\n<c/>\n",
		},
		"an attribute is no message": {Config: "steps: [split: {xpath: //@n}]", Inputs: []string{`<a n="1"/>`}, Fails: true, Says: "other than an element"},
		"nor is a number":            {Config: "steps: [split: {xpath: count(*)}]", Fails: true, Says: "must select elements"},
	}.Check(t)
}

func TestMap(t *testing.T) {
	enginetest.Cases{
		"nothing, from a .btm": {
			Config: "steps: [map: empty.btm]", Inputs: []string{"<Pay/>"}, Fails: true, Says: "the map has no link or constant yet",
			Extra: map[string]string{"empty.btm": regexp.MustCompile(`<Link .*?/>`).ReplaceAllString(enginetest.Map("Pay.xsd", "Pay", "Note.xsd", "Note"), "")},
		},
		"nothing":              {Config: "steps: [map: nothing.xsl]", Inputs: []string{"<a/>"}, Fails: true, Says: "wrote nothing for this a"},
		"nothing, accepted":    {Config: "accept: [map-no-document:nothing.xsl]\nsteps: [map: nothing.xsl]", Inputs: []string{"<a/>"}, Stream: "\n"},
		"stray text":           {Config: "steps: [map: stray.xsl]", Inputs: []string{"<a>x</a>"}, Fails: true, Says: "wrote text but no element"},
		"text goes no further": {Config: "steps: [map: latin.xsl, map: first.xsl]", Inputs: []string{"<a>x</a>"}, Fails: true, Says: "not one XML document"},
	}.Check(t)
}

// byText is a step that takes its message's text as an order.
type byText struct{}

func (byText) Apply(m engine.Message) ([]engine.Message, error) {
	switch string(m.Body) {
	case "<drop/>":
		return nil, nil
	case "<fail/>":
		return nil, errors.New("as asked")
	case "<spoil/>":
		return []engine.Message{m, {Body: []byte("<a>")}}, nil
	}
	return []engine.Message{m, m}, nil
}

func TestCustom(t *testing.T) {
	const config = "receive: {recoverable: true}\nsteps: [use: it]"
	options := engine.Options{Steps: map[string]engine.Step{"it": byText{}}}
	enginetest.Cases{
		"any number of results":         {Config: config, Options: options, Inputs: []string{"<drop/><a/>"}, Stream: "<a/>\n<a/>\n"},
		"an error":                      {Config: config, Options: options, Inputs: []string{"<fail/>"}, Suspended: 1, Says: "as asked"},
		"one bad result takes back all": {Config: config, Options: options, Inputs: []string{"<spoil/>"}, Suspended: 1, Says: "is not XML"},
		"no program supplies it":        {Config: config, Fails: true, Says: "no custom step named it"},
	}.Check(t)
}
