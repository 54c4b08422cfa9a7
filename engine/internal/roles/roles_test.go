package roles

import (
	"io/fs"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/google/go-cmp/cmp"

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
	derived, err := Derive(files, input)
	if err != nil {
		t.Fatal(err)
	}
	return derived
}

func oneLine(text []byte) string { return strings.Join(strings.Fields(string(text)), " ") }
