//! The material API.

use super::change::replace_and_compare;
use super::material_table::convert_material;
use super::state::World;
use crate::data::{Handle, SonoMaterial, SonoMaterialDef};
use crate::error::Result;

impl World {
    /// Creates a material. [`SonoMaterialDef::preset`] has defs for common ones.
    pub fn create_material(&mut self, def: &SonoMaterialDef) -> Result<SonoMaterial> {
        let properties = convert_material(def)?;
        let (material, index) = self.materials.insert(def)?;
        self.staged.materials.set(index, properties);
        Ok(material)
    }

    /// Returns the def that was last set for `material`.
    pub fn get_material_def(&self, material: SonoMaterial) -> Result<SonoMaterialDef> {
        Ok(self.materials.live.get(material.key())?.def)
    }

    /// Changes `material` for every mesh and geometry instance that uses it.
    pub fn set_material_def(&mut self, material: SonoMaterial, def: &SonoMaterialDef) -> Result {
        let record = self.materials.live.get_mut(material.key())?;
        let properties = convert_material(def)?;
        if replace_and_compare(&mut record.def, *def) {
            self.staged.materials.set(*record.index, properties);
        }
        Ok(())
    }

    /// Invalidates the handle. Meshes and geometry instances that use the material keep its properties.
    pub fn destroy_material(&mut self, material: SonoMaterial) -> Result {
        self.materials.remove(material)
    }
}
