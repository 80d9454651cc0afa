//! Möller and Trumbore's test in doubles, over every triangle or over those that `bvh` finds.

use bvh::{aabb, bounding_hierarchy::BHShape, bvh::Bvh};
use glam::{DAffine3, DVec3};
use sonotrace::geometry::{Aabb, TriangleMesh};

pub struct Triangle {
    pub corners: [DVec3; 3],
    mirrored: bool,
    node: usize,
}

impl aabb::Bounded<f64, 3> for Triangle {
    fn aabb(&self) -> aabb::Aabb<f64, 3> {
        let bounds = Aabb::from_points(self.corners).expand(1e-3);
        aabb::Aabb::with_bounds(bounds.min.to_array().into(), bounds.max.to_array().into())
    }
}

impl BHShape<f64, 3> for Triangle {
    fn set_bh_node_index(&mut self, index: usize) {
        self.node = index;
    }

    fn bh_node_index(&self) -> usize {
        self.node
    }
}

pub struct Reference {
    pub triangles: Vec<Triangle>,
    tree: Option<Bvh<f64, 3>>,
}

impl Reference {
    pub fn new<'a>(pieces: impl Iterator<Item = (&'a TriangleMesh, DAffine3)>) -> Self {
        let triangles = pieces.flat_map(|(source, transform)| {
            source.indices.iter().map(move |indices| Triangle {
                corners: indices.map(|i| transform.transform_point3(source.vertices[i as usize].as_dvec3())),
                mirrored: transform.matrix3.determinant() < 0.0,
                node: 0,
            })
        });
        let has_area = |Triangle { corners: [a, b, c], .. }: &Triangle| (b - a).cross(c - a).length() > 1e-9;
        Self { triangles: triangles.filter(has_area).collect(), tree: None }
    }

    pub fn build_tree(&mut self) {
        self.tree = Some(Bvh::build(&mut self.triangles));
    }

    /// Each crossing's t and whether it enters, in order. `None` where single precision cannot be expected to agree.
    pub fn crossings(&self, from: DVec3, to: DVec3) -> Option<Vec<(f64, bool)>> {
        let along = to - from;
        let candidates = match &self.tree {
            Some(tree) => tree.traverse(
                &bvh::ray::Ray::new(from.to_array().into(), along.to_array().into()),
                &self.triangles,
            ),
            None => self.triangles.iter().collect(),
        };
        let mut found = Vec::new();
        for &Triangle { corners: [a, b, c], mirrored, .. } in candidates {
            let normal = (b - a).cross(c - a);
            let (facing, across) = (-along.dot(normal), (from - a).cross(along));
            let (u, v, t) = (
                (c - a).dot(across) / facing,
                -(b - a).dot(across) / facing,
                (from - a).dot(normal) / facing,
            );
            let margin = u.min(v).min(1.0 - u - v).min(t).min(1.0 - t);
            let grazing = facing.abs() < 0.01 * along.length() * normal.length();
            if margin.abs() < 3e-4 || (margin > -0.01 && grazing) {
                return None;
            }
            if margin > 0.0 {
                found.push((t, (facing > 0.0) != mirrored));
            }
        }
        found.sort_by(|a, b| a.0.total_cmp(&b.0));
        Some(found)
    }
}
