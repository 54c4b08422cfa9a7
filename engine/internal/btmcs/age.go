package btmcs

import "time"

// IsOlder reports whether a .btm.cs was written before its map was last saved. A zero time is one that is not known.
func IsOlder(built, saved time.Time) bool {
	// A checkout or a copy gives the two files times that are moments apart, in either order.
	const leeway = 10 * time.Minute
	return !built.IsZero() && saved.Sub(built) > leeway
}
