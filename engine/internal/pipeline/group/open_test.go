package group

import (
	"strconv"
	"testing"

	"pgregory.net/rapid"
)

func TestOpenGroupsAreFoundAsInAMap(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		var open openGroups
		want := map[identity]*group{}
		identityOf := func(number int) identity { return identity{strconv.Itoa(number / 2), []string{"", "header"}[number%2]} }
		const identities = 40
		for _, number := range rapid.SliceOfN(rapid.IntRange(0, identities-1), 1, 200).Draw(t, "toggled") {
			id := identityOf(number)
			open.remove(&group{identity: id})
			if known := want[id]; known != nil {
				open.remove(known)
				delete(want, id)
			} else {
				want[id] = &group{identity: id}
				open.add(want[id])
			}
			for other := range identities {
				if id := identityOf(other); open.find(id, id.hash()) != want[id] || open.count > 0 && open.likely(id.hash()) != want[id] {
					t.Fatalf("%v is wrong among %d groups", id, len(want))
				}
			}
		}
	})
}
