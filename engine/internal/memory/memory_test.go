package memory

import (
	"runtime"
	"testing"
)

// LeaveRoom limits the memory of a test to what is in use now, and some more.
func LeaveRoom(t *testing.T, bytes int64) {
	before, limit := residentLimit, collect().resident+reserve+bytes
	residentLimit = func() int64 { return limit }
	t.Cleanup(func() { residentLimit = before })
}

func TestGarbageMakesRoomAndLiveBlocksDoNot(t *testing.T) {
	LeaveRoom(t, 5*Large)
	var kept []byte
	for range 10 {
		kept = nil
		if refusal := Guard(func() { kept = Make[byte](3 * Large) }); refusal != nil {
			t.Fatal(refusal)
		}
	}
	if Guard(func() { Make[byte](3 * Large) }) == nil {
		t.Error("a second block was made beside the first")
	}
	runtime.KeepAlive(kept)
}

func TestResizeSettlesForWhatIsNeeded(t *testing.T) {
	LeaveRoom(t, 4*Large)
	if got := Resize([]byte("kept"), Large, 100*Large); string(got) != "kept" || cap(got) < Large || cap(got) > 2*Large {
		t.Errorf("got %q in a capacity of %d", got, cap(got))
	}
}

func TestPollRefusesSmallObjectsThatPileUp(t *testing.T) {
	LeaveRoom(t, 8*Large)
	var kept [][]byte
	refusal := Guard(func() {
		for range 200 {
			kept = append(kept, make([]byte, 1<<20))
			Poll()
		}
	})
	if refusal == nil || len(kept) > 8*Large>>20 {
		t.Errorf("got %v after %d MB", refusal, len(kept))
	}
}

func TestWithoutNewAddressesABlockNeedsAHole(t *testing.T) {
	const size = 20 * Large
	full := usage{idle: 10 * size, unused: unlimited}
	held := Make[byte](size)
	collect()
	if full.fits(size) {
		t.Error("scattered idle memory was taken for a hole")
	}
	runtime.KeepAlive(held)
	collect()
	if !full.fits(size) || full.fits(size+1) {
		t.Error("a freed block must make room for its own size, and no more")
	}
	account.blocks = nil
}

func TestGuardPassesOnOtherPanics(t *testing.T) {
	defer func() {
		if cause := recover(); cause != "other" {
			t.Errorf("got %v", cause)
		}
	}()
	_ = Guard(func() { panic("other") })
}
