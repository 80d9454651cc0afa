// The clipping surface that removes ceilings and upper floors from the view.
/* exported createCut, isBelowCut */

/** The default height of the cut above the direct path. It equals the slider's initial value. */
const DEFAULT_CUT_HEIGHT_METRES = 0.4;
/** It is small, so that a ceiling just above a diffraction point is still removed. */
const PATH_CLEARANCE_METRES = 0.05;

/**
 * Returns a surface that slopes from above the listener to above the emitter and is level beyond them. At the default
 * `heightMetres` it is above every diffraction point, so the geometry that the path bends around is drawn.
 * @param {ViewState} state
 * @param {number} heightMetres
 * @returns {Cut}
 */
function createCut(state, heightMetres) {
  const { listener, emitter } = getEndpoints(state);
  const [start, end] = [listener ?? emitter, emitter ?? listener].map((endpoint) =>
    toRenderSpace(endpoint?.position ?? [0, 0, 0]),
  );
  const [x, y, z] = end.map((value, i) => value - start[i]);
  const lengthSquared = Math.max(x * x + z * z, 1e-6);
  /** @type {Vector} */
  const slope = [x / lengthSquared, y, z / lengthSquared];
  const pathHeights = getPathVertices(state).map((vertex) =>
    getHeightAboveCut(toRenderSpace(vertex), { start, slope }),
  );
  const offset = Math.max(0, Math.max(...pathHeights) + PATH_CLEARANCE_METRES - DEFAULT_CUT_HEIGHT_METRES);
  return { start: [start[0], start[1] + heightMetres + offset, start[2]], slope };
}

/**
 * Returns the vertices of the selected pair's path and blocked path.
 * @param {ViewState} state
 */
function getPathVertices(state) {
  const explanation = getExplanation(state);
  return explanation ? [...explanation.path, ...explanation.blockedPath] : [];
}

/**
 * @param {Vector} point
 * @param {Cut} cut
 */
function getHeightAboveCut([x, y, z], { start, slope }) {
  return y - start[1] - clamp((x - start[0]) * slope[0] + (z - start[2]) * slope[2], 0, 1) * slope[1];
}

/**
 * @param {Vector} point
 * @param {Cut} cut
 */
function isBelowCut(point, cut) {
  return getHeightAboveCut(point, cut) <= 0;
}
