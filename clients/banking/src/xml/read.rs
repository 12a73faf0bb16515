//! Reading XML in one pass, with bounded nesting and no entities but the predefined ones.

use crate::{Remark, quote::quoted};
use quick_xml::{
    Reader, XmlVersion,
    escape::resolve_xml_entity,
    events::{BytesRef, BytesStart, Event},
};
use std::borrow::Cow;

const MAX_DEPTH: usize = 64;
const MAX_PATH_BYTES: usize = 1024;
/// The declaration of the encoding is within this many bytes of the start.
const DECLARATION_BYTES: usize = 256;

/// An element that has been read to its end.
pub struct Element<'a> {
    /// Its name and its ancestors', without prefixes: `/Document/CstmrCdtTrfInitn`.
    pub path: &'a str,
    /// Trimmed, and empty if it has children.
    pub text: &'a str,
    /// Where it starts.
    pub line: u32,
    tag: &'a BytesStart<'a>,
}

impl Element<'_> {
    /// The value of the attribute `name`, under any prefix.
    pub fn attribute(&self, name: &str) -> Option<Cow<'_, str>> {
        let mut attributes = self.tag.attributes().map_while(Result::ok);
        let found = attributes.find(|attribute| attribute.key.local_name().as_ref() == name)?;
        found.normalized_value(XmlVersion::Implicit1_0).ok()
    }

    /// The values of all its attributes, with the namespaces that it declares.
    pub fn attribute_values(&self) -> impl Iterator<Item = Cow<'_, str>> {
        let attributes = self.tag.attributes().map_while(Result::ok);
        attributes.filter_map(|attribute| attribute.normalized_value(XmlVersion::Implicit1_0).ok())
    }
}

/// Whether the first character is `<`, in any encoding.
pub fn is_xml(bytes: &[u8]) -> bool {
    let marks: [&[u8]; 3] = [b"\xEF\xBB\xBF", b"\xFF\xFE", b"\xFE\xFF"];
    let bytes = marks.iter().find_map(|mark| bytes.strip_prefix(*mark)).unwrap_or(bytes);
    bytes.iter().find(|&&byte| byte != 0 && !byte.is_ascii_whitespace()) == Some(&b'<')
}

/// Shows `visit` every element of a document, each after its children.
pub fn walk(
    bytes: &[u8],
    mut visit: impl FnMut(&Element) -> Result<(), Remark>,
) -> Result<(), Remark> {
    let document = tacit_tables::decode(bytes, declared_encoding(bytes).as_deref())?;
    let mut reader = Reader::from_str(&document);
    reader.config_mut().expand_empty_elements = true;
    let mut lines = Lines { document: document.as_bytes(), counted: 0, line: 1 };
    let (mut open, mut path) = (Vec::new(), String::new());
    let (mut text, mut is_leaf) = (String::new(), false);
    loop {
        let line = lines.at(reader.buffer_position());
        let refuse = |cause: &str| Remark::at(line, cause);
        let malformed = |cause: String| refuse(&format!("the XML is malformed: {cause:.200}"));
        match reader.read_event().map_err(|error| malformed(error.to_string()))? {
            Event::Start(tag) => {
                let parent_end = path.len();
                path.extend(["/", tag.local_name().as_ref()]);
                if open.len() == MAX_DEPTH || path.len() > MAX_PATH_BYTES {
                    return Err(refuse("the XML is nested too deeply"));
                }
                open.push((tag, line, parent_end));
                text.clear();
                is_leaf = true;
            }
            Event::End(_) => {
                let (tag, line, parent_end) =
                    open.pop().ok_or_else(|| malformed("no element is open".into()))?;
                visit(&Element { path: &path, text: text.trim(), line, tag: &tag })?;
                path.truncate(parent_end);
                text.clear();
                is_leaf = false;
            }
            Event::Text(part) if is_leaf => text.push_str(&part.xml10_content()),
            Event::CData(part) if is_leaf => text.push_str(&part.xml10_content()),
            Event::GeneralRef(reference) => {
                let character = resolve(&reference).ok_or_else(|| {
                    refuse(&format!("the entity {} is not one of XML's own", quoted(&reference)))
                })?;
                text.extend(is_leaf.then_some(character));
            }
            Event::DocType(_) => {
                return Err(refuse("a DOCTYPE is refused, as it can define entities: remove it"));
            }
            Event::Eof if open.is_empty() => return Ok(()),
            Event::Eof => return Err(refuse("the XML ends too early: the file is cut off")),
            _ => {}
        }
    }
}

fn resolve(reference: &BytesRef) -> Option<char> {
    let by_number = reference.resolve_char_ref().ok()?;
    by_number.or_else(|| resolve_xml_entity(reference)?.chars().next())
}

fn declared_encoding(bytes: &[u8]) -> Option<String> {
    let start = String::from_utf8_lossy(&bytes[..bytes.len().min(DECLARATION_BYTES)]);
    match Reader::from_str(start.trim_start()).read_event() {
        Ok(Event::Decl(declaration)) => Some(declaration.encoding()?.ok()?.into()),
        _ => None,
    }
}

/// Turns rising offsets into lines, which end in LF, CRLF or CR.
struct Lines<'a> {
    document: &'a [u8],
    counted: usize,
    line: u32,
}

impl Lines<'_> {
    fn at(&mut self, offset: u64) -> u32 {
        while (self.counted as u64) < offset {
            let rest = self.document.get(self.counted..).unwrap_or_default();
            if matches!(rest, [b'\n' | b'\r', ..]) && !rest.starts_with(b"\r\n") {
                self.line = self.line.saturating_add(1);
            }
            self.counted += 1;
        }
        self.line
    }
}
