package btm

import (
	"slices"
	"strconv"
	"strings"

	"github.com/debatch/debatch/engine/internal/functoid"
	"github.com/debatch/debatch/engine/internal/trace"
	"github.com/debatch/debatch/engine/internal/xmldoc"
	"github.com/debatch/debatch/engine/internal/xslt"
)

// row is one row of a Table Looping grid, while its target is being written.
type row struct {
	table  *shape
	target *node
	cells  []input
	// number counts the rows from 1.
	number int
}

// drives reports whether a table writes the same target as this row's, in a turn of its own.
func (r row) drives(table *shape) bool {
	return slices.ContainsFunc(table.outputs, func(l *link) bool { return l.target == r.target })
}

func (s scope) rowOf(table *shape) *row {
	for i := range s.rows {
		if s.rows[i].table == table {
			return &s.rows[i]
		}
	}
	return nil
}

// writeRows writes a target once for each row of a grid, for each occurrence of the table's first input.
func (g *generator) writeRows(l *link, t *node, s scope) {
	table := l.fromShape
	if !g.checkArity(table) {
		return
	}
	grids := descend(table.element, "TableLoopingData")
	if len(grids) == 0 {
		g.reject(table, "has no grid")
		return
	}
	defer g.closeTo(g.depth())
	if first := table.first().link; first != nil && first.stale != nil {
		g.report(first.stale)
	}
	// If the first input is a constant, the first link after it takes its place.
	for _, in := range table.inputs {
		if sources := g.usageOf(in.link).drives; len(sources) > 0 {
			s = g.enterExplicit(sources[0], s)
			break
		}
	}
	g.through(l, s, table.first())
	rows := descend(grids[0], "Row")
	for number, element := range rows {
		depth := g.depth()
		inner := s
		r := row{table, t, g.cellsOf(table, element), number + 1}
		inner.explicit = t
		inner.rows = append(slices.Clip(s.rows), r)
		g.isolate()
		g.watchRow(table, number+1, len(rows))
		if strings.EqualFold(grids[0].AttrText("Gated"), "Yes") && len(r.cells) > 0 {
			g.when(gateOfRow(table, number, g.cellValue(r.cells[0], inner)))
		}
		g.writeOccurrence(t, inner, false)
		g.closeTo(depth)
	}
}

// watchRow opens a test that always holds, by which a trace tells the rows of a grid apart.
func (g *generator) watchRow(table *shape, row, rows int) {
	if g.points == nil {
		return
	}
	p := g.pointOfShape(trace.Functoid, table, "row "+strconv.Itoa(row)+" of "+table.title())
	p.Row = row
	p.Rows = rows
	g.open("xsl:if", "test", probe(xslt.ProbePass, g.points.Add(p), "1"))
}

// cellsOf returns the inputs that the cells of a row name by their GUIDs.
func (g *generator) cellsOf(table *shape, row xmldoc.Node) []input {
	var cells []input
	for _, column := range descend(row, "Column") {
		guid := column.AttrText("Value")
		at := slices.IndexFunc(table.inputs, func(in input) bool { return strings.EqualFold(in.element.AttrText("Guid"), guid) })
		if at < 0 {
			g.reject(table, "has a cell in column %d that is none of its inputs", len(cells)+1)
			return nil
		}
		cells = append(cells, table.inputs[at])
	}
	return cells
}

// gateOfRow returns the condition under which a row of a gated table is written.
func gateOfRow(table *shape, number int, cell functoid.Operand) condition {
	gate := condition{test: isPresent(cell), shape: table, describe: func() string {
		return "row " + strconv.Itoa(number+1) + " of " + table.title() + " has a first cell"
	}}
	if cell.Value != nil {
		gate.constant = new(strconv.FormatBool(*cell.Value != "" && *cell.Value != "false"))
	}
	return gate
}

// isPresent is the test of a gated row: its first cell is neither false nor empty.
func isPresent(cell functoid.Operand) string {
	if cell.Type == functoid.Boolean {
		return cell.XPath
	}
	return cell.Text() + " != '' and " + cell.Text() + " != 'false'"
}

// cellValue differs from other inputs in reading all the text of a source node.
func (g *generator) cellValue(cell input, s scope) functoid.Operand {
	if source := cell.node(); source != nil && cell.link.copies() == copyText {
		path := g.path(s.at, source)
		return g.readSource(cell.link, functoid.Operand{XPath: path, Type: functoid.Any}, path)
	}
	return g.inputValue(cell, s)
}

// extract compiles Table Extractor, which gives one cell of the row being written.
func (g *generator) extract(sh *shape, s scope) functoid.Operand {
	table := sh.first().shape()
	if !table.is(functoid.TableLooping) {
		g.reject(sh, "needs a link from a Table Looping functoid as input 1")
		return nothing()
	}
	r := s.rowOf(table)
	if r == nil {
		g.reject(sh, "feeds a node outside the record that its Table Looping functoid is linked to")
		return nothing()
	}
	column, _ := strconv.Atoi(strings.TrimSpace(sh.inputs[1].constant))
	if sh.inputs[1].link != nil || column < 1 || column > len(r.cells) {
		g.reject(sh, "needs the number of a column, from 1 to %d, as input 2", len(r.cells))
		return nothing()
	}
	return g.cellValue(r.cells[column-1], s)
}
