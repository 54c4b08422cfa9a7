// Package totals works out which fields of a flat file's trailer are control totals, and of what.
//
// It adds up everything in the messages that could be counted or summed, and looks for each number of the trailer
// among the results. A field that has a namesake in the messages is taken for that one's sum before anything else,
// which is how a file's totals follow from its batches' without knowing the rules behind those.
package totals

import (
	"slices"
	"strconv"
	"strings"

	"github.com/shopspring/decimal"

	"github.com/debatch/debatch/engine/inspect"
)

// Total is a field of the trailer with what it counts or sums, as debatch.yaml has them.
type Total struct {
	Field, Count, Sum string
	// Digits is the number of final digits that are kept, or 0 for all.
	Digits int
}

// figure is a count or a sum over the whole file.
type figure struct {
	Total
	name  string
	value decimal.Decimal
	// isText says that some value was no number, so there is no sum.
	isText bool
	inside map[string]*figure
}

// Find returns the totals that hold in a run's input, and the names of the trailer's other numbers.
// Block is the number of lines in a block, or 0. Every message must have been read.
func Find(stage *inspect.Stage, text string, block int) (found []Total, unexplained []string) {
	var trailer *inspect.Message
	root, lines := &figure{}, 0
	var figures []*figure
	for row := range stage.Len() {
		outline := stage.Row(row)
		if outline.Role != "filler" {
			lines += strings.Count(strings.TrimSuffix(text[outline.Source.Start:outline.Source.End], "\n"), "\n") + 1
		}
		switch outline.Role {
		case "trailer":
			trailer = stage.Message(row)
		case "":
			figures = add(figures, root, stage.Message(row))
		}
	}
	if trailer == nil {
		return nil, nil
	}
	counts := []*figure{counted("messages", stage.Messages), counted("lines", lines)}
	if block > 0 {
		counts = append(counts, counted("blocks", (lines+block-1)/block))
	}
	figures = slices.DeleteFunc(append(counts, figures...), func(f *figure) bool { return f.isText })
	for i := range trailer.Nodes {
		n := &trailer.Nodes[i]
		value, err := decimal.NewFromString(strings.TrimSpace(n.Value))
		if err != nil || n.Kind != inspect.Field && n.Kind != inspect.Attribute {
			continue
		}
		width := 0
		if d := trailer.Declarations()[i]; d != nil {
			width, _ = strconv.Atoi(d.Annotations["pos_length"]) // A delimited field has none.
		}
		if total, ok := explain(n.LocalName(), value, width, figures); ok {
			total.Field = trailer.XPath(i)
			found = append(found, total)
		} else if !value.IsZero() {
			unexplained = append(unexplained, n.LocalName())
		}
	}
	return found, unexplained
}

func counted(what string, n int) *figure {
	return &figure{Total: Total{Count: what}, name: what, value: decimal.NewFromInt(int64(n))}
}

// add counts a message's records and sums its fields, and appends the figures that are new.
func add(figures []*figure, root *figure, m *inspect.Message) []*figure {
	one := decimal.NewFromInt(1)
	of := make([]*figure, len(m.Nodes))
	for i := range m.Nodes {
		n := &m.Nodes[i]
		of[i] = root
		if n.Parent < 0 || n.Kind > inspect.Attribute {
			continue
		}
		parent := of[n.Parent]
		f := parent.inside[n.Name]
		if f == nil {
			f = &figure{name: n.LocalName(), Total: Total{Sum: m.XPath(i)}}
			if n.Kind == inspect.Record {
				f.Total = Total{Count: f.Sum}
			}
			if parent.inside == nil {
				parent.inside = map[string]*figure{}
			}
			parent.inside[n.Name] = f
			figures = append(figures, f)
		}
		of[i] = f
		if f.Count != "" {
			f.value = f.value.Add(one)
		} else if text := strings.TrimSpace(n.Value); text != "" && !f.isText {
			value, err := decimal.NewFromString(text)
			// An exponent in the data could make the sum as long as it likes.
			f.isText = err != nil || strings.ContainsAny(text, "eE")
			if !f.isText {
				f.value = f.value.Add(value)
			}
		}
	}
	return figures
}

var totalWords = []string{"count", "cnt", "total", "sum", "hash", "rows", "records", "lines"}

// explain finds the figure that a number is. A small one must also have a name that says it is a total,
// unless it is the count of the messages or lines, which is what a trailer is mostly for.
func explain(name string, value decimal.Decimal, width int, figures []*figure) (Total, bool) {
	if value.Exponent() > 0 || value.Exponent() < -30 {
		return Total{}, false
	}
	lower := strings.ToLower(name)
	isTotal := slices.ContainsFunc(totalWords, func(word string) bool { return strings.Contains(lower, word) })
	isTelling := !value.IsZero() && (isTotal || value.GreaterThan(decimal.NewFromInt(99)))
	// Several figures may have the same value, so the likeliest are tried first: the sum of a field of the same name,
	// one whose name is a part of this name, any at all, and last the counts.
	for _, isLikely := range []func(*figure) bool{
		func(f *figure) bool { return f.name == name && f.Sum != "" && (isTotal || isTelling) },
		func(f *figure) bool {
			return isTelling && strings.Contains(lower, strings.TrimSuffix(strings.ToLower(f.name), "s"))
		},
		func(*figure) bool { return isTelling },
		func(f *figure) bool { return !value.IsZero() && (f.Count == "messages" || f.Count == "lines") },
	} {
		for _, f := range figures {
			total := f.Total
			// A total that is too long for its field keeps only its last digits.
			overflows := width > 0 && width < 30 && !f.value.Equal(value) && f.value.Mod(decimal.New(1, int32(width))).Equal(value)
			if overflows || f.Sum != "" && width > 0 && strings.Contains(lower, "hash") {
				total.Digits = width
			}
			if isLikely(f) && (overflows || f.value.Equal(value)) {
				return total, true
			}
		}
	}
	return Total{}, false
}
