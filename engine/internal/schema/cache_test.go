package schema

import (
	"fmt"
	"slices"
	"testing"
	"testing/fstest"

	"github.com/debatch/debatch/engine/internal/artefact"
)

func TestACacheGivesWhatAFreshLoadWould(t *testing.T) {
	main := func(root string) string {
		imports := `<b:imports><b:namespace prefix="p" uri="urn:p" location="properties.xsd"/></b:imports>`
		promotion := `<b:properties><b:property name="p:Key" xpath="/*"/></b:properties>`
		return xsd(annotated(imports) + `<xs:include schemaLocation="lib/types.xsd"/>` +
			`<xs:element name="` + root + `" type="T">` + annotated(promotion) + `</xs:element>`)
	}
	types := func(base string) string {
		return xsd(`<xs:simpleType name="T"><xs:restriction base="xs:` + base + `"/></xs:simpleType>`)
	}
	properties := func(sensitive string) string {
		return xsdWith(`targetNamespace="urn:p"`,
			`<xs:element name="Key" type="xs:string">`+annotated(`<b:fieldInfo isSensitive="`+sensitive+`"/>`)+`</xs:element>`)
	}
	describe := func(s *Schema, err error) string {
		if err != nil {
			return err.Error()
		}
		root := s.Roots[0]
		return fmt.Sprint(root.Name.Local, root.Type.Builtin, root.Promotions[0].Sensitive, render(s.Warnings))
	}

	fsys := fstest.MapFS{"types.xsd": {Data: []byte(types("int"))}, "properties.xsd": {Data: []byte(properties("no"))}}
	var cache Cache
	var last *Schema
	for _, step := range []struct {
		name string
		// A file with no text is removed.
		file, text string
		isReused   bool
	}{
		{"the first load", "main.xsd", main("a"), false},
		{"the same bytes again", "main.xsd", main("a"), true},
		{"another file arrives", "other.xsd", xsd(""), true},
		{"the main file changes", "main.xsd", main("b"), false},
		{"an include changes", "types.xsd", types("date"), false},
		{"a better match for the include arrives", "lib/types.xsd", types("time"), false},
		{"the include breaks", "lib/types.xsd", "<", false},
		{"the include goes", "lib/types.xsd", "", false},
		{"the property schema changes", "properties.xsd", properties("yes"), false},
		{"the property schema goes", "properties.xsd", "", false},
		{"it returns under another name", "moved.xsd", properties("yes"), false},
	} {
		delete(fsys, step.file)
		if step.text != "" {
			fsys[step.file] = &fstest.MapFile{Data: []byte(step.text)}
		}
		cachedFiles, freshFiles := artefact.NewFiles(fsys), artefact.NewFiles(fsys)
		cached, err := cache.NewLoader(cachedFiles).Load("main.xsd")
		if got, want := describe(cached, err), describe(NewLoader(freshFiles).Load("main.xsd")); got != want {
			t.Errorf("%s: got %s, want %s", step.name, got, want)
		}
		if got, want := cachedFiles.Used(), freshFiles.Used(); !slices.Equal(got, want) {
			t.Errorf("%s: used %v, want %v", step.name, got, want)
		}
		if isReused := cached == last; isReused != step.isReused {
			t.Errorf("%s: reused is %t", step.name, isReused)
		}
		last = cached
	}
}
