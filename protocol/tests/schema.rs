use std::{env, fs};

#[test]
fn the_documented_schema_is_the_one_that_the_types_give() {
    let path = concat!(env!("CARGO_MANIFEST_DIR"), "/../docs/protocol.schema.json");
    let schema = format!("{:#}\n", arena_protocol::schema());
    if env::var_os("UPDATE_SCHEMA").is_some() {
        fs::write(path, &schema).unwrap();
    }
    assert!(
        fs::read_to_string(path).unwrap() == schema,
        "run this test with UPDATE_SCHEMA=1, and commit the file"
    );
}
