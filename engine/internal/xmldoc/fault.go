package xmldoc

import (
	"cmp"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/debatch/debatch/engine/internal/charset"
	"github.com/debatch/debatch/engine/internal/diag"
)

// faultMargin is how much text must follow a fault before it is believed. Nearer the end of a
// window, it may be only a keyword or a character that was cut in two.
const faultMargin = 64

// fault is an error being explained.
type fault struct {
	*diag.Diagnostic
	premature bool
}

func (r *Reader) faultAt(at int, d *diag.Diagnostic) fault {
	return fault{d.At(diag.Span{Start: at, End: at + 1}), !r.final && at+faultMargin > len(r.text)}
}

func (r *Reader) malformed(at int, format string, args ...any) fault {
	return r.faultAt(at, diag.Errorf("malformed-xml", format, args...))
}

func (f fault) note(label string, at int, format string, args ...any) fault {
	if at >= 0 {
		f.Diagnostic = f.NoteAt(label, diag.Span{Start: at, End: at + 1}, format, args...)
	}
	return f
}

func (f fault) hint(format string, args ...any) error {
	f.Diagnostic = f.Hintf(format, args...)
	return f.err()
}

func (f fault) err() error {
	if f.premature {
		return ErrIncomplete
	}
	return f.Diagnostic
}

// shorten keeps a hostile name from filling a message. In malformed XML, what was taken for a name may be data.
func shorten(text string) diag.Value {
	const longest = 120
	if len(text) <= longest {
		return diag.Value(text)
	}
	return diag.Value(strings.ToValidUTF8(text[:longest], "") + "…")
}

// describe names the character at an offset.
func (r *Reader) describe(at int) diag.Phrase {
	c, size := utf8.DecodeRuneInString(r.text[at:])
	switch {
	case size == 0:
		return diag.Phrasef("the end of the file")
	case c == utf8.RuneError && size == 1:
		return diag.Phrasef("an invalid byte")
	case c == ' ':
		return diag.Phrasef("a space")
	}
	return diag.Phrasef(`"%s"`, diag.Value(diag.Visible(string(c))))
}

// truncated is the error for text that ends inside something, or else inside an element.
func (r *Reader) truncated(inside string) error {
	if !r.final {
		return ErrIncomplete
	}
	whole := "the file"
	if r.depth > 0 {
		whole = "an entity"
	}
	f := r.faultAt(len(r.text), diag.Errorf("truncated-xml", "%s ends inside %s", whole, cmp.Or(inside, "a tag")))
	if len(r.open) > 0 {
		top := r.open[len(r.open)-1]
		name := shorten(top.spelling.text)
		if inside == "" {
			f.Diagnostic = f.Restatef("%s ends before element <%s> is closed", whole, name)
		}
		f = f.note("opened", top.start, "<%s>", name)
	}
	if r.depth > 0 {
		return f.err()
	}
	return f.hint("it is truncated: check that the transfer finished, and that the sender had closed the file")
}

func (r *Reader) unclosed(what, closer string) error {
	if !r.final {
		return ErrIncomplete
	}
	return r.faultAt(r.pos, diag.Errorf("truncated-xml", "the file ends inside %s that starts here", what)).
		hint("its closing %s is missing, or the file is truncated", closer)
}

func (r *Reader) unexpected(at int, expected string) error {
	if at < len(r.text) && characterSize(r.text[at:]) == 0 {
		return r.forbidden(at)
	}
	return r.malformed(at, "expected %s, but found %s", expected, r.describe(at)).err()
}

// forbidden explains an invalid byte, or a character that XML does not allow.
func (r *Reader) forbidden(at int) error {
	encoding := cmp.Or(r.Encoding, charset.UTF8)
	c, size := utf8.DecodeRuneInString(r.text[at:])
	if c == utf8.RuneError && size == 1 {
		return r.faultAt(at, encoding.Invalid(r.text, at)).err()
	}
	f := r.forbiddenCharacter(at, c)
	if encoding.Suggest(f.Diagnostic, r.text, at) {
		return f.err()
	}
	return f.hint("it was probably copied from a database or a flat file; the sender must leave it out")
}

func (r *Reader) forbiddenCharacter(at int, c rune) fault {
	return r.faultAt(at, diag.Errorf("forbidden-character", "character U+%04X is not allowed in XML", c))
}

func (r *Reader) notXML() error {
	if characterSize(r.text[r.pos:]) == 0 {
		return r.forbidden(r.pos)
	}
	f := r.malformed(r.pos, "expected XML, but found %s instead of a tag", r.describe(r.pos))
	rest := r.text[r.pos:]
	switch {
	case strings.HasPrefix(rest, "ï»¿") || strings.HasPrefix(rest, ByteOrderMark):
		return f.hint("this is a byte order mark that was saved as text; remove it")
	case strings.HasPrefix(rest, "&lt;"):
		return f.hint("the XML has been escaped as text; unescape it first")
	case rest[0] == '{' || rest[0] == '[':
		return f.hint("this looks like JSON")
	case cmp.Or(r.Encoding, charset.UTF8).Suggest(f.Diagnostic, r.text, r.pos):
		return f.err()
	}
	return f.hint("remove any text outside the root element; a flat file needs a schema with flat-file annotations")
}

func (r *Reader) misplacedDeclaration(at int) error {
	f := r.malformed(at, "the XML declaration is allowed only at the very start of a document, as <?xml")
	switch {
	case len(r.open) > 0:
		return f.hint("a whole document was pasted into this one; remove its declaration")
	case at > 0 && IsBlank(r.text[:at]):
		f.Diagnostic = f.Restatef("white space comes before the XML declaration")
		return f.hint("the declaration must be the first thing in the file; remove the blank lines or spaces before it")
	}
	return f.hint("move it to the start, or put each document in a file of its own")
}

func (r *Reader) badName(at, end int, what string) error {
	if invalid := InvalidAt(r.text[at:max(end, at+1)]); invalid >= 0 {
		return r.forbidden(at + invalid)
	}
	if r.text[at-1] == '<' && (at == end || !isNameStart(rune(r.text[at]))) {
		return r.malformed(at-1, "< is followed by %s, not by %s", r.describe(at), what).hint("to mean the character itself, write &lt;")
	}
	return r.malformed(at, "%q is not valid as %s", shorten(r.text[at:end]), what).
		hint("a name starts with a letter or _, has at most one colon, and holds no spaces or symbols")
}

func (r *Reader) badTag(element *spelling, at int) error {
	if characterSize(r.text[at:]) == 0 {
		return r.forbidden(at)
	}
	f := r.malformed(at, "%s is out of place in the tag <%s>", r.describe(at), shorten(element.text))
	if len(r.pending) > 0 && r.pending[len(r.pending)-1].end == at && r.text[at] != '<' {
		return f.hint("put a space between attributes; inside a value, write a quote as &quot; or &apos;")
	}
	return f.hint("the tag's closing > is missing, or its < is text that should be written &lt;")
}

func (r *Reader) unquoted(s *spelling, start, equals int) error {
	if r.text[equals] != '=' {
		return r.malformed(start, "attribute %s has no value", shorten(s.text)).hint(`write %s="…"; an element's name cannot hold a space`, shorten(s.text))
	}
	return r.malformed(skipSpace(r.text, equals+1), "the value of attribute %s is not in quotes", shorten(s.text)).hint(`put it between straight quotes: "…"`)
}

func (r *Reader) repeated(a *pendingAttribute) error {
	return r.malformed(a.start, "attribute %s appears twice on this element", shorten(a.spelling.text)).hint("remove one of them")
}

func (r *Reader) undeclared(s *spelling, at int) error {
	prefix, uri := shorten(s.prefix.name.Local), "…"
	if prefix == "xsi" {
		uri = InstanceNamespace
	}
	return r.faultAt(at, diag.Errorf("undeclared-prefix", "prefix %s of %s is not declared", prefix, shorten(s.text))).
		hint(`add xmlns:%s="%s" to this element or one around it; a part cut out of a larger document loses such declarations`, prefix, uri)
}

func (r *Reader) mismatched(from, end int) error {
	if invalid := InvalidAt(r.text[from:end]); invalid >= 0 {
		return r.forbidden(from + invalid)
	}
	top, found := r.open[len(r.open)-1], r.text[from:end]
	name := shorten(top.spelling.text)
	f := r.faultAt(r.pos, diag.Errorf("mismatched-tag", "end tag </%s> does not match the open element <%s>", shorten(found), name)).note("opened", top.start, "<%s>", name)
	switch {
	case slices.ContainsFunc(r.open, func(o openElement) bool { return o.spelling.text == found }):
		return f.hint("</%s> is missing before it", name)
	case strings.EqualFold(found, top.spelling.text):
		return f.hint("XML names are case-sensitive; write </%s>", name)
	}
	return f.hint("write </%s>, or add the start tag <%s> that is missing", name, shorten(found))
}
