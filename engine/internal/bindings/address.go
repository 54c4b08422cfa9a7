package bindings

import (
	"regexp"
	"strings"

	"github.com/debatch/debatch/engine/internal/property"
)

// schemelessLogin matches user:password@host and user/password@database, but no mail address and no path with a drive.
var schemelessLogin = regexp.MustCompile(`^[^@]{2,}:[^@]*@|^[^@\\/:]+/[^@]*@`)

// SafeAddress returns an address without whatever could be a credential: the user and password of a URL, its query,
// and all of a connection string. Where it cannot tell which part is which, it keeps nothing.
func SafeAddress(address string) string {
	scheme, rest, isURL := strings.Cut(address, "://")
	if !isURL || strings.Contains(scheme, "=") {
		// A queue's name has an equals sign too.
		isConnectionString := strings.Contains(address, "=") && !strings.HasPrefix(strings.ToUpper(address), "FORMATNAME:")
		if isConnectionString || schemelessLogin.MatchString(address) {
			return property.Mask
		}
		return address
	}
	// A password may hold any character, so all before the last @ goes. After a ?, that @ may be the query's instead.
	at := strings.LastIndexByte(rest, '@')
	if strings.ContainsAny(rest[:at+1], "?=") {
		return property.Mask
	}
	rest, _, _ = strings.Cut(rest[at+1:], "?")
	if strings.Contains(rest, "=") {
		return property.Mask
	}
	return scheme + "://" + rest
}
