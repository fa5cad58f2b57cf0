//! The standings as a picture: a row for each agent, with its rating and interval.

use anyhow::Result;
use plotters::prelude::*;
use plotters::style::text_anchor::{HPos, Pos, VPos};

use super::plots::{COLOURS, GREY, GRID, valid_xml};
use crate::stats::Standing;

const ROW_HEIGHT: u32 = 20;
const NAME_CHARS: usize = 28;

pub fn draw(standings: &[Standing]) -> Result<String> {
    let rows = standings.len() as f64;
    let (lowest, highest) = standings
        .iter()
        .fold((-10.0_f64, 10.0_f64), |(low, high), row| (low.min(row.elo_low), high.max(row.elo_high)));
    let (left, right) = (lowest * 1.08, highest * 1.08);
    let names: Vec<String> = standings.iter().map(|row| super::clipped(&row.name, NAME_CHARS)).collect();
    let name_width = 16 + 8 * names.iter().map(|name| name.chars().count()).max().unwrap_or(0) as u32;

    let mut svg = String::new();
    {
        let area =
            SVGBackend::with_string(&mut svg, (720, 120 + ROW_HEIGHT * rows as u32)).into_drawing_area();
        area.fill(&WHITE)?;
        let mut frame = ChartBuilder::on(&area);
        frame
            .caption("Ratings, with 95% intervals", ("sans-serif", 22))
            .margin(14)
            .margin_left(name_width)
            .margin_right(28)
            .x_label_area_size(46);
        let mut chart = frame.build_cartesian_2d(left..right, 0.0..rows)?;
        let mut mesh = chart.configure_mesh();
        mesh.disable_y_mesh().disable_y_axis().max_light_lines(0).bold_line_style(GRID).axis_style(GREY);
        mesh.x_desc("Elo above the mean of all agents").x_label_formatter(&|elo| format!("{elo:.0}"));
        mesh.label_style(("sans-serif", 15)).axis_desc_style(("sans-serif", 17)).draw()?;

        let label = TextStyle::from(("sans-serif", 15)).pos(Pos::new(HPos::Right, VPos::Center));
        for (index, (row, name)) in standings.iter().zip(&names).enumerate() {
            let (y, colour) = (rows - index as f64 - 0.5, COLOURS[usize::from(row.panel)]);
            chart.draw_series([PathElement::new(
                [(row.elo_low, y), (row.elo_high, y)],
                colour.stroke_width(2),
            )])?;
            chart.draw_series([Circle::new((row.elo, y), 4, colour.filled())])?;
            let (x, y) = chart.backend_coord(&(left, y));
            area.draw_text(name, &label, (x - 8, y))?;
        }
        area.present()?;
    }
    Ok(valid_xml(&svg))
}
