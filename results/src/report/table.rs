use std::fmt;

use comfy_table::CellAlignment;
use comfy_table::presets::NOTHING;
use serde::Serialize;

use super::markdown::escape;

/// Cells of plain text, for a terminal or for Markdown. A column of numbers is aligned to the right.
#[derive(Clone, Debug, Serialize)]
pub struct Table {
    header: Vec<String>,
    rows: Vec<Vec<String>>,
}

impl Table {
    pub fn new(header: impl IntoIterator<Item = impl ToString>) -> Self {
        Self { header: header.into_iter().map(|name| name.to_string()).collect(), rows: Vec::new() }
    }

    pub fn push(&mut self, row: impl IntoIterator<Item = String>) {
        self.rows.push(row.into_iter().collect());
    }

    pub fn is_empty(&self) -> bool {
        self.rows.is_empty()
    }

    pub fn markdown(&self) -> String {
        let line = |cells: &[String]| {
            cells.iter().map(|cell| format!("| {} ", escape(cell))).collect::<String>() + "|\n"
        };
        let rule: String = (0..self.header.len())
            .map(|column| if self.is_numeric(column) { "| ---: " } else { "| --- " })
            .collect();
        line(&self.header) + &rule + "|\n" + &self.rows.iter().map(|row| line(row)).collect::<String>()
    }

    fn is_numeric(&self, column: usize) -> bool {
        let is_number = |cell: &String| cell.trim_end_matches([' ', '%', 'm', 's']).parse::<f64>().is_ok();
        self.rows.iter().filter_map(|row| row.get(column)).filter(|cell| !cell.is_empty()).all(is_number)
    }
}

impl fmt::Display for Table {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut table = comfy_table::Table::new();
        table.load_style(NOTHING).set_header(&self.header).add_rows(&self.rows);
        for (index, column) in table.column_iter_mut().enumerate() {
            column.set_padding((0, 2));
            if self.is_numeric(index) {
                column.set_cell_alignment(CellAlignment::Right);
            }
        }
        f.write_str(&table.trim_fmt())
    }
}
