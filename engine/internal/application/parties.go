package application

import (
	"slices"
	"strings"

	"github.com/debatch/debatch/engine/internal/bindings"
	"github.com/debatch/debatch/engine/internal/diag"
	"github.com/debatch/debatch/engine/internal/host"
)

// bindToParties notes the send ports of the parties that are enlisted for a port of a role link. It reports whether there are any.
func (p *Plan) bindToParties(orchestration string, port *host.Port) bool {
	for _, enlistment := range p.Bindings.Enlistments[orchestration] {
		if !port.Receives && enlistment.PortType == port.LinkedType {
			p.enlisted[port] = append(p.enlisted[port], enlistment)
			p.addSendPort(bindings.Port{Name: enlistment.SendPort, IsTwoWay: port.IsTwoWay})
		}
	}
	return len(p.enlisted[port]) > 0
}

// destinationOf returns the physical side of a send. That of a role link depends on the party and the operation.
func (p *Plan) destinationOf(s *host.Sending) (bindings.Bound, error) {
	enlisted := p.enlisted[s.Port]
	if len(enlisted) == 0 {
		return p.bound[s.Port], nil
	}
	party := p.Bindings.PartyKnownAs(bindings.Alias(s.Party))
	var others []string
	for _, enlistment := range enlisted {
		if enlistment.Operation != s.Operation {
			continue
		}
		if strings.EqualFold(enlistment.Party, party) {
			return bindings.Bound{SendPort: enlistment.SendPort}, nil
		}
		others = append(others, enlistment.Party)
	}
	if s.Party.Value == "" {
		problem := diag.Errorf("needs-party", "the role link port %s has no party to send to", s.Port.Name).
			Hintf("no party is resolved here, so give the input properties: {BTS.SourceParty: NAME}; the bindings enlist %s", listOf(others))
		return bindings.Bound{}, host.Lack{List: diag.List{problem}}
	}
	return bindings.Bound{}, diag.Errorf("no-subscriber", "no party with the %s %s is enlisted for %s of %s",
		s.Party.Qualifier, diag.Value(s.Party.Value), s.Operation, s.Port.Name).Hintf("the bindings enlist %s", listOf(others))
}

// SendPortsOf returns the send ports that a logical port is bound to: itself, through a group, or through parties.
func (p *Plan) SendPortsOf(port *host.Port) (names []string) {
	bound := p.bound[port]
	if bound.SendPort != "" {
		return []string{bound.SendPort}
	}
	for _, group := range p.Bindings.Groups {
		if bound.Group != "" && group.Name == bound.Group {
			return group.Members
		}
	}
	for _, enlistment := range p.enlisted[port] {
		if !slices.Contains(names, enlistment.SendPort) {
			names = append(names, enlistment.SendPort)
		}
	}
	return names
}
