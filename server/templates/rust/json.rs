//! Reads the arena's JSON in place. The arena writes valid JSON, with no spaces between its parts.

/// The text of one value.
#[derive(Clone, Copy, PartialEq)]
pub struct Json<'a>(pub &'a str);

impl Json<'_> {
    pub fn number(self) -> Option<f64> {
        self.0.parse().ok()
    }

    /// A field of an object, or `null` if there is none.
    pub fn get(self, name: &str) -> Self {
        let parts = self.items();
        let field = parts.chunks_exact(2).find(|field| field[0].0.trim_matches('"') == name);
        field.map_or(Json("null"), |field| field[1])
    }

    /// The items of a list, or each key and value of an object. It reads the text, so keep the result.
    pub fn items(self) -> Vec<Self> {
        let (mut items, mut start, mut depth, mut in_string) = (Vec::new(), 1, 0, false);
        let mut bytes = self.0.bytes().enumerate();
        while let Some((at, byte)) = bytes.next() {
            if !in_string && depth == 1 && b",:]}".contains(&byte) && at > start {
                items.push(Json(&self.0[start..at]));
                start = at + 1;
            }
            match byte {
                b'\\' => _ = bytes.next(),
                b'"' => in_string = !in_string,
                b'[' | b'{' if !in_string => depth += 1,
                b']' | b'}' if !in_string => depth -= 1,
                _ => {}
            }
        }
        items
    }
}
