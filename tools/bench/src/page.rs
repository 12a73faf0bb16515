//! The report as one page of HTML, with the plots of the GAFE paper's figure 2.

use crate::{
    Error, find,
    plots::{self, Series},
    report::{Report, Run},
    tables::Table,
};

const STYLE: &str = "body { font: 16px/1.5 sans-serif; color: #111; background: #fff; max-width: 68rem; \
    margin: 2rem auto; padding: 0 1rem } figure { display: inline-block; margin: 0 0 1rem } \
    svg { max-width: 100%; height: auto } h2 { font-size: 1.1rem } div { overflow-x: auto } \
    table { border-collapse: collapse; font-variant-numeric: tabular-nums } \
    th, td { padding: .2rem .7rem; text-align: right; border-bottom: 1px solid #ccc } \
    tr > :first-child { text-align: left }";
const PAPER: &str = "GAFE reports 258 payments a second, with a mean commit latency of 1.61 s and a \
    99th percentile of 2.09 s, on four servers that each have an RTX 3090 and a 128-core processor.";

fn escape(text: &str) -> String {
    text.replace('&', "&amp;").replace('<', "&lt;")
}

fn table(title: &str, rows: &Table) -> String {
    let row = |(at, cells): (usize, &Vec<String>)| {
        let tag = if at == 0 { "th" } else { "td" };
        let cells = cells.iter().map(|cell| format!("<{tag}>{}</{tag}>", escape(cell)));
        format!("<tr>{}</tr>\n", String::from_iter(cells))
    };
    format!(
        "<h2>{title}</h2>\n<div><table>\n{}</table></div>\n",
        String::from_iter(rows.iter().enumerate().map(row))
    )
}

impl Report {
    /// A page that needs no other file.
    pub fn to_html(&self) -> Result<String, Error> {
        let figures = self.figures()?.map(|(caption, svg)| {
            format!("<figure>{svg}<figcaption>{caption}</figcaption></figure>\n")
        });
        let tables = self.tables().map(|(title, rows)| table(title, &rows));
        Ok(format!(
            "<!doctype html>\n<html lang=\"en\">\n<meta charset=\"utf-8\">\n\
             <meta name=\"viewport\" content=\"width=device-width\">\n<title>Tacit: payments under load</title>\n\
             <style>{STYLE}</style>\n<h1>Payments under load</h1>\n<p>{}</p>\n<p><strong>{}</strong></p>\n<p>{PAPER}</p>\n{}{}",
            escape(&self.setting()),
            self.proofs,
            figures.concat(),
            tables.concat(),
        ))
    }

    fn figures(&self) -> Result<[(&'static str, String); 4], Error> {
        let compared =
            [("short", "saturated"), ("unbuffered", "unbuffered"), ("half", "half load")];
        let found =
            compared.iter().filter_map(|&(name, label)| Some((label, find(&self.runs, name)?)));
        let mut runs = Vec::from_iter(found);
        if runs.is_empty() {
            runs.extend(self.runs.first().map(|run| (run.name, run)));
        }
        let series = |values: fn(&Run) -> Vec<f64>| -> Vec<Series> {
            runs.iter().map(|(label, run)| (label.to_string(), values(run))).collect()
        };
        let phases = crate::report::Phases::default().named().map(|(name, _)| name);
        Ok([
            (
                "(a) Throughput",
                plots::bars(
                    "payments a second",
                    &["settled"],
                    &series(|run| vec![run.settled_per_second]),
                )?,
            ),
            (
                "(a) Mean latency",
                plots::bars(
                    "seconds",
                    &["to paid", "to settled"],
                    &series(|run| vec![run.paid.mean, run.settled.mean]),
                )?,
            ),
            (
                "(b) The distribution of latency",
                plots::distributions(
                    "seconds to settled",
                    &series(|run| run.settled.percentiles.clone()),
                )?,
            ),
            (
                "(c) The latency of each phase",
                plots::bars(
                    "seconds",
                    &phases,
                    &series(|run| run.phases.named().map(|(_, time)| time).into()),
                )?,
            ),
        ])
    }
}
