//! What a tournament's file says of the people behind an entry. It is only for the teacher's grade book.

use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Team {
    pub members: Vec<String>,
    /// The roster's other columns, each with its heading.
    pub columns: Vec<(String, String)>,
}

impl Team {
    pub fn is_empty(&self) -> bool {
        self.members.is_empty() && self.columns.is_empty()
    }

    /// Commas part them only where nothing else does, since a name may be written `Silva, Ana`.
    pub fn members_in(text: &str) -> Vec<String> {
        let is_id = |word: &str| word.contains('@') || word.contains(|c: char| c.is_ascii_digit());
        let separators: &[char] = match text.contains([';', '\n']) {
            true => &[';', '\n'],
            false if text.split_whitespace().all(is_id) => &[',', ' '],
            false => &[','],
        };
        text.split(separators).map(str::trim).filter(|member| !member.is_empty()).map(str::to_owned).collect()
    }

    /// Whether a text that is read as two members may well be one, with the family name first.
    pub fn may_be_one_member(text: &str) -> bool {
        let members = Self::members_in(text);
        !text.contains([';', '\n', '@'])
            && !text.contains(|c: char| c.is_ascii_digit())
            && members.len() == 2
            && members.iter().any(|member| !member.contains(' '))
    }
}
