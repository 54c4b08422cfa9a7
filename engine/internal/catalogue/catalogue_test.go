package catalogue_test

import (
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/debatch/debatch/engine/internal/artefact"
	"github.com/debatch/debatch/engine/internal/catalogue"
	"github.com/debatch/debatch/engine/internal/enginetest"
	"github.com/debatch/debatch/engine/internal/schema"
	"github.com/debatch/debatch/engine/internal/xmldoc"
)

func open() *catalogue.Catalogue {
	project := enginetest.Project(map[string]string{"Main.odx": "Main", `Sub\two.xsd`: "Two", "m.btm": "ToInvoice", "Pay.xsd": "Pay"})
	fsys := fstest.MapFS{}
	for name, text := range map[string]string{
		"app/P/P.btproj":       strings.Replace(project, "<ItemGroup>", `<ItemGroup><ProjectReference Include="..\..\lib\L.btproj"/>`, 1),
		"app/P/Main.odx":       "main",
		"app/P/Old/Main.odx":   "left over",
		"app/P/m.btm":          "map",
		"app/P/m.btm.cs":       "generated",
		"app/P/Pay.xsd":        enginetest.LineSchema("Pay", "P", "Region>Region"),
		"app/P/sub/Two.xsd":    enginetest.Schema(`<xs:element name="A"/><xs:element name="B"/>`),
		"app/P/obj/Built.cs":   "built",
		"app/Helpers/Tools.cs": "tools",
		"app/Web/Copy.xsd":     enginetest.Schema(`<xs:element name="A" type="xs:string"/>`),
		"app/Loose Read.btp":   "pipeline",
		"lib/L.btproj":         enginetest.Project(map[string]string{"Other.odx": "Other", "Shared.btm": "Shared"}),
		"lib/Other.odx":        "another application's",
		"lib/Shared.btm":       "shared",
	} {
		fsys[name] = &fstest.MapFile{Data: []byte(text)}
	}
	files := artefact.NewFiles(fsys)
	return catalogue.Open(files, schema.NewLoader(files), "app")
}

func TestOnlyWhatWouldBeDeployedIsListed(t *testing.T) {
	c := open()
	got := slices.Concat(c.Paths(catalogue.Orchestration), c.Paths(catalogue.Class), c.Paths(catalogue.Map))
	if want := []string{"app/P/Main.odx", "app/Helpers/Tools.cs", "app/P/m.btm", "lib/Shared.btm"}; !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
	if root := c.RootOf(xmldoc.IDOf("", "A")); root.Schema.Path != "app/P/sub/Two.xsd" || !slices.Equal(c.SchemaRings()[1], []string{"app/Web/Copy.xsd"}) {
		t.Errorf("the copy counts as much as the project's schema: %s, %v", root.Schema.Path, c.SchemaRings())
	}
}

func TestNamesAreFound(t *testing.T) {
	c := open()
	if file, _ := c.Find(catalogue.Map, "Acme.ToInvoice, P, Version=1.0.0.0"); file != "app/P/m.btm" {
		t.Errorf("the map is %q", file)
	}
	if file, _ := c.Find(catalogue.Pipeline, "Any.Loose_Read"); file != "app/Loose Read.btp" {
		t.Errorf("the pipeline is %q", file)
	}
	for name, want := range map[string]string{"Acme.Two": "A", "Acme.Two.B": "B", "Acme.Two+B, P": "B", "BTS.soap_envelope_1__1.Fault": "Fault"} {
		if root, err := c.Root(name); err != nil || root.Name.Local != want {
			t.Errorf("%s gave %v, %v", name, root, err)
		}
	}
	if _, err := c.Root("Acme.Two.C"); err == nil {
		t.Error("a root that the schema lacks was found")
	}
}

func TestAPromotedPropertyIsKnownWithoutItsSchema(t *testing.T) {
	c := open()
	if p, err := c.Property("Acme.Properties.Region"); err != nil || p.Space != "urn:p" || p.IsContextOnly {
		t.Errorf("got %+v, %v", p, err)
	}
	if p, err := c.Property("FTP.Password"); err != nil || !p.Sensitive || !p.IsContextOnly {
		t.Errorf("got %+v, %v", p, err)
	}
	if _, err := c.Property("Acme.Properties.Other"); err == nil {
		t.Error("an unknown property was found")
	}
}
