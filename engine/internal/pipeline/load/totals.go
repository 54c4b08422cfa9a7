package load

import (
	"github.com/debatch/debatch/engine/internal/diag"
	"github.com/debatch/debatch/engine/internal/format"
	"github.com/debatch/debatch/engine/internal/schema"
	"github.com/debatch/debatch/engine/internal/stage"
	"github.com/debatch/debatch/engine/internal/totals"
	"github.com/debatch/debatch/engine/workspace"
)

// Totals compiles the control totals of a receive port or a send port.
func (l *Loader) Totals(list []workspace.Total, filler *workspace.Filler, schemas *format.Schemas, at *stage.Stage) (*totals.Rules, error) {
	rules, err := totals.Compile(list, filler, totals.Options{
		Compile: l.XPath,
		Blame:   func(err error, inner string) error { return l.Blame(err, at.Key(inner)) },
		Check:   func(total workspace.Total) (bool, error) { return l.checkOperand(total, schemas.Documents) },
		Accept:  l.Accept,
	})
	if rules.Has(totals.InHeader) && schemas.Header == nil || rules.Has(totals.InTrailer) && schemas.Trailer == nil {
		return nil, l.Blame(Invalid("a total is in a header or trailer that has no schema here"), at.Key("totals"))
	}
	return rules, err
}

// checkOperand refuses a total whose count or sum could only ever select nothing. It reports whether there was a schema to ask.
func (l *Loader) checkOperand(total workspace.Total, roots []*schema.Element) (isChecked bool, err error) {
	from, operand := "", total.Count+total.Sum
	if totals.Place(total.In) == totals.InMessage {
		from = total.Field
	}
	misfit := schema.FindMisfit(roots, from, operand, l.Namespace)
	if misfit == nil || l.Accept.Has("total-path", misfit.Step) {
		return len(roots) > 0, nil
	}
	return true, diag.Errorf("total-path", "the path %s fits no node of the schema at %s, so its total would always be 0", operand, misfit.Step).
		Hintf("%s", misfit.Hint).Acceptable(misfit.Step)
}
