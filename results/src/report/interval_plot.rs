//! A plot with a row for each agent or level, which has an estimate and its interval.

use anyhow::Result;
use plotters::prelude::*;
use plotters::style::text_anchor::{HPos, Pos, VPos};
use serde::Serialize;

use super::plots::{COLOURS, GREY, GRID, short, title_size, valid_xml};

const ROW_HEIGHT: u32 = 20;
const NAME_CHARS: usize = 28;

#[derive(Clone, Serialize)]
pub struct Interval {
    pub name: String,
    pub estimate: Option<f64>,
    pub low: f64,
    pub high: f64,
    /// Whether it gets the second colour.
    #[serde(skip)]
    pub is_marked: bool,
}

impl Interval {
    pub fn new(name: &str, [estimate, low, high]: [f64; 3]) -> Self {
        Self { name: name.to_owned(), estimate: Some(estimate), low, high, is_marked: false }
    }
}

/// The axis reaches over all intervals, and over `least_range`. `None` with no rows.
pub fn draw(
    title: &str,
    unit: &str,
    least_range: Option<[f64; 2]>,
    intervals: &[Interval],
) -> Result<Option<String>> {
    let Some(first) = intervals.first() else { return Ok(None) };
    let widen = |[left, right]: [f64; 2], row: &Interval| [row.low.min(left), row.high.max(right)];
    let [lowest, highest] = intervals.iter().fold(least_range.unwrap_or([first.low, first.high]), widen);
    let margin = (0.04 * (highest - lowest)).max(1e-9 * highest.abs());
    let (left, right, rows) = (lowest - margin, highest + margin, intervals.len() as f64);
    let title = format!("{title}, with 95% intervals");
    let names: Vec<String> = intervals.iter().map(|row| super::clipped(&row.name, NAME_CHARS)).collect();
    let name_width = 16 + 8 * names.iter().map(|name| name.chars().count()).max().unwrap_or(0) as u32;

    let mut svg = String::new();
    {
        let area =
            SVGBackend::with_string(&mut svg, (720, 120 + ROW_HEIGHT * rows as u32)).into_drawing_area();
        area.fill(&WHITE)?;
        let mut frame = ChartBuilder::on(&area);
        frame
            .caption(&title, ("sans-serif", title_size(&title, 720 - name_width)))
            .margin(14)
            .margin_left(name_width)
            .margin_right(28)
            .x_label_area_size(46);
        let mut chart = frame.build_cartesian_2d(left..right, 0.0..rows)?;
        let mut mesh = chart.configure_mesh();
        mesh.disable_y_mesh().disable_y_axis().max_light_lines(0).bold_line_style(GRID).axis_style(GREY);
        mesh.x_desc(unit).x_label_formatter(&|&number| short(number));
        mesh.label_style(("sans-serif", 15)).axis_desc_style(("sans-serif", 17)).draw()?;

        let label = TextStyle::from(("sans-serif", 15)).pos(Pos::new(HPos::Right, VPos::Center));
        for (index, (row, name)) in intervals.iter().zip(&names).enumerate() {
            let (y, colour) = (rows - index as f64 - 0.5, COLOURS[usize::from(row.is_marked)]);
            chart.draw_series([PathElement::new([(row.low, y), (row.high, y)], colour.stroke_width(2))])?;
            chart.draw_series(row.estimate.map(|estimate| Circle::new((estimate, y), 4, colour.filled())))?;
            let (x, y) = chart.backend_coord(&(left, y));
            area.draw_text(name, &label, (x - 8, y))?;
        }
        area.present()?;
    }
    Ok(Some(valid_xml(&svg)))
}
