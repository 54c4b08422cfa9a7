package xlang_test

import (
	"strings"
	"testing"

	"github.com/debatch/debatch/engine"
	"github.com/debatch/debatch/engine/author"
	"github.com/debatch/debatch/engine/internal/enginetest"
)

func enlisted(party, sendPort string) string {
	return `<EnlistedParty Name="` + party + `"><Mappings><Mapping PortTypeName="Acme.Anything" OperationName="Put">` +
		`<SendPortRef Name="` + sendPort + `"/></Mapping></Mappings></EnlistedParty>`
}

var tradeBindings = enginetest.Bindings(
	[]enginetest.Port{{Name: "Orders", Receive: "XMLReceive"}},
	[]enginetest.Port{{Name: "ToNorth"}, {Name: "ToSouth", Outbound: []string{"Acme.ToAck"}}},
	`<ModuleRefCollection><ModuleRef><Services><Service Name="Acme.Main">
		<Ports><Port Name="__Link_Orders"><ReceivePortRef Name="Orders"/></Port></Ports>
		<Roles><Role Name="Buyer"><EnlistedParties>`+enlisted("North", "ToNorth")+enlisted("South", "ToSouth")+`</EnlistedParties></Role></Roles>
	</Service></Services></ModuleRef></ModuleRefCollection>
	<PartyCollection><Party Name="South"><Aliases><PartyAlias Name="Number" Qualifier="DUNS" Value="42"/></Aliases></Party></PartyCollection>`)

func TestARoleLinkSendsToThePortOfItsParty(t *testing.T) {
	cleaned, err := author.CleanBindings("b.xml", []byte(tradeBindings))
	if err != nil {
		t.Fatal(err)
	}
	const mapped = "<Ack><Id>A</Id></Ack>"
	for name, c := range map[string]struct {
		party, sender string
		want          scenario
	}{
		"by name":          {party: `"north", "OrganizationName"`, want: scenario{sent: []string{small}}},
		"by another alias": {party: `"42", "DUNS"`, want: scenario{sent: []string{mapped}}},
		"the sender":       {sender: "South", want: scenario{sent: []string{mapped}}},
		"not enlisted":     {party: `"West", "OrganizationName"`, want: scenario{states: "suspended", reported: "the bindings enlist North, South"}},
		"no party":         {want: scenario{states: "suspended", reported: "needs-party"}},
	} {
		t.Run(name, func(t *testing.T) {
			body := "activate receive (Link[Acme.Orders].Put, order);"
			if c.party != "" {
				body += "Link(Microsoft.XLANGs.BaseTypes.DestinationParty) = new Microsoft.XLANGs.BaseTypes.Party(" + c.party + ");"
			}
			services := "servicelinktype Trade { Seller { Orders }; Buyer { Anything }; };" +
				bare("servicelink implements Trade.Seller Link;", body+"send (Link[Acme.Anything].Put, order);")
			for _, bindings := range []string{tradeBindings, string(cleaned)} {
				files := tree(services, "b.xml", bindings)
				files["debatch.yaml"].Data = []byte("application: {source: ., bindings: b.xml}")
				arrival := engine.Arrival{Port: "Orders", Reader: strings.NewReader(small), Properties: map[string]string{"BTS.SourceParty": c.sender}}
				c.want.check(t, run(t, files, arrival))
			}
		})
	}
}
