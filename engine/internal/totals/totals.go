// Package totals computes and checks control totals: fields that hold a count or an exact sum of other fields.
package totals

import (
	"fmt"
	"strings"

	"github.com/shopspring/decimal"

	"github.com/debatch/debatch/engine/internal/diag"
	"github.com/debatch/debatch/engine/internal/xmldoc"
	"github.com/debatch/debatch/engine/internal/xpath"
	"github.com/debatch/debatch/engine/workspace"
)

// Place is the document that holds a total's field.
type Place string

// The places. A total in a header or trailer covers every message of the file.
const (
	InMessage Place = ""
	InHeader  Place = "header"
	InTrailer Place = "trailer"
)

// Rules are the totals and filler of one file format.
type Rules struct {
	rules []rule
	// FillerLine is one line of filler without its line end, or "".
	FillerLine string
	block      int
}

type rule struct {
	workspace.Total
	field   *xpath.Expr
	operand *xpath.Expr // nil when counting messages, lines or blocks
	// maySelectNothing is false where no schema says that the operand is spelt right.
	maySelectNothing bool
}

// Tally is what some messages add to the totals of their file.
type Tally struct {
	Messages int
	// Lines counts header, messages and trailer, but no filler.
	Lines int
	sums  []decimal.Decimal
}

// Options are what totals take from the configuration around them.
type Options struct {
	Compile func(path string) (*xpath.Expr, error)
	// Blame places an error at a key such as totals[0].
	Blame func(err error, key string) error
	// Check holds the path of a count or sum against the schema, and reports whether there is one.
	Check  func(workspace.Total) (isChecked bool, err error)
	Accept diag.Accepted
}

// Compile returns nil if there are neither totals nor filler.
func Compile(list []workspace.Total, filler *workspace.Filler, o Options) (*Rules, error) {
	if len(list) == 0 && filler == nil {
		return nil, nil
	}
	r := &Rules{}
	if filler != nil {
		if len([]rune(filler.Char)) != 1 || filler.Width < 1 || filler.Width > 1<<16 || filler.Block < 1 || filler.Block > 1<<12 {
			return nil, o.Blame(invalid(`filler needs one char, a width up to 65536 and a block up to 4096, such as {char: "9", width: 94, block: 10}`), "filler")
		}
		r.FillerLine = strings.Repeat(filler.Char, filler.Width)
		r.block = filler.Block
	}
	for i, total := range list {
		if err := r.add(total, o); err != nil {
			return nil, o.Blame(err, fmt.Sprintf("totals[%d]", i))
		}
	}
	return r, nil
}

func invalid(message string) error { return diag.Errorf("config-value", "%s", message) }

func (r *Rules) add(total workspace.Total, o Options) (err error) {
	countsFile := total.Count == "messages" || total.Count == "lines" || total.Count == "blocks"
	switch place := Place(total.In); {
	case total.Field == "" || (total.Count == "") == (total.Sum == ""):
		return invalid("a total needs a field, and either count or sum")
	case place != InMessage && place != InHeader && place != InTrailer:
		return invalid("in must be header or trailer")
	case total.Digits < 0 || total.Digits > maxDigits:
		return invalid(fmt.Sprintf("digits must be between 1 and %d", maxDigits))
	case countsFile && place == InMessage:
		return invalid("count: " + total.Count + " is about the whole file, so it needs in: header or in: trailer")
	case total.Count == "blocks" && r.block == 0:
		return invalid("count: blocks needs a filler, which gives the size of a block")
	}
	added := rule{Total: total}
	if added.field, err = o.Compile(total.Field); err != nil {
		return err
	}
	if !countsFile {
		if added.operand, err = o.Compile(total.Count + total.Sum); err != nil {
			return err
		}
	}
	if !added.field.IsNodeSet() || added.operand != nil && !added.operand.IsNodeSet() {
		return invalid("field, count and sum must be XPath paths that select nodes")
	}
	if added.operand != nil {
		isChecked, err := o.Check(total)
		if err != nil {
			return err
		}
		added.maySelectNothing = isChecked || o.Accept.Has("total-path", "")
	}
	r.rules = append(r.rules, added)
	return nil
}

// Has reports whether any total's field is in the place.
func (r *Rules) Has(place Place) bool {
	if r == nil {
		return false
	}
	for _, rule := range r.rules {
		if Place(rule.In) == place {
			return true
		}
	}
	return false
}

// FillerAfter returns how many filler lines complete the last block of a file.
func (r *Rules) FillerAfter(lines int) int {
	if r.block == 0 {
		return 0
	}
	return (r.block - lines%r.block) % r.block
}

// Lines counts the lines of text that are not blank. Text with no line ends is counted in lines as wide as the filler.
func (r *Rules) Lines(text string) int {
	if r.block > 0 && !strings.ContainsAny(text, "\r\n") {
		return len([]rune(text)) / len([]rune(r.FillerLine))
	}
	lines := 0
	for line := range strings.FieldsFuncSeq(text, func(c rune) bool { return c == '\r' || c == '\n' || c == '\x1A' }) {
		if !xmldoc.IsBlank(line) {
			lines++
		}
	}
	return lines
}

// Measure returns what one message, written as text, adds to the totals of its file.
func (r *Rules) Measure(c *xpath.Context, document xmldoc.Node, text string) (*Tally, error) {
	tally := &Tally{Messages: 1, Lines: r.Lines(text), sums: make([]decimal.Decimal, len(r.rules))}
	for i, rule := range r.rules {
		if Place(rule.In) != InMessage && rule.operand != nil {
			var err error
			if tally.sums[i], err = rule.evaluate(c, document); err != nil {
				return nil, err
			}
		}
	}
	return tally, nil
}

// Add takes in another tally.
func (t *Tally) Add(other *Tally) {
	t.Messages += other.Messages
	t.Lines += other.Lines
	if t.sums == nil && other.sums != nil {
		t.sums = make([]decimal.Decimal, len(other.sums))
	}
	for i, sum := range other.sums {
		t.sums[i] = t.sums[i].Add(sum)
	}
}

// Compute returns the text that each field of a document should hold. The tally is for a header or trailer.
func (r *Rules) Compute(c *xpath.Context, document xmldoc.Node, place Place, tally *Tally) (map[xmldoc.Node]string, error) {
	values := map[xmldoc.Node]string{}
	err := r.each(c, document, place, tally, func(_ *rule, field xmldoc.Node, value decimal.Decimal) {
		values[field] = format(value)
	})
	return values, err
}

// Check returns an error for each field of a document that does not hold its total.
func (r *Rules) Check(c *xpath.Context, document xmldoc.Node, place Place, tally *Tally) error {
	var wrong diag.List
	err := r.each(c, document, place, tally, func(rule *rule, field xmldoc.Node, value decimal.Decimal) {
		if stated, ok := parse(field.Text()); !ok || !stated.Equal(value) {
			wrong = append(wrong, diag.Errorf("total-mismatch", "the control total %s is %q, but %s is %s", field.Name().Local, diag.Value(field.Text()), rule.describe(), diag.Value(format(value))).
				Hintf("records were probably lost, added or changed after the totals were made").At(field.Span()))
		}
	})
	return append(wrong, diag.From(err)...).Err()
}

// each visits every field of the totals in one place, with the value that it should hold.
func (r *Rules) each(c *xpath.Context, document xmldoc.Node, place Place, tally *Tally, visit func(*rule, xmldoc.Node, decimal.Decimal)) error {
	for i := range r.rules {
		rule := &r.rules[i]
		if Place(rule.In) != place {
			continue
		}
		fields, err := rule.field.Select(c, document, nil)
		if err != nil {
			return err
		}
		if len(fields) == 0 {
			return diag.Errorf("total-field-missing", "the control total's field %s selects nothing", rule.Field).Hintf("%s", rule.field.ExplainEmpty(document))
		}
		for _, field := range fields {
			var value decimal.Decimal
			if place != InMessage {
				value = r.overFile(i, tally)
			} else {
				value, err = rule.evaluate(c, field)
			}
			if err != nil {
				return err
			}
			// A hash total keeps only its last digits.
			if rule.Digits > 0 {
				value = value.Mod(decimal.New(1, int32(rule.Digits)))
			}
			visit(rule, field, value)
		}
	}
	return nil
}

func (r *Rules) overFile(index int, tally *Tally) decimal.Decimal {
	switch rule := r.rules[index]; {
	case rule.operand != nil && tally.sums == nil:
		return decimal.New(0, 0)
	case rule.operand != nil:
		return tally.sums[index]
	case rule.Count == "messages":
		return decimal.New(int64(tally.Messages), 0)
	case rule.Count == "lines":
		return decimal.New(int64(tally.Lines), 0)
	}
	return decimal.New(int64((tally.Lines+r.block-1)/r.block), 0)
}

// evaluate counts or adds up the nodes that the operand selects from a node.
func (r *rule) evaluate(c *xpath.Context, from xmldoc.Node) (decimal.Decimal, error) {
	nodes, err := r.operand.Select(c, from, nil)
	if err == nil && len(nodes) == 0 && !r.maySelectNothing {
		err = diag.Errorf("total-path", "the path %s selects nothing, and there is no schema to say that it is spelt right", r.Count+r.Sum).
			Hintf("correct the path, or name the message's schema beside the totals").Acceptable("")
	}
	if err != nil || r.Count != "" {
		return decimal.New(int64(len(nodes)), 0), err
	}
	sum := decimal.New(0, 0)
	for _, node := range nodes {
		value, ok := parse(node.Text())
		if !ok {
			return sum, diag.Errorf("total-not-a-number", "%s is %q, which cannot be added to the control total %s", node.Name().Local, diag.Value(node.Text()), r.Field).At(node.Span())
		}
		sum = sum.Add(value)
	}
	return sum, nil
}

func (r *rule) describe() string {
	if r.Count != "" {
		return "the count of " + r.Count
	}
	return "the sum of " + r.Sum
}

// maxDigits keeps a hostile field from making arithmetic slow.
const maxDigits = 100

// parse reads a plain decimal number. A field of nothing but padding is zero.
func parse(text string) (decimal.Decimal, bool) {
	text = strings.TrimSpace(text)
	if text == "" {
		return decimal.New(0, 0), true
	}
	if len(text) > maxDigits || strings.ContainsAny(text, "eE") {
		return decimal.Decimal{}, false
	}
	value, err := decimal.NewFromString(text)
	return value, err == nil
}

// format keeps as many decimals as the terms had.
func format(value decimal.Decimal) string { return value.StringFixed(max(-value.Exponent(), 0)) }
