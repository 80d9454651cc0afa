//! Maps the material names of a level to acoustic materials.

use std::collections::{BTreeMap, HashMap};
use std::ffi::CStr;

use anyhow::{Context, Result};
use heck::ToSnakeCase;
use serde::Deserialize;
use sonotrace::data::{SONO_PRESET_COUNT, SONO_PRESET_GENERIC, SonoMaterialDef, SonoPreset};
use sonotrace::material_name::{NameMatch, match_material_name};
use wildmatch::WildMatch;

/// What determined a material's values.
#[derive(Clone, Copy, PartialEq)]
pub enum MaterialOrigin {
    /// The level's name for it, or an entry of `[materials]` that selects it by name.
    Named,
    /// The `"*"` entry of `[materials]`.
    SceneDefault,
    /// Nothing: it is generic.
    Unmatched,
    /// The name denotes a decal or a sky box.
    Excluded,
}

pub struct Material {
    /// The level's name for it. Faces with no material have the empty name.
    pub name: String,
    pub preset_name: &'static str,
    pub def: SonoMaterialDef,
    pub origin: MaterialOrigin,
}

/// A value of a scene file's `[materials]`: a preset's name, or a table.
#[derive(Default, Deserialize)]
#[serde(deny_unknown_fields)]
struct MaterialEntry {
    preset: Option<String>,
    absorption: Option<[f32; 3]>,
    loss_db: Option<[f32; 3]>,
    scattering: Option<f32>,
    thickness: Option<f32>,
}

impl MaterialEntry {
    fn parse(value: toml::Value) -> Result<Self> {
        let entry = match value {
            toml::Value::String(name) => Self { preset: Some(name), ..Self::default() },
            table => table.try_into()?,
        };
        entry.preset.as_deref().map(find_preset).transpose()?;
        Ok(entry)
    }

    fn apply_to(&self, def: &mut SonoMaterialDef) {
        // A preset's loss holds at its own thickness. The mass law scales it to another.
        let ratio = self.thickness.map_or(1.0, |thickness| thickness.max(0.0) / def.thickness);
        let scale_loss = |db: f32| 20.0 * (1.0 + (10_f32.powf(db / 20.0) - 1.0) * ratio).log10();
        def.loss_db =
            self.loss_db.unwrap_or(if ratio == 1.0 { def.loss_db } else { def.loss_db.map(scale_loss) });
        def.absorption = self.absorption.unwrap_or(def.absorption);
        def.scattering = self.scattering.unwrap_or(def.scattering);
        def.thickness = self.thickness.unwrap_or(def.thickness);
    }
}

/// Returns the materials in the order of `indices`. `table` is the scene file's `[materials]`.
pub fn resolve_materials(
    indices: &HashMap<String, u16>,
    table: BTreeMap<String, toml::Value>,
) -> Result<Vec<Material>> {
    let mut entries = Vec::new();
    for (text, value) in table {
        let entry = MaterialEntry::parse(value).with_context(|| format!("material {text:?}"))?;
        let pattern = WildMatch::new_case_insensitive(&text);
        if !indices.keys().any(|name| pattern.matches(name)) {
            eprintln!("warning: [materials] has {text:?}, but the level has no such material");
        }
        entries.push((text, pattern, entry));
    }
    // The most specific pattern wins.
    entries.sort_by_key(|(text, ..)| std::cmp::Reverse((!text.contains('*'), text.len())));

    let mut names = Vec::from_iter(indices.keys());
    names.sort_by_key(|&name| indices[name]);
    let materials = names.into_iter().map(|name| {
        let entry = entries.iter().find(|(_, pattern, _)| pattern.matches(name));
        let name_match = match_material_name(name);
        let origin = match (entry, name_match) {
            (Some((text, ..)), _) if text != "*" => MaterialOrigin::Named,
            (_, NameMatch::Excluded) => MaterialOrigin::Excluded,
            (_, NameMatch::Preset(_)) => MaterialOrigin::Named,
            _ if find_preset(name).is_ok() => MaterialOrigin::Named,
            (Some(_), NameMatch::None) => MaterialOrigin::SceneDefault,
            (None, NameMatch::None) => MaterialOrigin::Unmatched,
        };
        let entry = entry.map(|(.., entry)| entry);
        let preset = match (entry.and_then(|entry| entry.preset.as_deref()), name_match) {
            (Some(preset_name), _) => find_preset(preset_name)?,
            (None, NameMatch::Preset(preset)) => preset,
            (None, _) => SONO_PRESET_GENERIC,
        };
        let mut def = SonoMaterialDef::preset(preset);
        entry.inspect(|entry| entry.apply_to(&mut def));
        let preset_name = get_preset_name(preset).unwrap_or_default();
        Ok(Material { name: name.clone(), preset_name, def, origin })
    });
    materials.collect()
}

/// Returns `None` for an unknown preset.
pub fn get_preset_name(preset: SonoPreset) -> Option<&'static str> {
    SonoMaterialDef::preset_name(preset).map(CStr::to_str)?.ok()
}

fn find_preset(name: &str) -> Result<SonoPreset> {
    let snake_case = name.to_snake_case();
    (0..SONO_PRESET_COUNT).find(|&preset| get_preset_name(preset) == Some(&snake_case)).with_context(|| {
        let names: Vec<&str> = (0..SONO_PRESET_COUNT).filter_map(get_preset_name).collect();
        format!("there is no preset {name:?}. The presets are {}", names.join(", "))
    })
}
