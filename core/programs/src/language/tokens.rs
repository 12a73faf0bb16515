//! Splitting a line into words, numbers, texts and signs.

use super::{Mistake, Place, mistake};
use num_bigint::BigInt;
use num_rational::BigRational;

const MAX_DIGITS: usize = 40;
/// A word processor curls them.
const QUOTES: [char; 4] = ['"', '“', '”', '„'];

#[derive(Clone, Debug, PartialEq)]
pub enum Token {
    /// In small letters, however it was written.
    Word(String),
    Number(BigRational),
    /// What stands between quotes.
    Text(String),
    Sign(char),
    End,
}

/// The tokens of the line `number`, with their places. The last is [`Token::End`].
pub fn split(line: &str, number: usize) -> Result<Vec<(Place, Token)>, Mistake> {
    let characters = Vec::from_iter(line.chars());
    let (mut tokens, mut at) = (Vec::new(), 0);
    while let Some(&first) = characters.get(at).filter(|&&first| first != '#') {
        let place = (number, at + 1);
        let run = |belongs: fn(char) -> bool| {
            String::from_iter(characters[at..].iter().take_while(|&&c| belongs(c)))
        };
        let (length, token) = match (first, characters.get(at + 1)) {
            ('a'..='z' | 'A'..='Z', _) => {
                let word = run(|c| c.is_ascii_alphanumeric() || c == '_');
                (word.len(), Some(Token::Word(word.to_ascii_lowercase())))
            }
            ('0'..='9' | '.', _) => {
                let text = run(|c| c.is_ascii_digit() || "._%".contains(c));
                (text.len(), Some(Token::Number(parse_number(&text, place)?)))
            }
            ('*', Some('*')) => (2, Some(Token::Sign('^'))),
            ('−' | '–', _) => (1, Some(Token::Sign('-'))),
            ('×', _) => (1, Some(Token::Sign('*'))),
            ('<', Some('=')) => (2, Some(Token::Sign('≤'))),
            ('>', Some('=')) => (2, Some(Token::Sign('≥'))),
            ('!', Some('=')) | ('<', Some('>')) => (2, Some(Token::Sign('≠'))),
            ('=', Some('=')) => (2, Some(Token::Sign('='))),
            (',', Some('0'..='9')) if at > 0 && characters[at - 1].is_ascii_digit() => {
                return mistake(place, "a comma is ambiguous: write numbers as 1_000_000.50");
            }
            _ if "+-*/^()=,<>≤≥≠".contains(first) => (1, Some(Token::Sign(first))),
            _ if QUOTES.contains(&first) => {
                let rest = &characters[at + 1..];
                let Some(length) = rest.iter().position(|c| QUOTES.contains(c)) else {
                    return mistake(place, "this quote is not closed");
                };
                (length + 2, Some(Token::Text(String::from_iter(&rest[..length]))))
            }
            _ if is_space(first) => (1, None),
            _ => return mistake(place, format!("{first:?} means nothing here")),
        };
        tokens.extend(token.map(|token| (place, token)));
        at += length;
    }
    tokens.push(((number, at + 1), Token::End));
    Ok(tokens)
}

pub fn is_space(character: char) -> bool {
    character.is_whitespace() || character == '\u{feff}'
}

fn parse_number(text: &str, place: Place) -> Result<BigRational, Mistake> {
    let (plain, percent) = text.strip_suffix('%').map_or((text, 0), |plain| (plain, 2));
    let plain = plain.replace('_', "");
    let (whole, fraction) = plain.split_once('.').unwrap_or((&plain, ""));
    if whole.len() + fraction.len() > MAX_DIGITS {
        return mistake(place, format!("a number has at most {MAX_DIGITS} digits"));
    }
    match format!("{whole}{fraction}").parse::<BigInt>() {
        Ok(digits) => {
            Ok(BigRational::new(digits, BigInt::from(10).pow(fraction.len() as u32 + percent)))
        }
        Err(_) => mistake(place, format!("{text} is not a number")),
    }
}
