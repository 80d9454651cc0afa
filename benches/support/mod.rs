//! Shared by the benchmarks: levels, scenarios, the Embree baseline, timing and table output.
#![allow(dead_code, reason = "each benchmark uses a subset of this module")]

pub mod agreement;
pub mod embree;
pub mod levels;
#[path = "../../tests/support/native.rs"]
pub mod native;
pub mod playthrough;

use cpu_time::ProcessTime;

/// Returns the CPU seconds that all threads of the process spend during `work`, and its result.
pub fn measure_cpu_seconds<T>(work: impl FnOnce() -> T) -> (f64, T) {
    let start_time = ProcessTime::now();
    let result = std::hint::black_box(work());
    (start_time.elapsed().as_secs_f64(), result)
}

/// Returns the minimum CPU seconds over `run_count` runs of `work`, and the result of the last run.
pub fn measure_min_cpu_seconds<T>(run_count: usize, mut work: impl FnMut() -> T) -> (f64, T) {
    (1..run_count).fold(measure_cpu_seconds(&mut work), |(min_seconds, _), _| {
        let (seconds, result) = measure_cpu_seconds(&mut work);
        (min_seconds.min(seconds), result)
    })
}

/// Returns the nearest-rank quantile at `fraction` in 0..=1, or NaN if `values` is empty.
pub fn compute_quantile(values: &[f64], fraction: f64) -> f64 {
    let mut sorted = values.to_vec();
    sorted.sort_by(f64::total_cmp);
    sorted.get(((sorted.len() as f64 - 1.0) * fraction).round() as usize).copied().unwrap_or(f64::NAN)
}

/// Returns true if `name` contains one of the command line's filters, or if there are no filters.
pub fn is_selected(name: &str) -> bool {
    let mut filters = std::env::args().skip(1).filter(|argument| !argument.starts_with('-')).peekable();
    filters.peek().is_none() || filters.any(|filter| name.contains(&filter))
}

/// Prints the title and header row of a Markdown table.
pub fn print_table_header(title: &str, columns: &[&str]) {
    println!("\n{title}\n\n| {} |\n|{}", columns.join(" | "), "---|".repeat(columns.len()));
}

/// Formats `seconds` as milliseconds, with fewer decimals for larger values.
pub fn format_ms(seconds: f64) -> String {
    let milliseconds = seconds * 1e3;
    let decimal_count = match milliseconds {
        ..0.1 => 3,
        ..10.0 => 2,
        _ => 0,
    };
    format!("{milliseconds:.decimal_count$}")
}
