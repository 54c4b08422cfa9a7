// Package features makes one workspace for each feature that the benchmarks time, at any size.
package features

import (
	"fmt"
	"io/fs"
	"math/rand/v2"
	"strings"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/japanese"
	"golang.org/x/text/encoding/unicode"

	"github.com/debatch/debatch/samples"
)

// Feature is a workspace whose input is made of random messages.
type Feature struct {
	Name string
	// Flags are added to debatch run; --out still needs its folder. A feature with any is about the command line alone.
	Flags []string
	// Suspends says that some messages fail on purpose.
	Suspends bool
	// Messages, if set, replaces the size in bytes of a large input.
	Messages int

	config           string
	files            map[string]string
	sample           string
	opening, closing string
	message          func(r *rand.Rand, index int) string
	encoding         encoding.Encoding
}

const readSales = "receive: {schema: Sale.xsd}\n"

// All returns the features.
func All() []Feature {
	sales := map[string]string{"Sale.xsd": saleSchema()}
	promoted := map[string]string{"Sale.xsd": saleSchema("Id", "Customer", "Town")}
	one := func(schema string) map[string]string { return map[string]string{"Sale.xsd": schema} }
	wide := one(flatSchema("", "", record("Wide", "", positional, numbered(120, func(i int) string { return field(fmt.Sprint("F", i), "string", "", `pos_length="9"`) })...)))
	kinds := func(count int) map[string]string {
		records := numbered(count, func(i int) string {
			return record(fmt.Sprint("Kind", i), "", tagged(fmt.Sprintf("K%04d", i)), saleFields("")...)
		})
		return one(flatSchema("", "", "<xs:choice>"+strings.Join(records, "")+"</xs:choice>"))
	}
	ofKind := func(count int) func(*rand.Rand, int) string {
		return func(r *rand.Rand, i int) string { return fmt.Sprintf("K%04d,%s", r.IntN(count), sale(r, i)) }
	}
	return []Feature{
		{Name: "delimited rows", config: readSales, files: sales, message: sale},
		{Name: "wide positional records", config: readSales, files: wide, message: wideRow},
		{Name: "wide positional round trip", config: readSales + "send: [{schema: Sale.xsd, batch: true}]", files: wide, message: wideRow},
		{Name: "wide tagged records with accents", config: "receive: {schema: Sale.xsd, encoding: 1252}", files: one(accountSchema()), message: account, encoding: charmap.Windows1252},
		{Name: "60 tagged record types", config: readSales, files: kinds(60), message: ofKind(60)},
		{Name: "a 1 MB schema", config: readSales, files: kinds(1000), message: ofKind(1000)},
		{Name: "quoted fields", config: readSales, message: quotedSale,
			files: one(flatSchema("", "", record("Sale", "", infix, saleFields(`wrap_char_type="char" wrap_char="&quot;"`)...)))},
		{Name: "complexity mode", config: readSales, message: sale, files: one(flatSchema(`parser_optimization="complexity" lookahead_depth="0"`, "",
			record("Sale", "", infix, append(numbered(6, func(i int) string { return field(fmt.Sprint("Extra", i), "string", optional, "") }), saleFields("")[3:]...)...)))},
		{Name: "UTF-16", config: readSales, files: sales, message: sale, encoding: unicode.UTF16(unicode.LittleEndian, unicode.UseBOM)},
		{Name: "EBCDIC", config: "receive: {schema: Sale.xsd, encoding: 37}", files: sales, message: sale, encoding: charmap.CodePage037},
		{Name: "Shift JIS", config: "receive: {schema: Sale.xsd, encoding: 932}", files: sales, encoding: japanese.ShiftJIS,
			message: func(r *rand.Rand, i int) string {
				return strings.ReplaceAll(sale(r, i), "Mühlbach", "東京都港区")
			}},
		{Name: "validation", config: "receive: {schema: Sale.xsd, validate: true}", files: sales, message: sale},
		{Name: "promotion and three ports", files: promoted, message: sale,
			config: readSales + "send: [{filter: Town = 'Eastfield'}, {filter: Id > 1000 and Customer}, {filter: Id <= 1000}]"},
		{Name: "separator rows", config: "receive: {schema: Sale.xsd, separator: '^-+$'}", files: sales,
			message: func(r *rand.Rand, i int) string { return sale(r, i) + "---\r\n" }},
		{Name: "10% bad records", config: "receive: {schema: Sale.xsd, recoverable: true}", files: sales, message: sometimesShort, Suspends: true},
		{Name: "--json", config: readSales, files: promoted, message: sale, Flags: []string{"--json"}},
		{Name: "--out, 100,000 files", config: readSales, files: sales, message: sale, Flags: []string{"--out"}, Messages: 100_000},
		{Name: "100,000 groups", config: readSales + "steps: [group: {by: Customer}]", files: promoted, message: sale},
		{Name: "groups of 500, assembled", config: readSales + "steps: [group: {max: 500, separate: true}]\nsend: [{schema: Sale.xsd, batch: true}]", files: sales, message: sale},
		{Name: "keys and sorting, one message", config: "steps: [map: sort.xsl]", files: map[string]string{"sort.xsl": keysAndSorting},
			opening: "<Sales>", closing: "</Sales>", message: saleXML},
		{Name: "functoid and C# map", sample: "functoids-and-csharp", opening: "<All>", closing: "</All>", message: webOrder,
			config: "receive: {xpath: /*/*}\nsteps: [map: OrderToDespatch.btm]\nstandIns: {Database Lookup/Carriers/Name: {value: Post}}"},
	}
}

// Workspace returns the feature's files, with an input of at least three messages and about the given size.
func (f *Feature) Workspace(size int) (map[string][]byte, error) {
	r := rand.New(rand.NewPCG(1, 1))
	input := []byte(f.opening)
	isEnough := func(messages int) bool {
		if f.Messages > 0 && size > 0 {
			return messages >= f.Messages
		}
		return len(input) >= size
	}
	for i := 0; i < 3 || !isEnough(i); i++ {
		input = append(input, f.message(r, i)...)
	}
	input = append(input, f.closing...)
	files := map[string][]byte{}
	entries, err := fs.Glob(samples.FS, f.sample+"/*.*")
	for _, name := range entries {
		files[strings.TrimPrefix(name, f.sample+"/")], err = fs.ReadFile(samples.FS, name)
		if err != nil {
			return nil, err
		}
	}
	if f.encoding != nil {
		input, err = f.encoding.NewEncoder().Bytes(input)
	}
	files["input.txt"] = input
	files["debatch.yaml"] = []byte("input: input.txt\n" + f.config)
	for name, text := range f.files {
		files[name] = []byte(text)
	}
	return files, err
}

func pick(r *rand.Rand, choices ...string) string { return choices[r.IntN(len(choices))] }

func saleValues(r *rand.Rand, index int) []string {
	return []string{
		fmt.Sprint(index), fmt.Sprintf("2025-%02d-%02d", 1+r.IntN(12), 1+r.IntN(28)), fmt.Sprintf("Customer %05d", r.IntN(100_000)),
		pick(r, "Eastfield", "Northgate", "Mühlbach", "Highcross"), pick(r, "Garden hose 25 m", "Trowel", "Seed trays and covers", "Compost"),
		fmt.Sprintf("%d.%02d", r.IntN(900), r.IntN(100)),
	}
}

func sale(r *rand.Rand, index int) string { return strings.Join(saleValues(r, index), ",") + "\r\n" }

func quotedSale(r *rand.Rand, index int) string {
	values := saleValues(r, index)
	values[4] += pick(r, "", "", ", green", `, 12"" wide`)
	return `"` + strings.Join(values, `","`) + "\"\r\n"
}

func sometimesShort(r *rand.Rand, index int) string {
	if index%10 == 1 {
		return strings.Join(saleValues(r, index)[:4], ",") + "\r\n"
	}
	return sale(r, index)
}

func wideRow(r *rand.Rand, _ int) string {
	return strings.Join(numbered(120, func(int) string { return fmt.Sprintf("%-9s", pick(r, "", "A", "20250101", "12.50", "RETURNED")) }), "") + "\r\n"
}

// account is a holder and a few entries. One value in ten has an accent.
func account(r *rand.Rand, _ int) string {
	line := func(tag string) string {
		return tag + strings.Join(numbered(accountFields, func(i int) string {
			value := pick(r, "", "", "A", "20250101", "12.50", "RETURNED", "Eastfield", "0004711", "NL", pick(r, "Mühlbach", "Crémieu", "Åby", "São João"))
			return fmt.Sprintf("%-*s", accountWidth(i), value)
		}), "") + "\r\n"
	}
	return line("HLD") + strings.Join(numbered(1+r.IntN(4), func(int) string { return line("ENT") }), "") + line("BAL")
}

func saleXML(r *rand.Rand, index int) string {
	v := saleValues(r, index)
	return fmt.Sprintf("<Sale><Id>%s</Id><Day>%s</Day><Customer>%s</Customer><Town>%s</Town><Amount>%s</Amount></Sale>\n", v[0], v[1], v[2], v[3], v[5])
}

func webOrder(r *rand.Rand, index int) string {
	items := numbered(1+r.IntN(5), func(int) string {
		return fmt.Sprintf("<Item><Kind>%s</Kind><Name>Compost</Name><Quantity>%d</Quantity><Kilograms>1.5</Kilograms></Item>", pick(r, "goods", "goods", "download"), 1+r.IntN(9))
	})
	return fmt.Sprintf(`<o:Order xmlns:o="urn:example:web-order" number="WO-%d"><Customer><FirstName>Sample</FirstName><LastName>Customer</LastName>`+
		"<Country>NL</Country></Customer><Placed>%s</Placed>%s</o:Order>\n", index, saleValues(r, index)[1], strings.Join(items, ""))
}
