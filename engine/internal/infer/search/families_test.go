package search

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
)

// generated is a file, and what a draft must make of it.
type generated struct {
	text string
	// outline is the file's records, without the marks for how often each occurs.
	outline  string
	messages int
	// values are some that must each come out as a field.
	values []string
}

// maker writes one file.
type maker struct {
	*rand.Rand
	generated
	lines []string
}

func (m *maker) pick(choices string) string {
	all := strings.Split(choices, "/")
	return all[m.IntN(len(all))]
}

func (m *maker) between(least, most int) int { return least + m.IntN(most-least+1) }
func (m *maker) chance(percent int) bool     { return m.IntN(100) < percent }
func (m *maker) rows() int                   { return m.between(4, []int{7, 20, 150}[m.IntN(3)]) }

func (m *maker) person() string {
	return m.pick("Ada/Bruno/Chen/Dagny/Emeka/Fatima/Gus/Hélène/Ivo/Jun/Katarzyna/Luis") + " " + m.pick("Abbott/Berg/Costa/de Wit/Eze/Fischer/Gómez/Hall/Iversen/Jablonski")
}

func (m *maker) firm() string {
	return m.pick("ACME LTD/BLUE RIVER FOODS/CORVID/DELTA 4 MARINE/EAST GATE/FERRO SA/GREEN AND SONS/HOLM/ISLE PAPER CO/JUNO")
}
func (m *maker) town() string {
	return m.pick("Bern/Cádiz/Dundee/Espoo/Le Havre/Graz/Hull/Ypres/Jena/St Albans")
}
func (m *maker) product() string {
	return m.pick("hose/rake/seed tray/watering can/twine/shears/pot 12 cm/gloves")
}
func (m *maker) amount() string {
	return fmt.Sprintf("%d.%02d", m.IntN([]int{20, 900, 40000}[m.IntN(3)]), m.IntN(100))
}
func (m *maker) day() string { return fmt.Sprintf("2023%02d%02d", m.between(1, 12), m.between(1, 28)) }

func (m *maker) digits(count int) string {
	digits := make([]byte, count)
	for i := range digits {
		digits[i] = byte('0' + m.IntN(10))
	}
	return string(digits)
}

// keep notes a value that must come out whole.
func (m *maker) keep(value string) string {
	m.values = append(m.values, value)
	return value
}

func (m *maker) line(format string, args ...any) {
	m.lines = append(m.lines, fmt.Sprintf(format, args...))
}

// each writes a number of messages.
func (m *maker) each(count int, write func(i int)) {
	m.messages += count
	m.times(count, write)
}

func (m *maker) times(count int, write func(i int)) {
	for i := range count {
		write(i + 1)
	}
}

func (m *maker) pad(width int) {
	for i, text := range m.lines {
		m.lines[i] = fmt.Sprintf("%-*s", width, text)
	}
}

func (m *maker) end(outline string) { m.endWith(m.pick("\n/\r\n"), outline) }

func (m *maker) endWith(terminator, outline string) {
	m.text, m.outline = strings.Join(m.lines, terminator)+terminator, outline
}

type family struct {
	name  string
	write func(m *maker)
}

func payments(m *maker) {
	m.line("H%s%-20s", m.day(), m.firm())
	m.each(m.rows(), func(int) { m.line("D%s%-22s%012d%s", m.digits(8), m.keep(m.firm()), m.IntN(900000), m.pick("EUR/USD")) })
	m.line("T%06d%015d", m.messages, m.IntN(90000000))
}

var families = slices.Concat(basicFamilies, exportFamilies, recordFamilies)

var basicFamilies = []family{
	{"captions, titles and a total", func(m *maker) {
		m.line("%s", m.pick("Stock report;;;/Stock report/Exported 2023-04-05 by batch;;;"))
		m.line(";;;")
		m.line("Article;Town;Count;Price")
		m.each(m.rows(), func(int) {
			m.line("%s;%s;%d;%s", m.keep(m.product()), m.town(), m.IntN(50), m.keep(strings.ReplaceAll(m.amount(), ".", ",")))
		})
		m.line("Total;;%d;1234,50", m.IntN(900))
		m.end("Caption EmptyRow Titles Row Total")
	}},
	{"a statement under its account's details", func(m *maker) {
		m.line(`"Account:";"%s";`, m.digits(10))
		m.line(`"From:";"01.01.2023";`)
		m.line("")
		m.line(`"Date";"Payee";"Purpose";"Debit";"Credit";`)
		m.each(m.rows(), func(int) {
			sums := []string{"", ""}
			sums[m.IntN(2)] = m.keep(strings.ReplaceAll(m.amount(), ".", ","))
			m.line(`"%02d.03.2023";"%s";"%s";"%s";"%s";`, m.between(1, 28), m.keep(m.firm()), m.keep(m.product()+"; "+m.town()), sums[0], sums[1])
		})
		m.end("Caption Caption Titles Row")
	}},
	{"debits and credits are no tags", func(m *maker) {
		m.each(m.rows(), func(int) {
			if m.chance(50) {
				m.line("D,%s,%s,,%s", m.day(), m.keep(m.amount()), m.firm())
			} else {
				m.line("C,%s,,%s,%s", m.day(), m.keep(m.amount()), m.firm())
			}
		})
		m.end("Row")
	}},
	{"ragged rows", func(m *maker) {
		m.each(m.rows(), func(i int) {
			m.line("%s", strings.Join([]string{m.keep(fmt.Sprintf("%04d", i)), m.person(), m.amount(), m.town(), m.product()}[:m.between(3, 5)], "|"))
		})
		m.end("Row")
	}},
	{"values of several lines", func(m *maker) {
		m.line("id,address,paid")
		m.each(m.rows(), func(i int) { m.line("%d,\"%s\",%s", i, m.keep(m.person()+"\n"+m.town()+", "+m.digits(4)), m.amount()) })
		m.end("Titles Row")
	}},
	{"unusual separators", func(m *maker) {
		by := m.pick("^/~/*/#/||/, /\x1F/¦/:")
		m.each(m.rows(), func(int) {
			m.line("%s", strings.Join([]string{m.keep(m.digits(5)), m.keep(m.person()), m.keep(m.amount()), m.town()}, by))
		})
		m.end("Row")
	}},
	{"comments above measurements", func(m *maker) {
		m.line("# station 14, outdoor")
		m.line("# units: C, hPa")
		m.line("time\ttemp\tpressure")
		m.each(m.rows(), func(i int) {
			m.line("2023-05-01 %02d:%02d\t%s\t%d", i/60, i%60, m.keep(m.amount()), m.between(990, 1030))
		})
		m.end("# Titles Row")
	}},
	{"a printed table", func(m *maker) {
		m.line("%-8s%-24s%-12s%10s", "Number", "Customer", "Town", "Balance")
		m.line("%s", strings.Repeat("-", 54))
		m.each(m.rows(), func(int) {
			m.line("%-8s%-24s%-12s%10s", m.keep(m.digits(6)), m.keep(m.person()), m.keep(m.town()), m.keep(m.amount()))
		})
		m.end("Titles --- Row")
	}},
	{"sorted names are no tags", func(m *maker) {
		m.each(m.rows(), func(int) { m.line("%-20s%9s  %s", m.keep(m.firm()), m.keep(m.amount()), m.keep(m.town())) })
		slices.Sort(m.lines)
		m.end("Row")
	}},
	{"codes before columns are no tags", func(m *maker) {
		m.each(m.rows(), func(int) {
			m.line("%s%s %-24s%9s", m.pick("AB/CD/XY"), m.digits(6), m.keep(m.person()), m.keep(m.amount()))
		})
		m.end("Row")
	}},
	{"counting numbers are no tags", func(m *maker) {
		first := m.between(90, 99)
		m.each(m.rows(), func(i int) { m.line("%03d%-20s%s%010d", first+i, m.keep(m.firm()), m.day(), m.IntN(99999)) })
		m.end("Row")
	}},
	{"header, details and trailer", func(m *maker) {
		payments(m)
		m.pad(m.IntN(2) * 80)
		m.end("H D T")
	}},
	{"no line ends", func(m *maker) {
		payments(m)
		m.pad(m.between(5, 10) * 10)
		m.endWith("", "H D T")
	}},
	{"no line ends and no tags", func(m *maker) {
		m.each(m.rows(), func(i int) { m.line("%05d%-22s%-12s%9s", i, m.keep(m.person()), m.keep(m.town()), m.keep(m.amount())) })
		m.endWith("", "Row")
	}},
	{"batches and block filler", func(m *maker) {
		m.line("1%s%-23s%-23s", m.digits(20), m.firm(), m.firm())
		m.each(m.between(2, 5), func(int) {
			m.line("5200%-30s%sPAY%-12s%s", m.firm(), m.digits(10), "WAGES", m.day())
			m.times(m.between(2, 6), func(int) {
				m.line("6%s%s%-17s%010d%-22s%s", m.pick("22/27/32"), m.digits(9), m.digits(m.between(5, 12)), m.IntN(500000), m.firm(), m.digits(15))
			})
			m.line("8200%s%-20s%s", m.digits(50), "", m.digits(15))
		})
		m.line("90000%s", m.digits(50))
		m.pad(94)
		m.times(m.between(1, 7), func(int) { m.line("%s", strings.Repeat("9", 94)) })
		m.end("1 (5 6 8) 9 Filler")
	}},
	{"a tag after an account", func(m *maker) {
		m.each(m.between(3, 9), func(int) {
			account := m.digits(10)
			m.line("%sAC%-22s%s", account, m.person(), m.day())
			m.times(m.between(2, 5), func(int) { m.line("%sTX%s%10s %-14s", account, m.day(), m.keep(m.amount()), m.keep(m.product())) })
			m.line("%sBL%12s", account, m.amount())
		})
		m.end("(AC TX BL)")
	}},
	{"tags of differing length", func(m *maker) {
		m.line("0%s%-26s", m.day(), m.firm())
		m.each(m.between(3, 9), func(i int) {
			m.line("21%04d%s%015d%-20s%s", i, m.digits(12), m.IntN(900000), m.product(), m.day())
			m.line("22%04d%-40s%-11s", i, "", m.pick("BANKAT22/BANKNO21XXX"))
			m.line("23%04dNO%-20s%-22s", i, m.digits(13), m.firm())
		})
		m.line("9%-10s%s", "", m.digits(30))
		m.pad(80)
		m.end("0 (21 22 23) 9")
	}},
	{"labels and their continuations", func(m *maker) {
		m.each(m.between(2, 5), func(int) {
			m.line(":10:%s", m.keep("REF"+m.digits(5)))
			m.line(":30A:C%sEUR%d,%s", m.day(), m.IntN(9000), m.digits(2))
			m.times(m.between(2, 4), func(i int) {
				m.line(":41:%sD%d,%sN%s", m.day(), m.IntN(900), m.digits(2), m.digits(3))
				m.line(":50:%s", m.keep(m.firm()))
				m.times(i%3, func(int) { m.line("%s", m.keep(m.product()+" "+m.town())) })
			})
			m.line(":70A:C%sEUR%d,%s", m.day(), m.IntN(9000), m.digits(2))
			m.line("-")
		})
		m.end("(:10: :30A: (:41: :50: Record50Continued) :70A: -)")
	}},
	{"keys and values", func(m *maker) {
		by := m.pick("=/: ")
		m.each(m.between(2, 12), func(int) {
			m.line("name%s%s", by, m.keep(m.person()))
			m.line("home town%s%s", by, m.keep(m.town()))
			m.line("due%s%s", by, m.keep(m.amount()))
			m.line("")
		})
		by = strings.TrimSpace(by)
		m.end("(name" + by + " home town" + by + " due" + by + ")")
	}},
	{"segments", func(m *maker) {
		m.line("GRP*PO*%s*%s*1", m.digits(6), m.day())
		m.each(m.between(2, 6), func(i int) {
			m.line("BEG*00*%s**%s", m.digits(5), m.day())
			m.line("N1*ST*%s", m.keep(m.firm()))
			m.times(m.between(2, 4), func(j int) { m.line("PO1*%d*%d*EA*%s", j, m.IntN(40), m.keep(m.amount())) })
			m.line("SE*9*%04d", i)
		})
		m.line("GE*2*1")
		m.endWith(m.pick("~/~\r\n"), "GRP (BEG N1 PO1 SE) GE")
	}},
	{"segments with parts and escapes", func(m *maker) {
		m.line("OPN+SYN:3+%s:14+%s:1200", m.digits(8), m.day())
		m.each(m.between(2, 6), func(i int) {
			m.line("MSG+%d+ORDER:D:01", i)
			m.line("ADR+BY++O?'HARA ?+ SON")
			m.keep("O'HARA + SON")
			m.times(m.between(2, 4), func(j int) {
				m.line("ITM+%d++%s:EN", j, m.keep(m.digits(13)))
				m.line("QTY+21:%d", m.IntN(90))
			})
			m.line("FIN+8+%d", i)
		})
		m.line("CLS+2+1")
		m.endWith(m.pick("'/'\n"), "OPN (MSG ADR (ITM QTY) FIN) CLS")
	}},
	{"values with parts", func(m *maker) {
		m.each(m.between(2, 8), func(int) {
			m.line("VIS|%s|%s|WARD^%d", m.digits(6), m.day(), m.IntN(20))
			m.line("PAT|1|%s^%s|%s|F|%s", m.keep(m.pick("Berg/Eze")), m.pick("Ada/Ivo"), m.day(), m.town())
			m.times(m.between(2, 4), func(j int) { m.line("RES|%d|NM|%s^Level|%s|mg|||F", j, m.digits(4), m.keep(m.amount())) })
		})
		m.endWith("\r", "(VIS PAT RES)")
	}},
	{"three levels", func(m *maker) {
		m.line("10,%s,%s", m.day(), m.firm())
		m.each(m.between(2, 4), func(int) {
			m.line("20,%s,%s,GBP", m.digits(6), m.town())
			m.times(m.between(2, 3), func(int) {
				m.line("30,M%s,kWh,30,%s", m.digits(6), m.day())
				m.times(m.between(2, 3), func(int) {
					m.line("40,%s,%s,%s,%s,%s,A", m.day(), m.keep(m.amount()), m.amount(), m.amount(), m.amount())
					m.times(m.between(1, 2), func(int) { m.line("45,%d,%s", m.IntN(48), m.product()) })
				})
			})
			m.line("80,%s", m.amount())
		})
		m.line("90")
		m.end("10 (20 (30 (40 45)) 80) 90")
	}},
	{"one group", func(m *maker) {
		m.line("FILE;%s", m.day())
		m.line("ORDER;%s;%s;%s", m.digits(5), m.person(), m.town())
		m.each(m.rows(), func(i int) { m.line("LINE;%d;%s;%d;%s", i, m.keep(m.product()), m.IntN(9), m.amount()) })
		m.line("SUM;%s", m.amount())
		m.line("END;3;1")
		m.end("FILE ORDER LINE SUM END")
	}},
	{"details closed by their totals", func(m *maker) {
		m.each(m.between(2, 6), func(int) {
			m.times(m.between(2, 5), func(int) { m.line("D,%s,%s,%s", m.keep(m.person()), m.day(), m.amount()) })
			m.line("S,%s", m.amount())
		})
		m.end("(D S)")
	}},
	{"quoted tags", func(m *maker) {
		m.each(m.between(3, 8), func(int) {
			m.line(`"INV","%s","%s","%s"`, m.digits(5), m.keep(m.firm()+", "+m.town()), m.day())
			m.times(m.between(2, 4), func(int) { m.line(`"POS","%s",%d,%s,"EA"`, m.keep(m.product()), m.IntN(9), m.amount()) })
		})
		m.end(`("INV" "POS")`)
	}},
	{"indented continuations", func(m *maker) {
		m.each(m.between(4, 12), func(i int) {
			m.line("ORD%s %s %9s", m.digits(6), m.day(), m.keep(m.amount()))
			m.times(1+i%2, func(int) { m.line("     %s for %s", m.product(), m.person()) })
		})
		m.end("(ORD ORDContinued)")
	}},
	{"tiny tables", func(m *maker) {
		by := m.pick(",/;/\t/|")
		m.each(m.between(1, 3), func(i int) {
			m.line("%s", strings.Join([]string{fmt.Sprint(i), m.keep(m.person()), m.keep(m.amount())}, by))
		})
		m.end("Row")
	}},
	{"tiny tagged files", func(m *maker) {
		m.line("HDR%s", m.day())
		m.each(m.between(2, 5), func(int) {
			m.line("DTL%06d%-10s%08d", m.IntN(900), m.keep(m.pick("LEE/OKAFOR/BERG/ITO")), m.IntN(9999))
		})
		m.line("TRL%04d", m.messages)
		m.end("HDR DTL TRL")
	}},
}
