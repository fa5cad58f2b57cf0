//! Fuzzes the parser that `ARENA_PARSER` names. With none, it lists them, and writes their examples to `corpus/`.

#![no_main]

use std::path::Path;
use std::sync::LazyLock;
use std::{env, fs, process};

use arena::fuzz::{Parser, parsers};

static PARSER: LazyLock<Parser> = LazyLock::new(|| {
    let Ok(name) = env::var("ARENA_PARSER") else {
        parsers().for_each(list);
        process::exit(0);
    };
    parsers().find(|parser| parser.name == name).expect("there is no such parser")
});

fn list(parser: Parser) {
    let folder = Path::new("corpus").join(parser.name);
    fs::create_dir_all(&folder).unwrap();
    for (number, example) in parser.examples.iter().enumerate() {
        fs::write(folder.join(format!("example-{number}")), example).unwrap();
    }
    println!("{}", parser.name);
}

libfuzzer_sys::fuzz_target!(init: LazyLock::force(&PARSER), |input: &[u8]| {
    (PARSER.accepts)(input);
});
