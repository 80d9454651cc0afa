//! Reads typed values from glTF accessors, including the integer types of `KHR_mesh_quantization`.

use anyhow::{Context, Result, bail, ensure};
use gltf::Accessor;
use gltf::accessor::{DataType, Dimensions, Item, Iter};
use sonotrace::data::SONO_MAX_TRIANGLES;

use super::buffers::Buffer;

const MAX_ELEMENT_COUNT: usize = 3 * SONO_MAX_TRIANGLES as usize;

/// The parser implements `Item` only for fixed array lengths.
#[derive(Clone, Copy)]
struct Vector<T, const N: usize>([T; N]);

impl<T: Item + Copy, const N: usize> Item for Vector<T, N> {
    fn from_slice(bytes: &[u8]) -> Self {
        Self(std::array::from_fn(|i| T::from_slice(&bytes[i * size_of::<T>()..])))
    }

    fn zero() -> Self {
        Self([T::zero(); N])
    }
}

pub fn read_indices(accessor: &Accessor, buffers: &[Buffer]) -> Result<Vec<u32>> {
    fn widen<T: Item + Into<u32>>(accessor: &Accessor, buffers: &[Buffer]) -> Result<Vec<u32>> {
        Ok(read_elements::<T>(accessor, buffers)?.into_iter().map(T::into).collect())
    }
    match (accessor.dimensions(), accessor.data_type()) {
        (Dimensions::Scalar, DataType::U8) => widen::<u8>(accessor, buffers),
        (Dimensions::Scalar, DataType::U16) => widen::<u16>(accessor, buffers),
        (Dimensions::Scalar, DataType::U32) => widen::<u32>(accessor, buffers),
        (dimensions, data_type) => bail!(
            "accessor {} should hold unsigned scalar indices, not {dimensions:?} of {data_type:?}",
            accessor.index()
        ),
    }
}

pub fn read_vectors<const N: usize>(accessor: &Accessor, buffers: &[Buffer]) -> Result<Vec<[f32; N]>> {
    let dimensions = accessor.dimensions();
    let is_vector =
        matches!(dimensions, Dimensions::Vec3 | Dimensions::Vec4) && dimensions.multiplicity() == N;
    match (is_vector, accessor.data_type()) {
        (true, DataType::I8) => dequantise(accessor, buffers, i8::MAX),
        (true, DataType::U8) => dequantise(accessor, buffers, u8::MAX),
        (true, DataType::I16) => dequantise(accessor, buffers, i16::MAX),
        (true, DataType::U16) => dequantise(accessor, buffers, u16::MAX),
        (true, DataType::F32) => {
            Ok(read_elements::<Vector<f32, N>>(accessor, buffers)?.iter().map(|vector| vector.0).collect())
        }
        (_, data_type) => bail!(
            "accessor {} should hold Vec{N} of floats or of 8- or 16-bit integers, not {dimensions:?} of {data_type:?}",
            accessor.index()
        ),
    }
}

/// In a normalised accessor, `max_value` represents 1.
fn dequantise<T: Item + Copy + Into<f32>, const N: usize>(
    accessor: &Accessor,
    buffers: &[Buffer],
    max_value: T,
) -> Result<Vec<[f32; N]>> {
    let is_normalised = accessor.normalized();
    let convert =
        |value: T| if is_normalised { (value.into() / max_value.into()).max(-1.0) } else { value.into() };
    Ok(read_elements::<Vector<T, N>>(accessor, buffers)?.iter().map(|vector| vector.0.map(convert)).collect())
}

/// Checks the preconditions of the parser's iterator, which panics without them. `T` must be the accessor's type.
fn read_elements<T: Item>(accessor: &Accessor, buffers: &[Buffer]) -> Result<Vec<T>> {
    let index = accessor.index();
    let count = accessor.count();
    ensure!(
        count <= MAX_ELEMENT_COUNT,
        "accessor {index} has {count} elements, maximum is {MAX_ELEMENT_COUNT}"
    );
    if count == 0 {
        return Ok(Vec::new());
    }
    let mut views = Vec::from_iter(accessor.view());
    if let Some(stride) = accessor.view().and_then(|view| view.stride()) {
        let size = size_of::<T>();
        ensure!(stride >= size, "accessor {index} has {size}-byte elements, but a byteStride of {stride}");
    }
    if let Some(sparse) = accessor.sparse() {
        let sparse_count = sparse.count();
        ensure!(
            (1..=count).contains(&sparse_count),
            "accessor {index} has {sparse_count} sparse elements, expected 1 to {count}"
        );
        views.extend([sparse.indices().view(), sparse.values().view()]);
    }
    for view in views {
        let bytes = buffers[view.buffer().index()].get_bytes();
        bytes.with_context(|| format!("buffer view {}", view.index()))?;
    }
    let elements = Iter::new(accessor.clone(), |buffer| buffers[buffer.index()].get_bytes().ok());
    let elements = elements.with_context(|| format!("accessor {index} runs past the end of its buffer"))?;
    Ok(elements.take(count).collect())
}
