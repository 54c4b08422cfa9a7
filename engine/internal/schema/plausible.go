package schema

import (
	"strings"
)

// valuesByName gives values by what a field's name contains, most telling first. # stands for a digit.
const valuesByName = `email mail=orders@example.com,billing@example.org,support@example.net
url uri website=https://example.com/item/###
phone fax mobile=555-01##
account iban=1#######
zip postal postcode=#####
country=US,GB,DE,SE,NL,FR
currency=USD,EUR,GBP,SEK
city town=Springfield,Riverton,Fairview,Lakeside,Oakdale
street address addr=1## Main Street,2# Harbour Road,3## Mill Lane
state province region=CA,WA,NY,TX,OR
firstname givenname=Alex,Sam,Robin,Kim
lastname surname familyname=Smith,Berg,Silva,Novak
status=OPEN,SHIPPED,CLOSED
timestamp datetime=2024-05-1#T09:3#:00
date=2024-05-1#,2024-06-2#
time=09:3#:00
price amount total cost tax weight=1#.#0,2##.#5,9#.00
quantity qty count=1,2,5,1#
number num code sku ref key=1####,2####,4####
description comment note remark text=Standard delivery,Handle with care,Second attempt
product item part=Bracket,Gasket,Spindle,Valve
customer company supplier vendor sender receiver name=Acme Tools,Harbour Foods,Summit Parts,Maple Freight`

// plausible returns a text that suits a field's name.
func (g *generator) plausible(name, builtin string) string {
	text, lower := name+"##", strings.ReplaceAll(strings.ToLower(name), "_", "")
	switch {
	case builtin == "language":
		text = "en"
	case builtin == "anyURI":
		text = "https://example.com/item/###"
	case !hasWord("string normalizedString token NMTOKEN anySimpleType ", builtin):
	case lower == "id" || strings.HasSuffix(name, "Id") || strings.HasSuffix(name, "ID") || strings.HasSuffix(name, "_id") || strings.HasSuffix(name, "No"):
		text = "1####"
	default:
		for line := range strings.SplitSeq(valuesByName, "\n") {
			if words, values, _ := strings.Cut(line, "="); mentions(lower, words) {
				text = pick(g, strings.Split(values, ","))
				break
			}
		}
	}
	return strings.Map(func(r rune) rune {
		if r == '#' {
			return '0' + g.random.Int32N(10)
		}
		return r
	}, text)
}

func mentions(name, words string) bool {
	for word := range strings.FieldsSeq(words) {
		if strings.Contains(name, word) {
			return true
		}
	}
	return false
}

// usualMaximum returns how large the numbers in a field of this name tend to be.
func usualMaximum(name string) float64 {
	name = strings.ToLower(name)
	switch {
	case mentions(name, "quantity qty count line seq"):
		return 12
	case mentions(name, "price amount total cost"):
		return 500
	}
	return 9999
}
