package outcome

import (
	"strconv"
	"testing"

	"github.com/debatch/debatch/engine/internal/property"
)

func TestChangingACopyLeavesTheOthersAlone(t *testing.T) {
	var copier Copier
	copies, number := make([]Copy, 300), property.Define("", "Number")
	for i := range copies {
		text := strconv.Itoa(i / 2)
		copier.CopyInto(&copies[i], &Record{Body: []byte(text), Properties: property.List{property.System(number, text, true)}})
	}
	for i := range copies {
		c := &copies[i]
		if want := strconv.Itoa(i / 2); string(c.Body) != want || len(c.Properties) != 1 || c.Properties[0].Value != want {
			t.Fatalf("copy %d is %+v", i, c)
		}
		clear(c.Body)
		c.Body = append(c.Body, "more"...)
		c.Properties = append(c.Properties, property.Portable{})
	}
}
