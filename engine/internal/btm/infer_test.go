package btm

import "testing"

func TestRecordsThatHoldText(t *testing.T) {
	checkRules(t, []ruleCase{
		{"an absent source leaves the record empty", sketch{from: "S(A? @b)", to: "T(R(@x) Q(@x) F)", grid: "S/A > T/R; S/@b > T/Q; S/A > T/F"},
			"<S/>", "<T><R/><Q/></T>"},
		{"two links give one record", sketch{from: "S(A B)", to: "T(R(@x))", grid: "S/A > T/R; S/B > T/R"},
			"<S><A>1</A><B>2</B></S>", "<T><R>12</R></T>"},
		{"a value mapping guards only the text", sketch{from: lines, to: "T(R*(@x))", grid: "1 = Equal(S/L/K, 'b'); 2 = Map(1, S/L/V) > T/R"},
			twoLines, "<T><R/><R>2.5</R></T>"},
		{"two value mappings give one record", sketch{from: lines, to: "T(R*(@x))", grid: "1 = Equal(S/L/K, 'b'); 2 = Map(1, 'yes') > T/R; 3 = Not(1); 4 = Map(3, 'no') > T/R"},
			twoLines, "<T><R>no</R><R>yes</R></T>"},
		{"a repeating field repeats the record", sketch{from: "S(A*)", to: "T(R*(@x))", grid: "S/A > T/R"},
			"<S><A>1</A><A>2</A></S>", "<T><R>1</R><R>2</R></T>"},
		{"Nil Value alone writes the record only as nil", sketch{from: "S(A)", to: "T(R~() Q~())", grid: "1 = Nil(S/A) > T/R; 2 = Nil() > T/Q"},
			"<S><A>false</A></S>", `<T><Q xsi:nil="true"/></T>`},
		{"two mass copies give one record", sketch{from: "S(P(A) Q(B))", to: "T(R())", grid: "1 = Copy(S/P) > T/R; 2 = Copy(S/Q) > T/R"},
			`<S><P><A>1</A></P><Q n="2"><B>3</B></Q></S>`, `<T><R n="2"><A>1</A><B>3</B></R></T>`},
	})
}

func TestFlattening(t *testing.T) {
	const isB = "1 = Equal(S/O/L/K, 'b'); 2 = Flatten(1, S/O/L/V)"
	const orders = "<S><O><L><K>a</K><V>1</V></L><L><K>b</K><V>2</V></L></O><O><L><K>b</K><V>3</V></L></O></S>"
	const from = "S(O*(L*(K V)))"
	checkRules(t, []ruleCase{
		{"outer loops stay around the record", sketch{from: from, to: "T(R*(V))", grid: isB + " > T/R/V"},
			orders, "<T><R><V>2</V></R><R><V>3</V></R></T>"},
		{"so does an optional ancestor", sketch{from: "S(O?(L*(K V)))", to: "T(R(C=c V))", grid: isB + " > T/R/V"}, "<S/>", "<T/>"},
		{"an optional record inside the repeating one goes with it",
			sketch{from: "S(L*(K D?(V)))", to: "T(R(V))", grid: "1 = Equal(S/L/K, 'b'); 2 = Flatten(1, S/L/D/V) > T/R/V"},
			"<S><L><K>a</K></L><L><K>b</K><D><V>2</V></D></L></S>", "<T><R><V>2</V></R></T>"},
		{"under the root the field takes every loop", sketch{from: from, to: "T(V)", grid: isB + " > T/V"}, orders, "<T><V>2</V><V>3</V></T>"},
		{"through another functoid it flattens nothing", sketch{from: from, to: "T(R*(V))", grid: isB + "; 3 = Concat('#', 2) > T/R/V"},
			orders, "<T><R/><R><V>#2</V></R><R><V>#3</V></R></T>"},
		{"unless the record cannot loop", sketch{from: from, to: "T(V)", grid: isB + "; 3 = Concat('#', 2) > T/V"}, orders, "<T><V>#2</V><V>#3</V></T>"},
		{"in a condition it reads the first occurrence", sketch{from: from, to: "T(R*(C=c))", grid: isB + "; 3 = Greater(2, '0') > T/R"},
			orders, "<T><R><C>c</C></R></T>"},
		{"it leaves the loops of another link alone", sketch{from: "S(H*(N) O(L*(K V)))", to: "T(R*(V))", grid: "S/H/N > T/R/V; " + isB + " > T/R/V"},
			"<S><H><N>x</N></H><H><N>y</N></H><O><L><K>b</K><V>2</V></L></O></S>", "<T><R><V>x</V><V>2</V></R><R><V>y</V><V>2</V></R></T>"},
	})
}

func TestFieldsInRepeatingGroups(t *testing.T) {
	const mixed = `<S><L id="1"><A>a</A><B>b</B><A>c</A></L><L id="2"><B>d</B></L></S>`
	const choice, sequence = "S(L*(@id {* A B}))", "S(L*(@id [* A? B?]))"
	checkRules(t, []ruleCase{
		{"two members of a choice", sketch{from: choice, to: "T(R*(A B))", grid: "S/L/A > T/R/A; S/L/B > T/R/B"},
			mixed, "<T><R><A>a</A><B>b</B></R><R><B>d</B></R></T>"},
		{"a member of a choice and another field", sketch{from: choice, to: "T(R*(@id A))", grid: "S/L/A > T/R/A; S/L/@id > T/R/@id"},
			mixed, `<T><R id="1"><A>a</A></R><R id="2"/></T>`},
		{"a total still takes every member", sketch{from: choice, to: "T(X)", grid: "1 = Concat(S/L/@id, S/L/A); 2 = Join(1) > T/X"}, mixed, "<T><X>1a1c</X></T>"},
		{"a member alone loops", sketch{from: choice, to: "T(R*(A))", grid: "S/L/A > T/R/A"}, mixed, "<T><R><A>a</A></R><R><A>c</A></R></T>"},
		{"a link between the records settles the loop", sketch{from: sequence, to: "T(R*(A))", grid: "S/L > T/R; S/L/A > T/R/A"},
			mixed, "<T><R><A>a</A></R><R/></T>"},
		{"group to group loops on the field", sketch{from: sequence, to: "T(R*(@id [* A]))", grid: "S/L/@id > T/R/@id; S/L/A > T/R/A"},
			mixed, `<T><R id="1"><A>a</A><A>c</A></R><R id="2"/></T>`},
		{"but not below Looping", sketch{from: sequence, to: "T(R*([* A]))", grid: "1 = Loop(S/L) > T/R; S/L/A > T/R/A"},
			mixed, "<T><R><A>a</A></R><R/></T>"},
		{"where fields that repeat by themselves still do", sketch{from: "S(L*(A*))", to: "T(R*(A*))", grid: "1 = Loop(S/L) > T/R; S/L/A > T/R/A"},
			mixed, "<T><R><A>a</A><A>c</A></R><R/></T>"},
	})
}

func TestLoopingOnNestedInputs(t *testing.T) {
	checkRules(t, []ruleCase{
		{"an input shares its links with those above and below it, but not beside it", sketch{
			from: "S(O*(N A*(N) B*(N)))", to: "T(R*(N))", grid: "1 = Loop(S/O, S/O/A, S/O/B) > T/R; S/O/N > T/R/N; S/O/A/N > T/R/N; S/O/B/N > T/R/N",
		}, "<S><O><N>o</N><A><N>a</N></A><B><N>b</N></B></O></S>",
			"<T><R><N>o</N><N>a</N><N>b</N></R><R><N>o</N><N>a</N></R><R><N>o</N><N>b</N></R></T>"},
	})
}
