//! What a term stands for, as far as that can be told without running the program.

use super::program::{FunctionId, ScopeId};

const MOST_ALTERNATIVES: usize = 8;

/// The meaning of a term.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Value {
    Unknown,
    Null,
    Number(String),
    /// A module, type or function that is not the program's own.
    Foreign(Foreign),
    /// An object of such a type.
    Object(Foreign),
    /// A member of this name, of something unknown.
    Loose(String),
    Namespace(ScopeId),
    Class(ScopeId),
    Instance(ScopeId),
    /// `this`, seen as one of its class's bases.
    Super(ScopeId),
    Array(Box<Value>),
    /// The overloads that fit.
    Functions(Vec<FunctionId>),
    /// One of these, or something else.
    Either(Vec<Value>),
}

/// A name from a library.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Foreign {
    pub path: String,
    /// An object of each of its type arguments.
    pub arguments: Vec<Value>,
    /// The tables lack it, and a wildcard may have imported it.
    pub is_guess: bool,
    /// The student has it from a provided file.
    pub is_lent: bool,
    /// It was reached through an object, so its type was not written here.
    pub is_on_object: bool,
}

impl Foreign {
    pub fn new(path: impl Into<String>) -> Self {
        Self {
            path: path.into(),
            ..Self::default()
        }
    }

    /// Another name that is reached through this one.
    pub fn leading_to(&self, path: impl Into<String>) -> Self {
        Self {
            is_guess: self.is_guess,
            is_lent: self.is_lent,
            is_on_object: self.is_on_object,
            ..Self::new(path)
        }
    }
}

impl Value {
    /// What is left of several values of which any may be the true one.
    pub fn join(values: impl IntoIterator<Item = Self>) -> Self {
        let mut all: Vec<Self> = Vec::new();
        for value in values {
            if let (Some(Self::Object(known)), Self::Object(new)) = (all.first_mut(), &value)
                && known.path == new.path
            {
                known.is_lent |= new.is_lent;
                if known.arguments != new.arguments {
                    known.arguments.clear();
                }
            } else if value != Self::Null && all.len() <= MOST_ALTERNATIVES && !all.contains(&value)
            {
                all.push(value);
            }
        }
        if all.len() > 1 {
            return Self::either(all);
        }
        all.pop().unwrap_or(Self::Null)
    }

    /// Keeps what can be called or has a name. Of mixed objects, nothing is known.
    pub fn either(values: impl IntoIterator<Item = Self>) -> Self {
        let flat = values.into_iter().flat_map(|value| match value {
            Self::Either(inner) => inner,
            Self::Foreign(_) | Self::Functions(_) | Self::Class(_) | Self::Loose(_) => vec![value],
            _ => Vec::new(),
        });
        let kept = Vec::from_iter(flat.take(MOST_ALTERNATIVES));
        if kept.is_empty() {
            Self::Unknown
        } else {
            Self::Either(kept)
        }
    }

    pub fn alternatives(&self) -> &[Self] {
        match self {
            Self::Either(all) => all,
            _ => std::slice::from_ref(self),
        }
    }

    /// An object of this type.
    pub fn instance(self) -> Self {
        match self {
            Self::Foreign(foreign) => Self::Object(foreign),
            Self::Class(class) => Self::Instance(class),
            Self::Array(item) => Self::Array(Box::new(item.instance())),
            Self::Number(_) | Self::Object(_) | Self::Instance(_) => self,
            _ => Self::Unknown,
        }
    }

    pub fn lent(mut self) -> Self {
        if let Self::Foreign(foreign) | Self::Object(foreign) = &mut self {
            foreign.is_lent = true;
        }
        self
    }

    /// The number of its parts. A chain of aliases can double that at every step.
    pub fn size(&self) -> usize {
        1 + match self {
            Self::Foreign(foreign) | Self::Object(foreign) => {
                foreign.path.len() / 16 + foreign.arguments.iter().map(Self::size).sum::<usize>()
            }
            Self::Array(item) => item.size(),
            Self::Either(all) => all.iter().map(Self::size).sum(),
            _ => 0,
        }
    }
}
