//! What Node needs beyond commands.

use super::interface::Runtime;
use crate::language::source_file::{Origin, SourceFile};
use crate::language::sources::Sources;

const MANIFEST: &str = "package.json";

/// JavaScript on Node.
pub struct Node;

impl Runtime for Node {
    /// At a terminal, `readline` takes over the screen.
    fn needs_plain_output(&self) -> bool {
        true
    }

    /// Node 22 and later take a `.js` file with `import` for a module. Earlier versions must be
    /// told.
    fn adapt(&self, sources: &mut Sources) {
        let is_module = |file: &SourceFile| {
            let text = file.text();
            (text.contains("import") || text.contains("export"))
                && file.outline().is_ecmascript_module
        };
        let scripts = || {
            sources
                .files
                .iter()
                .filter(|file| file.name.ends_with(".js"))
        };
        let are_modules = scripts().any(is_module)
            && scripts().all(|file| {
                is_module(file)
                    || !file
                        .outline()
                        .mentions_any(&["require", "module", "exports"])
            });
        if are_modules && !sources.data.iter().any(|file| file.name == MANIFEST) {
            let manifest = br#"{"type": "module"}"#.to_vec();
            sources.data.push(SourceFile::verbatim(
                MANIFEST.into(),
                manifest,
                Origin::Provided,
            ));
        }
    }
}
