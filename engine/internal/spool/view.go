package spool

// PieceCount returns how many pieces Pieces yields. Spilling a buffer that is complete changes none of them.
func (b *Buffer) PieceCount() int {
	b.catchUp()
	return len(b.spilled) + len(b.pages) + min(len(b.tail), 1)
}

// View returns some of a buffer's pieces, from one up to another, as a buffer that can only be read. Releasing it frees nothing.
func (b *Buffer) View(from, to int) Buffer {
	b.catchUp()
	view := Buffer{store: b.store}
	for i := from; i < to; i++ {
		if i < len(b.spilled) {
			view.spilled = append(view.spilled, b.spilled[i])
			view.size += b.spilled[i].size
			continue
		}
		page := b.tail
		if at := i - len(b.spilled); at < len(b.pages) {
			page = b.pages[at]
		}
		view.pages = append(view.pages, page)
		view.size += int64(len(page))
	}
	return view
}
