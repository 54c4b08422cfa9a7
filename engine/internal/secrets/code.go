package secrets

import (
	"slices"
	"strings"
)

var (
	// valueInCode has a group for the inside of each kind of comment and literal. XPath's literals are among them.
	valueInCode = pattern(`//([^\n]*)|/\*((?s:.*?))\*/|@\$?"((?:[^"]|"")*)"|"((?:\\.|[^"\\\n])*)"|'((?:\\.|[^'\\\n])*)'`)
	// leadsToCredential matches the code before a literal that is a credential.
	leadsToCredential = pattern(`(?:` + credentialName + `(?:"?\s*[)\]]?\s*=|:)|NetworkCredential\s*\([^,()]*,)\s*$`)
)

// longestLead is how far before a literal its name is looked for.
const longestLead = 100

func (s *search) inCode(p piece) { s.inValuesOf(p, s.inComment) }

// inComment allows for code that has been put out of use.
func (s *search) inComment(p piece) {
	if strings.Contains(p.text, `"`) {
		s.inValuesOf(p.cut(len(p.text)-len(strings.TrimLeft(p.text, "/")), len(p.text)), s.inText)
	} else {
		s.inText(p)
	}
}

func (s *search) inValuesOf(p piece, inComment func(piece)) {
	for _, match := range valueInCode().FindAllStringSubmatchIndex(p.text, -1) {
		group := 1 + slices.IndexFunc(match[2:], func(at int) bool { return at >= 0 })/2
		value := p.cut(match[2*group], match[2*group+1])
		lead := p.text[max(match[0]-longestLead, 0):match[0]]
		isComment := group <= 2
		switch {
		case isComment:
			inComment(value)
		case mayHoldAny(lead) && leadsToCredential().MatchString(lead):
			s.takeNamed(value)
		case s.isRepeating && slices.Contains(s.named, value.text):
			s.take(value)
		default:
			s.inText(value)
		}
	}
}
