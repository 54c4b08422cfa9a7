package datatype

import (
	"strings"
	"testing"
)

func TestOf(t *testing.T) {
	for values, want := range map[string]Type{
		"1|-20|0":                           {Name: "int"},
		"1|3000000000":                      {Name: "long"},
		"4111111111111111":                  {Name: "string"},
		"1|":                                {Name: "string"},
		"+1":                                {Name: "string"},
		"007|120":                           {Name: "string", Doubt: LeadingZeros},
		"1.50|2|-0.5":                       {Name: "decimal"},
		"0.125|1.250":                       {Name: "decimal"},
		"1.250|12":                          {Name: "string", Doubt: Thousands},
		"1,5|2":                             {Name: "string", Doubt: DecimalComma},
		"true|false":                        {Name: "boolean"},
		"2024-02-29T08:30:00.1234567+01:00": {Name: "dateTime"},
		"2024-02-29":                        {Name: "date"},
		"2023-02-29":                        {Name: "string"},
		"20240131":                          {Name: "date", DateFormat: "yyyyMMdd"},
		"01.02.2024":                        {Name: "date", DateFormat: "dd.MM.yyyy"},
		"01/02/2024|13/02/2024":             {Name: "date", DateFormat: "dd/MM/yyyy"},
		"1/2/2024|2/13/2024":                {Name: "date", DateFormat: "M/d/yyyy"},
		"01/02/2024|03/04/2024":             {Name: "string", Doubt: DayOrMonth},
		"10/11/2024 09:30":                  {Name: "string", Doubt: DayOrMonth},
		"31/01/24":                          {Name: "string"},
		"05-Mar-2024":                       {Name: "date", DateFormat: "dd-MMM-yyyy"},
		"2024-01-31T09:30:00+02:00":         {Name: "dateTime"},
		"2024-01-31 09:30|2024-02-1":        {Name: "string"},
	} {
		if got := Of(strings.Split(values, "|")); got != want {
			t.Errorf("%s: got %v, want %v", values, got, want)
		}
	}
}
