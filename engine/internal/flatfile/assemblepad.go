package flatfile

import (
	"strings"

	"github.com/debatch/debatch/engine/internal/diag"
	"github.com/debatch/debatch/engine/internal/xmldoc"
)

// padsVisibly reports whether a field is filled with a character that could be taken for data.
// A date padded with zeros is read whole, zeros and all.
func (n *node) padsVisibly() bool {
	isFilled := n.owner.positional || n.minWidth > 0
	return isFilled && !xmldoc.IsBlank(n.pad) && (n.date == nil || n.pad != "0")
}

// readyForPadding returns a value in the form that stays the same when it is padded and read back.
func (a *Assembler) readyForPadding(n *node, source xmldoc.Node, value string) string {
	if n.numeric && !a.options.BizTalk {
		value = strings.TrimSpace(value)
	}
	if n.losesToPadding(value) && !n.isAccepted("value-looks-padded", a.options.Accept) {
		a.refuseUnreadable(looksPadded(n, value).Acceptable(n.name.Local), n, source)
	}
	isSigned := value != "" && (value[0] == '-' || value[0] == '+')
	if isSigned && n.numeric && n.right && n.pad == "0" && !a.options.BizTalk {
		return a.padAfterSign(n, value)
	}
	return value
}

// losesToPadding reports whether a value starts or ends with its own pad character, and means something else without.
func (n *node) losesToPadding(value string) bool {
	if n.pad == "0" && n.right {
		// Zeros before a number mean nothing, and a value that fills its column has been padded already.
		if n.numeric || !strings.HasPrefix(value, "0") {
			return false
		}
		return len(value) < max(n.width, n.minWidth) && strings.Trim(value, "0123456789.,+-") != ""
	}
	bare := n.unpad(value)
	switch {
	case len(bare) == len(value):
		return false
	case !n.numeric:
		return bare != "" // Nothing but padding is a filler.
	case n.pad != "0":
		return true
	}
	isZero := strings.Trim(bare, "+-") == ""
	endsInDecimals := strings.ContainsAny(bare, ".,") && !strings.ContainsAny(bare, "eE")
	return !isZero && !endsInDecimals
}

func looksPadded(n *node, value string) *diag.Diagnostic {
	d := diag.Errorf("value-looks-padded", "%s holds %s, which would be read back as %s, because its pad character is %s",
		n.label(), quoteValue(value), quoteValue(n.unpad(value)), quote(n.pad))
	if n.numeric && n.pad == "0" {
		return offer(d.Hintf("zeros belong before a number: justify the field to the right"), n.info, "justification", "right")
	}
	return d.Hintf("give the field a pad_char that its values do not have at that end, or change the value in the map")
}

// padAfterSign fills a signed number to its width, as in -0042. BizTalk writes 00-42, which no reader of numbers takes.
func (a *Assembler) padAfterSign(n *node, value string) string {
	width := max(n.width, n.minWidth) / a.ruler.width(n.pad)
	digits := value[1:]
	for n.owner.positional && len(digits) >= width && len(digits) > 1 && digits[0] == '0' {
		digits = digits[1:]
	}
	a.padded = append(a.padded[:0], value[0])
	a.padded = appendPadding(a.padded, n.pad, width-1-len(digits))
	a.padded = append(a.padded, digits...)
	return xmldoc.String(a.padded)
}
