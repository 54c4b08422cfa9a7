package xlang_test

import (
	"fmt"
	"io"
	"runtime"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/debatch/debatch/engine"
	"github.com/debatch/debatch/engine/internal/enginetest"
)

// composed splits an interchange, maps each message, and assembles the results.
const composed = `service Composed {
	port implements Anything In;
	port uses Anything Out;
	message System.Xml.XmlDocument all;
	message System.Xml.XmlDocument result;
	Microsoft.XLANGs.Pipeline.SendPipelineInputMessages mapped;
	body () {
		activate receive (In.Put, all);
		mapped = new Microsoft.XLANGs.Pipeline.SendPipelineInputMessages();
		scope atomic transaction Split {
			message Pay pay;
			message Note note;
			Microsoft.XLANGs.Pipeline.ReceivePipelineOutputMessages pays;
			body {
				pays = Microsoft.XLANGs.Pipeline.XLANGPipelineManager.ExecuteReceivePipeline(typeof(ReadPays), all);
				while (pays.MoveNext()) {
					construct pay { pay = null; pays.GetCurrent(pay); }
					construct note { transform (note) = ToNote (pay); }
					mapped.Add(note);
				}
			}
		}
		construct result {
			result = null;
			Microsoft.XLANGs.Pipeline.XLANGPipelineManager.ExecuteSendPipeline(typeof(WriteFlat), mapped, result);
		}
		send (Out.Put, result);
	}
}`

const composedBindings = `<BindingInfo><ModuleRefCollection><ModuleRef Name="Acme"><Services><Service Name="Acme.Composed"><Ports>
<Port Name="In"><ReceivePortRef Name="Pays"/></Port></Ports></Service></Services></ModuleRef></ModuleRefCollection>
<ReceivePortCollection><ReceivePort Name="Pays"><ReceiveLocations><ReceiveLocation Name="Drop">
<ReceivePipeline Name="Microsoft.BizTalk.DefaultPipelines.PassThruReceive"/></ReceiveLocation></ReceiveLocations></ReceivePort></ReceivePortCollection></BindingInfo>`

// composedTree has that orchestration and, in plain.yaml, the same work as a pipeline.
func composedTree() fstest.MapFS {
	more := []string{
		"ToNote.btm", enginetest.Map("Pay.xsd", "Pay/R/Region", "Note.xsd", "Note/R/From"),
		"ReadPays.btp", enginetest.Pipeline([]string{"5", "FFDasmComp", "DocumentSpecName=Acme.Pay"}),
		"WriteFlat.btp", enginetest.Pipeline([]string{"7", "FFAsmComp"}),
		"plain.yaml", "receive: {schema: Pay.xsd}\nsteps: [{map: ToNote.btm}]\nsend: [{name: out, schema: Note.xsd, batch: true}]",
		"bindings.xml", composedBindings,
	}
	workspace := enginetest.Workspace("")
	for _, name := range []string{"Pay.xsd", "Note.xsd"} {
		more = append(more, name, string(workspace[name].Data))
	}
	files := tree(composed, more...)
	files["Properties.xsd"] = workspace["Properties.xsd"]
	files["debatch.yaml"] = &fstest.MapFile{Data: []byte("application: {source: ., bindings: bindings.xml}")}
	return files
}

func pays(count int) string {
	var text strings.Builder
	for i := range count {
		fmt.Fprintf(&text, "P,%d,R%d,12.50\n", i, i%7)
	}
	return text.String()
}

func runAsPipeline(t testing.TB, files fstest.MapFS, text string) *result {
	t.Helper()
	plain, err := engine.Load(files, "plain.yaml", engine.Options{})
	if err != nil {
		t.Fatal(err)
	}
	r := &result{}
	out := engine.Output{Create: func(string, string) (io.WriteCloser, error) { return &output{to: r}, nil }}
	if _, err = plain.Write(t.Context(), out, engine.Input{Name: "in.txt", Reader: strings.NewReader(text)}); err != nil {
		t.Fatal(err)
	}
	return r
}

func TestCalledPipelinesDoWhatAPlainOneDoes(t *testing.T) {
	want := scenario{sent: runAsPipeline(t, composedTree(), pays(20)).sent}
	if strings.Count(want.sent[0], "R3") != 3 {
		t.Fatalf("the pipeline gave %q", want.sent)
	}
	want.check(t, run(t, composedTree(), at("Drop", pays(20))))
}

func TestACalledPipelineThatFailsThrows(t *testing.T) {
	r := run(t, composedTree(), at("Drop", pays(2)+"X,1\n"))
	if r.states() != "suspended" || len(r.sent) > 0 {
		t.Errorf("the instance is %s, and sent %q", r.states(), r.sent)
	}
}

// BenchmarkComposed compares the orchestration with the pipeline. Run it with -cpu 1, since only the pipeline uses more.
func BenchmarkComposed(b *testing.B) {
	files, text := composedTree(), pays(100_000)
	b.Run("pipeline", func(b *testing.B) {
		for b.Loop() {
			runAsPipeline(b, files, text)
		}
	})
	b.Run("orchestration", func(b *testing.B) {
		for b.Loop() {
			run(b, files, at("Drop", text))
		}
	})
}

// BenchmarkCorrelated has all its instances waiting at once, and answers them in reverse.
func BenchmarkCorrelated(b *testing.B) {
	files := tree(bare("", firstOfConvoy+"receive (In.Confirm, ack, same); send (Out.Put, ack);"))
	for _, count := range []int{10_000, 100_000} {
		b.Run(fmt.Sprint(count), func(b *testing.B) {
			for b.Loop() {
				arrivals := make(inputs, 2*count)
				for i := range count {
					arrivals[i] = order(fmt.Sprint(i), 1)
					arrivals[2*count-1-i] = ack(fmt.Sprint(i), "yes")
				}
				if r := run(b, files, arrivals...); len(r.sent) != count {
					b.Fatal(len(r.sent), "were sent")
				}
			}
			var memory runtime.MemStats
			runtime.ReadMemStats(&memory)
			b.ReportMetric(float64(memory.Sys>>20), "MB")
		})
	}
}
