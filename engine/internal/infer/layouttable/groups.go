package layouttable

import (
	"cmp"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/debatch/debatch/engine/internal/diag"
)

// A table is flat, so it shows a group of fields in one of four ways:
//
//   - a caption above them, which says how often they repeat;
//   - a row with a lower level number than theirs, as in COBOL;
//   - a row whose columns are also theirs;
//   - a count on the first of them, and room for the other occurrences before the next field.

var (
	// countPhrase says how often something occurs. One of its groups is the greatest number of times.
	countPhrase = regexp.MustCompile(`(?i)\b(?:occurs|repeat\w*)\b[^.;]*?(\d{1,4}) +times\b|\boccurs +(?:\d+ +to +)?(\d{1,4})\b|\((?:x ?(\d{1,4})|(\d{1,4}) ?x)\)`)
	// varyingPhrase says that there may be fewer occurrences than that.
	varyingPhrase = regexp.MustCompile(`(?i)\b(?:up to|at most|max\w*|depending)\b|\d ?(?:to|-|\.\.) ?\d+ +times\b`)
	// onceCell is a cell in a column of counts that allows no second occurrence.
	onceCell    = regexp.MustCompile(`^(?:|-|N|(?i:no|once)|(?:[01] ?(?:-|\.\.|/|to) ?)?[01])$`)
	memberCount = regexp.MustCompile(`(?i)\b(\d{1,3}) +fields\b`)
	groupEnd    = regexp.MustCompile(`(?i)^\W*end\b.*\b(?:group|repeat\w*|loop|occurs|table)\b`)
	redefines   = regexp.MustCompile(`(?i)\bredefines\b`)
)

// count is how often a row says that it occurs.
type count struct {
	// most is 0 if the row gives no limit.
	most   int
	varies bool
}

var once = count{most: 1}

func countIn(text string) count {
	match := countPhrase.FindStringSubmatch(text)
	if match == nil {
		return once
	}
	most, _ := strconv.Atoi(cmp.Or(match[1:]...)) // the pattern allows only digits
	return count{most: most, varies: varyingPhrase.MatchString(text)}
}

func (e entry) count() count {
	if e.hasGroupsCount {
		return once
	}
	if onceCell.MatchString(e.timesText) {
		return countIn(strings.Join([]string{e.name, e.format, e.description}, ". "))
	}
	if figures := figuresOf(e.timesText); figures != nil {
		return count{most: slices.Max(figures), varies: len(figures) > 1}
	}
	return count{varies: true}
}

// opensGroup reports whether the entry's caption says that some fields repeat within their record.
func (e entry) opensGroup() bool {
	return countIn(e.caption) != once && !recordWords.MatchString(e.caption) && !e.followsTitles
}

// nest puts the members of each group inside it. Of whatever repeats, it leaves the length of one occurrence.
func nest(entries []entry) ([]entry, error) {
	var nested []entry
	for len(entries) > 0 {
		e, rest, err := takeFirst(entries)
		if err != nil {
			return nil, err
		}
		if e.parts, err = nest(e.parts); err != nil {
			return nil, err
		}
		nested = append(nested, e)
		entries = rest
	}
	return nested, nil
}

// takeFirst returns the first field or group of some entries, and the entries that follow it.
func takeFirst(entries []entry) (first entry, rest []entry, err error) {
	first, rest = entries[0], entries[1:]
	stated := first.count()
	members := membersBelow(first, rest)
	switch {
	case redefines.MatchString(first.name + " " + first.format + " " + first.description):
		return first, nil, diag.Errorf("unfit-sample", "%s redefines the columns of another field", diag.Value(first.name)).
			At(first.span).Hintf("keep the one of the two that your files have")
	case first.opensGroup():
		stated = countIn(first.caption)
		members = membersUnderCaption(entries, stated.most)
		if members == 0 {
			return first, nil, diag.Errorf("unfit-sample", "the table does not show which fields repeat with %s", diag.Value(first.name)).
				At(first.span).Hintf("put a line “End of group” below the last of them")
		}
		first, rest = groupOf(entries[:members], stated), entries[members:]
	case members > 0:
		first.parts, rest = rest[:members], rest[members:]
	case stated != once:
		if members = membersWithRoom(entries, stated.most); members > 1 {
			first, rest = groupOf(entries[:members], stated), entries[members:]
		} else {
			first.narrowToOne(stated.most, rest)
		}
	}
	first.times = stated.most
	// Where the next field has a position, the file keeps room for every occurrence.
	if hasRoom := len(rest) > 0 && rest[0].start >= 0; stated.most == 0 || stated.varies && !hasRoom {
		return first, nil, diag.Errorf("unfit-sample", "%s occurs a number of times that varies, so the columns after it are not fixed", diag.Value(first.name)).
			At(first.span).Hintf("give the number that every line has room for; or give 1, and let it repeat in the schema")
	}
	return first, rest, nil
}

// groupOf makes a group of some entries that have no row for it. They give up a count that is the group's.
func groupOf(members []entry, stated count) entry {
	members = slices.Clone(members)
	members[0].caption = ""
	for i := range members {
		members[i].hasGroupsCount = members[i].count() == stated
	}
	first := members[0]
	return entry{row: first.row, name: first.name + " group", start: first.start, end: -1, length: -1, parts: members}
}

// membersBelow returns how many of the entries that follow a row are its parts, by their levels or their columns.
func membersBelow(group entry, later []entry) int {
	if group.level > 0 {
		members := countWhile(later, func(e entry) bool { return e.level > group.level })
		// A row with a length of its own is a field, unless those below it add up to that.
		if group.width() < 0 || group.isFilledBy(totalWidth(later[:members])) {
			return members
		}
	}
	if group.start < 0 || len(later) == 0 || later[0].start != group.start {
		return 0
	}
	members := countWhile(later, func(e entry) bool { return group.start <= e.start && e.start < group.start+group.width() })
	if members == 0 {
		return 0
	}
	// Parts that do not fill the row are a slip, and are refused as an overlap.
	if last := later[members-1]; !group.isFilledBy(last.start + last.width() - group.start) {
		return 0
	}
	return members
}

// isFilledBy reports whether parts of some width fill a group's row, which gives the length of one occurrence or of all.
func (e entry) isFilledBy(width int) bool {
	return width == e.width() || width*e.count().most == e.width()
}

// totalWidth adds up the entries that have the level of the first.
func totalWidth(entries []entry) (total int) {
	for _, e := range entries {
		if e.level == entries[0].level {
			total += e.width() * e.count().most
		}
	}
	return total
}

// membersUnderCaption returns how many entries the caption of the first is about, or 0 if that cannot be told.
func membersUnderCaption(entries []entry, times int) int {
	if match := memberCount.FindStringSubmatch(entries[0].caption); match != nil {
		members, _ := strconv.Atoi(match[1]) // the pattern allows only digits
		return min(members, len(entries))
	}
	if last := slices.IndexFunc(entries, func(e entry) bool { return e.endsGroup }); last >= 0 {
		return last + 1
	}
	return membersWithRoom(entries, times)
}

// membersWithRoom returns how many entries, taken some number of times, reach just to the start of the next one; or 0.
func membersWithRoom(entries []entry, times int) int {
	start := entries[0].start
	for i := 1; i < len(entries) && start >= 0; i++ {
		filled := entries[i-1].start + entries[i-1].width() - start
		if start+filled*times == entries[i].start {
			return i
		}
	}
	return 0
}

// narrowToOne gives a field that repeats the length of one occurrence, if its positions show that the row has that of all.
func (e *entry) narrowToOne(times int, later []entry) {
	room := -1
	if e.start >= 0 && len(later) > 0 {
		room = later[0].start - e.start
	}
	switch width := e.width(); {
	case times == 0 || width < 0:
	case e.end >= 0 && e.start+width*times == e.end+1:
		e.end = -1
	case width == room && width%times == 0:
		e.length = width / times
		e.end = -1
	}
}

func countWhile(entries []entry, holds func(entry) bool) int {
	count := 0
	for count < len(entries) && holds(entries[count]) {
		count++
	}
	return count
}
