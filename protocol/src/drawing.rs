//! How a loaded game is drawn. It is only data: nothing in it is markup, a link or code.

use std::collections::BTreeMap;
use std::sync::Arc;

use arena_games::Seat;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Number;

use crate::Seated;

/// With neither a `board_style` nor a `picture`, the view is shown as text.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Drawing {
    /// In a message, it is there exactly if the `board` of a view is drawn.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub board_style: Option<BoardStyle>,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub rows_from_bottom: bool,
    /// What the board's cells stand for, other than 0, 1 and 2.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub pieces: Option<Arc<BTreeMap<String, Piece>>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub edge_colours: Option<Arc<BTreeMap<Edge, Colour>>>,
    /// Spectators get the pictures. So does a person who plays a hidden game, whose picture is their own.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub picture: Option<Arc<[Shape]>>,
    /// Where a seat's picture differs from the spectators'.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub seat_pictures: Option<Seated<Arc<[Shape]>>>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum BoardStyle {
    #[default]
    Squares,
    Checkered,
    Lines,
    Hexagons,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Edge {
    Top,
    Bottom,
    Left,
    Right,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, expecting = "a piece such as {\"seat\": 1, \"text\": \"K\"}")]
pub struct Piece {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub seat: Option<Seat>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub text: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub fill: Option<Colour>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(untagged, expecting = "a colour must be a text such as \"#444\", or a seat's number")]
pub enum Colour {
    Seat(Seat),
    Css(String),
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(expecting = "a shape from board_arena.shapes")]
pub struct Shape {
    #[serde(flatten)]
    pub outline: Outline,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub fill: Option<Colour>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub stroke: Option<Colour>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub stroke_width: Option<Number>,
    /// A click on the shape plays it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub action: Option<String>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(tag = "shape", rename_all = "lowercase")]
pub enum Outline {
    Rect {
        x: Number,
        y: Number,
        width: Number,
        height: Number,
        #[serde(skip_serializing_if = "Option::is_none")]
        radius: Option<Number>,
    },
    Circle {
        x: Number,
        y: Number,
        radius: Number,
    },
    Line {
        x1: Number,
        y1: Number,
        x2: Number,
        y2: Number,
    },
    Polygon {
        points: Vec<[Number; 2]>,
    },
    Text {
        x: Number,
        y: Number,
        text: String,
        #[serde(skip_serializing_if = "Option::is_none")]
        size: Option<Number>,
    },
}
