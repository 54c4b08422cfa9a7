package designer

import (
	"cmp"
	"path"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/debatch/debatch/engine/design"
	"github.com/debatch/debatch/engine/inspect"
	"github.com/debatch/debatch/internal/app/scene"
)

// Only the run knows for certain which record reads a line. But while a schema is being corrected it often reads nothing,
// so after an error that is estimated: by the records' tags, and by how many lines the header and the trailer take.

// maxLines is how many lines are looked at, at each end of the input.
const maxLines = 300

// The roles of a flat file's schemas, which are their keys under receive.
const (
	headerRole  = "header"
	bodyRole    = "schema"
	trailerRole = "trailer"
)

// line is one line of the input, without its end.
type line struct {
	text string
	// start is its offset in the input's text.
	start int
}

func (l line) end() int { return l.start + len(l.text) }

func inputText(s *scene.Scene) string { return s.Document(s.InputName()).Text }

// lineAt returns the line around an offset.
func lineAt(text string, offset int) line {
	start := strings.LastIndexAny(text[:offset], "\r\n") + 1
	length := strings.IndexAny(text[start:], "\r\n")
	if length < 0 {
		length = len(text) - start
	}
	return line{text[start : start+length], start}
}

// inputLines returns the lines at both ends of the input that are not empty.
func inputLines(s *scene.Scene) []line {
	text := strings.TrimRight(inputText(s), "\x1a")
	var first, last []line
	from, to := 0, len(text)
	for from < to && len(first) < maxLines {
		l := lineAt(text, from)
		if l.text != "" {
			first = append(first, l)
		}
		from = l.end() + 1
	}
	for from < to && len(last) < maxLines {
		l := lineAt(text, to)
		if l.text != "" {
			last = append(last, l)
		}
		to = l.start - 1
	}
	slices.Reverse(last)
	return append(first, last...)
}

// fileFor returns the schema that has a role in reading the input, or "".
func fileFor(s *scene.Scene, role string) string {
	s.Load()
	for _, named := range s.Outline.List("receive." + role) {
		file, _, _ := strings.Cut(named, "#")
		if file = path.Clean(strings.ReplaceAll(file, `\`, "/")); s.Has(file) {
			return file
		}
	}
	return ""
}

// roleOf returns the role of a schema in reading the input, or "".
func roleOf(s *scene.Scene, file string) string {
	for _, role := range []string{bodyRole, headerRole, trailerRole} {
		if fileFor(s, role) == file {
			return role
		}
	}
	return ""
}

// recordsFor returns the records that are lines, in the schema that has a role.
func recordsFor(s *scene.Scene, role string) []*design.Node {
	if file := fileFor(s, role); file != "" {
		if schema := open(s, file).schema; schema != nil && schema.Root() != nil && schema.IsFlat() {
			return schema.Root().Lines()
		}
	}
	return nil
}

// taken returns how many lines, from one end of the input on, some records of a header or a trailer take.
func taken(records []*design.Node, lines []line) int {
	count := 0
	for _, record := range records {
		least, _ := record.Occurs()
		if least > 0 && count < len(lines) {
			count++
		}
		// Beyond the line that it must have, a record takes those with its tag.
		mayTake, hasTag := least == 0 || record.Repeats(), record.TagTest()
		for mayTake && count < len(lines) && hasTag(lines[count].text) {
			count++
			mayTake = record.Repeats()
		}
	}
	return count
}

func reversed[T any](items []T) []T {
	items = slices.Clone(items)
	slices.Reverse(items)
	return items
}

// linesByRole divides the input's lines among the header, the messages and the trailer.
func linesByRole(s *scene.Scene) map[string][]line {
	lines := inputLines(s)
	if stage := cleanRead(s); stage != nil {
		byRole := map[string][]line{}
		for _, l := range lines {
			role := bodyRole
			if row := stage.RowAfter(l.start); row < stage.Len() {
				role = cmp.Or(stage.Row(row).Role, bodyRole)
			}
			byRole[role] = append(byRole[role], l)
		}
		return byRole
	}
	header := taken(recordsFor(s, headerRole), lines)
	trailer := len(lines) - taken(reversed(recordsFor(s, trailerRole)), reversed(lines[header:]))
	return map[string][]line{headerRole: lines[:header], bodyRole: lines[header:trailer], trailerRole: lines[trailer:]}
}

// cleanRead returns the run's first stage, if that has read the whole input without an error.
func cleanRead(s *scene.Scene) *inspect.Stage {
	stage := s.StageAt(inspect.ReceiveID)
	isFault := func(p inspect.Problem) bool { return p.Stage == inspect.ReceiveID && inspect.IsError(p.Diagnostic) }
	if stage == nil || stage.Len() == 0 || !s.Run().Done || slices.ContainsFunc(s.Problems(), isFault) {
		return nil
	}
	return stage
}

// readers returns the record, of the schema that has a role, that reads each of some lines; or nil.
func readers(s *scene.Scene, role string, lines []line) []*design.Node {
	const largestMessage = 100_000
	records, stage := recordsFor(s, role), cleanRead(s)
	if stage == nil || len(records) == 0 {
		return likelyReaders(records, lines)
	}
	found := make([]*design.Node, len(lines))
	byStart, members := map[int]*design.Node{}, memberLists{}
	matched := -1
	for i, l := range lines {
		if row := stage.RowAfter(l.start); row != matched && row < stage.Len() {
			matched = row
			m := stage.Message(row)
			if len(m.Nodes) > largestMessage {
				return likelyReaders(records, lines)
			}
			for node, n := range members.match(records[0].Schema(), m, largestMessage) {
				if n != nil && n.Kind == design.Record && slices.Contains(records, n) {
					byStart[m.Nodes[node].Source.Start] = n
				}
			}
		}
		found[i] = byStart[l.start]
	}
	return found
}

// likelyReaders is readers without a run.
//
// The longest tag that a line has decides. Records without a tag take the other lines in turn: one each, until one
// repeats, which takes all but those that the records after it need.
func likelyReaders(records []*design.Node, lines []line) []*design.Node {
	found := make([]*design.Node, len(lines))
	longest := make([]int, len(lines))
	for _, record := range records {
		hasTag, length := record.TagTest(), len(record.Get(design.Tag))
		for i, l := range lines {
			if length > longest[i] && hasTag(l.text) {
				found[i] = record
				longest[i] = length
			}
		}
	}
	var rest []int
	for i := range lines {
		if found[i] == nil {
			rest = append(rest, i)
		}
	}
	untagged := slices.DeleteFunc(slices.Clone(records), func(record *design.Node) bool { return record.Get(design.Tag) != "" })
	for turn := 0; len(untagged) > 0 && len(rest) > 0; turn = (turn + 1) % len(untagged) {
		count := 1
		if untagged[turn].Repeats() {
			count = max(len(rest)-(len(untagged)-1-turn), 1)
		}
		for _, i := range rest[:count] {
			found[i] = untagged[turn]
		}
		rest = rest[count:]
	}
	return found
}

// linesOf returns the lines of the input that a record reads.
func linesOf(s *scene.Scene, record *design.Node) []line {
	role := roleOf(s, record.Schema().Path)
	if role == "" || !record.IsLine() {
		return nil
	}
	lines := linesByRole(s)[role]
	var own []line
	for i, reader := range readers(s, role, lines) {
		if reader == record {
			own = append(own, lines[i])
		}
	}
	return own
}

// textsOf returns the texts that a record reads, as far as they are known.
func textsOf(s *scene.Scene, record *design.Node) []string {
	var texts []string
	for _, l := range linesOf(s, record) {
		texts = append(texts, l.text)
	}
	// Only the run can tell where a part of a line is, or a record that no line end follows.
	if read := firstTextsOf(s, record); len(read) > 0 && (len(texts) == 0 || !strings.ContainsAny(inputText(s), "\r\n")) {
		return read
	}
	return texts
}

// firstTextsOf returns the first few texts that the run has read with a record.
func firstTextsOf(s *scene.Scene, record *design.Node) []string {
	var texts []string
	input := inputText(s)
	for _, found := range occurrences(s, record) {
		if span := found.source; found.at.Stage == inspect.ReceiveID && span.Start < span.End && span.End <= len(input) {
			texts = append(texts, strings.TrimRight(input[span.Start:span.End], "\r\n"))
		}
	}
	return texts
}

// cutter takes pieces from a text, from left to right, by a schema's positions.
type cutter struct {
	rest     string
	position int
	measure  func(rune) int
}

// cut returns what the text has between two positions, padded with spaces.
func (c *cutter) cut(start, end int) string {
	var inside []rune
	for c.rest != "" && c.position < end {
		r, size := utf8.DecodeRuneInString(c.rest)
		if c.position >= start {
			inside = append(inside, max(r, ' '))
		}
		c.position += c.measure(r)
		c.rest = c.rest[size:]
	}
	return string(inside) + strings.Repeat(" ", end-start-len(inside))
}
