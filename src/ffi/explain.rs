//! The function that explains a pair's result.

use super::pointers::{host_pointer, write_values};
use super::registry::call_with_output;
use crate::data::*;

/// Explains the pair's result, for gizmos and debug views, and changes no result. The occlusion rays and walls are
/// traced on the calling thread, from the staged positions and against the latest published scene. The path and the
/// result are the published ones. If `arrays` is null, it returns only the summary and the counts.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sono_emitter_explain(
    emitter: SonoEmitter,
    listener: SonoListener,
    arrays: *const SonoExplanationArrays,
    out: *mut SonoExplanation,
) -> SonoResult {
    call_with_output(emitter, host_pointer!(out), |world| {
        let arrays = host_pointer!(arrays).into_optional_ref("arrays")?.copied().unwrap_or_default();
        let lines =
            host_pointer!(arrays.lines).into_output_slice("arrays.lines", arrays.line_capacity as usize)?;
        let walls =
            host_pointer!(arrays.walls).into_output_slice("arrays.walls", arrays.wall_capacity as usize)?;
        let path =
            host_pointer!(arrays.path).into_output_slice("arrays.path", arrays.path_capacity as usize)?;
        let explanation = world.explain_propagation(listener, emitter)?;
        write_values(lines, explanation.lines);
        write_values(walls, explanation.walls);
        write_values(path, explanation.path);
        Ok(explanation.summary)
    })
}
