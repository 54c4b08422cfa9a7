package specimen

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/debatch/debatch/engine/internal/dotnet"
	"github.com/debatch/debatch/engine/internal/prove/clue"
	"github.com/debatch/debatch/engine/internal/schema"
	"github.com/debatch/debatch/engine/internal/xmldoc"
)

// form is a way to draw a value.
type form uint8

const (
	// These forms give each node a value of its own, so that reading another node in its place shows.
	words    form = iota // in both cases, and with no run of characters twice, so that any substring shows
	fraction             // with more decimals than are usually kept
	integer
	digits // as many as an account number or a time stamp has
	day
	moment
	formattedDate
	long
	lastOwnForm = long
)

const (
	padded form = iota + lastOwnForm + 1
	small
	signed
	tie // halfway between two roundings
	truth
	empty
	short
	marked  // with punctuation, markup and letters beyond ASCII
	present // the time on the clock, or near it, or a part of it
	blank   // white space alone
	extreme // at the end of what a usual type holds
	nearConstant
	lastForm = nearConstant
)

const (
	// drawn is whatever the type allows, and given what a sample or another node had.
	drawn form = iota + lastForm + 1
	given
)

func (f form) isOwn() bool { return f <= lastOwnForm }

func usualForm(field *clue.Field, t *schema.Type) form {
	switch {
	case field.DateFormat != "":
		return formattedDate
	case field.Form == clue.Date:
		return moment
	case field.Form == clue.Boolean:
		return truth
	case field.Form == clue.Integer:
		return integer
	case field.Form == clue.Number, t != nil && t.IsNumeric():
		return fraction
	}
	return words
}

func pick[T any](m *Maker, options []T) T { return options[m.random.IntN(len(options))] }

func (m *Maker) chance(probability float64) bool { return m.random.Float64() < probability }

func (m *Maker) anyForm() form { return form(m.random.IntN(int(lastForm) + 1)) }

func (m *Maker) fieldOf(n *Node) *clue.Field { return cmp.Or(m.book.Fields[n.name.Local], unread) }

func (m *Maker) usualFormOf(n *Node) form {
	if n.place == nil {
		return usualForm(m.fieldOf(n), nil)
	}
	return n.place.usual
}

// draw gives a node a value in a form. If its type has none such, it gets the nearest that there is.
func (m *Maker) draw(n *Node, wanted form) {
	if wanted == padded {
		m.draw(n, m.usualFormOf(n))
		m.set(n, " "+m.space()+n.text+m.space()+" ", padded)
		return
	}
	if n.typ != nil && wanted == long && !m.drawer.Accepts(n.typ, "x") && m.set(n, m.longLiteral(n), long) {
		return
	}
	if wanted == extreme && m.setAny(n, extremes, extreme) {
		return
	}
	forms := []form{wanted, m.usualFormOf(n)}
	if n.typ != nil && n.typ.IsNumeric() {
		forms = append(forms, integer)
	}
	for _, f := range forms {
		text := m.value(n, f)
		if n.typ != nil && len(text) > n.typ.MaxLength() {
			text = strings.TrimSpace(strings.ToValidUTF8(text[:n.typ.MaxLength()], ""))
		}
		if m.set(n, text, f) {
			return
		}
	}
	n.text = m.drawer.Draw(n.name.Local, n.typ)
	n.form = drawn
}

// space returns what may stand around a value. XPath, .NET and hand-written code disagree on which characters are white space.
func (m *Maker) space() string {
	if m.TriesOddities && m.chance(0.3) {
		return pick(m, []string{"\t", "\n", "\u00A0"})
	}
	return " "
}

var extremes = []string{
	"32767", "-32768", "2147483647", "-2147483648", "2147483648", "9007199254740993", "9223372036854775807", "0.0000001", "-0.001",
	"0001-01-01", "9999-12-31", "2024-02-29", "0001-01-01T00:00:00", "9999-12-31T23:59:59", "2024-02-29T12:00:00", "00:00:00", "23:59:59",
}

// setAny gives a node one of some values, and reports whether its type allows any.
func (m *Maker) setAny(n *Node, texts []string, f form) bool {
	return slices.ContainsFunc(m.random.Perm(len(texts)), func(i int) bool { return m.set(n, texts[i], f) })
}

// longLiteral returns a long way to write a number or a time that the node's type allows, or else any text.
func (m *Maker) longLiteral(n *Node) string {
	fraction, zone := "."+m.figures(7), pick(m, []string{"Z", "+02:00", "-05:30"})
	literals := []string{
		m.date().Format("2006-01-02T15:04:05") + fraction + zone, m.date().Format(time.DateOnly) + zone, m.date().Format(time.TimeOnly) + fraction + zone,
		m.figures(1) + fraction + "e-" + m.figures(1), m.figures(14) + fraction, m.figures(18), strings.Repeat("0", 20) + m.figures(2),
	}
	for _, i := range m.random.Perm(len(literals)) {
		if m.drawer.Accepts(n.typ, literals[i]) {
			return literals[i]
		}
	}
	return m.value(n, long)
}

// set gives a node a value, if its type allows it.
func (m *Maker) set(n *Node, text string, f form) bool {
	isOdd := text != "" && xmldoc.IsBlank(text)
	if isOdd && !m.TriesOddities || xmldoc.InvalidAt(text) >= 0 || !m.drawer.Accepts(n.typ, text) {
		return false
	}
	n.text = text
	n.form = f
	return true
}

const (
	capitals = "ABCDEFGHJKLMNPQRSTUVWXYZ"
	letters  = "abcdefghijkmnpqrstuvwxyz"
	figures  = "123456789"
)

// code returns capitals, small letters and figures in turn.
func (m *Maker) code(length int) string {
	code := make([]byte, length)
	for i := range code {
		symbols := [...]string{capitals, letters, figures}[i%3]
		code[i] = symbols[m.random.IntN(len(symbols))]
	}
	return string(code)
}

func (m *Maker) figures(length int) string {
	code := make([]byte, length)
	for i := range code {
		code[i] = figures[m.random.IntN(len(figures))]
	}
	return string(code)
}

// date returns a time between 1950 and 2050, as often before the clock as after it.
func (m *Maker) date() time.Time {
	const century = 100 * 365 * 86400
	return time.Date(1950, time.January, 1, 0, 0, 0, 0, time.UTC).Add(time.Duration(m.random.Int64N(century)) * time.Second)
}

func (m *Maker) nearNow() string {
	days := pick(m, []int{0, 0, 0, 0, -1, 1, -31, 31, -366, 366})
	return m.now.AddDate(0, 0, days).Format(pick(m, []string{"1", "01", "2", "2006", "06", "20060102", time.DateOnly, "2006-01-02T15:04:05"}))
}

func (m *Maker) dateIn(format string) string {
	compiled, err := dotnet.CompileCustomDateFormat(format, dotnet.Invariant)
	if err != nil {
		return format
	}
	return string(compiled.Append(nil, dotnet.FromTime(m.date())))
}

func (m *Maker) value(n *Node, f form) string {
	field := m.fieldOf(n)
	switch f {
	case words:
		return m.code(3) + " " + n.name.Local + " " + m.code(9)
	case fraction:
		return m.figures(1+m.random.IntN(3)) + "." + m.figures(min(1+m.random.IntN(7), 5))
	case integer:
		return m.figures(2 + m.random.IntN(3))
	case digits:
		return m.date().Format("20060102150405") + m.figures(m.random.IntN(8))
	case day:
		return m.date().Format(time.DateOnly)
	case moment:
		return m.date().Format("2006-01-02T15:04:05")
	case formattedDate:
		return m.dateIn(cmp.Or(field.DateFormat, pick(m, []string{"yyyyMMdd", "yyyyMMdd", "MM/dd/yyyy", "dd-MM-yyyy", "yyyy-MM-dd HH:mm:ss", "HH:mm:ss"})))
	case long:
		return m.code(max(30<<m.random.IntN(5), longestLimit(field)+1))
	case present:
		return m.nearNow()
	case blank:
		return m.space()
	case small:
		return pick(m, []string{"0", "0", "1", "1", "2", "3", "0.0", "0.5", "01", "007", strconv.Itoa(m.random.IntN(13)), strconv.Itoa(m.random.IntN(32))})
	case signed:
		return pick(m, []string{"-", "-", ""}) + m.figures(1+m.random.IntN(8)) + pick(m, []string{"", ".25"})
	case tie:
		return m.figures(2) + "." + m.figures(m.random.IntN(3)) + "5"
	case truth:
		return pick(m, []string{"true", "false"})
	case short:
		return m.code(1 + m.random.IntN(5))
	case marked:
		return m.code(2) + pick(m, []string{"é&<Ü>", "'x\"", "-a_b/c.d", "@b.example", ";b|c:d", "  two  spaces", "\\z#(1)", "<b/>&amp;"}) + m.code(3)
	case nearConstant:
		if constants := pick(m, [][]string{field.Compared, field.Near}); len(constants) > 0 {
			return m.near(pick(m, constants))
		}
		return m.value(n, m.usualFormOf(n))
	}
	return ""
}

const longestText = 10_000

// longestLimit returns the greatest constant near a field that may be a limit to its length, or 0.
func longestLimit(field *clue.Field) (limit int) {
	for _, constant := range field.Near {
		if number, err := strconv.Atoi(constant); err == nil && number < longestText {
			limit = max(limit, number)
		}
	}
	return limit
}

// near returns a constant, or a value that it suggests: a constant may be a bound, a length, a format, a pattern, a
// delimiter, a list, or a part of the value.
func (m *Maker) near(constant string) string {
	number, err := strconv.ParseFloat(constant, 64)
	isNumber := err == nil && math.Abs(number) < 1e15
	switch {
	case clue.IsDateFormat(constant) && m.chance(0.8):
		return m.dateIn(constant)
	case strings.ContainsAny(constant, `[\^`) && m.chance(0.8):
		return m.drawer.Matching(constant)
	case m.chance(0.4):
		return constant
	case isNumber && m.chance(0.6):
		return strconv.FormatFloat(number+pick(m, []float64{-1, -1, 1, 1, -0.5, 0.5, number, -number / 2}), 'f', -1, 64)
	case isNumber && number >= 1 && number < longestText && m.chance(0.8):
		return pick(m, []func(int) string{m.code, m.figures})(int(number) + m.random.IntN(3) - 1)
	}
	part := pick(m, []func(int) string{m.code, m.figures})
	switch m.random.IntN(7) {
	case 0:
		return constant + part(1+m.random.IntN(12))
	case 1:
		return part(1+m.random.IntN(8)) + constant
	case 2:
		return pick(m, []string{strings.ToLower(constant), strings.ToUpper(constant), " " + constant + " "})
	case 3:
		if items := strings.FieldsFunc(constant, func(r rune) bool { return strings.ContainsRune(",;| ", r) }); len(items) > 1 {
			return pick(m, items)
		}
	case 4:
		return fmt.Sprint(part(1+m.random.IntN(8)), constant, part(4))
	}
	text := part(2)
	for range 1 + m.random.IntN(6) {
		text += constant + part(2)
	}
	return text
}
