package bindings

import (
	"strings"

	"github.com/debatch/debatch/engine/internal/property"
)

// SafeAddress returns an address without whatever could be a credential: the user and password of a URL, its query,
// and all of a connection string.
func SafeAddress(address string) string {
	scheme, rest, isURL := strings.Cut(address, "://")
	if !isURL {
		scheme, rest = "", address
	}
	// A password may hold any character, so all before the last @ goes. A Windows path has no user.
	if at := strings.LastIndexByte(rest, '@'); at >= 0 && (isURL || !strings.Contains(rest[:at], `\`)) {
		rest = rest[at+1:]
	}
	if query := strings.IndexAny(rest, "?#"); query >= 0 && isURL && !strings.EqualFold(scheme, "file") {
		rest = rest[:query]
	}
	isConnectionString := strings.Contains(scheme, "=") || strings.Contains(rest, "=") && !strings.HasPrefix(strings.ToUpper(rest), "FORMATNAME:")
	switch {
	case isConnectionString:
		return property.Mask
	case isURL:
		return scheme + "://" + rest
	}
	return rest
}
