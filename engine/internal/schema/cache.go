package schema

import (
	"bytes"
	"slices"
	"sync"
)

// Cache lets loaders share their work while files change, as they do in an editor. It keeps the latest version of each
// file. The zero value is ready to use, and a nil Cache keeps nothing. It is safe for concurrent use.
//
// Nobody tells it of a change. A parsed file serves again only if the bytes are the same. A schema follows from its main
// file and from what its builder looked up, so it serves again only if each of those lookups, made anew through the
// asking loader, has the same answer. That loader's files thus count as used just as if it had built the schema.
type Cache struct {
	documents sync.Map // a parsedFile for each path
	schemas   sync.Map // a builtSchema for each path
}

type parsedFile struct {
	data     []byte
	document *document
}

type builtSchema struct {
	main    *document
	lookups []lookup
	schema  *Schema
}

// lookup repeats a question that a builder had about other files, and reports whether the answer is the same.
type lookup func(*Loader) (isSame bool)

// parse returns the document in a file's bytes. Equal bytes give the very same document.
func (c *Cache) parse(file string, data []byte) (*document, error) {
	if c == nil {
		return parseDocument(file, data)
	}
	entry, _ := c.documents.Load(file)
	if known, isKnown := entry.(parsedFile); isKnown && bytes.Equal(known.data, data) {
		return known.document, nil
	}
	d, err := parseDocument(file, data)
	if err == nil {
		c.documents.Store(file, parsedFile{data, d})
	}
	return d, err
}

// build returns the schema that a loader would build from a main file.
func (c *Cache) build(l *Loader, main *document) (*Schema, error) {
	if c == nil {
		built, err := l.build(main)
		return built.schema, err
	}
	entry, _ := c.schemas.Load(main.path)
	if known, isKnown := entry.(builtSchema); isKnown && known.main == main && known.holdsFor(l) {
		return known.schema, nil
	}
	built, err := l.build(main)
	if err == nil {
		c.schemas.Store(main.path, built)
	}
	return built.schema, err
}

func (s builtSchema) holdsFor(l *Loader) bool {
	return !slices.ContainsFunc(s.lookups, func(isSame lookup) bool { return !isSame(l) })
}

// lookUp is how a builder must learn anything about files other than the main one. A failure never counts as the same
// answer, since its advice depends on what else is there.
func lookUp[T comparable](b *builder, ask func(*Loader) (T, error)) (T, error) {
	answer, err := ask(b.loader)
	b.lookups = append(b.lookups, func(l *Loader) bool {
		if err != nil {
			return false
		}
		again, err := ask(l)
		return err == nil && again == answer
	})
	return answer, err
}

func (b *builder) document(file string) (*document, error) {
	return lookUp(b, func(l *Loader) (*document, error) { return l.document(file) })
}

func (b *builder) locateImport(from, location, space string) (string, error) {
	return lookUp(b, func(l *Loader) (string, error) { return l.files.LocateImport(from, location, space) })
}

func (b *builder) locateSchema(from, location string) (string, error) {
	return lookUp(b, func(l *Loader) (string, error) {
		file, _, err := l.files.LocateSchema(from, location, "")
		return file, err
	})
}

// deployedIn is a lookup too, but its answer is a list.
func (b *builder) deployedIn(from, space string) []string {
	files := b.loader.files.DeployedIn(from, space)
	b.lookups = append(b.lookups, func(l *Loader) bool { return slices.Equal(l.files.DeployedIn(from, space), files) })
	return files
}
