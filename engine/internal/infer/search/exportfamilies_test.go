package search

import (
	"fmt"
	"strings"
)

// exportFamilies are mostly what other programs export: reports, statements and lists.
var exportFamilies = []family{
	{"sections of a report", func(m *maker) {
		m.line("C,REPORT,PRICES,%s,09:30:00", m.day())
		m.each(m.between(2, 4), func(int) {
			m.line("I,REGION,TIME,PRICE,LOAD,FLAG")
			m.times(m.between(3, 9), func(i int) {
				m.line(`D,%s,"2023/05/01 00:%02d:00",%s,%d,0`, m.pick("NORTH1/SOUTH1"), i, m.keep(m.amount()), m.IntN(9000))
			})
		})
		m.line("Z,END,40")
		m.end("C (I D) Z")
	}},
	{"direct entries of 120 columns", func(m *maker) {
		m.line("0%17s01BNK%7s%-26s%s%-12s%s", "", "", m.firm(), m.digits(6), "PAYROLL", m.digits(6))
		m.each(m.rows(), func(int) {
			m.line("1%s-%s%9s 53%010d%-32s%-18s062-000 12345678%-16s00000000", m.digits(3), m.digits(3), m.digits(m.between(6, 9)), m.IntN(400000), m.person(), "WAGE "+m.digits(4), "HOLM")
		})
		m.line("7999-999%12s%s%24s%06d", "", m.digits(30), "", m.messages)
		m.pad(120)
		m.end("0 1 7")
	}},
	{"statements with tags of two digits", func(m *maker) {
		m.each(m.between(2, 5), func(int) {
			bank := "30004    00812EUR2 " + m.digits(11)
			m.line("01%s  %s%50s%s{%16s", bank, m.digits(6), "", m.digits(13), "")
			m.times(m.between(2, 5), func(int) {
				m.line("04%sB1%s  %s%-31s  %s  %sE%-16s", bank, m.digits(6), m.digits(6), m.firm(), m.digits(7), m.digits(13), "")
				m.times(m.between(1, 2), func(int) { m.line("05%sB1%s     LIB%-70s  ", bank, m.digits(6), strings.ToUpper(m.product())) })
			})
			m.line("07%s  %s%50s%sA%16s", bank, m.digits(6), "", m.digits(13), "")
		})
		m.end("(01 (04 05) 07)")
	}},
	{"flows with a closing separator", func(m *maker) {
		m.line("ZHV|%s|D0010002|D|UDMS|X|%s101500|", m.digits(10), m.day())
		m.each(m.between(3, 12), func(int) {
			m.line("026|%s|V|", m.keep("1"+m.digits(12)))
			m.line("028|K%s|C|", m.digits(8))
			m.times(m.between(1, 2), func(int) { m.line("030|%s|%s000000|%s|||T|N|", m.pick("S/01/02"), m.day(), m.keep(m.amount())) })
		})
		m.line("ZPT|%s|35||11|%s101500|", m.digits(10), m.day())
		m.end("ZHV (026 028 030) ZPT")
	}},
	{"one letter before each value", func(m *maker) {
		m.line("!Type:Bank")
		m.each(m.between(3, 12), func(int) {
			m.line("D%02d/%02d/2023", m.between(1, 12), m.between(13, 28))
			m.line("T-%s", m.amount())
			m.line("P%s", m.keep(m.firm()))
			m.line("^")
		})
		m.end("! (D T P ^)")
	}},
	{"hashed tags and spaces", func(m *maker) {
		m.line(`#FLAG 0`)
		m.line(`#NAME "%s"`, m.firm())
		m.each(m.between(3, 9), func(i int) {
			m.line(`#VER A %d %s "%s"`, i, m.day(), m.product())
			m.times(m.between(2, 3), func(int) { m.line("#TRANS %s %s", m.digits(4), m.keep(m.amount())) })
		})
		m.end("#FLAG #NAME (#VER #TRANS)")
	}},
	{"a ledger with numbered lines", func(m *maker) {
		number := 0
		next := func() int { number++; return number }
		m.line("%06d10%s%-30s", next(), m.day(), m.firm())
		m.each(m.between(3, 9), func(int) {
			m.line("%06d20%-24s%-14s", next(), m.person(), m.town())
			m.times(m.between(2, 4), func(int) { m.line("%06d30%s%012d%-18s", next(), m.day(), m.IntN(90000), m.product()) })
		})
		m.line("%06d90%018d%20s", next(), m.IntN(9000000), "")
		m.end("1 (2 3) 9")
	}},
	{"a meter's readings by the hour", func(m *maker) {
		m.line("Name,%s", m.person())
		m.line(`Address,"%d High Street, %s"`, m.IntN(90), m.town())
		m.line("Account,%s", m.digits(9))
		m.line("")
		m.line("TYPE,DATE,START,END,USAGE,UNITS,COST,NOTES")
		m.each(m.rows(), func(i int) {
			m.line("Electric usage,2023-01-%02d,%02d:00,%02d:59,%s,kWh,$%s,", 1+i/24, i%24, i%24, m.keep(m.amount()), m.amount())
		})
		m.end("Caption Caption Caption Titles Row")
	}},
	{"years as titles", func(m *maker) {
		m.line("Town,2021,2022,2023")
		m.each(m.rows(), func(int) { m.line("%s,%d,%s,%d", m.keep(m.town()), m.IntN(900), m.amount(), m.IntN(900)) })
		m.end("Titles Row")
	}},
	{"subtotals among rows", func(m *maker) {
		m.line("Town,Article,Count,Price")
		m.times(m.between(2, 4), func(int) {
			m.each(m.between(2, 5), func(int) { m.line("%s,%s,%d,%s", m.town(), m.keep(m.product()), m.IntN(30), m.amount()) })
			m.line("Subtotal,,,%s", m.amount())
		})
		m.end("Titles (Row (Subtotal))")
	}},
	{"an untagged header and trailer", func(m *maker) {
		count := m.rows()
		m.line("%s|%s", m.day(), m.firm())
		m.each(count, func(i int) { m.line("%d|%s|%s|%s|%s", 4000+i, m.keep(m.person()), m.town(), m.day(), m.amount()) })
		m.line("EOF|%d", count)
		m.end("Caption Row EOF")
	}},
	{"a tagged header over plain rows", func(m *maker) {
		m.line("HEADER %s %s", m.day(), m.firm())
		m.each(m.rows(), func(int) { m.line("%s%-24s%10s%s", m.digits(9), m.keep(m.person()), m.amount(), m.pick("Y/N")) })
		m.line("TRAILER%08d", m.messages)
		m.end("Caption Row TRAILER")
	}},
	{"padded cells between bars", func(m *maker) {
		m.line("%-6s|%-22s|%10s", "Id", "Name", "Amount")
		m.each(m.rows(), func(i int) { m.line("%-6d|%-22s|%10s", i, m.keep(m.person()), m.keep(m.amount())) })
		m.end("Titles Row")
	}},
	{"numbers and single spaces", func(m *maker) {
		m.each(m.rows(), func(i int) { m.line("%d %s %s %d", i, m.keep(m.amount()), m.keep(m.amount()), m.IntN(2000)) })
		m.end("Row")
	}},
	{"escaped separators", func(m *maker) {
		m.each(m.rows(), func(i int) {
			name := m.person()
			if i%3 == 0 {
				name = strings.Replace(name, " ", ",", 1)
			}
			m.line("%d,%s,%s", i, strings.ReplaceAll(m.keep(name), ",", `\,`), m.amount())
		})
		m.end("Row")
	}},
	{"cards", func(m *maker) {
		m.each(m.between(2, 9), func(int) {
			m.line("BEGIN:CARD")
			m.line("FN:%s", m.keep(m.person()))
			m.times(m.between(1, 2), func(int) { m.line("TEL:%s", m.keep("+44 "+m.digits(9))) })
			m.line("END:CARD")
		})
		m.end("(BEGIN:CARD FN: TEL: END:CARD)")
	}},
	{"log lines are no labels", func(m *maker) {
		m.each(m.rows(), func(i int) {
			m.line("%s;2023-04-05 10:%02d:%02d;%s;%d", m.pick("INFO/WARN/ERROR"), i/60, i%60, m.keep(m.product()+": "+m.town()), m.IntN(500))
		})
		m.end("Row")
	}},
	{"a tag at the end of the line", func(m *maker) {
		m.each(m.between(3, 9), func(int) {
			m.line("%-24s%-14s%sK", m.person(), m.town(), m.day())
			m.times(m.between(2, 5), func(int) { m.line("%s%012d%-21sP", m.digits(13), m.IntN(90000), m.keep(m.product())) })
		})
		m.end("(K P)")
	}},
	{"records in any order", func(m *maker) {
		kinds := []int{0, 1, 2, 1, 0, 2, 2, 1, 0, 0, 2}
		m.each(m.between(20, 60), func(i int) {
			kind := m.IntN(3)
			if i <= len(kinds) {
				kind = kinds[i-1]
			}
			m.line("%s", []string{
				fmt.Sprintf("ADD,%s,%s,%s", m.digits(5), m.person(), m.town()), "DEL," + m.digits(5), fmt.Sprintf("PAY,%s,%s", m.digits(5), m.amount()),
			}[kind])
		})
		m.end("(ADD | DEL | PAY)")
	}},
	{"a tag in the second value is data", func(m *maker) {
		m.each(m.rows(), func(i int) { m.line("%d\t%s\t%s\t%s", 100+i/3, m.pick("A/B"), m.keep(m.product()), m.amount()) })
		m.end("Row")
	}},
}
