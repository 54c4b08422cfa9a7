package artefact

import (
	"io/fs"
	"time"
)

// ModTime returns when a file was last written, or the zero time if that is not known.
func (f *Files) ModTime(name string) time.Time {
	info, err := fs.Stat(f.fsys, name)
	if err != nil {
		return time.Time{}
	}
	return info.ModTime()
}
