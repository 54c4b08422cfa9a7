package csharp

import "slices"

const (
	inCollections   = "System.Collections."
	inGeneric       = "System.Collections.Generic."
	inGlobalization = "System.Globalization."
	inRegex         = "System.Text.RegularExpressions."
)

// aliases are interfaces and classes for which another type of the catalogue stands.
var aliases = [...]struct {
	full, standsFor string
	arity           int
}{
	{"System.TimeZone", "TimeZoneInfo", 0},
	{inCollections + "IList", "ArrayList", 0},
	{inCollections + "IDictionary", "Hashtable", 0},
	{inGeneric + "IList", "List", 1},
	{inGeneric + "IDictionary", "Dictionary", 2},
	{inGeneric + "IReadOnlyList", "List", 1},
	{inGeneric + "IReadOnlyCollection", "ICollection", 1},
	{inGeneric + "IReadOnlyDictionary", "Dictionary", 2},
	{inGeneric + "ISet", "HashSet", 1},
	{"System.Xml.IXmlNamespaceResolver", "XmlNamespaceManager", 0},
	{inCollections + "ObjectModel.Collection", "List", 1},
	{"System.Xml.XPath.IXPathNavigable", "XPathNavigator", 0},
	{inCollections + "IDictionaryEnumerator", "IEnumerator", 0},
	{"System.Xml.NameTable", "XmlNameTable", 0},
	{"Microsoft.BizTalk.Streaming.VirtualStream", "MemoryStream", 0},
	{inRegex + "Capture", "Group", 0},
}

// catalogue lists every type that a script can name. A generic type has as many args as it takes,
// and an element if foreach applies.
func catalogue() []*typ {
	with := func(t *typ, members func() []member) *typ {
		t.members = members
		return t
	}
	one, two := make([]*typ, 1), make([]*typ, 2)
	provider := &typ{full: "System.IFormatProvider"}
	calendar := &typ{full: inGlobalization + "Calendar", members: calendarMembers}
	encoding := &typ{full: "System.Text.Encoding", members: encodingMembers, cost: heavyCost}
	entry := &typ{full: inCollections + "DictionaryEntry", kind: structKind, members: pairMembers}

	tIterator.element = tNavigator
	types := []*typ{
		with(tObject, objectMembers), with(tString, stringMembers), with(tBool, scalarMembers(tBool)), with(tChar, charMembers),
		with(tDecimal, decimalMembers), with(tFloat, floatMembers(tFloat)), with(tDouble, floatMembers(tDouble)),
		with(tDateTime, dateTimeMembers), with(tDateTimeOffset, dateTimeOffsetMembers), with(tTimeSpan, timeSpanMembers),
		with(tGUID, guidMembers), with(tType, typeMembers), with(tArray, arrayMembers), with(tException, exceptionMembers),
		with(tMatch, matchMembers), with(tGroup, groupMembers), with(tNavigator, navigatorMembers), with(tIterator, iteratorMembers),
		provider, calendar, encoding, entry,
		{full: "System.Nullable", args: one},
		{full: "System.Math", members: mathMembers},
		{full: "System.Convert", members: convertMembers, cost: callCost},
		{full: "System.BitConverter", members: bitConverterMembers},
		{full: "System.Random", members: randomMembers},
		{full: "System.Environment", members: environmentMembers},
		{full: "System.Enum", members: enumMembers, cost: heavyCost},
		{full: "System.Uri", members: uriMembers},
		{full: "System.StringComparer", members: comparerMembers},
		{full: "System.TimeZoneInfo", members: timeZoneMembers, cost: heavyCost},
		{full: "System.Threading.Thread", members: threadMembers},
		{full: "System.IO.Path", members: pathMembers},
		{full: "System.Net.WebUtility", members: webMembers},
		{full: "Microsoft.VisualBasic.Information", members: informationMembers},
		{full: inCollections + "IEnumerator", members: enumeratorMembers},
		{full: "System.Xml.XPath.XPathDocument", members: xpathDocumentMembers, cost: heavyCost},
		{full: "System.Diagnostics.Debug", members: traceMembers},
		{full: "System.Diagnostics.Trace", members: traceMembers},
		{full: "System.Diagnostics.Stopwatch", members: stopwatchMembers},
		{full: "System.Linq.Enumerable", members: enumerableMembers},
		{full: "System.Console", members: traceMembers},
		{full: "System.Security.SecurityElement", members: securityMembers},
		{full: "System.Xml.XmlConvert", members: xmlConvertMembers, cost: heavyCost},
		{full: "System.Text.StringBuilder", members: builderMembers},
		{full: "System.Text.UTF8Encoding", base: encoding, members: encodingClass("utf-8")},
		{full: "System.Text.ASCIIEncoding", base: encoding, members: encodingClass("ascii")},
		{full: "System.Text.UnicodeEncoding", base: encoding, members: encodingClass("utf-16")},

		{full: inGlobalization + "CultureInfo", base: provider, members: cultureMembers},
		{full: inGlobalization + "NumberFormatInfo", base: provider, members: numberFormatMembers},
		{full: inGlobalization + "DateTimeFormatInfo", base: provider, members: dateFormatMembers},
		{full: inGlobalization + "TextInfo", members: textInfoMembers},
		{full: inGlobalization + "GregorianCalendar", base: calendar, members: calendarMembers},

		{full: inCollections + "IEnumerable", abstract: true, element: tObject},
		{full: inCollections + "ICollection", abstract: true, element: tObject, members: viewMembers},
		{full: inCollections + "ArrayList", element: tObject, members: listMembers},
		{full: inCollections + "Queue", element: tObject, members: queueMembers},
		{full: inCollections + "Stack", element: tObject, members: stackMembers},
		{full: inCollections + "Hashtable", element: entry, members: mapMembers(false)},
		{full: inCollections + "SortedList", element: entry, members: mapMembers(true)},
		{full: inGeneric + "IEnumerable", args: one, abstract: true, element: tObject},
		{full: inGeneric + "ICollection", args: one, abstract: true, element: tObject, members: viewMembers},
		{full: inGeneric + "List", args: one, element: tObject, members: listMembers},
		{full: inGeneric + "Queue", args: one, element: tObject, members: queueMembers},
		{full: inGeneric + "Stack", args: one, element: tObject, members: stackMembers},
		{full: inGeneric + "HashSet", args: one, element: tObject, members: setMembers(false)},
		{full: inGeneric + "SortedSet", args: one, element: tObject, members: setMembers(true)},
		{full: inGeneric + "Dictionary", args: two, element: tObject, members: mapMembers(false)},
		{full: inGeneric + "SortedDictionary", args: two, element: tObject, members: mapMembers(true)},
		{full: inGeneric + "SortedList", args: two, element: tObject, members: mapMembers(true)},
		{full: "System.Linq.IGrouping", args: two, element: tObject, members: groupingMembers},
		{full: inGeneric + "KeyValuePair", args: two, kind: structKind, members: pairMembers},

		{full: inRegex + "Regex", members: regexMembers},
		{full: inRegex + "MatchCollection", element: tMatch, members: matchCollectionMembers},
		{full: inRegex + "GroupCollection", element: tGroup, members: groupCollectionMembers},
	}
	for _, t := range [...]*typ{tSByte, tByte, tShort, tUShort, tInt, tUInt, tLong, tULong} {
		types = append(types, with(t, integerMembers(t)))
	}
	return slices.Concat(types, streamTypes(), xmlTypes(), xlinqTypes(), hashTypes(), enums(), exceptions())
}

func streamTypes() []*typ {
	stream := &typ{full: "System.IO.Stream", members: streamMembers}
	reader := &typ{full: "System.IO.TextReader", members: textReaderMembers}
	writer := &typ{full: "System.IO.TextWriter", members: textWriterMembers, cost: heavyCost / 4}
	return []*typ{
		stream, reader, writer,
		{full: "System.IO.MemoryStream", base: stream, members: memoryStreamMembers},
		{full: "System.IO.StringReader", base: reader, members: stringReaderMembers},
		{full: "System.IO.StreamReader", base: reader, members: streamReaderMembers},
		{full: "System.IO.StringWriter", base: writer, members: stringWriterMembers, cost: writer.cost},
		{full: "System.IO.StreamWriter", base: writer, members: streamWriterMembers, cost: writer.cost},
	}
}

func xmlTypes() []*typ {
	const inXML = "System.Xml."
	tXMLNode.members = xmlNodeMembers
	tXMLNode.element = tXMLNode
	attribute := &typ{full: inXML + "XmlAttribute", members: attributeMembers}
	nodes := []*typ{attribute, {full: inXML + "XmlDocument", members: documentMembers}, {full: inXML + "XmlElement", members: elementMembers}}
	for _, name := range [...]string{"Text", "CDataSection", "Comment", "Whitespace", "ProcessingInstruction", "Declaration", "DocumentFragment"} {
		nodes = append(nodes, &typ{full: inXML + "Xml" + name})
	}
	for _, t := range nodes {
		t.base = tXMLNode
		t.element = tXMLNode
		t.cost = tXMLNode.cost
	}
	reader := &typ{full: inXML + "XmlReader", members: xmlReaderMembers, cost: callCost}
	writer := &typ{full: inXML + "XmlWriter", members: xmlWriterMembers, cost: heavyCost / 4}
	return append(nodes, []*typ{
		tXMLNode, reader, writer,
		{full: inXML + "XmlNodeList", element: tXMLNode, members: nodeListMembers},
		{full: inXML + "XmlAttributeCollection", element: attribute, members: attributeCollectionMembers},
		{full: inXML + "XmlNameTable", members: emptyObjectMembers},
		{full: inXML + "XmlNamespaceManager", members: namespaceManagerMembers},
		{full: inXML + "XmlTextReader", base: reader, members: xmlTextReaderMembers, cost: reader.cost},
		{full: inXML + "XmlNodeReader", base: reader, members: xmlNodeReaderMembers, cost: reader.cost},
		{full: inXML + "XmlTextWriter", base: writer, members: xmlTextWriterMembers, cost: writer.cost},
		{full: inXML + "XmlReaderSettings", members: readerSettingsMembers},
		{full: inXML + "XmlWriterSettings", members: writerSettingsMembers},
		{full: inXML + "Serialization.XmlSerializer", members: serializerMembers, cost: heavyCost},
		{full: inXML + "Serialization.XmlSerializerNamespaces", members: serializerNamespacesMembers},
	}...)
}

func enums() (types []*typ) {
	add := func(full string, flags bool, values string) {
		types = append(types, &typ{full: full, kind: enumKind, bits: 32, signed: true, flags: flags, values: values, members: enumValueMembers})
	}
	add("System.DayOfWeek", false, "Sunday Monday Tuesday Wednesday Thursday Friday Saturday")
	add("System.DateTimeKind", false, "Unspecified Utc Local")
	add("System.MidpointRounding", false, "ToEven AwayFromZero")
	add("System.StringComparison", false, "CurrentCulture CurrentCultureIgnoreCase InvariantCulture InvariantCultureIgnoreCase Ordinal OrdinalIgnoreCase")
	add("System.StringSplitOptions", true, "None RemoveEmptyEntries")
	add("System.Base64FormattingOptions", true, "None InsertLineBreaks")
	add("System.Xml.XmlDateTimeSerializationMode", false, "Local Utc Unspecified RoundtripKind")
	add(inXLinq+"SaveOptions", true, "None DisableFormatting")
	add(inXLinq+"LoadOptions", true, "None PreserveWhitespace")
	add("System.IO.SeekOrigin", false, "Begin Current End")
	add("System.Xml.DtdProcessing", false, "Prohibit Ignore Parse")
	add("System.Xml.Formatting", false, "None Indented")
	add("System.Xml.ConformanceLevel", false, "Auto Fragment Document")
	add("System.Xml.XmlNodeType", false, "None Element Attribute Text CDATA EntityReference Entity ProcessingInstruction Comment Document DocumentType "+
		"DocumentFragment Notation Whitespace SignificantWhitespace EndElement EndEntity XmlDeclaration")
	add("System.Xml.XPath.XPathNodeType", false, "Root Element Attribute Namespace Text SignificantWhitespace Whitespace ProcessingInstruction Comment All")
	add(inGlobalization+"CalendarWeekRule", false, "FirstDay FirstFullWeek FirstFourDayWeek")
	add(inGlobalization+"NumberStyles", true, "None AllowLeadingWhite AllowTrailingWhite AllowLeadingSign=4 Integer=7 AllowTrailingSign AllowParentheses=16 "+
		"AllowDecimalPoint=32 AllowThousands=64 Number=111 AllowExponent=128 Float=167 AllowCurrencySymbol=256 Currency=383 Any=511 AllowHexSpecifier HexNumber=515")
	add(inGlobalization+"DateTimeStyles", true, "None AllowLeadingWhite AllowTrailingWhite AllowInnerWhite=4 AllowWhiteSpaces=7 NoCurrentDateDefault "+
		"AdjustToUniversal=16 AssumeLocal=32 AssumeUniversal=64 RoundtripKind=128")
	add(inRegex+"RegexOptions", true, "None IgnoreCase Multiline ExplicitCapture=4 Compiled=8 Singleline=16 IgnorePatternWhitespace=32 "+
		"RightToLeft=64 ECMAScript=256 CultureInvariant=512")
	return types
}

func exceptions() (types []*typ) {
	add := func(base *typ, fulls ...string) *typ {
		for _, full := range fulls {
			types = append(types, &typ{full: "System." + full + "Exception", base: base, members: exceptionConstructors})
		}
		return types[len(types)-1]
	}
	system := add(tException, "Application", "System")
	add(add(system, "Format"), "UriFormat")
	add(add(system, "Arithmetic"), "DivideByZero", "Overflow")
	add(add(system, "Argument"), "ArgumentNull", "ArgumentOutOfRange", "Globalization.CultureNotFound")
	add(system, "ArrayTypeMismatch", "IndexOutOfRange", "InvalidCast", "InvalidOperation", "NotImplemented", "NotSupported", "NullReference",
		"TypeInitialization", "Timeout", "IO.IO", "UnauthorizedAccess",
		"Collections.Generic.KeyNotFound", "Xml.Xml", "Xml.XPath.XPath")
	return types
}
