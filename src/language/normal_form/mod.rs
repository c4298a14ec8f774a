//! A program with all taken out of it that a copier changes at no cost: its own names, its layout,
//! the order of its functions, the spelling of its loops and comparisons, and its dead code.
//!
//! What is left is a list of statements, each a small tree. One reading serves all grammars.

mod dead_code;
mod form;
mod names;
mod statements;
mod terms;
mod tokens;
mod tree;

pub use form::{NormalForm, Statement, Term, hash};

use super::syntax::Grammar;
use tree::SyntaxTree;

/// `files` are the texts of one program.
pub fn of<'a>(files: &[(&'a str, Option<Grammar>)], extent: Extent) -> NormalForm<'a> {
    let mut form = NormalForm::default();
    let mut trees = Vec::new();
    for (file, &(text, grammar)) in files.iter().enumerate() {
        match grammar.and_then(|grammar| SyntaxTree::parse(file, text, grammar)) {
            Some(tree) => trees.push(tree),
            None => tokens::read(file, text, &mut form),
        }
    }
    let names = names::Names::declared_in(&trees);
    let mut reader = statements::Reader::new(&names, &mut form);
    trees.iter().for_each(|tree| reader.read(tree));
    let functions = reader.into_functions();
    if extent != Extent::Fragment {
        dead_code::remove(&mut form, &functions, extent == Extent::Program);
    }
    form
}

/// How much of a program some files are, which decides what is dead in them.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Extent {
    /// It is only ever run from its start, so a function that it never calls is dead.
    Program,
    /// Something else may call any of its functions.
    Functions,
    /// It is yet to be filled in, so nothing is dead.
    Fragment,
}
