//! HMMER3's text format. Probabilities stand in it as −ln p, and `*` is 0.

mod read;
mod write;

const TRANSITIONS: [&str; 7] = ["m->m", "m->i", "m->d", "i->m", "i->i", "d->m", "d->d"];
const STATISTICS: [&str; 3] = ["MSV", "VITERBI", "FORWARD"];
