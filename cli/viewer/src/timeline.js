// Reads the embedded timeline.
/* exported Status, MIN_GAIN_DB, getExplanation, getRow, getEndpoints, findKeyframeIndex, toRenderSpace, toDecibels */

/** @type {Timeline} */
const timeline = JSON.parse(getElement("timeline-data", HTMLScriptElement).text);
const Table = { propagation: 0, ambience: 2, reverb: 3 };
const Status = { pending: 0, ready: 1, culled: 2 };
/** The minimum of FMOD's gain parameters. */
const MIN_GAIN_DB = -80;

/**
 * @param {number} index
 * @returns {unknown}
 */
function getPooledValue(index) {
  return JSON.parse(timeline.pool[index]);
}

/** @param {ViewState} state */
function getExplanation({ keyframeIndex, emitter, listener }) {
  const entry = timeline.keyframes[keyframeIndex].explanations.find(
    ([emitterId, listenerId]) => emitterId === emitter && listenerId === listener,
  );
  return entry && /** @type {Explanation} */ (getPooledValue(entry[2]));
}

/**
 * Returns a row's values by column name.
 * @param {Keyframe3D["rows"][number]} row
 * @returns {Record<string, number>}
 */
function decodeRow([table, , , poolIndex]) {
  const values = /** @type {number[]} */ (getPooledValue(poolIndex));
  return Object.fromEntries(timeline.columns[table].map((name, column) => [name, values[column]]));
}

/**
 * Returns the selected pair's row of the propagation table, or the selected listener's row of another table.
 * @param {number} table
 * @param {ViewState} state
 */
function getRow(table, { keyframeIndex, emitter, listener }) {
  const [endpointId, listenerId] = table === Table.propagation ? [emitter, listener] : [listener, 0];
  const row = timeline.keyframes[keyframeIndex].rows.find(
    (row) => row[0] === table && row[1] === endpointId && row[2] === listenerId,
  );
  return row && decodeRow(row);
}

/** @param {ViewState} state */
function getEndpoints(state) {
  const { listeners, emitters } = timeline.keyframes[state.keyframeIndex];
  return {
    listener: listeners.find(({ id }) => id === state.listener),
    emitter: emitters.find(({ id }) => id === state.emitter),
  };
}

/**
 * Returns the index of the last keyframe at or before `seconds`, or 0 if there is none.
 * @param {number} seconds
 */
function findKeyframeIndex(seconds) {
  const index = timeline.keyframes.findLastIndex(({ time }) => time <= seconds);
  return Math.max(0, index);
}

/**
 * Converts from the host's space to render space: metres, Y up, right-handed.
 * @param {number[]} vector
 * @returns {Vector}
 */
function toRenderSpace(vector) {
  const { unitsPerMetre, zUp, rightHanded } = timeline.space;
  const [x, y, z] = vector.map((value) => value / unitsPerMetre);
  if (zUp) return rightHanded ? [x, z, -y] : [y, z, -x];
  return [x, y, rightHanded ? z : -z];
}

/** @param {number} amplitude */
function toDecibels(amplitude) {
  return Math.max(MIN_GAIN_DB, 20 * Math.log10(amplitude));
}
