//! Formats lists of names for notes and errors.

use indexmap::IndexSet;

const MAX_LISTED_NAMES: usize = 12;

/// Lists the first distinct names, as in `["a", "b"] and 3 more`.
pub fn format_names<'a>(names: impl IntoIterator<Item = &'a String>) -> String {
    let names: IndexSet<&String> = names.into_iter().collect();
    let listed: Vec<_> = names.iter().take(MAX_LISTED_NAMES).collect();
    match names.len() - listed.len() {
        0 => format!("{listed:?}"),
        omitted_count => format!("{listed:?} and {omitted_count} more"),
    }
}
