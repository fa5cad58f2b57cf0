//! The plots of a report, as SVG.

use std::collections::BTreeMap;
use std::ops::Range;

use anyhow::Result;
use plotters::coord::types::RangedCoordf64;
use plotters::prelude::*;

use crate::stats::Estimate;

const SIZE: (u32, u32) = (720, 400);

/// Told apart with any colour vision, and in grey.
pub(super) const COLOURS: [RGBColor; 2] = [RGBColor(0, 94, 166), RGBColor(230, 140, 0)];
pub(super) const GREY: RGBColor = RGBColor(120, 120, 120);
pub(super) const GRID: RGBColor = RGBColor(228, 228, 228);

const MOST_BARS: f64 = 41.0;

type Chart<'a, 'b> = ChartContext<'a, SVGBackend<'b>, Cartesian2d<RangedCoordf64, RangedCoordf64>>;

/// A plot's title, and the names of its x and y axes.
pub struct Labels<'a>(pub &'a str, pub &'a str, pub &'a str);

fn plot(
    labels: Labels,
    x: Range<f64>,
    y: Range<f64>,
    draw: impl for<'a> FnOnce(&mut Chart<'a, 'a>) -> Result<()>,
) -> Result<String> {
    let mut svg = String::new();
    {
        let area = SVGBackend::with_string(&mut svg, SIZE).into_drawing_area();
        area.fill(&WHITE)?;
        let area = area.margin(10, 0, 0, 0).titled(labels.0, ("sans-serif", title_size(labels.0, SIZE.0)))?;
        let mut frame = ChartBuilder::on(&area);
        frame.margin(14).margin_right(28).x_label_area_size(46).y_label_area_size(70);
        let mut chart = frame.build_cartesian_2d(x, y)?;
        chart
            .configure_mesh()
            .x_desc(labels.1)
            .y_desc(labels.2)
            .x_label_formatter(&|&number| if number.fract() == 0.0 { short(number) } else { String::new() })
            .y_label_formatter(&|&number| short(number))
            .label_style(("sans-serif", 15))
            .axis_desc_style(("sans-serif", 17))
            .axis_style(GREY)
            .bold_line_style(GRID)
            .max_light_lines(0)
            .draw()?;
        draw(&mut chart)?;
        area.present()?;
    }
    Ok(valid_xml(&svg))
}

/// Smaller where long names would run off the edge of a plot that is this wide.
pub(super) fn title_size(title: &str, width: u32) -> u32 {
    (width * 1700 / SIZE.0 / title.chars().count().max(1) as u32).min(22)
}

/// Plotters escapes markup, but passes on the characters that XML has no way to write.
pub(super) fn valid_xml(svg: &str) -> String {
    let is_allowed = |c| matches!(c, '\t' | '\n' | '\r' | ' '..='\u{fffd}' | '\u{10000}'..);
    svg.replace(|c| !is_allowed(c), "\u{fffd}")
}

pub(super) fn short(number: f64) -> String {
    let (scale, suffix) = [(1e9, "G"), (1e6, "M"), (1e4, "k")]
        .into_iter()
        .find(|&(from, _)| number.abs() >= from)
        .unwrap_or((1.0, ""));
    format!("{}{suffix}", crate::stats::rounded(number / if suffix == "k" { 1e3 } else { scale }, 8))
}

/// A share of the points as games were played, within its interval.
pub fn score(labels: Labels, history: &[(f64, Estimate)]) -> Result<String> {
    let last = history.last().map_or(2.0, |&(games, _)| games);
    let line = |pick: fn(Estimate) -> f64| {
        history.iter().map(move |&(games, estimate)| (games, 100.0 * pick(estimate)))
    };
    let end = last * 1.02;
    plot(labels, 0.0..end, 0.0..100.0, |chart| {
        let band: Vec<_> =
            line(|estimate| estimate.low).chain(line(|estimate| estimate.high).rev()).collect();
        chart.draw_series([Polygon::new(band, COLOURS[0].mix(0.18))])?;
        chart.draw_series(DashedLineSeries::new([(0.0, 50.0), (end, 50.0)], 6, 5, GREY.into()))?;
        chart.draw_series(LineSeries::new(line(|estimate| estimate.share), COLOURS[0].stroke_width(2)))?;
        // The final result, which after a single pair is all that there is to see.
        if let Some(&(_, Estimate { share, low, high })) = history.last() {
            let [share, low, high] = [share, low, high].map(|share| (last, 100.0 * share));
            chart.draw_series([PathElement::new([low, high], COLOURS[0])])?;
            chart.draw_series([Circle::new(share, 4, COLOURS[0].filled())])?;
        }
        Ok(())
    })
}

/// How many games had each margin, which is given rounded away from zero.
pub fn margins(labels: Labels, games: &BTreeMap<i32, u64>) -> Result<String> {
    let widest = f64::from(games.keys().map(|margin| margin.abs()).max().unwrap_or(0).max(1));
    // An even width, since Othello's margins are nearly all even, and bars of an odd width would alternate.
    let width = if 2.0 * widest < MOST_BARS { 1.0 } else { 2.0 * (widest / MOST_BARS).ceil() };
    let mut bars = BTreeMap::<i32, f64>::new();
    for (&margin, &count) in games {
        *bars.entry(margin.signum() * (f64::from(margin.abs()) / width).ceil() as i32).or_default() +=
            count as f64;
    }
    // A shorter axis would be marked in half games.
    let (reach, tallest) = (widest + 2.0 * width, bars.values().copied().fold(6.0, f64::max));
    plot(labels, -reach..reach, 0.0..tallest * 1.08, |chart| {
        chart.draw_series(bars.iter().map(|(&bar, &count)| {
            let colour = [COLOURS[1], GREY, COLOURS[0]][(bar.signum() + 1) as usize];
            // A bar stands over the margins that it counts, and that of the draws over 0 alone.
            let middle = f64::from(bar) * width - f64::from(bar.signum()) * (width - 1.0) / 2.0;
            let half = 0.45 * if bar == 0 { 1.0 } else { width };
            Rectangle::new([(middle - half, 0.0), (middle + half, count)], colour.filled())
        }))?;
        Ok(())
    })
}

/// A parameter's estimate as games were played, within its range, and the value that the tuning settles on.
pub fn parameter(labels: Labels, range: Range<f64>, path: &[(f64, f64)], tuned: f64) -> Result<String> {
    let (last, margin) =
        (path.last().map_or(0.0, |&(games, _)| games).max(2.0), 0.02 * (range.end - range.start));
    plot(labels, 0.0..last, range.start - margin..range.end + margin, |chart| {
        chart.draw_series(LineSeries::new(path.iter().copied(), COLOURS[0].stroke_width(2)))?;
        chart.draw_series(DashedLineSeries::new(
            [(0.0, tuned), (last, tuned)],
            6,
            5,
            COLOURS[1].stroke_width(2),
        ))?;
        Ok(())
    })
}

/// A line for each of up to two agents.
pub fn lines(labels: Labels, series: &[(&str, Vec<(f64, f64)>)]) -> Result<String> {
    let points = || series.iter().flat_map(|(_, points)| points);
    // An agent may report any number, and an axis needs a finite length.
    let bounded = |value: f64| value.clamp(0.0, 1e15);
    let (last, highest) =
        points().fold((2.0_f64, 1.0_f64), |(x, y), point| (x.max(point.0), y.max(bounded(point.1))));
    plot(labels, 0.0..last, 0.0..highest * 1.25, |chart| {
        for ((name, points), colour) in
            series.iter().zip(COLOURS).filter(|((_, points), _)| !points.is_empty())
        {
            let line = LineSeries::new(points.iter().map(|&(x, y)| (x, bounded(y))), colour.stroke_width(2));
            chart
                .draw_series(line)?
                .label(*name)
                .legend(move |(x, y)| PathElement::new([(x, y), (x + 20, y)], colour.stroke_width(3)));
        }
        let mut legend = chart.configure_series_labels();
        legend
            .position(SeriesLabelPosition::UpperLeft)
            .label_font(("sans-serif", 16))
            .background_style(WHITE.mix(0.85))
            .draw()?;
        Ok(())
    })
}
