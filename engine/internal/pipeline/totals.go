package pipeline

import (
	"github.com/debatch/debatch/engine/internal/diag"
	"github.com/debatch/debatch/engine/internal/schema"
	"github.com/debatch/debatch/engine/internal/totals"
	"github.com/debatch/debatch/engine/internal/workspace"
)

// compileTotals compiles the control totals of a receiver or a port, whose key and schemas are given.
func (c *compiler) compileTotals(list []workspace.Total, filler *workspace.Filler, schemas *schemaSet, key string) (*totals.Rules, error) {
	rules, err := totals.Compile(list, filler, totals.Options{
		Compile: c.compileXPath,
		Blame:   func(err error, inner string) error { return c.config.Blame(err, key+"."+inner) },
		Check:   func(total workspace.Total) (bool, error) { return c.checkOperand(total, schemas.documents) },
		Accept:  c.accepted(),
	})
	if rules.Has(totals.InHeader) && schemas.header == nil || rules.Has(totals.InTrailer) && schemas.trailer == nil {
		return nil, c.config.Blame(invalid("a total is in a header or trailer that has no schema here"), key+".totals")
	}
	return rules, err
}

// checkOperand refuses a total whose count or sum could only ever select nothing. It reports whether there was a schema to ask.
func (c *compiler) checkOperand(total workspace.Total, roots []*schema.Element) (isChecked bool, err error) {
	from, operand := "", total.Count+total.Sum
	if totals.Place(total.In) == totals.InMessage {
		from = total.Field
	}
	misfit := schema.FindMisfit(roots, from, operand, c.namespace)
	if misfit == nil || c.accepted().Has("total-path", misfit.Step) {
		return len(roots) > 0, nil
	}
	return true, diag.Errorf("total-path", "the path %s fits no node of the schema at %s, so its total would always be 0", operand, misfit.Step).
		Hintf("%s", misfit.Hint).Acceptable(misfit.Step)
}
