//! A game's scenes as they are stored. They are much alike, so together they take little more than one of them.

use std::cell::RefCell;
use std::io::{Read, Write};

use anyhow::Result;
use flate2::Compression;
use flate2::read::ZlibDecoder;
use flate2::write::ZlibEncoder;

use crate::record::SceneText;

thread_local! {
    /// Making a new one takes longer than compressing a short game.
    static ENCODER: RefCell<ZlibEncoder<Vec<u8>>> = RefCell::new(ZlibEncoder::new(Vec::new(), Compression::new(3)));
}

pub fn compressed(scenes: &[SceneText]) -> Result<Vec<u8>> {
    ENCODER.with_borrow_mut(|encoder| {
        encoder.write_all(&serde_json::to_vec(scenes)?)?;
        Ok(encoder.reset(Vec::new())?)
    })
}

pub fn decompressed(bytes: &[u8]) -> Result<Vec<SceneText>> {
    let mut text = String::new();
    ZlibDecoder::new(bytes).read_to_string(&mut text)?;
    Ok(serde_json::from_str(&text)?)
}
