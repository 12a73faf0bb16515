//! Words as people write them down. Where they are numbered, the numbers give their order, since a
//! card of two columns reads across when it is copied.

use unicode_normalization::UnicodeNormalization;

/// A larger number may be a word's index in the list, which no message may show.
const MAX_NUMBER: usize = 99;

/// A run of letters or of digits.
#[derive(Clone, Copy)]
pub enum Token<'a> {
    Word(&'a str),
    Number(&'a str),
}

impl<'a> Token<'a> {
    pub fn word(&self) -> Option<&'a str> {
        match *self {
            Self::Word(word) => Some(word),
            Self::Number(_) => None,
        }
    }

    pub fn is_word(&self) -> bool {
        self.word().is_some()
    }
}

/// The words and numbers of `text`, without the marks between them.
pub fn tokens(text: &str) -> Vec<Token<'_>> {
    let (mut rest, mut tokens) = (text, Vec::new());
    while let Some(start) = rest.find(char::is_alphanumeric) {
        rest = &rest[start..];
        let is_word = rest.starts_with(char::is_alphabetic);
        let continues = if is_word { char::is_alphabetic } else { char::is_numeric };
        let (token, later) = rest.split_at(rest.find(|c| !continues(c)).unwrap_or(rest.len()));
        tokens.push(if is_word { Token::Word(token) } else { Token::Number(token) });
        rest = later;
    }
    tokens
}

/// The words among `tokens` in the order of their numbers, or else what is wrong with those.
pub fn in_order<'a>(tokens: &[Token<'a>]) -> Result<Vec<&'a str>, String> {
    let mut numbered = numbered(tokens)?;
    numbered.sort_by_key(|&(number, _)| number);
    for pair in numbered.windows(2) {
        let [number, next] = [pair[0].0, pair[1].0];
        if next == number {
            return Err(format!("has two words for the number {number}: give each its own number"));
        }
        if next > number + 1 {
            return Err(format!("has no word for the number {}", number + 1));
        }
    }
    Ok(numbered.into_iter().map(|(_, word)| word).collect())
}

/// Each word with its number. One that has none follows the word before it.
fn numbered<'a>(tokens: &[Token<'a>]) -> Result<Vec<(usize, &'a str)>, String> {
    let mut runs = Vec::from_iter(tokens.chunk_by(|a, b| a.is_word() == b.is_word()));
    let numbers_follow = matches!(tokens, [Token::Word(_), Token::Number(_), .., Token::Number(_)]);
    if numbers_follow {
        runs.chunks_exact_mut(2).for_each(|pair| pair.swap(0, 1));
    }
    let (mut numbered, mut before) = (Vec::new(), &[][..]);
    for run in runs {
        if !run[0].is_word() {
            before = run;
            continue;
        }
        let numbers = numbers_of(run.len(), before)?;
        numbered.extend(numbers.into_iter().zip(run.iter().filter_map(Token::word)));
    }
    Ok(numbered)
}

/// The numbers of a run of `count` words, from those that are written `before` it.
fn numbers_of(count: usize, before: &[Token]) -> Result<Vec<usize>, String> {
    let value = |token: &Token| match token {
        Token::Number(digits) => String::from_iter(digits.nfkc()).parse().ok(),
        Token::Word(_) => None,
    };
    let values = before.iter().map(|token| value(token).filter(|&number| number <= MAX_NUMBER));
    let written: Vec<usize> =
        values.collect::<Option<_>>().ok_or("has a number that is no word's place: remove it")?;
    let first = match written[..] {
        // A row of numbers above a row of words.
        _ if written.len() == count => return Ok(written),
        [] => 1,
        // A range, such as `1-6`.
        [first, last] if first + count == last + 1 => first,
        // Any others are a card's empty places, or a share's own number.
        [.., last] => last,
    };
    Ok((first..first + count).collect())
}
