use super::scan::{Ends, Flags, LEAST_CURVATURE, padded};

/// The problem in β = yα: minimise ½ βᵀKβ − yᵀβ, with Σβ = 0 and each β in its range.
///
/// Arrays that are scanned are padded to whole vectors with entries that can never be chosen.
pub(super) struct Dual {
    /// How many of the variables are examples. The others have the range 0 to 0.
    pub examples: usize,
    pub beta: Vec<f64>,
    ranges: Vec<[f64; 2]>,
    /// y − Kβ: how much the objective gains as each β rises.
    pub pull: Vec<f64>,
    pub diagonal: Vec<f64>,
    pub may_rise: Flags,
    pub may_fall: Flags,
}

fn sign(label: Option<bool>) -> f64 {
    label.map_or(0.0, |positive| if positive { 1.0 } else { -1.0 })
}

impl Dual {
    pub fn new(labels: &[Option<bool>], [negative, positive]: [f64; 2], diagonal: &[f64]) -> Self {
        let mut dual =
            Self { examples: labels.iter().flatten().count(), ..Self::blank(labels.len()) };
        for (i, &label) in labels.iter().enumerate() {
            let range = match label {
                Some(true) => [0.0, positive],
                Some(false) => [-negative, 0.0],
                None => [0.0, 0.0],
            };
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
            examples: len,
            beta: vec![0.0; len],
            ranges: vec![[0.0; 2]; len],
            pull: vec![0.0; padded(len)],
            diagonal: vec![0.0; padded(len)],
            may_rise: Flags::new(len),
            may_fall: Flags::new(len),
        }
    }

    fn len(&self) -> usize {
        self.beta.len()
    }

    fn set(&mut self, i: usize, beta: f64) {
        let [least, most] = self.ranges[i];
        self.beta[i] = beta.clamp(least, most);
        self.may_rise.set(i, beta < most);
        self.may_fall.set(i, beta > least);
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
        let rises = |i: usize| self.may_rise.get(i) && self.pull[i] >= ends.low;
        let falls = |i: usize| self.may_fall.get(i) && self.pull[i] <= ends.high;
        (0..self.len()).filter(|&i| rises(i) || falls(i)).collect()
    }

    /// The mean pull on the free variables, or else the middle of what the others allow.
    pub fn bias(&self, ends: Ends) -> f64 {
        let free = || (0..self.len()).filter(|&i| self.may_rise.get(i) && self.may_fall.get(i));
        match free().count() {
            0 => ends.high.midpoint(ends.low),
            count => free().map(|i| self.pull[i]).sum::<f64>() / count as f64,
        }
    }

    pub fn objective(&self, labels: &[Option<bool>]) -> f64 {
        -0.5 * (0..self.len()).map(|i| self.beta[i] * (sign(labels[i]) + self.pull[i])).sum::<f64>()
    }
}
