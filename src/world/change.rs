//! Change detection for setters.

/// Assigns `value` to `target`. Returns true if that changed `target`.
pub fn replace_and_compare<T: PartialEq>(target: &mut T, value: T) -> bool {
    let is_changed = *target != value;
    *target = value;
    is_changed
}
