//! The values of the limits, as a tournament file and the command line write them.

use std::ops::RangeInclusive;

use bytesize::ByteSize;

const MIB: u64 = 1 << 20;

/// With less than the least, no program starts. It is far more likely a slip of the unit.
pub fn memory(text: &str) -> Result<u64, String> {
    size(text, 8, "512MiB or 2GiB")
}

pub fn disk(text: &str) -> Result<u64, String> {
    size(text, 1, "256MiB")
}

pub fn idle_memory(text: &str) -> Result<u64, String> {
    if text == "0" { Ok(0) } else { size(text, 1, "4GiB") }
}

pub fn cpus(text: &str) -> Result<usize, String> {
    count(text, 1..=1024).map(|cpus| cpus as usize)
}

pub fn processes(text: &str) -> Result<u64, String> {
    count(text, 1..=4096)
}

fn size(text: &str, least_mib: u64, examples: &str) -> Result<u64, String> {
    let bytes = text.parse::<ByteSize>().ok().map(|size| size.as_u64());
    bytes.filter(|&bytes| bytes >= least_mib * MIB).ok_or_else(|| {
        format!("write a size of {least_mib}MiB or more with its unit, such as {examples}, not {text:?}")
    })
}

pub fn count(text: &str, range: RangeInclusive<u64>) -> Result<u64, String> {
    text.parse().ok().filter(|count| range.contains(count)).ok_or_else(|| {
        format!("write a whole number from {} to {}, not {text:?}", range.start(), range.end())
    })
}
