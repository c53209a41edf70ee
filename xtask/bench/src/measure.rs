//! Clocks, memory, and how figures are written.

use std::{
    hint::black_box,
    time::{Duration, Instant},
};

use anyhow::Result;

/// How long one figure is given for its repeats.
const BUDGET: Duration = Duration::from_millis(1500);

/// The seconds that the quickest run took, out of as many as fit in the budget. Dropping the result is not timed.
pub fn best<T>(mut work: impl FnMut() -> Result<T>) -> Result<f64> {
    best_with(|| Ok(()), |()| work())
}

/// As [`best`], with a fresh, untimed input for each run.
pub fn best_with<I, T>(
    mut prepare: impl FnMut() -> Result<I>,
    mut work: impl FnMut(I) -> Result<T>,
) -> Result<f64> {
    let (began, mut quickest) = (Instant::now(), Duration::MAX);
    for run in 1..=200 {
        let input = prepare()?;
        let start = Instant::now();
        let result = black_box(work(input)?);
        quickest = quickest.min(start.elapsed());
        drop(result);
        if began.elapsed() > if run < 3 { BUDGET * 4 } else { BUDGET } {
            break;
        }
    }
    Ok(quickest.as_secs_f64())
}

/// As [`best`], for work too quick for the clock. It includes dropping the result.
pub fn best_batched<T>(mut work: impl FnMut() -> Result<T>) -> Result<f64> {
    const BATCH: u32 = 200;
    let seconds = best(|| {
        for _ in 0..BATCH {
            drop(black_box(work()?));
        }
        Ok(())
    })?;
    Ok(seconds / f64::from(BATCH))
}

/// The most memory that this process has held, in bytes. Only Linux says.
pub fn peak_memory() -> Option<f64> {
    let status = std::fs::read_to_string("/proc/self/status").ok()?;
    let kibibytes = status.lines().find_map(|line| line.strip_prefix("VmHWM:"))?.trim().strip_suffix("kB")?;
    Some(kibibytes.trim().parse::<f64>().ok()? * 1024.0)
}

/// A time in the unit that suits it.
pub fn time(seconds: f64) -> String {
    let units = [(1.0, "s"), (1e-3, "ms"), (1e-6, "µs")];
    let (size, unit) = units.into_iter().find(|(size, _)| seconds >= *size).unwrap_or((1e-9, "ns"));
    format!("{} {unit}", figure(seconds / size))
}

/// A size in MiB.
pub fn memory(bytes: f64) -> String {
    format!("{} MiB", figure(bytes / f64::from(1 << 20)))
}

/// A number with two or three digits that matter.
pub fn figure(number: f64) -> String {
    format!(
        "{number:.*}",
        if number >= 10.0 {
            0
        } else if number >= 1.0 {
            1
        } else {
            2
        }
    )
}
