// The waypoints' notes, as ticks and labels under the time slider.
/* exported NoteTrack */

/** A label that fits in none of these rows is omitted, and its tick shows the text as a tooltip. */
const MAX_NOTE_ROW_COUNT = 3;
const NOTE_ROW_PIXELS = 16;
const NOTE_TICK_PIXELS = 7;

class NoteTrack {
  container = getElement("notes", HTMLElement);

  /** @param {(change: Partial<ViewState>) => void} onSelect */
  constructor(onSelect) {
    this.notes = timeline.notes.map(({ time, text }) => {
      const keyframeIndex = findKeyframeIndex(time);
      const label = createElement("bdi", text);
      const button = createElement("button", label);
      button.title = text;
      button.ariaLabel = text;
      button.addEventListener("click", () => onSelect({ keyframeIndex }));
      this.container.append(button);
      return { keyframeIndex, button, label };
    });
  }

  /** Puts each label in the first row that has space for it. */
  updateLayout() {
    const trackWidth = this.container.clientWidth;
    /** @type {number[]} */
    const rowEnds = [];
    this.notes.forEach(({ label }) => (label.hidden = false));
    const widths = this.notes.map(({ label }) => label.offsetWidth);
    this.notes.forEach(({ keyframeIndex, button, label }, index) => {
      const x = (trackWidth * keyframeIndex) / Math.max(1, timeline.keyframes.length - 1);
      const left = Math.max(0, Math.min(x, trackWidth - widths[index]));
      const freeRow = rowEnds.findIndex((end) => end <= left);
      const row = freeRow < 0 ? rowEnds.length : freeRow;
      label.hidden = row === MAX_NOTE_ROW_COUNT;
      if (!label.hidden) rowEnds[row] = left + widths[index];
      button.style.left = `${x}px`;
      label.style.left = `${left - x}px`;
      label.style.top = `${NOTE_TICK_PIXELS + row * NOTE_ROW_PIXELS}px`;
    });
    this.container.style.height = `${rowEnds.length && NOTE_TICK_PIXELS + rowEnds.length * NOTE_ROW_PIXELS}px`;
  }

  /** @param {ViewState} state */
  draw(state) {
    const latest = this.notes.findLast(({ keyframeIndex }) => keyframeIndex <= state.keyframeIndex);
    this.notes.forEach((note) => (note.button.ariaCurrent = String(note === latest)));
  }
}
