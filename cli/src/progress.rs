//! Progress bars, which are drawn only on a terminal and cleared on completion.

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

pub fn create_bar(task: &str, step_count: usize) -> ProgressBar {
    let style = ProgressStyle::with_template("{msg} [{bar:30}] {percent}%, {eta} left");
    ProgressBar::new(step_count as u64)
        .with_style(style.expect("the template is valid").progress_chars("=> "))
        .with_message(task.to_owned())
        .with_finish(ProgressFinish::AndClear)
}
