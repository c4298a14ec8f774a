//! Moves the helper into new namespaces, as their process 1, with a root that holds only its view.

use std::ffi::CString;
use std::fs;
use std::os::unix::ffi::OsStrExt;
use std::os::unix::fs::symlink;
use std::path::{Path, PathBuf};

use rustix::mount::{self, MountFlags, MountPropagationFlags, UnmountFlags};

use super::landlock;
use super::scratch::WRITABLE;
use super::step::{Doing, Step};
use crate::sandbox::MOST_FILES;
use crate::sandbox::linux::sys;
use crate::sandbox::linux::view::View;

/// Any id but 0, so that a run loses its capabilities when its program starts.
const USER: u32 = 1000;

pub fn enter(root: &Path, view: &View, scratch_size: u64) -> Step<()> {
    let (user, group) = (
        rustix::process::geteuid().as_raw(),
        rustix::process::getegid().as_raw(),
    );
    sys::enter_namespaces().doing("create namespaces")?;
    fs::write("/proc/self/setgroups", "deny")
        .and_then(|()| fs::write("/proc/self/uid_map", format!("{USER} {user} 1")))
        .and_then(|()| fs::write("/proc/self/gid_map", format!("{USER} {group} 1")))
        .doing("map the user into a namespace")?;
    // Only a child is inside the new PID namespace. When it exits, the kernel kills all that is
    // left there.
    if let Some(inside) = sys::fork().doing("fork")? {
        let _ = sys::collect(inside);
        sys::exit_now(0);
    }
    mount::mount_change(
        "/",
        MountPropagationFlags::PRIVATE | MountPropagationFlags::REC,
    )
    .doing("make mounts private")?;
    furnish(root, view, scratch_size)?;
    std::env::set_current_dir(root).doing("enter the new root")?;
    rustix::process::pivot_root(".", ".").doing("change the root")?;
    mount::unmount(".", UnmountFlags::DETACH).doing("let go of the old root")?;
    sys::make_read_only(c"/", false).doing("make the root read-only")
}

/// One size-limited tmpfs is both the root and, through the writable folders, the scratch space.
fn furnish(root: &Path, view: &View, scratch_size: u64) -> Step<()> {
    let inside = |path: &Path| -> PathBuf { root.join(path.strip_prefix("/").unwrap_or(path)) };
    let shown: Vec<&Path> = view
        .paths
        .iter()
        .map(Path::new)
        .chain(landlock::DEVICES.map(Path::new))
        .collect();
    let inodes = MOST_FILES + 8 * (shown.len() + view.links.len());
    let options = CString::new(format!("size={scratch_size},nr_inodes={inodes},mode=755"))
        .doing("mount a tmpfs")?;
    let plain = MountFlags::NOSUID | MountFlags::NODEV;
    mount::mount("tmpfs", root, "tmpfs", plain, options.as_c_str()).doing("mount a tmpfs")?;
    for folder in WRITABLE.map(|name| root.join(name)) {
        fs::create_dir_all(&folder).doing("create the scratch folder")?;
        mount::mount_bind(&folder, &folder).doing("mount the scratch folder")?;
    }

    let streams = [
        ("stdin", "/0"),
        ("stdout", "/1"),
        ("stderr", "/2"),
        ("fd", ""),
    ]
    .map(|(name, end)| {
        (
            format!("/dev/{name}").into(),
            format!("/proc/self/fd{end}").into(),
        )
    });
    for (link, target) in view.links.iter().chain(&streams) {
        let link = inside(Path::new(link));
        create_parent(&link)
            .and_then(|()| symlink(target, &link))
            .doing("copy a link")?;
    }
    for path in shown {
        show(path, &inside(path)).doing(&format!("mount {}", path.display()))?;
    }
    let proc = root.join("proc");
    fs::create_dir_all(&proc).doing("create /proc")?;
    mount::mount(
        "proc",
        &proc,
        "proc",
        plain | MountFlags::NOEXEC | MountFlags::RDONLY,
        c"subset=pid",
    )
    .doing("mount /proc")
}

fn create_parent(path: &Path) -> std::io::Result<()> {
    path.parent().map_or(Ok(()), fs::create_dir_all)
}

fn show(path: &Path, at: &Path) -> std::io::Result<()> {
    if path.is_dir() {
        fs::create_dir_all(at)?;
    } else {
        create_parent(at)?;
        fs::File::create(at)?;
    }
    mount::mount_bind_recursive(path, at)?;
    sys::make_read_only(&CString::new(at.as_os_str().as_bytes())?, true)
}
