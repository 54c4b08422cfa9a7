package config

import "testing"

func TestEdits(t *testing.T) {
	for name, test := range map[string]struct {
		before string
		edit   func(*Document)
		after  string
	}{
		"keeps comments and style": {
			"# Orders\ninput: a.txt # the file\nreceive:\n  # the body\n  schema: A.xsd\n  filler: {char: \"9\", width: 94}\n",
			func(d *Document) {
				d.Set("input", Scalar("b.txt"))
				d.Set("receive.recoverable", Scalar("true"))
			},
			"# Orders\ninput: b.txt # the file\nreceive:\n  # the body\n  schema: A.xsd\n  filler: {char: \"9\", width: 94}\n  recoverable: true\n",
		},
		"keeps a file of comments": {"# Later\n", func(d *Document) { d.Set("input", Scalar("a")) }, "# Later\ninput: a\n"},
		"keeps the comment above a removed key": {
			"# Orders\nbiztalk: true\ninput: a\n", func(d *Document) { d.Set("biztalk", nil) }, "# Orders\ninput: a\n",
		},
		"quotes what needs it": {
			"", func(d *Document) { d.Set("send[0].file", Scalar("%Region%: x.txt")) }, "send:\n  - file: '%Region%: x.txt'\n",
		},
		"removes what is left empty": {"input: a\nreceive: {validate: true}\n", func(d *Document) { d.Set("receive.validate", nil) }, "input: a\n"},
		"keeps an empty group":       {"steps:\n  - group: {by: {xpath: a}}\n", func(d *Document) { d.Set("steps[0].group.by.xpath", nil) }, "steps:\n  - group: {}\n"},
		"fills an empty key":         {"receive:\n", func(d *Document) { d.Set("receive.schema", Names("A", "B")) }, "receive:\n  schema: [A, B]\n"},
		"changes a list to a mapping": {
			"by: [A, B]\n", func(d *Document) { d.Set("by.xpath", Scalar("/*/a")) }, "by:\n  xpath: /*/a\n",
		},
		"appends and moves": {
			"steps:\n  - map: a # first\n",
			func(d *Document) {
				d.Set("steps[+]", Snippet("{map: b}"))
				d.Move("steps[1]", 0)
			},
			"steps:\n  - {map: b}\n  - map: a # first\n",
		},
		"addresses an entry by its place": {
			"set: {BTS.A: x, B: y}\n",
			func(d *Document) {
				d.Set("set.0", Scalar("z"))
				d.Rename("set.1", "C")
			},
			"set: {BTS.A: z, C: y}\n",
		},
		"replaces values":           {"a: {a: [a, b]}\n", func(d *Document) { d.RenameFile("a", "c: d") }, "a: {a: ['c: d', b]}\n"},
		"edits an alias alone":      {"a: &f {w: 1}\nb: *f\n", func(d *Document) { d.Set("b.w", Scalar("2")) }, "a: &f {w: 1}\nb: {w: 2}\n"},
		"hands an anchor on":        {"a: &f {w: 1}\nb: *f\nc: *f\n", func(d *Document) { d.Set("a", nil) }, "b: &f {w: 1}\nc: *f\n"},
		"moves an anchor past uses": {"l:\n  - &f {w: 1}\n  - *f\n", func(d *Document) { d.Move("l.0", 1) }, "l:\n  - &f {w: 1}\n  - *f\n"},
	} {
		t.Run(name, func(t *testing.T) {
			d, err := Parse(test.before)
			if err != nil {
				t.Fatal(err)
			}
			test.edit(d)
			if d.String() != test.after {
				t.Errorf("got:\n%s\nwant:\n%s", d, test.after)
			}
		})
	}
}

func FuzzSet(f *testing.F) {
	f.Add("send:\n  - name: a # port\n", "it's: #1")
	f.Add("send: &s [*s]\n", " x\n")
	f.Add("x: &a {k: v}\nsend: [*a]", "null")
	f.Fuzz(func(t *testing.T, text, value string) {
		d, err := Parse(text)
		if err != nil || value == "" || value != string([]rune(value)) {
			return
		}
		d.Set("send[0].filter", Scalar(value))
		if d.Get("send[0].filter") != value {
			return // send is a mapping, in which 0 is a place.
		}
		again, err := Parse(d.String())
		if err != nil || again.Get("send[0].filter") != value {
			t.Errorf("error %v in:\n%s", err, d)
		}
	})
}

func TestRenamingAFileLeavesAnOutputOfItsName(t *testing.T) {
	d, err := Parse("input: a.txt\nsend:\n  - file: a.txt\n")
	if err != nil {
		t.Fatal(err)
	}
	d.RenameFile("a.txt", "b.txt")
	if got := d.String(); got != "input: b.txt\nsend:\n  - file: a.txt\n" {
		t.Error(got)
	}
}
