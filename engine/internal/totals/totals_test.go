package totals

import "testing"

// The reader skips a line of spaces, so a control total must not count it.
func TestBlankLinesAreNotCounted(t *testing.T) {
	if got := new(Rules).Lines("H,1\r\n \t\r\n\r\nL,2\nL,3\x1A"); got != 3 {
		t.Errorf("counted %d lines, want 3", got)
	}
}
