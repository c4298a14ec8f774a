use super::check::{Row, check};

#[rustfmt::skip]
pub const USES: &[Row] = &[
    ("const m = new Map(); m.set(1, 2);", "+Map +Map.prototype.set +new -Set /std::map /dict"),
    ("const fs = require('fs'); fs.readFileSync(0);", "+node:fs +fs +fs.readFileSync -node:path"),
    ("const { readFileSync: 읽기 } = require('node:fs'); 읽기(0);", "+node:fs +fs.readFileSync"),
    ("import { readFileSync as r } from 'fs'; import * as p from 'path'; r(0);", "+node:fs -node:path"),
    ("require('fs').readFileSync(0).toString().split(' ').map(Number).sort();", "+fs +String.split +Array.prototype.sort +sort +map"),
    ("const { max } = Math; const least = Math.min; max(1, least(2));", "+Math.max +Math.min +Math"),
    ("function f(a) { return a.sort(); }", "+Array.prototype.sort +Array.sort"),
    ("Array.prototype.sort.call(a);", "+Array.prototype.sort"),
    ("class Q extends Array { f() { this.shift(); } }", "+Array +Array.prototype.shift"),
    ("const _ = require('lodash'); _.sortBy(a);", "+lodash +lodash.sortBy"),
    ("for (const x of a) { do { break; } while (x); }", "+loop +for +while +break -switch"),
    ("{ const Map = 1; } `${new Map()}`;", "+Map"),
];

#[rustfmt::skip]
const LOOK_ALIKES: &[Row] = &[
    ("// new Map()\nconst s = 'a.sort()' + `for`;", "-Map -sort -for"),
    ("const fs = require('fs'); const { max } = Math; import path from 'path';", "-fs -Math.max -Math -node:path"),
    ("class Map {} new Map(); function Set() {} new Set();", "-Map -Set"),
    ("const Map = require('./map'); new Map().sort();\n@@ map.js\nmodule.exports = class { sort() {} };", "-Map -Array.prototype.sort"),
    ("const o = { sort() {}, Map: 1, for: 2 }; o.sort(); o.Map; o.for;", "-sort -Map -for"),
    ("function L() {} L.prototype.sort = function () {}; new L().sort();", "-sort"),
    ("class L { sort() {} } function f(a) { a.sort(); }", "?sort"),
    ("Array.prototype.sort = function () {}; [].sort();", "?sort"),
    ("function f(parseInt, { Set }, ...Map) { parseInt(Set, Map); }", "-parseInt -Set -Map"),
    ("function (", "?Map"),
];

#[rustfmt::skip]
const RECURSION: &[Row] = &[
    ("const f = n => n && f(n - 1); console.log(f(3));", "+recursion"),
    ("(function go(n) { go(n - 1); })(3);", "+recursion"),
    ("function f(n) { n.kids.forEach(k => f(k)); }", "+recursion"),
    ("class T { walk(n) { this.walk(n.left); } }", "+recursion"),
    ("function N() { this.left = null; } N.prototype.insert = function (x) { this.left.insert(x); };", "+recursion"),
    ("import { g } from './b.js'; export function f() { g(); }\n@@ b.js\nimport { f } from './main.js'; export const g = () => f();", "+recursion"),
    ("class S { constructor() { this.a = []; } push(x) { this.a.push(x); } }", "-recursion"),
    ("class A { f() {} } class B extends A { constructor() { super(); } f() { super.f(); } }", "-recursion"),
    ("function tick() { setTimeout(() => tick(), 1); }", "?recursion"),
    ("const f = memoize(n => f(n - 1));", "?recursion"),
    ("function unused() { unused(); } console.log(1);", "-recursion"),
];

#[test]
fn uses_are_seen() {
    check("main.js", USES);
}

#[test]
fn look_alikes_are_not() {
    check("main.js", LOOK_ALIKES);
}

#[test]
fn recursion_is_told_from_delegation() {
    check("main.js", RECURSION);
}
