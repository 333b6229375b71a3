//! Splits text into the words that are indexed and searched for. Case and accents are dropped, and scripts
//! that put no spaces between words go by character, since no stock tokenizer finds two Japanese characters.
//! Each sign is a word too, so that `C++` is not just `c`.

use std::ops::Range;

use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::is_combining_mark;

/// The rest of a longer word, such as base64, is not worth finding.
const MOST_WORD_BYTES: usize = 64;

pub(crate) struct Word {
    pub(crate) folded: String,
    /// Where it stands in the text.
    pub(crate) place: Range<usize>,
}

pub(crate) fn words(text: &str) -> impl Iterator<Item = Word> {
    let mut characters = text.char_indices().peekable();
    std::iter::from_fn(move || {
        let (start, first) = characters.find(|(_, character)| {
            character.is_alphanumeric() || stands_alone(*character) || is_sign(*character)
        })?;
        if is_sign(first) {
            return Some(Word {
                folded: fold_sign(first).into(),
                place: start..start + first.len_utf8(),
            });
        }
        let goes_on = |next: char| match stands_alone(first) {
            true => matches!(next, '\u{3099}' | '\u{309a}' | 'ﾞ' | 'ﾟ' | '\u{1160}'..='\u{11ff}'),
            false => {
                !stands_alone(next)
                    && (next.is_alphanumeric() || is_combining_mark(next) || is_invisible(next))
            }
        };
        while characters.next_if(|(_, next)| goes_on(*next)).is_some() {}
        let place = start..characters.peek().map_or(text.len(), |(end, _)| *end);
        let mut folded = fold(&text[place.clone()]);
        folded.truncate(folded.floor_char_boundary(MOST_WORD_BYTES));
        Some(Word { folded, place })
    })
    .filter(|word| !word.folded.is_empty())
}

/// The words with spaces between them, as the index takes them.
pub(crate) fn indexed(text: &str) -> String {
    words(text).fold(String::new(), |all, word| all + &word.folded + " ")
}

/// Thai, Lao, Myanmar, Khmer, kana, Han, Hangul and emoji.
fn stands_alone(character: char) -> bool {
    matches!(character,
        '\u{e00}'..='\u{eff}' | '\u{1000}'..='\u{109f}' | '\u{1780}'..='\u{17ff}' | '\u{2600}'..='\u{27bf}' | '々' | '\u{3040}'..='\u{30ff}'
        | '\u{3400}'..='\u{9fff}' | '\u{ac00}'..='\u{d7af}' | '\u{f900}'..='\u{faff}' | '\u{ff66}'..='\u{ff9f}'
        | '\u{1100}'..='\u{115f}' | '\u{231a}'..='\u{23ff}' | '\u{2b00}'..='\u{2bff}'
        | '\u{1f1e6}'..='\u{1faff}' | '\u{20000}'..='\u{323af}')
}

/// Punctuation, currency, arrows and operators.
fn is_sign(character: char) -> bool {
    !character.is_alphanumeric()
        && matches!(character,
            '!'..='~' | '¡'..='¬' | '®'..='÷' | '\u{2010}'..='\u{2027}' | '\u{2030}'..='\u{205e}' | '\u{20a0}'..='\u{20c0}'
            | '\u{2190}'..='\u{22ff}' | '\u{3001}'..='\u{3020}' | '\u{ff01}'..='\u{ff65}')
}

/// The index drops ASCII signs, so they go in as their full-width twins. Typeset quotes and dashes count as typed ones.
fn fold_sign(sign: char) -> char {
    match sign {
        '‘' | '’' => '＇',
        '“' | '”' | '„' => '＂',
        '\u{2010}'..='\u{2015}' | '−' => '－',
        '!'..='~' => char::from_u32(u32::from(sign) + 0xfee0).unwrap_or(sign),
        _ => sign,
    }
}

/// The soft hyphen and the joiners.
fn is_invisible(character: char) -> bool {
    matches!(character, '\u{ad}' | '\u{200c}' | '\u{200d}' | '\u{2060}')
}

fn fold(word: &str) -> String {
    if word.is_ascii() {
        return word.to_ascii_lowercase();
    }
    // In the scripts left out here, a mark is a letter of the word and no accent.
    let is_accent = |character: char| character < '\u{700}' && is_combining_mark(character);
    let mut folded = String::new();
    for character in
        word.nfkd().flat_map(char::to_lowercase).filter(|character| !is_accent(*character)).nfc()
    {
        match character {
            'ß' => folded += "ss",
            'æ' => folded += "ae",
            'œ' => folded += "oe",
            'ø' => folded.push('o'),
            'ł' => folded.push('l'),
            'đ' | 'ð' => folded.push('d'),
            'ı' => folded.push('i'),
            'ς' => folded.push('σ'),
            // Arabic and Persian keyboards differ in these.
            'ي' | 'ى' => folded.push('ی'),
            'ك' => folded.push('ک'),
            _ if is_invisible(character) => {}
            _ if character.is_ascii() && !character.is_ascii_alphanumeric() => {}
            _ => folded.push(character),
        }
    }
    folded
}
