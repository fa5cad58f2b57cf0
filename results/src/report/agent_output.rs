//! What an agent printed, and what that suggests. It is the text of other programs, so it can only be searched.

use std::fmt::Write;

use super::clipped;

/// Where the output is one of many things to read.
pub const LINES_SHOWN: usize = 12;
const LINE_WIDTH: usize = 200;

/// A problem that an agent's output shows.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Symptom {
    /// Its code raised an exception, or is not valid.
    CodeError,
    /// A file, a module or a program was not found.
    MissingFile,
    /// It tried an address at which nothing listens.
    ConnectionRefused,
    /// It tried to read its standard input, which was empty.
    EmptyInput,
    NoWebsockets,
    NoBoardArena,
    NoGym,
    NoAgentsFolder,
    OtherGame,
    OutOfMemory,
    JavaOutOfMemory,
}

impl Symptom {
    /// Those that need no more than their own advice.
    const ADVICE: [(Self, &str); 7] = [
        (Self::NoWebsockets, "Install its library: pip install websockets"),
        (
            Self::NoBoardArena,
            "Install its library in the Python that runs it: pip install wheels/*.whl, or in a clone of the arena, pip install ./agents/python",
        ),
        (
            Self::NoGym,
            "Install the gym in the Python that runs it: pip install wheels/*.whl, or in a clone of the arena, pip install ./agents/gym",
        ),
        (
            Self::NoAgentsFolder,
            "Run it from the folder that contains agents/, or name that folder with --dir, --dir-a, --dir-b or a tournament's `dir`.",
        ),
        (Self::OtherGame, "It may be written for another game; see --game."),
        (Self::OutOfMemory, "It ran out of memory."),
        (Self::JavaOutOfMemory, "Java ran out of memory. Raise `memory`, or lower the -Xmx in its command."),
    ];

    pub fn is_in(self, output: &str) -> bool {
        let signs: &[&str] = match self {
            Self::CodeError => &[
                "Traceback",
                "SyntaxError",
                "IndentationError",
                "TabError",
                "Exception in thread",
                "compilation failed",
                "Node.js v",
            ],
            Self::MissingFile => {
                &["No such file", "No module", "not found", "Cannot find module", "Could not find or load"]
            }
            Self::ConnectionRefused => &[
                "ConnectionRefused",
                "Connection refused",
                "Connect call failed",
                "ECONNREFUSED",
                "ConnectException",
            ],
            Self::EmptyInput => &["EOFError"],
            Self::NoWebsockets => &["No module named 'websockets'"],
            Self::NoBoardArena => &["No module named 'board_arena'"],
            Self::NoGym => &["No module named 'board_arena_gym'"],
            Self::NoAgentsFolder => &["No module named 'agents'"],
            Self::OtherGame => &["'int' object is not subscriptable"],
            Self::OutOfMemory => &["MemoryError"],
            Self::JavaOutOfMemory => &["insufficient memory for the Java"],
        };
        signs.iter().any(|sign| output.contains(sign))
    }
}

/// The last lines of an agent's output, indented, with any advice that it suggests. Each line begins with a newline.
pub fn output_and_advice(output: &str, shown: usize) -> String {
    let lines: Vec<_> = output.trim_end().lines().collect();
    let (earlier, end) = lines.split_at(lines.len().saturating_sub(shown));
    let quoted = |line: &str| format!("\n    | {}", clipped(line, LINE_WIDTH));
    let mut text = String::new();
    if let Some(error) = compiler_error(output).filter(|error| earlier.contains(error)) {
        let _ = write!(text, "\n  Its first error:{}", quoted(error));
    }
    text += if lines.is_empty() { "\n  It printed nothing." } else { "\n  The end of its output:" };
    text.extend(end.iter().map(|line| quoted(line)));
    for (_, advice) in Symptom::ADVICE.iter().filter(|(symptom, _)| symptom.is_in(output)) {
        let _ = write!(text, "\n  {advice}");
    }
    text
}

/// A phrase with the line of an output that best says what went wrong. It is empty if there is no output.
pub fn last_words(output: &str) -> String {
    key_line(output)
        .map(|line| format!(", after printing \"{}\"", clipped(line, LINE_WIDTH)))
        .unwrap_or_default()
}

fn key_line(output: &str) -> Option<&str> {
    // Java and Node.js print these after the exception's message.
    let follows_the_message =
        |line: &&str| ["at ", "... ", "Node.js v"].iter().any(|start| line.starts_with(start));
    let lines = || output.lines().map(str::trim).filter(|line| line.contains(char::is_alphanumeric));
    let last = || lines().rfind(|line| !follows_the_message(line)).or(output.trim().lines().last());
    compiler_error(output).or_else(last).map(str::trim)
}

/// A compiler's first error. What it prints after that is a picture of the place, and the errors that follow from it.
fn compiler_error(output: &str) -> Option<&str> {
    let is_error = |line: &&str| {
        [": error: ", ": fatal error: ", "undefined reference to"].iter().any(|sign| line.contains(sign))
            || line.starts_with("error[E")
    };
    output.lines().find(is_error).filter(|_| !output.contains("Traceback"))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_key_line_is_the_one_that_names_the_error() {
        let cases = [
            (
                "a.c: In function 'main':\na.c:2:5: error: 'x' undeclared\n  2 | x;\n    | ^\na.c:2:5: note: once\n",
                1,
            ),
            (
                "ld: a.o: in function `main':\na.c:(.text+0x5): undefined reference to `f'\ncollect2: error: ld returned 1\n",
                1,
            ),
            ("Agent.java:3: error: ';' expected\n  int x\n       ^\n1 error\n", 0),
            (
                "error[E0425]: cannot find value `x`\n --> a.rs:1:12\nerror: aborting due to 1 previous error\n",
                0,
            ),
            ("bot: error: no book\nTraceback (most recent call last):\n  File \"a.py\"\nKeyError: 3\n", 3),
            ("Exception in thread \"main\" java.lang.Error: no\n\tat A.main(A.java:3)\n\t... 2 more\n", 0),
            ("a.js:1\n^\n\nTypeError: x is not a function\n    at a.js:1:1\n\nNode.js v20.1.0\n", 3),
            ("thinking\n???\n", 0),
            ("???\n", 0),
        ];
        for (output, line) in cases {
            assert_eq!(key_line(output), output.lines().nth(line), "{output}");
        }
        assert_eq!(key_line(" \n"), None);
    }

    #[test]
    fn a_compilers_first_error_is_shown_however_much_follows_it() {
        let output = format!("a.c:1:1: error: first\n{}", "a.c:2:1: error: later\n".repeat(50));
        assert_eq!(output_and_advice(&output, LINES_SHOWN).matches("error: first").count(), 1);
        assert_eq!(
            output_and_advice("a.c:1:1: error: first", LINES_SHOWN).matches("error: first").count(),
            1
        );
    }
}
