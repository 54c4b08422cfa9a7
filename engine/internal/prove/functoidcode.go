package prove

import (
	"regexp"
	"slices"
	"strings"

	"github.com/debatch/debatch/engine/internal/diag"
	"github.com/debatch/debatch/engine/internal/functoid"
	"github.com/debatch/debatch/engine/internal/prove/clue"
	"github.com/debatch/debatch/engine/internal/trace"
)

// A stylesheet that was made from a map has C# for its functoids: BizTalk's, or ours if it was exported. That code guards
// against much that cannot happen, and would make the coverage of any such stylesheet look poor.

// withoutFunctoidCode marks as extra the points in the C# of functoids. They still guide a search.
func withoutFunctoidCode(points []trace.Point) []trace.Point {
	points = slices.Clone(points)
	codeIn := map[*diag.Source][]diag.Span{}
	for i, p := range points {
		if p.LinkID != "" || p.FunctoidID != "" {
			continue
		}
		code, isKnown := codeIn[p.Source]
		if !isKnown {
			code = functoidCode(p.Source.Text)
			codeIn[p.Source] = code
		}
		holdsPoint := func(span diag.Span) bool { return span.Start <= p.Span.Start && p.Span.Start < span.End }
		points[i].IsExtra = p.IsExtra || slices.ContainsFunc(code, holdsPoint)
	}
	return points
}

var (
	// generatedMethod matches a method as BizTalk lays out those of its functoids, with tabs inside and none before its braces.
	generatedMethod = regexp.MustCompile(`(?s)\npublic \w+ (\w+)\([^\n]*\n\{\r?\n\t.*?\n\}`)
	// scriptBlock matches a script and the prefix that it implements.
	scriptBlock = regexp.MustCompile(`(?s)<msxsl:script [^>]*implements-prefix="([^"]+)".*?</msxsl:script>`)
)

// functoidCode returns where the text of a stylesheet has the C# of functoids.
func functoidCode(text string) (spans []diag.Span) {
	find := func(pattern *regexp.Regexp, accepts func(group string) bool) {
		for _, match := range pattern.FindAllStringSubmatchIndex(text, -1) {
			if accepts(text[match[2]:match[3]]) {
				spans = append(spans, diag.Span{Start: match[0], End: match[1]})
			}
		}
	}
	find(generatedMethod, clue.MayBeBizTalks)
	find(scriptBlock, func(prefix string) bool { return strings.Contains(text, "xmlns:"+prefix+`="`+functoid.Namespace+`"`) })
	return spans
}
