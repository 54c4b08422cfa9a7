package datatype

import (
	"slices"
	"strings"
	"time"

	"github.com/debatch/debatch/engine/internal/dotnet"
)

// statedPatterns would take many a number for a date, so they are tried only on values that are said to be of their type.
var statedPatterns = map[string]string{
	"date":       "ddMMyyyy MMddyyyy yyMMdd ddMMyy MMddyy dd.MM.yy dd/MM/yy MM/dd/yy yy/MM/dd dd-MM-yy MM-dd-yy yy-MM-dd dd-MMM-yy ddMMMyyyy",
	"time":       "HHmmss HHmm HH:mm H:mm H:mm:ss HH.mm.ss HH.mm",
	"dateTime":   "yyMMddHHmmss yyMMddHHmm",
	"gYearMonth": "yyyyMM MMyyyy MM/yyyy MM.yyyy yyyy/MM",
}

// DateFormats returns the patterns in which some values of a type of dates or times may be written. The empty pattern
// stands for XML's own. Of those that read the values alike it gives the first, unless they have the day, month and year in
// different orders: 01/01/2024 does not show how the next date is to be read.
func DateFormats(typeName string, values []string) (patterns []string) {
	forms := slices.DeleteFunc(slices.Clone(dateForms()), func(form dateForm) bool { return form.Name != typeName })
	for pattern := range strings.FieldsSeq(statedPatterns[typeName]) {
		format, _ := dotnet.CompileCustomDateFormat(pattern, dotnet.Invariant) // our own patterns are valid
		forms = append(forms, dateForm{Type: Type{Name: typeName, DateFormat: pattern}, format: format, order: orderOf(pattern)})
	}
	var readings []reading
	for _, form := range forms {
		read := reading{form.readAll(values), form.order}
		if read.moments != nil && !slices.ContainsFunc(readings, read.isLike) {
			readings = append(readings, read)
			patterns = append(patterns, form.DateFormat)
		}
	}
	return patterns
}

// reading is what a pattern makes of some values.
type reading struct {
	moments []time.Time
	order   string
}

func (r reading) isLike(other reading) bool {
	return r.order == other.order && slices.EqualFunc(r.moments, other.moments, time.Time.Equal)
}

// readAll returns nil unless the form reads every value.
func (form dateForm) readAll(values []string) (moments []time.Time) {
	for _, value := range values {
		moment, isRead := form.read(value)
		if !isRead {
			return nil
		}
		moments = append(moments, moment)
	}
	return moments
}
