package flatfile

import (
	"strings"

	"github.com/debatch/debatch/engine/internal/xmldoc"
)

const noBreakSpace = "\u00A0"

// store adds a field to the tree, without its padding and in its XML form. An empty value fits every type.
func (m *machine) store(c *cell, raw string, start, end int) {
	n := c.node
	if c.plain && n.width == 0 && n.form == nil {
		m.tree.Field(c.name, trimEnd(raw, c.pad), start, end)
		return
	}
	value := n.unpad(raw)
	if n.width > 0 && n.pad == " " && !m.bizTalk {
		value = m.withoutNoBreakPadding(n, value, start, end)
	}
	switch {
	case n.form == nil:
	case n.date != nil:
		value = m.readDate(n, raw, value, start, end)
	case n.numeric:
		value = m.readNumber(n, raw, value, start, end)
	case n.pad == "0" && !m.bizTalk && n.form.Fits(raw):
		value = raw // the zero of 09:30:00 is no padding
	default:
		m.checkType(n, value, start, end)
	}
	if n.attribute && c.name != n.standIn {
		m.tree.Attribute(c.name, value).SetSpan(start, end)
	} else {
		m.tree.Field(c.name, value, start, end)
	}
}

// endFields makes some plain fields, which have been set, part of the tree.
func (m *machine) endFields(cells []cell) {
	m.tree.EndFields(len(cells))
	if cells[0].untyped < len(cells) {
		m.checkTypes(cells)
	}
}

// checkTypes checks the last fields of the tree.
func (m *machine) checkTypes(cells []cell) {
	for i := cells[0].untyped; i < len(cells); i++ {
		c := &cells[i]
		if c.form == nil {
			continue
		}
		field := m.tree.FromEnd(len(cells) - i)
		if text, _ := field.LeafText(); !c.form.Fits(text) {
			m.remarkOnType(c.node, text, field.Span().Start, field.Span().End)
		}
	}
}

func (m *machine) withoutNoBreakPadding(n *node, value string, start, end int) string {
	var stripped string
	switch {
	case n.right && strings.HasPrefix(value, noBreakSpace):
		stripped = strings.TrimLeft(value, " "+noBreakSpace)
	case !n.right && strings.HasSuffix(value, noBreakSpace):
		stripped = strings.TrimRight(value, " "+noBreakSpace)
	default:
		return value
	}
	m.remark(noBreakPadding, n, start, end)
	return stripped
}

func (m *machine) checkType(n *node, value string, start, end int) {
	if !n.form.Fits(value) {
		m.remarkOnType(n, value, start, end)
	}
}

func (m *machine) remarkOnType(n *node, value string, start, end int) {
	if !xmldoc.IsBlank(value) {
		m.remark(wrongType, n, start, end)
	}
}

// readDate converts a field that has a datetime_format.
func (m *machine) readDate(n *node, raw, value string, start, end int) string {
	if strings.TrimSpace(value) == "" {
		return ""
	}
	today := n.date.today(m.now)
	ok := false
	if n.pad == "0" {
		// The zeros of 01.02.2024 are no padding.
		m.scratch, ok = n.date.appendISOAsOf(m.scratch[:0], raw, today)
	}
	if !ok {
		m.scratch, ok = n.date.appendISOAsOf(m.scratch[:0], value, today)
	}
	if !ok {
		m.remark(badDate, n, start, end)
		return value
	}
	return m.tree.Keep(m.scratch)
}

func (m *machine) readNumber(n *node, raw, value string, start, end int) string {
	if n.pad == "0" && raw != "" {
		value = m.readZeroPadded(n, raw, value, start, end)
	}
	if m.decimalComma {
		comma := strings.IndexByte(value, ',')
		if strings.Contains(value, ".") || strings.Count(value, ",") > 1 || n.whole && comma >= 0 {
			m.remark(ambiguousNumber, n, start, end)
			return value
		}
		if comma >= 0 {
			m.scratch = append(m.scratch[:0], value...)
			m.scratch[comma] = '.'
			value = m.tree.Keep(m.scratch)
		}
	}
	m.checkType(n, value, start, end)
	return value
}

// readZeroPadded mends what stripping the zeros from one end of a number has done to it.
func (m *machine) readZeroPadded(n *node, raw, value string, start, end int) string {
	switch {
	case !n.right && value != "":
		if len(value) < len(raw) && !strings.ContainsAny(value, ".,") {
			m.remark(lostZeros, n, start, end)
		}
	case m.bizTalk:
	case value == "":
		m.remark(zeroPadding, n, start, end)
		return "0"
	case value[0] == '-' || value[0] == '+':
		// The padding of -00042.10 follows its sign. One zero stays before a point, or for the number 0.
		digits := value[1:]
		for len(digits) > 1 && digits[0] == '0' && digits[1] >= '0' && digits[1] <= '9' {
			digits = digits[1:]
		}
		return m.tree.Join(value[:1], digits)
	}
	return value
}
