use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

/// A level with its listeners, emitters and simulation threads. Like every handle it is opaque, zero is null, and
/// using it after its object is destroyed returns an error.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct SonoWorld {
    pub id: u64,
}

/// The absorption, scattering and transmission loss of a surface.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct SonoMaterial {
    pub id: u64,
}

/// A triangle mesh or a heightfield, which any number of geometry instances can share.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct SonoMesh {
    pub id: u64,
}

/// A geometry instance: a mesh or a primitive with a transform.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct SonoGeometry {
    pub id: u64,
}

/// A point that receives sound.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct SonoListener {
    pub id: u64,
}

/// A sound source.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct SonoEmitter {
    pub id: u64,
}

/// The type tag of a handle.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum HandleKind {
    World = 1,
    Material,
    Mesh,
    Geometry,
    Listener,
    Emitter,
}

impl HandleKind {
    pub fn name(self) -> &'static str {
        ["world", "material", "mesh", "geometry", "listener", "emitter"][self as usize - 1]
    }
}

/// The untyped `id` of a handle. From the low bits: 3 of kind, 7 of world slot, 20 of object slot and 34 of serial
/// number. Serial numbers are unique in the process, so a stale handle matches nothing in a world that reuses the slot.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct HandleKey(pub u64);

impl HandleKey {
    pub fn allocate(kind: HandleKind, world_slot: usize, slot: usize) -> Self {
        static NEXT_SERIAL: AtomicU64 = AtomicU64::new(1);
        Self(
            NEXT_SERIAL.fetch_add(1, Relaxed) << 30
                | (slot as u64) << 10
                | (world_slot as u64) << 3
                | kind as u64,
        )
    }

    pub fn is_kind(self, kind: HandleKind) -> bool {
        self.0 & 7 == kind as u64
    }

    pub fn world_slot(self) -> usize {
        (self.0 >> 3 & 0x7F) as usize
    }

    pub fn slot(self) -> usize {
        (self.0 >> 10 & 0xF_FFFF) as usize
    }

    pub fn serial(self) -> u64 {
        self.0 >> 30
    }
}

/// Conversion between a typed handle and its key.
pub(crate) trait Handle: Copy {
    const KIND: HandleKind;

    fn key(self) -> HandleKey;
    fn from_key(key: HandleKey) -> Self;
}

macro_rules! impl_handle {
    ($($handle:ident $kind:ident),*) => {$(
        impl Handle for $handle {
            const KIND: HandleKind = HandleKind::$kind;

            fn key(self) -> HandleKey {
                HandleKey(self.id)
            }

            fn from_key(key: HandleKey) -> Self {
                Self { id: key.0 }
            }
        }
    )*};
}

impl_handle!(SonoWorld World, SonoMaterial Material, SonoMesh Mesh, SonoGeometry Geometry, SonoListener Listener, SonoEmitter Emitter);
