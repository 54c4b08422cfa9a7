package xmldoc

import (
	"strconv"
	"strings"
	"unicode/utf8"
)

// extend joins two parts of a value, without copying if either is empty.
func (t *Tree) extend(value, more string) string {
	if more == "" {
		return value
	}
	return t.Join(value, more)
}

// characters reads text up to the next markup. Plain text stays a slice of the input. A reference or a CR
// forces a copy: value then holds the result for all before the offset copied.
func (r *Reader) characters(t *Tree) error {
	text, data := r.text, bytesOf(r.text)
	value, start := "", r.pos
	for i, copied := start, start; ; {
		i = plainUntil(data, i, ']')
		if i == len(text) && r.depth == 0 {
			return r.truncated("")
		}
		if i == len(text) || text[i] == '<' {
			r.indented = r.indented || IsBlank(text[start:i])
			t.addText(t.extend(value, text[copied:i]), 0, start, i)
			r.pos = i
			return nil
		}
		switch b := text[i]; {
		case b == '\n' || b == '\t' || b == '\r' && r.depth > 0:
			i++
		case b == '\r':
			value = t.extend(value, text[copied:i])
			i++
			if i == len(text) || text[i] != '\n' {
				value = t.Join(value, "\n")
			}
			copied = i
		case b == ']':
			if strings.HasPrefix(text[i:], "]]>") {
				return r.malformed(i, "]]> is not allowed in text").hint("write ]]&gt;, or check that the <![CDATA[ before it is spelled so")
			}
			i++
		case b == '&':
			replacement, declared, end, err := r.reference(i)
			if err != nil {
				return err
			}
			value = t.extend(value, text[copied:i])
			if declared != nil {
				t.addText(value, 0, start, i)
				return r.expandContent(t, declared, i, end)
			}
			value = t.Join(value, replacement)
			i = end
			copied = end
		default:
			size := characterSize(text[i:])
			if size == 0 {
				return r.forbidden(i)
			}
			i += size
		}
	}
}

// attributeValue adds normalised text to a value, and returns the offset after the closing quote.
// The text of an entity has no quote, and is read to its end.
func (r *Reader) attributeValue(t *Tree, value string, start int, quote byte) (string, int, error) {
	text, data := r.text, bytesOf(r.text)
	for i, copied := start, start; ; {
		i = plainUntil(data, i, quote)
		if i == len(text) && quote != 0 {
			return "", 0, r.truncated("an attribute's value")
		}
		if i == len(text) || text[i] == quote {
			return t.extend(value, text[copied:i]), i + 1, nil
		}
		switch b := text[i]; {
		case b == '<':
			return "", 0, r.malformed(i, "< is not allowed in an attribute's value").
				note("value", start-1, "starts here").hint("write &lt;, or add the value's missing closing quote")
		case isSpace(b):
			value = t.extend(value, text[copied:i])
			i++
			if b != '\r' || r.depth > 0 || i == len(text) || text[i] != '\n' {
				value = t.Join(value, " ")
			}
			copied = i
		case b == '&':
			replacement, declared, end, err := r.reference(i)
			value = t.extend(t.extend(value, text[copied:i]), replacement)
			if declared != nil {
				value, err = r.expandValue(t, value, declared, i)
			}
			if err != nil {
				return "", 0, err
			}
			i, copied = end, end
		default:
			size := characterSize(text[i:])
			if size == 0 {
				return "", 0, r.forbidden(i)
			}
			i += size
		}
	}
}

// reference reads what starts with the & at an offset: a character, or an entity of the DOCTYPE.
func (r *Reader) reference(at int) (character string, declared *entity, end int, err error) {
	name, end, err := r.referenceName(at)
	if err != nil {
		return "", nil, 0, err
	}
	switch name {
	case "amp":
		return "&", nil, end, nil
	case "lt":
		return "<", nil, end, nil
	case "gt":
		return ">", nil, end, nil
	case "quot":
		return `"`, nil, end, nil
	case "apos":
		return "'", nil, end, nil
	}
	if name[0] == '#' {
		character, err = r.numbered(name, at)
		return character, nil, end, err
	}
	declared, err = r.entityNamed(name, at)
	return "", declared, end, err
}

// referenceName returns what lies between an & or % and its semicolon, and the offset after that.
func (r *Reader) referenceName(at int) (name string, end int, err error) {
	end = at + 1
	if end < len(r.text) && r.text[end] == '#' {
		end++
	}
	end = nameEnd(r.text, end)
	switch {
	case end == len(r.text) && r.depth == 0:
		return "", 0, r.truncated("a reference")
	case end == len(r.text) || end == at+1 || r.text[end] != ';':
		return "", 0, r.malformed(at, "%c starts a reference, but no name and semicolon follow", r.text[at]).
			hint("to mean the character itself, write &amp;; the sender probably joins text into XML without escaping it")
	}
	return r.text[at+1 : end], end + 1, nil
}

func (r *Reader) numbered(name string, at int) (string, error) {
	digits, base := name[1:], 10
	if hex, ok := strings.CutPrefix(digits, "x"); ok {
		digits, base = hex, 16
	}
	code, err := strconv.ParseUint(digits, base, 32)
	switch {
	case err != nil || code > utf8.MaxRune:
		return "", r.malformed(at, "&%s; is not a character reference", shorten(name)).hint("write the character's number as &#233; or &#xE9;")
	case !isCharacter(rune(code)):
		return "", r.forbiddenCharacter(at, rune(code)).hint("XML 1.0 forbids it even as a reference; the sender must leave it out, or encode the value in base64")
	}
	return string(rune(code)), nil
}

// delimited returns the checked text between an offset and a closing delimiter, and moves past that.
func (r *Reader) delimited(from int, closer, what string) (string, error) {
	length := strings.Index(r.text[from:], closer)
	if length < 0 {
		return "", r.unclosed(what, closer)
	}
	text := r.text[from : from+length]
	if at := InvalidAt(text); at >= 0 {
		return "", r.forbidden(from + at)
	}
	r.pos = from + length + len(closer)
	if r.depth > 0 {
		return text, nil
	}
	return withLineFeeds(text), nil
}

func (r *Reader) cdata(t *Tree) error {
	start := r.pos
	text, err := r.delimited(start+len("<![CDATA["), "]]>", "a CDATA section")
	if err == nil {
		t.addText(text, CDATA, start, r.pos)
	}
	return err
}

func (r *Reader) comment(t *Tree) error {
	start := r.pos
	switch rest := r.text[start:]; {
	case strings.HasPrefix(rest, "<!--"):
	case strings.HasPrefix("<![CDATA[", rest) || strings.HasPrefix("<!--", rest) || strings.HasPrefix("<!DOCTYPE", rest):
		return r.truncated("a tag")
	default:
		return r.malformed(start, "<! starts neither a comment nor a CDATA section").
			hint("write <!-- or, inside an element, <![CDATA[; a DOCTYPE may come only once, before the root element")
	}
	text, err := r.delimited(start+len("<!--"), "-->", "a comment")
	if err != nil {
		return err
	}
	if at := start + len("<!--") + strings.Index(r.text[start+len("<!--"):], "--"); at < r.pos-len("-->") {
		return r.malformed(at, "-- is not allowed inside a comment").note("comment", start, "starts here").hint("comments cannot nest; put a space between the hyphens")
	}
	t.Comment(text).SetSpan(start, r.pos)
	return nil
}

func (r *Reader) instruction(t *Tree) error {
	start := r.pos
	s, err := r.name(start+len("<?"), "the name of a processing instruction")
	if err != nil {
		return err
	}
	end := start + len("<?") + len(s.text)
	switch {
	case strings.EqualFold(s.text, "xml"):
		return r.misplacedDeclaration(start)
	case s.local != s.text:
		return r.malformed(start, "the name of a processing instruction cannot hold a colon").err()
	case !isSpace(r.text[end]) && !strings.HasPrefix(r.text[end:], "?>"):
		return r.unexpected(end, "a space or ?>")
	}
	data, err := r.delimited(skipSpace(r.text, end), "?>", "a processing instruction")
	if err == nil {
		t.Instruction(r.resolveAttribute(s), data).SetSpan(start, r.pos)
	}
	return err
}
