//! The part of the file system that a cell can read. Mounts and Landlock rules are both made from
//! it.

use std::ffi::OsString;
use std::fs;
use std::os::fd::{AsFd, BorrowedFd};
use std::path::{Component, Path, PathBuf};
use std::sync::LazyLock;

use rustix::fs::{AtFlags, Dir, Mode, OFlags};
use serde::{Deserialize, Serialize};

/// What programs need of the system. Not all of `/usr`, where containers keep their work
/// (`/usr/src/app`).
const SYSTEM: &str = "/bin /sbin /lib /lib64 /usr/bin /usr/sbin /usr/lib /usr/lib64 /usr/libexec /usr/include \
    /usr/share /usr/local/bin /usr/local/lib /usr/local/lib64 /usr/local/libexec /usr/local/include \
    /etc/alternatives /etc/ld.so.cache /etc/ssl/openssl.cnf /etc/pki/tls/openssl.cnf /etc/crypto-policies \
    /nix/store /gnu/store";

static SYSTEM_VIEW: LazyLock<View> = LazyLock::new(|| {
    let mut view = View::default();
    SYSTEM
        .split_whitespace()
        .for_each(|path| view.add(Path::new(path)));
    view
});

/// The files and folders that a cell shows to its runs.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct View {
    /// Files and folders, by their real paths; none lies in another.
    pub paths: Vec<OsString>,
    /// Symbolic links on the way to them, and where each points.
    pub links: Vec<(OsString, OsString)>,
}

impl View {
    /// The system and `read`, less whatever of `hidden` lies inside them.
    pub fn of(read: &[PathBuf], hidden: &[PathBuf]) -> Self {
        let mut view = SYSTEM_VIEW.clone();
        read.iter().for_each(|path| view.add(path));
        for path in std::mem::take(&mut view.paths) {
            view.carve(path.into(), hidden);
        }
        view.paths.sort_by(|a, b| Path::new(a).cmp(Path::new(b)));
        view.paths
            .dedup_by(|inner, outer| Path::new(inner).starts_with(outer));
        view.links.sort();
        view.links.dedup();
        view
    }

    /// Whether `path` lies in the view, or on the way to it.
    pub fn touches(&self, path: &Path) -> bool {
        let mut shown = self
            .paths
            .iter()
            .chain(self.links.iter().map(|(link, _)| link))
            .map(Path::new);
        shown.any(|shown| path.starts_with(shown) || shown.starts_with(path))
    }

    fn add(&mut self, path: &Path) {
        const MOST_LINKS: usize = 40;
        if let Some(real) = self.resolve(PathBuf::from("/"), path, MOST_LINKS) {
            self.paths.push(real.into());
        }
    }

    /// Like `canonicalize`, but remembers the links that it passes.
    fn resolve(&mut self, mut real: PathBuf, path: &Path, links_left: usize) -> Option<PathBuf> {
        for part in path.components() {
            if part == Component::ParentDir {
                real.pop();
                continue;
            }
            real.push(part);
            if real.symlink_metadata().ok()?.is_symlink() {
                let target = real.read_link().ok()?;
                self.links
                    .push((real.clone().into(), target.clone().into()));
                real.pop();
                real = self.resolve(real, &target, links_left.checked_sub(1)?)?;
            }
        }
        Some(real.components().collect())
    }

    /// Landlock cannot deny a subfolder, so a folder that holds something hidden is replaced by its
    /// other entries.
    fn carve(&mut self, path: PathBuf, hidden: &[PathBuf]) {
        if !hidden
            .iter()
            .any(|secret| secret.starts_with(&path) && *secret != path)
        {
            return self.paths.push(path.into());
        }
        for entry in fs::read_dir(&path)
            .into_iter()
            .flatten()
            .flatten()
            .map(|entry| entry.path())
        {
            match entry.read_link() {
                Ok(target) => self.links.push((entry.into(), target.into())),
                Err(_) if hidden.contains(&entry) => {}
                Err(_) => self.carve(entry, hidden),
            }
        }
    }
}

/// Removes a folder that a run could write to: it follows no link, and opens folders that were made
/// unreadable.
pub fn remove_tree(path: &Path) {
    fn remove(parent: BorrowedFd, name: impl rustix::path::Arg + Copy) -> rustix::io::Result<()> {
        if rustix::fs::unlinkat(parent, name, AtFlags::empty()) != Err(rustix::io::Errno::ISDIR) {
            return Ok(());
        }
        rustix::fs::chmodat(parent, name, Mode::RWXU, AtFlags::empty())?;
        let flags = OFlags::DIRECTORY | OFlags::NOFOLLOW | OFlags::CLOEXEC;
        let names: Vec<_> = Dir::new(rustix::fs::openat(parent, name, flags, Mode::empty())?)?
            .flatten()
            .collect();
        let folder = rustix::fs::openat(parent, name, flags, Mode::empty())?;
        for entry in names
            .iter()
            .filter(|entry| ![c".", c".."].contains(&entry.file_name()))
        {
            remove(folder.as_fd(), entry.file_name())?;
        }
        rustix::fs::unlinkat(parent, name, AtFlags::REMOVEDIR)
    }
    // What stays behind is swept with the cache's other leftovers.
    let _ = remove(rustix::fs::CWD, path);
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_hidden_folder_is_carved_out_and_no_link_leads_back_in() {
        let temp = tempfile::tempdir().unwrap();
        let root = temp.path().canonicalize().unwrap();
        for folder in ["tools/bin", "tools/work/problems", "tools/work/venv"] {
            fs::create_dir_all(root.join(folder)).unwrap();
        }
        std::os::unix::fs::symlink("work/problems", root.join("tools/shortcut")).unwrap();
        std::os::unix::fs::symlink("tools", root.join("current")).unwrap();
        let view = View::of(
            &[root.join("current"), root.join("tools/work/venv")],
            &[root.join("tools/work")],
        );
        let inside: Vec<_> = view
            .paths
            .iter()
            .filter_map(|path| Path::new(path).strip_prefix(&root).ok())
            .collect();
        assert_eq!(
            inside,
            [Path::new("tools/bin"), Path::new("tools/work/venv")]
        );
        assert!(
            view.links
                .contains(&(root.join("current").into(), "tools".into()))
        );
    }
}
