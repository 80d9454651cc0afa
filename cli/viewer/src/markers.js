// A button with a label at each endpoint's position.
/* exported MarkerLayer */

/** With more emitters than this, only the selected, hovered and focused ones show labels. */
const MAX_LABEL_COUNT = 12;
/** A marker fades from yellow to grey over this range of mid-band gain. */
const MARKER_RANGE_DB = 60;

class MarkerLayer {
  /** @type {Map<number, HTMLButtonElement>} */
  buttons = new Map();
  container = getElement("markers", HTMLElement);

  /** @param {(change: Partial<ViewState>) => void} onSelect */
  constructor(onSelect) {
    this.onSelect = onSelect;
  }

  /**
   * @param {Camera} camera
   * @param {ViewState} state
   */
  draw(camera, state) {
    const { listeners, emitters, rows } = timeline.keyframes[state.keyframeIndex];
    const propagations = new Map(
      rows
        .filter(([table, , listenerId]) => table === Table.propagation && listenerId === state.listener)
        .map((row) => [row[1], decodeRow(row)]),
    );
    // Read before any style is written, so that the layout is computed once.
    const { clientWidth, clientHeight } = this.container;
    const endpoints = [...listeners, ...emitters];
    const screenPositions = endpoints.map(({ position }) => camera.projectPoint(toRenderSpace(position)));

    const unusedButtons = new Map(this.buttons);
    endpoints.forEach((endpoint, index) => {
      const { id } = endpoint;
      const role = index < listeners.length ? "listener" : "emitter";
      const button = this.buttons.get(id) ?? this.addButton(id, role);
      unusedButtons.delete(id);
      const [x, y] = screenPositions[index];
      button.style.left = `${x}px`;
      button.style.top = `${y}px`;
      // This keeps off-screen markers out of the tab order.
      button.hidden = x < 0 || x > clientWidth || y < 0 || y > clientHeight;
      button.ariaPressed = String(id === state[role]);

      // A culled pair has the neutral gain of 1, although it is inaudible.
      const propagation = propagations.get(id);
      const isStopped = "isStopped" in endpoint && endpoint.isStopped === true;
      const isSilent = isStopped || propagation?.status === Status.culled;
      const gainDb = isSilent ? MIN_GAIN_DB : toDecibels(propagation?.gain_mid ?? 0);
      button.style.setProperty("--level", `${clamp(1 + gainDb / MARKER_RANGE_DB, 0, 1) * 100}%`);
      button.classList.toggle("silent", isSilent);
      button.title = timeline.names[id] + (isSilent ? `\n${isStopped ? "Stopped" : "Culled"}` : "");
    });
    unusedButtons.forEach((button, id) => {
      button.remove();
      this.buttons.delete(id);
    });
    this.container.classList.toggle("dense", emitters.length > MAX_LABEL_COUNT);
  }

  /**
   * @param {number} id
   * @param {Role} role
   */
  addButton(id, role) {
    const button = createElement("button", createElement("bdi", labels.get(id) ?? ""));
    button.className = role;
    button.ariaLabel = timeline.names[id];
    button.addEventListener("click", () => this.onSelect({ [role]: id }));
    this.buttons.set(id, button);
    return this.container.appendChild(button);
  }
}
