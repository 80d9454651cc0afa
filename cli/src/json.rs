//! Results as JSON, under the C API's names.

use glam::DVec3;
use serde_json::{Map, Value, json};
use sonotrace::data::*;

pub trait ToJson {
    fn to_json(&self) -> Value;
}

impl ToJson for f32 {
    /// Through its shortest decimal form, so that 0.1 does not become 0.10000000149.
    fn to_json(&self) -> Value {
        self.to_string().parse::<f64>().map_or(Value::Null, Value::from)
    }
}

impl ToJson for [f32; SONO_BANDS] {
    fn to_json(&self) -> Value {
        self.iter().map(ToJson::to_json).collect()
    }
}

impl ToJson for DVec3 {
    fn to_json(&self) -> Value {
        SonoVector3D::from(*self).to_json()
    }
}

macro_rules! impl_for_primitives {
    ($($type:ty),*) => {$(
        impl ToJson for $type {
            fn to_json(&self) -> Value {
                json!(self)
            }
        }
    )*};
}
impl_for_primitives!(bool, u32, f64);

macro_rules! impl_for_enums {
    ($($type:ty),*) => {$(
        impl ToJson for $type {
            fn to_json(&self) -> Value {
                format!("{self:?}").into()
            }
        }
    )*};
}
impl_for_enums!(SonoStatus, SonoOcclusionState);

macro_rules! impl_for_structs {
    ($($type:ty { $($field:ident)* })*) => {$(
        impl ToJson for $type {
            fn to_json(&self) -> Value {
                Map::from_iter([$((stringify!($field).to_owned(), self.$field.to_json())),*]).into()
            }
        }
    )*};
}
impl_for_structs! {
    SonoVector3F { x y z }
    SonoVector3D { x y z }
    SonoPropagation {
        status occlusion_state lines_hit lines_cast occlusion obstruction permeation wall_loss_db gain distance
        path_length bend_degrees direction has_path apparent_position occlusion_energy permeation_energy volume
        reverb_send
    }
    SonoAmbience { ready occlusion_energy permeation_energy volume muffle outdoor_share direction }
    SonoReverb { ready group decay_seconds early_delay_seconds late_delay_seconds wet_db outdoor_share fmod }
    SonoReverbProperties {
        decay_time early_delay late_delay hf_reference hf_decay_ratio diffusion density low_shelf_frequency
        low_shelf_gain high_cut early_late_mix wet_level
    }
}

/// The fields of `first`, then those of `second`.
pub fn merge_objects(mut first: Value, second: Value) -> Value {
    if let (Value::Object(first), Value::Object(second)) = (&mut first, second) {
        first.extend(second);
    }
    first
}
