package flat_test

import (
	"strings"
	"testing"
	"testing/fstest"

	"github.com/debatch/debatch/engine"
	"github.com/debatch/debatch/engine/internal/enginetest"
)

func TestPreservedTitlesAreWrittenBack(t *testing.T) {
	const text = ",Id,Region,Amount\nP,1,east,1.10\n"
	for name, header := range map[string]string{
		"in fields with types": enginetest.LineSchema("Titles", "", "Id:int", "Region", "Amount:decimal"),
		"all in one field":     enginetest.LineSchema("Titles", "", "Line"),
	} {
		files := enginetest.Workspace("receive: {schema: Pay.xsd, header: Titles.xsd, preserveHeader: true}\nsend: [{schema: Pay.xsd, batch: true}]")
		files["Titles.xsd"] = &fstest.MapFile{Data: []byte(header)}
		p, err := engine.Load(files, ".", engine.Options{})
		if err != nil {
			t.Fatal(err)
		}
		var out strings.Builder
		_, err = p.Write(t.Context(), engine.Output{Stream: &out}, enginetest.Input(text))
		if err != nil || out.String() != text {
			t.Errorf("%s: wrote %q, and %v", name, out.String(), err)
		}
	}
}
