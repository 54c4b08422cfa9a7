package lane

// Go collects garbage whenever the heap has doubled. A run keeps so little that one which leaves garbage for each
// message, as copies and diagnostics do, would spend a third of its time being collected. So such a run takes a block
// that it never touches, which makes the heap count as larger. A library must leave the collector's settings alone.
type headroom struct {
	messages int
	block    []byte
}

const (
	messagesBeforeHeadroom = 5000
	headroomSize           = 16 << 20
)

// noteGarbage counts a message that leaves garbage. It is for the run's own goroutine.
func (r *Run) noteGarbage() {
	r.headroom.messages++
	if r.headroom.messages == messagesBeforeHeadroom {
		r.headroom.block = make([]byte, headroomSize)
	}
}
