package step_test

import (
	"testing"

	"github.com/debatch/debatch/engine/internal/enginetest"
)

func TestPortsHaveMapsAndComponents(t *testing.T) {
	extra := map[string]string{
		"lib/Acme.btproj": enginetest.Project(map[string]string{"a.btm": "PayToNote", "in.btp": "ReadPays"}),
		"lib/a.btm":       enginetest.Map(`..\Pay.xsd`, "Pay/R/Region", `..\Note.xsd`, "Note/R/From"),
		"lib/in.btp":      enginetest.Pipeline([]string{"3", "Acme.Archive"}, []string{"5", "FFDasmComp"}),
		"json.btp":        enginetest.Pipeline([]string{"3", "JsonDecoder", "RootNode=Pay"}, []string{"5", "XmlDasmComp"}),
	}
	const note = "<Note><R><From>EU</From></R></Note>\n"
	enginetest.Cases{
		"a receive port's map promotes, and other types pass": {
			Config: "receive: {maps: Acme.PayToNote}\nsend: [filter: Sender = 'EU' or BTS.MessageType = 'Other']",
			Extra:  extra, Inputs: []string{"<Pay><R><Region>EU</Region></R></Pay><Other/>"}, Stream: note + "<Other/>\n",
		},
		"a send port's map follows its filter, and is its own": {
			Config: "receive: {schema: Pay.xsd}\nsend: [{filter: BTS.MessageType = 'Pay', maps: lib/a.btm}, {filter: BTS.MessageType = 'Pay', schema: Pay.xsd}]",
			Extra:  extra, Inputs: []string{"P,1,EU,2\n"}, Stream: note + "P,1,EU,2\n",
		},
		"names of types, and a component that sets": {
			Config: "receive: {pipeline: 'Acme.ReadPays, Acme', schema: Pay.xsd}\nsteps: [{map: Acme.PayToNote, when: Kept}]\ncomponents: {Archive: {set: {Kept: 'true()'}}}",
			Extra:  extra, Inputs: []string{"P,1,EU,2\n"}, Stream: note,
		},
		"a default pipeline": {Config: "receive: {pipeline: PassThruReceive}\nsend: [pipeline: PassThruTransmit]", Inputs: []string{"any\r\n"}, Stream: "any\r\n"},
		"JSON":               {Config: "receive: {pipeline: json.btp, maps: lib/a.btm}", Extra: extra, Inputs: []string{`{"R": {"Region": "EU"}}`}, Stream: note},
	}.Check(t)
}
