package charset

import (
	"encoding/binary"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/japanese"
	"golang.org/x/text/encoding/korean"
	"golang.org/x/text/encoding/simplifiedchinese"

	"github.com/debatch/debatch/engine/internal/diag"
)

// UTF8 is the engine's own encoding, and the default.
var UTF8 = &Encoding{name: "utf-8", page: 65001, bom: "\xEF\xBB\xBF"}

var (
	utf16LE     = &Encoding{name: "utf-16", page: 1200, bom: "\xFF\xFE", aliases: "utf16le unicode ucs2 littleendianutf16", codec: utf16Codec{}}
	utf16BE     = &Encoding{name: "utf-16BE", page: 1201, bom: "\xFE\xFF", aliases: "unicodefffe bigendianunicode bigendianutf16", codec: utf16Codec{bigEndian: true}}
	utf32LE     = &Encoding{name: "utf-32", page: 12000, bom: "\xFF\xFE\x00\x00", aliases: "utf32le ucs4", codec: utf32Codec{binary.LittleEndian}}
	utf32BE     = &Encoding{name: "utf-32BE", page: 12001, bom: "\x00\x00\xFE\xFF", codec: utf32Codec{binary.BigEndian}}
	windows1252 = &Encoding{name: "windows-1252", page: 1252, aliases: "ansi", codec: &singleByte{base: charmap.Windows1252}}
)

// unicodeForms has UTF-32 before UTF-16, whose byte order mark is the start of UTF-32's.
var unicodeForms = []*Encoding{UTF8, utf32LE, utf32BE, utf16LE, utf16BE}

var codePages = []*Encoding{
	windows1252,
	{name: "us-ascii", page: 20127, aliases: "ascii iso646us", codec: &singleByte{}},
	{name: "windows-874", page: 874, codec: &singleByte{base: charmap.Windows874}},
	{name: "windows-1250", page: 1250, codec: &singleByte{base: charmap.Windows1250}},
	{name: "windows-1251", page: 1251, codec: &singleByte{base: charmap.Windows1251}},
	{name: "windows-1253", page: 1253, codec: &singleByte{base: charmap.Windows1253}},
	{name: "windows-1254", page: 1254, codec: &singleByte{base: charmap.Windows1254}},
	{name: "windows-1255", page: 1255, codec: &singleByte{base: charmap.Windows1255}},
	{name: "windows-1256", page: 1256, codec: &singleByte{base: charmap.Windows1256}},
	{name: "windows-1257", page: 1257, codec: &singleByte{base: charmap.Windows1257}},
	{name: "windows-1258", page: 1258, codec: &singleByte{base: charmap.Windows1258}},
	{name: "IBM437", page: 437, codec: &singleByte{base: charmap.CodePage437}},
	{name: "IBM850", page: 850, codec: &singleByte{base: charmap.CodePage850}},
	{name: "IBM852", page: 852, codec: &singleByte{base: charmap.CodePage852}},
	{name: "IBM855", page: 855, codec: &singleByte{base: charmap.CodePage855}},
	{name: "IBM858", page: 858, codec: &singleByte{base: charmap.CodePage858}},
	{name: "IBM860", page: 860, codec: &singleByte{base: charmap.CodePage860}},
	{name: "IBM862", page: 862, codec: &singleByte{base: charmap.CodePage862}},
	{name: "IBM863", page: 863, codec: &singleByte{base: charmap.CodePage863}},
	{name: "IBM865", page: 865, codec: &singleByte{base: charmap.CodePage865}},
	{name: "IBM866", page: 866, codec: &singleByte{base: charmap.CodePage866}},
	{name: "iso-8859-1", page: 28591, aliases: "latin1 l1 819", codec: &singleByte{base: charmap.ISO8859_1}},
	{name: "iso-8859-2", page: 28592, aliases: "latin2", codec: &singleByte{base: charmap.ISO8859_2}},
	{name: "iso-8859-3", page: 28593, aliases: "latin3", codec: &singleByte{base: charmap.ISO8859_3}},
	{name: "iso-8859-4", page: 28594, aliases: "latin4", codec: &singleByte{base: charmap.ISO8859_4}},
	{name: "iso-8859-5", page: 28595, codec: &singleByte{base: charmap.ISO8859_5}},
	{name: "iso-8859-6", page: 28596, codec: &singleByte{base: charmap.ISO8859_6}},
	{name: "iso-8859-7", page: 28597, codec: &singleByte{base: charmap.ISO8859_7}},
	{name: "iso-8859-8", page: 28598, codec: &singleByte{base: charmap.ISO8859_8}},
	{name: "iso-8859-9", page: 28599, aliases: "latin5", codec: &singleByte{base: charmap.ISO8859_9}},
	{name: "iso-8859-13", page: 28603, aliases: "latin7", codec: &singleByte{base: charmap.ISO8859_13}},
	{name: "iso-8859-15", page: 28605, aliases: "latin9", codec: &singleByte{base: charmap.ISO8859_15}},
	{name: "koi8-r", page: 20866, codec: &singleByte{base: charmap.KOI8R}},
	{name: "koi8-u", page: 21866, codec: &singleByte{base: charmap.KOI8U}},
	{name: "macintosh", page: 10000, aliases: "mac macroman", codec: &singleByte{base: charmap.Macintosh}},
	{name: "shift_jis", page: 932, aliases: "sjis mskanji windows31j", codec: &multiByte{encoding: &japanese.ShiftJIS, avoids: isNECCopyOfIBM}},
	{name: "euc-jp", page: 51932, aliases: "20932", codec: &multiByte{encoding: &japanese.EUCJP}},
	{name: "gb2312", page: 936, aliases: "gbk euccn 51936", codec: &multiByte{encoding: &simplifiedchinese.GBK}},
	{name: "GB18030", page: 54936, codec: &multiByte{encoding: &simplifiedchinese.GB18030}},
	{name: "ks_c_5601-1987", page: 949, aliases: "euckr uhc 51949", codec: &multiByte{encoding: &korean.EUCKR}},
	{name: "big5", page: 950, codec: newBig5()},
}

// Lookup finds an encoding by name or by Windows code page number, whatever the case and punctuation.
func Lookup(nameOrCodePage string) (*Encoding, error) {
	key := reduce(nameOrCodePage)
	var names []string
	for _, e := range slices.Concat(unicodeForms, codePages, ebcdicPages) {
		if key == reduce(e.name) || key == strconv.Itoa(e.page) || slices.Contains(strings.Fields(e.aliases), key) {
			return e, nil
		}
		names = append(names, e.name)
	}
	err := diag.Errorf("unknown-encoding", "encoding %q is not supported", nameOrCodePage)
	if nearest := diag.Nearest(nameOrCodePage, names); nearest != "" {
		return nil, err.Hintf("did you mean %s?", nearest)
	}
	return nil, err.Hintf("give a name or a code page number, such as utf-8, utf-16, windows-1252, 850, ibm037 or shift_jis")
}

// reduce drops case and punctuation, and the vendor's prefix before a number.
func reduce(name string) string {
	name = strings.Map(func(r rune) rune {
		if strings.ContainsRune("-_ ", r) {
			return -1
		}
		return r
	}, strings.ToLower(name))
	for _, prefix := range []string{"", "windows", "win", "cp", "ibm", "ms"} {
		if page, err := strconv.Atoi(strings.TrimPrefix(name, prefix)); err == nil {
			return strconv.Itoa(page)
		}
	}
	return name
}
