//! Text styles, and widths estimated without a font file.

pub(crate) const FONTS: &str = "Helvetica, Arial, 'Liberation Sans', sans-serif";

/// Which part of a text lies at its position.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Anchor {
    Start,
    Middle,
    End,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Font {
    pub size: f64,
    pub anchor: Anchor,
    /// Clockwise, in radians.
    pub angle: f64,
    pub colour: &'static str,
    pub bold: bool,
    /// On white, for text that lines may cross.
    pub backed: bool,
}

impl Font {
    pub const SMALL: Self = Self {
        size: 10.0,
        anchor: Anchor::Start,
        angle: 0.0,
        colour: "#000",
        bold: false,
        backed: false,
    };
    pub const LABEL: Self = Self { size: 12.0, anchor: Anchor::Middle, ..Self::SMALL };

    pub fn anchored(self, anchor: Anchor) -> Self {
        Self { anchor, ..self }
    }

    pub fn turned(self, degrees: f64) -> Self {
        Self { angle: degrees.to_radians(), ..self }
    }

    /// A little more than the width of `text` in Helvetica.
    pub fn width(self, text: &str) -> f64 {
        let ems = |letter| match letter {
            'i' | 'j' | 'l' | 'f' | 't' | 'I' | ' ' | '.' | ',' | ':' | ';' | '|' | '/' => 0.29,
            'r' | '-' | '(' | ')' | '[' | ']' | '\'' => 0.35,
            'w' | 'A'..='L' | 'N'..='V' | 'X'..='Z' | '&' => 0.76,
            'm' | 'M' | 'W' | '@' | '%' => 0.98,
            '−' | '\0'..='\x7f' => 0.58,
            _ => 1.0,
        };
        text.chars().map(ems).sum::<f64>() * self.size * if self.bold { 1.1 } else { 1.0 }
    }

    pub fn widest(self, texts: impl IntoIterator<Item = impl AsRef<str>>) -> f64 {
        texts.into_iter().map(|text| self.width(text.as_ref())).fold(0.0, f64::max)
    }
}

/// The text without the characters that XML forbids even when escaped.
pub(crate) fn printable(text: &str) -> String {
    let replace = |letter: char| match letter {
        '\t' | '\n' | '\r' => ' ',
        '\0'..='\x1f' | '\u{fffe}' | '\u{ffff}' => char::REPLACEMENT_CHARACTER,
        _ => letter,
    };
    text.chars().map(replace).collect()
}
