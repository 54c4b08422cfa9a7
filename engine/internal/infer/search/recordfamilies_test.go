package search

import (
	"fmt"
	"strings"
)

// recordFamilies are mostly tagged records, with the irregularities of real files.
var recordFamilies = []family{
	{"batches with optional addenda", func(m *maker) {
		m.line("101 %s %s%sA094101%-23s%-23s%8s", m.digits(9), m.digits(9), m.digits(10), m.firm(), m.firm(), "")
		m.each(m.between(2, 4), func(batch int) {
			m.line("52%s%-16.16s%-20s%s%s%-10s%6s%s   1%s%07d", m.pick("00/20/25"), m.firm(), "", m.digits(10), m.pick("PPD/CCD/WEB"), m.pick("PAYROLL/RENT/REG.SALARY"), "", m.digits(6), m.digits(8), batch)
			m.times(m.between(2, 5), func(i int) {
				m.line("6%s%s%-17s%010d%-15s%-22.22s  %d%s%07d", m.pick("22/27/32/37"), m.digits(9), m.digits(m.between(4, 14)), m.IntN(900000),
					m.pick("/ID4411/c-1/900112233"), m.pick(m.firm()+"/"+strings.ToUpper(m.product())), i%2, m.digits(8), i)
				m.times(i%2, func(int) { m.line("705%-80s0001%07d", m.pick("RMR*IV*4471**120.5\\/paid in full/INV 12"), i) })
			})
			m.line("8200%06d%s%024d%s%25s%s%07d", 4, m.digits(10), m.IntN(9000000), m.digits(10), "", m.digits(8), batch)
		})
		m.line("9%06d%06d%08d%s%024d%39s", 2, 2, 9, m.digits(10), m.IntN(9000000), "")
		m.end("1 (5 (6 7) 8) 9")
	}},
	{"two kinds in turn and no line ends", func(m *maker) {
		m.line("0%s%-30s", m.day(), m.firm())
		m.each(2*m.between(2, 9), func(int) {
			m.line("3%s%-22s%09d", m.digits(10), m.firm(), m.IntN(90000))
			m.line("4%-30s%s", m.product(), m.day())
		})
		m.line("9%012d", m.messages)
		m.pad(60)
		m.endWith("", "0 (3 4) 9")
	}},
	{"a wide table of uneven values", func(m *maker) {
		m.each(m.between(4, 30), func(int) {
			values := []string{m.digits(3)}
			m.times(120, func(int) { values = append(values, m.pick("1/2.5/40/7/NA/3e4")) })
			m.line("%s", strings.Join(values, ","))
		})
		m.end("Row")
	}},
	{"returns of 400 columns", func(m *maker) {
		m.line("%-394s%06d", "02RETORNO01COBRANCA       "+m.digits(20)+fmt.Sprintf("%-30s237%-15s%s", m.firm(), "BANCO", m.digits(6)), 1)
		m.each(m.rows(), func(i int) {
			m.line("%-394s%06d", "102"+m.digits(34)+fmt.Sprintf("%-25s%s%-10s%s  %s", "", m.digits(54), m.digits(m.between(3, 9)), m.digits(46), m.digits(117)), i+1)
		})
		m.line("%-394s%06d", "9201237          "+m.digits(30)+"          "+m.digits(130), m.messages+2)
		m.end("0 1 9")
	}},
	{"accounts with free text", func(m *maker) {
		m.line("01,%s,%s,%s,0200,1,,,2/", m.digits(9), m.digits(9), m.digits(6))
		m.line("02,%s,%s,1,%s,,USD,2/", m.digits(9), m.digits(9), m.digits(6))
		m.each(m.between(2, 6), func(int) {
			m.line("03,%s,USD%s/", m.digits(10), strings.Repeat(",010,"+m.digits(6)+",,", m.between(1, 4)))
			m.times(m.between(2, 5), func(i int) {
				m.line("16,%s,%d,%s,%s,,%s", m.pick("165/475/195"), m.IntN(900000), m.pick("Z/0/S,100,0,0/V,230105,"), m.digits(7), m.pick(m.firm()+"/"+m.firm()+", "+m.town()))
				m.times(i%3, func(int) { m.line("88,%s", m.pick("REF 1123, PAID/"+m.person())) })
			})
			m.line("49,%d,%d/", m.IntN(9000000), m.IntN(20))
		})
		m.line("98,%d,2,30/", m.IntN(9000000))
		m.line("99,%d,1,32/", m.IntN(9000000))
		m.end("01 02 (03 (16 88) 49) 98 99")
	}},
	{"intervals padded by a spreadsheet", func(m *maker) {
		m.line("100,IMD,%s1200,FROM,TO", m.day())
		m.each(m.between(2, 4), func(int) {
			m.line("200,Q%s,E1B1,1,E1,N1,%s,kWh,30,", m.digits(9), m.digits(6))
			m.times(m.between(2, 9), func(int) {
				m.line("300,%s,%sA,,,%s101500,", m.day(), strings.Repeat(m.keep(m.amount())+",", 24), m.day())
			})
		})
		m.line("900")
		for i, text := range m.lines {
			m.lines[i] += strings.Repeat(",", 30-strings.Count(text, ","))
		}
		m.end("100 (200 300) 900")
	}},
	{"tags of two letters and 80 columns", func(m *maker) {
		m.line("HDTPS.USER.PD%s%sDFROC1A", m.digits(6), m.digits(10))
		m.each(m.between(3, 9), func(int) {
			m.line("BSN%s%s%s1111100 POO2%s", m.pick("C/G/L")+m.digits(5), m.digits(6), m.digits(6), m.digits(8))
			m.line("LO%-8s%s %s", strings.ToUpper(m.pick("bern/graz/hull")), m.digits(4), m.digits(4))
			m.times(m.between(2, 6), func(int) {
				m.line("LI%-8s%s %s      %s", m.pick("JENA/YPRES/ESPOO/DUNDEE"), m.digits(4), m.digits(4), m.digits(8))
			})
			m.line("LT%-8s%s %s   TF", m.pick("JENA/YPRES"), m.digits(4), m.digits(4))
		})
		m.line("ZZ")
		m.pad(80)
		m.end("HD (BS LO LI LT) ZZ")
	}},
	{"giro records with a shared start", func(m *maker) {
		m.line("NY000010%s%049d", m.digits(23), 0)
		m.each(m.between(2, 4), func(int) {
			m.line("NY090020%s%045d", m.digits(27), 0)
			m.times(m.between(2, 5), func(i int) {
				m.line("NY091030%07d%s%017d%25s000000", i, m.digits(17), m.IntN(90000), m.digits(m.between(7, 12)))
				m.line("NY091031%07d%s%022d", i, m.digits(43), 0)
			})
			m.line("NY090088%s%021d", m.digits(51), 0)
		})
		m.line("NY000089%s%033d", m.digits(39), 0)
		m.end("10 (20 (30 31) 88) 89")
	}},
	{"a card statement without titles", func(m *maker) {
		m.each(m.rows(), func(int) {
			m.line(`"%02d/%02d/2023","-%s","*","","%s"`, m.between(1, 12), m.between(1, 28), m.amount(), m.keep(m.firm()+" #"+m.digits(4)+" "+m.town()))
		})
		m.end("Row")
	}},
	{"rows that end in a separator under titles that do not", func(m *maker) {
		m.line("Details,Posting Date,Description,Amount,Type,Balance,Check or Slip #")
		m.each(m.rows(), func(int) {
			m.line(`%s,01/%02d/2023,"%s",%s,%s,%s,,`, m.pick("DEBIT/CREDIT"), m.between(1, 28), m.keep(m.firm()+"     PPD ID: "+m.digits(6)), m.amount(), m.pick("ACH_DEBIT/FEE"), m.amount())
		})
		m.end("Titles Row")
	}},
	{"a footnote under a table", func(m *maker) {
		m.line("Town\tYear\tPeople")
		m.each(m.rows(), func(int) { m.line("%s\t%d\t%d", m.keep(m.town()), m.between(1990, 2020), m.IntN(90000)) })
		m.line("")
		m.line("Source: the census")
		m.end("Titles Row Source")
	}},
	{"segment names before columns", func(m *maker) {
		m.each(m.between(2, 6), func(int) {
			m.line("%-12s%s%-10s%s", "CTRL_40", m.digits(16), "ORDERS05", m.day())
			m.line("%-12s%s%-4s%-20s", "E2HEAD01", m.digits(16), "EUR", m.firm())
			m.times(m.between(2, 4), func(i int) {
				m.line("%-12s%s%06d%12s%-14s", "E2ITEM01", m.digits(16), i, m.amount(), m.keep(m.product()))
			})
		})
		m.end("(CTRL_40 E2HEAD01 E2ITEM01)")
	}},
	{"labels with a dash", func(m *maker) {
		m.each(m.between(3, 9), func(int) {
			m.line("TY  - %s", m.pick("JOUR/BOOK"))
			m.times(m.between(1, 3), func(int) { m.line("AU  - %s", m.person()) })
			m.line("PY  - %d", m.between(1980, 2020))
			m.line("ER  - ")
		})
		m.end("(TY AU PY ER)")
	}},
	{"signed amounts and flags", func(m *maker) {
		m.each(m.rows(), func(int) {
			m.line("%s %s%09d%s %-18s%s", m.keep(m.digits(7)), m.pick("+/-"), m.IntN(900000), m.pick("Y/N"), m.keep(m.town()), m.day())
		})
		m.end("Row")
	}},
	{"small letters as tags", func(m *maker) {
		m.each(m.between(3, 9), func(int) {
			m.line("order;%s;%s", m.digits(5), m.keep(m.person()))
			m.times(m.between(2, 4), func(int) { m.line("item;%s;%d;%s", m.keep(m.product()), m.IntN(9), m.amount()) })
		})
		m.end("(order item)")
	}},
	{"kinds with as many values", func(m *maker) {
		m.each(m.between(3, 9), func(int) {
			m.line("1|%s|%s|%s", m.digits(5), m.keep(m.person()), m.town())
			m.times(m.between(2, 4), func(int) { m.line("2|%s|%d|%s", m.keep(m.product()), m.IntN(9), m.amount()) })
		})
		m.end("(1 2)")
	}},
	{"trimmed records", func(m *maker) {
		m.line("00%s", m.day())
		m.each(m.between(3, 9), func(int) {
			m.line("%s", strings.TrimRight(fmt.Sprintf("10%s%-24s%s", m.digits(6), m.keep(m.person()), m.pick("/"+m.town())), " "))
			m.times(m.between(2, 4), func(int) {
				m.line("%s", strings.TrimRight(fmt.Sprintf("11%s%10s %s", m.day(), m.amount(), m.pick("/"+m.product())), " "))
			})
		})
		m.line("99%06d", m.messages)
		m.end("00 (10 11) 99")
	}},
}
