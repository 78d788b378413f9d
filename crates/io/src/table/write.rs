use std::borrow::Cow;

/// Escapes text for a cell of a tab-separated table. [`read`](super::read()) undoes it.
///
/// Text that a spreadsheet would run as a formula gets a `'` in front. Text that would break the
/// row, or be taken for a comment, is quoted, with any line break turned into a space.
///
/// ```
/// use protmetric_io::table::escape;
///
/// assert_eq!(escape("sp|P69905|HBA_HUMAN"), "sp|P69905|HBA_HUMAN");
/// assert_eq!(escape("=1+1"), "'=1+1");
/// assert_eq!(escape("#5\"end"), "\"#5\"\"end\"");
/// ```
pub fn escape(text: &str) -> Cow<'_, str> {
    let text = crate::printable(text);
    let text = if looks_like_formula(&text) { format!("'{text}").into() } else { text };
    if text.starts_with('#') || text.contains(['\t', '\n', '\r', '"']) {
        format!("\"{}\"", text.replace('"', "\"\"").replace(['\n', '\r'], " ")).into()
    } else {
        text
    }
}

/// Also behind apostrophes, so that adding one can always be undone.
pub(super) fn looks_like_formula(text: &str) -> bool {
    text.trim_start_matches('\'').starts_with(['=', '+', '-', '@'])
}

/// Appends the shortest text that reads back as the same number.
#[inline]
pub fn push_number(line: &mut Vec<u8>, number: f64) {
    line.extend_from_slice(without_point_zero(zmij::Buffer::new().format(number)));
}

/// Appends each number behind `gap`.
#[cfg(feature = "matrix")]
pub(crate) fn push_floats(
    line: &mut Vec<u8>,
    gap: u8,
    mut numbers: impl ExactSizeIterator<Item = impl zmij::Float>,
) {
    // Copying a text at once would wait for its bytes to reach the cache.
    let mut buffers = [(); 16].map(|()| zmij::Buffer::new());
    while numbers.len() > 0 {
        let texts =
            buffers.each_mut().map(|buffer| numbers.next().map(|number| buffer.format(number)));
        for text in texts.into_iter().flatten() {
            line.push(gap);
            line.extend_from_slice(without_point_zero(text));
        }
    }
}

#[inline]
fn without_point_zero(text: &str) -> &[u8] {
    text.strip_suffix(".0").unwrap_or(text).as_bytes()
}
