package property

import (
	"strings"
	"testing"

	"github.com/debatch/debatch/engine/internal/diag"
)

func testContext() (*Catalog, List) {
	c := NewCatalog()
	c.add("urn:p", "Missing", "", false)
	c.add("urn:a", "Twice", "", false)
	return c, List{
		{Definition: c.add("urn:p", "Region", "", false), Value: "CA", Promoted: true},
		{Definition: c.add("urn:p", "Total", "", false), Value: "90.50", Promoted: true},
		{Definition: c.add("urn:p", "Day", "", false), Value: "2024-05-01", Promoted: true},
		{Definition: c.add("urn:p", "Card", "", true), Value: "4111", Promoted: true},
		{Definition: c.add("urn:b", "Twice", "", false), Value: "b", Promoted: true},
		{Definition: c.add("urn:p", "Written", "", false), Value: "w"},
		{Definition: MessageType, Value: "urn:po#PO", Promoted: true},
	}
}

func prefixB(prefix string) (string, bool) { return "urn:" + prefix, true }

func TestFilter(t *testing.T) {
	for text, want := range map[string]bool{
		`Region = 'CA'`: true, `Region == "ca"`: true, `string(Region) = 'ca'`: false, `Region != 'CA'`: false,
		`Total > 100`: false, `Total <= 90.5`: true, `Total < '100'`: true, `Day >= '2024-05-01'`: true, `Day < '2024-04-30'`: false,
		`Missing`: false, `Missing != 'x'`: false, `not(Missing) and Region`: true, `Written = 'w'`: false,
		`Region = 'NY' or BTS.MessageType = 'urn:po#PO'`: true, `(Region = 'NY' or Total > 1) and starts-with(Day, '2024')`: true,
		`Acme.Schemas.Region = 'CA'`: true, `b:Twice = 'b'`: true, `Region = 'a or b'`: false,
		`Region <> 'NY' And Total && Day`: true, `Missing OR Written || Region`: true,
	} {
		catalog, properties := testContext()
		filter, err := catalog.Filter(text, prefixB)
		if err != nil {
			t.Errorf("%s: %v", text, err)
			continue
		}
		if got, err := filter.Matches(&Filtering{}, properties); got != want || err != nil {
			t.Errorf("%s: got %t, %v", text, got, err)
		}
	}
}

func TestAFilterAnswersAlikeFromItsTable(t *testing.T) {
	for text, isTabulated := range map[string]bool{
		`Region = 'CA' and not(Missing or Total > 100)`: true,
		`Missing or Written and Region or Day < '2020'`: true,
		`contains(Region, 'C') and Total`:               false,
		`(Total) = 90.5`:                                false,
		strings.Repeat(`Region = 'NY' or `, 70) + `Day`: false,
	} {
		catalog, properties := testContext()
		filter, err := catalog.Filter(text, prefixB)
		if err != nil || (filter.answers != nil) != isTabulated {
			t.Fatalf("%s: %v", text, err)
		}
		var memory Filtering
		for size := range len(properties) + 1 {
			want, _ := filter.condition.Bool(&memory.context, filter.document(&memory, properties[:size]))
			if got, err := filter.Matches(&memory, properties[:size]); got != want || err != nil {
				t.Errorf("%s with %d properties: got %t, %v", text, size, got, err)
			}
		}
	}
}

func TestComparisonsWithConstants(t *testing.T) {
	for text, want := range map[string]bool{
		`Urgent = true()`: false, `Urgent = false()`: true, `true() != Urgent`: true, `Missing = false()`: false,
		`'ca' = Region`: true, `100 > Total`: true, `not('ca' != Region)`: true, `2 * Total > '100'`: true, `Total > 45 * 3`: false,
		`Account = 12345678901234567891`: true, `Account = 12345678901234567892`: false, `Account < '12345678901234567892'`: true,
		`Signed > 100`: true, `Region > 1`: false, `Region != 1`: true, `Total >= 90.5`: true, `Total > -1`: true,
	} {
		catalog, properties := testContext()
		for name, value := range map[string]string{"Urgent": "false", "Account": "12345678901234567891", "Signed": "+150.00"} {
			properties.Set(Property{Definition: catalog.add("urn:p", name, "", false), Value: value, Promoted: true})
		}
		filter, err := catalog.Filter(text, prefixB)
		if err != nil {
			t.Fatalf("%s: %v", text, err)
		}
		if got, err := filter.Matches(&Filtering{}, properties); got != want || err != nil {
			t.Errorf("%s: got %t, %v", text, got, err)
		}
	}
}

func TestAPropertyIsSensitiveIfAnySchemaSaysSo(t *testing.T) {
	catalog := NewCatalog()
	earlier := catalog.add("urn:p", "Card", "", false)
	catalog.add("urn:p", "Card", "int", true)
	if !earlier.Sensitive || earlier.Type != "int" {
		t.Errorf("the earlier field has %+v", earlier)
	}
}

func TestFilterErrors(t *testing.T) {
	for text, want := range map[string]string{
		`Regoin = 'CA'`: "did you mean Region?", `Region = CA`: "put it in quotes", `Twice`: "urn:a#Twice, urn:b#Twice",
		`Region = 'CA' and`: "lacks a condition", `Region = 'CA' & Total`: "not a condition", `(Region`: "not a condition",
		`Day > 2024-05-01`: "put it in quotes: '2024-05-01'",
	} {
		catalog, _ := testContext()
		if _, err := catalog.Filter(text, prefixB); err == nil || !strings.Contains(diag.From(err)[0].Render(), want) {
			t.Errorf("%s: got %v, want %q", text, err, want)
		}
	}
}

func TestExplainNamesTheFailingClausesAndMasks(t *testing.T) {
	catalog, properties := testContext()
	filter, err := catalog.Filter(`Total > 1 and Region = 'NY' or Card = '1' or Written or Missing`, prefixB)
	if err != nil {
		t.Fatal(err)
	}
	want := "Region = 'NY' fails, as Region is 'CA'; Card = '1' fails, as Card is '***'; " +
		"Written fails, as Written is written but not promoted; Missing fails, as Missing is not set"
	got := filter.Explain(&Filtering{}, properties)
	if got.String() != want || got.Masked() != strings.Replace(want, "'CA'", "'**'", 1) {
		t.Error(got)
	}
}

func FuzzFilter(f *testing.F) {
	f.Add(`(Region = 'NY' or Total > 1) and not(b:Twice)`)
	f.Fuzz(func(t *testing.T, text string) {
		catalog, properties := testContext()
		if filter, err := catalog.Filter(text, prefixB); err == nil {
			if matches, err := filter.Matches(&Filtering{}, properties); !matches && err == nil && filter.Explain(&Filtering{}, properties).IsEmpty() {
				t.Errorf("%q fails for no stated reason", text)
			}
		}
	})
}
