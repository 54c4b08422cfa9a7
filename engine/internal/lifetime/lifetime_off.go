//go:build !lifetime

package lifetime

// IsChecked says that the program was built with the tag.
const IsChecked = false
