//! Relative paths that are held as text, with `/` between their parts. The top folder is `""`.

pub fn folder(path: &str) -> &str {
    path.rsplit_once('/').map_or("", |(folder, _)| folder)
}

pub fn base_name(path: &str) -> &str {
    path.rsplit('/').next().unwrap_or(path)
}

/// The base name without its extension.
pub fn stem(path: &str) -> &str {
    base_name(without_extension(path))
}

/// What follows the last dot of the base name; empty if there is none.
pub fn extension(path: &str) -> &str {
    base_name(path)
        .rsplit_once('.')
        .map_or("", |(_, extension)| extension)
}

pub fn without_extension(path: &str) -> &str {
    match extension(path) {
        "" => path,
        extension => &path[..path.len() - extension.len() - 1],
    }
}

pub fn join(folder: &str, name: &str) -> String {
    if folder.is_empty() {
        name.to_owned()
    } else {
        format!("{folder}/{name}")
    }
}

/// Follows `relative`, with its `.` and `..`, from `folder`. `None` if that leads out of the top.
pub fn resolve(folder: &str, relative: &str) -> Option<String> {
    let mut parts = Vec::new();
    for part in folder.split('/').chain(relative.split(['/', '\\'])) {
        match part {
            "" | "." => {}
            ".." => _ = parts.pop()?,
            name => parts.push(name),
        }
    }
    Some(parts.join("/"))
}

/// The plain form of a typed path, if it is relative and names something below the top.
pub fn inside(typed: &str) -> Option<String> {
    let is_absolute = typed.starts_with(['/', '\\']) || typed.get(1..3) == Some(":\\");
    resolve("", typed).filter(|path| !is_absolute && !path.is_empty() && !path.contains('\0'))
}

/// The rest of `path` after the folder `outer`, if it is that folder or lies in it.
pub fn below<'a>(path: &'a str, outer: &str) -> Option<&'a str> {
    match path.strip_prefix(outer)? {
        rest if outer.is_empty() || rest.is_empty() => Some(rest),
        rest => rest.strip_prefix('/'),
    }
}

pub fn is_within(path: &str, outer: &str) -> bool {
    below(path, outer).is_some()
}

/// The deepest folder that both folders are or lie in.
pub fn common_folder<'a>(mut one: &'a str, other: &str) -> &'a str {
    while !is_within(other, one) {
        one = folder(one);
    }
    one
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_folder_is_not_within_one_whose_name_it_starts_with() {
        assert_eq!(below("src/a.c", "src"), Some("a.c"));
        assert_eq!(below("src2/a.c", "src"), None);
        assert_eq!(common_folder("a/src", "a/src2"), "a");
    }

    #[test]
    fn no_path_leads_out_of_the_top() {
        assert_eq!(
            resolve("a/b", "..\\lib/./x.h").as_deref(),
            Some("a/lib/x.h")
        );
        assert_eq!(resolve("a", "../../x.h"), None);
    }
}
