//! Taking the tokens of one statement in turn.

use super::{
    Mistake, Place, mistake,
    tokens::{self, Token},
};
use crate::MAX_NAME;

const MAX_NESTING: u32 = 64;

#[derive(Default)]
pub struct Line {
    characters: Vec<char>,
    /// Those that are left, the last one first.
    tokens: Vec<(Place, Token)>,
    nesting: u32,
}

impl Line {
    /// The lines of `source` that hold a statement.
    pub fn all(source: &str) -> Vec<Result<Self, Mistake>> {
        let read = |(text, number): (&str, usize)| {
            let tokens = tokens::split(text, number)?.into_iter().rev().collect();
            Ok(Self { characters: text.chars().collect(), tokens, nesting: 0 })
        };
        let is_empty = |line: &Result<Self, _>| line.as_ref().is_ok_and(|it| it.end().is_ok());
        let source = source.replace("\r\n", "\n");
        source.split(['\n', '\r']).zip(1..).map(read).filter(|line| !is_empty(line)).collect()
    }

    /// The text from `start` up to the next token. Messages quote it, so all of it is printable.
    pub fn since(&self, start: Place) -> String {
        let mut text = String::new();
        for &character in &self.characters[start.1 - 1..self.place().1 - 1] {
            match character {
                _ if tokens::is_space(character) => text.push(' '),
                _ if character.is_ascii_graphic() => text.push(character),
                _ => text.extend(character.escape_debug()),
            }
        }
        text.trim().into()
    }

    pub fn skip(&mut self) {
        self.tokens.pop();
    }

    pub fn peek(&self) -> &Token {
        &self.tokens[self.tokens.len() - 1].1
    }

    pub fn place(&self) -> Place {
        self.tokens[self.tokens.len() - 1].0
    }

    /// Takes the next token if it is this word or sign.
    pub fn takes(&mut self, text: &str) -> bool {
        let is_next = match self.peek() {
            Token::Word(word) => word == text,
            Token::Sign(sign) => text.chars().eq([*sign]),
            _ => false,
        };
        is_next && self.tokens.pop().is_some()
    }

    pub fn expected<T>(&self, what: &str) -> Result<T, Mistake> {
        let found = match self.peek() {
            Token::Word(word) => format!("`{word:.40}`"),
            Token::Number(_) => "a number".into(),
            Token::Text(_) => "a text".into(),
            Token::Sign(sign) => format!("`{sign}`"),
            Token::End => "the end of the line".into(),
        };
        mistake(self.place(), format!("expected {what}, and found {found}"))
    }

    pub fn expect(&mut self, text: &str) -> Result<(), Mistake> {
        if self.takes(text) { Ok(()) } else { self.expected(&format!("`{text}`")) }
    }

    pub fn name(&mut self) -> Result<(Place, String), Mistake> {
        let (place, Token::Word(word)) = (self.place(), self.peek().clone()) else {
            return self.expected("a name");
        };
        if word.len() > MAX_NAME as usize {
            return mistake(place, format!("a name has at most {MAX_NAME} characters"));
        }
        self.tokens.pop();
        Ok((place, word))
    }

    /// Starts a part that may hold another such part.
    pub fn descend(&mut self) -> Result<(), Mistake> {
        self.nesting += 1;
        if self.nesting > MAX_NESTING {
            return mistake(self.place(), format!("brackets nest at most {MAX_NESTING} deep"));
        }
        Ok(())
    }

    pub fn ascend(&mut self) {
        self.nesting -= 1;
    }

    pub fn open(&mut self) -> Result<(), Mistake> {
        self.descend().and_then(|()| self.expect("("))
    }

    pub fn close(&mut self) -> Result<(), Mistake> {
        self.ascend();
        self.expect(")")
    }

    pub fn end(&self) -> Result<(), Mistake> {
        if self.peek() == &Token::End { Ok(()) } else { self.expected("the end of the line") }
    }
}
