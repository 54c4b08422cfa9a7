package author

import "github.com/debatch/debatch/engine/internal/bindings"

// IsBindings reports whether a file is one of BizTalk's binding files, well-formed or not.
func IsBindings(data []byte) bool { return bindings.Is(data) }

// CleanBindings returns a binding file that runs as the given one does, but has no password or connection string.
// It keeps only what a run reads, so the result is not for importing into BizTalk.
// If the file is not well-formed, the error says where, and the result has none of its text.
func CleanBindings(name string, data []byte) ([]byte, error) { return bindings.Clean(name, data) }
