//! Model-based test, shared by the seeded tests and the fuzzer. Decodes bytes into a sequence of valid calls, tracks
//! the expected state in a model, and compares settled results with a reference world built from that model.

use arbitrary::{Result, Unstructured};
use glam::{DQuat, DVec3, Vec3};
use sonotrace::data::*;
use sonotrace::ffi::*;
use sonotrace::geometry::TriangleMesh;

use crate::test_world::*;
use crate::{call_ffi, get_output};

/// The expected state of an object, and its handle in the world under test (`None` once destroyed).
struct ModelObject<State, Handle> {
    state: State,
    handle: Option<Handle>,
}

#[derive(Clone)]
enum MeshState {
    Mesh(TriangleMesh, Option<usize>),
    Heightfield(Vec<f32>),
}

#[derive(Clone, Copy)]
struct GeometryState {
    def: SonoGeometryDef,
    mesh: Option<usize>,
    material: Option<usize>,
}

struct CallSequence<'a> {
    bytes: Unstructured<'a>,
    world: TestWorld,
    def: SonoWorldDef,
    origin: DVec3,
    materials: Vec<ModelObject<SonoMaterialDef, SonoMaterial>>,
    meshes: Vec<ModelObject<MeshState, SonoMesh>>,
    geometries: Vec<ModelObject<GeometryState, SonoGeometry>>,
    listeners: Vec<ModelObject<SonoListenerDef, SonoListener>>,
    emitters: Vec<ModelObject<SonoEmitterDef, SonoEmitter>>,
    /// Number of compared pairs with `occlusion` > 0.
    occluded_pair_count: usize,
}

/// Runs up to `max_steps` calls decoded from `bytes`. Returns the number of occluded pairs compared.
pub fn run_call_sequence(bytes: &[u8], max_steps: usize) -> usize {
    let mut bytes = Unstructured::new(bytes);
    let mut choose_index = |count: usize| bytes.choose_index(count).unwrap_or(0);
    let (threads, budget_ms) = ([1, 2, 4][choose_index(3)], [0.0, 0.05, 2.0][choose_index(3)]);
    let (def, origin) = (
        SonoWorldDef { threads, budget_ms, path_range: 20.0, ..sono_world_def() },
        [0.0, 1e5][choose_index(2)],
    );
    let (materials, meshes, geometries, listeners, emitters) = Default::default();
    let (world, origin) = (TestWorld::new(&def), DVec3::new(origin, 0.0, -origin));
    let mut sequence = CallSequence {
        bytes,
        world,
        def,
        origin,
        materials,
        meshes,
        geometries,
        listeners,
        emitters,
        occluded_pair_count: 0,
    };
    for _ in 0..max_steps {
        // A step fails if it has no live object to edit, and is then skipped.
        if sequence.run_step().is_err() && sequence.bytes.is_empty() {
            break;
        }
    }
    sequence.compare_with_reference();
    sequence.occluded_pair_count
}

fn choose_live_object<State, Handle: Copy>(
    bytes: &mut Unstructured,
    objects: &[ModelObject<State, Handle>],
) -> Result<(usize, Handle)> {
    let live: Vec<_> =
        objects.iter().enumerate().filter_map(|(i, object)| Some((i, object.handle?))).collect();
    bytes.choose(&live).copied()
}

fn create_mesh_from_state(
    world: &TestWorld,
    mesh_state: &MeshState,
    material: impl Fn(usize) -> SonoMaterial,
) -> SonoMesh {
    match mesh_state {
        MeshState::Mesh(triangles, index) => {
            let materials = [index.map(material).unwrap_or_default()];
            get_output!(sono_mesh_create(
                world.handle,
                &SonoMeshDef { materials: materials.as_ptr(), material_count: 1, ..make_mesh_def(triangles) }
            ))
        }
        MeshState::Heightfield(heights) => {
            let grid = SonoHeightfieldDef {
                heights: heights.as_ptr(),
                columns: 6,
                rows: 6,
                ..sono_heightfield_def()
            };
            get_output!(sono_heightfield_create(world.handle, &grid))
        }
    }
}

impl CallSequence<'_> {
    /// Quantises `low..=high` to 8 or 255 steps. The coarse steps make coincident geometry likely.
    fn generate_number(&mut self, low: f64, high: f64) -> Result<f64> {
        let steps = *self.bytes.choose(&[8, 255])?;
        Ok(low + (high - low) * f64::from(self.bytes.int_in_range(0..=steps)?) / f64::from(steps))
    }

    fn generate_vector(&mut self, low: f64, high: f64) -> Result<DVec3> {
        Ok(DVec3::new(
            self.generate_number(low, high)?,
            self.generate_number(low, high)?,
            self.generate_number(low, high)?,
        ))
    }

    fn generate_position(&mut self) -> Result<DVec3> {
        Ok(self.origin + self.generate_vector(-4.0, 4.0)? * DVec3::new(1.0, 0.5, 1.0))
    }

    /// Returns `from` offset by up to 0.03 m (below the movement tolerance) or 0.4 m, or an unrelated position.
    fn generate_moved_position(&mut self, from: SonoVector3D) -> Result<SonoVector3D> {
        let max_offset = *self.bytes.choose(&[0.03, 0.4, 0.0])?;
        Ok(if max_offset > 0.0 {
            DVec3::from(from) + self.generate_vector(-max_offset, max_offset)?
        } else {
            self.generate_position()?
        }
        .into())
    }

    fn generate_transform(&mut self, position: SonoVector3D) -> Result<SonoTransform> {
        let rotation = DQuat::from_rotation_y(self.generate_number(0.0, std::f64::consts::TAU)?)
            * DQuat::from_rotation_x(*self.bytes.choose(&[0.0, 0.0, 0.4])?);
        let scale = Vec3::new(*self.bytes.choose(&[1.0, 1.0, 1.0, -1.0, 2.0, 0.0])?, 1.0, 1.0).into();
        Ok(SonoTransform { scale, ..make_transform(position.into(), rotation) })
    }

    fn generate_material(&mut self) -> Result<SonoMaterialDef> {
        Ok(sono_material_preset(self.bytes.int_in_range(0..=SONO_PRESET_COUNT - 1)?))
    }

    fn choose_material(&mut self) -> (Option<usize>, SonoMaterial) {
        let has_material = self.bytes.arbitrary().unwrap_or(false);
        let selected = choose_live_object(&mut self.bytes, &self.materials).ok().filter(|_| has_material);
        (selected.map(|(index, _)| index), selected.map(|(_, handle)| handle).unwrap_or_default())
    }

    fn generate_rays(&mut self) -> Result<SonoRays> {
        let mut count = |counts: &[u32]| self.bytes.choose(counts).copied();
        Ok(SonoRays {
            occlusion_ray_count: count(&[0, 3, 32])?,
            occlusion_bounce_count: count(&[0, 1, 4])?,
            permeation_ray_count: count(&[0, 1, 8])?,
            permeation_bounce_count: count(&[1, 3])?,
            reverb_ray_count: count(&[0, 48])?,
            reverb_bounce_count: count(&[2, 8])?,
            visualisation_ray_count: count(&[0, 0, 16])?,
            visualisation_bounce_count: 2,
            is_destination: count(&[0, 1, 1, 1])? == 1,
            ..SonoRays::EMITTER
        })
    }

    fn generate_settings(&mut self) -> Result<SonoEmitterSettings> {
        Ok(SonoEmitterSettings {
            occlusion_quality: self.bytes.int_in_range(0..=3)?,
            occlusion_spread: *self.bytes.choose(&[0.5, 0.0, 1.5])?,
            update_interval: *self.bytes.choose(&[0.0, 0.0, 0.2])?,
            movement_tolerance: *self.bytes.choose(&[0.1, 0.0, 1.0])?,
            max_distance: *self.bytes.choose(&[0.0, 0.0, 0.0, 5.0])?,
            layer_mask: *self.bytes.choose(&[!0, !0, 1])?,
            owner: *self.bytes.choose(&[0, 0, 7])?,
            dynamic_occlusion_state: !self.bytes.ratio(1, 4)?,
            calculate_obstruction: !self.bytes.ratio(1, 6)?,
            ..Default::default()
        })
    }

    fn run_step(&mut self) -> Result<()> {
        match self.bytes.int_in_range(0..=31)? {
            0..=4 => self.add_geometry()?,
            5..=10 => self.edit_geometry()?,
            11 | 12 => self.edit_materials()?,
            13 => self.edit_meshes()?,
            14..=17 => self.edit_listeners()?,
            18..=23 => self.edit_emitters()?,
            24 => {
                self.def.air_absorption = *self.bytes.choose(&[1.0, 0.0, 5.0])?;
                self.def.loss_scale = *self.bytes.choose(&[1.0, 0.5])?;
                self.def.path_range = *self.bytes.choose(&[20.0, 6.0])?;
                self.def.smallest_opening = *self.bytes.choose(&[0.02, 0.3])?;
                assert_ok(call_ffi!(sono_world_set_def(self.world.handle, &self.def)));
            }
            25 => assert_ok(sono_world_commit(self.world.handle, FRAME_SECONDS)),
            26..=29 => self.world.step_frame(),
            _ => self.compare_with_reference(),
        }
        Ok(())
    }

    fn add_geometry(&mut self) -> Result<()> {
        let (position, (material_index, material)) = (self.generate_position()?, self.choose_material());
        let mut def = SonoGeometryDef {
            shape: *self.bytes.choose(&[
                SONO_SHAPE_BOX,
                SONO_SHAPE_BOX,
                SONO_SHAPE_BOX,
                SONO_SHAPE_MESH,
                SONO_SHAPE_MESH,
                SONO_SHAPE_CAPSULE,
            ])?,
            size: Vec3::from(*self.bytes.choose(&[
                [0.2, 4.0, 6.0],
                [8.0, 0.25, 8.0],
                [0.04, 2.0, 1.0],
                [0.5; 3],
                [6.0; 3],
            ])?)
            .into(),
            transform: self.generate_transform(position.into())?,
            layers: *self.bytes.choose(&[1, 1, 2])?,
            owner: *self.bytes.choose(&[0, 0, 0, 7])?,
            sheets: self.bytes.ratio(1, 8)?,
            loose: self.bytes.ratio(1, 4)?,
            material,
            ..sono_geometry_def()
        };
        let mesh = (def.shape == SONO_SHAPE_MESH)
            .then(|| choose_live_object(&mut self.bytes, &self.meshes))
            .transpose()?;
        def.mesh = mesh.map(|mesh| mesh.1).unwrap_or_default();
        let state = GeometryState { def, mesh: mesh.map(|mesh| mesh.0), material: material_index };
        self.geometries.push(ModelObject { state, handle: Some(self.world.create_geometry(&def)) });
        Ok(())
    }

    fn edit_geometry(&mut self) -> Result<()> {
        let (i, handle) = choose_live_object(&mut self.bytes, &self.geometries)?;
        let mut geometry = self.geometries[i].state;
        let def = &mut geometry.def;
        assert_ok(match self.bytes.int_in_range(0..=7)? {
            0..=2 => {
                let position = self.generate_moved_position(def.transform.position)?;
                def.transform = self.generate_transform(position)?;
                call_ffi!(sono_geometry_set_transform(handle, &def.transform))
            }
            3 => {
                def.enabled = !def.enabled;
                sono_geometry_set_enabled(handle, def.enabled)
            }
            4 => {
                (geometry.material, def.material) = self.choose_material();
                sono_geometry_set_material(handle, def.material)
            }
            5 => {
                def.layers ^= 3;
                sono_geometry_set_layers(handle, def.layers)
            }
            6 => {
                def.owner ^= 7;
                sono_geometry_set_owner(handle, def.owner)
            }
            _ => {
                self.geometries[i].handle = None;
                sono_geometry_destroy(handle)
            }
        });
        self.geometries[i].state = geometry;
        Ok(())
    }

    fn edit_materials(&mut self) -> Result<()> {
        let (def, action) = (self.generate_material()?, self.bytes.int_in_range(0..=3)?);
        match choose_live_object(&mut self.bytes, &self.materials) {
            Ok((i, handle)) if action == 0 => {
                self.materials[i].handle = None;
                assert_ok(sono_material_destroy(handle));
            }
            Ok((i, handle)) if action == 1 => {
                self.materials[i].state = def;
                assert_ok(call_ffi!(sono_material_set_def(handle, &def)));
            }
            _ => self.materials.push(ModelObject {
                state: def,
                handle: Some(get_output!(sono_material_create(self.world.handle, &def))),
            }),
        }
        Ok(())
    }

    fn edit_meshes(&mut self) -> Result<()> {
        let (index, material) = self.choose_material();
        let mesh_state = match self.bytes.int_in_range(0..=4)? {
            0 => MeshState::Heightfield(
                (0..36).map(|_| Ok(self.generate_number(-1.0, 1.0)? as f32)).collect::<Result<_>>()?,
            ),
            1 => {
                let vertices =
                    (0..12).map(|_| Ok(self.generate_vector(-3.0, 3.0)?.as_vec3())).collect::<Result<_>>()?;
                MeshState::Mesh(
                    TriangleMesh {
                        vertices,
                        indices: (0..10).map(|i| [i, i + 1, i + 2]).collect(),
                        materials: Vec::new(),
                    },
                    index,
                )
            }
            // The 30 × 30 panel is too large to build within an update, so it exercises the builder thread.
            2 => MeshState::Mesh(make_panel_mesh(1), index),
            3 => MeshState::Mesh(make_panel_mesh(30), index),
            _ => {
                let (i, handle) = choose_live_object(&mut self.bytes, &self.meshes)?;
                self.meshes[i].handle = None;
                assert_ok(sono_mesh_destroy(handle));
                return Ok(());
            }
        };
        self.meshes.push(ModelObject {
            handle: Some(create_mesh_from_state(&self.world, &mesh_state, |_| material)),
            state: mesh_state,
        });
        Ok(())
    }

    fn edit_listeners(&mut self) -> Result<()> {
        let action = self.bytes.int_in_range(0..=11)?;
        let live = self.listeners.iter().filter(|object| object.handle.is_some()).count();
        if live == 0 || (action == 0 && live < 3) {
            let def = SonoListenerDef {
                position: self.generate_position()?.into(),
                rays: self.generate_rays()?,
                ..sono_listener_def()
            };
            self.listeners.push(ModelObject {
                state: def,
                handle: Some(get_output!(sono_listener_create(self.world.handle, &def))),
            });
            return Ok(());
        }
        let (i, handle) = choose_live_object(&mut self.bytes, &self.listeners)?;
        let mut def = self.listeners[i].state;
        assert_ok(match action {
            1 => {
                self.listeners[i].handle = None;
                sono_listener_destroy(handle)
            }
            2 => {
                def.rays = self.generate_rays()?;
                call_ffi!(sono_listener_set_rays(handle, &def.rays))
            }
            3 => {
                SonoEmitterSettings { layer_mask: def.layer_mask, owner: def.owner, .. } =
                    self.generate_settings()?;
                sono_listener_set_filter(handle, def.layer_mask, def.owner)
            }
            _ => {
                def.position = self.generate_moved_position(def.position)?;
                (if action == 4 { sono_listener_teleport } else { sono_listener_set_position })(
                    handle,
                    def.position,
                )
            }
        });
        self.listeners[i].state = def;
        Ok(())
    }

    fn edit_emitters(&mut self) -> Result<()> {
        let action = self.bytes.int_in_range(0..=11)?;
        let Some((i, handle)) =
            choose_live_object(&mut self.bytes, &self.emitters).ok().filter(|_| action > 2)
        else {
            let def = SonoEmitterDef {
                position: self.generate_position()?.into(),
                settings: self.generate_settings()?,
                ..sono_emitter_def()
            };
            self.emitters.push(ModelObject {
                state: def,
                handle: Some(get_output!(sono_emitter_create(self.world.handle, &def))),
            });
            return Ok(());
        };
        let mut def = self.emitters[i].state;
        assert_ok(match action {
            3 => {
                self.emitters[i].handle = None;
                sono_emitter_destroy(handle)
            }
            4 => {
                def.rays = self.generate_rays()?;
                call_ffi!(sono_emitter_set_rays(handle, &def.rays))
            }
            5 => {
                def.settings = self.generate_settings()?;
                call_ffi!(sono_emitter_set_settings(handle, &def.settings))
            }
            6 => {
                let listener = choose_live_object(&mut self.bytes, &self.listeners)?.1;
                get_output!(sono_emitter_explain(handle, listener, std::ptr::null()));
                assert_valid_propagation(&get_output!(sono_emitter_trace(handle, listener)));
                assert_valid_propagation(&self.world.get_propagation(handle, listener));
                SONO_OK
            }
            _ => {
                def.position = self.generate_moved_position(def.position)?;
                (if action == 7 { sono_emitter_teleport } else { sono_emitter_set_position })(
                    handle,
                    def.position,
                )
            }
        });
        self.emitters[i].state = def;
        Ok(())
    }

    fn compare_with_reference(&mut self) {
        let reference =
            TestWorld::new(&SonoWorldDef { threads: if self.def.threads == 1 { 2 } else { 1 }, ..self.def });
        let materials: Vec<_> = self
            .materials
            .iter()
            .map(|object| get_output!(sono_material_create(reference.handle, &object.state)))
            .collect();
        let meshes: Vec<_> = self
            .meshes
            .iter()
            .map(|object| create_mesh_from_state(&reference, &object.state, |i| materials[i]))
            .collect();
        for GeometryState { def, mesh, material } in
            self.geometries.iter().filter(|object| object.handle.is_some()).map(|object| object.state)
        {
            let (mesh, material) = (
                mesh.map(|i| meshes[i]).unwrap_or_default(),
                material.map(|i| materials[i]).unwrap_or_default(),
            );
            reference.create_geometry(&SonoGeometryDef { mesh, material, ..def });
        }
        let listeners = self.listeners.iter().filter_map(|object| {
            Some([object.handle?, get_output!(sono_listener_create(reference.handle, &object.state))])
        });
        let emitters = self.emitters.iter().filter_map(|object| {
            Some([object.handle?, get_output!(sono_emitter_create(reference.handle, &object.state))])
        });
        let (listeners, emitters): (Vec<_>, Vec<_>) = (listeners.collect(), emitters.collect());
        self.world.settle();
        reference.settle();

        for listener in &listeners {
            assert_equal_results(listener.map(|listener| {
                (
                    get_output!(sono_listener_get_ambience(listener)),
                    get_output!(sono_listener_get_reverb(listener)),
                )
            }));
            for emitter in &emitters {
                let propagation = [0, 1]
                    .map(|index| get_output!(sono_emitter_get_propagation(emitter[index], listener[index])));
                assert_valid_propagation(&propagation[0]);
                self.occluded_pair_count += usize::from(propagation[0].occlusion > 0.0);
                assert_equal_results(propagation);
                assert_equal_results(
                    [0, 1].map(|index| get_output!(sono_emitter_get_energy(emitter[index], listener[index]))),
                );
            }
        }
        for emitter in &emitters {
            assert_equal_results(emitter.map(|emitter| {
                (
                    get_output!(sono_emitter_get_ambience(emitter)),
                    get_output!(sono_emitter_get_reverb(emitter)),
                )
            }));
            assert_equal_results(
                emitter.map(|emitter| get_output!(sono_emitter_get_visualisation(emitter)).count),
            );
        }
    }
}

#[track_caller]
fn assert_equal_results<T: PartialEq + std::fmt::Debug>([actual, reference]: [T; 2]) {
    assert_eq!(actual, reference, "left is the world under test, right is the reference world");
}

#[track_caller]
pub fn assert_valid_propagation(propagation: &SonoPropagation) {
    let fractions = [
        propagation.gain,
        propagation.occlusion_energy,
        propagation.permeation_energy,
        propagation.volume,
        [propagation.occlusion, propagation.obstruction, propagation.permeation],
    ];
    let is_valid = fractions
        .as_flattened()
        .iter()
        .chain([&propagation.reverb_send])
        .all(|fraction| (0.0..=1.0).contains(fraction))
        && propagation.wall_loss_db.iter().all(|loss| (0.0..=120.0).contains(loss))
        && (Vec3::from(propagation.direction).length() - 1.0).abs() < 1e-3
        && DVec3::from(propagation.apparent_position).is_finite()
        && propagation.path_length >= propagation.distance * 0.999
        && propagation.bend_degrees >= 0.0;
    assert!(is_valid, "{propagation:?}");
}

/// Returns a vertical 6 × 4 m surface of `cells` × `cells` quads.
fn make_panel_mesh(cells: u32) -> TriangleMesh {
    make_grid_mesh(cells, |u, v| Vec3::new(0.0, 4.0 * v - 2.0, 6.0 * u - 3.0))
}
