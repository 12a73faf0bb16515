//! A phrase as Shamir shares, any `threshold` of which restore it.
//!
//! A share is 34 words of the BIP-39 list, a length that no phrase has. Its own checksum names a
//! share that was copied wrongly, and a digest inside the shared secret catches any other fault.

use crate::{
    Error, Phrase,
    error::Result,
    phrase::numbering::{self, Token},
};
use bip39::Language::English;
use blahaj::Sharks;
use codec::{Decode, Encode};
use rand::{Rng, rngs::OsRng};
use std::collections::BTreeMap;
use tacit_protocol::hash;
use zeroize::{ZeroizeOnDrop, Zeroizing};

/// The most shares of a phrase.
pub const MAX_SHARES: u8 = 16;
const VERSION: u8 = 1;
const WORDS: usize = 34;
const WORD_BITS: usize = 11;
/// The entropy's length, the entropy padded to 32 bytes, and the digest of both.
const SECRET_BYTES: usize = 1 + 32 + 4;

/// One share of a phrase. It is wiped when dropped, and has no `Debug`.
#[derive(Clone, PartialEq, Encode, Decode, ZeroizeOnDrop)]
pub struct Share {
    version: u8,
    /// Random, so that shares of two splits are told apart.
    split: u16,
    threshold: u8,
    number: u8,
    value: [u8; SECRET_BYTES],
}

fn digest(domain: &str, value: &impl Encode) -> [u8; 4] {
    let [a, b, c, d, ..] = hash(domain, value);
    [a, b, c, d]
}

/// Regroups bits, highest first. Zeros fill the last group.
fn regroup(values: impl Iterator<Item = u16>, from: usize, to: usize) -> Zeroizing<Vec<u16>> {
    let bits = values.flat_map(|value| (0..from).rev().map(move |at| value >> at & 1));
    let bits = Zeroizing::new(Vec::from_iter(bits));
    let group = |bits: &[u16]| bits.iter().fold(0, |sum, bit| sum << 1 | bit) << (to - bits.len());
    Zeroizing::new(bits.chunks(to).map(group).collect())
}

impl Share {
    /// Which share this is, from one.
    pub fn number(&self) -> u8 {
        self.number
    }

    /// Its words.
    pub fn words(&self) -> Zeroizing<String> {
        let bytes = Zeroizing::new((self, digest("tacit/share/v1", self)).encode());
        let indices = regroup(bytes.iter().map(|&byte| byte.into()), 8, WORD_BITS);
        let words = indices.iter().map(|&index| English.word_list()[usize::from(index)]);
        Zeroizing::new(Vec::from_iter(words).join(" "))
    }

    fn from_words(words: &[&str]) -> std::result::Result<Self, String> {
        if words.len() != WORDS {
            return Err(format!("has {} words, and a share has {WORDS}", words.len()));
        }
        let find = |(word, at): (&&str, usize)| {
            English
                .find_word(word)
                .ok_or(format!("has a word that is not in the list: number {at}"))
        };
        let indices = words.iter().zip(1..).map(find).collect::<std::result::Result<Vec<_>, _>>();
        let bytes = regroup(Zeroizing::new(indices?).iter().copied(), WORD_BITS, 8);
        let bytes = Zeroizing::new(Vec::from_iter(bytes.iter().map(|&byte| byte as u8)));
        let share = Self::decode(&mut &bytes[..]).ok().filter(|it| *it.words() == words.join(" "));
        match share.ok_or("fails its checksum: a word is wrong or out of order")? {
            share if share.version == VERSION => Ok(share),
            _ => Err("needs a newer Tacit".into()),
        }
    }
}

fn secret_of(entropy: &[u8]) -> Zeroizing<Vec<u8>> {
    let mut secret = Zeroizing::new(Vec::with_capacity(SECRET_BYTES));
    secret.push(entropy.len() as u8);
    secret.extend(entropy);
    secret.resize(SECRET_BYTES - 4, 0);
    secret.extend(digest("tacit/shared-phrase/v1", &entropy));
    secret
}

/// The phrase behind `shares`, if its digest holds.
fn recover<'a>(threshold: u8, shares: impl Iterator<Item = &'a Share>) -> Option<Phrase> {
    let point =
        |share: &Share| Zeroizing::new((share.number, &share.value).encode())[..].try_into().ok();
    let points: Vec<blahaj::Share> = shares.map(point).collect::<Option<_>>()?;
    let secret = Zeroizing::new(Sharks(threshold).recover(&points).ok()?);
    let entropy =
        secret.get(1..=secret[0].into()).filter(|it| it.len() <= 32 && secret_of(it) == secret)?;
    Phrase::from_entropy(entropy)
}

/// What follows a label such as `Share 2 of 3:`, if `line` has one. `share` is also a word of the
/// list, so the colons of `5: share 22: …` end no label.
fn after_label(line: &str) -> Option<&str> {
    let (before, rest) = line.split_once("share")?;
    let is_numbered = before.trim_start().starts_with(char::is_numeric) && before.contains(':');
    rest.split_once(':').filter(|_| !is_numbered).map(|(_, words)| words)
}

/// The shares in `text`. One has a line, or else a paragraph, and may follow a label that ends in a colon.
fn parse(text: &str) -> Result<Vec<Share>> {
    let lowered = Zeroizing::new(text.to_lowercase());
    let count = |tokens: &[Token]| tokens.iter().filter(|token| token.is_word()).count();
    let (mut groups, mut is_open) = (Vec::<Vec<Token>>::new(), false);
    // Numbers on lines of their own wait here for their words.
    let mut tokens = Vec::new();
    for line in lowered.lines().flat_map(|line| line.split_inclusive('\r')) {
        let labelled = after_label(line);
        let on_line = numbering::tokens(labelled.unwrap_or(line));
        is_open &= labelled.is_none() && !on_line.is_empty();
        tokens.extend(&on_line);
        let words = count(&on_line);
        if words == 0 {
            continue;
        }
        match groups.last_mut().filter(|last| is_open && count(last) + words <= WORDS) {
            Some(last) => last.append(&mut tokens),
            None => groups.push(std::mem::take(&mut tokens)),
        }
        is_open = true;
    }
    let read = |(tokens, at): (&Vec<Token>, usize)| {
        let share = numbering::in_order(tokens).and_then(|words| Share::from_words(&words));
        share.map_err(|why| Error::Invalid(format!("share {at} of those given {why}")))
    };
    groups.iter().zip(1..).map(read).collect()
}

impl Phrase {
    /// Makes `count` shares. Fewer than `threshold` of them tell nothing of the phrase.
    pub fn split(&self, threshold: u8, count: u8) -> Result<Vec<Share>> {
        if count > MAX_SHARES || !(2..=count).contains(&threshold) {
            return Err(Error::Invalid(format!(
                "a phrase splits into 2 to {MAX_SHARES} shares, with a threshold from 2 to their number"
            )));
        }
        let split = OsRng.r#gen();
        let share = |point: blahaj::Share| {
            let (number, value) = Decode::decode(&mut &Zeroizing::new(Vec::from(&point))[..])
                .expect("a point is as long as its secret, and one byte");
            Share { version: VERSION, split, threshold, number, value }
        };
        let (dealer, secret) = (Sharks(threshold), secret_of(&self.entropy()));
        Ok(dealer.dealer_rng(&secret, &mut OsRng).take(count.into()).map(share).collect())
    }

    /// Restores a phrase from the shares in `text`. All of them must be sound.
    pub fn combine(text: &str) -> Result<Self> {
        let (given, refuse) = (parse(text)?, |why| Err(Error::Invalid(why)));
        let set = |share: &Share| (share.split, share.threshold);
        let commonest =
            given.iter().rev().max_by_key(|a| given.iter().filter(|b| set(a) == set(b)).count());
        let Some(common) = commonest else { return refuse("no share was given".into()) };
        let mut shares = BTreeMap::new();
        for (share, at) in given.iter().zip(1..) {
            if set(share) != set(common) {
                return refuse(format!("share {at} of those given is from another split"));
            }
            if shares.insert(share.number, share).is_some_and(|other| other != share) {
                return refuse(format!(
                    "two of the shares are number {}, and differ",
                    share.number
                ));
            }
        }
        let (threshold, numbers) = (common.threshold, Vec::from_iter(shares.keys()));
        if let missing @ 1.. = usize::from(threshold).saturating_sub(shares.len()) {
            return refuse(format!(
                "{threshold} shares are needed, and only the numbers {numbers:?} were given: add {missing} more"
            ));
        }
        if let Some(phrase) = recover(threshold, shares.values().copied()) {
            return Ok(phrase);
        }
        let spoils = |number: &&u8| {
            recover(threshold, shares.values().copied().filter(|it| it.number != **number))
                .is_some()
        };
        refuse(match shares.keys().find(spoils) {
            Some(number) => {
                format!("the share with the number {number} has been altered; leave it out")
            }
            None => "one of the shares has been altered; give one more to find out which".into(),
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn combine<'a>(
        shares: impl IntoIterator<Item = &'a Share>,
    ) -> std::result::Result<String, String> {
        read(&String::from_iter(shares.into_iter().map(|share| format!("{}\n", *share.words()))))
    }

    fn read(text: &str) -> std::result::Result<String, String> {
        Phrase::combine(text)
            .map(|phrase| phrase.words().to_string())
            .map_err(|why| why.to_string())
    }

    #[test]
    fn every_large_enough_set_restores_a_phrase_of_any_length() {
        for bytes in [16, 20, 24, 28, 32] {
            let phrase = Phrase::from_entropy(&vec![bytes as u8; bytes]).unwrap();
            let shares = phrase.split(3, 5).unwrap();
            for set in 1..32u8 {
                let chosen = shares.iter().filter(|share| set >> (share.number - 1) & 1 == 1);
                match combine(chosen) {
                    Ok(words) => assert!(set.count_ones() >= 3 && words == *phrase.words()),
                    Err(why) => {
                        assert!(why.contains(&format!("add {} more", 3 - set.count_ones())))
                    }
                }
            }
            assert!(Phrase::parse(&shares[0].words()).is_err());
        }
    }

    #[test]
    fn shares_read_as_people_write_them_down() {
        let phrase = Phrase::generate();
        let [a, b] = [0, 1].map({
            let shares = phrase.split(2, 2).unwrap();
            move |at: usize| shares[at].words().to_string()
        });
        let numbered = |words: &str| {
            String::from_iter(words.split(' ').zip(1..).map(|(word, n)| format!("{n}: {word}\r\n")))
        };
        let in_columns = |words: &str| {
            let words = Vec::from_iter(words.split(' '));
            let row =
                |at: usize| format!("{}: {}\t{}: {}\n", at + 1, words[at], at + 18, words[at + 17]);
            String::from_iter((0..17).map(row))
        };
        let misnumbered = format!("{a}\n{}", in_columns(&b).replace("20:", "21:"));
        let why = read(&misnumbered).unwrap_err();
        assert_eq!(why, "share 2 of those given has no word for the number 20");
        assert_eq!(after_label("5: share 22: zoo"), None);
        for text in [
            format!("{}Share 2:\n{}", in_columns(&a), in_columns(&b)),
            format!("{}{}", in_columns(&a), numbered(&b).replace(": ", "\n")),
            format!("1. {a}\n2. {b}"),
            format!("Share 1 of 2: {a}\r\nSHARE 2:\r\n{}", b.to_uppercase()),
            format!("{}\r\n{}", numbered(&a), numbered(&b)),
            format!("{a}\r{a}\r{b}"),
        ] {
            assert_eq!(read(&text).unwrap(), *phrase.words());
        }
    }

    #[test]
    fn a_wrong_share_is_named_and_gives_no_wallet() {
        let phrase = Phrase::generate();
        let (shares, others) = (phrase.split(2, 3).unwrap(), phrase.split(2, 3).unwrap());
        let (first, second) = (shares[0].words(), shares[1].words());
        for at in 0..WORDS {
            let mut words = Vec::from_iter(second.split(' '));
            words[at] = if words[at] == "zoo" { "abandon" } else { "zoo" };
            let why = read(&format!("{}\n{}", *first, words.join(" "))).unwrap_err();
            assert!(why.contains("share 2 of those given fails its checksum"), "{why}");
        }
        let (mut altered, mut foreign) = (shares[1].clone(), others[2].clone());
        (altered.value[5], foreign.split) = (!altered.value[5], !altered.split);
        for (set, cause) in [
            (
                vec![&foreign, &shares[0], &shares[1]],
                "share 1 of those given is from another split",
            ),
            (vec![&shares[0], &altered], "give one more"),
            (vec![&shares[0], &altered, &shares[2]], "the number 2 has been altered"),
            (vec![&shares[1], &altered], "number 2, and differ"),
            (vec![], "no share"),
        ] {
            assert!(combine(set).unwrap_err().contains(cause), "{cause}");
        }
    }
}
