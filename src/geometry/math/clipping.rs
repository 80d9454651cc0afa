//! Clips a segment to an axis-aligned box.

use glam::DVec3;

use super::aabb::Aabb;

impl Aabb {
    /// Returns the parameters in `0..=1` at which the segment enters and exits the box (the slab method), or `None` if no
    /// part of non-zero length is inside.
    #[inline]
    pub fn clip_segment(&self, start: DVec3, end: DVec3) -> Option<[f64; 2]> {
        let inverse_delta = (end - start).recip();
        let t_at_min = (self.min - start) * inverse_delta;
        let t_at_max = (self.max - start) * inverse_delta;
        let t_enter = t_at_min.min(t_at_max).max_element().max(0.0);
        let t_exit = t_at_min.max(t_at_max).min_element().min(1.0);
        (t_enter < t_exit).then_some([t_enter, t_exit])
    }
}
