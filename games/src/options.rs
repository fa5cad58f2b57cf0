//! From options as JSON to a starting position.

use serde_json::Value;

use crate::erased::Position;
use crate::{Game, GameKind, Visitor};

/// A game's options, as in messages and records.
pub type Options = serde_json::Map<String, Value>;

#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub struct OptionsError(String);

/// A starting position, and the options that give it in their normal form.
pub(crate) struct Start {
    pub kind: GameKind,
    pub options: Options,
    pub position: Box<dyn Position>,
    /// Whether the position is from a board, and not the one that the options give.
    pub is_set_up: bool,
}

impl Start {
    pub fn new(kind: GameKind, options: &Options) -> Result<Self, OptionsError> {
        kind.visit(Begin(options)).map_err(OptionsError)
    }
}

impl GameKind {
    /// The names of the game's options.
    #[doc(hidden)]
    pub fn option_names(self) -> Vec<String> {
        struct Names;

        impl Visitor for Names {
            type Output = Vec<String>;

            fn visit<G: Game>(self) -> Vec<String> {
                let schema = schemars::schema_for!(G::Options);
                let fields = schema.get("properties").and_then(Value::as_object);
                fields.into_iter().flat_map(|fields| fields.keys().cloned()).collect()
            }
        }

        self.visit(Names)
    }
}

struct Begin<'a>(&'a Options);

impl Visitor for Begin<'_> {
    type Output = Result<Start, String>;

    fn visit<G: Game>(self) -> Self::Output {
        let kind = GameKind::of::<G>();
        let known = if self.0.is_empty() { Vec::new() } else { kind.option_names() };
        if let Some(unknown) = self.0.keys().find(|name| !known.contains(name)) {
            let known = if known.is_empty() { "none".to_owned() } else { known.join(", ") };
            return Err(format!("{kind} has no option {unknown:?}; it has {known}"));
        }
        let given: G::Options =
            serde_path_to_error::deserialize(self.0).map_err(|error| format!("option {error}"))?;
        let position = Box::new(G::new(&given)?);
        let options = serde_json::json!(given).as_object().cloned().unwrap_or_default();
        Ok(Start { kind, options, position, is_set_up: false })
    }
}
