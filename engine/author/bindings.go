package author

import (
	"github.com/debatch/debatch/engine/internal/artefact"
	"github.com/debatch/debatch/engine/internal/bindings"
)

// IsBindings reports whether a file is one of BizTalk's binding files, well-formed or not.
func IsBindings(data []byte) bool { return bindings.Is(data) }

// CleanBindings returns a binding file that runs as the given one does, but has no password or connection string.
// It keeps only what a run reads, so the result is not for importing into BizTalk.
// If the file is not well-formed, the error says where, and the result has none of its text.
func CleanBindings(name string, data []byte) ([]byte, error) { return bindings.Clean(name, data) }

// MaskSecrets returns a class, orchestration, map, stylesheet, pipeline, project or .config file with *** for each password
// and connection string that it finds. It returns nil if it finds none.
func MaskSecrets(name string, data []byte) []byte { return artefact.WithoutSecrets(name, data) }
