// Package search drafts the layout of a flat file from a sample.
//
// It proposes many readings of the sample, and keeps the one that describes it in the fewest bits. A reading has:
//
//   - a framing, which says where records end (framing.go);
//   - a dialect, which says how a record is cut into values (dialect.go, cuttings.go). It pays for every sign that it leaves
//     inside a value, and for every value that it cuts out (spelling.go);
//   - a sorting, which says what kinds of record there are: one table between titles and totals (table.go),
//     several tables (tables.go), entries of several lines (blocks.go), or kinds that tags tell apart (tags.go).
//     It pays for each kind, and for each line that is unlike the others of its kind (shape.go).
//
// The cheapest reading is then built: its kinds are nested (grammar.go) and given fields (values.go, columns.go).
// The real parser must read the sample with the result, or the next reading takes its place (verify.go).
// Last, the draft is searched for signs that it misreads the sample (doubts.go, oddrows.go).
package search

import (
	"cmp"
	"slices"
	"strings"

	"github.com/debatch/debatch/engine/internal/diag"
	"github.com/debatch/debatch/engine/internal/infer/model"
)

// Options adjust a draft.
type Options struct {
	// Root names the root element. It must be an XML name.
	Root   string
	PerRow bool
	// CodePage is the one that the text was decoded from.
	CodePage int
}

// Draft is one way to read a sample. The parser has read the sample with it.
type Draft struct {
	Model   *model.Model
	Schemas model.Schemas
	// Accept lists the errors that must be accepted for that. It is empty unless no reading does without.
	Accept []string
	// Summary says in a sentence how the file is read.
	Summary string
	// Notes say what the sample could not settle.
	Notes []string
	// IsDoubtful says that some of the notes give a reason why the sample may be misread.
	IsDoubtful bool
	// Difference says how an alternative differs from the best draft.
	Difference string
}

// warn puts reasons for doubt before the other notes.
func (d *Draft) warn(warnings ...string) {
	d.Notes = slices.Concat(warnings, d.Notes)
	d.IsDoubtful = d.IsDoubtful || len(warnings) > 0
}

// reading is one proposal, and its length in bits.
type reading struct {
	*cutting
	sorting
	bits float64
}

const (
	// closeBits is the distance within which a reading is worth offering beside the best.
	closeBits = 8
	// rivalBits is the distance within which a reading may replace one that the parser refuses, without a word.
	rivalBits       = 40
	maxAlternatives = 3
	// maxAttempts bounds the readings that are built and parsed.
	maxAttempts = 8
	// maxFields keeps a draft of something that is no table from growing without bound.
	maxFields = 2000
)

// Drafts returns the best draft of a decoded sample, and then those that come close to it.
func Drafts(text string, o Options) ([]Draft, error) {
	clean := strings.ReplaceAll(strings.TrimRight(text, "\x1A"), "\n\uFEFF", "\n") // an old end of file; files that were joined
	if err := checkSample(clean); err != nil {
		return nil, err
	}
	readings := propose(clean, o.CodePage)
	readings = readings[:min(len(readings), maxAttempts)]
	var drafts []Draft
	var best reading
	var firstError error
	for _, r := range readings {
		if len(drafts) > maxAlternatives || len(drafts) > 0 && r.bits > best.bits+closeBits {
			break
		}
		draft, err := r.verified(text, o)
		switch {
		case err != nil && len(drafts) == 0:
			// A reading that is far ahead is right even if the parser doubts some line. Say what to accept.
			if accepted, ok := r.accepting(text, o); ok && !hasRival(readings, r) {
				return []Draft{accepted}, nil
			}
			if diag.From(err)[0].Code == "unfit-sample" {
				return nil, err
			}
			firstError = cmp.Or(firstError, err)
		case err != nil: // an alternative that fails is not offered
		case len(drafts) == 0:
			best = r
			if r.bits > readings[0].bits+rivalBits {
				draft.warn("This draft is doubtful. A simpler reading, with " + readings[0].cuttingPhrase() +
					", failed: " + diag.From(firstError)[0].Message + ".")
			}
			drafts = append(drafts, draft)
		case r.hasRowsOf(best): // nor is one that gives the same messages
		case !slices.ContainsFunc(drafts, func(other Draft) bool { return sameSchemas(other.Schemas, draft.Schemas) }):
			draft.Difference = r.differenceFrom(best)
			if !slices.ContainsFunc(drafts, func(other Draft) bool { return other.Difference == draft.Difference }) {
				drafts = append(drafts, draft)
			}
		}
	}
	if len(drafts) == 0 {
		return nil, unfit("no layout reads the whole sample: %s", diag.From(firstError)[0].Statement()).
			Hintf("leave the odd lines out of the sample, and add records for them to the schema")
	}
	return drafts, nil
}

// hasRowsOf reports whether two readings are tables with the same titles and the same rows.
func (r reading) hasRowsOf(other reading) bool {
	return r.cutting == other.cutting && r.isTable() && other.isTable() && r.titles == other.titles && r.head == other.head && r.tail == other.tail
}

func hasRival(readings []reading, r reading) bool {
	return slices.ContainsFunc(readings, func(other reading) bool { return other.bits > r.bits && other.bits <= r.bits+rivalBits })
}

func sameSchemas(a, b model.Schemas) bool {
	return slices.Equal(a.Body, b.Body) && slices.Equal(a.Header, b.Header) && slices.Equal(a.Trailer, b.Trailer)
}

// propose returns the readings of a sample, the shortest first.
//
// Shapes are measured by the character in fixed width and by the value otherwise, so they compare only within one cutting.
// A reading therefore pays its cutting's spelling, the raggedness that the cutting's best sorting leaves,
// and whatever its own sorting costs more than that best.
func propose(text string, codePage int) (readings []reading) {
	cuttings := proposeCuttings(text, codePage)
	slices.SortStableFunc(cuttings, func(a, b *cutting) int { return cmp.Compare(a.spelling, b.spelling) })
	shortest := noBits
	for _, c := range cuttings {
		// Raggedness only adds, so a cutting whose spelling alone is too long needs no sorting. One is kept as a last resort.
		if c.spelling > shortest+closeBits && !c.hasOnlyColumns() {
			continue
		}
		sortings := c.sortings()
		if len(sortings) == 0 {
			continue
		}
		best := slices.MinFunc(sortings, byBits)
		base := c.spelling + c.raggedness(best)
		for _, s := range sortings {
			// Without tags, a file has only one dialect.
			if s.tags != nil || !c.isMixed {
				r := reading{cutting: c, sorting: s, bits: base + s.bits - best.bits}
				readings = append(readings, r)
				shortest = min(shortest, r.bits)
			}
		}
	}
	slices.SortStableFunc(readings, func(a, b reading) int { return cmp.Compare(a.bits, b.bits) })
	return readings
}

// sorting is a way to divide lines into kinds: by tags, or else as a table with other lines around it.
type sorting struct {
	tags *tagRule
	// head and tail count the lines before and after the rows of a table. With tags, head counts those of a legend.
	head, tail int
	// titles is the place among the lines, from 1, of the one that names the columns, or 0.
	titles int
	// isList says that each row is one value.
	isList bool
	// hasTables says that there are several tables, each under its own titles.
	hasTables bool
	// period is the number of lines that each entry takes, if it takes several and they have no tags.
	period int
	// hasSparseRows says that the first or the last row has only a first value.
	hasSparseRows bool
	// nestsTwins says that a kind of line may head others that have its layout.
	nestsTwins bool
	bits       float64
}

func byBits(a, b sorting) int { return cmp.Compare(a.bits, b.bits) }

// isTable reports whether all rows are one record.
func (s sorting) isTable() bool { return s.tags == nil && !s.hasTables && s.period == 0 }

func (c *cutting) sortings() []sorting {
	if c.isLabelled {
		return []sorting{{tags: &tagRule{}}}
	}
	c.measureShapes()
	if c.isMixed {
		return append(c.tagSortings(), sorting{bits: kindBits + c.shapeBits(c.scored)})
	}
	if list, ok := c.listSorting(); ok {
		return []sorting{list}
	}
	return c.offerGroups(slices.Concat(c.tableSortings(), c.tagSortings(), c.legendSortings(), c.blockSortings()))
}

func unfit(format string, args ...any) *diag.Diagnostic {
	return diag.Errorf("unfit-sample", format, args...)
}
