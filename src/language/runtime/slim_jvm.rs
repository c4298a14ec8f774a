//! A Java runtime that starts sooner.
//!
//! Much of a JVM's start goes to resolving some 70 modules and searching them for locale data. So
//! this one is linked from the base module alone, and has the classes that homework uses archived.

use std::fs;
use std::path::PathBuf;

use super::interface::BuildCommands;
use super::resident::java as resident;
use crate::files::RealPath;
use crate::files::permissions::make_executable;
use crate::language::command::Values;
use crate::language::definition::{EntryPoint, Language};

pub const TRAINING: &str = include_str!("Training.java");
const RUNTIME: &str = "runtime";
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

/// Returns the folder of the runtime, and of the resident's classes. A JDK that cannot link a runtime
/// gets only those.
pub fn make(commands: &mut dyn BuildCommands) -> Option<PathBuf> {
    let folder = commands.folder().to_owned();
    let own_source = format!("{}.java", resident::CLASS);
    fs::write(folder.join("Training.java"), TRAINING).ok()?;
    fs::write(folder.join(&own_source), resident::SOURCE).ok()?;
    run_tool(commands, "javac", &format!("Training.java {own_source}"))?;
    let made = folder.join(link(commands).map_or("classes-alone", |()| RUNTIME));
    let own_classes = made.join(resident::FOLDER);
    fs::create_dir_all(&own_classes).ok()?;
    for file in folder.read_dir().ok()?.flatten() {
        if file
            .file_name()
            .to_string_lossy()
            .starts_with(resident::CLASS)
        {
            fs::copy(file.path(), own_classes.join(file.file_name())).ok()?;
        }
    }
    Some(made)
}

fn link(commands: &mut dyn BuildCommands) -> Option<()> {
    let folder = commands.folder().to_owned();
    run_tool(
        commands,
        "jlink",
        &format!("--add-modules java.base,jdk.charsets --output {RUNTIME}"),
    )?;
    make_executable(&folder.join(RUNTIME).join(JAVA)).ok()?;
    let mut run_slim = |args: &str| {
        let plain = "-XX:+UseSerialGC -XX:-UsePerfData -Xmx256m -Dfile.encoding=UTF-8";
        run(
            commands,
            &format!("./{RUNTIME}/{JAVA}"),
            &format!("{plain} {args}"),
        )
    };
    run_slim("-Xshare:off -XX:DumpLoadedClassList=classes -cp . Training")?;
    let loaded = fs::read_to_string(folder.join("classes")).ok()?;
    let of_runtime = loaded
        .split_inclusive('\n')
        .filter(|line| !line.contains("Training"));
    fs::write(folder.join("classes"), String::from_iter(of_runtime)).ok()?;
    run_slim("-Xshare:dump -XX:SharedClassListFile=classes")?;
    run_slim("-Xshare:on -cp . Training")
}

/// Runs a tool of the JDK that `java` belongs to.
fn run_tool(commands: &mut dyn BuildCommands, name: &str, args: &str) -> Option<()> {
    let lean =
        "-J-XX:+UseSerialGC -J-XX:TieredStopAtLevel=1 -J-XX:-UsePerfData -J-Djava.io.tmpdir={temp}";
    let tool = commands
        .program("java")
        .real_path()
        .ok()?
        .with_file_name(name);
    run(commands, &tool.to_string_lossy(), &format!("{lean} {args}"))
}

fn run(commands: &mut dyn BuildCommands, program: &str, args: &str) -> Option<()> {
    let command = Vec::from_iter(
        [program]
            .into_iter()
            .chain(args.split(' '))
            .map(String::from),
    );
    commands.output_of(&command, Values::default()).map(drop)
}
