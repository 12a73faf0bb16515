//! Picking from a command's JSON.

use serde_json::Value;

#[track_caller]
pub fn text(value: &Value) -> &str {
    value.as_str().unwrap_or_else(|| panic!("{value} is no text"))
}

#[track_caller]
pub fn items(list: &Value) -> &[Value] {
    list.as_array().unwrap_or_else(|| panic!("{list} is no list"))
}

/// The values of these space-separated fields, each of which must be there, if only as null.
#[track_caller]
pub fn fields(item: &Value, names: &str) -> Value {
    names.split(' ').map(|name| field(item, name)).collect()
}

/// One field of each item.
#[track_caller]
pub fn column(list: &Value, name: &str) -> Value {
    items(list).iter().map(|item| field(item, name)).collect()
}

/// These space-separated fields of each item.
#[track_caller]
pub fn rows(list: &Value, names: &str) -> Value {
    items(list).iter().map(|item| fields(item, names)).collect()
}

fn field(item: &Value, name: &str) -> Value {
    item.get(name).unwrap_or_else(|| panic!("{item} has no {name}")).clone()
}
