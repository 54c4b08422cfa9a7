package functoid

import (
	"time"

	"github.com/debatch/debatch/engine/internal/dotnet"
)

func currentDate(a inputs) string { return a.formatTime(a.env.Now(), time.DateOnly) }
func currentTime(a inputs) string { return a.formatTime(a.env.Now(), time.TimeOnly) }
func currentDateTime(a inputs) string {
	return a.formatTime(a.env.Now(), time.DateOnly+"T"+time.TimeOnly)
}

func (a inputs) formatTime(t time.Time, layout string) string {
	var buffer [32]byte
	return a.context.Keep(t.AppendFormat(buffer[:0], layout))
}

func (a inputs) date(i int) (dotnet.DateTime, bool) {
	return dotnet.ParseDate(a.text(i), dotnet.Invariant, a.env.Now())
}

func isDate(a inputs) bool {
	_, ok := a.date(0)
	return ok
}

func addDays(a inputs) string {
	const lastYear = 9999
	start, isDate := a.date(0)
	days, isNumber := a.integer(1)
	if !isDate || !isNumber {
		return ""
	}
	end := start.Time().AddDate(0, 0, days)
	if end.Year() < 1 || end.Year() > lastYear {
		return ""
	}
	return a.formatTime(end, time.DateOnly)
}
