//! Positions that are given as coordinates or as the name of a glTF node.

use std::collections::HashSet;

use anyhow::{Context, Result, bail, ensure};
use glam::DVec3;
use serde::Deserialize;
use wildmatch::WildMatch;

use super::messages::format_names;
use crate::level::Level;

#[derive(Clone, Deserialize)]
#[serde(untagged, expecting = "three numbers, such as [4, 1.6, -2.5], or the name of a glTF node")]
pub enum Location {
    Coordinates([f64; 3]),
    NodePattern(String),
}

pub struct ResolvedLocation {
    pub position: DVec3,
    pub node_index: Option<usize>,
}

impl Default for Location {
    fn default() -> Self {
        Self::Coordinates([0.0; 3])
    }
}

impl Location {
    /// Parses a command-line value. Text with a comma is always taken as coordinates.
    pub fn parse(text: &str) -> Result<Self> {
        if !text.contains(',') {
            return Ok(Self::NodePattern(text.to_owned()));
        }
        let fields = text.trim().trim_matches(['(', ')', '[', ']']).split(',');
        let numbers = fields.map(|field| field.trim().parse().ok().filter(|value: &f64| value.is_finite()));
        let coordinates = numbers.collect::<Option<Vec<f64>>>().and_then(|numbers| numbers.try_into().ok());
        coordinates.map(Self::Coordinates).context("expected three numbers, such as 4,1.6,-2.5")
    }

    /// Returns at least one location, in the level's order.
    pub fn resolve_all(&self, level: &Level) -> Result<Vec<ResolvedLocation>> {
        let text = match self {
            &Self::Coordinates(coordinates) => {
                return Ok(vec![ResolvedLocation { position: coordinates.into(), node_index: None }]);
            }
            Self::NodePattern(text) => text,
        };
        ensure!(
            !level.nodes.is_empty(),
            "{text:?} is not three numbers, such as 4,1.6,-2.5, and the level has no glTF node to name"
        );
        let pattern = WildMatch::new_case_insensitive(text);
        let is_match = |index: usize| pattern.matches(&level.nodes[index].name);
        // Exporters put a node's mesh in a child of a similar name, which is not a second emitter.
        let locations: Vec<ResolvedLocation> = (0..level.nodes.len())
            .filter(|&index| is_match(index) && !iterate_ancestors(level, index).skip(1).any(is_match))
            .map(|index| ResolvedLocation { position: level.nodes[index].position, node_index: Some(index) })
            .collect();
        ensure!(
            !locations.is_empty(),
            "no glTF node is named {text:?}. The level's nodes are {}",
            format_names(level.nodes.iter().map(|node| &node.name))
        );
        Ok(locations)
    }

    pub fn resolve_one(&self, level: &Level) -> Result<ResolvedLocation> {
        let mut locations = self.resolve_all(level)?;
        if let (Self::NodePattern(text), count @ 2..) = (self, locations.len()) {
            let names = locations.iter().filter_map(|location| Some(&level.nodes[location.node_index?].name));
            bail!("{text:?} matches {count} glTF nodes, expected one: {}", format_names(names));
        }
        Ok(locations.remove(0))
    }
}

/// Yields `node_index` and then its ancestors.
fn iterate_ancestors(level: &Level, node_index: usize) -> impl Iterator<Item = usize> {
    std::iter::successors(Some(node_index), |&index| level.nodes[index].parent_index)
}

/// Returns the owner id of an endpoint at this node, or 0, which is no owner.
pub fn get_owner_id(node_index: Option<usize>) -> u64 {
    node_index.map_or(0, |index| index as u64 + 1)
}

/// Gives each object the owner id of its nearest ancestor in `owner_ids`, so that a radio's mesh does not occlude it.
pub fn assign_owners(level: &mut Level, owner_ids: &HashSet<u64>) {
    for object_index in 0..level.objects.len() {
        let Some(node_index) = level.objects[object_index].node_index else { continue };
        let owner = iterate_ancestors(level, node_index)
            .map(|index| get_owner_id(Some(index)))
            .find(|id| owner_ids.contains(id));
        level.objects[object_index].owner = owner.unwrap_or(0);
    }
}
