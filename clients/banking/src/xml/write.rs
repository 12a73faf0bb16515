//! Writing XML that is well-formed whatever its text holds.

use quick_xml::escape::escape;
use tacit_tables::is_printable;

/// A document being written. Elements are named by paths, such as `Tp/CdOrPrtry/Cd`.
pub struct Writer {
    document: String,
    open: Vec<&'static str>,
}

impl Writer {
    pub fn new(root: &'static str, namespace: &str) -> Self {
        let declaration = r#"<?xml version="1.0" encoding="UTF-8"?>"#;
        let document = format!("{declaration}\n<{root} xmlns=\"{}\">", escape(namespace));
        Self { document, open: vec![root] }
    }

    /// The element at `path`, around what `content` writes.
    pub fn group<T>(&mut self, path: &'static str, content: impl FnOnce(&mut Self) -> T) -> T {
        let depth = self.open.len();
        for name in path.split('/') {
            self.start_line();
            self.document.extend(["<", name, ">"]);
            self.open.push(name);
        }
        let outcome = content(self);
        self.close_to(depth);
        outcome
    }

    /// The element at `path`, unless `text` is empty: ISO 20022 allows no empty texts.
    pub fn text(&mut self, path: &'static str, text: &str) {
        match path.rsplit_once('/') {
            _ if text.is_empty() => {}
            Some((parents, name)) => self.group(parents, |xml| xml.text(name, text)),
            None => {
                self.start_line();
                self.document.extend(["<", path, ">", &escape(legible(text)), "</", path, ">"]);
            }
        }
    }

    /// The element `Amt`.
    pub fn amount(&mut self, currency: &str, digits: &str) {
        self.start_line();
        self.document.extend(["<Amt Ccy=\"", &escape(currency), "\">", &escape(digits), "</Amt>"]);
    }

    pub fn finish(mut self) -> String {
        self.close_to(0);
        self.document + "\n"
    }

    fn close_to(&mut self, depth: usize) {
        while self.open.len() > depth
            && let Some(name) = self.open.pop()
        {
            self.start_line();
            self.document.extend(["</", name, ">"]);
        }
    }

    fn start_line(&mut self) {
        self.document.push('\n');
        self.document.extend(self.open.iter().map(|_| "  "));
    }
}

/// Replaces what XML forbids or a terminal obeys, one for one, so that limits on length still hold.
fn legible(text: &str) -> String {
    let replace = |c| match c {
        '\t' | '\n' | '\r' => ' ',
        '\u{FFFE}' | '\u{FFFF}' => char::REPLACEMENT_CHARACTER,
        _ if is_printable(c) => c,
        _ => char::REPLACEMENT_CHARACTER,
    };
    text.chars().map(replace).collect()
}
