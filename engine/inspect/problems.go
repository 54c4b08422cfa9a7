package inspect

import "github.com/debatch/debatch/engine/internal/diag"

// One flaw can give a problem for each message, and a problem takes far more memory than its message. So a run keeps
// maxWarnings. A brief one lists errors until it has sizes.listed problems, and from the next section on only counts those
// that suspend a message. The detail of such a section has them again.

const maxWarnings = 1000

// Problem is a diagnostic of a run. Stage and Row say which message it suspended. If none, they are "" and -1.
type Problem struct {
	*Diagnostic
	Stage StageID
	Row   int
}

func (r *Run) report(d *diag.Diagnostic) {
	if !IsError(d) {
		r.warnings++
		if r.warnings > maxWarnings {
			return
		}
	}
	problem, isFailure := r.failures[d]
	if !isFailure {
		problem = Problem{Diagnostic: d, Row: -1}
	}
	if isFailure && r.index != nil && r.index.sections[r.index.sectionOf(r.Stage(problem.Stage), problem.Row)].isUnlisted {
		delete(r.failures, d)
		r.Unlisted++
		return
	}
	r.Problems = append(r.Problems, problem)
}

// ListProblemsNear adds to Problems those that are Unlisted of a row and its neighbours.
func (r *Run) ListProblemsNear(stage *Stage, row int) {
	if r.Unlisted > 0 && row < stage.length {
		r.listProblemsOf(r.index.sectionOf(stage, row))
	}
}

func (r *Run) listProblemsOf(number int) {
	section := &r.index.sections[number]
	isUnderWay := !r.Done && section == r.index.latest()
	if !section.isUnlisted || isUnderWay {
		return
	}
	section.isUnlisted = false
	for _, problem := range r.detailOf(number).Problems {
		if problem.Row >= 0 {
			// Only the run itself tries a fix before it offers one.
			problem.Fix = nil
			r.Problems = append(r.Problems, problem)
			r.Unlisted--
		}
	}
}

// seqSet is a set of sequence numbers.
type seqSet struct {
	members []bool
	count   int
}

func (s *seqSet) has(seq int) bool { return seq >= 0 && seq < len(s.members) && s.members[seq] }

func (s *seqSet) add(seq int) {
	if s.has(seq) {
		return
	}
	s.members = append(s.members, make([]bool, max(seq+1-len(s.members), 0))...)
	s.members[seq] = true
	s.count++
}
