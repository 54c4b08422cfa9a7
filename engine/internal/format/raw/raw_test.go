package raw_test

import (
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/debatch/debatch/engine/internal/enginetest"
)

const receive = "receive: {format: bytes}\n"

func TestEachInputLeavesAsItCame(t *testing.T) {
	long := strings.Repeat("\xff\x00\r\n", 50_000) + "\x1A"
	got := enginetest.Files(t, receive+"steps: [set: {K: \"'k'\"}]", long, "\ufeff<a/>")
	if diff := cmp.Diff(map[string]string{"000001.bin": long, "000002.bin": "\ufeff<a/>"}, got.Files); diff != "" {
		t.Error(got.Reports, diff)
	}
}

func TestNothingLooksIntoBytes(t *testing.T) {
	xml := []string{"<a/>"}
	enginetest.Cases{
		"a port may name the format": {Config: receive + "send: [format: bytes]", Inputs: xml, Stream: "<a/>"},
		"but not for XML":            {Config: "send: [format: bytes]", Fails: true, Says: "are not bytes"},
		"nor name an unknown one":    {Config: "send: [format: csv]", Fails: true, Says: "format must be bytes"},
		"a schema":                   {Config: "receive: {format: bytes, schema: Pay.xsd}", Fails: true, Says: "bytes are not read"},
		"an encoding":                {Config: receive + "send: [encoding: utf-16]", Fails: true, Says: "leave as they came"},
		"a split":                    {Config: receive + "steps: [split: {xpath: /a}]", Inputs: xml, Fails: true, Says: "this stage needs XML"},
		"a map":                      {Config: receive + "steps: [map: first.xsl]", Inputs: xml, Fails: true, Says: "this stage needs XML"},
	}.Check(t)
}
