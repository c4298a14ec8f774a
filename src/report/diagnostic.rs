//! An error as a compiler would show it: message, place, source line and remedy.

use annotate_snippets::{AnnotationKind, Level, Origin, Renderer, Snippet};

use crate::files;
use crate::model::Error;
use crate::model::text::printable;

pub fn render(error: &Error, colour: bool) -> String {
    let path = error
        .path
        .as_deref()
        .map(|path| printable(&files::name_of(&files::shortened(path))).into_owned());
    let message = match (&path, error.line) {
        (Some(path), None) => format!("{path}: {}", printable(&error.message)),
        _ => printable(&error.message).into_owned(),
    };
    let mut group = annotate_snippets::Group::with_title(Level::ERROR.secondary_title(message));
    match (&error.excerpt, path, error.line) {
        (Some(excerpt), path, _) => {
            let marked = AnnotationKind::Primary.span(excerpt.span.clone());
            group = group.element(Snippet::source(&excerpt.text).path(path).annotation(marked));
        }
        (None, Some(path), Some(line)) => group = group.element(Origin::path(path).line(line)),
        _ => {}
    }
    if let Some(help) = &error.help {
        group = group.element(Level::HELP.message(printable(help)));
    }
    let renderer = if colour {
        Renderer::styled()
    } else {
        Renderer::plain()
    };
    renderer.render(&[group])
}
