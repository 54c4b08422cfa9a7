package schema

import (
	"slices"
	"strings"
)

// keyPool holds the values of one key's field, so that they differ and references to them hold.
type keyPool struct {
	used map[string]bool
	// first is what every reference gets. If a reference came before any key, the next key must take it.
	first string
	owed  bool
}

// keyPools are known by the name of a key and the position of a field in it. IDs share the zero key.
type keyPools map[keyField]*keyPool

type keyField struct {
	key   *constraint
	index int
}

// of returns the pool of the key that a field is, or refers to, in any open element. It is nil for other fields.
func (pools keyPools) of(f field, open []*Element) (pool *keyPool, isReference bool) {
	at, found := keyField{}, f.rules.builtin == "ID" || f.isReference()
	isReference = f.isReference()
	for _, e := range open {
		for _, c := range e.constraints {
			if i := slices.IndexFunc(c.fields, func(path constraintPath) bool { return f.endsPath(c.selector.written + "/" + path.written) }); i >= 0 {
				at = (keyField{c, i})
				found = true
				isReference = c.key != nil
				if isReference {
					at.key = c.key
				}
			}
		}
	}
	if found && pools[at] == nil {
		pools[at] = &keyPool{used: map[string]bool{}}
	}
	if !found {
		return nil, false
	}
	return pools[at], isReference
}

// endsPath compares the last two steps of a path with the field's name and its owner's.
func (f field) endsPath(path string) bool {
	steps := strings.FieldsFunc(strings.TrimSuffix(path, "/."), func(r rune) bool { return r == '/' || r == '@' || r == ' ' })
	names := func(back int, name string) bool {
		if back > len(steps) {
			return true
		}
		_, local := splitQName(steps[len(steps)-back])
		return local == name || local == "*" || local == "." || strings.Contains(path, "|") && back > 1
	}
	return names(1, f.name) && names(2, f.owner)
}

func (p *keyPool) reuse(isReference bool) (string, bool) {
	if p == nil || len(p.used) == 0 || !isReference && !p.owed {
		return "", false
	}
	p.owed = p.owed && isReference
	return p.first, true
}

// add takes a value unless the pool has it already.
func (p *keyPool) add(text string, isReference bool) bool {
	if p == nil {
		return true
	}
	if len(p.used) == 0 {
		p.first, p.owed = text, isReference
	}
	isNew := !p.used[text]
	p.used[text] = true
	return isNew
}
