package json

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"sync"

	"github.com/debatch/debatch/engine/internal/xmldoc"
)

// escapedCharacter matches what stands in an XML name for a character that cannot, as .NET's XmlConvert writes it.
var escapedCharacter = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`_x([0-9A-Fa-f]{8}|[0-9A-Fa-f]{4})_`) })

// encodeName makes an XML name of a member's: "unit price" becomes unit_x0020_price.
func encodeName(key string) string {
	// An underscore that would be taken for an escape is escaped itself.
	key = escapedCharacter().ReplaceAllString(key, "_x005F${0}")
	var name strings.Builder
	for i, r := range key {
		switch {
		case r != ':' && (xmldoc.IsName(string(r)) || i > 0 && xmldoc.IsName("a"+string(r))):
			name.WriteRune(r)
		case r > 0xFFFF:
			fmt.Fprintf(&name, "_x%08X_", r)
		default:
			fmt.Fprintf(&name, "_x%04X_", r)
		}
	}
	return name.String()
}

// decodeName is the reverse of encodeName.
func decodeName(name string) string {
	if !strings.Contains(name, "_x") {
		return name
	}
	return escapedCharacter().ReplaceAllStringFunc(name, func(escape string) string {
		code, _ := strconv.ParseInt(escape[len("_x"):len(escape)-1], 16, 32) // Too large a code becomes U+FFFD.
		return string(rune(code))
	})
}
