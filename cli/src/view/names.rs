//! The user's names for geometry and materials, and text that contains them.

use std::collections::{HashMap, HashSet};
use std::fmt;

use serde::Serialize;
use sonotrace::data::*;

use crate::scene::get_preset_name;

/// Text that keeps names separate, so that the page can isolate their writing direction.
#[derive(Default, Serialize)]
pub struct Sentence(Vec<SentencePart>);

#[derive(Serialize)]
#[serde(untagged)]
enum SentencePart {
    Text(String),
    Name { name: String },
}

impl Sentence {
    pub fn push_text(&mut self, text: impl Into<String>) -> &mut Self {
        self.0.push(SentencePart::Text(text.into()));
        self
    }

    pub fn push_name(&mut self, name: impl Into<String>) -> &mut Self {
        self.0.push(SentencePart::Name { name: name.into() });
        self
    }
}

impl fmt::Display for Sentence {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        self.0.iter().try_for_each(|(SentencePart::Text(text) | SentencePart::Name { name: text })| {
            formatter.write_str(text)
        })
    }
}

/// A capture has no names, so its maps are empty.
#[derive(Default)]
pub struct Names {
    /// By user ID.
    pub geometries: HashMap<u64, String>,
    /// A door's state, such as "shut", by user ID.
    pub door_states: HashMap<u64, &'static str>,
    pub materials: HashMap<SonoMaterial, String>,
}

impl Names {
    pub fn push_geometry(&self, sentence: &mut Sentence, user_id: u64) {
        if let Some(state) = self.door_states.get(&user_id) {
            sentence.push_text(format!("{state} "));
        }
        match self.geometries.get(&user_id) {
            Some(name) => sentence.push_name(name),
            None if user_id == 0 => sentence.push_text("geometry with no id"),
            None => sentence.push_text(format!("geometry {user_id}")),
        };
    }

    pub fn describe_material(&self, wall: &SonoWall) -> Sentence {
        let mut sentence = Sentence::default();
        let name = self.materials.get(&wall.material).filter(|name| !name.is_empty());
        match (name, get_preset_name(wall.preset)) {
            (Some(name), Some(preset)) if !name.eq_ignore_ascii_case(preset) => {
                sentence.push_name(name).push_text(format!(" ({preset})"))
            }
            (Some(name), _) => sentence.push_name(name),
            (None, preset) => sentence.push_text(preset.unwrap_or("custom")),
        };
        sentence
    }
}

/// Appends " (2)", " (3)" and so on to repeated names, skipping any result that is already in `names`.
pub fn make_names_unique(names: &[&str]) -> Vec<String> {
    let original_names: HashSet<&str> = names.iter().copied().collect();
    let mut last_ordinals: HashMap<&str, u32> = HashMap::new();
    let make_unique = |&name| {
        let ordinal = last_ordinals.entry(name).or_default();
        loop {
            *ordinal += 1;
            let numbered_name = format!("{name} ({ordinal})");
            if *ordinal == 1 {
                return String::from(name);
            } else if !original_names.contains(numbered_name.as_str()) {
                return numbered_name;
            }
        }
    };
    names.iter().map(make_unique).collect()
}
