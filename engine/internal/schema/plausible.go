package schema

import (
	"slices"
	"strings"
	"sync"
	"unicode"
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

// topic is one line of valuesByName.
type topic struct{ words, values []string }

var topics = sync.OnceValue(func() []topic {
	var all []topic
	for line := range strings.SplitSeq(valuesByName, "\n") {
		words, values, _ := strings.Cut(line, "=")
		all = append(all, topic{strings.Fields(words), strings.Split(values, ",")})
	}
	return all
})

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
		if values := g.valuesFor(lower); values != nil {
			text = pick(g, values)
		}
	}
	return strings.Map(func(r rune) rune {
		if r == '#' {
			return '0' + g.random.Int32N(10)
		}
		return r
	}, text)
}

// valuesFor returns the values of the first topic that a name mentions, or nil. It remembers the answer, since a field is
// drawn for each occurrence and each attempt. No topic has a digit, so numbered fields share theirs.
func (g *generator) valuesFor(name string) []string {
	name = strings.TrimRightFunc(name, unicode.IsDigit)
	values, isKnown := g.suitable[name]
	if isKnown {
		return values
	}
	for _, topic := range topics() {
		if mentions(name, topic.words...) {
			values = topic.values
			break
		}
	}
	g.suitable[name] = values
	return values
}

func mentions(name string, words ...string) bool {
	return slices.ContainsFunc(words, func(word string) bool { return strings.Contains(name, word) })
}

// usualMaximum returns how large the numbers in a field of this name tend to be.
func usualMaximum(name string) float64 {
	name = strings.ToLower(name)
	switch {
	case mentions(name, "quantity", "qty", "count", "line", "seq"):
		return 12
	case mentions(name, "price", "amount", "total", "cost"):
		return 500
	}
	return 9999
}
