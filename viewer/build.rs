fn main() {
    // rust-embed notices changed files, but not new ones.
    println!("cargo::rerun-if-changed=static");
}
