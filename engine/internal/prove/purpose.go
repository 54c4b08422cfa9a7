package prove

import (
	"fmt"
	"slices"
	"strings"

	"github.com/debatch/debatch/engine/internal/diag"
	"github.com/debatch/debatch/engine/internal/trace"
	"github.com/debatch/debatch/engine/internal/xmldoc"
)

// Each input of a covering set starts with a comment on what it alone covers, which is what would be lost without it.

// mostPurposes is the most lines that one comment lists.
const mostPurposes = 12

// commented returns the files of one input of a set. The comment is left out if the map would see it.
func (s *search) commented(set []*trial, index int) [][]byte {
	files := s.texts(set[index].specimen)
	heading := fmt.Sprintf("Input %d of %d for %s. No other input covers:", index+1, len(set), s.ours.name())
	if len(set) == 1 {
		heading = "The one input for " + s.ours.name() + ". It covers:"
	}
	lines := s.purposes(ownFeatures(set, index))
	if len(lines) == 0 {
		return files
	}
	if len(lines) > mostPurposes {
		lines = append(lines[:mostPurposes-1], fmt.Sprintf("and %d more", len(lines)-mostPurposes+1))
	}
	withComment := append([]byte(comment(heading, lines)), files[0]...)
	// Only the root element of a part gets into a multi-part message.
	if s.ours.MultiPartIn || s.outputFor(files[0]) == s.outputFor(withComment) {
		files[0] = withComment
	}
	return files
}

// ownFeatures returns the features that only one trial of a set has.
func ownFeatures(set []*trial, index int) []int {
	var others featureSet
	for _, other := range slices.Concat(set[:index], set[index+1:]) {
		others.add(other.features)
	}
	return slices.DeleteFunc(slices.Clone(set[index].features), others.has)
}

// purposes words some features: first the conditions and loops, then the traits of the input, and last the links and lines.
func (s *search) purposes(features []int) []string {
	var decisions, traits, passages []string
	for _, feature := range features {
		if feature >= len(s.ours.points) {
			path, says := s.maker.Describe(feature - len(s.ours.points))
			traits = append(traits, path+" "+says)
			continue
		}
		switch p := &s.ours.points[feature]; {
		case p.Kind == trace.Loop || p.Kind == trace.Condition && !p.IsExtra:
			decisions = append(decisions, p.Event())
		case !p.IsExtra:
			passages = append(passages, p.Event())
		}
	}
	isListed := map[string]bool{}
	return slices.DeleteFunc(slices.Concat(decisions, traits, passages), func(line string) bool {
		isRepeat := isListed[line]
		isListed[line] = true
		return isRepeat
	})
}

// comment returns an XML comment, which cannot hold two hyphens in a row.
func comment(heading string, lines []string) string {
	text := diag.Visible(heading)
	for _, line := range lines {
		text += "\n     " + diag.Visible(line)
	}
	for strings.Contains(text, "--") {
		text = strings.ReplaceAll(text, "--", "- -")
	}
	return "<!-- " + text + " -->\n"
}

// outputFor returns what the map writes for a file, or "" if either fails.
func (s *search) outputFor(file []byte) string {
	documents, _, err := documentsIn(Sample{Data: file}, xmldoc.ContentKinds{})
	if err != nil {
		return ""
	}
	result := s.ours.run(documents[0], s.world, s.pollWithoutLimit)
	if result.failure != nil {
		return ""
	}
	return string(xmldoc.Append(nil, result.document))
}
