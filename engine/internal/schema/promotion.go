package schema

import (
	"cmp"
	"slices"
	"strings"

	"github.com/debatch/debatch/engine/internal/diag"
	"github.com/debatch/debatch/engine/internal/xmldoc"
)

// promotions reads the promoted and distinguished fields among an element's annotations.
func (b *builder) promotions(u unit, infos []xmldoc.Node) (found []Promotion) {
	for _, properties := range infos {
		if properties.Name().Local != "properties" {
			continue
		}
		for _, n := range appendBizTalkChildren(nil, properties, "property") {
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
	// BizTalk lists property schemas in an annotation, which can also supply a prefix that XML does not declare.
	var locations []string
	for _, imports := range appInfo(u.root, "imports") {
		for _, entry := range appendBizTalkChildren(nil, imports, "namespace") {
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
	// BizTalk's own properties have no file to find.
	if rest, ok := strings.CutPrefix(space, "http://schemas.microsoft.com/BizTalk/"); ok && strings.HasSuffix(rest, "-properties") {
		p.Builtin, p.Sensitive = systemProperty(local)
		return
	}
	if err := b.findProperty(u, n, locations, p); err != nil {
		b.report(copyOf(err)[0].In(u.source).Notef("needed", u.locate(n.Span()), "for the property %s", p.Name))
	}
}

// findProperty reads what a property schema says of a property. BizTalk knows such a schema by its namespace, so one
// that has been moved or renamed is sought by that. A file that is there but unreadable or ambiguous is an error,
// since it may be what marks the value as sensitive.
func (b *builder) findProperty(u unit, promotion xmldoc.Node, locations []string, p *Promotion) error {
	var missing string
	for _, location := range locations {
		file, err := b.locateSchema(u.path, location)
		if err != nil && diag.From(err)[0].Code == "file-not-found" {
			missing = location
			continue
		}
		if err != nil {
			return err
		}
		if found, err := b.readProperty(file, p); found || err != nil {
			return err
		}
	}
	files, wasSought := b.propertySchemas[p.Space]
	if !wasSought {
		files = b.deployedIn(u.path, p.Space)
		b.propertySchemas[p.Space] = files
	}
	for _, file := range files {
		if found, err := b.readProperty(file, p); found || err != nil {
			return err
		}
	}
	if missing != "" && len(files) == 0 && !wasSought {
		warning := diag.Warnf("property-schema-missing", "cannot find the property schema %s, so none of its properties counts as sensitive", missing).
			Hintf("put it beside this schema, under any name; until then each property has the type of its field, and is shown in reports")
		b.schema.Warnings = append(b.schema.Warnings, u.at(promotion, warning))
	}
	return nil
}

// readProperty looks for a property in one file.
func (b *builder) readProperty(file string, p *Promotion) (found bool, err error) {
	d, err := b.document(file)
	if err != nil {
		return false, err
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
			return true, nil
		}
	}
	return false, nil
}

// completePromotions adds what the declarations of the promoted nodes say. It also makes a field sensitive under every
// name if it is under one, since a field is often both promoted and distinguished.
func (e *Element) completePromotions() {
	ways := make([][]place, len(e.Promotions))
	for i := range e.Promotions {
		ways[i] = trace(e, pathSteps(e.Promotions[i].XPath))
		if len(ways[i]) > 0 {
			e.Promotions[i].takeFromField(ways[i][len(ways[i])-1])
		}
	}
	for i, secret := range slices.Clone(e.Promotions) {
		if !secret.Sensitive {
			continue
		}
		for j := range e.Promotions {
			if p := &e.Promotions[j]; p.XPath == secret.XPath || endsAtOrAbove(ways[j], ways[i]) {
				p.Sensitive = true
			}
		}
	}
}

// endsAtOrAbove reports whether a way leads to the same declaration as another, or to a record that holds it.
func endsAtOrAbove(way, other []place) bool {
	return len(way) > 0 && len(way) <= len(other) && way[len(way)-1].wildcard == nil && slices.Equal(way, other[:len(way)])
}

// takeFromField takes the default value from the field's declaration, and the type if no property schema gave one.
func (p *Promotion) takeFromField(field place) {
	var implied *string
	var t *Type
	switch {
	case field.attribute != nil:
		implied = cmp.Or(field.attribute.Fixed, field.attribute.Default)
		t = field.attribute.Type
	case field.element != nil:
		implied = cmp.Or(field.element.Fixed, field.element.Default)
		t = field.element.Type
	default:
		return
	}
	if implied != nil {
		p.Default = *implied
	}
	if t.text != nil {
		p.FieldType = t.Builtin
	}
	if p.Builtin == "" && !p.Distinguished && t.text != nil {
		p.Builtin = t.Builtin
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
