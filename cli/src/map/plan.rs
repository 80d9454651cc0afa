//! The scene as seen from above, on a grid of square cells.

use glam::{DAffine3, DMat3, DVec2, DVec3, Vec3Swizzles};

use crate::scene::Scene;

/// A level narrower than this, in metres, such as one wall, gets a margin.
const MIN_SPAN_METRES: f64 = 4.0;

/// In a plan's axes, x counts cells to the right and y cells up the page, and z is metres above the centre.
pub struct Plan<'a> {
    scene: &'a Scene,
    time: f64,
    from_scene: DAffine3,
    to_scene: DAffine3,
    pub centre: DVec3,
    pub columns: usize,
    pub rows: usize,
    pub cell_metres: f64,
}

pub struct Face {
    /// The winding is corrected for a mirroring transform.
    pub corners: [DVec3; 3],
    pub is_door: bool,
}

impl<'a> Plan<'a> {
    pub fn new(scene: &'a Scene, time: f64, centre: DVec3, radius: Option<f64>, cells: u32) -> Self {
        let axes = DMat3::from_cols(DVec3::X, scene.up.cross(DVec3::X), scene.up).transpose();
        let in_metres = DAffine3::from_mat3(axes / scene.world.space.units_per_metre)
            * DAffine3::from_translation(-centre);
        let (low, high) = match radius {
            Some(radius) => (DVec2::splat(-radius), DVec2::splat(radius)),
            None => iterate_faces(scene, time, in_metres)
                .flat_map(|face| face.corners)
                .fold((DVec2::ZERO, DVec2::ZERO), |(low, high), at| (low.min(at.xy()), high.max(at.xy()))),
        };
        let span = (high - low).max(DVec2::splat(radius.map_or(MIN_SPAN_METRES, |_| 0.0)));
        let cell_metres = span.max_element() / f64::from(cells);
        let counts = (span / cell_metres).ceil().clamp(DVec2::ONE, DVec2::splat(cells.into()));
        let corner = (low + high - counts * cell_metres) / 2.0;
        let from_scene = DAffine3::from_scale(DVec2::splat(cell_metres.recip()).extend(1.0))
            * DAffine3::from_translation(-corner.extend(0.0))
            * in_metres;
        Self {
            scene,
            time,
            from_scene,
            to_scene: from_scene.inverse(),
            centre: from_scene.transform_point3(centre),
            columns: counts.x as usize,
            rows: counts.y as usize,
            cell_metres,
        }
    }

    pub fn get_size(&self) -> DVec2 {
        DVec2::new(self.columns as f64, self.rows as f64)
    }

    pub fn iterate_faces(&self) -> impl Iterator<Item = Face> {
        iterate_faces(self.scene, self.time, self.from_scene)
    }

    pub fn to_plan_position(&self, position: DVec3) -> DVec2 {
        self.from_scene.transform_point3(position).xy()
    }

    pub fn find_cell(&self, at: DVec2) -> Option<usize> {
        let inside = at.cmpge(DVec2::ZERO).all() && at.cmplt(self.get_size()).all();
        inside.then(|| at.y as usize * self.columns + at.x as usize)
    }

    pub fn get_cell_centre(&self, cell: usize) -> DVec2 {
        DVec2::new((cell % self.columns) as f64, (cell / self.columns) as f64) + 0.5
    }

    /// The centre of a cell, in the scene's axes.
    pub fn to_scene_position(&self, cell: usize, height: f64) -> DVec3 {
        self.to_scene.transform_point3(self.get_cell_centre(cell).extend(height))
    }
}

fn iterate_faces(scene: &Scene, time: f64, from_scene: DAffine3) -> impl Iterator<Item = Face> {
    let placed =
        scene.objects.iter().filter_map(move |object| Some((object, scene.get_transform(object, time)?)));
    placed.flat_map(move |(object, placement)| {
        let (mesh, transform) = (&scene.meshes[object.mesh_index], from_scene * placement);
        let mirrored = transform.matrix3.determinant() < 0.0;
        mesh.triangles.iter().map(move |&[a, b, c]| {
            let corners = if mirrored { [a, c, b] } else { [a, b, c] };
            let corners = corners.map(|i| transform.transform_point3(mesh.vertices[i as usize].as_dvec3()));
            Face { corners, is_door: object.door_index.is_some() }
        })
    })
}
