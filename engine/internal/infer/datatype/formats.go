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

// DateFormats returns the patterns in which some values of a type of dates or times may be written. No two of them read
// the values alike. The empty pattern stands for XML's own.
func DateFormats(typeName string, values []string) (patterns []string) {
	forms := slices.DeleteFunc(slices.Clone(dateForms()), func(form dateForm) bool { return form.Name != typeName })
	for pattern := range strings.FieldsSeq(statedPatterns[typeName]) {
		format, _ := dotnet.CompileCustomDateFormat(pattern, dotnet.Invariant) // our own patterns are valid
		forms = append(forms, dateForm{Type: Type{Name: typeName, DateFormat: pattern}, format: format})
	}
	var readings [][]time.Time
	for _, form := range forms {
		moments := form.readAll(values)
		isAlike := func(earlier []time.Time) bool { return slices.EqualFunc(earlier, moments, time.Time.Equal) }
		if moments != nil && !slices.ContainsFunc(readings, isAlike) {
			readings = append(readings, moments)
			patterns = append(patterns, form.DateFormat)
		}
	}
	return patterns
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
