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

// openGroups finds groups by identity. It files them under their hashes, which lanes can work out beforehand,
// and which can be searched for without reading any key.
type openGroups struct{ byHash map[uint64]*group }

// find returns nil if no group has the identity, whose hash is given.
func (o openGroups) find(id identity, hash uint64) *group {
	found := o.byHash[hash]
	for found != nil && found.identity != id {
		found = found.sameHash
	}
	return found
}

func (o openGroups) add(added *group) {
	hash := added.hash()
	added.sameHash = o.byHash[hash]
	o.byHash[hash] = added
}

// remove does nothing to a group that is not there.
func (o openGroups) remove(removed *group) {
	hash := removed.hash()
	first := o.byHash[hash]
	for link := &first; *link != nil; link = &(*link).sameHash {
		if *link == removed {
			*link = removed.sameHash
			break
		}
	}
	if first == nil {
		delete(o.byHash, hash)
	} else {
		o.byHash[hash] = first
	}
}
