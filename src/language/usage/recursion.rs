//! Finds the calls that lie on a circle of calls.

use std::collections::HashMap;

use super::lookup::Lookup;
use super::program::{CONSTRUCTOR, FunctionId, Program, ScopeId, Site, Term, TermId};
use super::reach::reached;
use super::resolver::Resolver;
use super::value::Value;
use crate::language::syntax::Grammar;

/// These call the function that they are given before they return.
const CALL_AT_ONCE: &str = "forEach map flatMap filter reduce some every find findIndex for_each \
    any_of all_of transform accumulate anyMatch allMatch mapToInt mapToLong mapToObj ifPresent \
    computeIfAbsent sum min max sorted from";
/// Objects from modules whose members the tables do not list have these methods.
const OF_OPEN_MODULES: &str = "on once emit write end close read question prompt start run \
    forward open send toString";
const MOST_TARGETS: usize = 64;

/// A call from one function to another.
struct Edge<'a> {
    from: FunctionId,
    to: FunctionId,
    site: Option<&'a Site>,
    is_sure: bool,
}

/// A call that is or may be recursive.
pub struct Recursion {
    /// It is known if the call surely is recursive.
    pub site: Option<Site>,
    /// False if the program has a start, from which nothing leads here.
    pub is_reached: bool,
}

pub fn find(resolver: &mut Resolver, has_strange_objects: bool) -> Vec<Recursion> {
    let program = resolver.program;
    let mut graph = Graph {
        resolver,
        has_strange_objects,
        methods: HashMap::new(),
        passed: Vec::new(),
        edges: Vec::new(),
    };
    for (id, function) in program.functions.iter().enumerate() {
        if function.class.is_some() || program.members.contains(&function.name) {
            graph.methods.entry(&function.name).or_default().push(id);
        }
        // A lambda may be called by whoever gets it, and so may a method of an anonymous class.
        let is_anonymous = |class: ScopeId| program.scopes[class].name.is_empty();
        if function.name.is_empty() || function.class.is_some_and(is_anonymous) {
            match function.outer {
                Some(outer) => graph.add(outer, &[id], None, false),
                None => graph.passed.push(id),
            }
        }
    }
    for (term, site) in &program.references {
        graph.add_mention(*term, site);
    }
    graph.passed.sort_unstable();
    graph.passed.dedup();
    for (callee, site) in &program.calls {
        graph.add_call(*callee, site);
    }
    let count = program.functions.len();
    let possible = components(count, graph.edges.iter());
    let sure = components(count, graph.edges.iter().filter(|edge| edge.is_sure));
    let reached = reached(program, graph.edges.iter().map(|edge| (edge.from, edge.to)));
    let is_students = |edge: &&Edge| !program.is_provided(program.functions[edge.from].file);
    let circling = graph
        .edges
        .iter()
        .filter(|edge| possible[edge.from] == possible[edge.to]);
    let recursion = |edge: &Edge| Recursion {
        site: edge
            .site
            .filter(|_| edge.is_sure && sure[edge.from] == sure[edge.to])
            .cloned(),
        is_reached: reached[edge.from],
    };
    circling.filter(is_students).map(recursion).collect()
}

struct Graph<'r, 'a> {
    resolver: &'r mut Resolver<'a>,
    has_strange_objects: bool,
    methods: HashMap<&'a str, Vec<FunctionId>>,
    /// The functions that are kept or passed as values.
    passed: Vec<FunctionId>,
    edges: Vec<Edge<'a>>,
}

impl<'a> Graph<'_, 'a> {
    fn add(
        &mut self,
        from: FunctionId,
        targets: &[FunctionId],
        site: Option<&'a Site>,
        is_sure: bool,
    ) {
        let program = self.resolver.program;
        let is_sure =
            is_sure && targets.len() == 1 && !program.is_provided(program.functions[from].file);
        for &to in targets.iter().take(MOST_TARGETS) {
            let is_doubted = program.doubtful_words.contains(&program.functions[to].name);
            let is_sure = is_sure && !is_doubted && site.is_none_or(|site| program.is_sure(site));
            self.edges.push(Edge {
                from,
                to,
                site,
                is_sure,
            });
        }
    }

    fn add_call(&mut self, callee: TermId, site: &'a Site) {
        let program = self.resolver.program;
        let Some(from) = site.function else { return };
        let (name, arguments) = (program.last_name(callee), &program.arguments[&callee]);
        let value = self.resolver.exported(callee);
        let is_one = !matches!(value, Value::Either(_));
        for alternative in value.alternatives() {
            match alternative {
                Value::Functions(ids) => {
                    self.add(from, ids, Some(site), is_one);
                    self.add_overrides(from, callee, ids);
                }
                Value::Class(class) => {
                    let is_sure = is_one && program.is_dynamic();
                    self.add(
                        from,
                        &members(program, *class, CONSTRUCTOR),
                        Some(site),
                        is_sure,
                    );
                }
                Value::Instance(class) => {
                    for name in ["operator()", "__call__"] {
                        self.add(from, &members(program, *class, name), None, false);
                    }
                }
                Value::Loose(name) if program.grammar != Grammar::C => {
                    self.add_loose(from, name, site, is_one)
                }
                Value::Loose(_) | Value::Unknown | Value::Array(_) => {
                    self.add_unknown(from, callee)
                }
                _ => {}
            }
        }
        // In `self(self, n - 1)`, a lambda calls itself through a parameter.
        let passes_itself = matches!(program.terms[callee], Term::Name(_))
            && arguments.iter().any(|it| program.last_name(*it) == name);
        let is_lambda = program.functions[from].name.is_empty();
        if passes_itself && !matches!(value, Value::Functions(_) | Value::Foreign(_)) {
            self.add(from, &[from], Some(site), is_lambda && program.is_native());
        }
        let is_foreign = matches!(value, Value::Foreign(_) | Value::Loose(_));
        let is_own = program.members.contains(name) && !matches!(value, Value::Foreign(_));
        if is_foreign && !is_own && CALL_AT_ONCE.split(' ').any(|it| it == name) {
            for argument in arguments {
                if let Value::Functions(ids) = self.resolver.value(*argument) {
                    let is_lambda = matches!(program.terms[*argument], Term::Function(_));
                    self.add(from, &ids, Some(site).filter(|_| !is_lambda), true);
                }
            }
        }
    }

    /// A name that is not called here may lead to a call all the same.
    fn add_mention(&mut self, term: TermId, site: &'a Site) {
        let program = self.resolver.program;
        if program.arguments.contains_key(&term) {
            return;
        }
        for alternative in self.resolver.value(term).alternatives() {
            let targets = match (alternative, site.function) {
                (Value::Functions(ids), _) => {
                    self.passed.extend(ids);
                    ids.clone()
                }
                (Value::Loose(name), _) if program.is_dynamic() => {
                    let mut properties = self.methods_named(name);
                    properties.retain(|id| program.functions[*id].is_implicit);
                    properties
                }
                // `"" + next` calls `toString`, and `x in self.left` calls `__contains__`.
                (Value::Instance(class), Some(from)) => {
                    let function = &program.functions[from];
                    let is_operator = function.is_implicit && function.name != "__init__";
                    let is_other =
                        !program.is_dynamic() || matches!(program.terms[term], Term::Member(..));
                    let may_repeat = (is_operator && program.grammar == Grammar::Python)
                        || function.name == "toString";
                    Vec::from_iter(
                        (may_repeat && is_other && function.class == Some(*class)).then_some(from),
                    )
                }
                _ => continue,
            };
            if let Some(from) = site.function {
                self.add(from, &targets, None, false);
            }
        }
    }

    fn methods_named(&self, name: &str) -> Vec<FunctionId> {
        let all = self.methods.get(name).into_iter().flatten();
        all.copied().take(MOST_TARGETS).collect()
    }

    /// The callee is a pointer, an item of a table, or a method that only a subclass has.
    fn add_unknown(&mut self, from: FunctionId, callee: TermId) {
        let program = self.resolver.program;
        let targets = match &program.terms[callee] {
            Term::Member(owner, name) if program.grammar != Grammar::C => {
                let is_own = matches!(self.resolver.value(*owner), Value::Instance(_));
                if !is_own || !program.is_dynamic() || name.starts_with("__") {
                    return;
                }
                self.methods_named(name)
            }
            _ => self.passed.iter().copied().take(MOST_TARGETS).collect(),
        };
        self.add(from, &targets, None, false);
    }

    /// A call on an unknown object is sure only if no other method of that name exists.
    fn add_loose(&mut self, from: FunctionId, name: &str, site: &'a Site, is_one: bool) {
        let program = self.resolver.program;
        let targets = self.methods_named(name);
        let is_standard = !self.resolver.library.owners_of(name).is_empty();
        // The tables list the methods of Python and JavaScript best, and there types are unwritten.
        let is_unique = program.is_dynamic() && !is_standard && !self.has_strange_objects;
        let is_common = name.starts_with("__") || OF_OPEN_MODULES.split(' ').any(|it| it == name);
        self.add(
            from,
            &targets,
            Some(site),
            is_one && is_unique && !is_common,
        );
    }

    /// A call of a method may reach its overrides, unless it is made through `super` or a class.
    fn add_overrides(&mut self, from: FunctionId, callee: TermId, targets: &[FunctionId]) {
        let program = self.resolver.program;
        if let Term::Member(owner, _) = program.terms[callee]
            && matches!(
                self.resolver.value(owner),
                Value::Super(_) | Value::Class(_)
            )
        {
            return;
        }
        for target in targets.iter().map(|id| &program.functions[*id]) {
            let Some(base) = target.class.filter(|_| target.name != CONSTRUCTOR) else {
                continue;
            };
            let mut overrides = self.methods_named(&target.name);
            overrides.retain(|id| {
                let function = &program.functions[*id];
                function.parameters.len() == target.parameters.len()
                    && function
                        .class
                        .is_some_and(|class| self.derives(class, base))
            });
            self.add(from, &overrides, None, false);
        }
    }

    fn derives(&mut self, class: ScopeId, base: ScopeId) -> bool {
        let (mut all, mut next) = (vec![class], 0);
        while let Some(class) = all.get(next).filter(|_| next < MOST_TARGETS) {
            for term in &self.resolver.program.scopes[*class].bases {
                if let Value::Class(above) | Value::Instance(above) = self.resolver.exported(*term)
                {
                    all.push(above);
                }
            }
            next += 1;
        }
        all[1..].contains(&base)
    }
}

fn members(program: &Program, class: ScopeId, name: &str) -> Vec<FunctionId> {
    let bindings = program.scopes[class].names.get(name).into_iter().flatten();
    let function = |id: &usize| match program.terms[program.bindings[*id].value] {
        Term::Function(function) => Some(function),
        _ => None,
    };
    bindings.filter_map(function).collect()
}

/// For each function, a number that it shares with those on a circle with it (Kosaraju's method).
fn components<'e>(count: usize, edges: impl Iterator<Item = &'e Edge<'e>>) -> Vec<Option<usize>> {
    let (mut forward, mut backward) = (vec![Vec::new(); count], vec![Vec::new(); count]);
    for edge in edges {
        forward[edge.from].push(edge.to);
        backward[edge.to].push(edge.from);
    }
    let (mut finished, mut is_seen) = (Vec::new(), vec![false; count]);
    for start in 0..count {
        let mut path =
            Vec::from_iter((!std::mem::replace(&mut is_seen[start], true)).then_some(start));
        while let Some(&last) = path.last() {
            match forward[last].pop() {
                Some(next) if !std::mem::replace(&mut is_seen[next], true) => path.push(next),
                Some(_) => {}
                None => finished.extend(path.pop()),
            }
        }
    }
    let mut numbers = vec![None; count];
    for start in finished.into_iter().rev() {
        let mut unread = vec![start];
        while let Some(next) = unread.pop() {
            if numbers[next].is_none() {
                numbers[next] = Some(start);
                unread.append(&mut backward[next]);
            }
        }
    }
    numbers
}
