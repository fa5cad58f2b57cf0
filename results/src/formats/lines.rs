//! A file as a stream of lines of bounded length.

use std::io::{self, BufRead, BufReader, Read};

use anyhow::{Result, anyhow};
use bytesize::ByteSize;
use encoding_rs::Encoding;
use encoding_rs_io::{DecodeReaderBytes, DecodeReaderBytesBuilder};

/// Yields each line's number and its bytes, which are UTF-8 unless the file is in an encoding that nobody named.
pub struct Lines<R> {
    /// `None` once reading has failed.
    file: Option<BufReader<DecodeReaderBytes<R, Vec<u8>>>>,
    max_bytes: usize,
    number: usize,
    /// Whether the last line was refused before its end.
    overran: bool,
    /// Whether the last line ended in a CR, to which an LF would belong.
    after_cr: bool,
}

impl<R: Read> Lines<R> {
    pub fn new(file: R, encoding: Option<&'static Encoding>, max_bytes: usize) -> Self {
        let mut decoding = DecodeReaderBytesBuilder::new();
        // Otherwise bad bytes after a UTF-8 byte order mark would be replaced, and no reader would see them.
        decoding.utf8_passthru(encoding.is_none());
        let file = decoding.encoding(encoding).bom_override(true).strip_bom(true).build(file);
        Self { file: Some(BufReader::new(file)), max_bytes, number: 0, overran: false, after_cr: false }
    }

    /// Stops early in a line that is too long, whose rest the next call skips.
    fn read_line(&mut self) -> io::Result<Option<Vec<u8>>> {
        let Some(file) = &mut self.file else { return Ok(None) };
        let mut line = Vec::new();
        while line.len() <= self.max_bytes {
            let buffer = file.fill_buf()?;
            let Some(&first) = buffer.first() else { return Ok((!line.is_empty()).then_some(line)) };
            if std::mem::take(&mut self.after_cr) && first == b'\n' {
                file.consume(1);
                continue;
            }
            let length = buffer.iter().position(|byte| b"\r\n".contains(byte)).unwrap_or(buffer.len());
            if !self.overran {
                line.extend_from_slice(&buffer[..length]);
            }
            let ending = buffer.get(length).copied();
            self.after_cr = ending == Some(b'\r');
            file.consume(length + usize::from(ending.is_some()));
            if ending.is_some() && !std::mem::take(&mut self.overran) {
                return Ok(Some(line));
            }
        }
        self.overran = true;
        Ok(Some(line))
    }
}

impl<R: Read> Iterator for Lines<R> {
    type Item = (usize, Result<Vec<u8>>);

    fn next(&mut self) -> Option<Self::Item> {
        let line = match self.read_line().transpose()? {
            Ok(line) if line.len() > self.max_bytes => {
                Err(anyhow!("a line may be at most {:.0}", ByteSize(self.max_bytes as u64)))
            }
            // Files that were joined keep their byte order marks.
            Ok(line) => Ok(line.strip_prefix("\u{feff}".as_bytes()).unwrap_or(&line).trim_ascii().to_vec()),
            Err(error) => {
                self.file = None;
                Err(error.into())
            }
        };
        self.number += 1;
        Some((self.number, line))
    }
}
