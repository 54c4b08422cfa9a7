package artefact

import (
	"cmp"
	"slices"

	"github.com/debatch/debatch/engine/internal/charset"
	"github.com/debatch/debatch/engine/internal/secrets"
)

// WithoutSecrets returns a source file with a mask for each password and connection string, and every other byte as
// it was. It returns nil if the file has none.
func WithoutSecrets(name string, data []byte) []byte {
	if !secrets.IsSource(name) {
		return nil
	}
	// Whatever has no byte order mark has the ASCII that the search needs.
	encoding, mark := charset.SniffBOM(data)
	encoding = cmp.Or(encoding, charset.UTF8)
	text := encoding.Decode(data[mark:])
	masked := secrets.MaskFile(name, text)
	if masked == text {
		return nil
	}
	return encoding.Restore(slices.Clone(data[:mark]), masked)
}
