//! Finds the calls that lie on a circle of calls.

use std::collections::{HashMap, HashSet};

use super::program::{CONSTRUCTOR, FunctionId, Program, ScopeId, Site, Term, TermId};
use super::resolver::Resolver;
use super::value::Value;
use crate::language::syntax::Grammar;

/// These call the function that they are given before they return.
const CALL_AT_ONCE: &str = "forEach map flatMap filter reduce some every find findIndex for_each \
    any_of all_of transform accumulate anyMatch allMatch mapToInt mapToLong mapToObj ifPresent \
    computeIfAbsent sum min max sorted from";
/// The runtime calls these.
const CALLED_BY_RUNTIME: &str = "main toString equals hashCode valueOf toJSON next begin end";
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
        edges: Vec::new(),
    };
    for (id, function) in program.functions.iter().enumerate() {
        if function.class.is_some() || program.members.contains(&function.name) {
            graph.methods.entry(&function.name).or_default().push(id);
        }
        // A lambda may be called by whoever gets it.
        if let Some(outer) = function.outer.filter(|_| function.name.is_empty()) {
            graph.add(outer, &[id], None, false);
        }
    }
    for (callee, site) in &program.calls {
        graph.add_call(*callee, site);
    }
    for (term, site) in &program.references {
        graph.add_mention(*term, site);
    }
    let count = program.functions.len();
    let possible = components(count, graph.edges.iter());
    let sure = components(count, graph.edges.iter().filter(|edge| edge.is_sure));
    let reached = reached(program, &graph.edges);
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
                Value::Loose(name) => self.add_loose(from, name, site, is_one),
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

    /// A function that is passed on may be called.
    fn add_mention(&mut self, term: TermId, site: &'a Site) {
        let program = self.resolver.program;
        let Some(from) = site
            .function
            .filter(|_| !program.arguments.contains_key(&term))
        else {
            return;
        };
        for alternative in self.resolver.value(term).alternatives() {
            if let Value::Functions(ids) = alternative {
                self.add(from, ids, None, false);
            }
        }
    }

    /// A call on an unknown object is sure only if no other method of that name exists.
    fn add_loose(&mut self, from: FunctionId, name: &str, site: &'a Site, is_one: bool) {
        let program = self.resolver.program;
        let targets = self.methods.get(name).cloned().unwrap_or_default();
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
            let mut overrides = self
                .methods
                .get(target.name.as_str())
                .cloned()
                .unwrap_or_default();
            overrides.truncate(MOST_TARGETS);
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

/// Which functions may run. Any mention of a function's name counts as a call of it.
fn reached(program: &Program, edges: &[Edge]) -> Vec<bool> {
    let functions = &program.functions;
    let starts = |(callee, site): &(TermId, Site)| {
        let name = program.last_name(*callee);
        site.function.is_none() && matches!(name, "print" | "input" | "log" | "write" | "main")
    };
    let has_start = match program.grammar {
        Grammar::Python | Grammar::JavaScript => program.calls.iter().any(starts),
        _ => functions.iter().any(|function| function.name == "main"),
    };
    let is_dynamic =
        |name: &str| matches!(name, "eval" | "exec" | "getattr" | "globals" | "invoke");
    let mut mentions: HashMap<Option<FunctionId>, Vec<&str>> = HashMap::new();
    for (term, site) in &program.references {
        mentions
            .entry(site.function)
            .or_default()
            .push(program.last_name(*term));
    }
    if !has_start || program.is_partial || mentions.values().flatten().any(|it| is_dynamic(it)) {
        return vec![true; functions.len()];
    }
    // An import or a pattern may give a function another name.
    let referred = HashSet::<TermId>::from_iter(program.references.iter().map(|it| it.0));
    let terms = program.terms.iter().enumerate();
    let imported = HashSet::<&str>::from_iter(terms.filter_map(|(id, term)| match term {
        Term::Import(path, _) => path.rsplit('.').next(),
        Term::Member(_, name) if !referred.contains(&id) => Some(name.as_str()),
        _ => None,
    }));
    let mut named: HashMap<&str, Vec<FunctionId>> = HashMap::new();
    let mut next: HashMap<Option<FunctionId>, Vec<FunctionId>> = HashMap::new();
    for (id, function) in functions.iter().enumerate() {
        let name = function.name.as_str();
        // A library may call a method of a class that extends one of its own.
        let has_base = |class: ScopeId| !program.scopes[class].bases.is_empty();
        let is_root = function.is_implicit
            || program.is_provided(function.file)
            || name.starts_with('<')
            || function.class.is_some_and(has_base)
            || CALLED_BY_RUNTIME.split(' ').any(|it| it == name)
            || program.doubtful_words.contains(name)
            || imported.contains(name);
        if is_root || name.is_empty() {
            next.entry(function.outer.filter(|_| !is_root))
                .or_default()
                .push(id);
        }
        named.entry(name).or_default().push(id);
    }
    for edge in edges {
        next.entry(Some(edge.from)).or_default().push(edge.to);
    }
    let (mut seen, mut unread) = (HashSet::new(), vec![None]);
    while let Some(function) = unread.pop() {
        let names = mentions.remove(&function).unwrap_or_default().into_iter();
        let by_name = names
            .filter(|it| !it.is_empty())
            .filter_map(|it| named.remove(it))
            .flatten();
        let targets = by_name.chain(next.remove(&function).unwrap_or_default());
        unread.extend(targets.filter(|id| seen.insert(*id)).map(Some));
    }
    (0..functions.len()).map(|id| seen.contains(&id)).collect()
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
