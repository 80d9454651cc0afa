//! Loads glTF buffers, and decompresses meshopt buffer views.

use std::cell::OnceCell;
use std::path::Path;

use anyhow::{Context, Result, anyhow, bail, ensure};
use meshoptimizer_rs::Workspace;
use meshoptimizer_rs::codec::{self, BufferView, Filter, Mode};
use serde::Deserialize;
use serde_json::{Value, json};

use crate::files;

const MESHOPT_EXTENSIONS: [&str; 2] = ["EXT_meshopt_compression", "KHR_meshopt_compression"];

pub enum Buffer {
    Loaded(Vec<u8>),
    /// The uncompressed copy of meshopt buffer views, which need not exist.
    MeshoptFallback,
    /// Decoded on first use, because most views hold normals, colours or animations.
    Meshopt {
        layout: MeshoptLayout,
        encoded: Vec<u8>,
        decoded: OnceCell<Vec<u8>>,
    },
}

/// The extension object of a compressed buffer view.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct MeshoptLayout {
    buffer: usize,
    #[serde(default)]
    byte_offset: usize,
    byte_length: usize,
    byte_stride: usize,
    count: usize,
    mode: String,
    filter: Option<String>,
}

impl Buffer {
    pub fn get_bytes(&self) -> Result<&[u8]> {
        match self {
            Self::Loaded(bytes) => Ok(bytes),
            Self::MeshoptFallback => bail!("its buffer is a meshopt fallback, which holds no data"),
            Self::Meshopt { layout, encoded, decoded } => {
                if let Some(bytes) = decoded.get() {
                    return Ok(bytes);
                }
                let bytes = decode_meshopt(layout, encoded).context("invalid meshopt data")?;
                Ok(decoded.get_or_init(|| bytes))
            }
        }
    }
}

/// Loads the buffers of `json`, and redirects each compressed buffer view to a new buffer that holds only that view.
pub fn load_buffers(json: &mut Value, mut glb_chunk: Option<Vec<u8>>, path: &Path) -> Result<Vec<Buffer>> {
    let mut buffers = Vec::new();
    for (index, buffer) in json["buffers"].as_array().into_iter().flatten().enumerate() {
        let is_fallback =
            get_meshopt_extension(buffer).is_some_and(|extension| extension["fallback"] == true);
        buffers.push(match buffer["uri"].as_str() {
            _ if is_fallback => Buffer::MeshoptFallback,
            Some(uri) => Buffer::Loaded(read_uri(uri, path)?),
            None => match glb_chunk.take() {
                Some(bytes) => Buffer::Loaded(bytes),
                // The `fallback` flag is optional.
                None if uses_meshopt(json) => Buffer::MeshoptFallback,
                None => bail!("buffer {index} has no data"),
            },
        });
    }

    let mut added_buffers = Vec::new();
    let views = json.get_mut("bufferViews").and_then(Value::as_array_mut).into_iter().flatten();
    for (index, view) in views.enumerate() {
        let Some(extension) = get_meshopt_extension(view) else { continue };
        let layout = MeshoptLayout::deserialize(extension).with_context(|| format!("buffer view {index}"))?;
        let encoded = match buffers.get(layout.buffer) {
            Some(Buffer::Loaded(bytes)) => bytes.get(layout.byte_offset..),
            _ => None,
        };
        let encoded = encoded.and_then(|bytes| bytes.get(..layout.byte_length));
        let encoded = encoded
            .with_context(|| format!("buffer view {index} runs past the end of buffer {}", layout.buffer))?
            .to_vec();
        view["buffer"] = buffers.len().into();
        view["byteOffset"] = 0.into();
        added_buffers.push(json!({ "byteLength": view["byteLength"] }));
        buffers.push(Buffer::Meshopt { layout, encoded, decoded: OnceCell::new() });
    }
    if let Some(list) = json.get_mut("buffers").and_then(Value::as_array_mut) {
        list.extend(added_buffers);
    }
    Ok(buffers)
}

fn get_meshopt_extension(object: &Value) -> Option<&Value> {
    MESHOPT_EXTENSIONS.iter().find_map(|name| object["extensions"].get(name))
}

fn uses_meshopt(json: &Value) -> bool {
    json["bufferViews"].as_array().into_iter().flatten().any(|view| get_meshopt_extension(view).is_some())
}

fn decode_meshopt(layout: &MeshoptLayout, encoded: &[u8]) -> Result<Vec<u8>> {
    let &MeshoptLayout { count, byte_stride, .. } = layout;
    let mode = Mode::parse(&layout.mode).with_context(|| format!("mode {:?}", layout.mode))?;
    let filter_name = layout.filter.as_deref().unwrap_or("NONE");
    let filter = Filter::parse(filter_name).with_context(|| format!("filter {filter_name:?}"))?;
    let view = BufferView::new(mode, filter, count, byte_stride)?;
    let workspace = &mut Workspace::default();
    if mode != Mode::Attributes {
        return Ok(view.decode(encoded, workspace)?);
    }
    // `BufferView::decode` rejects version 1 of the vertex codec, which the KHR extension allows.
    let mut bytes = codec::decode_vertex_buffer(count, byte_stride, encoded, workspace)?;
    match filter {
        Filter::None => {}
        Filter::Octahedral => codec::decode_filter_oct(&mut bytes, count, byte_stride, workspace)?,
        Filter::Quaternion => codec::decode_filter_quat(&mut bytes, count, byte_stride, workspace)?,
        Filter::Exponential => codec::decode_filter_exp(&mut bytes, count, byte_stride, workspace)?,
    }
    Ok(bytes)
}

fn read_uri(uri: &str, gltf_path: &Path) -> Result<Vec<u8>> {
    if let Ok(data) = data_url::DataUrl::process(uri) {
        return Ok(data.decode_to_vec().map_err(|_| anyhow!("an embedded buffer is not valid base64"))?.0);
    }
    let file_name = percent_encoding::percent_decode_str(uri).decode_utf8_lossy();
    let path = gltf_path.parent().unwrap_or(gltf_path).join(file_name.as_ref());
    ensure!(path.is_file(), "its buffer {} is missing", path.display());
    files::read(&path)
}
