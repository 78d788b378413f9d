use foldhash::{HashSet, HashSetExt};

use super::{NewickError, Problem, SUPPORT_TAG};
use crate::{Node, Tree};

type Result<T> = std::result::Result<T, NewickError>;

pub(super) struct Parser<'a> {
    text: &'a str,
    rest: &'a str,
}

impl<'a> Parser<'a> {
    pub fn new(text: &'a str) -> Self {
        let text = text.trim_start_matches('\u{feff}');
        Self { text, rest: text }
    }

    pub fn is_done(&mut self) -> Result<bool> {
        Ok(self.peek()?.is_none())
    }

    /// Reads the next tree. The last `;` of the text may be missing after a `)`.
    pub fn tree(&mut self) -> Result<Tree> {
        self.check_start()?;
        let mut nodes = Vec::new();
        let mut open: Vec<usize> = Vec::new();
        let mut names = HashSet::new();
        loop {
            while self.take('(')? {
                nodes.push(Node { parent: open.last().copied(), ..Node::default() });
                open.push(nodes.len() - 1);
            }
            if self.is_done()? {
                return Err(self.error(Problem::CutOff(open.len())));
            }
            let name = self.leaf_name(&mut names)?;
            let (parent, length) = (open.last().copied(), self.length()?);
            nodes.push(Node { parent, name: Some(name), length, ..Node::default() });

            while let Some(&inner) = open.last()
                && self.take(')')?
            {
                open.pop();
                nodes[inner].descendants = nodes.len() - inner - 1;
                self.inner_label(&mut nodes[inner])?;
                nodes[inner].length = self.length()?;
            }
            match (self.peek()?, open.len()) {
                (None | Some(';'), 0) => return self.take(';').map(|_| Tree { nodes }),
                (None | Some(';'), depth) => return Err(self.error(Problem::CutOff(depth))),
                (Some(stray @ (',' | ')')), 0) => return Err(self.error(Problem::Unopened(stray))),
                (Some(','), _) => self.rest = &self.rest[1..],
                (Some(other), _) => return Err(self.error(Problem::Unexpected(other))),
            }
        }
    }

    pub fn error(&self, problem: Problem) -> NewickError {
        let before = &self.text[..self.text.len() - self.rest.len()];
        let line = before.matches('\n').count() + 1;
        let column = before.chars().rev().take_while(|&c| c != '\n').count() + 1;
        NewickError::Syntax { line, column, problem }
    }

    /// A tree starts with `(`, unless it is a single leaf and its `;`.
    fn check_start(&mut self) -> Result<()> {
        let first = self.peek()?.ok_or_else(|| self.error(Problem::Empty))?;
        let mut ahead = Self { ..*self };
        if first == '(' || (ahead.label().is_ok() && matches!(ahead.peek()?, Some(':' | ';' | ',')))
        {
            return Ok(());
        }
        let start = self.rest.lines().next().unwrap_or_default().chars().take(20).collect();
        Err(self.error(Problem::OtherFormat(start)))
    }

    fn leaf_name(&mut self, seen: &mut HashSet<String>) -> Result<String> {
        let start = Self { ..*self };
        match self.label()? {
            name if name.is_empty() => Err(start.error(Problem::UnnamedLeaf)),
            name if seen.insert(name.clone()) => Ok(name),
            name => Err(start.error(Problem::DuplicateLeaf(name))),
        }
    }

    fn inner_label(&mut self, node: &mut Node) -> Result<()> {
        let quoted = self.peek()? == Some('\'');
        let label = self.label()?;
        node.support = number(&label).filter(|_| !quoted);
        if node.support.is_none() && !label.is_empty() {
            node.name = Some(label);
            let tagged = self.rest.strip_prefix('[').and_then(|c| c.strip_prefix(SUPPORT_TAG));
            node.support = tagged.and_then(|comment| number(comment.split_once(']')?.0));
        }
        Ok(())
    }

    fn length(&mut self) -> Result<Option<f64>> {
        if !self.take(':')? {
            return Ok(None);
        }
        self.peek()?;
        let start = Self { ..*self };
        let word = self.word();
        number(word).map(Some).ok_or_else(|| start.error(Problem::BadLength(word.into())))
    }

    /// A word, or quoted text in which `''` stands for `'`.
    fn label(&mut self) -> Result<String> {
        if !self.rest.starts_with('\'') {
            return Ok(self.word().into());
        }
        let mut pieces = Vec::new();
        while let Some(quoted) = self.rest.strip_prefix('\'') {
            let unclosed = || self.error(Problem::Unclosed('\''));
            let (piece, rest) = quoted.split_once('\'').ok_or_else(unclosed)?;
            pieces.push(piece);
            self.rest = rest;
        }
        Ok(pieces.join("'"))
    }

    fn word(&mut self) -> &'a str {
        let end = self.rest.find(|c: char| c.is_whitespace() || "()[],:;".contains(c));
        let word;
        (word, self.rest) = self.rest.split_at(end.unwrap_or(self.rest.len()));
        word
    }

    fn take(&mut self, mark: char) -> Result<bool> {
        let found = self.peek()? == Some(mark);
        self.rest = &self.rest[usize::from(found)..];
        Ok(found)
    }

    /// Skips space and comments, which may nest, and gives the next character.
    fn peek(&mut self) -> Result<Option<char>> {
        loop {
            self.rest = self.rest.trim_start();
            if !self.rest.starts_with('[') {
                return Ok(self.rest.chars().next());
            }
            let mut depth = 0_usize;
            let end = self.rest.bytes().position(|byte| {
                depth = depth + usize::from(byte == b'[') - usize::from(byte == b']');
                depth == 0
            });
            self.rest = &self.rest[end.ok_or_else(|| self.error(Problem::Unclosed('[')))? + 1..];
        }
    }
}

fn number(word: &str) -> Option<f64> {
    word.parse().ok().filter(|number: &f64| number.is_finite())
}
