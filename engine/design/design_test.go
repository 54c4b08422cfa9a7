package design

import (
	"io/fs"
	"os"
	"strings"
	"testing"
	"testing/fstest"
)

const order = "/Orders/List/<Sequence>/Order"

func opened(t *testing.T, fsys fs.FS, name string) *Schema {
	t.Helper()
	s, err := Open(fsys, name)
	if err != nil {
		t.Fatal(err)
	}
	return s
}

func apply(t *testing.T, s *Schema, id string, edit func(*Node) error) Changed {
	t.Helper()
	n := s.Find(id)
	if n.ID() != id {
		t.Fatalf("there is no %s", id)
	}
	changed, err := s.Change(func() (*Node, error) { return n, edit(n) })
	if err != nil {
		t.Fatal(err)
	}
	return changed
}

func set(key, value string) func(*Node) error {
	return func(n *Node) error { return n.Set(key, value) }
}

func outline(n *Node) string {
	var children []string
	if !n.IsRecursive() {
		for _, child := range n.Children() {
			children = append(children, outline(child))
		}
	}
	return strings.TrimSuffix(n.Step()+"("+strings.Join(children, " ")+")", "()")
}

func TestTheTreeFollowsTypesReferencesAndGroups(t *testing.T) {
	s := opened(t, os.DirFS("testdata"), "Order.xsd")
	want := "Order(@made ShipTo(@gate Town Within(Town Within)) Buyer(<All>(Town Credit(@currency))) <Group:Payment>(Card Cash) Note Code Note)"
	if got := outline(s.Find(order)); got != want {
		t.Errorf("the tree is %s", got)
	}
	for id, want := range map[string]string{
		"/Orders/Sender":            "The type Address is shared by 3 places.",
		order + "/Note#2":           "The element Note is shared by 2 places.",
		order + "/Buyer/<All>/Town": "The element Buyer, in Parties.xsd, is imported.",
	} {
		if got := s.Find(id).Sharing(); !strings.HasPrefix(got, want) {
			t.Errorf("%s: %q", id, got)
		}
	}
}

func TestAnEditReplacesExactlyItsText(t *testing.T) {
	for name, test := range map[string]struct {
		id, file     string
		edit         func(*Node) error
		replacements []string
	}{
		"a name in a shared type, and the path through it": {
			order + "/ShipTo/Town", "Order.xsd", set(Name, "City"),
			[]string{"name='Town'", "name='City'", "/*[local-name()='Town'][1]", "/*[local-name()='City' and namespace-uri()='urn:orders'][1]"},
		},
		"a global name, and its references": {order + "/Note", "Order.xsd", set(Name, "Remark"), []string{"Note'", "Remark'"}},
		"an imported type":                  {order + "/Buyer/<All>/Town", "Parties.xsd", set(DataType, "int"), []string{`"Town" type="xs:string"`, `"Town" type="xs:int"`}},
		"a field after a comment": {
			order, "Order.xsd", func(n *Node) error { return second(n.Add(Field, "Code", 2)) },
			[]string{"home -->\n", "home -->\n\t\t\t\t\t\t\t\t\t\t<element name='Code2' type='string'/>\n"},
		},
	} {
		before, _ := os.ReadFile("testdata/" + test.file)
		changed := apply(t, opened(t, os.DirFS("testdata"), "Order.xsd"), test.id, test.edit)
		if want := strings.NewReplacer(test.replacements...).Replace(string(before)); string(changed.Files[test.file]) != want || len(changed.Files) != 1 {
			t.Errorf("%s:\n%s", name, changed.Files)
		}
	}
}

func TestARefusalSaysWhy(t *testing.T) {
	for want, test := range map[string]struct {
		id   string
		edit func(*Node) error
	}{
		"try ShipVia":                       {order + "/Code", set(Name, "ship via")},
		"already has a node named ShipTo":   {order + "/Code", set(Name, "ShipTo")},
		"stand for two different nodes":     {order + "/Code", set(MinOccurs, "0")},
		"which its type does not allow":     {order + "/Code", set(Default, "too long")},
		`"x", which its type does not`:      {"/Depot/@gate", set(Default, "x")},
		"it is used in 2 places":            {"/Note", (*Node).Delete},
		"<Sequence> repeats":                {order + "/Code", set(Promoted, "true")},
		"give it its own copy first":        {order + "/ShipTo", (*Node).Dissolve},
		"holds text":                        {order + "/Buyer/<All>/Credit", func(n *Node) error { return second(n.Add(Field, "A", 0)) }},
		"cannot move to a place in Parties": {order + "/Code", func(n *Node) error { return n.MoveTo(n.schema.Find(order+"/Buyer/<All>"), 0) }},
	} {
		s := opened(t, os.DirFS("testdata"), "Order.xsd")
		n := s.Find(test.id)
		if _, err := s.Change(func() (*Node, error) { return n, test.edit(n) }); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("want %q, got %v", want, err)
		}
	}
}

func TestARecordWithItsOwnCopyChangesAlone(t *testing.T) {
	s := opened(t, os.DirFS("testdata"), "Order.xsd")
	apply(t, s, "/Orders/Sender", (*Node).Unshare)
	apply(t, s, "/Orders/Sender/Town", set(Name, "City"))
	if s.Find("/Address").Member("Town") == nil || s.Find("/Orders/Sender/City").Get(Distinguished) != "true" {
		t.Errorf("%s", s.main.Bytes())
	}
}

func TestAFlatRecordKeepsItsAttributesInPlace(t *testing.T) {
	blank, err := Blank("Root", "\r\n")
	if err != nil {
		t.Fatal(err)
	}
	s := opened(t, fstest.MapFS{"a.xsd": {Data: blank}}, "a.xsd")
	apply(t, s, "/Root/Record", func(n *Node) error { return n.FitFields([]string{`a,"b,c",d`}) })
	apply(t, s, "/Root/Record/Field2", set(AsAttribute, "true"))
	apply(t, s, "/Root/Record/Field3", func(n *Node) error { return n.MoveTo(n.Parent, 0) })
	record := s.Find("/Root/Record")
	var got []string
	for _, member := range record.Members() {
		got = append(got, member.Step()+member.Get(sequenceNumber)+member.Get(WrapCharacter))
	}
	if strings.Join(got, " ") != `Field31 Field12 @Field23"` {
		t.Errorf("%q in:\n%s", got, s.main.Bytes())
	}
}

func TestRenamingChangesOnlyPathsThatMustMeanTheNode(t *testing.T) {
	s := opened(t, os.DirFS("testdata"), "Order.xsd")
	changed := apply(t, s, "/Orders/Sender/Town", set(Name, "City"))
	renaming := NewRenaming(s.Find(changed.Node), "Town", nil)
	for before, want := range map[string]string{
		"/o:Orders/o:Sender/o:Town":                         "/o:Orders/o:Sender/o:City",
		"//ShipTo[Town = 'Town']/Within/Town | $Town":       "//ShipTo[City = 'Town']/Within/City | $Town",
		"concat(Buyer/Town, Sender/*[local-name()='Town'])": "concat(Buyer/Town, Sender/*[local-name()='City'])",
		"count(/*/Sender/Within/../Town) * 2 div Town(1)":   "count(/*/Sender/Within/../City) * 2 div Town(1)",
		"//Town": "doubtful",
	} {
		got, isDoubtful := renaming.InPath(before)
		if isDoubtful && got == before {
			got = "doubtful"
		}
		if got != want {
			t.Errorf("%s became %s", before, got)
		}
	}

	const parts = `<mapsource><SrcTree><xs:schema xmlns:xs="http://www.w3.org/2001/XMLSchema"><xs:import schemaLocation="Order.xsd"/></xs:schema></SrcTree>
<Link LinkFrom="/*[local-name()='&lt;Schema&gt;']/*[local-name()='Root']/*[local-name()='InputMessagePart_0']/*[local-name()='Orders']/*[local-name()='Sender']/*[local-name()='NAME']"
 LinkTo="/*[local-name()='&lt;Schema&gt;']/*[local-name()='Orders']/*[local-name()='Sender']/*[local-name()='Town']"/></mapsource>`
	const stylesheet = `<t:stylesheet xmlns:t="http://www.w3.org/1999/XSL/Transform" version="1.0"><t:template match="/">
<t:for-each select="//ShipTo"><Town a="{NAME}"><t:value-of select="NAME"/></Town></t:for-each>
<t:for-each select="//Buyer"><t:value-of select="Town"/></t:for-each>
<Orders><Sender><NAME>Town</NAME></Sender></Orders></t:template></t:stylesheet>`
	for name, text := range map[string]string{"a.xsl": stylesheet, "a.btm": parts} {
		renaming.fsys = s.fsys.with(map[string][]byte{name: []byte(strings.ReplaceAll(text, "NAME", "Town"))})
		if got, isDoubtful := renaming.InFile(name); string(got) != strings.ReplaceAll(text, "NAME", "City") || isDoubtful {
			t.Errorf("doubtful: %t\n%s", isDoubtful, got)
		}
	}
}
