//! Reads a spec from its file, and adds the constraints of `--set` to it.

use std::path::Path;

use super::compile::compile;
use super::compiled::{Kind, Slot, Spec};
use super::distribution::ends;
use super::lexer::{self, SpecError, Token};
use super::sampler::Shape;
use crate::files;
use crate::model::{Error, Result, Size, text};

const LARGEST_SPEC: Size = Size::kib(64);

impl Spec {
    pub fn read(path: &Path) -> Result<Self> {
        let spec = Self::from_bytes(&files::read_bytes(path, LARGEST_SPEC)?)
            .map_err(|error| error.at(path))?;
        Ok(Self {
            path: path.to_owned(),
            ..spec
        })
    }

    pub fn from_bytes(bytes: &[u8]) -> Result<Self> {
        let text = decoded(bytes);
        compile(&text, false).map_err(|error| located(error, &text))
    }

    /// This spec with more constraints. `N=max` and `N=min` choose whatever end the other values
    /// leave.
    pub fn pinned(&self, pins: &[String]) -> Result<Self> {
        let mut text = self.open_text();
        let pins_start = text.len();
        let mut extremes = Vec::new();
        for pin in pins {
            match pin
                .split_once('=')
                .map(|(name, end)| (name.trim(), end.trim()))
            {
                Some((name, end @ ("max" | "min"))) => {
                    extremes.push((self.pinned_slot(pin, name)?, end == "max"))
                }
                _ => text += &format!("{}\n", text::nfc(pin)),
            }
        }
        match compile(&text, true) {
            Ok(spec) => Ok(Self {
                path: self.path.clone(),
                extremes,
                ..spec
            }),
            Err(error) if error.span.start >= pins_start => {
                let span = error.span.start - pins_start..error.span.end - pins_start;
                Err(located(SpecError { span, ..error }, &text[pins_start..]).at("--set"))
            }
            Err(error) => Err(located(error, &text).at(&self.path)),
        }
    }

    /// This spec with the constraints in a group's file. That may repeat the layout above them.
    pub fn narrowed(&self, path: &Path) -> Result<Self> {
        let own = decoded(&files::read_bytes(path, LARGEST_SPEC)?);
        let skipped = divider_end(&own).unwrap_or(0);
        let text = self.open_text();
        match compile(&format!("{text}{}\n", &own[skipped..]), true) {
            Ok(spec) => Ok(Self {
                path: self.path.clone(),
                ..spec
            }),
            Err(error) => {
                let own_place =
                    |at: usize| (at.saturating_sub(text.len()) + skipped).min(own.len());
                let span = own_place(error.span.start)..own_place(error.span.end);
                Err(located(SpecError { span, ..error }, &own).at(path))
            }
        }
    }

    /// This spec with a shape for its tree or graph.
    pub fn shaped(self, shape: Option<Shape>) -> Result<Self> {
        if shape.is_some() && !self.has_graph() {
            return Err(
                Error::input("--shape needs a tree or a graph, and the spec has none")
                    .at(&self.path)
                    .help("name one with `tree (u, v) on N`, `graph (u, v) on N` or `tree P`"),
            );
        }
        Ok(Self { shape, ..self })
    }

    /// For each bound, the spec of the inputs that reach it.
    pub fn at_bounds(&self) -> Vec<Self> {
        let bounds = self.unreached(&[]).into_iter();
        bounds
            .filter_map(|bound| self.pinned(&[bound.text]).ok())
            .collect()
    }

    /// The spec of inputs that are full of these integers. `None` if no value can be one of them.
    pub fn favouring(&self, favourites: &[i128]) -> Option<Self> {
        let integers = self.variables.iter().filter(|it| it.kind == Kind::Integer);
        integers
            .map(|variable| ends(self.slots[variable.value].range, 0))
            .find(|&(low, high)| favourites.iter().any(|it| (low..=high).contains(it)))?;
        Some(Self {
            favourites: favourites.to_vec(),
            ..self.pinned(&[]).ok()?
        })
    }

    /// Its text, ready for more constraints.
    fn open_text(&self) -> String {
        let divider = divider_end(&self.text).map_or("---\n", |_| "");
        format!("{}\n{divider}", self.text)
    }

    fn pinned_slot(&self, pin: &str, name: &str) -> Result<Slot> {
        self.slots
            .iter()
            .position(|slot| slot.name == name)
            .ok_or_else(|| {
                let variables = self
                    .variables
                    .iter()
                    .filter(|variable| !variable.is_literal());
                let names = variables.map(|variable| variable.name.as_str());
                Error::input(format!("--set {pin}: the layout has no `{name}`"))
                    .suggest(name, names)
            })
    }
}

fn decoded(bytes: &[u8]) -> String {
    text::nfc(&text::unix_newlines(&text::decode(bytes).0))
}

fn divider_end(text: &str) -> Option<usize> {
    let tokens = lexer::tokens(text).ok()?;
    let divider = tokens
        .into_iter()
        .find(|(token, _)| *token == Token::Divider);
    divider.map(|(_, span)| span.end)
}

/// The error as the user sees it, with the line of `text` that it is about.
fn located(
    SpecError {
        span,
        message,
        help,
    }: SpecError,
    text: &str,
) -> Error {
    let error = Error::input(message).span(text, span);
    match help {
        Some(help) => error.help(help),
        None => error,
    }
}
