use super::scan::{Ends, LEAST_CURVATURE, padded};

/// The problem in β = yα: minimise ½ βᵀKβ − yᵀβ, with Σβ = 0 and each β in its range.
///
/// Arrays that are scanned are padded to whole vectors with entries that can never be chosen.
pub(super) struct Dual {
    pub beta: Vec<f64>,
    ranges: Vec<[f64; 2]>,
    /// y − Kβ: how much the objective gains as each β rises.
    pub pull: Vec<f64>,
    pub diagonal: Vec<f64>,
    /// 0 where β can rise, and −∞ elsewhere. Added to `pull`, it masks without a branch.
    pub may_rise: Vec<f64>,
    /// 0 where β can fall, and +∞ elsewhere.
    pub may_fall: Vec<f64>,
}

fn sign(label: bool) -> f64 {
    if label { 1.0 } else { -1.0 }
}

impl Dual {
    pub fn new(labels: &[bool], [negative, positive]: [f64; 2], diagonal: &[f64]) -> Self {
        let mut dual = Self::blank(labels.len());
        for (i, &label) in labels.iter().enumerate() {
            let range = if label { [0.0, positive] } else { [-negative, 0.0] };
            (dual.ranges[i], dual.pull[i], dual.diagonal[i]) = (range, sign(label), diagonal[i]);
            dual.set(i, 0.0);
        }
        dual
    }

    /// The problem in some of the variables, with the others held where they are.
    pub fn part(&self, active: &[usize]) -> Self {
        let mut part = Self::blank(active.len());
        for (i, &from) in active.iter().enumerate() {
            part.ranges[i] = self.ranges[from];
            (part.pull[i], part.diagonal[i]) = (self.pull[from], self.diagonal[from]);
            part.set(i, self.beta[from]);
        }
        part
    }

    fn blank(len: usize) -> Self {
        Self {
            beta: vec![0.0; len],
            ranges: vec![[0.0; 2]; len],
            pull: vec![0.0; padded(len)],
            diagonal: vec![0.0; padded(len)],
            may_rise: vec![f64::NEG_INFINITY; padded(len)],
            may_fall: vec![f64::INFINITY; padded(len)],
        }
    }

    pub fn len(&self) -> usize {
        self.beta.len()
    }

    fn set(&mut self, i: usize, beta: f64) {
        let [least, most] = self.ranges[i];
        self.beta[i] = beta.clamp(least, most);
        self.may_rise[i] = if beta < most { 0.0 } else { f64::NEG_INFINITY };
        self.may_fall[i] = if beta > least { 0.0 } else { f64::INFINITY };
    }

    /// Raises βᵢ and lowers βⱼ by the best amount, which it returns. `pull` is left to the caller.
    pub fn step(&mut self, i: usize, j: usize, kernel: f64) -> f64 {
        let curvature = (self.diagonal[i] + self.diagonal[j] - 2.0 * kernel).max(LEAST_CURVATURE);
        let (ceiling, floor) = (self.ranges[i][1], self.ranges[j][0]);
        let (above, below) = (ceiling - self.beta[i], self.beta[j] - floor);
        let step = ((self.pull[i] - self.pull[j]) / curvature).min(above).min(below);
        // A variable that reaches its bound must land on it exactly.
        self.set(i, if step == above { ceiling } else { self.beta[i] + step });
        self.set(j, if step == below { floor } else { self.beta[j] - step });
        step
    }

    /// Sets one variable, given its row of the kernel.
    #[inline(always)]
    pub fn replace(&mut self, i: usize, beta: f64, row: &[f64]) {
        let change = beta - self.beta[i];
        self.pull.iter_mut().zip(row).for_each(|(pull, kernel)| *pull -= change * kernel);
        self.set(i, beta);
    }

    /// The variables that are free, or could leave their bound together with some other.
    pub fn unsettled(&self, ends: Ends) -> Vec<usize> {
        let rises = |i: usize| self.pull[i] + self.may_rise[i] >= ends.low;
        let falls = |i: usize| self.pull[i] + self.may_fall[i] <= ends.high;
        (0..self.len()).filter(|&i| rises(i) || falls(i)).collect()
    }

    /// The mean pull on the free variables, or else the middle of what the others allow.
    pub fn bias(&self) -> f64 {
        let all = || 0..self.len();
        let free = || all().filter(|&i| self.may_rise[i] == self.may_fall[i]);
        if free().next().is_some() {
            return free().map(|i| self.pull[i]).sum::<f64>() / free().count() as f64;
        }
        let high = all().map(|i| self.pull[i] + self.may_rise[i]).fold(f64::NEG_INFINITY, f64::max);
        let low = all().map(|i| self.pull[i] + self.may_fall[i]).fold(f64::INFINITY, f64::min);
        high.midpoint(low)
    }

    pub fn objective(&self, labels: &[bool]) -> f64 {
        -0.5 * (0..self.len()).map(|i| self.beta[i] * (sign(labels[i]) + self.pull[i])).sum::<f64>()
    }
}
