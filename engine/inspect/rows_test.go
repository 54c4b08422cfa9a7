package inspect_test

import (
	"testing"
	"testing/fstest"

	"github.com/debatch/debatch/engine/inspect"
)

func TestEachRowOfATableIsATurn(t *testing.T) {
	const root = `/*[local-name()='&lt;Schema&gt;']/*[local-name()='M']`
	const field = root + `/*[local-name()='a']`
	files := fstest.MapFS{"M.xsd": record("M", "", "a"), "table.btm": {Data: []byte(`<mapsource Name="BizTalk Map" Version="2">
		<SrcTree><Reference Location="M.xsd"/></SrcTree><TrgTree><Reference Location="M.xsd"/></TrgTree><Pages><Page Name="1"><Links>
		<Link LinkID="1" LinkFrom="` + root + `" LinkTo="1"/><Link LinkID="2" LinkFrom="1" LinkTo="` + field + `"/>
		<Link LinkID="3" LinkFrom="1" LinkTo="2"/><Link LinkID="4" LinkFrom="2" LinkTo="` + field + `"/></Links><Functoids>
		<Functoid FunctoidID="1" Functoid-FID="703"><Input-Parameters><Parameter Type="link" Value="1"/><Parameter Type="constant" Value="1"/>
		<Parameter Type="constant" Value="home" Guid="h"/><Parameter Type="constant" Value="work" Guid="w"/></Input-Parameters>
		<TableLoopingData Rows="2" Columns="1" Gated="No"><Row><Column Value="h"/></Row><Row><Column Value="w"/></Row></TableLoopingData></Functoid>
		<Functoid FunctoidID="2" Functoid-FID="704"><Input-Parameters><Parameter Type="link" Value="3"/><Parameter Type="constant" Value="1"/>
		</Input-Parameters></Functoid></Functoids></Page></Pages></mapsource>`)}}
	run := do(inspect.Open(files).Load([]byte("steps: [map: table.btm]")), inspect.Input{Data: []byte("<M><a/></M>")})
	for i, value := range []string{"home", "work"} {
		turns := run.PathOf(inOutput(t, run, value), -1).Lighting("table.btm").Turns
		if len(turns) != 1 || turns[0].Position != i+1 || turns[0].Size != 2 {
			t.Errorf("%s is written in the turns %v", value, turns)
		}
	}
}
