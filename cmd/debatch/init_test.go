package main

import (
	"io/fs"
	"os"
	"path/filepath"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/debatch/debatch/internal/app/archive"
)

func TestZipsAndFoldersAreLaidOutAsOne(t *testing.T) {
	t.Chdir(t.TempDir())
	zipped, err := archive.Zip(map[string][]byte{"Acme/Maps/a.btm": []byte("map"), "Acme/in.txt": []byte("in"), "__MACOSX/Acme/._in.txt": nil})
	if err != nil {
		t.Fatal(err)
	}
	for name, data := range map[string][]byte{"Acme.zip": zipped, "Schemas/a.xsd": []byte("schema"), "far/b.txt": []byte("loose")} {
		if err := replaceFile(filepath.FromSlash(name), data); err != nil {
			t.Fatal(err)
		}
	}
	for _, c := range []struct {
		sources []string
		want    map[string]string
	}{
		{[]string{"Acme.zip"}, map[string]string{"Maps/a.btm": "map", "in.txt": "in"}},
		{[]string{"Schemas", "far/b.txt"}, map[string]string{"a.xsd": "schema", "b.txt": "loose"}},
		{[]string{"Acme.zip", "Schemas" + string(os.PathSeparator)}, map[string]string{"Acme/Maps/a.btm": "map", "Acme/in.txt": "in", "Schemas/a.xsd": "schema"}},
	} {
		files, err := gatherLooseFiles(c.sources)
		if err != nil {
			t.Fatal(err)
		}
		got := map[string]string{}
		err = fs.WalkDir(files, ".", func(name string, entry fs.DirEntry, err error) error {
			if err != nil || entry.IsDir() {
				return err
			}
			data, err := fs.ReadFile(files, name)
			got[name] = string(data)
			return err
		})
		if diff := cmp.Diff(c.want, got); diff != "" || err != nil {
			t.Errorf("%v: %v\n%s", c.sources, err, diff)
		}
	}
}
