use super::check::{Row, check};

#[rustfmt::skip]
pub const C_USES: &[Row] = &[
    ("#include <stdlib.h>\nvoid f(int *a) { qsort(a, 1, 4, g); }", "+qsort +stdlib.h +<cstdlib> -string.h /std::sort /<vector> /sorted"),
    ("#define 정렬(a) qsort(a, 1, 4, g)\nvoid f(int *a) { 정렬(a); }", "+qsort"),
    ("#include \"m.h\"\nvoid f() { LEN(s); }\n@@ m.h\n#define LEN strlen", "+strlen +string.h"),
    ("#define GLUE(a, b) a##b\nvoid f() { GLUE(str, len)(s); }", "+strlen"),
    ("unsigned long strlen(const char *);\nint f() { return strlen(s); }", "+strlen"),
    ("void f() { void (*s)() = qsort; s(); }", "+qsort"),
    ("#if 0\nint a;\n#else\nvoid f() { x: goto x; }\n#endif", "+goto ?loop"),
    ("#define rep(i, n) for (int i = 0; i < n; i++)\nvoid f() { rep(i, 3) { g(); } }", "+loop +for -while"),
    ("#include <curses.h>\nvoid f() { initscr(); }", "+initscr ?curses.h -windows.h"),
    ("#include <stdio.h>\nmain() { puts(s); }", "+puts -qsort"),
];

#[rustfmt::skip]
const C_LOOK_ALIKES: &[Row] = &[
    ("#include <string.h>\n/* strlen(s) */ char *s = \"strlen(s) goto\"; // \\\nstrlen(s);", "-strlen -string.h -goto"),
    ("#define SORT(a) qsort(a)\n#if 0\ndon't qsort(a);\n#endif\n#ifdef DEBUG\nint n = qsort(a);\n#endif", "-qsort"),
    ("#ifdef _WIN32\nint n = qsort(a);\n#else\nint n = abs(1);\n#endif", "?qsort ?abs"),
    ("void f() { qsort(a); }\n@@ sort.c\nvoid qsort(int *a) {}", "-qsort -stdlib.h"),
    ("#define abs(x) ((x) < 0 ? -(x) : (x))\nint n = abs(1);", "-abs"),
    ("struct s { int free; }; enum { exit }; int f(int time, struct s *p) { int pow = p->free; return pow + time + exit; }", "-free -time -pow -exit"),
    ("#define SWAP(a) do { g(a); } while (0)\nvoid f() { SWAP(1); }", "-loop -while -do"),
    ("#include \"p.h\"\nvoid f() { SORT(a); }\n@@ provided/p.h\n#define SORT(a) qsort(a)", "?qsort"),
    ("int f(int n) { return f(n - 1); } int main() { return f(1); }", "+recursion"),
    ("int g(int); int f(int n) { return g(n); }\n@@ g.c\nint f(int); int g(int n) { return f(n); }", "+recursion"),
    ("static void h() {} void f() { h(); }\n@@ g.c\nvoid f(); static void h() { f(); }", "-recursion"),
    ("int f(int n) { return f(n - 1); } int main() { return 0; }", "-recursion"),
    ("int main() { qsort(a b; }", "?qsort ?loop"),
    ("int abs(int n) { return n; } int f() { int abs(int); return abs(1); }", "-abs"),
    ("void f(); void (*table[])() = { f }; void f() { table[0](); }", "?recursion"),
];

#[rustfmt::skip]
pub const CPP_USES: &[Row] = &[
    ("#include <bits/stdc++.h>\nusing namespace std; deque<int> d;", "+std::deque +deque +<deque> +bits/stdc++.h -std::vector /collections.deque"),
    ("using std::sort; void f() { sort(a, a + 1); }", "+std::sort +sort +<algorithm> +algorithm"),
    ("namespace r = std::ranges; void f() { r::sort(v); }", "+std::sort +std::ranges::sort +<algorithm>"),
    ("typedef std::vector<std::deque<int>> 표; 표 t;", "+std::deque +std::vector"),
    ("template <class T> using Q = std::queue<T>; using R = Q<int>; void f(R r) { r.push(1); }", "+std::queue +std::queue::push"),
    ("#define all(v) v.begin(), v.end()\n#define pb push_back\nusing namespace std; void f(vector<int> v) { v.pb(1); sort(all(v)); }", "+std::sort +std::vector::push_back"),
    ("void f(std::list<int> *l) { l->sort(); }", "+std::list::sort -std::sort /list.sort"),
    ("struct Q : private std::deque<int> { void f() { pop_front(); } };", "+std::deque +std::deque::pop_front"),
    ("void f() { std::qsort(a, 1, 4, g); ::abs(1); }", "+qsort +std::qsort +abs"),
    ("using namespace std; struct A { void sort() { std::sort(a, a + 1); } };", "+std::sort -recursion"),
    ("using namespace std; void sort(vector<int> &v) { sort(v.begin(), v.end()); }", "+std::sort -recursion"),
    ("using namespace std; void f() { stack<int> stack; stack.push(1); }", "+std::stack"),
    ("namespace my { void sort(int *, int *) {} } using namespace std; void f(int *a) { sort(a, a); }", "+std::sort"),
    ("void f() { auto g = [] { return new int; }; for (auto x : v) {} }", "+lambda +new +auto +loop -delete"),
];

#[rustfmt::skip]
const CPP_LOOK_ALIKES: &[Row] = &[
    ("#include <bits/stdc++.h>\n#include <deque>\nusing namespace std; using std::deque; typedef deque<int> dq; auto s = R\"(\" sort(a) )\";", "-std::deque -<deque> -std::sort"),
    ("using namespace std; template <class T> class queue { public: void push(T); }; queue<int> q;", "-std::queue -queue"),
    ("using namespace std; void sort(int *a, int n) {} int a[3]; void f() { sort(a, 3); }", "-std::sort"),
    ("using namespace std; template <class T> void swap(T &a, T &b) {} void f(int a) { swap(a, a); }", "?std::swap"),
    ("namespace my { struct stack {}; } using namespace my; stack s; my::stack t;", "-std::stack"),
    ("using namespace std; int count, map[3][3]; void f(int max) { int min(3); vector<int> v(max); g(count, map, min); }", "-std::count -std::map -std::max -std::min"),
    ("using namespace std; struct L { void f(); void sort(); int size; }; void L::f() { sort(); size++; } void g(L l) { l.sort(); }", "-std::sort -std::list::sort -std::size"),
    ("using namespace std; void f() { auto [min, max] = g(); auto sort = [&](int n) {}; sort(min + max); }", "-std::min -std::max -std::sort"),
    ("#include \"p.h\"\nQueue q;\n@@ provided/p.h\nusing Queue = std::deque<int>;", "?std::deque"),
    ("struct A { A(const A &) = delete; };", "-delete"),
    ("struct A { union { int count; }; int f() { return count; } };", "?std::count"),
    ("namespace my { struct V {}; void swap(V &, V &) {} } void f(my::V a) { swap(a, a); }", "?std::swap"),
    ("using namespace std; struct N {}; void merge(N *a, N *b) {} void f(N *a) { merge(a, 0); }", "?std::merge"),
];

#[rustfmt::skip]
const CPP_RECURSION: &[Row] = &[
    ("using namespace std; int p[9]; int find(int x) { return p[x] = find(p[x]); }", "+recursion -std::find"),
    ("using namespace std; typedef long long ll; ll gcd(ll a, ll b) { return gcd(b, a % b); }", "+recursion -std::gcd"),
    ("struct N { N *left; void insert(int); }; void N::insert(int x) { left->insert(x); }", "+recursion"),
    ("struct N { std::unique_ptr<N> next; int size() { return next->size(); } };", "+recursion"),
    ("struct N { N *next; ~N() { delete next; } };", "+recursion"),
    ("void f(int, int = 0); void f(int a, int b) { f(a); }", "+recursion"),
    ("int main() { std::function<void(int)> go = [&](int n) { go(n); }; go(1); }", "+recursion"),
    ("int main() { auto go = [&](auto self, int n) -> void { self(self, n); }; go(go, 1); }", "+recursion"),
    ("struct S { std::vector<int> v; int size() { return v.size(); } };", "-recursion"),
    ("struct N {}; struct T { N *root; void show(N *n) {} void show() { show(root); } void f(int n) { f(root); } void f(N *n) {} };", "-recursion"),
    ("struct A { virtual void f() {} }; struct B : A { void f() { A::f(); } };", "-recursion"),
    ("using namespace std; int max(int a, int b, int c) { return max(a, max(b, c)); }", "-recursion +std::max"),
];

#[test]
fn c_uses_are_seen() {
    check("main.c", C_USES);
}

#[test]
fn c_look_alikes_are_not() {
    check("main.c", C_LOOK_ALIKES);
}

#[test]
fn cpp_uses_are_seen() {
    check("main.cpp", CPP_USES);
}

#[test]
fn cpp_look_alikes_are_not() {
    check("main.cpp", CPP_LOOK_ALIKES);
}

#[test]
fn cpp_recursion_is_told_from_delegation() {
    check("main.cpp", CPP_RECURSION);
}

#[test]
fn a_function_of_c_may_leave_out_its_type() {
    let text = "fact(int n) { return n ? n * fact(n - 1) : 1; }\nmain() { fact(3); }";
    check("a.c", &[(text, "+recursion -loop -qsort")]);
}
