//! A cache of the loaded banks, their events and each event's parameters.

use std::mem;

use rustc_hash::{FxHashMap, FxHashSet};

use super::api::{
    Api, Bank, EventDescription, EventInstance, LoadingState, Parameter, StudioSystem, find_parameter,
    is_same_parameter,
};
use super::mapping::FmodMapping;
use super::outputs::EVENT_OUTPUT_COUNT;
use super::targets::{EventTargets, GlobalTargets, Targets};

/// The parameters of one event, or the global parameters.
#[derive(Default)]
struct ParameterSet {
    parameters: Vec<Parameter>,
    /// Each warning is logged once.
    logged_warnings: FxHashSet<String>,
}

impl ParameterSet {
    fn resolve_targets<'a, const N: usize>(
        &mut self,
        first_output_index: usize,
        get_mapping: impl Fn(usize) -> &'a FmodMapping,
        mut log_warning: impl FnMut(&str),
    ) -> Targets<N> {
        Targets::resolve(first_output_index, get_mapping, &self.parameters, &mut |warning| {
            if !self.logged_warnings.contains(&warning) {
                log_warning(&warning);
                self.logged_warnings.insert(warning);
            }
        })
    }
}

#[derive(Default)]
pub(crate) struct Catalog {
    banks: Vec<Bank>,
    /// The subset of `banks` that has been scanned or has failed to load.
    scanned_banks: FxHashSet<Bank>,
    event_parameters: FxHashMap<EventDescription, ParameterSet>,
    global_parameters: ParameterSet,
    all_events: FxHashSet<EventDescription>,
    events_3d: FxHashSet<EventDescription>,
    /// The 3D events that have at least one mapped parameter, sorted by handle.
    watched_events: Vec<EventDescription>,
    bank_scratch: Vec<Bank>,
    instance_scratch: Vec<EventInstance>,
}

/// What changed because banks were loaded or unloaded.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct CatalogChanges {
    pub events_changed: bool,
    pub globals_changed: bool,
}

impl Catalog {
    /// Detects loaded and unloaded banks. Makes one FMOD call if there are none.
    pub(crate) fn refresh_banks(&mut self, api: &Api, system: StudioSystem) -> CatalogChanges {
        api.list_banks(system, &mut self.bank_scratch);
        let mut events_changed = self.bank_scratch != self.banks;
        if events_changed {
            self.banks.clone_from(&self.bank_scratch);
            self.scanned_banks.retain(|bank| self.banks.contains(bank));
            self.event_parameters.retain(|&event, _| api.is_description_valid(event));
            self.all_events.retain(|&event| api.is_description_valid(event));
            self.events_3d.retain(|event| self.event_parameters.contains_key(event));
        }
        if self.scanned_banks.len() < self.banks.len() {
            for index in 0..self.banks.len() {
                events_changed |= self.scan_bank(api, self.banks[index]);
            }
        }
        CatalogChanges {
            events_changed,
            globals_changed: events_changed && self.refresh_globals(api, system),
        }
    }

    /// Returns false if `bank` was already scanned or is still loading.
    fn scan_bank(&mut self, api: &Api, bank: Bank) -> bool {
        if self.scanned_banks.contains(&bank) {
            return false;
        }
        match api.get_loading_state(bank) {
            LoadingState::Loading => return false,
            LoadingState::Unavailable => {}
            LoadingState::Loaded => {
                let events = api.get_bank_events(bank);
                self.all_events.extend(&events);
                for event in events.into_iter().filter(|&event| api.is_3d(event)) {
                    self.cache_parameters(api, event);
                    self.events_3d.insert(event);
                }
            }
        }
        self.scanned_banks.insert(bank)
    }

    /// Returns true if the list of global parameters changed.
    fn refresh_globals(&mut self, api: &Api, system: StudioSystem) -> bool {
        let previous =
            mem::replace(&mut self.global_parameters.parameters, api.get_global_parameters(system));
        let current = &self.global_parameters.parameters;
        previous.len() != current.len()
            || previous.iter().zip(current).any(|(a, b)| !is_same_parameter(a.id, b.id))
    }

    fn cache_parameters(&mut self, api: &Api, event: EventDescription) -> &mut ParameterSet {
        self.event_parameters.entry(event).or_insert_with(|| ParameterSet {
            parameters: api.get_event_parameters(event),
            ..Default::default()
        })
    }

    /// Selects the 3D events that have a parameter named by one of `mappings`, which is indexed by output.
    pub(crate) fn select_watched_events(&mut self, mappings: &[FmodMapping]) {
        let has_mapped_parameter = |event: &&EventDescription| {
            let parameters = &self.event_parameters[event].parameters;
            (0..EVENT_OUTPUT_COUNT)
                .filter_map(|output_index| mappings[output_index].get_parameter_name(output_index))
                .any(|name| find_parameter(parameters, name).is_some())
        };
        self.watched_events = self.events_3d.iter().filter(has_mapped_parameter).copied().collect();
        self.watched_events.sort_by_key(|event| event.0);
    }

    /// Fills `instances` with every instance of the watched events. Allocates only at a new maximum count.
    pub(crate) fn list_watched_instances(&mut self, api: &Api, instances: &mut Vec<EventInstance>) {
        instances.clear();
        for &event in self.watched_events.iter().filter(|&&event| api.is_description_valid(event)) {
            api.list_instances(event, &mut self.instance_scratch);
            instances.extend_from_slice(&self.instance_scratch);
        }
    }

    /// Returns true if `handle` is a bank or an event description. `EventInstance_IsValid` accepts those too, and
    /// FMOD 2.02 crashes if one is used as an instance.
    pub(crate) fn is_bank_or_description(&self, handle: usize) -> bool {
        self.all_events.contains(&EventDescription(handle)) || self.banks.contains(&Bank(handle))
    }

    pub(crate) fn resolve_event_targets<'a>(
        &mut self,
        api: &Api,
        event: EventDescription,
        get_mapping: impl Fn(usize) -> &'a FmodMapping,
        mut log_warning: impl FnMut(String),
    ) -> EventTargets {
        self.cache_parameters(api, event).resolve_targets(0, get_mapping, |warning| {
            log_warning(format!("{}: {warning}", api.get_event_path(event)));
        })
    }

    pub(crate) fn resolve_global_targets(
        &mut self,
        mappings: &[FmodMapping],
        mut log_warning: impl FnMut(String),
    ) -> GlobalTargets {
        // Before the master bank is loaded, every global parameter would be reported as missing.
        if self.scanned_banks.is_empty() {
            return Targets::EMPTY;
        }
        self.global_parameters.resolve_targets(
            EVENT_OUTPUT_COUNT,
            |output_index| &mappings[output_index],
            |warning| log_warning(format!("global {warning}")),
        )
    }
}
