package dotnet

import (
	"strings"
	"sync"
	"time"
)

// Culture is a region's way of writing numbers and dates. Those that this package returns are shared:
// copy one to change it.
type Culture struct {
	Name                                 string
	Decimal, Group                       string
	Currency                             string
	CurrencyPattern, CurrencyNegative    string // $ stands for the symbol and n for the number
	PercentPattern                       string
	NumberDigits, CurrencyDigits         int
	DateSeparator, TimeSeparator         string
	ShortDate, LongDate                  string
	ShortTime, LongTime                  string
	MonthDay, YearMonth                  string
	AM, PM                               string
	Months, ShortMonths, Days, ShortDays []string
	FirstDay                             time.Weekday
	WeekRule                             WeekRule
}

// Invariant is the culture of no region.
var Invariant = &Culture{
	Decimal: ".", Group: ",", Currency: "¤", CurrencyPattern: "$n", CurrencyNegative: "($n)", PercentPattern: "n %",
	NumberDigits: 2, CurrencyDigits: 2, DateSeparator: "/", TimeSeparator: ":",
	ShortDate: "MM/dd/yyyy", LongDate: "dddd, dd MMMM yyyy", ShortTime: "HH:mm", LongTime: "HH:mm:ss",
	MonthDay: "MMMM dd", YearMonth: "yyyy MMMM", AM: "AM", PM: "PM",
	Months:      []string{"January", "February", "March", "April", "May", "June", "July", "August", "September", "October", "November", "December"},
	ShortMonths: []string{"Jan", "Feb", "Mar", "Apr", "May", "Jun", "Jul", "Aug", "Sep", "Oct", "Nov", "Dec"},
	Days:        []string{"Sunday", "Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday"},
	ShortDays:   []string{"Sun", "Mon", "Tue", "Wed", "Thu", "Fri", "Sat"},
}

// cultureRows: name, decimal and group separators (_ is a no-break space), currency, its positive and
// negative patterns, short date, long date, long time, and the first day of the week (I: Monday, with
// ISO week numbers). A language's first row also serves the bare language name.
const cultureRows = `en-US|.|,|$|$n|($n)|M/d/yyyy|dddd, MMMM d, yyyy|h:mm:ss tt|S
en-GB|.|,|£|$n|-$n|dd/MM/yyyy|dd MMMM yyyy|HH:mm:ss|I
en-IE|.|,|€|$n|-$n|dd/MM/yyyy|dddd d MMMM yyyy|HH:mm:ss|I
en-AU|.|,|$|$n|-$n|d/MM/yyyy|dddd, d MMMM yyyy|h:mm:ss tt|M
en-NZ|.|,|$|$n|-$n|d/MM/yyyy|dddd, d MMMM yyyy|h:mm:ss tt|M
en-CA|.|,|$|$n|-$n|yyyy-MM-dd|MMMM d, yyyy|h:mm:ss tt|S
de-DE|,|.|€|n $|-n $|dd.MM.yyyy|dddd, d. MMMM yyyy|HH:mm:ss|I
de-AT|,|.|€|$ n|-$ n|dd.MM.yyyy|dddd, d. MMMM yyyy|HH:mm:ss|I
de-CH|.|’|CHF|$ n|$-n|dd.MM.yyyy|dddd, d. MMMM yyyy|HH:mm:ss|I
fr-FR|,|_|€|n $|-n $|dd/MM/yyyy|dddd d MMMM yyyy|HH:mm:ss|I
fr-BE|,|.|€|n $|-n $|dd-MM-yy|dddd d MMMM yyyy|HH:mm:ss|I
fr-CA|,|_|$|n $|(n $)|yyyy-MM-dd|d MMMM yyyy|HH:mm:ss|S
nl-NL|,|.|€|$ n|$ -n|d-M-yyyy|dddd d MMMM yyyy|HH:mm:ss|I
nl-BE|,|.|€|$ n|$ -n|d/MM/yyyy|dddd d MMMM yyyy|H:mm:ss|I
es-ES|,|.|€|n $|-n $|dd/MM/yyyy|dddd, d' de 'MMMM' de 'yyyy|H:mm:ss|I
es-MX|.|,|$|$n|-$n|dd/MM/yyyy|dddd, d' de 'MMMM' de 'yyyy|hh:mm:ss tt|S
it-IT|,|.|€|n $|-n $|dd/MM/yyyy|dddd d MMMM yyyy|HH:mm:ss|I
pt-BR|,|.|R$|$ n|-$ n|dd/MM/yyyy|dddd, d' de 'MMMM' de 'yyyy|HH:mm:ss|S
pt-PT|,|_|€|n $|-n $|dd/MM/yyyy|d' de 'MMMM' de 'yyyy|HH:mm:ss|S
sv-SE|,|_|kr|n $|-n $|yyyy-MM-dd|'den 'd MMMM yyyy|HH:mm:ss|I
nb-NO|,|_|kr|$ n|$ -n|dd.MM.yyyy|dddd d. MMMM yyyy|HH:mm:ss|I
nn-NO|,|_|kr|n $|-n $|dd.MM.yyyy|dddd d. MMMM yyyy|HH:mm:ss|I
da-DK|,|.|kr.|n $|-n $|dd-MM-yyyy|d. MMMM yyyy|HH:mm:ss|I
fi-FI|,|_|€|n $|-n $|d.M.yyyy|dddd d. MMMM'ta 'yyyy|H.mm.ss|I
pl-PL|,|_|zł|n $|-n $|dd.MM.yyyy|dddd, d MMMM yyyy|HH:mm:ss|I
ja-JP|.|,|¥|$n|-$n|yyyy/MM/dd|yyyy'年'M'月'd'日'|H:mm:ss|S
zh-CN|.|,|¥|$n|$-n|yyyy/M/d|yyyy'年'M'月'd'日'|H:mm:ss|M`

// languageRows: languages, months, short months, days and short days. A digit in place of short names
// is how many letters of the long ones to keep.
const languageRows = `de|Januar Februar März April Mai Juni Juli August September Oktober November Dezember|Jan Feb Mrz Apr Mai Jun Jul Aug Sep Okt Nov Dez|Sonntag Montag Dienstag Mittwoch Donnerstag Freitag Samstag|2
fr|janvier février mars avril mai juin juillet août septembre octobre novembre décembre|janv. févr. mars avr. mai juin juil. août sept. oct. nov. déc.|dimanche lundi mardi mercredi jeudi vendredi samedi|dim. lun. mar. mer. jeu. ven. sam.
nl|januari februari maart april mei juni juli augustus september oktober november december|jan feb mrt apr mei jun jul aug sep okt nov dec|zondag maandag dinsdag woensdag donderdag vrijdag zaterdag|2
es|enero febrero marzo abril mayo junio julio agosto septiembre octubre noviembre diciembre|ene. feb. mar. abr. may. jun. jul. ago. sep. oct. nov. dic.|domingo lunes martes miércoles jueves viernes sábado|do. lu. ma. mi. ju. vi. sá.
it|gennaio febbraio marzo aprile maggio giugno luglio agosto settembre ottobre novembre dicembre|3|domenica lunedì martedì mercoledì giovedì venerdì sabato|3
pt|janeiro fevereiro março abril maio junho julho agosto setembro outubro novembro dezembro|3|domingo segunda-feira terça-feira quarta-feira quinta-feira sexta-feira sábado|3
sv|januari februari mars april maj juni juli augusti september oktober november december|3|söndag måndag tisdag onsdag torsdag fredag lördag|3
nb nn|januar februar mars april mai juni juli august september oktober november desember|3|søndag mandag tirsdag onsdag torsdag fredag lørdag|3
da|januar februar marts april maj juni juli august september oktober november december|3|søndag mandag tirsdag onsdag torsdag fredag lørdag|2
fi|tammikuu helmikuu maaliskuu huhtikuu toukokuu kesäkuu heinäkuu elokuu syyskuu lokakuu marraskuu joulukuu|tammi helmi maalis huhti touko kesä heinä elo syys loka marras joulu|sunnuntai maanantai tiistai keskiviikko torstai perjantai lauantai|2
pl|styczeń luty marzec kwiecień maj czerwiec lipiec sierpień wrzesień październik listopad grudzień|3|niedziela poniedziałek wtorek środa czwartek piątek sobota|niedz. pon. wt. śr. czw. pt. sob.
ja|1月 2月 3月 4月 5月 6月 7月 8月 9月 10月 11月 12月|1 2 3 4 5 6 7 8 9 10 11 12|日曜日 月曜日 火曜日 水曜日 木曜日 金曜日 土曜日|1
zh|一月 二月 三月 四月 五月 六月 七月 八月 九月 十月 十一月 十二月|1月 2月 3月 4月 5月 6月 7月 8月 9月 10月 11月 12月|星期日 星期一 星期二 星期三 星期四 星期五 星期六|周日 周一 周二 周三 周四 周五 周六`

// Cultures returns the named cultures that are built in.
var Cultures = sync.OnceValue(func() (all []*Culture) {
	for row := range strings.SplitSeq(cultureRows, "\n") {
		cells := strings.Split(row, "|")
		c := *Invariant
		c.Name = cells[0]
		c.Decimal = cells[1]
		c.Group = strings.ReplaceAll(cells[2], "_", "\u00a0")
		c.Currency = cells[3]
		c.CurrencyPattern = cells[4]
		c.CurrencyNegative = cells[5]
		c.ShortDate = cells[6]
		c.LongDate = cells[7]
		c.LongTime = cells[8]
		c.DateSeparator = strings.TrimLeft(c.ShortDate, "dMy")[:1]
		c.TimeSeparator = strings.TrimLeft(c.LongTime, "hH")[:1]
		c.ShortTime = strings.Replace(c.LongTime, c.TimeSeparator+"ss", "", 1)
		c.MonthDay = "d MMMM"
		c.YearMonth = "MMMM yyyy"
		if c.ShortDate[0] == 'M' {
			c.MonthDay = "MMMM d"
		}
		if cells[9] != "S" {
			c.FirstDay = time.Monday
		}
		if cells[9] == "I" {
			c.WeekRule = FirstFourDayWeek
		}
		c.setLanguage(c.Name[:2])
		all = append(all, &c)
	}
	return all
})

func (c *Culture) setLanguage(language string) {
	for row := range strings.SplitSeq(languageRows, "\n") {
		if cells := strings.Split(row, "|"); strings.Contains(cells[0], language) {
			c.Months = strings.Fields(cells[1])
			c.Days = strings.Fields(cells[3])
			c.ShortMonths = shortNames(cells[2], c.Months)
			c.ShortDays = shortNames(cells[4], c.Days)
		}
	}
	switch language {
	case "en":
		if c.Name != "en-US" { // which has the space before Windows 10
			c.PercentPattern = "n%"
		}
	case "ja":
		c.AM = "午前"
		c.PM = "午後"
		c.CurrencyDigits = 0
	case "zh":
		c.AM = "上午"
		c.PM = "下午"
	default:
		if c.LongTime[0] == 'H' {
			c.AM, c.PM = "", ""
		}
	}
}

func shortNames(cell string, long []string) (short []string) {
	if len(cell) > 1 {
		return strings.Fields(cell)
	}
	for _, name := range long {
		short = append(short, string([]rune(name)[:cell[0]-'0']))
	}
	return short
}

// LookupCulture finds a culture by a name such as sv-SE or sv. The empty name is Invariant.
func LookupCulture(name string) (*Culture, bool) {
	if name == "" {
		return Invariant, true
	}
	if strings.EqualFold(name, "no") || strings.EqualFold(name, "no-NO") {
		name = "nb"
	}
	for _, c := range Cultures() {
		if strings.EqualFold(name, c.Name) || strings.EqualFold(name, c.Name[:2]) {
			return c, true
		}
	}
	return nil, false
}
