//! Looks up a time in a sorted list of keyframes.

/// Returns the keyframes on either side of `time`, and the interpolation fraction. `keyframes` must not be empty.
pub fn find_interval<T>(keyframes: &[T], get_time: impl Fn(&T) -> f64, time: f64) -> (&T, &T, f64) {
    let next_index = keyframes.partition_point(|keyframe| get_time(keyframe) <= time);
    let from = &keyframes[next_index.saturating_sub(1)];
    let to = &keyframes[next_index.min(keyframes.len() - 1)];
    let duration = get_time(to) - get_time(from);
    (from, to, if duration > 0.0 { (time - get_time(from)) / duration } else { 0.0 })
}
