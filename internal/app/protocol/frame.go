package protocol

// Frame is the worker's answer. One without HTML only hands over changed bytes and state, before a run.
type Frame struct {
	Ack   int    `json:"ack"`
	Busy  bool   `json:"busy"`
	State string `json:"state"`
	// Doing names the work that the worker is Busy with, unless that is a run.
	Doing string `json:"doing,omitempty"`
	// Opened says that another workspace has taken the place of the last.
	Opened bool   `json:"opened"`
	Title  string `json:"title"`
	// Fragment is what opens the workspace as it was before any edit, if anything does. It comes with Opened.
	Fragment string `json:"fragment"`
	// Edited says that the workspace is the user's own, and so is to be kept.
	Edited bool `json:"edited"`
	// Altered says that the work has changed since the last frame, and not only the view of it.
	Altered bool `json:"altered"`
	// Changes keep the page's copy of the files in step. Names that start with a slash hold the undo history.
	Changes []Change `json:"changes,omitempty"`
	// Wanted names the files that a folder must supply before it can open.
	Wanted []string `json:"wanted,omitempty"`

	// Designer is the markup of that part of the page alone, ahead of a frame with HTML.
	Designer string `json:"designer,omitempty"`
	// Focus goes with Designer. It is the data-focus that the HTML will give the main element.
	Focus string `json:"focus,omitempty"`

	HTML     string        `json:"html,omitempty"`
	Editors  []EditorFrame `json:"editors,omitempty"`
	Download *Download     `json:"download,omitempty"`
	// Retype is a number to send back in a retyped action, once the editors have made their stale edits again.
	Retype int `json:"retype,omitempty"`
	// Visit is a fragment to open in a new tab.
	Visit string `json:"visit,omitempty"`

	// Blobs travel beside the JSON, which refers to them by index.
	Blobs [][]byte `json:"-"`
	// Pieces, if there are any, are those of the HTML.
	Pieces []string `json:"-"`
}

// Attach adds a blob, and returns its index.
func (f *Frame) Attach(blob []byte) int {
	f.Blobs = append(f.Blobs, blob)
	return len(f.Blobs) - 1
}

// Change replaces a range of a file's bytes. A negative To is the file's end, and no Blob removes the file.
type Change struct {
	File string `json:"file"`
	From int    `json:"from"`
	To   int    `json:"to"`
	Blob *int   `json:"blob,omitempty"`
}

// Download is a file for the user to save. A large one comes in parts, over several frames.
type Download struct {
	Name string `json:"name"`
	Blob int    `json:"blob"`
	// At is the offset of a part in its file, and More says that other parts follow.
	At   int  `json:"at,omitempty"`
	More bool `json:"more,omitempty"`
}

// Language is what an editor takes its text for.
type Language string

// The languages.
const (
	Data Language = "data"
	XML  Language = "xml"
	YAML Language = "yaml"
)

// EditorFrame is what one pane's editor shows.
type EditorFrame struct {
	Pane string `json:"pane"`
	File string `json:"file"`
	// Key changes when the text does, other than by typing. An edit names the key that it was made on.
	Key string `json:"key"`
	// Cut is what the editor lacks of a long text.
	Cut *Cut `json:"cut,omitempty"`
	// Typed is the number of the pane's last edit whose key was current, whether it was applied or refused.
	Typed       int      `json:"typed"`
	Label       string   `json:"label"`
	Placeholder string   `json:"placeholder"`
	Language    Language `json:"language"`
	ReadOnly    bool     `json:"readOnly"`
	LineEnd     string   `json:"lineEnd"`
	BOM         bool     `json:"bom"`
	// Text is the blob that holds the text, if the page may not have it.
	Text   *int    `json:"text,omitempty"`
	Marks  []Mark  `json:"marks,omitempty"`
	Reveal *Reveal `json:"reveal,omitempty"`
}

// Cut says which page of a text an editor holds. The editor's offsets count from the start of that page.
type Cut struct {
	// Start and Rest are the bytes of UTF-8 before and after the page, so typing in it changes neither.
	Start int `json:"start"`
	Rest  int `json:"rest"`
	// Lines counts the line ends before the page, and Columns the characters since the last of those.
	Lines   int `json:"lines"`
	Columns int `json:"columns"`
}

// Mark gives a range of an editor a class. An empty range gives it to the line.
type Mark struct {
	From  int    `json:"from"`
	To    int    `json:"to"`
	Class string `json:"class"`
	// Link is shared by things that light up together under the pointer.
	Link string `json:"link,omitempty"`
	Tip  string `json:"tip,omitempty"`
}

// Reveal asks an editor to scroll to an offset, once for each serial.
type Reveal struct {
	Serial int  `json:"serial"`
	At     int  `json:"at"`
	Focus  bool `json:"focus"`
}
