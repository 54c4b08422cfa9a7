package inspect_test

import (
	"io/fs"
	"maps"
	"slices"
	"testing"
	"testing/fstest"

	"github.com/debatch/debatch/engine/inspect"
	"github.com/debatch/debatch/samples"
)

// fetchAll copies from a folder what Lacking asks for, and returns the copy and the names that the folder did not have.
func fetchAll(folder fs.FS) (fetched fstest.MapFS, absent []string) {
	fetched = fstest.MapFS{}
	for {
		lacking := inspect.Lacking(fetched, absent)
		if len(lacking) == 0 {
			return fetched, absent
		}
		for _, name := range lacking {
			if data, err := fs.ReadFile(folder, name); err == nil {
				fetched[name] = &fstest.MapFile{Data: data}
			} else {
				absent = append(absent, name)
			}
		}
	}
}

func TestLackingFollowsEveryReference(t *testing.T) {
	schema := func(root, content string) string {
		return `<xs:schema xmlns:xs="http://www.w3.org/2001/XMLSchema">` + content + `<xs:element name="` + root + `"/></xs:schema>`
	}
	stylesheet := func(content string) string {
		return `<xsl:stylesheet version="1.0" xmlns:xsl="http://www.w3.org/1999/XSL/Transform">` + content + `</xsl:stylesheet>`
	}
	for name, test := range map[string]struct {
		files  map[string]string
		absent []string
	}{
		"a root after the name": {files: map[string]string{
			"debatch.yaml": "input: 'a #1.xml'\nreceive: {schema: Stock.xsd#Stock}", "a #1.xml": "", "Stock.xsd": schema("Stock", ""),
		}},
		"an include in another folder": {files: map[string]string{
			"debatch.yaml": `receive: {schema: In\A.xsd}`,
			"In/A.xsd":     schema("A", `<xs:include schemaLocation="..\Types\B.xsd"/>`),
			"Types/B.xsd":  schema("B", ""),
		}},
		"an include that was moved beside its schema": {absent: []string{"Types/B.xsd"}, files: map[string]string{
			"debatch.yaml": "receive: {schema: A.xsd}",
			"A.xsd":        schema("A", `<xs:include schemaLocation="Types/B.xsd"/>`),
			"B.xsd":        schema("B", ""),
		}},
		"a stylesheet's modules and documents": {files: map[string]string{
			"debatch.yaml":  "steps: [{map: main.xsl}]",
			"main.xsl":      stylesheet(`<xsl:import href="lib/codes.xsl"/>`),
			"lib/codes.xsl": stylesheet(`<xsl:template match="/"><xsl:copy-of select="document('codes.xml')"/></xsl:template>`),
			"lib/codes.xml": "<codes/>",
		}},
		"what follows a mistake": {files: map[string]string{
			"debatch.yaml": "receive: {schema: Broken.xsd, header: Head.xsd, recoverible: true}\nsend: [{filter: '(', schema: Out.xsd}]",
			"Broken.xsd":   "<", "Head.xsd": schema("Head", ""), "Out.xsd": schema("Out", ""),
		}},
		"the maps of ports, after a mistake": {files: map[string]string{
			"debatch.yaml": "receive: {schema: Broken.xsd, maps: in.btm}\nsend: [maps: out.btm]",
			"Broken.xsd":   "<", "in.btm": "<", "out.btm": "<",
		}},
		"nothing outside": {files: map[string]string{
			"debatch.yaml": "input: ../secret.txt\nreceive: {schema: [/etc/A.xsd, ../B.xsd]}",
		}},
		"no configuration": {absent: []string{"debatch.yaml"}},
	} {
		t.Run(name, func(t *testing.T) {
			folder := fstest.MapFS{"unused.xsd": {}}
			for name, text := range test.files {
				folder[name] = &fstest.MapFile{Data: []byte(text)}
			}
			fetched, absent := fetchAll(folder)
			got, want := slices.Sorted(maps.Keys(fetched)), slices.Sorted(maps.Keys(test.files))
			if !slices.Equal(got, want) || !slices.Equal(absent, test.absent) {
				t.Errorf("fetched %q and missed %q, want %q and %q", got, absent, want, test.absent)
			}
		})
	}
}

func TestLackingFindsAllThatEachSampleReads(t *testing.T) {
	for _, sample := range samples.List() {
		folder, err := fs.Sub(samples.FS, sample.Name)
		if err != nil {
			t.Fatal(err)
		}
		fetched, _ := fetchAll(folder)
		whole := inspect.Open(folder)
		loaded := whole.Load(fetched[inspect.ConfigName].Data)
		needed := append(whole.Used(), loaded.InputName())
		if application := loaded.Config.Application; application != nil {
			needed = append(application.Bindings, loaded.Config.Inputs[0].File)
		}
		for _, name := range needed {
			if fetched[name] == nil {
				t.Errorf("%s: %s was not asked for", sample.Name, name)
			}
		}
	}
}
