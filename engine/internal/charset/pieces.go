package charset

import "iter"

// Pieces yields what Decode gives a piece at a time, each of which is valid until the next.
func (e *Encoding) Pieces(data []byte) iter.Seq[[]byte] {
	const pieceSize = 64 << 10
	return func(yield func([]byte) bool) {
		if e == UTF8 {
			yield(data)
			return
		}
		var text []byte
		for rest := data; len(rest) > 0; {
			size, used := min(pieceSize, len(rest)), 0
			text, used = e.codec.decode(text[:0], rest[:size], size == len(rest))
			rest = rest[used:]
			if !yield(text) {
				return
			}
		}
	}
}
