package schema

import (
	"strings"

	"github.com/debatch/debatch/engine/internal/diag"
	"github.com/debatch/debatch/engine/internal/xmldoc"
)

const (
	groupWords     = "sequence choice all group "
	attributeWords = "attribute attributeGroup anyAttribute "
	facetWords     = "enumeration pattern length minLength maxLength minInclusive maxInclusive minExclusive maxExclusive totalDigits fractionDigits whiteSpace "
	occursWords    = "minOccurs maxOccurs "
)

// grammar returns the attributes and children that an XSD element may have, besides id and annotation.
func grammar(local string) (attributes, children string) {
	switch local {
	case "schema":
		return "targetNamespace elementFormDefault attributeFormDefault blockDefault finalDefault version ",
			"element complexType simpleType attribute group attributeGroup import include redefine notation "
	case "element":
		return "name type ref " + occursWords + "default fixed nillable form abstract substitutionGroup block final ", "complexType simpleType key keyref unique "
	case "attribute":
		return "name type ref use default fixed form ", "simpleType "
	case "complexType":
		return "name mixed abstract block final ", groupWords + attributeWords + "simpleContent complexContent "
	case "simpleType":
		return "name final ", "restriction list union "
	case "sequence", "choice":
		return occursWords, "element sequence choice group any "
	case "all":
		return occursWords, "element "
	case "group":
		return "name ref " + occursWords, "sequence choice all "
	case "attributeGroup":
		return "name ref ", attributeWords
	case "any":
		return "namespace processContents " + occursWords, ""
	case "anyAttribute":
		return "namespace processContents ", ""
	case "simpleContent", "complexContent":
		return "mixed ", "extension restriction "
	case "extension":
		return "base ", groupWords + attributeWords
	case "restriction":
		return "base ", facetWords + groupWords + attributeWords + "simpleType "
	case "list":
		return "itemType ", "simpleType "
	case "union":
		return "memberTypes ", "simpleType "
	case "import", "include":
		return "namespace schemaLocation ", ""
	case "redefine":
		return "schemaLocation ", "complexType simpleType group attributeGroup "
	case "key", "keyref", "unique":
		return "name refer ", "selector field "
	case "selector", "field":
		return "xpath ", ""
	case "notation":
		return "name public system ", ""
	}
	return "value fixed ", ""
}

// hasWord reports whether a list of words, each followed by a space, has one.
func hasWord(words, word string) bool {
	start := 0
	for end := range len(words) {
		if words[end] != ' ' {
			continue
		}
		if words[start:end] == word {
			return true
		}
		start = end + 1
	}
	return false
}

func (d *document) checkGrammar(n xmldoc.Node) *diag.Diagnostic {
	attributes, children := grammar(n.Name().Local)
	for attribute := range n.Attributes() {
		if name := attribute.Name(); name.Space == "" && name.Local != "id" && !hasWord(attributes, name.Local) {
			problem := invalid("%s cannot have the attribute %s", n.Name().Qualified, name.Local)
			if !suggest(problem, name.Local, strings.Fields(attributes)) {
				problem.Hintf("it can have %s; BizTalk's settings belong in an annotation", alternatives(strings.Fields(attributes)))
			}
			return d.at(n, problem)
		}
	}
	for child := range n.Elements() {
		switch name := child.Name(); {
		case isXSD(child, "annotation"):
		case name.Space != XSDNamespace:
			return d.at(child, invalid("%s is in %s, and so cannot stand in %s", name.Qualified, describeSpace(name.Space), n.Name().Qualified).
				Hintf("give it the prefix of XSD or, if it is an annotation, put it inside xs:annotation and xs:appinfo"))
		case hasWord("assert assertion alternative openContent defaultOpenContent override explicitTimezone ", name.Local):
			return d.at(child, unsupported("%s belongs to XSD 1.1", name.Qualified).Hintf("BizTalk and Debatch read XSD 1.0; remove it"))
		case !hasWord(children, name.Local):
			problem := invalid("%s cannot stand in %s", name.Qualified, n.Name().Qualified)
			if name.Local == "element" {
				problem.Hintf("an element's children go inside xs:complexType and xs:sequence")
			} else if !suggest(problem, name.Local, strings.Fields(children)) {
				problem.Hintf("it can hold %s", alternatives(strings.Fields(children+"annotation")))
			}
			return d.at(child, problem)
		default:
			if problem := d.checkGrammar(child); problem != nil {
				return problem
			}
		}
	}
	return nil
}
