//! Secrets of any length, in entries of limited size.
//!
//! A short secret is its entry. A long one is in `NAME#a0`, `NAME#a1` and so on, and its entry says how many there
//! are. The next one goes into `NAME#b0`…, so that a crash leaves the old secret or the new one, and never a mix.

use keyring::{Entry, Error, Result};

/// Windows allows 2,560 bytes an entry.
const ENTRY_BYTES: usize = 2_500;
/// Begins an entry that names a set of pieces, such as "a 3".
const MARK: &str = "\u{1}";
const SETS: [&str; 2] = ["a", "b"];

/// One that lacks a piece counts as missing.
pub(super) fn read(service: &str, name: &str) -> Result<Option<Vec<u8>>> {
    let attempt = || {
        let head = read_entry(&Entry::new(service, name)?)?;
        let Some((set, count)) = head.as_deref().and_then(pieces_named) else { return Ok(head) };
        let pieces = (0..count).map(|number| piece(service, name, set, number)?.get_secret());
        Ok(Some(pieces.collect::<Result<Vec<_>>>()?.concat()))
    };
    // Another program may have replaced it meanwhile.
    match attempt()
        .or_else(|error| if matches!(error, Error::NoEntry) { attempt() } else { Err(error) })
    {
        Err(Error::NoEntry) => Ok(None),
        secret => secret,
    }
}

pub(super) fn write(service: &str, name: &str, bytes: &[u8]) -> Result<()> {
    let head = Entry::new(service, name)?;
    if bytes.len() <= ENTRY_BYTES && !bytes.starts_with(MARK.as_bytes()) {
        head.set_secret(bytes)?;
        return delete_pieces(service, name, &SETS);
    }
    let in_use = read_entry(&head)?;
    let [old, new] = match in_use.as_deref().and_then(pieces_named) {
        Some((set, _)) if set == SETS[0] => SETS,
        _ => [SETS[1], SETS[0]],
    };
    let chunks = bytes.chunks(ENTRY_BYTES);
    let count = chunks.len();
    for (number, chunk) in chunks.enumerate() {
        piece(service, name, new, number)?.set_secret(chunk)?;
    }
    head.set_secret(format!("{MARK}{new} {count}").as_bytes())?;
    delete_pieces(service, name, &[old])
}

pub(super) fn delete(service: &str, name: &str) -> Result<()> {
    delete_entry(&Entry::new(service, name)?)?;
    delete_pieces(service, name, &SETS)
}

fn pieces_named(head: &[u8]) -> Option<(&str, usize)> {
    let (set, count) = str::from_utf8(head).ok()?.strip_prefix(MARK)?.split_once(' ')?;
    Some((set, count.parse().ok()?))
}

fn piece(service: &str, name: &str, set: &str, number: usize) -> Result<Entry> {
    Entry::new(service, &format!("{name}#{set}{number}"))
}

fn read_entry(entry: &Entry) -> Result<Option<Vec<u8>>> {
    match entry.get_secret() {
        Err(Error::NoEntry) => Ok(None),
        bytes => bytes.map(|bytes| Some(bytes).filter(|bytes| !bytes.is_empty())),
    }
}

/// The last goes first, so that what a crash leaves is found the next time.
fn delete_pieces(service: &str, name: &str, sets: &[&str]) -> Result<()> {
    for set in sets {
        let mut count = 0;
        while read_entry(&piece(service, name, set, count)?)?.is_some() {
            count += 1;
        }
        (0..count)
            .rev()
            .try_for_each(|number| delete_entry(&piece(service, name, set, number)?))?;
    }
    Ok(())
}

fn delete_entry(entry: &Entry) -> Result<()> {
    match entry.delete_credential() {
        Err(Error::NoEntry) => Ok(()),
        deleted => deleted,
    }
}
