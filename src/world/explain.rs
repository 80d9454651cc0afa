//! The occlusion rays, walls and path behind a pair's result, for debug views.

use glam::DVec3;

use super::material_table::convert_material;
use super::state::World;
use crate::acoustics::direct::DirectPath;
use crate::acoustics::direct::transmission::{WallInterval, convert_attenuation_to_db};
use crate::data::*;
use crate::error::Result;
use crate::geometry::{Ray, Scene};
use crate::simulation::{EndpointPair, PublishedScene, Role};

/// The result of [`World::explain_propagation`], in the world's axes and units. The vectors are empty unless the
/// pair's status is `SONO_STATUS_READY`.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Explanation {
    /// The published result, and the endpoints of the direct path.
    pub summary: SonoExplanation,
    /// The occlusion rays. The first is the direct path.
    pub lines: Vec<SonoLine>,
    /// The walls on the direct path, in order from the listener.
    pub walls: Vec<SonoWall>,
    /// The listener, each diffraction point and the emitter. Empty if there is no path.
    pub path: Vec<SonoVector3D>,
}

impl World {
    /// Explains a pair's result, and changes no result.
    ///
    /// The occlusion rays and walls are traced on the calling thread, from the staged positions and against the latest
    /// published scene. The path and the result are the published ones.
    pub fn explain_propagation(
        &mut self,
        listener: SonoListener,
        emitter: SonoEmitter,
    ) -> Result<Explanation> {
        let propagation = self.get_propagation(listener, emitter)?;
        let listener_state = self.endpoints[Role::Listener as usize].get(listener.key())?;
        let emitter_state = self.endpoints[Role::Emitter as usize].get(emitter.key())?;
        let pair = EndpointPair { listener: listener_state, emitter: emitter_state };
        let mut positions = pair.get_positions();
        let mut explanation = Explanation::default();
        if propagation.status == SONO_STATUS_READY {
            let published = self.simulation.shared.get_published_scene();
            let PublishedScene { scene, frame, .. } = &published;
            let query = published.make_direct_query(pair);
            let mut direct = DirectPath::default();
            direct.trace_full(&query, &mut self.transmission_tracer);
            positions = direct.endpoints.map(|position| frame.point_to_world(position));
            let direct_ray = Ray::from_endpoints(direct.endpoints[0], direct.endpoints[1]);
            let walls = self.transmission_tracer.trace_walls(scene, &direct_ray, &query.filter).to_vec();
            explanation.walls = walls.iter().map(|wall| self.describe_wall(scene, positions, wall)).collect();
            let describe_ray = |(ray, blocked): (Ray, bool)| {
                let hit = blocked.then(|| scene.find_closest_hit(&ray, &query.filter)).flatten();
                SonoLine {
                    end: self.coordinates.point_to_host(frame.point_to_world(ray.point_at(1.0))).into(),
                    stop: self
                        .coordinates
                        .point_to_host(frame.point_to_world(ray.point_at(hit.map_or(1.0, |hit| hit.t))))
                        .into(),
                    user_id: hit.map_or(0, |hit| scene.get_surface(hit.triangle).instance.properties.user_id),
                    blocked,
                    ..SonoLine::default()
                }
            };
            explanation.lines = direct.inspect_rays(&query).map(describe_ray).collect();
            explanation.path = self.get_path(listener, emitter)?.collect();
        }
        explanation.summary = SonoExplanation {
            propagation,
            listener_position: self.coordinates.point_to_host(positions[0]).into(),
            emitter_position: self.coordinates.point_to_host(positions[1]).into(),
            line_count: explanation.lines.len() as u32,
            wall_count: explanation.walls.len() as u32,
            path_count: explanation.path.len() as u32,
            reserved: [0; 9],
        };
        Ok(explanation)
    }

    fn describe_wall(&self, scene: &Scene, [start, end]: [DVec3; 2], wall: &WallInterval) -> SonoWall {
        let get_point = |distance_metres: f32| {
            self.coordinates
                .point_to_host(start + (end - start).normalize() * f64::from(distance_metres))
                .into()
        };
        let properties = scene.get_instance(wall.slot).map(|instance| &instance.properties);
        // The slot may have been reused since the scene was published.
        let geometry_key = self
            .geometries
            .get_key(wall.slot as usize)
            .filter(|key| properties.is_some_and(|properties| properties.serial == key.serial()));
        let entry_material = &scene.materials[wall.material_indices[0]];
        let matches_entry_material = |&preset: &SonoPreset| {
            convert_material(&SonoMaterialDef::preset(preset))
                .is_ok_and(|material| material == *entry_material)
        };
        SonoWall {
            entry: get_point(wall.start_metres),
            exit: get_point(wall.end_metres),
            geometry: SonoGeometry::from_key(geometry_key.unwrap_or_default()),
            user_id: properties.map_or(0, |properties| properties.user_id),
            material: self.materials.find_handle(wall.material_indices[0]),
            exit_material: self.materials.find_handle(wall.material_indices[1]),
            preset: (0..SONO_PRESET_COUNT).find(matches_entry_material).unwrap_or(SONO_PRESET_COUNT),
            thickness: wall.compute_thickness(entry_material),
            loss_db: convert_attenuation_to_db(wall.compute_attenuation(&scene.materials)),
            sheet: wall.is_thin_surface,
            ..SonoWall::default()
        }
    }
}
