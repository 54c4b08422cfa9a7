package secrets

import (
	"html"
	"strings"
)

var (
	// partOfMarkup has a group for CDATA, a comment, a tag's name, the rest of that tag, and text.
	partOfMarkup = pattern(`<!\[CDATA\[((?s:.*?))\]\]>|<!--((?s:.*?))-->|<(/?[\w:.-]+)((?:"[^"]*"|'[^']*'|[^<>"'])*)>|([^<]+)`)
	attribute    = pattern(`([\w:.-]+)\s*=\s*("[^"]*"|'[^']*')`)
	escape       = pattern(`&#?\w+;`)
	// namesCredential also matches the last step of a map's path.
	namesCredential = pattern(credentialName + `(?:'\])?$`)
)

// inMarkup needs no well-formed XML, since a broken file has its passwords too.
func (s *search) inMarkup(p piece) {
	// isCredential says that the text at hand is that of an element which is named as one.
	isCredential := false
	for _, match := range partOfMarkup().FindAllStringSubmatchIndex(p.text, -1) {
		group := func(number int) piece { return p.cut(match[2*number], match[2*number+1]) }
		switch {
		case match[2] >= 0 && isCredential:
			s.takeNamed(group(1))
		case match[2] >= 0:
			s.inValue(group(1))
		case match[4] >= 0:
			s.inMarkup(group(2))
		case match[6] >= 0:
			name := group(3).text
			holdsValue := strings.EqualFold(name, "value") || strings.HasSuffix(name, ":text")
			isNamed := s.inAttributes(group(4)) || isCredentialName(name) || isCredential && holdsValue
			isCredential = isNamed && name[0] != '/' && !strings.HasSuffix(group(4).text, "/")
		case isCredential:
			s.takeNamed(unescaped(group(5)))
		default:
			s.inValue(unescaped(group(5)))
		}
	}
}

func isCredentialName(name string) bool {
	return mayHoldAny(name) && namesCredential().MatchString(name)
}

// inAttributes searches those of one tag, and reports whether they make it a setting that is a credential.
func (s *search) inAttributes(p piece) (isCredential bool) {
	if !s.isRepeating && !mayHoldAny(p.text) {
		return false
	}
	var setting *piece
	for _, match := range attribute().FindAllStringSubmatchIndex(p.text, -1) {
		name := strings.ToLower(p.text[match[2]:match[3]])
		value := unescaped(p.cut(match[4]+1, match[5]-1))
		switch {
		case name == "name" || name == "key" || name == "query":
			isCredential = isCredential || isCredentialName(value.text)
		case name == "value":
			setting = &value
		case isCredentialName(name):
			s.takeNamed(value)
		}
		s.inValue(value)
	}
	if isCredential && setting != nil {
		s.takeNamed(*setting)
	}
	return isCredential
}

// inValue searches what may be plain text, a script or an XPath.
func (s *search) inValue(p piece) {
	if !s.isRepeating && !mayHoldAny(p.text) {
		return
	}
	if strings.ContainsAny(p.text, `"'{`) && !startsAsSettings().MatchString(p.text) {
		s.inCode(p)
	} else {
		s.inText(p)
	}
}

func unescaped(p piece) piece {
	if !strings.Contains(p.text, "&") {
		return p
	}
	var text []byte
	// origins has, for each byte of text and for its end, the place in p.
	var origins []int
	from := 0
	copyUpTo := func(end int) {
		for ; from < end; from++ {
			text = append(text, p.text[from])
			origins = append(origins, from)
		}
	}
	for _, match := range escape().FindAllStringIndex(p.text, -1) {
		copyUpTo(match[0])
		for _, b := range []byte(html.UnescapeString(p.text[match[0]:match[1]])) {
			text = append(text, b)
			origins = append(origins, match[0])
		}
		from = match[1]
	}
	copyUpTo(len(p.text))
	origins = append(origins, len(p.text))
	return piece{string(text), func(at int) int { return p.offset(origins[at]) }}
}
