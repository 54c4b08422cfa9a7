package author

import (
	"errors"
	"io"

	"github.com/debatch/debatch/engine/internal/publish"
)

// WriteFolder writes all of some files into a folder on disk, or none. Without replace, it overwrites no file.
func WriteFolder(dir string, files []Document, replace bool) error {
	folder, err := publish.NewFolder(dir, replace)
	if err != nil {
		return err
	}
	for _, file := range files {
		if err := writeInto(folder, file); err != nil {
			return errors.Join(err, folder.Discard())
		}
	}
	return errors.Join(folder.Commit(), folder.Discard())
}

func writeInto(folder *publish.Folder, file Document) error {
	out, err := folder.Create(file.Name)
	if err != nil {
		return err
	}
	_, err = io.WriteString(out, file.Text)
	return errors.Join(err, out.Close())
}
