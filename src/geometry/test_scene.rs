//! Builds a scene without a world, for tests and benchmarks.

use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use glam::{DAffine3, DQuat, DVec3};

use super::instance::{Instance, InstanceProperties};
use super::material::{Material, MaterialRef};
use super::primitives;
use super::scene::{InstanceChange, Scene};
use super::shape::{Shape, TriangleMesh};

pub struct TestSceneBuilder {
    pub scene: Scene,
    /// The changes of every edit since the caller last cleared this list.
    pub changes: Vec<InstanceChange>,
    unit_cube: Arc<Shape>,
    next_slot: u32,
}

impl TestSceneBuilder {
    pub fn new(default_material: Material) -> Self {
        let unit_cube = Self::build_shape(&primitives::make_cube(), Vec::new());
        Self { scene: Scene::new(vec![default_material]), changes: Vec::new(), unit_cube, next_slot: 0 }
    }

    pub fn build_shape(mesh: &TriangleMesh, palette: Vec<MaterialRef>) -> Arc<Shape> {
        Arc::new(
            Shape::from_triangles(mesh, palette, &AtomicBool::new(false))
                .expect("the build is not cancelled"),
        )
    }

    pub fn add_material(&mut self, material: Material) -> MaterialRef {
        Arc::make_mut(&mut self.scene.materials).push(material);
        Arc::new(self.scene.materials.len() - 1)
    }

    /// Returns the slot of the new instance.
    pub fn add_instance(
        &mut self,
        shape: Arc<Shape>,
        transform: DAffine3,
        properties: InstanceProperties,
    ) -> u32 {
        let slot = self.next_slot;
        self.next_slot += 1;
        self.set_instance(slot, shape, transform, properties);
        slot
    }

    pub fn set_instance(
        &mut self,
        slot: u32,
        shape: Arc<Shape>,
        transform: DAffine3,
        properties: InstanceProperties,
    ) {
        let instance =
            Instance::new(shape, transform, InstanceProperties { slot, serial: slot.into(), ..properties });
        self.scene.apply_edits([(slot, instance.map(Arc::new))], &mut self.changes);
        if let Some(merge) = self.scene.start_merge() {
            self.scene.finish_merge(merge.build_bvh());
        }
    }

    pub fn remove_instance(&mut self, slot: u32) {
        self.scene.apply_edits([(slot, None)], &mut self.changes);
    }

    pub fn add_mesh(&mut self, mesh: &TriangleMesh) -> u32 {
        self.add_instance(
            Self::build_shape(mesh, Vec::new()),
            DAffine3::IDENTITY,
            InstanceProperties::default(),
        )
    }

    pub fn add_box(&mut self, centre: DVec3, size: DVec3, properties: InstanceProperties) -> u32 {
        let transform = DAffine3::from_scale_rotation_translation(size, DQuat::IDENTITY, centre);
        self.add_instance(self.unit_cube.clone(), transform, properties)
    }
}
