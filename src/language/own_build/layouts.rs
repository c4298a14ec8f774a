//! The other ways to lay out a project, for a build that has failed in the first.

use crate::language::sources::Sources;

/// The first layout has every folder that was handed in, and a renamed source under both names. But
/// `mkdir obj` fails where that folder is, and `cc *.c` where a source is twice.
pub fn other_layouts(sources: &Sources) -> Vec<Sources> {
    let without_twin = |side: usize| {
        let mut layout = sources.clone();
        let is_kept = |name: &String| !sources.twins.iter().any(|twin| twin[side] == *name);
        layout.files.retain(|file| is_kept(&file.name));
        layout.compiled.retain(is_kept);
        layout
    };
    let mut layouts = vec![sources.clone()];
    if !sources.twins.is_empty() {
        layouts.extend([without_twin(1), without_twin(0)]);
    }
    if !sources.empty_folders.is_empty() {
        let mut bare = layouts.clone();
        bare.iter_mut().for_each(|it| it.empty_folders.clear());
        layouts.append(&mut bare);
    }
    layouts.split_off(1)
}

/// Whether a build's words may be about the layout, so that those of another tell the student more.
pub fn may_blame_layout(message: &str) -> bool {
    let signs = ["multiple definition", "duplicate class", "File exists"];
    signs.iter().any(|sign| message.contains(sign))
}
