package group

import "hash/maphash"

// identity tells open groups apart.
type identity struct{ key, header string }

var identitySeed = maphash.MakeSeed()

func (id identity) hash() uint64 {
	hash := maphash.String(identitySeed, id.key)
	if id.header != "" {
		hash = 31*hash + maphash.String(identitySeed, id.header)
	}
	return hash
}

// openGroups finds groups by identity. The zero value is empty.
//
// It is a hash table in which a group stands at the place that its hash names, or in the first free one after that.
// Unlike a map, it takes a hash that a lane has worked out beforehand, and a search reads one line of memory and no key.
type openGroups struct {
	// places has a power of two as its length, and is at most half full.
	places []place
	count  int
}

type place struct {
	hash  uint64
	group *group
}

func (o *openGroups) home(hash uint64) int { return int(hash) & (len(o.places) - 1) }
func (o *openGroups) after(at int) int     { return (at + 1) & (len(o.places) - 1) }

// find returns nil if no group has the identity, whose hash is given.
func (o *openGroups) find(id identity, hash uint64) *group {
	if o.count == 0 {
		return nil
	}
	for at := o.home(hash); ; at = o.after(at) {
		if p := o.places[at]; p.group == nil || p.hash == hash && p.group.identity == id {
			return p.group
		}
	}
}

// likely is find without a look at any group. The table must not be empty.
func (o *openGroups) likely(hash uint64) *group {
	at := o.home(hash)
	for o.places[at].hash != hash && o.places[at].group != nil {
		at = o.after(at)
	}
	return o.places[at].group
}

func (o *openGroups) add(added *group) {
	o.count++
	if 2*o.count > len(o.places) {
		old := o.places
		o.places = make([]place, max(2*len(old), 8))
		for _, p := range old {
			if p.group != nil {
				o.put(p)
			}
		}
	}
	o.put(place{added.hash(), added})
}

func (o *openGroups) put(p place) {
	at := o.home(p.hash)
	for o.places[at].group != nil {
		at = o.after(at)
	}
	o.places[at] = p
}

// remove does nothing to a group that is not there.
func (o *openGroups) remove(removed *group) {
	if o.count == 0 {
		return
	}
	at := o.home(removed.hash())
	for ; o.places[at].group != removed; at = o.after(at) {
		if o.places[at].group == nil {
			return
		}
	}
	o.places[at] = place{}
	o.count--
	// A search would stop at the gap, so the groups that follow it are put in again.
	for at = o.after(at); o.places[at].group != nil; at = o.after(at) {
		moved := o.places[at]
		o.places[at] = place{}
		o.put(moved)
	}
}
