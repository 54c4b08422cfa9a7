package lane

import (
	"encoding/binary"
	"hash/fnv"
	"math/rand/v2"

	"github.com/debatch/debatch/engine/internal/message"
	"github.com/debatch/debatch/engine/internal/stage"
)

// SeedGUIDs makes the GUIDs that follow depend on the message and the stage alone, and so not on how the work was shared out.
func (l *Lane) SeedGUIDs(m *message.Lent, at *stage.Stage) {
	// Two large odd numbers spread neighbouring messages and stages far apart.
	const messageStep, stageStep = 0x9E3779B97F4A7C15, 0xD1B54A32D192ED03
	l.guids.Seed(l.Run.seed[0]+uint64(m.Seq)*messageStep, l.Run.seed[1]+(m.Branch<<16+uint64(at.Index))*stageStep)
}

// InterchangeGUID returns the ID of the input that is about to be read.
func (r *Run) InterchangeGUID() [16]byte {
	name := fnv.New64()
	_, _ = name.Write([]byte(r.SourceName)) // A hash takes everything.
	return nextGUID(rand.NewPCG(r.seed[0]^name.Sum64(), r.seed[1]+uint64(r.Summary.Read)))
}

// nextGUID returns a GUID of version 4.
func nextGUID(from *rand.PCG) (id [16]byte) {
	binary.BigEndian.PutUint64(id[:8], from.Uint64())
	binary.BigEndian.PutUint64(id[8:], from.Uint64())
	id[6] = id[6]&0x0F | 0x40
	id[8] = id[8]&0x3F | 0x80
	return id
}

// GUIDs returns a source of GUIDs for work that is done in order on one goroutine.
func (r *Run) GUIDs() func() [16]byte {
	from := rand.NewPCG(r.seed[1], r.seed[0])
	return func() [16]byte { return nextGUID(from) }
}
