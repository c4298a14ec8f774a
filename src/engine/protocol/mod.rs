//! The ways in which a program is driven through a case. A checker then says whether the result is
//! right.

mod batch;
mod interactive;
mod interface;
mod terminal;
mod transcript;

pub use batch::Batch;
use interactive::Interactive;
pub use interface::{Attempt, Folder, Protocol};
pub use terminal::Typed;

use super::build::Builder;
use crate::model::Result;
use crate::problem::{InputMode, Problem};

/// The protocol that a problem asks for, with its own programs built.
pub fn of<'a>(problem: &'a Problem, builder: &Builder) -> Result<Box<dyn Protocol + 'a>> {
    Ok(match &problem.interactor {
        Some(tool) => Box::new(Interactive {
            tool,
            interactor: builder.build_tool(tool)?,
        }),
        None if problem.settings.input_mode == InputMode::Terminal => Box::new(Typed::ByLine),
        None => Box::new(Batch),
    })
}
