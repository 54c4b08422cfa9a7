package e2e

import (
	"fmt"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"
)

// timeEdits reports the median time from the last key of an edit to its result. Edits with odd numbers take the others back.
func (b *tab) timeEdits(bench *testing.B, edit func(number int)) {
	b.ready()
	b.timeKeys()
	var times, designerTimes []float64
	for i := 0; bench.Loop(); i++ {
		edit(i)
		b.waitFor("window.took")
		times = append(times, eval[float64](b, "window.took"))
		designerTimes = append(designerTimes, eval[float64](b, "window.tookDesigner"))
	}
	if notice := eval[string](b, element("#notice")+".textContent"); notice != "" {
		bench.Fatal(notice)
	}
	bench.ReportMetric(median(times), "ms-to-frame")
	if drawn := median(designerTimes); drawn > 0 {
		bench.ReportMetric(drawn, "ms-to-tree")
	}
}

// designRow opens the tree of a positional record. With no rows of input, each edit also makes a sample of it.
func (b *tab) designRow(fields, rows int) {
	table := "Name\tStart\tLength\n"
	for i := range fields {
		table += fmt.Sprintf("F%d\t%d\t4\n", i, 4*i+1)
	}
	b.play("new")
	b.paste("files", table)
	b.click("#convert-to-schema")
	if rows > 0 {
		b.paste("input", strings.Repeat(strings.Repeat("abcd", fields)+"\r\n", rows))
	}
	b.click(treeRow("F2"))
}

func BenchmarkDesigner(bench *testing.B) {
	move := func(b *tab, i int) { b.keys([]string{kb.ArrowDown, kb.ArrowUp}[i%2], kb.ModifierAlt) }
	for _, test := range []struct {
		name string
		rows int
		edit func(b *tab, number int)
	}{
		{"select", 0, func(b *tab, i int) { b.keys([]string{kb.ArrowDown, kb.ArrowUp}[i%2]) }},
		{"move", 0, move},
		{"move-with-input", 10, move},
		{"rename", 10, func(b *tab, i int) {
			b.keys(kb.F2 + fmt.Sprint("Name", i))
			b.pressEnter()
		}},
		{"stop", 10, func(b *tab, i int) { b.keys([]string{kb.ArrowRight, kb.ArrowLeft}[i%2], kb.ModifierShift) }},
		{"add", 10, func(b *tab, i int) {
			b.keys([]string{kb.Insert, kb.Escape + kb.Delete}[i%2])
		}},
		{"undo", 10, func(b *tab, _ int) {
			move(b, 0)
			b.waitFor("window.took")
			b.keys("z", kb.ModifierCtrl)
		}},
	} {
		for _, fields := range []int{20, 200, 2000} {
			bench.Run(fmt.Sprint(test.name, "/", fields), func(bench *testing.B) {
				b := newTab(bench)
				b.designRow(fields, test.rows)
				b.timeEdits(bench, func(i int) { test.edit(b, i) })
			})
		}
	}
}

// BenchmarkMapper deletes a link, and undoes that, on a page where each field has one.
func BenchmarkMapper(bench *testing.B) {
	for _, links := range []int{20, 100, 750} {
		bench.Run(fmt.Sprint(links), func(bench *testing.B) {
			b := newTab(bench)
			b.linkWideRecord(links)
			b.click(item("s/Wide/Field0"))
			b.timeEdits(bench, func(i int) {
				if i%2 == 1 {
					b.keys("z", kb.ModifierCtrl)
					return
				}
				eval[chromedp.Void](b, element(item("s/Wide/Field0"))+".focus()")
				b.keys(kb.Delete)
			})
		})
	}
}
