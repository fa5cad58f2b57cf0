//! The standings as a picture: a row for each agent, with its rating or mean score, and its interval.

use anyhow::Result;
use arena_protocol::RankedBy;
use plotters::prelude::*;
use plotters::style::text_anchor::{HPos, Pos, VPos};

use super::plots::{COLOURS, GREY, GRID, short, valid_xml};
use crate::stats::Standing;

const ROW_HEIGHT: u32 = 20;
const NAME_CHARS: usize = 28;

/// There must be at least one.
pub fn draw(standings: &[Standing], ranked_by: RankedBy) -> Result<String> {
    let rows = standings.len() as f64;
    let (title, unit, least_range) = match ranked_by {
        RankedBy::Wins => ("Ratings", "Elo above the mean of all agents", (-10.0, 10.0)),
        RankedBy::Score => ("Mean scores", "mean score", (f64::MAX, f64::MIN)),
    };
    let intervals = standings.iter().map(|row| row.measure.figures());
    let (lowest, highest) =
        intervals.fold(least_range, |(left, right), [_, low, high]| (low.min(left), high.max(right)));
    let margin = (0.04 * (highest - lowest)).max(1e-9 * highest.abs());
    let (left, right) = (lowest - margin, highest + margin);
    let names: Vec<String> = standings.iter().map(|row| super::clipped(&row.name, NAME_CHARS)).collect();
    let name_width = 16 + 8 * names.iter().map(|name| name.chars().count()).max().unwrap_or(0) as u32;

    let mut svg = String::new();
    {
        let area =
            SVGBackend::with_string(&mut svg, (720, 120 + ROW_HEIGHT * rows as u32)).into_drawing_area();
        area.fill(&WHITE)?;
        let mut frame = ChartBuilder::on(&area);
        frame
            .caption(format!("{title}, with 95% intervals"), ("sans-serif", 22))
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
        for (index, (row, name)) in standings.iter().zip(&names).enumerate() {
            let (y, colour) = (rows - index as f64 - 0.5, COLOURS[usize::from(row.panel)]);
            let [middle, low, high] = row.measure.figures();
            chart.draw_series([PathElement::new([(low, y), (high, y)], colour.stroke_width(2))])?;
            chart.draw_series([Circle::new((middle, y), 4, colour.filled())])?;
            let (x, y) = chart.backend_coord(&(left, y));
            area.draw_text(name, &label, (x - 8, y))?;
        }
        area.present()?;
    }
    Ok(valid_xml(&svg))
}
