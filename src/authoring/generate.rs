//! Generates one legal input of a problem.

use crate::engine::Engine;
use crate::model::{Error, Result};
use crate::problem::Problem;
use crate::search::InputTools;
use crate::spec::Scale;

/// How often the spec draws again when a validator program refuses its input.
const DRAWS: u64 = 300;

/// The input for `seed`. A generator program makes it, unless `pins` or `size` need the spec.
pub fn generate(
    engine: &Engine,
    problem: &Problem,
    seed: u64,
    pins: &[String],
    size: Option<Scale>,
) -> Result<Vec<u8>> {
    let inputs = InputTools::open(engine, problem)?;
    let needs_spec = !pins.is_empty() || size.is_some();
    match (&inputs.spec, inputs.generator) {
        (_, Some(generator)) if !needs_spec => {
            inputs.run_generator(&mut engine.runner(), generator, seed)
        }
        (Some(spec), _) => {
            let drawn =
                inputs.draw(&mut engine.runner(), &spec.pinned(pins)?, seed, size, DRAWS)?;
            drawn.ok_or_else(|| {
                Error::input(format!("the validator refused {DRAWS} inputs in a row"))
                    .help("tighten input.spec, or name a generator in problem.toml")
            })
        }
        (None, Some(_)) => Err(Error::input("--set and --size need an input.spec")
            .help("a generator program takes only --seed")),
        (None, None) => Err(inputs.missing_tool("generator")),
    }
}
