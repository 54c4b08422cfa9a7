package btm

import (
	"net/url"
	"strings"

	"github.com/debatch/debatch/engine/internal/functoid"
)

// standInFunction returns the qualified name of the function that calls a stand-in.
func (g *generator) standInFunction(name, mode, reason string) string {
	g.linker.reasons[name] = reason
	return g.prefixes.numbered("stand-in", standInNamespace+url.PathEscape(name)) + ":" + mode
}

// callCustom calls a functoid that does not come with BizTalk: its code in the .btm.cs, or else its stand-in.
func (g *generator) callCustom(sh *shape, s scope) functoid.Operand {
	if function := g.thirdPartyFunction(sh); function != "" {
		return g.variable(sh, functoid.Invoke(function, functoid.Any, g.inputValues(sh.inputs, s)))
	}
	name := sh.name()
	if fid := sh.element.AttrText("Functoid-FID"); !strings.HasSuffix(name, fid) {
		name += " (functoid " + fid + ")"
	}
	reason := "the code of " + name + " is not in the map"
	if class := sh.element.AttrText("Functoid-CLSID"); class != "" {
		reason += ", but in an assembly with the CLSID " + class
	}
	if g.thirdParty != nil && g.thirdParty.isOlder {
		reason += "; " + g.linker.mapName + ".cs is older than the map and may hold another functoid's, so build the project again, " +
			"or touch that file if no functoid has been replaced"
	} else {
		reason += "; it is taken from " + g.linker.mapName + ".cs only if that lies beside the map and has the same calls"
	}
	function := g.standInFunction(sh.name(), resultOrFailure, reason)
	return g.variable(sh, functoid.Invoke(function, functoid.String, g.inputValues(sh.inputs, s)))
}

// callDatabase compiles Value Extractor and Error Return. The stand-in gets the four inputs of their
// Database Lookup and the column to extract. Its failure fails the message, unless an Error Return takes it.
func (g *generator) callDatabase(sh *shape, s scope) functoid.Operand {
	lookup := sh.first().shape()
	if lookup != nil && lookup.kind == nil {
		return g.callCustom(sh, s) // it reads the result of a third party's lookup
	}
	if !lookup.is(functoid.DatabaseLookup) {
		g.reject(sh, "needs a link from a Database Lookup functoid as input 1")
		return nothing()
	}
	if !g.checkArity(lookup) {
		return nothing()
	}
	// Error Return must make the same call as a Value Extractor of its lookup, so it borrows that one's column.
	mode, extractor := resultOrFailure, sh
	for _, l := range lookup.outputs {
		if l.toShape.is(functoid.ErrorReturn) {
			mode = resultOrEmpty
		} else if extractor.is(functoid.ErrorReturn) && l.toShape.is(functoid.ValueExtractor) {
			extractor = l.toShape
		}
	}
	if sh.is(functoid.ErrorReturn) {
		mode = failureOrEmpty
	}
	var column input
	if len(extractor.inputs) > 1 {
		column = extractor.inputs[1]
	}
	// The name takes in the table and then the column, as far as they are constants.
	name := lookup.name()
	for _, part := range []input{lookup.inputs[2], column} {
		if part.link != nil || part.constant == "" {
			break
		}
		name += "/" + part.constant
	}
	function := g.standInFunction(name, mode, name+" needs a database, which a map cannot reach here")
	return g.variable(sh, functoid.Invoke(function, functoid.String, append(g.inputValues(lookup.inputs, s), g.inputValue(column, s))))
}
