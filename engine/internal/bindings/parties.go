package bindings

import (
	"slices"
	"strings"

	"github.com/debatch/debatch/engine/internal/property"
	"github.com/debatch/debatch/engine/internal/xmldoc"
)

// OrganizationName is the qualifier of the alias that every party has, which is its name.
const OrganizationName = "OrganizationName"

// Party is a trading partner.
type Party struct {
	Name    string
	Aliases []Alias
}

// Alias is one way to name a party, such as by its DUNS number.
type Alias struct{ Qualifier, Value string }

// Enlistment gives a party's send port for one operation of a role link. PortType is without its module.
type Enlistment struct{ Party, PortType, Operation, SendPort string }

// PartyKnownAs returns the name of the party with an alias, or "".
func (b *Bindings) PartyKnownAs(alias Alias) string {
	isSame := func(other Alias) bool {
		return strings.EqualFold(other.Qualifier, alias.Qualifier) && strings.EqualFold(other.Value, alias.Value)
	}
	for _, party := range b.Parties {
		if slices.ContainsFunc(party.Aliases, isSame) {
			return party.Name
		}
	}
	if strings.EqualFold(alias.Qualifier, OrganizationName) {
		return alias.Value
	}
	return ""
}

func partyOf(element xmldoc.Node) *Party {
	party := &Party{Name: element.AttrText("Name")}
	for alias := range below(element, "Aliases", "PartyAlias") {
		party.Aliases = append(party.Aliases, Alias{Qualifier: alias.AttrText("Qualifier"), Value: safeAlias(alias)})
	}
	return party
}

func safeAlias(alias xmldoc.Node) string {
	if property.IsCredential(alias.AttrText("Name")) {
		return property.Mask
	}
	return safeValue(alias.AttrText("Qualifier"), alias.AttrText("Value"))
}

func enlistmentsOf(service xmldoc.Node) (all []Enlistment) {
	for party := range below(service, "Roles", "Role", "EnlistedParties", "EnlistedParty") {
		for mapping := range below(party, "Mappings", "Mapping") {
			portType := mapping.AttrText("PortTypeName")
			enlistment := Enlistment{
				Party:     party.AttrText("Name"),
				PortType:  portType[strings.LastIndexByte(portType, '.')+1:],
				Operation: mapping.AttrText("OperationName"),
				SendPort:  nameAt(mapping, "SendPortRef"),
			}
			if enlistment.SendPort != "" {
				all = append(all, enlistment)
			}
		}
	}
	return all
}
