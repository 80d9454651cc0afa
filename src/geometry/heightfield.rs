//! Terrain stored as a grid of height samples. Its triangles are generated on demand.

use glam::{DVec3, Vec2, Vec3, Vec3A};

use super::bvh::bvh8::{BVH_WIDTH, Bvh8, Bvh8Node, LEAF_FLAG};
use super::math::aabb::Aabb32;
use super::triangle_packet::{TRIANGLES_PER_PACKET, TrianglePacket};

/// The material index of a cell that has no triangles.
pub const HOLE: u8 = u8::MAX;
/// A BVH leaf is a block of 4 × 4 cells.
const CELLS_PER_BLOCK_SIDE: usize = 4;
/// A triangle packet is a quadrant of a block: 2 × 2 cells.
pub(super) const PACKETS_PER_BLOCK: u32 = 4;

/// The vertices of a cell's two triangles, as (column, row) offsets from its first sample.
const CELL_TRIANGLES: [[(usize, usize); 3]; 2] = [[(0, 0), (0, 1), (1, 1)], [(0, 0), (1, 1), (1, 0)]];

/// Columns advance along local X, rows along Z, and heights along Y. Each cell is split along the diagonal from its
/// first sample.
#[derive(Clone)]
pub struct Heightfield {
    /// At least 2.
    pub column_count: usize,
    /// At least 2.
    pub row_count: usize,
    pub spacing: Vec2,
    /// Row-major.
    pub heights: Vec<f32>,
    /// A palette index or [`HOLE`] per cell. If empty, every cell has index 0.
    pub cell_materials: Vec<u8>,
}

/// The samples of one BVH leaf.
pub(super) struct HeightBlock<'a> {
    /// The position of the first sample, at height 0.
    pub origin: Vec3A,
    pub spacing: Vec2,
    /// Five rows, of which the first five elements are the block's. Elements past the grid's edge are arbitrary.
    pub heights: [&'a [f32; 8]; CELLS_PER_BLOCK_SIDE + 1],
}

impl Heightfield {
    /// Returns the position of the middle sample at height 0, which is the origin of the local coordinates.
    pub(super) fn centre(&self) -> DVec3 {
        let middle_sample = Vec2::new((self.column_count / 2) as f32, (self.row_count / 2) as f32);
        let position = middle_sample.as_dvec2() * self.spacing.as_dvec2();
        DVec3::new(position.x, 0.0, position.y)
    }

    pub fn triangle_count(&self) -> usize {
        2 * ((self.column_count - 1) * (self.row_count - 1)
            - self.cell_materials.iter().filter(|&&cell| cell == HOLE).count())
    }

    fn block_column_count(&self) -> usize {
        (self.column_count - 1).div_ceil(CELLS_PER_BLOCK_SIDE)
    }

    #[inline(always)]
    fn get_sample_xz(&self, column: usize, row: usize) -> Vec2 {
        let get_offset = |index: usize, count: usize| (index as i32 - (count / 2) as i32) as f32;
        Vec2::new(get_offset(column, self.column_count), get_offset(row, self.row_count)) * self.spacing
    }

    fn get_sample_position(&self, column: usize, row: usize) -> Vec3 {
        let xz = self.get_sample_xz(column, row);
        Vec3::new(xz.x, self.heights[row * self.column_count + column], xz.y)
    }

    #[inline(always)]
    fn get_cell_material(&self, column: usize, row: usize) -> u8 {
        if column + 1 >= self.column_count || row + 1 >= self.row_count {
            return HOLE;
        }
        self.cell_materials.get(row * (self.column_count - 1) + column).copied().unwrap_or(0)
    }

    /// Returns the column and row of cell `cell_index` (0 to 3) of a packet.
    #[inline(always)]
    fn locate_cell(&self, packet_index: u32, cell_index: usize) -> (usize, usize) {
        let block_index = packet_index / PACKETS_PER_BLOCK;
        let quadrant = (packet_index % PACKETS_PER_BLOCK) as usize;
        let block_column_count = self.block_column_count() as u32;
        let block_column = (block_index % block_column_count) as usize;
        let block_row = (block_index / block_column_count) as usize;
        (
            block_column * CELLS_PER_BLOCK_SIDE + quadrant % 2 * 2 + cell_index % 2,
            block_row * CELLS_PER_BLOCK_SIDE + quadrant / 2 * 2 + cell_index / 2,
        )
    }

    /// Returns `None` for the last blocks, where a load of eight heights would pass the end of the array.
    #[inline(always)]
    pub(super) fn get_block(&self, leaf_index: u32) -> Option<HeightBlock<'_>> {
        let (column, row) = self.locate_cell(leaf_index * PACKETS_PER_BLOCK, 0);
        let mut heights = [&[0.0; 8]; CELLS_PER_BLOCK_SIDE + 1];
        for (row_offset, row_heights) in heights.iter_mut().enumerate() {
            let start = (row + row_offset).min(self.row_count - 1) * self.column_count + column;
            *row_heights = self.heights[start..].first_chunk()?;
        }
        let xz = self.get_sample_xz(column, row);
        Some(HeightBlock { origin: Vec3A::new(xz.x, 0.0, xz.y), spacing: self.spacing, heights })
    }

    pub(super) fn get_triangle_material(&self, triangle_index: u32) -> u8 {
        let packet_index = triangle_index / TRIANGLES_PER_PACKET as u32;
        let (column, row) =
            self.locate_cell(packet_index, triangle_index as usize % TRIANGLES_PER_PACKET / 2);
        self.get_cell_material(column, row)
    }

    /// Generates a packet in `scratch`. Inlining lets the kernel shuffle the nine samples directly into registers.
    #[inline(always)]
    pub(super) fn generate_packet<'a>(
        &self,
        packet_index: u32,
        scratch: &'a mut Option<TrianglePacket>,
    ) -> &'a TrianglePacket {
        let (column, row) = self.locate_cell(packet_index, 0);
        let mut x = [0.0; 3];
        let mut z = [0.0; 3];
        let mut heights = [[0.0; 3]; 3];
        for i in 0..3 {
            let xz = self.get_sample_xz(column + i, row + i);
            x[i] = xz.x;
            z[i] = xz.y;
            for (j, height) in heights[i].iter_mut().enumerate() {
                *height = self.heights[(row + i).min(self.row_count - 1) * self.column_count
                    + (column + j).min(self.column_count - 1)];
            }
        }
        // Adding NaN disables the lanes of a hole without a branch.
        let mut hole_offsets = [0.0; 4];
        for (cell, offset) in hole_offsets.iter_mut().enumerate() {
            *offset = if self.get_cell_material(column + cell % 2, row + cell / 2) == HOLE {
                f32::NAN
            } else {
                0.0
            };
        }
        let mut packet = TrianglePacket::EMPTY;
        for (vertex, [x_lanes, y_lanes, z_lanes]) in packet.0.iter_mut().enumerate() {
            for lane in 0..TRIANGLES_PER_PACKET {
                let cell = lane / 2;
                let (column_offset, row_offset) = CELL_TRIANGLES[lane % 2][vertex];
                let j = cell % 2 + column_offset;
                let i = cell / 2 + row_offset;
                x_lanes[lane] = x[j] + hole_offsets[cell];
                y_lanes[lane] = heights[i][j] + hole_offsets[cell];
                z_lanes[lane] = z[i] + hole_offsets[cell];
            }
        }
        scratch.insert(packet)
    }

    fn compute_block_bounds(&self, block_column: usize, block_row: usize) -> Aabb32 {
        let get_sample_range = |block: usize, sample_count: usize| {
            block * CELLS_PER_BLOCK_SIDE..((block + 1) * CELLS_PER_BLOCK_SIDE + 1).min(sample_count)
        };
        get_sample_range(block_row, self.row_count)
            .flat_map(|row| {
                get_sample_range(block_column, self.column_count)
                    .map(move |column| self.get_sample_position(column, row))
            })
            .fold(Aabb32::EMPTY, |bounds, point| bounds.union_point(point.into()))
    }

    /// Builds a BVH bottom-up and returns it with its bounds. Groups of 4 × 2 or 2 × 4 keep the nodes full, so that
    /// the BVH is small compared with the samples.
    pub(super) fn build_bvh(&self) -> (Bvh8, Aabb32) {
        let mut column_count = self.block_column_count();
        let mut row_count = (self.row_count - 1).div_ceil(CELLS_PER_BLOCK_SIDE);
        let mut children: Vec<(u32, Aabb32)> = (0..column_count * row_count)
            .map(|block| {
                (
                    LEAF_FLAG | block as u32,
                    self.compute_block_bounds(block % column_count, block / column_count),
                )
            })
            .collect();
        let mut nodes = vec![Bvh8Node::EMPTY];
        loop {
            let group_width = match (column_count, row_count) {
                (_, 1) => BVH_WIDTH,
                (1, _) => 1,
                _ if column_count >= row_count => 4,
                _ => 2,
            };
            let group_height = BVH_WIDTH / group_width;
            let parent_column_count = column_count.div_ceil(group_width);
            let parent_row_count = row_count.div_ceil(group_height);
            let mut parents = Vec::with_capacity(parent_column_count * parent_row_count);
            for parent in 0..parent_column_count * parent_row_count {
                let mut node = Bvh8Node::EMPTY;
                let mut bounds = Aabb32::EMPTY;
                for lane in 0..BVH_WIDTH {
                    let column = parent % parent_column_count * group_width + lane % group_width;
                    let row = parent / parent_column_count * group_height + lane / group_width;
                    if column < column_count && row < row_count {
                        let (child, child_bounds) = children[row * column_count + column];
                        node.set_child(lane, child, child_bounds);
                        bounds = bounds.union(child_bounds);
                    }
                }
                parents.push((nodes.len() as u32, bounds));
                nodes.push(node);
            }
            if let [(_, bounds)] = parents[..] {
                // Moves the root, which was pushed last, to index 0.
                nodes.swap_remove(0);
                nodes.shrink_to_fit();
                return (Bvh8 { root: 0, nodes }, bounds);
            }
            children = parents;
            column_count = parent_column_count;
            row_count = parent_row_count;
        }
    }
}
