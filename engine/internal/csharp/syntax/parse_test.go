package syntax

import (
	"fmt"
	"reflect"
	"strings"
	"testing"
)

// outline writes a tree as (Kind fields…), without its spans and without the fields that are empty.
func outline(v reflect.Value) string {
	var parts []string
	switch v.Kind() {
	case reflect.Interface, reflect.Pointer:
		return outline(v.Elem())
	case reflect.Slice:
		for i := range v.Len() {
			parts = append(parts, outline(v.Index(i)))
		}
		return strings.Join(parts, " ")
	case reflect.Struct:
		switch node := v.Interface().(type) {
		case Ident:
			return node.Name
		case Literal:
			return node.Text
		}
		parts = append(parts, v.Type().Name())
		for i := range v.NumField() {
			if v.Type().Field(i).IsExported() && !v.Field(i).IsZero() {
				parts = append(parts, outline(v.Field(i)))
			}
		}
		return "(" + strings.Join(parts, " ") + ")"
	}
	return fmt.Sprint(v.Interface())
}

func firstStatement(t *testing.T, code string) Stmt {
	t.Helper()
	file, faults := Parse("void F() { "+code+" }", 0)
	if faults != nil {
		t.Fatal(faults)
	}
	body, fault := file.Methods[0].ParseBody()
	if fault != nil {
		t.Fatalf("%s: %v", code, fault)
	}
	return body.(*BlockStmt).List[0]
}

func TestExpressions(t *testing.T) {
	for code, want := range map[string]string{
		`a - b - c * d`:           `(BinaryExpr (BinaryExpr a - b) - (BinaryExpr c * d))`,
		`a ?? b ?? c`:             `(BinaryExpr a ?? (BinaryExpr b ?? c))`,
		`a >>= b >> 1`:            `(AssignExpr a >> (BinaryExpr b >> 1))`,
		`(int)-1`:                 `(CastExpr (NamedType int) (UnaryExpr - 1))`,
		`(a)-1`:                   `(BinaryExpr a - 1)`,
		`a is int ? b : c`:        `(CondExpr (TypeTest a is (NamedType int)) b c)`,
		`a?.b[1]`:                 `(NullGuard a (IndexExpr (DotExpr (Subject) b) 1))`,
		`G(out var n, i++)`:       `(CallExpr G (RefArg out n (NamedType var)) (IncDecExpr ++ i true))`,
		`$"a{b,3:N}"`:             `(CallExpr (DotExpr (DotExpr System String) Format) a{0,3:N} b)`,
		`new int[2, 3][]`:         `(NewArray (ArrayType (ArrayType (NamedType int) 1) 2) 2 3)`,
		`new T { A = 1, {2, 3} }`: `(NewObject (NamedType T) (AssignExpr (DotExpr (Subject) A) 1) (CallExpr (DotExpr (Subject) Add) 2 3))`,
	} {
		result := firstStatement(t, "return "+code+";").(*ReturnStmt).Result
		if got := outline(reflect.ValueOf(result)); got != want {
			t.Errorf("%s: got %s", code, got)
		}
	}
}

func TestStatements(t *testing.T) {
	for code, want := range map[string]string{
		`if (a) break; else if (b) continue; else return;`: `(IfStmt (Branch a (BreakStmt)) (Branch b (ContinueStmt)) (ReturnStmt))`,
		`if (a) break; if (b) break;`:                      `(IfStmt (Branch a (BreakStmt)))`,
		`for (int i = 0; a; G()) throw;`:                   `(LoopStmt (DeclStmt (NamedType int) (Declarator i 0)) a (ExprStmt (CallExpr G)) (ThrowStmt))`,
		`L<L<int>> a;`:                                     `(DeclStmt (NamedType L (NamedType L (NamedType int))) (Declarator a))`,
		`switch (a) { case 1: default: goto case 1; }`:     `(SwitchStmt a (CaseLabel 1) (CaseLabel) (GotoStmt (CaseLabel 1)))`,
		`try { } catch (E e) when (a) { } finally { }`:     `(TryStmt (BlockStmt) (Catch (NamedType E) e a (BlockStmt)) (BlockStmt))`,
	} {
		if got := outline(reflect.ValueOf(firstStatement(t, code))); got != want {
			t.Errorf("%s: got %s", code, got)
		}
	}
}

func TestAFaultCostsOnlyItsMember(t *testing.T) {
	const text = "static int n; class C { } void A() { 1 + ; } int B() => n + 1;"
	file, faults := Parse(text, 100)
	if len(faults) != 1 || len(file.Fields) != 1 || !file.Fields[0].IsStatic || len(file.Methods) != 2 {
		t.Fatalf("got %+v, %v", file, faults)
	}
	if _, fault := file.Methods[0].ParseBody(); fault == nil {
		t.Error("A parses")
	}
	body, _ := file.Methods[1].ParseBody()
	if span := body.(*ReturnStmt).Result.Span(); text[span.Start-100:span.End-100] != "n + 1" {
		t.Errorf("got the span %v", span)
	}
}
