//! Sequence logos: a stack of letters at each position.

use crate::canvas::{Canvas, Point};
use crate::{Axis, Chart, Panels, Series};

/// The most positions in one line of a long logo, and the pixels of each.
const LINE: usize = 50;
const COLUMN: usize = 14;

/// The letters fill a box of 100 by 100. They are outlines, since a font would fit no box exactly.
const OUTLINES: [&str; 26] = [
    "M0 100L39 0H61L100 100H78L69.5 77H30.5L22 100ZM36.5 60H63.5L50 23Z",
    "M0 0H58C82 0 94 10 94 26C94 36 88 43 78 47C92 51 100 59 100 72C100 90 85 100 60 100H0ZM23 17V40H55C76 40 76 17 55 17ZM23 57V83H57C82 83 82 57 57 57Z",
    "M100 30C94 11 77 0 53 0C20 0 0 20 0 50S20 100 53 100C77 100 94 88 100 68L79 63C75 76 66 83 53 83C33 83 23 71 23 50S33 17 53 17C66 17 75 23 79 35Z",
    "M0 0H46C82 0 100 19 100 50S82 100 46 100H0ZM23 17V83H44C67 83 76 72 76 50S67 17 44 17Z",
    "M0 0H98V17H24V40H92V57H24V83H100V100H0Z",
    "M0 0H100V17H25V42H90V59H25V100H0Z",
    "M98 28C92 10 76 0 52 0C20 0 0 20 0 50S20 100 53 100C72 100 89 94 100 85V46H52V62H79V75C72 80 63 83 53 83C33 83 22 71 22 50S33 17 52 17C65 17 74 22 77 32Z",
    "M0 0H23V40H77V0H100V100H77V57H23V100H0Z",
    "M14 0H86V16H62V84H86V100H14V84H38V16H14Z",
    "M70 0H95V64C95 88 79 100 48 100C20 100 5 88 3 68L27 65C28 78 35 83 48 83C64 83 70 77 70 64Z",
    "M0 0H22V43L68 0H97L52 41L100 100H72L37 55L22 69V100H0Z",
    "M0 0H25V83H100V100H0Z",
    "M0 100V0H30L50 68L70 0H100V100H81V24L59 100H41L19 24V100Z",
    "M0 100V0H24L78 66V0H100V100H76L22 34V100Z",
    "M50 0C19 0 0 20 0 50S19 100 50 100S100 80 100 50S81 0 50 0ZM50 17C68 17 78 29 78 50S68 83 50 83S22 71 22 50S32 17 50 17Z",
    "M0 0H56C86 0 100 11 100 31S86 63 56 63H24V100H0ZM24 17V46H53C83 46 83 17 53 17Z",
    "M48 0C18 0 0 19 0 47S18 94 48 94C57 94 65 92 72 89L88 100L100 87L86 78C93 70 96 60 96 47C96 19 78 0 48 0ZM48 16C65 16 75 27 75 47C75 56 73 63 69 68L55 58L44 70L55 77Q52 78 48 78C31 78 21 67 21 47S31 16 48 16Z",
    "M0 0H52C80 0 93 10 93 29C93 43 84 53 68 57L100 100H73L44 59H22V100H0ZM22 17V43H50C77 43 77 17 50 17Z",
    "M96 29C94 10 79 0 50 0C21 0 4 11 4 28C4 46 20 52 46 57C67 61 76 64 76 72C76 80 66 84 52 84C35 84 26 78 23 66L0 68C3 89 20 100 51 100C83 100 100 89 100 71C100 52 84 45 56 40C36 36 27 34 27 27C27 20 35 16 50 16C64 16 71 21 73 30Z",
    "M0 0H100V17H62V100H38V17H0Z",
    "M0 0H23V59C23 76 32 83 50 83S77 76 77 59V0H100V60C100 87 82 100 50 100S0 87 0 60Z",
    "M0 0H23L50 75L77 0H100L61 100H39Z",
    "M0 0H16L28 68L41 0H59L72 68L84 0H100L81 100H64L50 27L36 100H19Z",
    "M3 0H29L50 31L71 0H97L63 48L100 100H74L50 65L26 100H0L37 48Z",
    "M0 0H26L50 40L74 0H100L61 58V100H39V58Z",
    "M5 0H98V16L32 83H100V100H0V83L66 17H5Z",
];

/// By chemistry, in colours that colour-blind readers can tell apart.
const COLOURS: [(&str, &str); 6] = [
    ("AVLIMFW", "#222222"),
    ("STYC", "#009e73"),
    ("NQ", "#cc79a7"),
    ("KRH", "#0072b2"),
    ("DE", "#d55e00"),
    ("GP", "#e69f00"),
];

impl Chart {
    /// A sequence logo in one line. Each stack lists its amino acids with their heights, and the
    /// first has the position `first`. Letters below 0 hang under the axis.
    ///
    /// ```
    /// let stacks = [vec![('G', 4.1)], vec![('K', 3.0), ('R', 0.4)], vec![('S', 1.5), ('T', 1.7)]];
    /// let svg = protmetric_plot::Chart::logo("Bits", 1, &stacks).to_svg()?;
    /// # Ok::<(), protmetric_plot::Error>(())
    /// ```
    pub fn logo(y: impl Into<Axis>, first: usize, stacks: &[Vec<(char, f64)>]) -> Self {
        line(y.into(), "Position", first, stacks)
    }
}

impl Panels {
    /// The [logo](Chart::logo) of a protein family, in bits, with up to 50 positions to a line.
    pub fn logo(title: &str, stacks: &[Vec<(char, f64)>]) -> Self {
        // No stack is higher than log₂ 20.
        let bits = Axis::counts("Bits").covering(0.0, 4.4);
        // Lines of like length leave no stub at the end.
        let each = stacks.len().div_ceil(stacks.len().div_ceil(LINE).max(1));
        let each = each.next_multiple_of(5).max(5);
        let charts = stacks.chunks(each).zip((0..).step_by(each)).map(|(own, before)| {
            let x = if before + each >= stacks.len() { "Position" } else { "" };
            let chart = line(bits.clone(), x, before + 1, own);
            chart.title(if before == 0 { title } else { "" })
        });
        Self::new(1, charts)
    }
}

fn line(y: Axis, x: &str, first: usize, stacks: &[Vec<(char, f64)>]) -> Chart {
    let mut letters = Vec::new();
    for (position, stack) in (first..).zip(stacks) {
        let (mut stack, mut ends) = (stack.clone(), [0.0; 2]);
        stack.sort_by(|a, b| a.1.abs().total_cmp(&b.1.abs()));
        for (letter, height) in stack {
            let end = &mut ends[usize::from(height < 0.0)];
            letters.push((letter, (position as f64, *end, *end + height)));
            *end += height;
        }
        // An empty stack still has its place.
        letters.push((' ', (position as f64, 0.0, 0.0)));
    }
    let x = Axis::counts(x).covering(first as f64 - 0.5, (first + stacks.len()) as f64 - 0.5);
    let width = (stacks.len() * COLUMN).try_into().unwrap_or(u16::MAX);
    Chart::new(x, y).size(width, 110).series(Series::letters(letters))
}

/// Fills a box with a letter, unless that would be too flat to see.
pub(crate) fn draw(canvas: &mut Canvas, letter: char, [a, b]: [Point; 2]) {
    let letter = if letter.is_ascii_alphabetic() { letter.to_ascii_uppercase() } else { 'X' };
    let colour = COLOURS.iter().find(|class| class.0.contains(letter)).map_or("#999999", |c| c.1);
    let (top, bottom) = (a.1.min(b.1), a.1.max(b.1));
    if bottom - top >= 0.5 {
        let outline = OUTLINES[usize::from(letter as u8 - b'A')];
        canvas.glyph(letter, outline, [(a.0, top + 0.15), (b.0, bottom - 0.15)], colour);
    }
}
