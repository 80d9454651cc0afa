//! Maps material handles to indices in the scene's material array.

use std::collections::VecDeque;
use std::sync::Arc;

use super::arena::Arena;
use super::check;
use crate::data::{Handle, HandleKind, SONO_MAX_MATERIALS, SonoMaterial, SonoMaterialDef};
use crate::error::Result;
use crate::geometry::{Material, MaterialRef};

/// Validates `def` and converts it to the scene's representation.
pub fn convert_material(def: &SonoMaterialDef) -> Result<Material> {
    check::cookie("def", def.cookie, "sono_material_def(), or sono_material_preset() with a known preset")?;
    check::element_range("def.absorption", &def.absorption, 0.0..=1.0)?;
    check::element_range("def.loss_db", &def.loss_db, 0.0..=200.0)?;
    check::range("def.scattering", def.scattering, 0.0..=1.0)?;
    check::range("def.thickness", def.thickness, 1e-5..=1e3)?;
    Ok(Material::new(def.absorption, def.scattering, def.loss_db, def.thickness))
}

pub struct MaterialRecord {
    pub index: MaterialRef,
    pub def: SonoMaterialDef,
}

pub struct MaterialTable {
    pub live: Arena<MaterialRecord>,
    /// Destroyed materials, which a mesh or a published scene may still reference.
    retired: VecDeque<MaterialRecord>,
    /// Starts at 1, because index 0 is the generic material.
    next_index: usize,
}

impl MaterialTable {
    pub fn new(world_slot: usize) -> Self {
        let live = Arena::new(HandleKind::Material, world_slot, SONO_MAX_MATERIALS);
        Self { live, retired: VecDeque::new(), next_index: 1 }
    }

    /// Returns the new material's handle and scene index.
    pub fn insert(&mut self, def: &SonoMaterialDef) -> Result<(SonoMaterial, usize)> {
        let index = self.allocate_index();
        match self.live.insert_with(|_| MaterialRecord { index: index.clone(), def: *def }) {
            Ok(key) => Ok((SonoMaterial::from_key(key), *index)),
            Err(error) => {
                self.retired.push_front(MaterialRecord { index, def: *def });
                Err(error)
            }
        }
    }

    pub fn remove(&mut self, material: SonoMaterial) -> Result {
        self.retired.push_back(self.live.remove(material.key())?);
        Ok(())
    }

    /// Returns `None` for the null handle.
    pub fn resolve_handle(&self, material: SonoMaterial) -> Result<Option<MaterialRef>> {
        (material.id != 0).then(|| Ok(self.live.get(material.key())?.index.clone())).transpose()
    }

    /// A null handle resolves to the generic material.
    pub fn resolve_palette(&self, materials: &[SonoMaterial]) -> Result<Vec<MaterialRef>> {
        materials.iter().map(|&material| Ok(self.resolve_handle(material)?.unwrap_or_default())).collect()
    }

    /// Returns the null handle unless a live material has this scene `index`.
    pub fn find_handle(&self, index: usize) -> SonoMaterial {
        let entry = self.live.iter().find(|(_, record)| *record.index == index);
        entry.map_or_else(SonoMaterial::default, |(key, _)| SonoMaterial::from_key(key))
    }

    /// Iterates over every material that geometry may reference, with its scene index. The generic material is first.
    pub fn iter_indexed(&self) -> impl Iterator<Item = (usize, Material)> {
        let records = self.live.iter().map(|(_, record)| record).chain(&self.retired);
        let defs = [(0, SonoMaterialDef::default())]
            .into_iter()
            .chain(records.map(|record| (*record.index, record.def)));
        defs.filter_map(|(index, def)| Some((index, convert_material(&def).ok()?)))
    }

    fn allocate_index(&mut self) -> MaterialRef {
        // Testing two retired indices per allocation keeps the queue proportional to those still referenced.
        for _ in 0..2 {
            match self.retired.pop_front() {
                Some(record) if Arc::strong_count(&record.index) == 1 => return record.index,
                Some(record) => self.retired.push_back(record),
                None => break,
            }
        }
        self.next_index += 1;
        Arc::new(self.next_index - 1)
    }
}
