// Each parameter over time. A series is named after its FMOD parameter where it has one.
/* exported Plot, PLOT_SPECS */

/**
 * @typedef {object} PlotSpec
 * @property {string} title
 * @property {number} table
 * @property {[number, number]} range The minimum range of the vertical axis.
 * @property {number} decimals
 * @property {Record<string, string>} series The column for each label.
 * @property {Record<string, string>} [validityColumns] For a column, another that is 0 where it has no value.
 * @property {(value: number) => number} [convert]
 */

/** @type {PlotSpec[]} */
const PLOT_SPECS = [
  {
    title: "",
    table: Table.propagation,
    range: [0, 1],
    decimals: 2,
    series: { Occlusion: "occlusion", Obstruction: "obstruction", Permeation: "permeation" },
  },
  {
    title: "Gain, dB",
    table: Table.propagation,
    range: [-80, 0],
    decimals: 1,
    convert: toDecibels,
    series: { Low: "gain_low", Mid: "gain_mid", High: "gain_high" },
  },
  {
    title: "Wall loss, dB",
    table: Table.propagation,
    range: [0, 60],
    decimals: 0,
    series: { low: "wall_loss_db_low", mid: "wall_loss_db_mid", high: "wall_loss_db_high" },
  },
  {
    title: "Length, m",
    table: Table.propagation,
    range: [0, 1],
    decimals: 1,
    series: { direct: "distance", path: "path_length" },
    // With no path, `path_length` is the direct distance.
    validityColumns: { path_length: "has_path" },
  },
  {
    title: "By any path, dB",
    table: Table.propagation,
    range: [-80, 0],
    decimals: 1,
    convert: toDecibels,
    series: { Energy: "volume_mid", ReverbSend: "reverb_send" },
  },
  {
    title: "Ambience",
    table: Table.ambience,
    range: [0, 1],
    decimals: 2,
    series: { Volume: "volume_low", Muffle: "muffle", Outdoors: "outdoor_share" },
  },
  {
    title: "ReverbDecay, s",
    table: Table.reverb,
    range: [0, 1],
    decimals: 2,
    series: { low: "decay_seconds_low", mid: "decay_seconds_mid", high: "decay_seconds_high" },
  },
  { title: "Reverb, dB", table: Table.reverb, range: [-20, 0], decimals: 1, series: { ReverbWet: "wet_db" } },
];

const SERIES_COLOURS = ["#0072b2", "#d55e00", "#009e73"];
const AXIS_PIXELS = { left: 28, top: 5, bottom: 13 };

class Plot {
  canvas = createElement("canvas");
  /**
   * Indexed by series, then by keyframe. NaN where there is no result.
   * @type {number[][]}
   */
  values = [];
  /** Identifies the pair that `values` belongs to. */
  pairKey = "";
  startSeconds = timeline.keyframes[0].time;
  durationSeconds = timeline.keyframes[timeline.keyframes.length - 1].time - this.startSeconds;

  /**
   * @param {PlotSpec} spec
   * @param {(seconds: number) => void} onSeek
   */
  constructor(spec, onSeek) {
    const { canvas } = this;
    this.spec = spec;
    this.readouts = Object.keys(spec.series).map(() => createElement("data"));
    const legend = Object.keys(spec.series).map((label, index) => {
      const swatch = createElement("i");
      swatch.style.background = SERIES_COLOURS[index];
      return createElement("span", swatch, `${label} `, this.readouts[index]);
    });
    const caption = createElement("figcaption", createElement("b", spec.title), ...legend);
    getElement("plots", HTMLElement).append(createElement("figure", caption, canvas));

    const seekToPointer = (/** @type {PointerEvent} */ event) => {
      if (!canvas.hasPointerCapture(event.pointerId)) return;
      const x = event.clientX - canvas.getBoundingClientRect().left - AXIS_PIXELS.left;
      onSeek(this.startSeconds + (this.durationSeconds * x) / this.getPlotWidth());
    };
    canvas.addEventListener("pointerdown", (event) => {
      if (event.button === 0) canvas.setPointerCapture(event.pointerId);
      seekToPointer(event);
    });
    canvas.addEventListener("pointermove", seekToPointer);
  }

  getPlotWidth() {
    return this.canvas.clientWidth - AXIS_PIXELS.left - 1;
  }

  /** @param {ViewState} state */
  loadValues(state) {
    const { table, series, validityColumns = {}, convert = Number } = this.spec;
    const rows = timeline.keyframes.map((_, keyframeIndex) => getRow(table, { ...state, keyframeIndex }));
    this.values = Object.values(series).map((column) =>
      rows.map((row) => {
        // A culled or pending pair has neutral values, which would be plotted as line of sight.
        const isReady = row && (table === Table.propagation ? row.status === Status.ready : row.ready === 1);
        const validityColumn = validityColumns[column];
        return isReady && (!validityColumn || row[validityColumn]) ? convert(row[column]) : NaN;
      }),
    );
  }

  /** @param {ViewState} state */
  draw(state) {
    const pairKey = `${state.emitter} ${state.listener}`;
    if (pairKey !== this.pairKey) this.loadValues(state);
    this.pairKey = pairKey;
    this.readouts.forEach((readout, seriesIndex) => {
      // Rounding twice removes the sign of a negative zero.
      const value = Number(this.values[seriesIndex][state.keyframeIndex].toFixed(this.spec.decimals));
      readout.textContent = Number.isNaN(value) ? "–" : value.toFixed(this.spec.decimals);
    });

    const context = resetCanvas(this.canvas);
    const finiteValues = this.values.flat().filter(Number.isFinite);
    const min = Math.floor(Math.min(...this.spec.range, ...finiteValues));
    const max = Math.ceil(Math.max(...this.spec.range, ...finiteValues));
    const { left, top, bottom } = AXIS_PIXELS;
    const width = this.getPlotWidth();
    const height = this.canvas.clientHeight - top - bottom;
    const getX = (/** @type {number} */ keyframeIndex) =>
      left +
      (width * (timeline.keyframes[keyframeIndex].time - this.startSeconds)) / (this.durationSeconds || 1);
    const getY = (/** @type {number} */ value) => top + (height * (max - value)) / (max - min);

    context.fillStyle = "#f3f5f7";
    context.fillRect(left, top, width, height);
    context.fillStyle = "#5b626a";
    context.font = "10px system-ui, sans-serif";
    context.textAlign = "right";
    [min, max].forEach((value) => context.fillText(String(value), left - 4, getY(value) + 3));
    context.fillText(
      `${(this.startSeconds + this.durationSeconds).toFixed(1)} s`,
      left + width,
      top + height + 11,
    );
    context.textAlign = "left";
    context.fillText(`${this.startSeconds.toFixed(1)} s`, left, top + height + 11);
    context.lineJoin = "round";
    this.values.forEach((values, seriesIndex) => {
      context.beginPath();
      values.forEach((value, index) => {
        if (!Number.isFinite(value)) return;
        // The offset makes a run of one keyframe visible.
        if (!Number.isFinite(values[index - 1])) context.moveTo(getX(index) - 1, getY(value));
        context.lineTo(getX(index), getY(value));
      });
      context.strokeStyle = SERIES_COLOURS[seriesIndex];
      context.lineWidth = 2.4 - 0.5 * seriesIndex;
      context.stroke();
    });
    context.fillRect(getX(state.keyframeIndex) - 0.5, 0, 1, top + height + 2);
  }
}
