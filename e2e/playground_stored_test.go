package e2e

import (
	"archive/zip"
	"bytes"
	"io/fs"
	"maps"
	"os"
	"testing"

	"github.com/debatch/debatch/internal/app/archive"
	"github.com/debatch/debatch/internal/app/share"
)

// withVersion1Work returns a tab whose storage is testdata/saved-work-v1.json, after a script has changed each `work`.
// That file is the IndexedDB database of version 1, record for record. Never regenerate it.
func withVersion1Work(t *testing.T, change string) *tab {
	stored, err := os.ReadFile("testdata/saved-work-v1.json")
	if err != nil {
		t.Fatal(err)
	}
	b := newTab(t)
	b.open("")
	eval[bool](b, `new Promise((resolve, reject) => {
		const stored = `+string(stored)+`;
		const request = indexedDB.open("debatch /playground/", stored.version);
		request.onupgradeneeded = () => {
			const works = request.result.createObjectStore("works", {keyPath: "id"});
			const files = request.result.createObjectStore("files");
			for (const work of stored.works) { `+change+`; works.put(work); }
			for (const {key, base64} of stored.files) files.put(Uint8Array.from(atob(base64), c => c.charCodeAt(0)), key);
		};
		request.onsuccess = () => resolve(request.result.close() ?? true);
		request.onerror = () => reject(request.error);
	})`)
	return b
}

func TestEditsThatVersion1HadNotYetAppliedAreKept(t *testing.T) {
	b := withVersion1Work(t, `if (work.id === "1064565505-2121755354") {
		const edit = {name: "edit", target: "input", value: "windows-1252|1065256708.1|people.csv"};
		work.edits = [{...edit, edits: [{from: 2, to: 3, insert: "K"}]}, {...edit, edits: [{from: 3, to: 4, insert: "ö"}]}];
	}`)
	const edited = "1;K\xF6ller;Bonn\r\n2;Smyth;Hull\r\n3;Jones;Bath\r\n"
	b.play("work=1064565505-2121755354")
	b.seeDownload(edited, "#download-input")
	b.seeSaved()
	// They are applied once only.
	b.play("work=1064565505-2121755354")
	b.seeDownload(edited, "#download-input")

	// Version 1 did not note which files were changed, so each may have been.
	b.drop("#editor-input", b.onDisk(map[string][]byte{"people.csv": []byte(stockRows)})...)
	b.see("#drop-dialog", "people.csv")
}

func TestWorkSavedByVersion1OpensWhole(t *testing.T) {
	b := withVersion1Work(t, "")
	b.play("work=2971984813-2843149598") // a sample with an edited input
	b.seeInEditor("input", ".cm-line", "02/03/2031")
	b.seeCounts("3", "0")

	b.play("work=3698033525-1478689030") // a sample with an edited schema
	_, zipped := b.download("#download", "#get-workspace")
	workspace, err := zip.NewReader(bytes.NewReader(zipped), int64(len(zipped)))
	if err != nil {
		t.Fatal(err)
	}
	if xsd, err := fs.ReadFile(workspace, "Stock.xsd"); !bytes.Contains(xsd, []byte("<!-- mine -->")) {
		t.Errorf("the schema lacks its edit (%v):\n%s", err, xsd)
	}

	b.play("work=3367-114911912") // pasted data, with a field renamed in the draft
	b.see("#xml-list", "<Depot>Riverside</Depot>")
	b.see("#schema-tree", "Depot")

	b.play("work=1064565505-2121755354") // a dropped and edited Windows-1252 file
	b.seeInEditor("input", ".cm-line", "Müller")
	b.seeInEditor("input", ".cm-line", "Smyth")
	b.seeCounts("3", "0")
}

func TestALinkOfVersion1OpensWhole(t *testing.T) {
	link, err := os.ReadFile("../internal/app/share/testdata/v1-orders.txt")
	if err != nil {
		t.Fatal(err)
	}
	fragment := string(bytes.TrimSpace(link))
	shared, err := share.Parse(fragment)
	if err != nil {
		t.Fatal(err)
	}
	b := newTab(t)
	b.play(fragment)
	b.see("h1", shared.Title)
	_, zipped := b.download("#download", "#get-workspace")
	opened, err := archive.Unzip(zipped, func(string) bool { return true })
	if err != nil || !maps.EqualFunc(opened, shared.Files, bytes.Equal) {
		t.Errorf("the link opens with %q (%v)", opened, err)
	}
}
