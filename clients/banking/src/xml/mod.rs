//! As much of XML as bank messages need.

mod read;
mod write;

pub use read::{Element, is_xml, walk};
pub use write::Writer;
