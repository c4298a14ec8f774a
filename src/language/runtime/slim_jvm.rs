//! A Java runtime that starts sooner.
//!
//! Much of a JVM's start goes to resolving some 70 modules and searching them for locale data. So
//! this one is linked from the base module alone, and has the classes that homework uses archived.

use std::fs;
use std::path::PathBuf;

use super::interface::BuildCommands;
use super::resident::java as resident;
use crate::files::permissions::make_executable;
use crate::language::command::Values;
use crate::language::definition::{EntryPoint, Language};

pub const TRAINING: &str = include_str!("Training.java");
pub const JAVA: &str = "bin/java";
pub const FLAGS: [&str; 4] = [
    // The JVM's own start is over before compiling it would pay. Hot code reaches every tier as
    // before.
    "-XX:CompileThresholdScaling=4",
    // Moving the archive to a random address takes a sixth of the start.
    "-XX:+IgnoreUnrecognizedVMOptions",
    "-XX:+UnlockDiagnosticVMOptions",
    "-XX:ArchiveRelocationMode=0",
];

/// The base module has data for the English locale only.
pub fn suits(language: &Language) -> bool {
    if language.has_own_build {
        return false;
    }
    let is_locale_variable =
        |name: &String| name == "LANG" || name.starts_with("LC_") || name.starts_with("JAVA");
    let sets_locale = language.run.iter().any(|word| word.starts_with("-Duser."))
        || language.env.keys().any(is_locale_variable);
    let starts_java = language
        .run
        .first()
        .is_some_and(|program| program == "java");
    starts_java && language.entry_point == EntryPoint::Class && !sets_locale
}

/// Links the runtime, and returns its folder.
pub fn link(commands: &mut dyn BuildCommands) -> Option<PathBuf> {
    let java = commands.program("java").canonicalize().ok()?;
    let [javac, jlink] =
        ["javac", "jlink"].map(|name| java.with_file_name(name).to_string_lossy().into_owned());
    let folder = commands.folder().to_owned();
    let runtime = folder.join("runtime");
    let mut run = |program: &str, args: &str| {
        let command: Vec<_> = [program]
            .into_iter()
            .chain(args.split(' '))
            .map(String::from)
            .collect();
        commands.output_of(&command, Values::default())
    };
    let lean =
        "-J-XX:+UseSerialGC -J-XX:TieredStopAtLevel=1 -J-XX:-UsePerfData -J-Djava.io.tmpdir={temp}";
    fs::write(folder.join("Training.java"), TRAINING).ok()?;
    let own_source = format!("{}.java", resident::CLASS);
    fs::write(folder.join(&own_source), resident::SOURCE).ok()?;
    run(&javac, &format!("{lean} Training.java {own_source}"))?;
    run(
        &jlink,
        &format!("{lean} --add-modules java.base,jdk.charsets --output runtime"),
    )?;

    make_executable(&runtime.join(JAVA)).ok()?;
    let slim_java = format!("./runtime/{JAVA}");
    let plain = "-XX:+UseSerialGC -XX:-UsePerfData -Xmx256m -Dfile.encoding=UTF-8";
    run(
        &slim_java,
        &format!("{plain} -Xshare:off -XX:DumpLoadedClassList=classes -cp . Training"),
    )?;
    let loaded = fs::read_to_string(folder.join("classes")).ok()?;
    let of_runtime: String = loaded
        .split_inclusive('\n')
        .filter(|line| !line.contains("Training") && !line.contains(resident::CLASS))
        .collect();
    fs::write(folder.join("classes"), of_runtime).ok()?;
    run(
        &slim_java,
        &format!("{plain} -Xshare:dump -XX:SharedClassListFile=classes"),
    )?;
    run(&slim_java, &format!("{plain} -Xshare:on -cp . Training"))?;

    let own_classes = runtime.join(resident::FOLDER);
    fs::create_dir(&own_classes).ok()?;
    for file in folder.read_dir().ok()?.flatten() {
        if file
            .file_name()
            .to_string_lossy()
            .starts_with(resident::CLASS)
        {
            fs::copy(file.path(), own_classes.join(file.file_name())).ok()?;
        }
    }
    Some(runtime)
}
