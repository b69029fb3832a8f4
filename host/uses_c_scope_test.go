package host_test

import (
	"testing"

	"github.com/ompfront/ompfront/parser"
)

// TestWhichVariableOfCIsUsed checks, for code in a block, whether it uses the parameter n or only its name.
func TestWhichVariableOfCIsUsed(t *testing.T) {
	usesParameter := func(code string) bool {
		f, _ := parser.ParseFile("a.cpp", []byte("void f(int n) {{\n"+code+"\n}}"), parser.Options{})
		for s := range f.Host.Stmts.All() {
			for _, use := range s.Uses() {
				if use.Decl == f.Host.Funcs[0].Params[0] && !use.Unsure {
					return true
				}
			}
		}
		return false
	}
	for _, code := range []string{
		"std::vector<T>::iterator n; n++;", "typename X<T>::template Y<U> n = 0; n++;", "decltype(a)::value_type n; n++;",
		"auto [m, n] = g(); n++;", "const auto &[m, n] = g(); g(n);", "struct { int m; } n; g(n);", "T const &n = g(); g(n);",
		"A<B<C>> &n = g(); n++;", "A<(x > y), N + 1, -1> n; n++;", "::T n; n++;", "T *const n = 0; g(n);", "T &&n = g(); n++;",
		"T &n(a[0]); n++;", "T *m(0), *n; n++;", "T m, n; n++;", "T n{1}; n++;", "alignas(16) T n; n++;", "[[maybe_unused]] T n; n++;",
		"T __attribute__((aligned(8))) n; n++;", "T *RESTRICT n = 0; n++;", "VECTOR(int) n; n++;", "__typeof__(a) n = a; n++;",
		"int (*n)[3] = 0; n++;", "T (*n)(int) = 0; n(1);", "int (n) = 0; n++;", "int m = a < b, n = c > d; n++;", "enum { n }; g(n);",
		"std::function<int(int)> n = g; n(1);", "int A::*n = 0; g(n);", "REAL\n  m = 0, n = 1; n++;",
		"for (T n : v) n++;", "for (T *n = p; n; n++) ;", "while (T n = g()) n++;", "switch (int n = g(); n) {}",
		"try {} catch (E &n) { g(n); }", "g([](auto n) { n++; });", "g([n = 1] { return n; });", "g([]<class T>(T n) { n++; });",
		"s.n = p->n + A::n + this->n;", "S s = {.n = 1};", "S s = {n: 1};", "g(offsetof(S, n));", "n: goto n;", "g(&&n);",
		"struct n *p;", "struct L { int g() { return n; } int n; };", "void g(int n);", "int (*p)(int n);", "g((int (*)(int n))p);",
		"using ns::n; g(n);", "typedef int n; n m = n(1);", `asm("" : [n] "=r"(m));`, "static_assert(sizeof(n));", "LOG(n);",
	} {
		if usesParameter(code) {
			t.Errorf("%q is taken to use the parameter", code)
		}
	}
	for _, code := range []string{
		"ar & n;", "ok && g(n);", "a = b * n;", "g(a < n, b > c);", "T m(n);", "T m[n];", "T m = (T)n;", "m = (a) * n;", "m = (n) - 1;",
		"{ int n; } n++;", "for (int n;;) ; n++;", "if (a & n) ;", "if (a * n == 1) ;", "return n;", "case n:;", "g([=] { return n; });",
		"p = new T(n);", "g(T{n});", "m = a ? n : b;", "std::cout << n;", "g<int>(n);", "k<<<n, 1>>>();", "(void)n;", "do ; while (n);",
	} {
		if !usesParameter(code) {
			t.Errorf("%q is not taken to use the parameter", code)
		}
	}
}
