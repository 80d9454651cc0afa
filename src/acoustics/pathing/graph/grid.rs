//! The coordinates and sizes of octree cells.

use glam::{DVec3, IVec3};

use crate::geometry::Aabb;

/// Edge length of a cell that contains triangles. Empty cells may be larger.
pub(in crate::acoustics::pathing) const MIN_CELL_SIZE_METRES: f64 = 2.0;
/// Number of cell sizes. Level 0 is the smallest.
pub(in crate::acoustics::pathing) const LEVEL_COUNT: usize = 4;
pub(super) const ROOT_SIZE_METRES: f64 = get_cell_size(LEVEL_COUNT - 1);
/// Irrational, so that cell centres and boundaries do not coincide with a modelling grid. Over a floor at coordinate 0,
/// the first centres are near head height.
const GRID_ORIGIN: DVec3 = DVec3::new(0.141_592_653_6, 0.318_281_828_5, 0.236_067_977_5);

/// Returns the edge length in metres of a cell at `level`.
pub(in crate::acoustics::pathing) const fn get_cell_size(level: usize) -> f64 {
    MIN_CELL_SIZE_METRES * (1 << level) as f64
}

pub(in crate::acoustics::pathing) fn get_cell_level(bounds: &Aabb) -> usize {
    ((bounds.size().x / MIN_CELL_SIZE_METRES).round() as u32).ilog2() as usize
}

pub(in crate::acoustics::pathing) fn compute_cell_coordinates(point: DVec3, cell_size_metres: f64) -> IVec3 {
    ((point - GRID_ORIGIN) / cell_size_metres).floor().as_ivec3()
}

/// Iterates over the coordinates from `min` to `max`, inclusive.
pub(in crate::acoustics::pathing) fn iter_cell_coordinates(
    min: IVec3,
    max: IVec3,
) -> impl Iterator<Item = IVec3> {
    let iter_row = move |y, z| (min.x..=max.x).map(move |x| IVec3::new(x, y, z));
    (min.z..=max.z).flat_map(move |z| (min.y..=max.y).flat_map(move |y| iter_row(y, z)))
}

pub(super) fn compute_root_bounds(coordinates: IVec3) -> Aabb {
    let min = GRID_ORIGIN + coordinates.as_dvec3() * ROOT_SIZE_METRES;
    Aabb { min, max: min + ROOT_SIZE_METRES }
}

pub(in crate::acoustics::pathing) fn compute_distance_to_bounds(point: DVec3, bounds: &Aabb) -> f64 {
    point.clamp(bounds.min, bounds.max).distance(point)
}
