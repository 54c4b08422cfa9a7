package e2e

import (
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/chromedp/chromedp"

	"github.com/debatch/debatch/internal/features"
)

// The benchmarks time the page with its own clock. For true sizes, set DEBATCH_SITE to a site from `make site`.

type countingWriter struct {
	http.ResponseWriter
	total *atomic.Int64
}

func (w countingWriter) Write(data []byte) (int, error) {
	w.total.Add(int64(len(data)))
	return w.ResponseWriter.Write(data)
}

// whenTrue is an expression for the page's time at the first frame in which a condition holds.
func whenTrue(condition string) string {
	return `new Promise(done => { const check = () => ` + condition + ` ? done(performance.now()) : requestAnimationFrame(check); check(); })`
}

func median(values []float64) float64 { return slices.Sorted(slices.Values(values))[len(values)/2] }

func BenchmarkPlaygroundFirstLoad(bench *testing.B) {
	var sent atomic.Int64
	handler := siteHandler()
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		handler.ServeHTTP(countingWriter{w, &sent}, r)
	}))
	defer server.Close()
	var times, sizes []float64
	for bench.Loop() {
		b := newTab(bench)
		sent.Store(0)
		b.open(server.URL + "/playground/")
		times = append(times, eval[float64](b, whenTrue(isReady)))
		sizes = append(sizes, float64(sent.Load()))
	}
	bench.ReportMetric(median(times), "ms-to-first-result")
	bench.ReportMetric(median(sizes), "bytes")
}

// timeKeys has window.took hold the milliseconds from the last key to its result.
func (b *tab) timeKeys() {
	eval[chromedp.Void](b, `{
		const root = document.getElementById("playground");
		addEventListener("keydown", () => { window.pressed = performance.now(); window.took = window.tookDesigner = 0; }, true);
		new MutationObserver(() => {
			if (root.dataset.status === "ready" && root.offsetHeight) window.took ||= performance.now() - window.pressed;
		}).observe(root, {attributeFilter: ["data-status"]});
		const designer = document.getElementById("designer");
		if (designer) new MutationObserver(() => {
			if (root.offsetHeight) window.tookDesigner ||= performance.now() - window.pressed;
		}).observe(designer, {subtree: true, childList: true, attributes: true});
	}`)
}

func BenchmarkPlaygroundEdit(bench *testing.B) {
	for _, edit := range []struct{ name, pane, before string }{{"input", "input", "Compost"}, {"schema", "files", "<xs:annotation"}} {
		bench.Run(edit.name, func(bench *testing.B) {
			b := newTab(bench)
			b.play("sample=composed-message")
			b.pointAt(edit.pane, edit.before)
			b.timeKeys()
			var times []float64
			for bench.Loop() {
				b.keys(" ")
				b.waitFor("window.took")
				times = append(times, eval[float64](b, "window.took"))
			}
			bench.ReportMetric(median(times), "ms-key-to-result")
		})
	}
}

func BenchmarkPlaygroundTenMegabytes(bench *testing.B) {
	b := newTab(bench)
	orders := strings.SplitAfterN(string(b.sampleFiles("composed-message", "orders.txt")["orders.txt"]), "\n", 3)
	paths := b.onDisk(map[string][]byte{"large.txt": []byte(orders[0] + orders[1] + strings.Repeat(orders[2], 10_000_000/len(orders[2])+1))})
	var first, finished []float64
	for bench.Loop() {
		b.play("sample=composed-message")
		hasMore := element("#read") + `.textContent !== "3" && ` + element("#message-list-5")
		eval[chromedp.Void](b, `addEventListener("drop", () => {
			const start = performance.now();
			window.times = `+whenTrue(hasMore)+`.then(async first => [first - start, await `+whenTrue(isReady)+` - start]);
		}, true)`)
		b.drop("#editor-input", paths...)
		times := eval[[]float64](b, "window.times")
		first, finished = append(first, times[0]), append(finished, times[1])
	}
	bench.ReportMetric(median(first), "ms-to-first-messages")
	bench.ReportMetric(median(finished), "ms-to-finish")
}

// BenchmarkFeaturesInThePlayground drops each feature's workspace, with 5 MB of input, and waits for the whole result.
func BenchmarkFeaturesInThePlayground(bench *testing.B) {
	for _, feature := range features.All() {
		if feature.Flags != nil {
			continue
		}
		bench.Run(feature.Name, func(bench *testing.B) {
			b := newTab(bench)
			files, err := feature.Workspace(5_000_000)
			if err != nil {
				bench.Fatal(err)
			}
			paths := b.onDisk(files)
			var rates []float64
			for bench.Loop() {
				b.play("sample=composed-message")
				isDone := element("#read") + `.textContent !== "3" && ` + isReady
				eval[chromedp.Void](b, `addEventListener("drop", () => {
					const start = performance.now();
					window.took = `+whenTrue(isDone)+`.then(end => end - start);
				}, true)`)
				b.drop("#editor-input", paths...)
				rates = append(rates, float64(len(files["input.txt"]))/1e3/eval[float64](b, "window.took"))
			}
			bench.ReportMetric(median(rates), "MB/s")
		})
	}
}
