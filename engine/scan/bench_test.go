package scan

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

// BenchmarkInterfaces scans one solution of many interfaces. Each has its own schemas, orchestration and ports.
func BenchmarkInterfaces(b *testing.B) {
	for _, count := range []int{50, 500} {
		b.Run(fmt.Sprint(count), func(b *testing.B) {
			tree := os.DirFS(manyInterfaces(b, count))
			for b.Loop() {
				report, err := Tree(b.Context(), tree, ".", Options{})
				if err != nil {
					b.Fatal(err)
				}
				if found := report.Totals.Interfaces; found.NeedsStandIn != count {
					b.Fatalf("found %+v", found)
				}
			}
		})
	}
}

// manyInterfaces writes copies of a sample's project that share no name, and returns their folder.
func manyInterfaces(b *testing.B, count int) string {
	write := func(name, text string) {
		if err := os.MkdirAll(filepath.Dir(name), 0o777); err != nil {
			b.Fatal(err)
		}
		if err := os.WriteFile(name, []byte(text), 0o666); err != nil {
			b.Fatal(err)
		}
	}
	top := b.TempDir()
	write(filepath.Join(top, "All.sln"), "")
	for _, name := range []string{"Stock.xsd", "Promise.xsd", "Restock.odx", "Restocking.btproj", "Bindings.xml"} {
		original, err := os.ReadFile("../../samples/orchestrated-restocking/" + name)
		if err != nil {
			b.Fatal(err)
		}
		for i := range count {
			var renamed []string
			for _, word := range []string{"Example.Restocking", "urn:example", "StockLists", "StockFolder", "Shop", "Supplier", "Deliveries"} {
				renamed = append(renamed, word, fmt.Sprint(word, i))
			}
			write(filepath.Join(top, fmt.Sprint("project", i), name), strings.NewReplacer(renamed...).Replace(string(original)))
		}
	}
	return top
}
