use anyhow::Result;

use crate::Job;

pub fn jobs() -> Result<Vec<Job>> {
    Ok(Vec::new())
}
