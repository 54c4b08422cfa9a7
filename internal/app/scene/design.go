package scene

// The forms in which a schema is shown.
const (
	TreeForm = "tree"
	TextForm = "text"
)

// DesignView is how a schema is shown.
type DesignView struct {
	// Form is "" until the user has chosen one.
	Form string `json:",omitempty"`
	// Node is the ID of the selected node in the schema File, and Index that node's place among its siblings.
	File, Node string
	Index      int
	// Opened has the nodes that the user has folded or unfolded, by their IDs.
	Opened map[string]bool `json:",omitempty"`
	// Followed is the serial of the last request to scroll the schema's text, which the tree has answered in its place.
	Followed int
}
