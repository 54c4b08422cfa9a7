package messagebox_test

import (
	"slices"
	"testing"

	"github.com/debatch/debatch/engine/internal/enginetest"
)

const (
	payments = "receive: {schema: Pay.xsd, recoverable: true}\n"
	east     = "<Pay><R><Id>1</Id><Region>east</Region><Amount>1</Amount></R></Pay>"
)

func TestWhoGetsAMessage(t *testing.T) {
	enginetest.Cases{
		"every port that matches": {
			Config: payments + "send: [{filter: Region = 'east'}, {filter: Region = 'west'}, {schema: Pay.xsd}]", Inputs: []string{"P,1,east,1\n"},
			Stream: east + "\nP,1,east,1\n",
		},
		"none, if one of them fails": {
			Config: payments + "send: [{}, {filter: Region = 'west', schema: Note.xsd}]", Inputs: []string{"P,2,west,1\nP,1,east,1\n"},
			Stream: east + "\n", Suspended: 1, Says: "expected Note",
		},
		"none, and each filter says why": {
			Config: payments + "send: [{filter: Region = 'west'}, {name: odd, filter: not(Region)}]", Inputs: []string{"P,1,east,1\n"},
			Suspended: 1, Says: "port odd:",
		},
		"what one port promotes, no other sees": {
			Config: "send: [{schema: Pay.xsd, promote: true, filter: Region}, {filter: Region}]", Inputs: []string{east},
			Stream: "P,1,east,1\n",
		},
	}.Check(t)
}

func TestEachRecordNamesItsOwnPorts(t *testing.T) {
	p := enginetest.Load(t, payments+"send: [{name: e, filter: Region = 'east'}, {name: all}]")
	var got [][]string
	for m, err := range p.Run(t.Context(), enginetest.Input("P,1,east,1\nP,2,west,1\n")) {
		if err != nil {
			t.Fatal(err)
		}
		got = append(got, m.Ports)
	}
	if !slices.EqualFunc(got, [][]string{{"e", "all"}, {"all"}}, slices.Equal) {
		t.Errorf("got %v", got)
	}
}
