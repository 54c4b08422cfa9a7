package design

import (
	"fmt"
	"strings"
	"testing"
	"testing/fstest"
)

// withRepeats opens a record of an ID, a code and an amount that repeat together, a flag that occurs twice, and a rest.
func withRepeats(t *testing.T, most string) *Schema {
	t.Helper()
	field := func(name string, length int, bounds string) string {
		return fmt.Sprintf(`<element name="%s" type="string" %s><annotation><appinfo><b:fieldInfo pos_length="%d"/></appinfo></annotation></element>`,
			name, bounds, length)
	}
	text := `<schema xmlns="` + xsd + `" xmlns:b="` + bizTalk + `"><annotation><appinfo><b:schemaInfo standard="Flat File"/></appinfo></annotation>
		<element name="Row"><annotation><appinfo><b:recordInfo structure="positional"/></appinfo></annotation><complexType><sequence>` +
		field("Id", 2, "") + `<sequence maxOccurs="` + most + `">` + field("Code", 1, "") + field("Amount", 3, "") + `</sequence>` +
		field("Flag", 2, `minOccurs="2" maxOccurs="2"`) + field("Rest", 4, "") + `</sequence></complexType></element></schema>`
	return opened(t, fstest.MapFS{"Row.xsd": {Data: []byte(text)}}, "Row.xsd")
}

// ruled writes each column's name and end. A repeat has no name.
func ruled(s *Schema) string {
	var words []string
	for _, c := range s.Root().Columns() {
		name := c.Field.Name()
		if c.IsRepeat {
			name = ""
		}
		words = append(words, fmt.Sprint(name, "|", c.End))
	}
	return strings.Join(words, " ")
}

func TestColumnsGoOnThroughWhatRepeats(t *testing.T) {
	moving := func(index, end int) func(*Node) error {
		return func(n *Node) error { return second(n.MoveStop(index, end)) }
	}
	making := func(start, end int) func(*Node) error {
		return func(n *Node) error { return second(n.MakeField(start, end)) }
	}
	for want, edit := range map[string]func(*Node) error{
		"Id|2 Code|3 Amount|6 |7 |10 Flag|12 |14 Rest|18":            moving(0, 2),
		"Id|3 Code|4 Amount|7 |8 |11 Flag|13 |15 Rest|19":            moving(0, 3),
		"Id|2 Code|4 Amount|6 |8 |10 Flag|12 |14 Rest|18":            moving(1, 4),
		"Id|2 Code|3 Amount|7 |8 |12 Flag|14 |16 Rest|20":            moving(2, 7),
		"Id|2 Code|3 Amount|6 |7 |10 Flag|11 |12 Rest|16":            moving(5, 11),
		"Id|2 Code|3 Amount|6 |7 |10 Flag|12 |14 Rest|15":            moving(7, 15),
		"Id|2 Code|6 |10 Flag|12 |14 Rest|18":                        making(2, 6),
		"Id|2 Code|3 Amount|4 Field|6 |7 |8 |10 Flag|12 |14 Rest|18": making(3, 4),
		"Id|2 Code|3 Amount|6 |7 |10 Flag|12 |14 Rest|16 Field|18":   making(16, 18),
	} {
		s := withRepeats(t, "2")
		apply(t, s, "/Row", edit)
		if got := ruled(s); got != want {
			t.Errorf("got  %s\nwant %s", got, want)
		}
	}
	for _, refused := range [][2]int{{1, 3}, {3, 7}, {6, 7}, {10, 11}, {12, 16}} {
		if err := making(refused[0], refused[1])(withRepeats(t, "2").Root()); err == nil || !strings.Contains(err.Error(), "repeats") {
			t.Errorf("a field of %v: %v", refused, err)
		}
	}
}

func TestNothingFollowsColumnsThatRepeatWithoutEnd(t *testing.T) {
	got := ruled(withRepeats(t, "unbounded"))
	if !strings.HasPrefix(got, "Id|2 Code|3 Amount|6 |7 |10 |11 ") || strings.Contains(got, "Rest") {
		t.Errorf("got %.100s", got)
	}
}
