package main

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/fstest"
)

func TestTheManualHasNoBrokenLinks(t *testing.T) {
	m, err := readManual(os.DirFS("../.."), output{})
	if err != nil {
		t.Fatal(err)
	}
	if m.brokenLinks != nil {
		t.Error(m.brokenLinks)
	}
	for _, d := range m.documents() {
		if d.Title == "" || d.Summary == "" {
			t.Errorf("%s needs a title and an opening paragraph", d.Source)
		}
	}
}

func TestMarkdownBecomesPagesOfTheSite(t *testing.T) {
	for _, test := range []struct{ name, markdown, html, problem string }{
		{name: "page", markdown: "[x](../cli.md)", html: `<a href="../../../docs/cli/">x</a>`},
		{name: "heading", markdown: "[x](../cli.md#body_xpath-and-c)", html: `docs/cli/#body_xpath-and-c"`},
		{name: "row", markdown: "[x](../cli.md#short-line)", html: `docs/cli/#short-line"`},
		{name: "each name of a row", markdown: "|a|\n|-|\n|`one`, `twoThree=4`|", html: `<code id="twoThree">`},
		{name: "labelled cell", markdown: "|a|b|c \"d\"|\n|-|-|-|\n|1|2|3|", html: `<td data-label="c &quot;d&quot;">3`},
		{name: "the source", markdown: "[x](../../)", html: `href="../../../debatch-source.zip"`},
		{name: "repeated heading", markdown: "## A\n## A\n[x](#a-1)", html: `<h2 id="a-1">`},
		{name: "elsewhere", markdown: "[x](https://example.test/a.md)", html: `href="https://example.test/a.md"`},
		{name: "source code", markdown: "See [`x`](../../engine/run.go).", html: `<p>See <code>x</code>.</p>`},
		{name: "sample in a sentence", markdown: "See [x](../../samples/one).", html: `href="../../../playground/#sample=one"`},
		{name: "embed", markdown: `[A "b"](../../samples/one "tab=a.xsd readonly")`,
			html: `<debatch-playground src="one" label="A &#34;b&#34;" tab="a.xsd" readonly=""><a href=`},
		{name: "image", markdown: "![x](../shot.png)", html: `src="../../../assets/shot-`},
		{name: "markup stays text", markdown: "`<table>`", html: `<code>&lt;table&gt;</code>`},
		{name: "no inline style", markdown: "|a|\n|-:|\n|1|", html: `<td align="right">`},
		{name: "missing page", markdown: "[x](gone.md)", problem: "link to gone.md: there is no such file"},
		{name: "missing heading", markdown: "[x](../cli.md#gone)", problem: "no such heading"},
		{name: "missing sample", markdown: "[x](../../samples/gone)", problem: "no such file"},
		{name: "unknown attribute", markdown: `[x](../../samples/one "pane=input")`, problem: `no attribute "pane"`},
	} {
		t.Run(test.name, func(t *testing.T) {
			m, err := readManual(fstest.MapFS{
				"docs/tutorials/convoy.md": {Data: []byte(test.markdown)},
				"docs/cli.md":              {Data: []byte("# CLI\n## `body_xpath` and C#\n|Code|\n|-|\n|`short-line`|\n")},
				"docs/shot.png":            {},
				"engine/run.go":            {},
				"samples/one/debatch.yaml": {},
			}, output{})
			if err != nil {
				t.Fatal(err)
			}
			if body := string(m.documents()[0].Body); !strings.Contains(body, test.html) {
				t.Errorf("got %s, want %s in it", body, test.html)
			}
			if (m.brokenLinks != nil) != (test.problem != "") || m.brokenLinks != nil && !strings.Contains(m.brokenLinks.Error(), test.problem) {
				t.Errorf("got problem %v, want %q", m.brokenLinks, test.problem)
			}
		})
	}
}

func TestOnlyASiteIsEverReplaced(t *testing.T) {
	dir := t.TempDir()
	site := output{embedScript: []byte("debatch-playground"), "old.txt": nil}
	if err := site.writeFolder(dir); err != nil {
		t.Fatal(err)
	}
	if err := (output{"new.txt": nil}).writeFolder(dir); err != nil {
		t.Fatal(err)
	}
	if _, err := os.Stat(filepath.Join(dir, "old.txt")); err == nil {
		t.Error("a file of the earlier site is still there")
	}
	if err := site.writeFolder(dir); err == nil {
		t.Error("a folder that holds no site was replaced")
	}
}
