//! A `[languages.ID]` table, as it is written.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::time::Duration;

use schemars::JsonSchema;
use serde::{Deserialize, Deserializer, de};

use crate::model::{Size, Time};

macro_rules! language_table {
    ($($(#[$about:meta])* $key:ident: $kind:ty,)*) => {
        /// A language. A table for a built-in one changes only the keys that it gives.
        #[derive(Clone, Debug, Default, Deserialize, JsonSchema)]
        #[serde(deny_unknown_fields)]
        pub struct LanguageTable {
            /// Variables for the compiler and the program, added to those of the built-in language.
            #[serde(default)]
            pub env: BTreeMap<String, String>,
            $($(#[$about])* pub $key: Option<$kind>,)*
        }

        impl LanguageTable {
            /// This table, with what it leaves out taken from `base`.
            pub fn over(self, base: &Self) -> Self {
                let env = base.env.clone().into_iter().chain(self.env).collect();
                Self { env, $($key: self.$key.or_else(|| base.$key.clone()),)* }
            }
        }
    };
}

language_table! {
    /// The name that is shown.
    name: String,
    /// Other names for `--language`.
    aliases: Vec<String>,
    /// Another language's id, whose keys this one starts from.
    like: String,
    /// Extensions of source files, without the dot. Of two languages with the same one, yours is
    /// chosen first.
    extensions: Vec<String>,
    /// Extensions of files that are copied beside the sources, but not compiled.
    headers: Vec<String>,
    /// Extensions of another language's sources that are compiled along, as C is with C++.
    companions: Vec<String>,
    /// Names of files that are left out of a build.
    ignore: Vec<String>,
    /// Interpreters whose name on a `#!` line, with any version after it, means this language.
    shebangs: Vec<String>,
    /// A regular expression that matches a source which can be started.
    entry: String,
    /// The command that builds. What it leaves in its folder is kept.
    compile: Vec<String>,
    /// Arguments of `compile` that are dropped on a machine where the self-test fails with them.
    optional: Vec<String>,
    /// The CPU time that building may take; 30 s by default.
    compile_time: Time,
    /// C++ headers that are worth precompiling when several sources begin with them, the likeliest first.
    precompile: Vec<String>,
    /// A command that prints `NAME=value` lines: variables with which the runtime starts sooner.
    quick_start: Vec<String>,
    /// A command that checks the syntax of one `{source}`.
    check: Vec<String>,
    /// The command that runs the program.
    run: Vec<String>,
    /// Other programs that the commands start.
    needs: Vec<String>,
    /// Other files and folders that the commands read.
    read: Vec<PathBuf>,
    /// A command that prints where its program, if that is a shim, really is or is installed.
    locate: Vec<String>,
    /// A command that prints the toolchain's version.
    version: Vec<String>,
    /// How to install the toolchain.
    install: String,
    /// Multiplies a problem's time limit.
    time_factor: Factor,
    /// Is added to the time limit, after the factor.
    #[schemars(with = "Option<String>")]
    extra_time: Extra<Time>,
    /// Multiplies a problem's memory limit.
    memory_factor: Factor,
    /// Is added to the memory limit, after the factor.
    #[schemars(with = "Option<String>")]
    extra_memory: Extra<Size>,
    /// Words on standard error by which the runtime says that it ran out of memory.
    out_of_memory: Vec<String>,
    /// A program that reads two numbers on a line and prints their sum.
    self_test: String,
}

/// What a limit is multiplied by, from 0.01 to 100.
#[derive(Clone, Copy, Debug, JsonSchema)]
pub struct Factor(pub f64);

impl<'de> Deserialize<'de> for Factor {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        match f64::deserialize(deserializer)? {
            factor if (0.01..=100.0).contains(&factor) => Ok(Self(factor)),
            factor => Err(de::Error::custom(format!(
                "`{factor}` is out of range: a factor is from 0.01 to 100"
            ))),
        }
    }
}

/// A time or size that, unlike a limit, can be zero.
#[derive(Clone, Copy, Debug)]
pub struct Extra<T>(pub Option<T>);

impl<'de, T: std::str::FromStr<Err = String>> Deserialize<'de> for Extra<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let text = match toml::Value::deserialize(deserializer)? {
            toml::Value::String(text) => text,
            other => other.to_string(),
        };
        if text
            .trim()
            .trim_end_matches(char::is_alphabetic)
            .trim_end()
            .parse()
            == Ok(0.0)
        {
            return Ok(Self(None));
        }
        text.parse()
            .map(|value| Self(Some(value)))
            .map_err(de::Error::custom)
    }
}

impl Extra<Time> {
    pub fn duration(self) -> Duration {
        self.0.map_or(Duration::ZERO, |time| time.0)
    }
}
