//! The `arena` command.

fn main() -> std::process::ExitCode {
    board_arena::main()
}
