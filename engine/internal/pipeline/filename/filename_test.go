package filename

import (
	"testing"
	"time"

	"github.com/debatch/debatch/engine/internal/dotnet"
	"github.com/debatch/debatch/engine/internal/property"
)

func TestPatterns(t *testing.T) {
	catalog := property.NewCatalog()
	region, _ := catalog.Written("Region")
	now := time.Date(2024, 5, 1, 9, 30, 0, 0, time.FixedZone("", 5*3600+1800))
	for _, c := range []struct{ pattern, region, want string }{
		{`out\%Region%-%MessageNumber%.txt`, "north", "out/north-000007.txt"},
		{"%Region%.txt", "../../etc/x", "_.._.._etc_x.txt"},
		{"%Region%.txt", "nul", "_nul.txt"},
		{"%Region%/a", "Suspended", "_Suspended/a"},
		{"%datetime% %time.tz% %SourceFileName%", "", "2024-05-01T040000 093000+530 in.csv"},
	} {
		pattern, err := Compile(c.pattern, catalog, false)
		if err != nil {
			t.Fatal(err)
		}
		name, err := pattern.Expand(Facts{
			Env:        &dotnet.Env{Now: func() time.Time { return now }},
			Properties: property.List{{Definition: region, Value: c.region}},
			SourceName: "in.csv",
		})
		if got := WithNumber(name, 7); got != c.want || err != nil {
			t.Errorf("%s gave %q, %v", c.pattern, got, err)
		}
	}
}

func TestARepeatedNameIsNumbered(t *testing.T) {
	var used Used
	for _, c := range [][2]string{{"a.txt", "a.txt"}, {"A.TXT", "A-2.TXT"}, {"a-2.txt", "a-2-2.txt"}, {"a.txt", "a-3.txt"}} {
		if got := used.Unique(c[0]); got != c[1] {
			t.Errorf("%s became %s, want %s", c[0], got, c[1])
		}
	}
}
