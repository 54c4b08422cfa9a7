package roles

import (
	"fmt"
	"io/fs"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/google/go-cmp/cmp"

	"github.com/debatch/debatch/engine/internal/schema"
	"github.com/debatch/debatch/engine/internal/xmldoc"
	"github.com/debatch/debatch/samples"
)

func TestDerive(t *testing.T) {
	for name, test := range map[string]struct {
		// files are each SAMPLE/FILE, or NAME=SAMPLE/FILE.
		files, want string
	}{
		"header, map and port": {
			"composed-message/orders.txt composed-message/Order.xsd composed-message/OrderHeader.xsd composed-message/Invoice.xsd " +
				"composed-message/InvoiceHeader.xsd composed-message/OrderToInvoice.btm bank-batches/MergeBatches.xsl",
			"input: orders.txt receive: header: OrderHeader.xsd schema: Order.xsd steps: - map: OrderToInvoice.btm " +
				"send: - name: output header: InvoiceHeader.xsd schema: Invoice.xsd batch: true",
		},
		"names that say nothing": {
			"composed-message/orders.txt a.xsd=composed-message/Order.xsd b.xsd=composed-message/OrderHeader.xsd c.xsd=composed-message/Invoice.xsd",
			"input: orders.txt receive: header: b.xsd schema: a.xsd",
		},
		"a trailer before filler": {
			"bank-batches/payments.ach bank-batches/Batch.xsd bank-batches/FileHeader.xsd bank-batches/FileTrailer.xsd bank-batches/Properties.xsd",
			"input: payments.ach receive: header: FileHeader.xsd schema: Batch.xsd trailer: FileTrailer.xsd",
		},
		"a trailer with a name that says nothing": {
			"bank-batches/payments.ach b.xsd=bank-batches/Batch.xsd c.xsd=bank-batches/FileHeader.xsd a.xsd=bank-batches/FileTrailer.xsd bank-batches/Properties.xsd",
			"input: payments.ach receive: header: c.xsd schema: b.xsd trailer: a.xsd",
		},
		"the data that the schemas fit": {
			"max-occurs/stock.csv max-occurs/Stock.xsd bank-batches/payments.ach", "input: stock.csv receive: schema: Stock.xsd",
		},
		"data with an error": {
			"broken-short-line/depots.txt broken-short-line/Depot.xsd max-occurs/Stock.xsd", "input: depots.txt receive: schema: Depot.xsd",
		},
		"a schema that does not load": {"max-occurs/stock.csv a.xsd=max-occurs/stock.csv", "input: stock.csv receive: schema: a.xsd"},
		"a schema alone":              {"max-occurs/Stock.xsd", "input: input.txt receive: schema: Stock.xsd"},
		"XML and a map": {
			"functoids-and-csharp/order.xml functoids-and-csharp/Order.xsd functoids-and-csharp/Despatch.xsd functoids-and-csharp/OrderToDespatch.btm",
			"input: order.xml receive: schema: Order.xsd steps: - map: OrderToDespatch.btm",
		},
	} {
		if diff := cmp.Diff(test.want, oneLine(derive(t, sampleFiles(t, test.files), "").Text)); diff != "" {
			t.Errorf("%s (-want +got):\n%s", name, diff)
		}
	}
}

// sampleFiles gathers files of the samples, each written as SAMPLE/FILE or NAME=SAMPLE/FILE.
func sampleFiles(t *testing.T, list string) fstest.MapFS {
	t.Helper()
	files := fstest.MapFS{}
	for file := range strings.FieldsSeq(list) {
		name, path, isRenamed := strings.Cut(file, "=")
		if !isRenamed {
			path = file
			_, name, _ = strings.Cut(file, "/")
		}
		data, err := fs.ReadFile(samples.FS, path)
		if err != nil {
			t.Fatal(err)
		}
		files[name] = &fstest.MapFile{Data: data}
	}
	return files
}

func derive(t *testing.T, files fs.FS, input string) Derived {
	t.Helper()
	derived, err := Derive(files, Options{Input: input})
	if err != nil {
		t.Fatal(err)
	}
	return derived
}

func oneLine(text []byte) string { return strings.Join(strings.Fields(string(text)), " ") }

// project is a folder as people keep one: a map, its schemas, and its input and output side by side.
func project(t *testing.T, extra map[string]string) fstest.MapFS {
	t.Helper()
	files := sampleFiles(t, "energy-convoy/Reading.xsd energy-convoy/Statement.xsd energy-convoy/Properties.xsd energy-convoy/StartStatement.btm "+
		"a.xml=energy-convoy/expected/Brightwatt.xml")
	files["z.xml"] = &fstest.MapFile{Data: generatedParts(t, files)[0]}
	// The output is the larger, and comes first by name.
	files["a.xml"].Data = append(files["a.xml"].Data, strings.Repeat(" ", 9000)...)
	for name, text := range extra {
		files[name] = &fstest.MapFile{Data: []byte(text)}
	}
	return files
}

// generatedParts returns a sample of each message that the first map among some files takes.
func generatedParts(t *testing.T, files fs.FS) (parts [][]byte) {
	t.Helper()
	s, err := newSurvey(files)
	if err != nil {
		t.Fatal(err)
	}
	s.loadMaps()
	for _, root := range s.maps[0].sources {
		part, err := schema.Generate(&xmldoc.Tree{}, root, schema.GenerateOptions{})
		if err != nil {
			t.Fatal(err)
		}
		parts = append(parts, xmldoc.Append(nil, part))
	}
	return parts
}

func reasons(derived Derived) map[string]string {
	byPath := map[string]string{}
	for _, file := range derived.LeftOut {
		byPath[file.Path] = file.Reason
	}
	return byPath
}

func TestTheInputIsOneThatTheMapTakesAndEveryOtherFileHasItsReason(t *testing.T) {
	files := project(t, map[string]string{
		"Bindings.xml": "<BindingInfo/>", "other.xml": "<Other/>", "empty.txt": "", "Broken.btm": "<mapsource", "Broken.xsd": "<schema",
		"bin/Debug/Order.xsd": "copy", "Helper.cs": "class", "unrelated.xsl": stylesheet("Parcel"),
	})
	files["z_output.xml"] = files["z.xml"]
	files["Rows.xsd"] = sampleFiles(t, "max-occurs/Stock.xsd")["Stock.xsd"]
	files["rows.csv"] = sampleFiles(t, "max-occurs/stock.csv")["stock.csv"]
	derived := derive(t, files, "")
	if diff := cmp.Diff([]string{"Properties.xsd", "Reading.xsd", "StartStatement.btm", "Statement.xsd", "z.xml"}, derived.Used); diff != "" || derived.Problem != "" {
		t.Errorf("%s\n%s", derived.Problem, diff)
	}
	want := map[string]string{
		"a.xml": "an output of StartStatement.btm", "z_output.xml": "z.xml was chosen", "rows.csv": "which StartStatement.btm does not take",
		"Bindings.xml": "tools", "other.xml": "its root element, Other", "empty.txt": "empty", "Broken.btm": "does not load",
		"Broken.xsd": "does not load", "Rows.xsd": "neither the input", "bin/": "a build's output", "Helper.cs": "no data",
		"unrelated.xsl": "StartStatement.btm was chosen",
	}
	got := reasons(derived)
	for name, reason := range want {
		if !strings.Contains(got[name], reason) || len(got) != len(want) {
			t.Errorf("%s: want %q, got %q among %d", name, reason, got[name], len(got))
		}
	}
}

func stylesheet(root string) string {
	return `<xsl:transform version="1.0" xmlns:xsl="http://www.w3.org/1999/XSL/Transform">` +
		`<xsl:template match="` + root + `"><out><xsl:value-of select="."/></out></xsl:template></xsl:transform>`
}

func TestAPictureIsNoInput(t *testing.T) {
	files := fstest.MapFS{"icon.bmp": {Data: []byte("BM\x00\x00 and the largest file")}, "Program.cs": {Data: []byte("class")}}
	if derived := derive(t, files, ""); len(derived.Used) > 0 {
		t.Errorf("it uses %s", derived.Used)
	}
	files["build.log"] = &fstest.MapFile{Data: []byte("a longer text")}
	files["rows.csv"] = &fstest.MapFile{Data: []byte("1,2\n")}
	if got := derive(t, files, "").Config.Input; got != "rows.csv" {
		t.Errorf("the input is %s", got)
	}
}

func TestAnOutputIsNeverTheInput(t *testing.T) {
	files := project(t, nil)
	files["input.xml"] = files["a.xml"]
	delete(files, "z.xml")
	derived := derive(t, files, "")
	want := "input: input-2.xml receive: schema: Reading.xsd steps: - map: StartStatement.btm"
	if got := oneLine(derived.Text); got != want || !derived.LacksInput || !strings.Contains(reasons(derived)["input.xml"], "an output") {
		t.Errorf("%s\n%+v", got, derived.LeftOut)
	}
}

func TestAnInputLongerThanATrialStillFindsItsMap(t *testing.T) {
	files := project(t, nil)
	text := string(files["z.xml"].Data)
	end := strings.LastIndex(text, "</")
	files["z.xml"].Data = []byte(text[:end] + strings.Repeat("\n", 2*mapTrialSize) + text[end:])
	if derived := derive(t, files, ""); derived.Config.Input != "z.xml" || len(derived.Config.Steps) != 1 || derived.Problem != "" {
		t.Errorf("%s%s", derived.Text, derived.Problem)
	}
}

func TestAMapThatDoesNotTakeTheGivenInputIsNamed(t *testing.T) {
	derived := derive(t, project(t, nil), "a.xml")
	if reason := reasons(derived)["StartStatement.btm"]; derived.Config.Input != "a.xml" || !strings.Contains(reason, "but the input holds") {
		t.Errorf("%s%s", derived.Text, reason)
	}
}

func TestALoneMapThatDoesNotLoadStaysAndSaysWhy(t *testing.T) {
	derived := derive(t, project(t, map[string]string{"StartStatement.btm": "<mapsource"}), "z.xml")
	if len(derived.Config.Steps) != 1 || !strings.Contains(derived.Problem, "StartStatement.btm") {
		t.Errorf("%s%s", derived.Text, derived.Problem)
	}
}

func TestTheStylesheetThatNamesTheInputIsChosen(t *testing.T) {
	files := fstest.MapFS{}
	for name, text := range map[string]string{"in.xml": "<Parcel>1</Parcel>", "a.xsl": stylesheet("/"), "b.xsl": stylesheet("Parcel")} {
		files[name] = &fstest.MapFile{Data: []byte(text)}
	}
	if got := oneLine(derive(t, files, "").Text); got != "input: in.xml steps: - map: b.xsl" {
		t.Error(got)
	}
}

func TestTheWrappedPartsOfAMultiPartMapAreUnwrapped(t *testing.T) {
	files := sampleFiles(t, "energy-convoy/AddReading.btm energy-convoy/Reading.xsd energy-convoy/Statement.xsd energy-convoy/Properties.xsd")
	text := `<a:Root xmlns:a="http://schemas.microsoft.com/BizTalk/2003/aggschema">`
	for i, part := range generatedParts(t, files) {
		text += fmt.Sprintf("<InputMessagePart_%d>%s</InputMessagePart_%[1]d>", i, part)
	}
	files["both.xml"] = &fstest.MapFile{Data: []byte(text + "</a:Root>")}
	derived := derive(t, files, "")
	if got := oneLine(derived.Text); got != "input: both.xml receive: xpath: /*/*/* steps: - map: AddReading.btm" || derived.Problem != "" {
		t.Error(got, derived.Problem)
	}
}

func TestARootElementCanSayThatItsSchemaIsAHeader(t *testing.T) {
	files := sampleFiles(t, "schema1.xsd=composed-message/OrderHeader.xsd schema2.xsd=composed-message/Order.xsd")
	if got := oneLine(derive(t, files, "").Text); got != "input: input.txt receive: header: schema1.xsd schema: schema2.xsd" {
		t.Error(got)
	}
}

func TestASecondSchemaThatReadsTheInputSaysSo(t *testing.T) {
	files := sampleFiles(t, "composed-message/orders.txt composed-message/Order.xsd composed-message/OrderHeader.xsd Other.xsd=composed-message/Order.xsd")
	if got := reasons(derive(t, files, ""))["Other.xsd"]; got != "it reads the input too, and can replace Order.xsd" {
		t.Errorf("got %q", got)
	}
}
