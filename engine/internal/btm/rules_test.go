package btm

import (
	"maps"
	"testing"

	"github.com/debatch/debatch/engine/internal/export"

	"github.com/debatch/debatch/engine/internal/trace"
)

type ruleCase struct {
	name string
	sketch
	input, want string
}

// checkRules runs each map, and then the stylesheet that Export prints for it.
func checkRules(t *testing.T, cases []ruleCase) {
	for _, c := range cases {
		t.Run(c.name, func(t *testing.T) {
			portable := string(mustExport(t, c.sketch, export.Options{}).XSLT)
			checkTrace(t, c.sketch, c.input)
			files := map[string]string{"portable.xsl": portable}
			maps.Copy(files, c.files)
			c.files = files
			for _, path := range []string{"map.btm", "portable.xsl"} {
				for _, level := range []trace.Level{trace.Off, trace.Counting, trace.Tracing} {
					o := c.options(nil)
					o.Watch = level
					if got, err := apply(t, mustLoad(t, path, o), c.input); got != c.want || err != nil {
						t.Fatalf("%s at level %d\ngot  %s, %v\nwant %s\n%s", path, level, got, err, c.want, portable)
					}
				}
			}
		})
	}
}

const (
	lines    = "S(Id L*(K V))"
	twoLines = "<S><Id>7</Id><L><K>a</K><V>1</V></L><L><K>b</K><V>2.5</V></L></S>"
	nested   = "S(O*(L*(V)))"
	twoByTwo = "<S><O><L><V>1</V></L><L><V>2</V></L></O><O><L><V>3</V></L><L><V>x</V></L></O></S>"
)

func TestLinks(t *testing.T) {
	checkRules(t, []ruleCase{
		{"target order, attributes first", sketch{from: "S(A B @c)", to: "T(X Unlinked Y @z)", grid: "S/A > T/Y; S/@c > T/X; S/B > T/@z"},
			`<S c="3"><A>1</A><B>2</B></S>`, `<T z="2"><X>3</X><Y>1</Y></T>`},
		{"only an optional source is tested", sketch{from: "S(A? B {C D})", to: "T(A B C)", grid: "S/A > T/A; S/B > T/B; S/<Choice>/C > T/C"},
			"<S><D/></S>", "<T><B/></T>"},
		{"two links write a field twice", sketch{from: "S(A B)", to: "T(X)", grid: "S/B > T/X; S/A > T/X"},
			"<S><A>1</A><B>2</B></S>", "<T><X>2</X><X>1</X></T>"},
		{"copy directives", sketch{from: "S(R(A))", to: "T(X Y Z)", grid: "S/R > T/X; S/R!CopyName > T/Y; S/R!CopyMixed > T/Z"},
			"<S><R>a<A>b</A>c</R></S>", "<T><X>a</X><Y>R</Y><Z>abc</Z></T>"},
		{"siblings of one name", sketch{from: "S(A B A)", to: "T(X)", grid: "S/A#2 > T/X"},
			"<S><A>1</A><B/><A>2</A></S>", "<T><X>2</X></T>"},
		{"nil is carried between nillable ends", sketch{from: "S(A~ B~)", to: "T(A~ B C~)", grid: "S/A > T/A; S/A > T/B; S/B > T/C"},
			`<S` + xsi + `><A xsi:nil="true"/><B>1</B></S>`, `<T><A xsi:nil="true"/><B/><C>1</C></T>`},
		{"a link follows a node that has moved", sketch{from: "S(R(A))", to: "T(X)", grid: "S/Old/R/A > T/X"},
			"<S><R><A>1</A></R></S>", "<T><X>1</X></T>"},
		{"a field that became an attribute", sketch{from: "S(@A)", to: "T(X)", grid: "S/A > T/X"}, `<S A="1"/>`, "<T><X>1</X></T>"},
		{"processing instructions", sketch{from: "S(A)", to: "T(X)", grid: "S/A > T/X", settings: "CopyPIs='Yes'"},
			"<?note hi?><S><A>1</A></S>", "<?note hi?><T><X>1</X></T>"},
	})
}

func TestPresets(t *testing.T) {
	with := func(mode string) sketch {
		return sketch{
			from: "S(A)", to: "T(A=a B=b R?(C=c) D E)", settings: "GenerateDefaultFixedNodes='" + mode + "'",
			grid: "S/A > T/A; T/A := unused; T/D := <&'>; T/E := <empty>",
		}
	}
	checkRules(t, []ruleCase{
		{"all", with("Yes"), "<S><A>1</A></S>", "<T><A>1</A><B>b</B><R><C>c</C></R><D>&lt;&amp;'&gt;</D><E/></T>"},
		{"required", with("RequiredDefaults"), "<S><A>1</A></S>", "<T><A>1</A><B>b</B><D>&lt;&amp;'&gt;</D><E/></T>"},
		{"none", with("No"), "<S><A>1</A></S>", "<T><A>1</A></T>"},
		{"recursive schema", sketch{from: "S(A)", grid: "S/A > T/T/@v", to: `<xs:schema xmlns:xs="http://www.w3.org/2001/XMLSchema">
			<xs:element name="T"><xs:complexType><xs:sequence><xs:element ref="T" minOccurs="0"/></xs:sequence>
			<xs:attribute name="v" fixed="f"/></xs:complexType></xs:element></xs:schema>`},
			"<S><A>1</A></S>", `<T v="f"><T v="1"/></T>`},
	})
}

func TestInferredLoops(t *testing.T) {
	const players = "<S><A>1</A><B>2</B><A>3</A></S>"
	interleaved := sketch{from: "S({* A B})", to: "T({* X Y})", grid: "S/<Choice>/A > T/<Choice>/X; S/<Choice>/B > T/<Choice>/Y"}
	ordered := interleaved
	ordered.settings = "PreserveSequenceOrder='Yes'"
	checkRules(t, []ruleCase{
		{"a record loops and its wrapper does not", sketch{from: lines, to: "T(W(R(Id K)))", grid: "S/Id > T/W/R/Id; S/L/K > T/W/R/K"},
			twoLines, "<T><W><R><Id>7</Id><K>a</K></R><R><Id>7</Id><K>b</K></R></W></T>"},
		{"the root reads the first match", sketch{from: "S(A*)", to: "T(X)", grid: "S/A > T/X"}, players, "<T><X>1</X></T>"},
		{"a repeating field loops itself", sketch{from: lines, to: "T(R(K*))", grid: "S/L/K > T/R/K"},
			twoLines, "<T><R><K>a</K><K>b</K></R></T>"},
		{"TreatElementsAsRecords", sketch{from: lines, to: "T(R*(K))", grid: "S/L/K > T/R/K", settings: "TreatElementsAsRecords='Yes'"},
			twoLines, "<T><R><K>a</K><K>b</K></R></T>"},
		{"an optional record decides only if it has every source",
			sketch{from: "S(A O?(B))", to: "T(P(B) Q(A B))", grid: "S/O/B > T/P/B; S/A > T/Q/A; S/O/B > T/Q/B"},
			"<S><A>1</A></S>", "<T><Q><A>1</A><B/></Q></T>"},
		{"the first of two loops wins", sketch{from: "S(A*(V) B*(V))", to: "T(R*(A B))", grid: "S/A/V > T/R/A; S/B/V > T/R/B"},
			"<S><A><V>1</V></A><B><V>2</V></B><B><V>3</V></B></S>", "<T><R><A>1</A><B>2</B></R></T>"},
		{"top down", sketch{from: nested, to: "T(P*(Q*(V)))", grid: "S/O/L/V!TopDown > T/P/Q/V"},
			twoByTwo, "<T><P><Q><V>1</V></Q><Q><V>2</V></Q></P><P><Q><V>3</V></Q><Q><V>x</V></Q></P></T>"},
		{"bottom up", sketch{from: "S(O*(L(V)))", to: "T(W(P*(Q(V))))", grid: "S/O/L/V!BottomUp > T/W/P/Q/V"},
			"<S><O><L><V>1</V></L></O><O><L><V>2</V></L></O></S>", "<T><W><P><Q><V>1</V></Q></P><P><Q><V>2</V></Q></P></W></T>"},
		{"a repeating group sorts its members", interleaved, players, "<T><X>1</X><X>3</X><Y>2</Y></T>"},
		{"PreserveSequenceOrder", ordered, players, "<T><X>1</X><Y>2</Y><X>3</X></T>"},
	})
}

func TestConditions(t *testing.T) {
	const isB = "1 = Equal(S/L/K, 'b')"
	checkRules(t, []ruleCase{
		{"a gate on a record", sketch{from: lines, to: "T(R*(V))", grid: isB + " > T/R; S/L/V > T/R/V"}, twoLines, "<T><R><V>2.5</V></R></T>"},
		{"a gated constant loops its record", sketch{from: lines, to: "T(R*(V))", grid: isB + " > T/R/V; T/R/V := x"}, twoLines, "<T><R/><R><V>x</V></R></T>"},
		{"a gated field under the root loops", sketch{from: lines, to: "T(V)", grid: isB + " > T/V; S/L/V > T/V"}, twoLines, "<T><V>2.5</V></T>"},
		{"a logical functoid alone writes a record but no field", sketch{from: lines, to: "T(X R() Q())", grid: "1 = Equal(S/Id, '07.0') > T/X T/R; 2 = Not(1) > T/Q"},
			twoLines, "<T><R/></T>"},
		{"a value mapping guards what it feeds", sketch{from: lines, to: "T(R*(V))", grid: isB + "; 2 = Map(1, S/L/K); 3 = Uppercase(2) > T/R/V"},
			twoLines, "<T><R/><R><V>B</V></R></T>"},
		{"flattening keeps one record", sketch{from: lines, to: "T(R(A B))", grid: isB + "; 2 = Not(1); 3 = Flatten(2, S/L/V) > T/R/A; 4 = Flatten(1, S/L/V) > T/R/B"},
			twoLines, "<T><R><A>1</A><B>2.5</B></R></T>"},
		{"a value mapping wants exactly true", sketch{from: "S(A)", to: "T(X @y)", grid: "1 = Map(S/A, 'x') > T/X; 2 = And(S/A, '1'); 3 = Map(2, 'y') > T/@y"},
			"<S><A>TRUE</A></S>", `<T y="y"/>`},
		{"an empty element exists", sketch{from: "S(A? B?)", to: "T(X() Y() Z())", grid: "1 = Exists(S/A) > T/X; 2 = Exists(S/B) > T/Y; 3 = IsString(S/A) > T/Z"},
			"<S><A/></S>", "<T><X/></T>"},
		{"nil or a value", sketch{from: lines, to: "T(R*(V~))", grid: isB + "; 2 = Nil(1) > T/R/V; S/L/V > T/R/V"},
			twoLines, `<T><R><V>1</V></R><R><V xsi:nil="true"/></R></T>`},
		{"a nil record keeps its attributes", sketch{from: "S(A~)", to: "T(R~(@a))", grid: "1 = IsNil(S/A); 2 = Nil(1) > T/R; T/R/@a := x; S/A > T/R"},
			`<S` + xsi + `><A xsi:nil="true"/></S>`, `<T><R a="x" xsi:nil="true"/></T>`},
	})
}

func TestLoopingFunctoids(t *testing.T) {
	const table = "2 = Cell(1, '1') > T/R/N; 3 = Cell(1, '2') > T/R/V"
	checkRules(t, []ruleCase{
		{"each input is a pass with its own links", sketch{
			from: "S(Id A*(V) B(V))", to: "T(R*(V @id))", grid: "1 = Loop(S/B, S/A) > T/R; S/A/V > T/R/V; S/B/V > T/R/V; S/Id > T/R/@id",
		}, "<S><Id>7</Id><A><V>1</V></A><A><V>2</V></A><B><V>3</V></B></S>", `<T><R id="7"><V>3</V></R><R id="7"><V>1</V></R><R id="7"><V>2</V></R></T>`},
		{"optional fields as inputs", sketch{from: "S(A? B?)", to: "T(R*(N))", grid: "1 = Loop(S/A, S/B) > T/R; S/A!CopyName > T/R/N; S/B!CopyName > T/R/N"},
			"<S><B/></S>", "<T><R><N>B</N></R></T>"},
		{"iteration and count", sketch{from: nested, to: "T(R*(@i @n))", grid: "1 = Iteration(S/O) > T/R/@i; 2 = Count(S/O/L) > T/R/@n"},
			twoByTwo, `<T><R i="1" n="4"/><R i="2" n="4"/></T>`},
		{"index, innermost first", sketch{from: nested, to: "T(X Y Z)", grid: "1 = Index(S/O/L/V, '1', '2') > T/X; 2 = Index(S/O/L/V, '9') > T/Y; 3 = Add('1', S/O/L/V); 4 = Index(S/O/L/V, 3) > T/Z"},
			twoByTwo, "<T><X>3</X><Y/><Z>2</Z></T>"},
		{"cumulative scopes", sketch{from: nested, to: "T(R*(Sum) All Text)", grid: "1 = Sum(S/O/L/V, '2') > T/R/Sum; 2 = Sum(S/O/L/V) > T/All; 3 = Join(S/O/L/V) > T/Text"},
			twoByTwo, "<T><R><Sum>3</Sum></R><R><Sum>3</Sum></R><All>6</All><Text>123x</Text></T>"},
		{"a total is the same in every turn of a loop", sketch{from: lines, to: "T(R*(V))", grid: "1 = Sum(S/L/V); 2 = Add(1, S/L/V); 3 = Sum(2); 4 = Concat(S/L/K, 3) > T/R/V"},
			twoLines, "<T><R><V>a10.5</V></R><R><V>b10.5</V></R></T>"},
		{"a value mapping filters the items", sketch{from: lines, to: "T(X Y)", grid: "1 = Greater(S/L/V, '2'); 2 = Map(1, S/L/V); 3 = Sum(2) > T/X; 4 = Sum(S/L/K) > T/Y"},
			twoLines, "<T><X>2.5</X><Y/></T>"},
		{"an item cannot pose as two", sketch{from: "S(V*)", to: "T(X)", grid: "1 = Sum(S/V) > T/X"}, "<S><V>1|2</V><V>4</V></S>", "<T><X>4</X></T>"},
		{"table looping", sketch{
			from: "S(L*(A B))", to: "T(R*(N V))", grid: "1 = Table(S/L, '2', 'a', S/L/A, 'b', S/L/B) > T/R; " + table,
			inside: map[string]string{"1": grid("No", []int{3, 4}, []int{5, 6})},
		}, "<S><L><A>1</A><B>2</B></L></S>", "<T><R><N>a</N><V>1</V></R><R><N>b</N><V>2</V></R></T>"},
		{"a gated table", sketch{
			from: "S(A B)", to: "T(R*(N V))", grid: "1 = Table(S, '2', 'a', S/A, 'b', S/B) > T/R; " + table,
			inside: map[string]string{"1": grid("Yes", []int{4, 3}, []int{6, 5})},
		}, "<S><A/><B>2</B></S>", "<T><R><N>2</N><V>b</V></R></T>"},
		{"mass copy", sketch{from: "S(R*(A))", to: "T(C*(A=unused))", grid: "1 = Copy(S/R) > T/C"},
			`<S><R a="1">text<A>2</A></R><R/></S>`, `<T><C a="1"><A>2</A></C><C/></T>`},
	})
}

func TestDerivedTypesAndWildcards(t *testing.T) {
	const shapes = `<xs:schema xmlns:xs="http://www.w3.org/2001/XMLSchema">
		<xs:element name="T"><xs:complexType><xs:sequence>
			<xs:element name="Shape" type="Shape" maxOccurs="unbounded"/><xs:any minOccurs="0"/></xs:sequence></xs:complexType></xs:element>
		<xs:complexType name="Shape"><xs:sequence><xs:element name="Name" type="xs:string"/></xs:sequence></xs:complexType>
		<xs:complexType name="Circle"><xs:complexContent><xs:extension base="Shape">
			<xs:sequence><xs:element name="Radius" type="xs:string"/></xs:sequence></xs:extension></xs:complexContent></xs:complexType></xs:schema>`
	const circle = "T/Shape/<Equivalent>/<ns0:Circle>"
	checkRules(t, []ruleCase{
		{"target", sketch{from: lines, to: shapes, grid: "S/L/K > " + circle + "/<Sequence>#1/Name; S/L/V > " + circle + "/<Sequence>#2/Radius"},
			"<S><L><K>a</K><V>1</V></L></S>", `<T><Shape xsi:type="Circle"><Name>a</Name><Radius>1</Radius></Shape></T>`},
		{"source", sketch{from: shapes, to: "S(R*)", grid: circle + "/Radius > S/R"},
			"<T><Shape><Name/><Radius>1</Radius></Shape></T>", "<S><R>1</R></S>"},
		{"into a wildcard", sketch{from: "S(R(A))", to: shapes, grid: "1 = Copy(S/R) > T/<Any>"}, "<S><R><A>1</A></R></S>", "<T><A>1</A></T>"},
	})
}
