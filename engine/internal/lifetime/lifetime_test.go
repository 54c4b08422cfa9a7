package lifetime

import "testing"

func TestARecycledBufferIsOverwrittenOnlyUnderTheTag(t *testing.T) {
	old := []byte("text")
	next := Recycle(old)
	if len(next) != 0 || cap(next) != cap(old) {
		t.Fatalf("the next buffer has %d of %d bytes", len(next), cap(next))
	}
	if isKept := string(old) == "text"; isKept == IsChecked {
		t.Errorf("the old buffer holds %q", old)
	}
	if isReused := &next[:1][0] == &old[0]; isReused == IsChecked {
		t.Errorf("reused: %v", isReused)
	}
}
