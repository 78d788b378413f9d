use std::borrow::Cow;

/// Replaces each control character with its Unicode picture, so that a terminal shows it and does
/// not obey it. White space stays.
///
/// ```
/// assert_eq!(protmetric_io::printable("a\x1b[2Jb\tc"), "a␛[2Jb\tc");
/// ```
pub fn printable(text: &str) -> Cow<'_, str> {
    if !may_have_any(text.as_bytes()) {
        return text.into();
    }
    let mut shown = String::with_capacity(text.len());
    for character in text.chars() {
        match character as u32 {
            _ if character.is_whitespace() => shown.push(character),
            code @ ..0x20 => shown.extend(char::from_u32(0x2400 + code)),
            0x7f => shown.push('␡'),
            // Each of these is short for an escape and a letter.
            code @ 0x80..0xa0 => shown.extend(['␛', char::from(code as u8 - 0x40)]),
            _ => shown.push(character),
        }
    }
    shown.into()
}

/// As [`printable`], leaving alone any bytes that are not UTF-8.
pub(crate) fn printable_bytes(text: &[u8]) -> Vec<u8> {
    let mut shown = Vec::with_capacity(text.len());
    for chunk in text.utf8_chunks() {
        shown.extend_from_slice(printable(chunk.valid()).as_bytes());
        shown.extend_from_slice(chunk.invalid());
    }
    shown
}

/// A quick test with no branch per byte. In UTF-8, the controls past ASCII start with 0xc2.
pub(crate) fn may_have_any(text: &[u8]) -> bool {
    let is_suspect = |b: u8| (b < 0x20) & (b.wrapping_sub(b'\t') > 4) | (b == 0x7f) | (b == 0xc2);
    text.iter().fold(0, |any, &byte| any | u8::from(is_suspect(byte))) != 0
}
