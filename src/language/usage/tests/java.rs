use super::check::{Row, check};

#[rustfmt::skip]
pub const USES: &[Row] = &[
    ("import java.util.*; class A { Deque<Integer> 큐 = new ArrayDeque<>(); }", "+java.util.ArrayDeque +ArrayDeque +Deque +java.util.* +java.util -java.util.Stack ?Queue /collections.deque /qsort"),
    ("class A { Object q = new java.util.ArrayDeque<Integer>(); }", "+java.util.ArrayDeque"),
    ("import java.util.Stack; class A extends Stack<Integer> { void f() { push(1); } }", "+Stack +Stack.push"),
    ("import static java.util.Arrays.sort; class A { void f(int[] a) { sort(a); } }", "+java.util.Arrays.sort +Arrays +sort -Collections.sort"),
    ("import static java.lang.Math.*; class A { int f() { return max(1, 2); } }", "+Math.max +Math -Math.min"),
    ("import java.util.*; class A { void sort(int[] a) { Arrays.sort(a); } }", "+Arrays.sort -recursion"),
    ("import java.util.*; class A { void f(List<int[]> a) { a.forEach(Arrays::sort); } }", "+Arrays.sort ?loop"),
    ("import java.util.*; class A { Object s = f(TreeMap::new); }", "+TreeMap ?Map"),
    ("import java.util.*; class A { void f() { var a = new ArrayList<String>(); a.sort(null); a.get(0).split(\"\"); } }", "+List.sort +ArrayList.sort +String.split -Collections.sort"),
    ("import java.util.*; class A { void f(List<Integer> a) { a.stream().map(x -> x); } }", "+java.util.stream +Stream.map +lambda"),
    ("import java.util.stream.*; class A { int n = IntStream.range(0, 3).sum(); }", "+java.util.stream.* -java.util.*"),
    ("import java.io.*; class A { void f(BufferedReader in) { in.readLine().split(\" \"); System.out.println(); } }", "+String.split +System.out.println +println -System.err.println"),
    ("import java.util.*; class A { Object f(String[] a) { return Arrays.stream(a).mapToInt(Integer::parseInt); } }", "+java.util.stream +java.util.stream.*"),
    ("class A { void f() throws Exception { System.out.println(System.in.read()); } }", "+System.out.println -java.io -java.io.*"),
    ("import org.lib.*; class A { Strange s; }", "+org.lib.Strange"),
    ("class A { void f(int[] a) { for (int x : a) switch (x) { default: break; } } }", "+for +loop +switch +break -while -new"),
    ("import java.util.Queue; class A { Queue<Integer> q; }\n@@ Queue.java\nclass Queue {}", "+java.util.Queue"),
    ("class A { class Stack {} } class B { java.util.Stack<A.Stack> s; }", "+java.util.Stack"),
    ("class A { void f() { Helper.help(); } }\n@@ provided/Helper.java\nclass Helper { static void help() {} static void other() {} }", "+Helper +Helper.help -Helper.other"),
    ("import java.util.*; class A { char f(Scanner in) { return in.next().charAt(0); } }", "+String.charAt"),
];

#[rustfmt::skip]
const LOOK_ALIKES: &[Row] = &[
    ("import java.util.*; import java.util.Stack; class A { /* Stack */ String s = \"new Stack()\"; }", "-Stack -java.util.* -new"),
    ("import java.util.*; class A { Stack s = new Stack(); }\n@@ Stack.java\nclass Stack {}", "-Stack -java.util.Stack -java.util"),
    ("import java.util.*; class A { Queue q; }\n@@ provided/Queue.java\nimport java.util.*; class Queue { ArrayDeque<A> d; }", "-java.util.Queue -ArrayDeque"),
    ("import java.util.*; class A { void f(Queue q) { q.add(this); } }\n@@ provided/Queue.java\nclass Queue extends java.util.LinkedList<A> {}", "?java.util.* ?LinkedList"),
    ("import ds.Stack; class A { Stack s; }\n@@ ds/Stack.java\npackage ds; public class Stack {}", "-Stack"),
    ("import java.util.*; class A<Set> { Set s; static class Map {} Map m; int Stack; int f() { return Stack; } }", "-Set -Map -Stack"),
    ("class L { void sort() {} } class A { void f(L myList) { myList.sort(); } }", "-List.sort -sort"),
    ("class Math { static int max(int a) { return a; } int n = Math.max(1); }", "-Math.max"),
    ("import static java.lang.Math.*; class A { int max(int a, int b) { return a; } int n = max(1, 2); }", "-Math.max"),
    ("import java.util.*; class A { void f(List<A> a) { a.set(0, this); } }", "/set"),
    ("class A { void f( { int }", "?Stack ?recursion"),
    ("import java.util.*; class A { void f() { Queue<A> q = new LinkedList<>(); q.add(this); } }", "-List.add +Queue.add +LinkedList.add"),
];

#[rustfmt::skip]
const RECURSION: &[Row] = &[
    ("class A { int f(int n) { return f(n - 1); } }", "+recursion"),
    ("class A { static void f() { B.g(); } }\n@@ B.java\nclass B { static void g() { A.f(); } }", "+recursion"),
    ("class N { N left; void insert(int x) { left.insert(x); } }", "+recursion"),
    ("import java.util.*; class N { List<N> kids; void f() { for (N k : kids) k.f(); } }", "+recursion"),
    ("import java.util.*; class N { List<N> kids; void f(N n) { kids.forEach(k -> f(k)); } }", "+recursion"),
    ("class A { static java.util.function.IntUnaryOperator f; static { f = n -> f.applyAsInt(n - 1); } }", "+recursion"),
    ("class T { class N { N l; } N root; void put(int x) { put(root, x); } void put(N n, int x) { put(n.l, x); } }", "+recursion"),
    ("class T { void put(int x) { put(x, 0); } void put(int x, int y) {} T() { this(1); } T(int n) {} }", "-recursion"),
    ("class T { void f(int x) { f(\"\" + x); } void f(String x) {} void g(int x) { g((long) x); } void g(long x) {} }", "-recursion"),
    ("class T { void f(int x) { f(strange()); } void f(String x) {} }", "?recursion"),
    ("class A { void f(int n) {} } class B extends A { void f(String s) { f(1); } void f(char c) { super.f(c); } }", "-recursion"),
    ("import java.util.*; class A { List<A> list; int size() { return list.size(); } }", "-recursion"),
    ("class L { int size() { return 0; } } class A { L l; int size() { return l.size(); } }", "-recursion"),
    ("interface E { int f(); } class Sum implements E { E left; public int f() { return left.f(); } }", "?recursion"),
    ("class A { static int f(int n) { return f(n); } public static void main(String[] a) {} }", "-recursion"),
    ("class N { N next; public String toString() { return \"\" + next; } }", "?recursion"),
];

#[test]
fn uses_are_seen() {
    check("A.java", USES);
}

#[test]
fn look_alikes_are_not() {
    check("A.java", LOOK_ALIKES);
}

#[test]
fn recursion_is_told_from_delegation() {
    check("A.java", RECURSION);
}
