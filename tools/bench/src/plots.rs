//! Bars and curves, as SVG.

use crate::Error;
use plotters::{coord::Shift, prelude::*};

const SIZE: (u32, u32) = (520, 340);
const FONT: (&str, u32) = ("sans-serif", 14);
/// Okabe and Ito's colours, which colour-blind readers can tell apart.
const COLOURS: [RGBColor; 4] =
    [RGBColor(0, 114, 178), RGBColor(230, 159, 0), RGBColor(0, 158, 115), RGBColor(204, 121, 167)];

/// A name, and its values.
pub type Series = (String, Vec<f64>);

type Drawn = Result<(), Box<dyn std::error::Error>>;

fn svg(draw: impl FnOnce(&DrawingArea<SVGBackend, Shift>) -> Drawn) -> Result<String, Error> {
    let mut text = String::new();
    let area = SVGBackend::with_string(&mut text, SIZE).into_drawing_area();
    draw(&area)
        .and_then(|()| Ok(area.present()?))
        .map_err(|error| Error::Plot(error.to_string()))?;
    drop(area);
    Ok(text)
}

fn largest(series: &[Series]) -> f64 {
    series.iter().flat_map(|(_, values)| values).fold(f64::EPSILON, |most, &it| most.max(it))
}

fn swatch(colour: RGBColor) -> impl Fn((i32, i32)) -> Rectangle<(i32, i32)> {
    move |(x, y)| Rectangle::new([(x, y - 5), (x + 12, y + 5)], colour.filled())
}

/// For each of `groups`, one bar of every series.
pub fn bars(unit: &str, groups: &[&str], series: &[Series]) -> Result<String, Error> {
    svg(|area| {
        let mut chart = ChartBuilder::on(area)
            .margin(10)
            .x_label_area_size(30)
            .y_label_area_size(60)
            .build_cartesian_2d(-0.5..groups.len() as f64 - 0.5, 0.0..largest(series) * 1.4)?;
        let group = |&x: &f64| groups.get(x.round() as usize).filter(|_| x.fract().abs() < 1e-6);
        chart
            .configure_mesh()
            .disable_x_mesh()
            .max_light_lines(0)
            .x_labels(2 * groups.len() + 1)
            .x_label_formatter(&|x| group(x).map_or_else(String::new, |name| name.to_string()))
            .y_desc(unit)
            .label_style(FONT)
            .draw()?;
        let width = 0.8 / series.len() as f64;
        for (at, ((name, values), colour)) in series.iter().zip(COLOURS).enumerate() {
            let bar = |(group, &value): (usize, &f64)| {
                let left = group as f64 - 0.4 + at as f64 * width;
                Rectangle::new([(left, 0.0), (left + width * 0.95, value)], colour.filled())
            };
            chart
                .draw_series(values.iter().enumerate().map(bar))?
                .label(name)
                .legend(swatch(colour));
        }
        let mut legend = chart.configure_series_labels();
        Ok(legend
            .position(SeriesLabelPosition::UpperLeft)
            .background_style(WHITE)
            .label_font(FONT)
            .draw()?)
    })
}

/// The cumulative distribution of each series of percentiles.
pub fn distributions(unit: &str, series: &[Series]) -> Result<String, Error> {
    svg(|area| {
        let mut chart = ChartBuilder::on(area)
            .margin(10)
            .x_label_area_size(45)
            .y_label_area_size(60)
            .build_cartesian_2d(0.0..largest(series) * 1.05, 0.0..100.0)?;
        let mut mesh = chart.configure_mesh();
        mesh.max_light_lines(0)
            .x_desc(unit)
            .y_desc("per cent of payments")
            .label_style(FONT)
            .draw()?;
        for ((name, percentiles), colour) in series.iter().zip(COLOURS) {
            let points = percentiles.iter().zip(0u8..).map(|(&time, share)| (time, share.into()));
            chart
                .draw_series(LineSeries::new(points, colour.stroke_width(2)))?
                .label(name)
                .legend(swatch(colour));
        }
        let mut legend = chart.configure_series_labels();
        Ok(legend
            .position(SeriesLabelPosition::LowerRight)
            .background_style(WHITE)
            .label_font(FONT)
            .draw()?)
    })
}
