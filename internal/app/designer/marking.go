package designer

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/debatch/debatch/engine/design"
	"github.com/debatch/debatch/internal/app/config"
	"github.com/debatch/debatch/internal/app/drafts"
	"github.com/debatch/debatch/internal/app/scene"
	"github.com/debatch/debatch/internal/app/text"
	"github.com/debatch/debatch/internal/app/work"
)

// maxFrameLines bounds the lines that one mark can put in a header or a trailer, each of which gets a record.
const maxFrameLines = 20

// titlesRole is a header line whose values name the columns.
const titlesRole = "titles"

// MarkLine says what the line at the input's cursor is: titles, header, trailer or, with the role schema, data.
// The lines between it and that end of the file go with it.
type MarkLine struct {
	Role string `json:"role"`
}

// Intent implements scene.Undoable.
func (MarkLine) Intent() work.Intent { return work.Intent{Label: "marking the line"} }

// Do implements scene.Action.
func (a MarkLine) Do(s *scene.Scene) error {
	at, isMarked := markedIn(s)
	if !isMarked {
		return nil
	}
	if err := checkConfigurable(s); err != nil {
		return err
	}
	switch {
	case a.Role == bodyRole:
		return returnToData(s, at)
	case at.role != bodyRole:
		return fmt.Errorf("that line is already in the %s", at.role)
	case a.Role == trailerRole:
		return markFrame(s, at, trailerRole, false)
	}
	return markFrame(s, at, headerRole, a.Role == titlesRole)
}

func markFrame(s *scene.Scene, at marked, role string, hasTitles bool) error {
	body := linesByRole(s)[bodyRole]
	index := slices.Index(body, at.line)
	leaving, staying := body[:index+1], body[index+1:]
	if role == trailerRole {
		leaving, staying = body[max(index, 0):], body[:max(index, 0)]
	}
	switch {
	case index < 0 || len(leaving) > maxFrameLines:
		return fmt.Errorf("that line is too far from the end of the file for the %s; give it a tag instead", role)
	case len(staying) == 0:
		return errors.New("no line would be left for the messages")
	}
	isStaying := func(l line) bool { return slices.Contains(staying, l) }
	hasOwnRecord := at.record != nil && !slices.ContainsFunc(linesOf(s, at.record), isStaying)
	isRedrafted := isDraft(s, at.file) && s.Draft.IsAsDrafted
	if hasOwnRecord && !isRedrafted && !hasTitles {
		return moveToFrame(s, at.record, role)
	}

	leaving = withEmptyLines(s, leaving, role)
	// A draft that the user has not changed is made again from the other lines, which these may have led astray.
	if isRedrafted {
		isRedrafted = drafts.RedraftBody(s, textOfLines(s, staying), role == trailerRole)
	}
	frame := frameFor(s, at.file, role)
	kept := s.Draft
	err := change(s, at.file, func(schema *design.Schema) (*design.Node, error) {
		if hasOwnRecord && !isRedrafted {
			if err := at.record.Delete(); err != nil {
				return nil, err
			}
		}
		return addFrameLines(s, schema, frame, leaving, staying, hasTitles)
	})
	if err != nil {
		return err
	}
	if isRedrafted && !hasTitles {
		// The messages' schema is still as drafted, so a mark at the other end may draft it again too.
		s.Draft = kept
	}
	return useFrames(s, at.file, frame)
}

// textOfLines returns the input from the first of some lines to the start of the line that follows the last.
func textOfLines(s *scene.Scene, lines []line) string {
	input, start := inputText(s), lines[0].start
	for _, l := range inputLines(s) {
		if l.start > lines[len(lines)-1].start {
			return input[start:l.start]
		}
	}
	return input[start:]
}

// withEmptyLines adds to the lines that leave for a frame the empty ones among them, and in a header those above them.
// A record without a tag would otherwise read an empty line in place of its own.
func withEmptyLines(s *scene.Scene, leaving []line, role string) (all []line) {
	from, to := leaving[0].start, leaving[len(leaving)-1].end()
	if role == headerRole {
		from = min(from, endOfHeader(s))
	}
	for each := range strings.SplitSeq(text.WithLineEnds(inputText(s)[from:to], text.LF), "\n") {
		all = append(all, line{text: each})
	}
	return all
}

// endOfHeader returns the offset after what the header reads. If only a run could tell, and there is none, it is the input's end.
func endOfHeader(s *scene.Scene) int {
	if fileFor(s, headerRole) == "" {
		return 0
	}
	if stage := cleanRead(s); stage != nil && stage.Row(0).Role == headerRole {
		return stage.Row(0).Source.End
	}
	return len(inputText(s))
}

// addFrameLines gives each line that leaves the messages a record in a frame. Titles also name a draft's fields.
func addFrameLines(s *scene.Scene, schema *design.Schema, frame design.Frame, leaving, staying []line, hasTitles bool) (*design.Node, error) {
	root := schema.Root()
	if root == nil {
		return nil, errors.New("the schema of the messages has no root")
	}
	var lines []design.Line
	for _, l := range leaving {
		added := design.Line{Name: frame.Title(), Text: l.text, Tag: likelyTag(l, staying)}
		if delimiter := lineDelimiter(root); strings.Contains(l.text, delimiter) {
			added.Delimiter = delimiter
		}
		lines = append(lines, added)
	}
	last := &lines[len(lines)-1]
	records := root.Lines()
	if hasTitles {
		*last = design.Line{Name: "Titles", Text: last.Text, Delimiter: last.Delimiter, HasTitles: last.Delimiter != ""}
	}
	if hasTitles && work.IsDraft(schema.Path) && len(records) > 0 {
		if err := records[0].NameFields(titlesIn(last.Text, records[0])); err != nil {
			return nil, err
		}
	}
	return firstOfInterest(schema), schema.AddToFrame(frame, lines, drafts.InputLineEnd(s))
}

var capitals = regexp.MustCompile(`^[A-Z]{1,8}`)

// likelyTag returns the capitals that start a line, if no message's line starts so and no word goes on after them.
func likelyTag(l line, others []line) string {
	tag := capitals.FindString(l.text)
	next, _ := utf8.DecodeRuneInString(l.text[len(tag):])
	if unicode.IsLetter(next) || slices.ContainsFunc(others, func(other line) bool { return strings.HasPrefix(other.text, tag) }) {
		return ""
	}
	return tag
}

// titlesIn returns what a line has above each of a record's fields.
func titlesIn(titleLine string, record *design.Node) []string {
	if !record.IsPositional() {
		return record.Values(titleLine)
	}
	var titles []string
	from := cutter{rest: titleLine, measure: record.Schema().Ruler()}
	for _, c := range record.Columns() {
		if !c.IsRepeat {
			titles = append(titles, from.cut(c.Start, c.End))
		}
	}
	return titles
}

// returnToData takes a line's record out of the header or the trailer, with those between it and the messages.
func returnToData(s *scene.Scene, at marked) error {
	if at.role == bodyRole {
		return nil
	}
	records := recordsFor(s, at.role)
	if at.role == trailerRole {
		records = reversed(records)
	}
	if index := slices.Index(records, at.record); index > 0 {
		return change(s, at.file, func(*design.Schema) (*design.Node, error) {
			var errs []error
			for _, record := range records[index:] {
				errs = append(errs, record.Delete())
			}
			return nil, errors.Join(errs...)
		})
	}
	if isDraft(s, at.file) {
		s.Draft = s.Draft.Edited()
		s.View.Tab = work.DraftBody
		if err := s.Remove(at.file); err != nil {
			return err
		}
	}
	return s.Configure(func(c *config.Document) {
		c.Set("receive."+at.role, nil)
		drafts.ReplaceInPorts(c)
	})
}
