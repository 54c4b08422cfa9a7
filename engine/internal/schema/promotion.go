package schema

import (
	"cmp"
	"strings"

	"github.com/debatch/debatch/engine/internal/diag"
	"github.com/debatch/debatch/engine/internal/xmldoc"
)

// promotions reads the promoted and distinguished fields that an element declares.
func (b *builder) promotions(u unit, element xmldoc.Node) (found []Promotion) {
	for _, properties := range appInfo(element, "properties") {
		for _, n := range bizTalkChildren(properties, "property") {
			p := Promotion{XPath: token(n, "xpath"), Distinguished: isTrue(token(n, "distinguished")), Location: u.locate(n.Span())}
			switch name := token(n, "name"); {
			case p.XPath == "" || name == "" && !p.Distinguished:
				b.fail(u, n, invalid("a promotion needs an xpath, and either a name or distinguished=\"true\""))
				continue
			case p.Distinguished:
				p.Space, p.Name = DistinguishedNamespace, p.XPath
			default:
				b.describeProperty(u, n, name, &p)
			}
			found = append(found, p)
		}
	}
	return found
}

// describeProperty resolves a property's name, and adds what its property schema says if that is at hand.
func (b *builder) describeProperty(u unit, n xmldoc.Node, name string, p *Promotion) {
	prefix, local := splitQName(name)
	space, declared := n.LookupPrefix(prefix)
	var locations []string
	for _, imports := range appInfo(u.root, "imports") {
		for _, entry := range bizTalkChildren(imports, "namespace") {
			if token(entry, "prefix") == prefix && (!declared || prefix == "") {
				space, declared = token(entry, "uri"), true
			}
			if token(entry, "uri") == space {
				locations = append(locations, token(entry, "location"))
			}
		}
	}
	if !declared {
		b.fail(u, n, invalid("the prefix %s of the property %s is not declared", prefix, local).
			Hintf(`add xmlns:%s="…" to xs:schema, with the property schema's namespace`, prefix))
	}
	p.Space, p.Name = space, local
	if rest, ok := strings.CutPrefix(space, "http://schemas.microsoft.com/BizTalk/"); ok && strings.HasSuffix(rest, "-properties") {
		p.Builtin, p.Sensitive = systemProperty(local)
		return
	}
	for _, location := range locations {
		if b.readProperty(u, n, location, p) {
			return
		}
	}
}

// readProperty looks for a property in one file. The file is optional, but one that is there and unreadable or ambiguous
// is an error, since it may be what marks the value as sensitive.
func (b *builder) readProperty(u unit, promotion xmldoc.Node, location string, p *Promotion) bool {
	file, _, err := b.loader.files.LocateSchema(u.path, location, "")
	var d *document
	if err == nil {
		d, err = b.loader.document(file)
	} else if diag.From(err)[0].Code == "file-not-found" {
		return false
	}
	if err != nil {
		b.report(copyOf(err)[0].In(u.source).Notef("needed", u.locate(promotion.Span()), "for the property %s", p.Name))
		return false
	}
	for n := range d.root.Elements() {
		if isXSD(n, "element") && token(n, "name") == p.Name {
			typeName := token(n, "type")
			if inline := firstChild(n, "simpleType "); inline.Valid() && firstChild(inline, "restriction ").Valid() {
				typeName = token(firstChild(inline, "restriction "), "base")
			}
			if _, local := splitQName(typeName); builtinType(local) != nil {
				p.Builtin = local
			}
			sensitive := d.annotation(n, "fieldInfo").text("isSensitive")
			p.Sensitive = strings.EqualFold(sensitive, "yes") || isTrue(strings.ToLower(sensitive))
			return true
		}
	}
	return false
}

// findDefault looks up the declaration of the node that is promoted.
func (p *Promotion) findDefault(root *Element) {
	places := trace(root, pathSteps(p.XPath))
	if places == nil {
		return
	}
	var implied *string
	switch last := places[len(places)-1]; {
	case last.attribute != nil:
		implied = cmp.Or(last.attribute.Fixed, last.attribute.Default)
	case last.element != nil:
		implied = cmp.Or(last.element.Fixed, last.element.Default)
	}
	if implied != nil {
		p.Default = *implied
	}
}

// systemProperty returns the type of a property in BizTalk's own property schemas, and whether it is a secret.
func systemProperty(name string) (builtin string, sensitive bool) {
	switch name {
	case "InterchangeSequenceNumber", "RetryCount", "RetryInterval", "ActualRetryCount":
		return "int", false
	case "LastInterchangeMessage", "AckRequired", "IsSolicitResponse", "RouteDirectToTP", "AllowUnrecognizedMessage", "PromotePropertiesOnly":
		return "boolean", false
	case "FileCreationTime":
		return "dateTime", false
	}
	return "string", strings.HasSuffix(name, "Password") || name == "SSOTicket"
}
