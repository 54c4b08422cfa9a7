package messagebox

import (
	"fmt"
	"slices"
	"strconv"
	"testing"

	"github.com/debatch/debatch/engine/internal/property"
)

var (
	region = property.Define("urn:p", "Region")
	size   = &property.Definition{ID: property.Define("urn:p", "Size").ID, Type: "int"}
)

func contextOf(regionValue, sizeValue string) property.List {
	return property.List{property.System(region, regionValue, true), property.System(size, sizeValue, true)}
}

func TestTheIndexFindsWhatThePredicatesHoldFor(t *testing.T) {
	predicates := []property.Predicate{
		{{property.Is(region, "zürich")}},
		{{property.Is(size, "7")}, {property.Is(region, "EU")}},
		{{property.Is(size, "+7.0"), property.Is(region, "eu")}},
		{{{Definition: size, Operator: property.Greater, Value: "9"}}},
		{{property.Is(size, "odd")}},
		{{}},
		nil,
	}
	var index Index[int]
	var cancels []func()
	for i, predicate := range predicates {
		cancels = append(cancels, index.Add(predicate, i))
	}
	for cancelled := range predicates {
		for _, context := range []property.List{contextOf("EU", "007"), contextOf("ZÜRICH", "10"), contextOf("", "ODD"), contextOf("EU", "7").Written(), nil} {
			var want []int
			for i, predicate := range predicates {
				if i >= cancelled && predicate.Holds(context) {
					want = append(want, i)
				}
			}
			if got := index.Matching(context); !slices.Equal(got, want) {
				t.Errorf("with %d cancelled, %v matches %v, want %v", cancelled, context.Export(), got, want)
			}
		}
		cancels[cancelled]()
		cancels[cancelled]()
	}
	for _, table := range index.tables {
		if len(table.groups) > 0 {
			t.Errorf("a table keeps %v", table.groups)
		}
	}
}

// BenchmarkCorrelation subscribes for each of many instances, then finds and cancels each.
func BenchmarkCorrelation(b *testing.B) {
	for _, instances := range []int{10_000, 100_000} {
		b.Run(fmt.Sprint(instances), func(b *testing.B) {
			for b.Loop() {
				var index Index[int]
				cancels := make([]func(), instances)
				for i := range cancels {
					cancels[i] = index.Add(property.Predicate{{property.Is(region, "EU"), property.Is(size, strconv.Itoa(i))}}, i)
				}
				for i := range cancels {
					cancels[index.Matching(contextOf("EU", strconv.Itoa(i)))[0]]()
				}
			}
		})
	}
}
