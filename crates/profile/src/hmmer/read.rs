use std::io::BufRead;

use protmetric_io::Lines;

use super::{STATISTICS, TRANSITIONS};
use crate::{
    Error, Profile,
    error::start_of,
    model::{About, CUTOFFS, Node, Statistics, Tail, Transitions},
    residues::{AMINO_ACIDS, LETTERS},
};

impl Profile {
    /// Reads every profile of a file in HMMER3's text format, such as `Pfam-A.hmm`.
    ///
    /// A profile without statistics is calibrated. The notes on single columns are not kept.
    ///
    /// # Errors
    ///
    /// If the text is empty, cut off or not in that format, or a profile is not for proteins.
    pub fn read(text: impl BufRead) -> Result<Vec<Self>, Error> {
        let mut reader = Reader { lines: Lines::new(text), line: 0, text: String::new() };
        let mut profiles = Vec::new();
        while reader.try_advance()? {
            profiles.push(reader.profile()?);
        }
        if profiles.is_empty() { Err(Error::Empty) } else { Ok(profiles) }
    }
}

/// Stands on one line of a text.
struct Reader<R> {
    lines: Lines<R>,
    line: usize,
    text: String,
}

impl<R: BufRead> Reader<R> {
    /// Moves to the next line that is neither blank nor a comment, if there is one.
    fn try_advance(&mut self) -> Result<bool, Error> {
        while let Some((line, text)) = self.lines.next_line()? {
            if let text @ [first, ..] = text.trim_ascii()
                && *first != b'#'
            {
                self.line = line;
                self.text.replace_range(.., &String::from_utf8_lossy(text));
                return Ok(true);
            }
        }
        Ok(false)
    }

    fn advance(&mut self) -> Result<(), Error> {
        self.try_advance()?.then_some(()).ok_or(Error::CutOff)
    }

    fn expect<T>(&self, found: Option<T>, expected: &str) -> Result<T, Error> {
        found.ok_or_else(|| Error::unexpected(self.line, expected, &self.text))
    }

    fn profile(&mut self) -> Result<Profile, Error> {
        match (self.text.get(..6), self.line) {
            (Some("HMMER3"), _) => {}
            (Some("HMMER2"), line) => return Err(Error::Hmmer2 { line }),
            (_, line) => return Err(Error::NotHmmer { line, start: start_of(&self.text) }),
        }
        let (about, states, tails) = self.header()?;
        self.advance()?;
        let is_heading = self.text.split_ascii_whitespace().eq(TRANSITIONS);
        self.expect(is_heading.then_some(()), "the names of the seven transitions")?;
        self.advance()?;
        if self.text.starts_with("COMPO") {
            self.advance()?;
        }
        let (start, mut nodes) = (self.transitions()?, Vec::new());
        for number in 1..=states {
            self.advance()?;
            if self.text.split_ascii_whitespace().next().and_then(|n| n.parse().ok())
                != Some(number)
            {
                return self.expect(None, &format!("state {number} of {states}"));
            }
            let emissions = self.probabilities::<AMINO_ACIDS>(1)?;
            self.advance()?;
            nodes.push(Node { emissions, next: self.transitions()? });
        }
        self.advance()?;
        self.expect((self.text == "//").then_some(()), "// after the last state")?;

        let mut profile = Profile { about, start, nodes, statistics: Statistics::default() };
        profile.statistics = match tails {
            [Some(ungapped), Some(viterbi), Some(forward)] => {
                Statistics { ungapped, viterbi, forward }
            }
            _ => profile.calibrate(),
        };
        Ok(profile)
    }

    /// Reads up to the line that lists the letters. It also gives the number of states.
    fn header(&mut self) -> Result<(About, usize, [Option<Tail>; 3]), Error> {
        let (mut about, mut states, mut tails) = (About::default(), None, [None; 3]);
        loop {
            self.advance()?;
            let words: Vec<_> = self.text.split_ascii_whitespace().collect();
            match words[..] {
                ["NAME", name, ..] => about.name = name.into(),
                ["ACC", accession, ..] => about.accession = Some(accession.into()),
                ["DESC", _, ..] => about.description = Some(words[1..].join(" ")),
                ["NSEQ", count] => about.members = count.parse().ok(),
                ["LENG", count] => states = count.parse().ok().filter(|&count| count > 0),
                ["ALPH", alphabet] if !alphabet.eq_ignore_ascii_case("amino") => {
                    let (line, alphabet) = (self.line, alphabet.into());
                    return Err(Error::NotProtein { line, name: about.name, alphabet });
                }
                ["STATS", "LOCAL", kind, location, lambda] => {
                    let tail = location.parse().ok().zip(lambda.parse().ok());
                    let tail = tail.map(|(location, lambda)| Tail { location, lambda });
                    let tail = tail
                        .filter(|t| t.location.is_finite() && (0.001..1000.0).contains(&t.lambda));
                    if let Some(at) = STATISTICS.iter().position(|&known| known == kind) {
                        tails[at] = Some(self.expect(tail, "a location and a positive slope")?);
                    }
                }
                ["HMM", ref letters @ ..] => {
                    let is_protein = letters.concat().as_bytes() == LETTERS;
                    self.expect(is_protein.then_some(()), "the 20 amino acids, from A to Y")?;
                    self.expect(about.name.chars().next(), "a NAME line before this one")?;
                    let states = self
                        .expect(states, "a LENG line with the number of states before this one")?;
                    return Ok((about, states, tails));
                }
                [tag, ref values @ ..] if CUTOFFS.contains(&tag) => {
                    self.expect(about.set_cutoff(tag, values), "two bit scores")?;
                }
                _ => {}
            }
        }
    }

    /// Leaves a line of insert emissions, which no search scores, for the line after it.
    fn transitions(&mut self) -> Result<Transitions, Error> {
        self.advance()?;
        let (matched, inserted) = (self.probabilities(0)?, self.probabilities(3)?);
        Ok(Transitions { matched, inserted, deleted: self.probabilities(5)? })
    }

    /// The distribution that follows so many words of the line.
    fn probabilities<const N: usize>(&self, skipped: usize) -> Result<[f32; N], Error> {
        let (mut words, mut all) = (self.text.split_ascii_whitespace().skip(skipped), [0.0; N]);
        for probability in &mut all {
            let word = words.next().unwrap_or("the end of the line");
            *probability = match word.parse::<f32>() {
                Ok(cost) if cost >= 0.0 => (-cost).exp(),
                _ if word == "*" => 0.0,
                _ => return Err(Error::unexpected(self.line, "a number from 0 up, or *", word)),
            };
        }
        let sum: f32 = all.iter().sum();
        if (sum - 1.0).abs() < 0.01 {
            Ok(all)
        } else {
            Err(Error::NotProbabilities { line: self.line, sum })
        }
    }
}
