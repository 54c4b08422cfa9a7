package artefact

import (
	"io/fs"
	"path"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/debatch/debatch/engine/internal/diag"
)

func memory(files map[string]string) fstest.MapFS {
	fsys := fstest.MapFS{}
	for name, text := range files {
		fsys[name] = &fstest.MapFile{Data: []byte(text)}
	}
	return fsys
}

func schemaWith(root string) string {
	return `<xs:schema xmlns:xs="http://www.w3.org/2001/XMLSchema"><xs:element name="` + root + `"/></xs:schema>`
}

func msbuild(assembly, items string) string {
	return `<Project xmlns="http://schemas.microsoft.com/developer/msbuild/2003"><PropertyGroup><RootNamespace>Acme</RootNamespace>` +
		`<AssemblyName>` + assembly + `</AssemblyName></PropertyGroup><ItemGroup>` + items + `</ItemGroup></Project>`
}

func item(include, space, name string) string {
	return `<Schema Include="` + include + `"><TypeName>` + name + `</TypeName><Namespace>` + space + `</Namespace></Schema>`
}

// outcome is the path and root found, or the whole error.
func outcome(file, root string, err error) string {
	if err != nil {
		return diag.From(err)[0].Render()
	}
	return file + "#" + root
}

func TestLocateSchema(t *testing.T) {
	tree := memory(map[string]string{
		"Maps/Maps.btproj":    msbuild("Maps", `<ProjectReference Include="..\v2\V2.btproj"/>`),
		"Maps/Beside.xsd":     schemaWith("Parcel"),
		"Maps/Twin.xsd":       schemaWith("Twin"),
		"Common/Base Set.xsd": schemaWith("Base"),
		"V1/V1.btproj":        msbuild("One", item(`In\PO.xsd`, "Acme.In", "Order")+item("Note.xsd", "Acme", "Note")),
		"V1/In/PO.xsd":        schemaWith("Old"),
		"V1/Note.xsd":         schemaWith("First"),
		"V2/V2.btproj":        msbuild("Two", item(`in\po.xsd`, "Acme.In", "Order")+`<Schema Include="Plain.xsd"/>`),
		"V2/In/PO.xsd":        schemaWith("New"),
		"V2/Plain.xsd": `<schema><element name="Long-Name"><annotation><appinfo><recordInfo rootTypeName="Short"/>` +
			`</appinfo></annotation></element></schema>`,
		"V3/V3.btproj": msbuild("Three", item("Note.xsd", "Acme", "Note")),
		"V3/Note.xsd":  schemaWith("Second"),
		"Old/Old.btproj": `<VisualStudioProject><BIZTALK><Build><Settings AssemblyName="Old" DefaultNamespace="Old"/></Build><Files><Include>` +
			`<File RelPath="Xsd\A.xsd" Namespace="Legacy" TypeName="Invoice"/></Include></Files></BIZTALK></VisualStudioProject>`,
		"Old/Xsd/A.xsd":       schemaWith("Invoice"),
		"Loose/Table.dbo.xsd": schemaWith("Row"),
		"East/Stock.xsd":      schemaWith("East"),
		"West/Stock.xsd":      schemaWith("West"),
		"obj/Built.xsd":       schemaWith("Built"),
	})
	for _, test := range []struct{ reference, hint, want string }{
		{`..\common\BASE set.XSD`, "", "Common/Base Set.xsd#"},
		{`../Common/Base%20Set.xsd`, "R", "Common/Base Set.xsd#R"},
		{`..\..\Gone\beside.xsd`, "", "Maps/Beside.xsd#"},
		{`C:\Work\Beside.xsd`, "", "Maps/Beside.xsd#"},
		{`https://example.com/Other.xsd`, "", "never opened"},
		{`Besides.xsd`, "", "did you mean Maps/Beside.xsd?"},
		{`Acme.In.Order`, "", "V2/In/PO.xsd#"},
		{`Acme.In.Order, One, Version=1.0.0.0`, "", "V1/In/PO.xsd#"},
		{`Acme.Plain+Short`, "", "V2/Plain.xsd#Long-Name"},
		{`Acme.Note`, "", "could be any of V1/Note.xsd, V3/Note.xsd"},
		{`Acme.Note, Three`, "", "V3/Note.xsd#"},
		{`Legacy.Invoice`, "", "Old/Xsd/A.xsd#"},
		{`Any.Table_dbo`, "", "Loose/Table.dbo.xsd#"},
		{`Any.Stock`, "West", "West/Stock.xsd#West"},
		{`Acme.East.Stock`, "", "East/Stock.xsd#"},
		{`Any.Stock`, "", "could be any of"},
		{`Any.Renamed`, "Parcel", "Maps/Beside.xsd#Parcel"},
		{`Any.Built`, "", "as Built.xsd"},
	} {
		if got := outcome(NewFiles(tree).LocateSchema("Maps/M.btm", test.reference, test.hint)); !strings.Contains(got, test.want) {
			t.Errorf("%s: got %q, want %q", test.reference, got, test.want)
		}
	}
}

// climbing lets paths leave its folder, as the command line's file system does.
type climbing struct {
	fsys fs.FS
	dir  string
}

func (c climbing) Open(name string) (fs.File, error) { return c.fsys.Open(path.Join(c.dir, name)) }

func TestSearchStopsAtTheSourceTree(t *testing.T) {
	for mark, want := range map[string]string{
		"home/src/All.sln":   "../../Far/Order.xsd#",
		"home/src/.git/HEAD": "../../Far/Order.xsd#",
		"home/src/notes.txt": "cannot find",
		"home/.git/HEAD":     "cannot find",
	} {
		tree := memory(map[string]string{mark: "", "home/.bashrc": "", "home/src/A/Maps/M.btm": "", "home/src/Far/Order.xsd": schemaWith("Order")})
		if got := outcome(NewFiles(climbing{tree, "home/src/A/Maps"}).LocateSchema("M.btm", "Acme.Order", "")); !strings.Contains(got, want) {
			t.Errorf("with %s: got %q, want %q", mark, got, want)
		}
	}
}

func TestATypeNameIsFoundInASolutionNearby(t *testing.T) {
	tree := memory(map[string]string{
		"work/Sales/App/App.sln":               "",
		"work/Sales/App/Maps/Maps.btproj":      msbuild("Maps", item("Order.xsd", "Sales", "Order")+item("Note.xsd", "Sales", "Note")),
		"work/Sales/App/Maps/Order.xsd":        schemaWith("Order"),
		"work/Sales/App/Maps/Note.xsd":         schemaWith("Note"),
		"work/Sales/App/Maps/Party.xsd":        schemaWith("Party"),
		"work/Sales/Web/Common.Price.xsd":      schemaWith("Price"),
		"work/Common/Schemas/Schemas.btproj":   msbuild("Common", item("Order.xsd", "Common", "Order")+item("Party.xsd", "Common", "Party")),
		"work/Common/Schemas/Order.xsd":        schemaWith("Order"),
		"work/Common/Schemas/Party.xsd":        schemaWith("Party"),
		"work/Elsewhere/Unrelated/Invoice.xsd": schemaWith("Invoice"),
	})
	for reference, want := range map[string]string{
		"Common.Order":   "../../../Common/Schemas/Order.xsd#",
		"Common.Party":   "Party.xsd#",
		"Common.Price":   "../../Web/Common.Price.xsd#",
		"Common.Note":    "Note.xsd, which its project names Sales.Note",
		"Common.Invoice": "cannot find",
	} {
		got := outcome(NewFiles(climbing{tree, "work/Sales/App/Maps"}).LocateSchema("M.btm", reference, ""))
		if isFound := strings.HasSuffix(want, "#"); isFound && got != want || !strings.Contains(got, want) {
			t.Errorf("%s: got %q, want %q", reference, got, want)
		}
	}
}

func TestUsedHoldsOnlyWhatMattered(t *testing.T) {
	files := NewFiles(memory(map[string]string{
		"A/A.btproj": msbuild("A", item("X.xsd", "Acme", "Order")), "A/X.xsd": schemaWith("X"), "B/B.btproj": msbuild("B", ""),
	}))
	file, _, err := files.LocateSchema("M.btm", "Acme.Order", "")
	if err != nil {
		t.Fatal(err)
	}
	if _, err := files.Read(file); err != nil {
		t.Fatal(err)
	}
	if got, want := files.Used(), []string{"A/A.btproj", "A/X.xsd"}; !slices.Equal(got, want) {
		t.Errorf("used %v, want %v", got, want)
	}
}

func TestReadOutsideTheWorkspace(t *testing.T) {
	_, err := NewFiles(memory(nil)).Read("../Order.xsd")
	if err == nil || !strings.Contains(err.Error(), "outside the workspace") {
		t.Errorf("got %v", err)
	}
}
