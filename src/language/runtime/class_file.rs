//! Reads what `javac` has compiled.

use cafebabe::constant_pool::{ConstantPoolItem, LiteralConstant};
use cafebabe::{ClassAccessFlags, ClassFile, MethodAccessFlags, MethodInfo, ParseOptions};

/// The version of class files from which `main` may have other forms than the classic one.
const JAVA_25: u16 = 69;
const TAKES_ARGUMENTS: &str = "([Ljava/lang/String;)V";

/// A compiled class that can be started.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct MainClass {
    /// With its package, as `java` takes it.
    pub name: String,
    pub is_public: bool,
    /// Its `main` is the classic `public static void main(String[])`.
    pub is_classic: bool,
}

impl MainClass {
    /// The name of the top-level class that it is or lies in.
    pub fn outer_name(&self) -> &str {
        self.name
            .rsplit('.')
            .next()
            .unwrap_or_default()
            .split('$')
            .next()
            .unwrap_or_default()
    }
}

fn parse(bytes: &[u8]) -> Option<ClassFile<'_>> {
    cafebabe::parse_class_with_options(bytes, ParseOptions::default().parse_bytecode(false)).ok()
}

/// `None` if it has no `main`, or is no class file.
pub fn main_class(bytes: &[u8]) -> Option<MainClass> {
    let class = parse(bytes)?;
    let mains = || class.methods.iter().filter(|method| method.name == "main");
    let is_classic = |main: &MethodInfo| {
        main.access_flags
            .contains(MethodAccessFlags::PUBLIC | MethodAccessFlags::STATIC)
            && main.descriptor.to_string() == TAKES_ARGUMENTS
    };
    let is_modern = |main: &MethodInfo| {
        !main.access_flags.contains(MethodAccessFlags::PRIVATE)
            && [TAKES_ARGUMENTS, "()V"].contains(&&*main.descriptor.to_string())
    };
    let is_classic = mains().any(is_classic);
    let can_start = is_classic || (class.major_version >= JAVA_25 && mains().any(is_modern));
    can_start.then(|| MainClass {
        name: class.this_class.replace('/', "."),
        is_public: class.access_flags.contains(ClassAccessFlags::PUBLIC),
        is_classic,
    })
}

/// The classes, members and descriptors that a class names, and its strings.
pub fn names(bytes: &[u8]) -> Option<Vec<String>> {
    let class = parse(bytes)?;
    let mut texts: Vec<String> = class
        .methods
        .iter()
        .flat_map(|method| [method.name.to_string(), method.descriptor.to_string()])
        .collect();
    texts.extend(
        class
            .fields
            .iter()
            .map(|field| field.descriptor.to_string()),
    );
    for constant in class.constantpool_iter() {
        match constant {
            ConstantPoolItem::ClassInfo(text)
            | ConstantPoolItem::MethodType(text)
            | ConstantPoolItem::LiteralConstant(LiteralConstant::String(text)) => {
                texts.push(text.into())
            }
            ConstantPoolItem::NameAndType(member) => {
                texts.extend([member.name.into(), member.descriptor.into()])
            }
            _ => {}
        }
    }
    Some(texts)
}

/// Whether a class with this among its names surely runs the same on the base module alone.
///
/// It must name only everyday packages, and nothing that loads classes by name or looks up the data
/// of a locale.
pub fn stays_within_base(text: &str) -> bool {
    const WORDS: &str = "javax/ jdk/ netscape/ org/ sun/ forName findClass getPropert getResource";
    !WORDS.split(' ').any(|word| text.contains(word))
        && text.split("java/").skip(1).all(starts_with_everyday_class)
}

/// `rest` is what follows a `java/`.
fn starts_with_everyday_class(rest: &str) -> bool {
    const PACKAGES: &str = "io lang lang/annotation lang/invoke lang/runtime math nio nio/charset util util/concurrent \
        util/concurrent/atomic util/function util/regex util/stream";
    const EXCEPTIONS: &str = "Calendar ClassLoader Currency Date GregorianCalendar Locale Module Package Process \
        ResourceBundle ServiceLoader TimeZone";
    let name = rest
        .split(|c: char| !c.is_alphanumeric() && c != '/')
        .next()
        .unwrap_or_default();
    name.rsplit_once('/').is_some_and(|(package, class)| {
        PACKAGES.split(' ').any(|it| it == package)
            && !EXCEPTIONS.split(' ').any(|it| class.starts_with(it))
    })
}
