package schema

import (
	"testing"
	"time"
)

func TestParseDate(t *testing.T) {
	for _, c := range []struct{ text, builtin, instant, zone string }{
		{"2024-02-29", "date", "2024-02-29T00:00:00Z", ""},
		{"2024-05-31T23:30:00.250-05:00", "dateTime", "2024-06-01T04:30:00.25Z", "-05:00"},
		{"08:15:00Z", "time", "1904-01-01T08:15:00Z", "Z"},
		{"--02-29", "gMonthDay", "1904-02-29T00:00:00Z", ""},
		{text: "2023-02-29", builtin: "date"},
		{text: "2024-05-31T10:00:00.", builtin: "dateTime"},
		{text: "2024-05-31", builtin: "dateTime"},
	} {
		date, ok := ParseDate(c.text, c.builtin)
		if ok != (c.instant != "") || ok && (date.Instant().Format(time.RFC3339Nano) != c.instant || date.Zone != c.zone) {
			t.Errorf("%s as %s: %v, %v", c.text, c.builtin, date, ok)
		}
	}
}
