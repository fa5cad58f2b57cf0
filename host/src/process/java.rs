//! What a Java virtual machine needs that other programs do not.

const MIB: u64 = 1 << 20;

/// What a virtual machine needs beside its heap, with room to spare.
const OVERHEAD: u64 = 256 * MIB;

/// Every virtual machine reads this variable, however it is started. The flags of its command override it.
pub const OPTIONS_VARIABLE: &str = "JAVA_TOOL_OPTIONS";

/// Flags that keep it within this much memory. It would size its heap and its helper threads from the machine's.
pub fn options_for(memory: u64) -> String {
    let heap = memory.saturating_sub(OVERHEAD).clamp(memory / 2, memory / 4 * 3);
    format!("-Xmx{}m -XX:ParallelGCThreads=2 -XX:CICompilerCount=2", heap / MIB)
}

/// Whether a line of standard output is from its own log, such as `[0.1s][warning][os] …`.
pub fn is_log_line(line: &[u8]) -> bool {
    let has = |level: &[u8]| line.windows(level.len()).any(|part| part == level);
    line.starts_with(b"[") && (has(b"][warning") || has(b"][error"))
}

/// Whether a line of standard output is the first of the report that it prints there as it dies.
pub fn begins_crash_report(line: &[u8]) -> bool {
    line.trim_ascii() == b"#"
}
