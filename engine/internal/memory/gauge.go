package memory

// Gauge is for work that may keep ever more small objects, and must stop while there is still room to say so.
// The zero value is ready to use.
type Gauge struct{ turns int }

// IsFull counts one turn, and now and then looks whether memory is about to run out.
func (g *Gauge) IsFull() bool {
	const turnsToLook = 1024
	g.turns++
	return g.turns%turnsToLook == 0 && isNearlyFull()
}

// isNearlyFull wants room for an eighth more than is in use.
func isNearlyFull() bool {
	const share, mostRoom = 8, 256 << 20
	account.Lock()
	defer account.Unlock()
	now := measure()
	room := min(now.objects/share, mostRoom)
	// After a collection there must be more room than before, or the next would follow at once.
	return !now.hasRoom(room) && !collect().hasRoom(2*room)
}
