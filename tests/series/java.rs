//! The JVM that stays running.

use crate::common::have;
use crate::{Program, Setting};

fn program(what: &'static str, verdict: &'static str, body: &str) -> Program {
    let source = format!(
        "import java.io.*; import java.util.*;
        class Main {{
            static int count; static class Node {{}}
            static int depth(int n) {{ return n == 0 ? 0 : 1 + depth(n - 1); }}
            public static void main(String[] args) throws Exception {{
                var in = new BufferedReader(new InputStreamReader(System.in));
                var words = in.readLine().split(\" \");
                int a = Integer.parseInt(words[0]), sum = a + Integer.parseInt(words[1]);
                {body};
            }}
        }}"
    );
    (what, verdict, source)
}

/// Sets `shared` if something else than the JVM itself has called `main`.
const LOOK: &str = "var trace = new StringWriter();
    java.util.function.Consumer<PrintWriter> print = new Exception()::printStackTrace;
    print.accept(new PrintWriter(trace));
    boolean shared = trace.toString().lines().count() > 2;";

#[test]
fn java_programs_get_the_results_of_plain_runs() {
    if !have(&["javac", "jlink"]) {
        return;
    }
    let programs = [
        program("a static field", "AC", "System.out.println(sum + count++)"),
        program(
            "closed streams",
            "AC",
            "in.close(); var out = new PrintWriter(System.out); out.print(sum); out.close(); System.out.print(1)",
        ),
        program(
            "a replaced stream",
            "AC",
            "System.out.print(sum); System.setOut(new PrintStream(new ByteArrayOutputStream()))",
        ),
        program(
            "a writer that is not flushed",
            "WA",
            "var out = new PrintWriter(System.out); out.print(sum); if (a > 2) out.flush()",
        ),
        program(
            "a byte that is not flushed",
            "AC",
            "System.out.println(sum); if (a < 3) System.out.write(' ')",
        ),
        program(
            "a property",
            "AC",
            "System.out.println(sum + Integer.getInteger(\"seen\", 0)); if (a < 4) System.setProperty(\"seen\", \"1\")",
        ),
        program(
            "a thread",
            "AC",
            "new Thread(null, () -> System.out.println(sum), \"deep\", 1 << 26).start()",
        ),
        program(
            "a file that is left",
            "AC",
            "System.out.println(sum + (new File(\"seen\").createNewFile() ? 0 : 1))",
        ),
        program(
            "an exit",
            "RE",
            "System.out.println(sum); if (a == 3) System.exit(2)",
        ),
        program(
            "a crash",
            "RE",
            "System.out.println(sum / (a == 2 ? 0 : 1))",
        ),
        program(
            "standard error",
            "WA",
            "if (a == 2) System.err.print(\"한글\"); else System.out.println(sum)",
        ),
        program("Hangul", "WA", "System.out.println(a == 1 ? \"합\" : sum)"),
        program(
            "deep recursion",
            "AC",
            "System.out.println(sum + depth(a * 100000 % 999983) * 0)",
        ),
        program(
            "the order of a set",
            "WA",
            "Set<Node> all = new HashSet<>(); Node first = new Node(); all.add(first);
            for (int i = 0; i < 50; i++) all.add(new Node());
            System.out.println(a > 4 ? sum : 100 + new ArrayList<>(all).indexOf(first))",
        ),
        program(
            "telling the difference",
            "AC",
            &format!("{LOOK} System.out.println(shared ? 0 : sum)"),
        ),
    ];
    for setting in Setting::all() {
        setting.judges_alike_both_ways("Main.java", &programs);
        let hiding = program(
            "",
            "",
            &format!("{LOOK} System.out.println(shared && a < 5 ? 0 : sum)"),
        );
        assert!(
            setting.ever_fails("Main.java", &hiding.2),
            "the resident JVM is not in use"
        );
    }
}
