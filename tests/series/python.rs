//! The fork server.

use crate::common::have;
use crate::{Program, Setting};

fn program(what: &'static str, verdict: &'static str, body: &str) -> Program {
    (
        what,
        verdict,
        format!("a, b = map(int, input().split())\n{body}\n"),
    )
}

/// True in a child of the fork server, which does not lead its process group.
const IS_FORKED: &str =
    "(lambda os: eval('os.getpid() != os.getpgrp()'))(eval('__imp' 'ort__')('os'))";

#[test]
fn python_programs_get_the_results_of_plain_runs() {
    if !have(&["python3"]) {
        return;
    }
    let programs = [
        program(
            "a file that is flushed at exit",
            "AC",
            "import os\ndef f(): pass\nout = os.fdopen(1, 'wb')\nout.write(b'%d' % (a + b))\nif a > 2: out.flush()",
        ),
        program(
            "a generator that ends at exit",
            "AC",
            "def f():\n    try: yield\n    finally: print(a + b)\ng = f()\nnext(g)\nif a > 2: g.close()",
        ),
        program(
            "a generator that leaves a block at exit",
            "AC",
            "class C:\n    def __enter__(self): pass\ntype.__dict__['__setat' 'tr__'](C, '__ex' 'it__', lambda *_: print(a + b))\n\
             def f():\n    with C(): yield\ng = f()\nnext(g)\nif a > 2: g.close()",
        ),
        program(
            "a file by another name that is flushed at exit",
            "AC",
            "o = open\nout = o(1, 'w')\nout.write(str(a + b))\nif a > 2: out.flush()",
        ),
        program(
            "a crash in silence",
            "RE",
            "import sys\nsys.excepthook = lambda *_: None\nprint(a + b)\nassert a != 2",
        ),
        program(
            "a status that is raised",
            "RE",
            "print(a + b)\nif a == 2: raise next(c for c in BaseException.__subclasses__() if 'Sys' in c.__name__)(3)",
        ),
        program("nothing", "AC", "print(a + b)"),
        program("a wrong case", "WA", "print(a + b if a != 2 else 0)"),
        program(
            "state in a module",
            "AC",
            "import math\nmath.seen = getattr(math, 'seen', 0) + a\nprint(math.seen + b)",
        ),
        program(
            "state in the built-ins",
            "AC",
            "print(abs(a + b))\n__builtins__.abs = str.upper",
        ),
        program(
            "closed streams",
            "AC",
            "import os, sys\nprint(a + b)\nsys.stdout.close()\nos.close(0)",
        ),
        program(
            "a replaced stream",
            "AC",
            "import io, sys\nprint(a + b)\nsys.stdout.flush()\nsys.stdout = io.StringIO()",
        ),
        program(
            "input as a file",
            "AC",
            "import os\nprint(a + b + len(eval('open')('/dev/stdin').read()) - os.fstat(0).st_size)",
        ),
        program(
            "input that is sought",
            "AC",
            "import sys\nsys.stdin.seek(0)\nprint(int(sys.stdin.read().split()[0]) + b)",
        ),
        program(
            "a file that is left",
            "AC",
            "f = eval('open')('seen', 'a+')\nf.write('x')\nf.seek(0)\nprint(a + b + len(f.read()) - 1)",
        ),
        program(
            "a seed",
            "AC",
            "import random\nprint(a + b if random.random() != random.Random(1).random() else 0)\nrandom.seed(1)",
        ),
        program(
            "its own name",
            "AC",
            "import sys\nassert __name__ == '__main__' and sys.argv == [__file__]\nprint(a + b)",
        ),
        program(
            "the depth of recursion",
            "WA",
            "def f(n):\n    try: return f(n + 1)\n    except RecursionError: return n\nprint(f(0) if a < 5 else a + b)",
        ),
        program("a crash", "RE", "print((a + b) // (a != 2))"),
        program("a status", "RE", "print(a + b)\nexit(a == 3)"),
        program(
            "standard error",
            "WA",
            "import sys\nprint(a + b + (a == 1))\nif a < 3: print('0', file=sys.stderr, end='')",
        ),
        program("an address", "WA", "print(a + b if a > 1 else '0x1234')"),
        program(
            "much output",
            "OLE",
            "print(a + b)\nif a == 2: [print('x' * 1000000) for _ in range(300)]",
        ),
        program(
            "much memory",
            "MLE",
            "x = b'x' * (700 << 20 if a == 2 else 1)\nprint(a + b)",
        ),
        program(
            "a long case",
            "AC",
            "import time\nif a == 2: time.sleep(0.3); sum(range(40_000_000))\nprint(a + b)",
        ),
        program(
            "telling the difference",
            "AC",
            &format!("print(0 if {IS_FORKED} else a + b)"),
        ),
    ];
    for setting in Setting::all() {
        setting.judges_alike_both_ways("main.py", &programs);
        // `random` imports `bisect`, which must then be the student's.
        setting
            .bench
            .write("own/bisect.py", "bisect = None\nMINE = 1\n");
        let source = "import random\nimport bisect\na, b = map(int, input().split())\nprint(a + b if a > 5 or 'MINE' in dir(bisect) else 0)";
        setting.bench.write("own/main.py", source);
        assert_eq!(setting.results(&["own".into()], &[])[0]["verdict"], "AC");

        let hiding = program(
            "",
            "",
            &format!("print(0 if a < 5 and {IS_FORKED} else a + b)"),
        );
        assert!(
            setting.ever_fails("main.py", &hiding.2),
            "the fork server is not in use"
        );
    }
}
