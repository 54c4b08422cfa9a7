package inspect

// Schema is the outline of an XSD.
type Schema struct {
	Path string
	// Types are its messages' types, each as namespace#root. A schema of properties or of types alone has none.
	Types          []string
	Flat, Envelope bool
}

// Schema loads an XSD.
func (w *Workspace) Schema(path string) (Schema, error) {
	loaded, err := w.schemas.Load(path)
	if err != nil {
		return Schema{}, err
	}
	outline := Schema{Path: path, Flat: loaded.FlatFile, Envelope: loaded.Envelope}
	for _, root := range loaded.Roots {
		if !loaded.PropertySchema {
			outline.Types = append(outline.Types, root.Name.MessageType())
		}
	}
	return outline, nil
}
