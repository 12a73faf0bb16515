//! What a workbook hides. Whoever filtered a list may mean to pay all of it, or what they see.

use crate::{
    PaymentFile, Remark,
    xml::{self, Element},
};
use std::str::FromStr;
use tacit_tables::{Error, workbook_part};

/// Makes a problem of each payment of `file` on a hidden row of `sheet`, and of hidden `amounts`:
/// the column with that index.
pub fn check(
    bytes: &[u8],
    sheet: &str,
    amounts: usize,
    file: &mut PaymentFile,
) -> Result<(), Remark> {
    let part = workbook_part(bytes, &sheet_path(bytes, sheet)?)?;
    let (mut line, mut hides_amounts) = (0u32, false);
    walk(&part, |element| {
        if element.path.ends_with("/cols/col") && is_hidden(element, "width") {
            let [first, last] = ["min", "max"].map(|end| number(element, end).unwrap_or(0));
            hides_amounts |= (first..=last).contains(&(amounts + 1));
        } else if element.path.ends_with("/sheetData/row") {
            line = number(element, "r").unwrap_or(line.saturating_add(1));
            let is_payment = || file.lines.binary_search_by_key(&line, |paid| paid.line).is_ok();
            if is_hidden(element, "ht") && is_payment() {
                let cause = "the row is hidden or filtered out: show it to pay it, or delete it";
                file.problems.push(Remark::at(line, cause));
            }
        }
    })?;
    if hides_amounts {
        file.problems.push(Remark::on_file("the column of amounts is hidden: show it"));
    }
    Ok(())
}

fn is_hidden(element: &Element, size: &str) -> bool {
    matches!(element.attribute("hidden").as_deref(), Some("1" | "true"))
        || number(element, size) == Some(0.0)
}

fn number<T: FromStr>(element: &Element, attribute: &str) -> Option<T> {
    element.attribute(attribute)?.parse().ok()
}

/// Follows the archive's relationships from its root to the workbook, and on to the `sheet`.
fn sheet_path(bytes: &[u8], sheet: &str) -> Result<String, Remark> {
    let is_workbook = |kind: &str| kind.ends_with("/officeDocument");
    let workbook = resolve("", &look_up(bytes, "_rels/.rels", "Type", is_workbook, "Target")?);
    let id = look_up(bytes, &workbook, "name", |name| name == sheet, "id")?;
    let (folder, name) = workbook.split_at(workbook.rfind('/').map_or(0, |slash| slash + 1));
    let relationships = format!("{folder}_rels/{name}.rels");
    Ok(resolve(folder, &look_up(bytes, &relationships, "Id", |other| other == id, "Target")?))
}

fn resolve(folder: &str, target: &str) -> String {
    target.strip_prefix('/').map_or_else(|| format!("{folder}{target}"), String::from)
}

/// The attribute `wanted` of the first element of the part at `path` whose attribute `key` matches.
fn look_up(
    bytes: &[u8],
    path: &str,
    key: &str,
    matches: impl Fn(&str) -> bool,
    wanted: &str,
) -> Result<String, Remark> {
    let mut found = None;
    walk(&workbook_part(bytes, path)?, |element| {
        if found.is_none() && element.attribute(key).is_some_and(|value| matches(&value)) {
            found = element.attribute(wanted).map(String::from);
        }
    })?;
    Ok(found.ok_or(Error::DamagedWorkbook)?)
}

/// A line of a workbook's XML would mean nothing to its user.
fn walk(part: &[u8], mut visit: impl FnMut(&Element)) -> Result<(), Remark> {
    let outcome = xml::walk(part, |element| {
        visit(element);
        Ok(())
    });
    outcome.map_err(|_| Error::DamagedWorkbook.into())
}
