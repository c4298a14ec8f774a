use super::check::{Row, check};

#[rustfmt::skip]
pub const USES: &[Row] = &[
    ("from collections import deque as dq\nq = dq()", "+collections.deque +deque +collections -heapq /std::deque /java.util.Stack"),
    ("import collections as c\nq = c.deque()\nq.popleft()", "+collections.deque +deque.popleft -list.pop"),
    ("from heapq import *\nheappush(h, 1)", "+heapq +heapq.heappush +heappush -heapq.heappop"),
    ("import os.path as p\np.join(a)", "+os +os.path +os.path.join -str.join"),
    ("from math import *\npow(2, 3)", "+math.pow +math"),
    ("s = sorted\nprint(s(a))", "+sorted -list.sort"),
    ("print(list(map(sorted, a)))", "+sorted +map +list"),
    ("max = max(a)\nprint(max)", "+max"),
    ("import builtins\nbuiltins.sorted(a)", "+sorted"),
    ("from collections import deque\nclass 큐(deque): pass", "+collections.deque"),
    ("a = [3, 1]\na.sort()", "+list.sort +sort +list -sorted"),
    ("def f(a):\n  a.sort()", "+list.sort +sort"),
    ("def f(a):\n  a.pop()", "?list.pop +pop"),
    ("def f(a):\n  a.pop()\nf([1])", "+list.pop -dict.pop"),
    ("class A(list):\n  def f(self): self.sort()", "+list.sort"),
    ("n = input().split()", "+str.split +split ?list"),
    ("import sys\ninput = sys.stdin.readline\ninput().split()", "+sys +sys.stdin.readline -input +str.split"),
    ("d = {}", "+dict -set"),
    ("d = {k: 1 for k in a}", "+dict +loop +for -while"),
    ("s = {1, 2}", "+set -dict"),
    ("import numpy as np\nnp.sort(a)", "+numpy.sort +numpy +sort -list.sort"),
    ("from strange import thing\nthing.go()", "+strange +strange.thing.go -strange.other"),
    ("def f():\n  global n\n  while n: break\ng = lambda: 1", "+global +while +break +lambda +loop -continue /goto"),
    ("print(f'{sorted(a)}')", "+sorted"),
    ("def f(sorted): pass\ndef g(a): return sorted(a)", "+sorted"),
    ("class A:\n  def sorted(self): return sorted(self.a)", "+sorted -recursion"),
    ("from helper import dq\ndq()\n@@ helper.py\nfrom collections import deque as dq", "+collections.deque"),
    ("from helper import 도움\n도움()\n@@ provided/helper.py\ndef 도움(): pass", "+도움 +helper +helper.도움"),
    ("def f(a: deque):\n  a.reverse()\n  f(a)\nf([1])", "+list.reverse"),
    ("import re\ndef f(a: List[int], s):\n  a.sort()\n  re.sub(s.split())", "+list.sort +str.split"),
];

#[rustfmt::skip]
const LOOK_ALIKES: &[Row] = &[
    ("def f(x): return isinstance(sorted(x), (dict, set)) or type(max(x)) is list", "?dict ?set ?list ?tuple +sorted +max +isinstance"),
    ("# sorted(a)\nprint('sorted(a) while')", "-sorted -while -loop"),
    ("import heapq\nfrom collections import deque", "-heapq -collections.deque -collections"),
    ("s = sorted", "-sorted"),
    ("def sorted(a): return a\nsorted(b)", "-sorted"),
    ("sum = 0\nfor x in a: sum += x\nprint(sum)", "-sum"),
    ("def f(max, *min, list=1, **dict): return max, min, list, dict", "-max -min -list -dict"),
    ("def f():\n  global sum\n  sum = 1\ndef g(): return sum", "-sum"),
    ("f(sorted=1)\na.sorted = 2\nprint(a.sorted)", "-sorted"),
    ("print([max for max in a])\nwith f() as set: g(set)", "-max -set"),
    ("match a:\n  case [min, P(x=max)]: print(min, max)", "-min -max"),
    ("class deque: pass\ndeque()", "-deque -collections.deque"),
    ("import heapq\nheapq.heappush(h, 1)\n@@ heapq.py\ndef heappush(h, x): pass", "-heapq"),
    ("from mine import *\nsorted(a)\n@@ mine.py\ndef sorted(a): pass", "-sorted"),
    ("class L:\n  def sort(self): pass\nmy_list = L()\nmy_list.sort()", "-list.sort -sort"),
    ("class L:\n  def sort(self): pass\ndef f(a): a.sort()", "?list.sort"),
    ("import numpy\ndef f(a): a.sort()\nf(numpy.zeros(3))", "?list.sort"),
    ("from collections import deque\nq = deque()\nq.append(1)", "-list.append"),
    ("from collections import Counter\nCounter(a)", "?dict"),
    ("def f(a: list) -> dict: pass", "?list ?dict"),
    ("from q import Queue\nQueue()\n@@ provided/q.py\nimport heapq\nclass Queue:\n  def f(self): heapq.heapify(a)", "-heapq -queue.Queue ?Queue"),
    ("if __name__ == '__main__': main()", "-if"),
    ("def f(:\n  pass", "?sorted ?loop ?recursion"),
    ("import os\nfrom typing import List\nos.path.split(open(p).read())\nT = List[int]\nfor x in a: pass", "?split ?io /List -in"),
];

#[rustfmt::skip]
const RECURSION: &[Row] = &[
    ("def f(n): return f(n - 1)", "+recursion"),
    ("def f(n): return g(n)\ndef g(n): return f(n)\nprint(f(1))", "+recursion"),
    ("import b\ndef f(): b.g()\n@@ b.py\nfrom main import f\ndef g(): f()", "+recursion"),
    ("f = lambda n: n and f(n - 1)", "+recursion"),
    ("def f(t): return sum(map(f, t))", "+recursion"),
    ("def f(t): return sum(f(c) for c in t)", "+recursion"),
    ("@cache\ndef f(n):\n  def g(): f(n)\n  g()", "+recursion"),
    ("class N:\n  def __init__(self): self.left = None\n  def insert(self, x):\n    if self.left: self.left.insert(x)\n    else: self.left = N()", "+recursion"),
    ("class N:\n  def height(self): return max(c.height() for c in self.kids)", "+recursion"),
    ("class N:\n  def __init__(self, n): self.next = N(n - 1)", "+recursion"),
    ("class S:\n  def __init__(self): self.a = []\n  def pop(self): return self.a.pop()\n  def __len__(self): return len(self.a)", "-recursion"),
    ("class S:\n  def pop(self): return self.a.pop()", "?recursion"),
    ("class A:\n  def f(self): pass\nclass B(A):\n  def f(self): super().f()", "-recursion"),
    ("def f(n): pass\nclass A:\n  def f(self): f(1)", "-recursion"),
    ("def f(f): f()", "-recursion"),
    ("def unused(n): unused(n)\nprint(1)", "-recursion"),
    ("def tick(): after(1, tick)", "?recursion"),
    ("def f(k): return table[k](k)\ntable = {1: f}", "?recursion"),
    ("class N:\n  @property\n  def depth(self): return self.up.depth", "?recursion"),
    ("class A:\n  def run(self): self.step()\nclass B(A):\n  def step(self): self.run()", "?recursion"),
];

#[test]
fn uses_are_seen() {
    check("main.py", USES);
}

#[test]
fn look_alikes_are_not() {
    check("main.py", LOOK_ALIKES);
}

#[test]
fn recursion_is_told_from_delegation() {
    check("main.py", RECURSION);
}
